// The dynamic provider of `<name>-deployment`, the child that a component with `discover` has for a watcher's sake.
// It holds what was deployed: unlike a component's outputs, a resource changes only in a run that targets it. And its
// delete takes along what a watcher has published and no run has recorded.
import { randomBytes } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { containsUnknown, fromEngine } from "../dns/unknown";
import { sameCluster, type ClusterIdentity } from "../kubernetes/guard/cluster-identity";
import type { Difference } from "../lifecycle/diff";
import type { RecordProvider } from "../lifecycle/record-provider";
import { assertKnownVersion } from "../lifecycle/stored";
import type { Accounts } from "../reconcile/account";
import { isZoneGone } from "../route53/errors";
import { childClaimsIn, isUnrecorded, storedFormOf, type ChildClaim, type Scope } from "./unrecorded";

/** What a watcher must match, or it would undo a deployment. */
export interface Deployment {
  readonly version: number;
  /** A digest. */
  readonly arguments: string;
  /** The cluster that was read, even while the records are remembered as another's. */
  readonly cluster?: ClusterIdentity;
  readonly scopes: readonly Scope[];
}

export interface DeploymentProps {
  /** Empty in a run that is no deployment of the component, and in state before there has been one. */
  readonly __deployment: Deployment | Partial<Deployment>;
  /** The children that a watcher has published, and that the component no longer declares. */
  readonly remove?: readonly string[];
}

export interface DeploymentProvider {
  check(olds: Partial<DeploymentProps>, news: DeploymentProps): Promise<{ inputs: DeploymentProps }>;
  diff(id: string, olds: DeploymentProps, news: DeploymentProps): Promise<Difference>;
  create(news: DeploymentProps): Promise<{ id: string; outs: DeploymentProps }>;
  update(id: string, olds: DeploymentProps, news: DeploymentProps): Promise<{ outs: DeploymentProps }>;
  delete(id: string, olds: DeploymentProps): Promise<void>;
}

const keyOf = ({ zone, owner, __context }: Scope): string => JSON.stringify([zone.id, owner, __context.urn]);

function goesOn(scope: Scope, successor: DeploymentProps | undefined): boolean {
  return successor?.__deployment.scopes?.some((other) => keyOf(other) === keyOf(scope)) ?? false;
}

/** Whoever deploys may see the one cluster under another address, and that is no change. */
function succeeding(old: Partial<Deployment>, next: Partial<Deployment>): Partial<Deployment> {
  if (containsUnknown(fromEngine(next))) return next;
  if (next.arguments === undefined) return old;
  const isSame = old.cluster && next.cluster && sameCluster(old.cluster, next.cluster);
  return isSame ? { ...next, cluster: { ...next.cluster, ...old.cluster } as ClusterIdentity } : next;
}

export function createDeploymentProvider(
  accounts: Pick<Accounts, "get">,
  records: Pick<RecordProvider, "delete">,
): DeploymentProvider {
  /** By id, the inputs of each resource's replacement. */
  const successors = new Map<string, DeploymentProps>();

  async function unrecordedIn(scope: Scope): Promise<ChildClaim[]> {
    const all = await childClaimsIn(scope, accounts).catch((error: unknown) =>
      isZoneGone(error) ? [] : Promise.reject(error),
    );
    return all.filter(({ claim }) => isUnrecorded(claim));
  }

  return {
    async check({ __deployment: old = {} }, news) {
      if (old.version !== undefined) assertKnownVersion(old.version, "a component's deployment");
      return { inputs: { ...news, __deployment: succeeding(old, news.__deployment) } };
    },
    // A removal is a replacement, so that it comes with the deletes: last, and only in a run in which nothing failed.
    async diff(id, { __deployment: old }, news) {
      const changes = !isDeepStrictEqual(old, news.__deployment);
      const moves = !containsUnknown(fromEngine(news)) && old.scopes?.some((scope) => !goesOn(scope, news));
      successors.set(id, news);
      return news.remove || moves ? { changes: true, replaces: ["remove"] } : { changes, replaces: [] };
    },
    create: async ({ __deployment }) => ({ id: randomBytes(8).toString("hex"), outs: { __deployment } }),
    update: async (_, __, { __deployment }) => ({ outs: { __deployment } }),
    async delete(id, { __deployment: { scopes = [] } }) {
      const successor = successors.get(id);
      for (const scope of scopes) {
        const stays = goesOn(scope, successor);
        if (stays && !successor?.remove) continue;
        const going = (await unrecordedIn(scope)).filter(
          ({ record }) => !stays || successor?.remove?.includes(record.child),
        );
        await Promise.all(going.map((one) => records.delete(one.claim.token, storedFormOf(one))));
      }
    },
  };
}
