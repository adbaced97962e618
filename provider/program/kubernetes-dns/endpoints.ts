// From the component's arguments to the records that it will have.
import * as pulumi from "@pulumi/pulumi";
import { printable, reasonOf, UserError } from "../../base/errors";
import { containsUnknown, isKnown, UNKNOWN, type Written } from "../../dns/unknown";
import { sameCluster, type ClusterIdentity } from "../../kubernetes/guard/cluster-identity";
import {
  decideFully,
  readDesired,
  type Derived,
  type DerivedRecord,
  type DeriveOptions,
  type Statement,
} from "../../kubernetes/derive";
import type { Discovery } from "../../kubernetes/discovery/discover";
import type { Remembered } from "../../kubernetes/guard/remembered";
import { recall, withContested, withUnrecorded } from "../../kubernetes/guard/recall";
import type { KubeObject } from "../../kubernetes/objects/source";
import { listed, type Warning } from "../../kubernetes/warning";
import { noteCallbacks } from "../../watch/callbacks";
import type { Parent } from "../component/children";
import { pastOf, type Past } from "../component/memory";
import { resolveZones, type ResolvedZones } from "../component/shared";
import { dependencyDigest, isManagedOrigin } from "../component/upstream";
import { faultsError, faultsMessage, withoutSecrets } from "../sdk/program-error";
import type { KubernetesDnsArgs } from "./args";
import { checkDiscovery } from "./connection";
import { kindNotes, runDiscovery, whyDistrusted } from "./discovery";
import { Neighbourhood } from "./neighbours";
import { checkSettings, type CheckedSettings } from "./settings";
import { readSources, type PassedSources } from "./sources";

export interface Derivation extends Parent<KubernetesDnsArgs>, Pick<Derived, "warnings" | "unnamed"> {
  readonly wanted: readonly DerivedRecord[];
  /** What a watcher has published since the last run. */
  readonly unrecorded: readonly Remembered[];
  /** The memory's records, and those. */
  readonly remembered: readonly Remembered[];
  readonly recalled: readonly Remembered[];
  /** Whether `recalled` is all that the component has. */
  readonly isRecalled: boolean;
  /** See `recall`. */
  readonly inherits: boolean;
  readonly neighbourhood: Neighbourhood;
  readonly checked: CheckedSettings;
  readonly zones: ResolvedZones;
  readonly past: Past;
  /** The cluster that was read. */
  readonly cluster?: ClusterIdentity;
  readonly isManaged: boolean;
  readonly hasUnreadKinds: boolean;
  /** What went into the derivation, if a cluster was read. */
  readonly read?: {
    readonly discovery: Discovery;
    readonly passed: KubeObject[];
    readonly options: DeriveOptions;
    readonly allowEmpty?: boolean;
  };
  /** See `dependencyDigest`. */
  readonly dependencies?: string;
  readonly paused?: boolean;
  /** Why there may be more records than these. */
  readonly incomplete?: string;
  /** Why the run must stop. */
  readonly failure?: string;
}

const FORGOTTEN =
  "cannot tell which records it has: the state does not hold its last run, and its zones cannot be read. Nothing was " +
  "deleted. Correct whatever else has failed, check the access to the zones, and run `pulumi up` again.";
const PAUSED =
  "Discovery is paused, so the records that came from the cluster stay. Remove `discover.paused` to go on.";
const NO_HOSTS =
  "None of its objects names a host, so it has no records. Give a Service the annotation " +
  "`external-dns.alpha.kubernetes.io/hostname`, pass `{ source, hostnames }`, or check `kinds` and the filters.";

function statementsOf(title: string, { statements }: PassedSources): Statement[] {
  return statements.map(({ read, ...statement }) => ({
    ...statement,
    object: read().catch((error: unknown) => {
      throw faultsError(title, [{ property: `${statement.label}.source`, reason: reasonOf(error) }]);
    }),
  }));
}

function note(reason: string): Warning {
  return { kind: "arguments", sources: [], reason, note: true };
}

function opaqueWarnings({ opaque }: PassedSources): Warning[] {
  const reason =
    `Pulumi gives only the ids of these custom resources, so their hosts are not read: ${listed(opaque.map(printable))}. ` +
    "Use `discover` for them; if they name no host, filter the strings out of the list.";
  const sources = [{ label: "objects", secretNames: false, secretValues: false }];
  return opaque.length > 0 ? [{ kind: "arguments", sources, reason }] : [];
}

/** Whether the cluster will be another by the time that `up` lists it, as far as `dependsOn` tells. */
function isAboutToChange(dependencies: Written | undefined, { memory }: Past): boolean {
  const differs = dependencies !== undefined && dependencies !== (memory?.dependencies ?? dependencies);
  return dependencies === UNKNOWN || (differs && pulumi.runtime.isDryRun());
}

function yieldWarning({ hostname, endpoints }: DerivedRecord): Warning {
  const reason =
    "Another resource of this stack has that name, so it is not published. Remove the host from one of them. " +
    "If that resource is gone, run `pulumi up` again; if it was retained, first run `kube-route53 release`.";
  return { kind: "newcomer", hostname, sources: endpoints.map(({ source }) => source), reason, skipped: true };
}

/** Whether a guarded component has nothing to go by, or is in another cluster, and so may be an old one renamed. */
function mayInherit(
  args: KubernetesDnsArgs,
  { settings }: CheckedSettings,
  { memory }: Past,
  read?: Discovery,
): boolean {
  if (!args.discover) return !memory && settings.maxDeletes !== undefined;
  return !memory?.cluster || (read !== undefined && !sameCluster(read.identity, memory.cluster));
}

/** @param unknown The arguments that are not known yet. */
function whyIncomplete(unknown: readonly string[], derived: Derived, isChanging: boolean): string | undefined {
  if (unknown.length > 0) return `It cannot read ${listed(unknown)} yet`;
  if (derived.incomplete) return "Some hostnames are not known yet";
  return isChanging ? "Something in its `dependsOn` has yet to change the cluster" : undefined;
}

export async function deriveRecords(parent: Parent<KubernetesDnsArgs>): Promise<Derivation> {
  const { component, name, args, opts } = parent;
  const title = `KubernetesDns "${name}"`;
  const neighbourhood = new Neighbourhood(parent);
  const [checked, zones, sources, discovery] = await Promise.all([
    checkSettings(args),
    resolveZones(args, opts),
    readSources(args),
    checkDiscovery(args.discover, component, opts.dependsOn),
    noteCallbacks(args),
  ]);
  const faults = [checked, zones, sources, discovery].flatMap((part) => part.faults ?? []);
  if (faults.length > 0) throw faultsError(title, [...(await withoutSecrets(faults, args)), ...(discovery.lost ?? [])]);

  // This waits for the component's URN, and so for everything in its `dependsOn`.
  const past = await pastOf(component, name);
  neighbourhood.past = past;
  neighbourhood.zones = zones.resolved;
  const search = (): Promise<Remembered[] | undefined> => neighbourhood.search();
  const query = past.kind === "skipped" ? undefined : discovery.query;
  // This comes first: a host that is published after the cluster was listed would look like one that has left it.
  const unrecorded = query ? await neighbourhood.unrecorded() : [];
  const remembered = withUnrecorded(past.memory?.records ?? [], unrecorded);
  const [listing, dependencies] = query
    ? await Promise.all([
        runDiscovery({ ...query, settings: checked.settings }, sources.objects, remembered),
        dependencyDigest(component, opts.dependsOn),
      ])
    : [];
  const discovered = listing instanceof UserError ? undefined : listing;
  const unlisted = Boolean(discovery.unknown) || query !== discovery.query;

  const inherits = mayInherit(args, checked, past, discovered);
  const claimed = inherits || (!past.memory && past.kind !== "new") ? await search() : [];
  const known = recall(remembered, claimed ?? [], inherits);

  const { settings } = checked;
  const options = {
    ...settings,
    zones: zones.resolved.map(({ zone }) => zone),
    discovered,
    salt: past.salt,
    statements: statementsOf(title, sources),
    incomplete: sources.unknown.length > 0 || unlisted,
  };
  const desired = readDesired(sources.objects, options);
  const recalled = discovered && !inherits ? await withContested(known, desired.endpoints, search) : known;
  const derived = await decideFully(desired, { ...options, live: recalled }, async () => [
    ...(await Promise.all(sources.others.map((read) => read()))).filter((one) => typeof one !== "string"),
    ...((await discovered?.unknown()) ?? []),
  ]);
  const { wanted, yielding } = await neighbourhood.settle(derived.records, { settings, recalled, inherits });

  const unknown = [
    ...sources.unknown,
    ...checked.unknown,
    ...(options.zones.some((zone) => containsUnknown(zone.name)) ? ["zones"] : []),
    ...(unlisted ? ["discover"] : []),
  ];
  const incomplete = whyIncomplete(unknown, derived, isAboutToChange(dependencies, past));
  const doubt = discovered && !incomplete ? whyDistrusted(name, derived, discovered, query?.allowEmpty) : undefined;
  const error = listing instanceof UserError ? listing.message : doubt;

  // With no cluster read and no run behind it, it has nothing to change or to lose.
  const isIdle = incomplete && !discovered && past.kind !== "unrecorded";
  const isLost = !claimed && (inherits || !past.memory) && !isIdle && !pulumi.runtime.isDryRun();

  const notes = discovered ? kindNotes(discovered) : [];
  const warnings = [...opaqueWarnings(sources), ...derived.warnings, ...yielding.map(yieldWarning)];
  const isSilent = derived.endpoints.length === 0 && warnings.every(({ quiet }) => quiet);
  if (discovery.paused) notes.push(PAUSED);
  else if (!incomplete && sources.objects.length > 0 && isSilent) notes.push(NO_HOSTS);
  const clusterNames = [discovered && new URL(discovered.trail.access.server).host, query?.kubeconfig].filter(
    (one) => typeof one === "string",
  );
  return {
    ...parent,
    unnamed: derived.unnamed,
    warnings: [...notes.map(note), ...warnings],
    wanted,
    ...{ checked, zones, past, unrecorded, remembered, recalled, inherits, neighbourhood, incomplete },
    dependencies: isKnown(dependencies) ? dependencies : undefined,
    isRecalled: claimed !== undefined || past.memory !== undefined || past.kind === "new",
    isManaged: inherits && (await isManagedOrigin(discovery.origin, clusterNames)),
    cluster: discovered?.identity,
    hasUnreadKinds: sources.opaque.length > 0 || Boolean(discovered?.forbidden.length),
    read: discovered && { discovery: discovered, passed: sources.objects, options, allowEmpty: query?.allowEmpty },
    paused: discovery.paused,
    failure: discovery.lost ? faultsMessage(title, discovery.lost) : isLost ? `${title} ${FORGOTTEN}` : error,
  };
}
