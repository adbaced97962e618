// The program's side of `kube-route53 watch`. A deployment stores a digest of the component's arguments. A run that the
// watcher has started compares it, and tells the watcher what it read.
import * as pulumi from "@pulumi/pulumi";
import { defined } from "../dns/schema";
import { containsUnknown, toEngine, UNKNOWN } from "../dns/unknown";
import { sameCluster } from "../kubernetes/guard/cluster-identity";
import { absent } from "../kubernetes/guard/deletions";
import { withRun } from "../kubernetes/guard/recent-changes";
import type { Remembered } from "../kubernetes/guard/remembered";
import { STATE_VERSION } from "../lifecycle/state";
import type { Watched } from "../program/component/memory";
import { commonInputs, type Family } from "../program/kubernetes-dns/children";
import { recentChanges, type GuardedRun } from "../program/kubernetes-dns/guard";
import { isMocked, peek, registerOutputsOnlyOf, returnedProperties, urnOf } from "../program/sdk/internals";
import { LoadedResource, TYPES } from "../program/sdk/loader";
import { wasTransformed } from "../program/sdk/transforms";
import { briefingOf } from "./briefing";
import { askWatcher, currentWatcher, refuseStandingConfirmation, type Watcher } from "./channel";
import type { Deployment } from "./deployment-provider";
import { digestOf } from "./digest";
import type { Report } from "./report";
import { scopeOf, type Template } from "./unrecorded";

const watcher = currentWatcher();
// `--target` does not protect outputs. Those of the stack would go back to what the watcher's checkout exports.
if (watcher) registerOutputsOnlyOf(watcher.components);

interface Run {
  readonly component: pulumi.Resource;
  readonly opts: pulumi.ResourceOptions;
  readonly family: Family;
  readonly guarded: GuardedRun;
}

export interface Noted {
  /** What to remember of the watcher. */
  readonly watched?: Watched;
  /** Children that are not wanted and that the watcher cannot delete. They are to take their values out of the zone. */
  readonly withdrawn: readonly Remembered[];
}

/** See deployment-provider.ts. Given no deployment, it keeps the one that it has. */
class DeploymentChild extends LoadedResource {
  constructor({ name, options }: Family, deployment: unknown = {}, remove: readonly string[] = []) {
    const props = { __deployment: pulumi.secret(toEngine(deployment)), ...(remove.length > 0 && { remove }) };
    super("deployment", `${name}-deployment`, props, { ...options, protect: false });
  }
}

function whyOutdated(name: string, own: Partial<Deployment>, last: Partial<Deployment>): string | undefined {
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
function leaving({ opts }: Run, records: readonly Remembered[] = [], staying: readonly Remembered[]): Remembered[] {
  return opts.retainOnDelete ? [] : absent(records, staying).filter(({ retain }) => !retain);
}

const childrenOf = (records: readonly Remembered[]): string[] => records.map(({ child }) => child);

function deploy(run: Run, own: Partial<Deployment>, templates: readonly Template[]): Noted {
  const { family, guarded } = run;
  const { past, unrecorded, paused } = family.derivation;
  // A saved plan holds `up` to its preview, and the two would each draw a first salt of their own.
  const lacksSalt = pulumi.runtime.isDryRun() && !past.memory?.salt;
  const isUnknown = own.arguments === undefined || containsUnknown(templates) || lacksSalt;
  // A run that fails here changes no record.
  if (guarded.failure) new DeploymentChild(family);
  else if (pulumi.runtime.isDryRun() && (isUnknown || (guarded.incomplete && !paused && !own.cluster)))
    new DeploymentChild(family, UNKNOWN);
  else if (isUnknown) new DeploymentChild(family);
  else {
    const remove = childrenOf(leaving(run, unrecorded, [...guarded.wanted, ...guarded.kept]));
    new DeploymentChild(family, { ...own, version: STATE_VERSION, scopes: templates.map(scopeOf) }, remove);
  }
  const watched = past.memory?.watched;
  return { watched: guarded.failure ? watched : watched && {}, withdrawn: [] };
}

async function lastDeployment(family: Family): Promise<Partial<Deployment>> {
  // After a destroy, even a run that is refused must not put the child back.
  if (!family.derivation.past.memory) return {};
  const { __deployment: last } = await returnedProperties(new DeploymentChild(family), ["__deployment"]);
  return containsUnknown(last) ? {} : (last ?? {});
}

async function report(to: Watcher, run: Run, own: Partial<Deployment>, templates: readonly Template[]): Promise<Noted> {
  // The stack's own environment may set it, out of the watcher's sight.
  refuseStandingConfirmation();
  const { component, family, guarded } = run;
  const { name, derivation } = family;
  const { past, unrecorded, remembered } = derivation;
  const { failure } = guarded;
  const [last, watched] = [await lastDeployment(family), past.memory?.watched];
  const outdated = whyOutdated(name, own, last);
  const after = failure ? remembered : [...guarded.wanted, ...guarded.kept];
  const going = (records?: readonly Remembered[]): Remembered[] =>
    failure || outdated ? [] : leaving(run, records, after);
  const isTransformed = wasTransformed(TYPES.deployment, `${name}-deployment`, family.options);
  const briefed = { ...family, guarded, templates, isTransformed };
  const content: Report = {
    component: urnOf(component),
    ...{ outdated, failure },
    briefing: outdated ? undefined : briefingOf(briefed),
    abandoned: childrenOf(last.arguments === undefined ? leaving(run, unrecorded, []) : going(unrecorded)),
    dropped: going(past.memory?.records),
    inherited: going(watched?.unsettled),
  };
  const { pinned, unsettled } = await askWatcher(to, "report", content);
  const now = Date.now();
  const recent = withRun(recentChanges(derivation, now), { before: remembered, after }, now);
  return { watched: { recent, unsettled: failure ? watched?.unsettled : unsettled }, withdrawn: going(pinned) };
}

/** Call it before any record is registered: under a watcher it may throw. */
export async function noteDeployment(run: Run): Promise<Noted> {
  const { family, opts } = run;
  const { args, derivation } = family;
  const { value: query } = await peek(args.discover);
  const isOff = (query === undefined || query === null) && !run.guarded.failure;
  if (isOff || args.discover === undefined || isMocked()) return { withdrawn: [] };
  const { resolved } = derivation.zones;
  // The result of a look-up of a zone also counts its records.
  const digest = await digestOf({ ...args, zones: resolved.map(({ input }) => input) }, query, opts);
  const own = defined({ arguments: digest, cluster: derivation.cluster });
  const templates = await Promise.all(
    resolved.map(async ({ zone }) => ({ zone, props: await commonInputs(zone, family), salt: derivation.past.salt })),
  );
  return watcher ? report(watcher, run, own, templates) : deploy(run, own, templates);
}
