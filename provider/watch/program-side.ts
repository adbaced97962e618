// The program's side of `kube-route53 watch`. A deployment stores a digest of the component's arguments. A run that the
// watcher has started compares it, and tells the watcher what it read.
import { scrypt } from "node:crypto";
import { promisify } from "node:util";
import * as pulumi from "@pulumi/pulumi";
import { defined } from "../base/defined";
import { containsUnknown, toEngine, UNKNOWN } from "../dns/unknown";
import { sameCluster } from "../kubernetes/guard/cluster-identity";
import { absent } from "../kubernetes/guard/deletions";
import { withRun } from "../kubernetes/guard/recent-changes";
import type { Remembered } from "../kubernetes/guard/remembered";
import { isMap } from "../kubernetes/objects/manifest";
import { STATE_VERSION } from "../lifecycle/state";
import { childOptions, OtherChild } from "../program/component/children";
import type { Watched } from "../program/component/memory";
import { commonInputs } from "../program/kubernetes-dns/children";
import type { Derivation } from "../program/kubernetes-dns/endpoints";
import { recentChanges, type GuardedRun } from "../program/kubernetes-dns/guard";
import { awsProviderOf } from "../program/record/aws-provider";
import { accountInput, stackConnection } from "../program/record/stack-account";
import { isMocked, peek, registerOutputsOnlyOf, returnedProperties, urnOf } from "../program/sdk/internals";
import { isDeferred } from "../program/sdk/unwrap";
import { briefingOf } from "./briefing";
import { callbackText } from "./callbacks";
import { askWatcher, currentWatcher, refuseStandingConfirmation, type Watcher } from "./channel";
import type { Deployment } from "./deployment-provider";
import type { Report } from "./report";
import { scopeOf, type Template } from "./unrecorded";

const watcher = currentWatcher();
// `--target` does not protect outputs. Those of the stack would go back to what the watcher's checkout exports.
if (watcher) registerOutputsOnlyOf(watcher.components);

/** What the program would deploy. */
interface Own extends Pick<Partial<Deployment>, "arguments" | "cluster"> {
  readonly templates: readonly Template[];
}

export interface Noted {
  /** What to remember of the watcher. */
  readonly watched?: Watched;
  /** Children that are not wanted and that the watcher cannot delete. They are to take their values out of the zone. */
  readonly withdrawn: readonly Remembered[];
}

/** With its keys in order, and each resource as its URN: a refresh changes a resource's outputs, but no argument. */
async function canonical(input: unknown): Promise<unknown> {
  const value = isDeferred(input) ? (await peek(input)).value : input;
  if (pulumi.Resource.isInstance(value)) return canonical(value.urn);
  if (typeof value === "function") return callbackText(value).replace(/\s/g, "");
  if (Array.isArray(value)) return Promise.all(value.map(canonical));
  if (!isMap(value)) return value;
  // The source of stated hostnames may itself wait for the component.
  const keys = Object.keys(value).filter((key) => !(key === "source" && "hostnames" in value));
  const entries = await Promise.all(keys.sort().map(async (key) => [key, await canonical(value[key])]));
  return entries.filter(([, part]) => part !== undefined);
}

/** Undefined while any of them is unknown. How the cluster is reached is left out: a pod and a pipeline differ there. */
async function digestOf({ args, opts, zones }: Derivation, query: unknown): Promise<string | undefined> {
  const discover = isMap(query) ? { ...query, kubeconfig: undefined, context: undefined } : query;
  const { protect, retainOnDelete } = opts;
  const accounts = [stackConnection().connection, ...(awsProviderOf(opts) ? [accountInput(args, opts)] : [])];
  // The result of a look-up of a zone also counts its records.
  const given = { ...args, discover, zones: zones.resolved.map(({ input }) => input) };
  const all = await canonical([given, { protect, retainOnDelete }, ...accounts]);
  if (containsUnknown(all)) return undefined;
  // Some arguments may be secret, so a guess must be slow to check.
  const digest = await promisify<string, string, number, Buffer>(scrypt)(JSON.stringify(all), "arguments", 16);
  return digest.toString("hex");
}

/** See deployment-provider.ts. Given no deployment, it keeps the one that it has. */
function deploymentChild(run: Derivation, deployment: unknown = {}, remove: readonly string[] = []): pulumi.Resource {
  const props = { __deployment: pulumi.secret(toEngine(deployment)), ...(remove.length > 0 && { remove }) };
  return new OtherChild("deployment", `${run.name}-deployment`, props, { ...childOptions(run), protect: false });
}

function whyOutdated(name: string, own: Own, last: Partial<Deployment>): string | undefined {
  const component = `KubernetesDns "${name}"`;
  const catchUp = "Give the watcher the checkout and configuration of that deployment, or deploy its own.";
  if (last.arguments === undefined) {
    return (
      `${component} is not in the stack with \`discover\`, or an earlier version of this package deployed it. ` +
      "If it was removed or renamed, update the watcher's checkout. Otherwise run `pulumi up` once."
    );
  }
  if (own.arguments !== last.arguments) return `${component} was last deployed with other arguments. ${catchUp}`;
  if (own.cluster && last.cluster && !sameCluster(own.cluster, last.cluster)) {
    return `${component} was last deployed from another cluster than the watcher's kubeconfig names. ${catchUp}`;
  }
  return undefined;
}

/** Those of the records that go, if the component is to have only the `staying` ones. */
function leaving(
  { opts }: Derivation,
  records: readonly Remembered[] = [],
  staying: readonly Remembered[],
): Remembered[] {
  return opts.retainOnDelete ? [] : absent(records, staying).filter(({ retain }) => !retain);
}

const childrenOf = (records: readonly Remembered[]): string[] => records.map(({ child }) => child);

function deploy(run: Derivation, guarded: GuardedRun, { templates, ...own }: Own): Noted {
  const { past, unrecorded, paused } = run;
  const isUnknown = own.arguments === undefined || containsUnknown(templates);
  // A saved plan holds `up` to its preview, and the two would each draw a first salt of their own.
  const mayDiffer = isUnknown || !past.memory?.salt || (guarded.incomplete && !paused && !own.cluster);
  // A run that fails here changes no record.
  if (guarded.failure) deploymentChild(run);
  else if (pulumi.runtime.isDryRun() && mayDiffer) deploymentChild(run, UNKNOWN);
  else if (isUnknown) deploymentChild(run);
  else {
    const remove = childrenOf(leaving(run, unrecorded, guarded.staying));
    deploymentChild(run, { ...own, version: STATE_VERSION, scopes: templates.map(scopeOf) }, remove);
  }
  const watched = past.memory?.watched;
  return { watched: guarded.failure ? watched : watched && {}, withdrawn: [] };
}

async function lastDeployment(run: Derivation): Promise<Partial<Deployment>> {
  // After a destroy, even a run that is refused must not put the child back.
  if (!run.past.memory) return {};
  const { __deployment: last } = await returnedProperties(deploymentChild(run), ["__deployment"]);
  return containsUnknown(last) ? {} : (last ?? {});
}

async function report(to: Watcher, run: Derivation, guarded: GuardedRun, own: Own): Promise<Noted> {
  // The stack's own environment may set it, out of the watcher's sight.
  refuseStandingConfirmation();
  const { component, name, past, unrecorded, remembered } = run;
  const { failure } = guarded;
  const [last, watched] = [await lastDeployment(run), past.memory?.watched];
  const outdated = whyOutdated(name, own, last);
  const after = failure ? remembered : guarded.staying;
  const going = (records?: readonly Remembered[]): Remembered[] =>
    failure || outdated ? [] : leaving(run, records, after);
  const content: Report = {
    component: urnOf(component),
    ...{ outdated, failure },
    briefing: outdated ? undefined : briefingOf(run, guarded, own.templates),
    abandoned: childrenOf(last.arguments === undefined ? leaving(run, unrecorded, []) : going(unrecorded)),
    dropped: going(past.memory?.records),
    inherited: going(watched?.unsettled),
  };
  const { pinned, unsettled } = await askWatcher(to, "report", content);
  const now = Date.now();
  const recent = withRun(recentChanges(run, now), { before: remembered, after }, now);
  return { watched: { recent, unsettled: failure ? watched?.unsettled : unsettled }, withdrawn: going(pinned) };
}

/** Call it before any record is registered: under a watcher it may throw. */
export async function noteDeployment(run: Derivation, guarded: GuardedRun): Promise<Noted> {
  const { args, zones, cluster, past } = run;
  const { value: query } = await peek(args.discover);
  const isOff = (query === undefined || query === null) && !guarded.failure;
  if (isOff || args.discover === undefined || isMocked()) return { withdrawn: [] };
  const digest = await digestOf(run, query);
  const templates = await Promise.all(
    zones.resolved.map(async ({ zone }) => ({ zone, props: await commonInputs(zone, run), salt: past.salt })),
  );
  const own = defined({ arguments: digest, cluster, templates });
  return watcher ? report(watcher, run, guarded, own) : deploy(run, guarded, own);
}
