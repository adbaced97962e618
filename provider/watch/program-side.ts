// The program's side of `kube-route53 watch`. Every run stores a digest of the component's arguments. A run that the
// watcher has started compares it, under the stack's lock, and tells the watcher what it read.
import { scrypt } from "node:crypto";
import { promisify } from "node:util";
import * as pulumi from "@pulumi/pulumi";
import { callbackText } from "./callbacks";
import { askWatcher, currentWatcher, refuseStandingConfirmation } from "./channel";
import { defined } from "../dns/schema";
import { containsUnknown } from "../dns/unknown";
import { sameCluster } from "../kubernetes/guard/cluster-identity";
import { absent } from "../kubernetes/guard/deletions";
import type { Remembered } from "../kubernetes/guard/remembered";
import type { Advice, Report } from "./report";
import { isMap } from "../kubernetes/objects/manifest";
import { withinHour, withRun } from "../kubernetes/guard/recent-changes";
import type { Deployment } from "../program/component/memory";
import { awsProviderOf } from "../program/record/aws-provider";
import { accountInput, stackConnection } from "../program/record/stack-account";
import { peek, registerOutputsOnlyOf } from "../program/sdk/internals";
import { isDeferred } from "../program/sdk/unwrap";
import type { KubernetesDnsArgs } from "../program/kubernetes-dns/args";
import type { Derivation } from "../program/kubernetes-dns/endpoints";
import type { GuardedRun } from "../program/kubernetes-dns/guard";

const watcher = currentWatcher();
// `--target` does not protect outputs. Those of the stack would go back to what the watcher's checkout exports.
if (watcher) registerOutputsOnlyOf(watcher.components);

/** With its keys in order, and each resource as its URN: a refresh changes a resource's outputs, but no argument. */
async function canonical(input: unknown): Promise<unknown> {
  const value = isDeferred(input) ? (await peek(input)).value : input;
  if (pulumi.Resource.isInstance(value)) return canonical(value.urn);
  if (typeof value === "function") return (await callbackText(value)).replace(/\s/g, "");
  if (Array.isArray(value)) return Promise.all(value.map(canonical));
  if (!isMap(value)) return value;
  // The source of stated hostnames may itself wait for the component.
  const keys = Object.keys(value).filter((key) => !(key === "source" && "hostnames" in value));
  const entries = await Promise.all(keys.sort().map(async (key) => [key, await canonical(value[key])]));
  return entries.filter(([, part]) => part !== undefined);
}

/** Undefined while any of them is unknown. How the cluster is reached is left out: a pod and a pipeline differ there. */
async function digestOf(
  args: KubernetesDnsArgs,
  query: unknown,
  opts: pulumi.ResourceOptions,
): Promise<string | undefined> {
  const discover = isMap(query) ? { ...query, kubeconfig: undefined, context: undefined } : query;
  const { protect, retainOnDelete } = opts;
  const accounts = [stackConnection().connection, ...(awsProviderOf(opts) ? [accountInput(args, opts)] : [])];
  const all = await canonical([{ ...args, discover }, { protect, retainOnDelete }, ...accounts]);
  if (containsUnknown(all)) return undefined;
  // Some arguments may be secret, so a guess must be slow to check.
  const digest = await promisify<string, string, number, Buffer>(scrypt)(JSON.stringify(all), "arguments", 16);
  return digest.toString("hex");
}

function whyOutdated(name: string, own: Deployment | undefined, last: Deployment | undefined): string | undefined {
  const component = `KubernetesDns "${name}"`;
  const catchUp = "Give the watcher the checkout and configuration of that deployment, or deploy its own.";
  if (last === undefined) {
    return (
      `${component} is not in the stack with \`discover\`, or an earlier version of this package deployed it. ` +
      "If it was removed or renamed, update the watcher's checkout. Otherwise run `pulumi up` once."
    );
  }
  if (own?.arguments !== last.arguments) return `${component} was last deployed with other arguments. ${catchUp}`;
  if (own.cluster && last.cluster && !sameCluster(own.cluster, last.cluster)) {
    return `${component} was last deployed from another cluster than the watcher's kubeconfig names. ${catchUp}`;
  }
  return undefined;
}

interface Watched extends Deployment {
  /** The records that the watcher's last run let go of, and that Pulumi may have kept. */
  readonly unsettled?: readonly Remembered[];
}

export interface Noted {
  /** What to remember of this run. */
  readonly deployment?: Watched;
  /** Children that are not wanted and that the watcher cannot delete. They are to take their values out of the zone. */
  readonly withdrawn: readonly Remembered[];
}

/** Call it before any child is registered: under a watcher it may throw. */
export async function noteDeployment(
  component: pulumi.Resource,
  { name, args, opts }: { name: string; args: KubernetesDnsArgs; opts: pulumi.ResourceOptions },
  { past, cluster, read, zones }: Derivation,
  { wanted, kept, failure }: GuardedRun,
): Promise<Noted> {
  const { value: query } = await peek(args.discover);
  if (query === undefined || query === null) return { withdrawn: [] };
  const last: Watched | undefined = past.memory?.deployment;
  // The result of a look-up of a zone also counts its records.
  const digest = await digestOf({ ...args, zones: zones.resolved.map(({ input }) => input) }, query, opts);
  const own = digest === undefined ? undefined : defined({ arguments: digest, cluster });
  // A run that fails here changes no record.
  if (watcher === undefined) return { deployment: failure ? last : (own ?? last), withdrawn: [] };

  // The stack's own environment may set it, out of the watcher's sight.
  refuseStandingConfirmation();
  const leaving = (records: readonly Remembered[] = []): Remembered[] =>
    failure || opts.retainOnDelete ? [] : absent(records, [...wanted, ...kept]).filter(({ retain }) => !retain);
  const { observationOf } = await import("./report.js");
  const report: Report = {
    component: String((await peek(component.urn)).value),
    outdated: whyOutdated(name, own, last),
    observation: read && observationOf(read.discovery, read.passed, read.options),
    dropped: leaving(past.memory?.records),
    inherited: leaving(last?.unsettled),
  };
  const { pinned, unsettled } = (await askWatcher(watcher, "report", report)) as Advice;
  const [before, now] = [past.memory?.records ?? [], Date.now()];
  const after = failure ? before : [...wanted, ...kept];
  const recent = withRun(withinHour(last?.recent, now), { before, after }, now);
  return {
    deployment: last && { ...last, recent, unsettled: failure ? last.unsettled : unsettled },
    withdrawn: leaving(pinned),
  };
}
