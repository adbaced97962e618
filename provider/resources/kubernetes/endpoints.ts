// From the component's arguments to the records that it will have.
import * as pulumi from "@pulumi/pulumi";
import { printable, UserError } from "../../base/errors";
import { UNKNOWN } from "../../dns/unknown";
import type { ClusterIdentity } from "../../kubernetes/cluster-identity";
import { derive, type Derived, type DeriveOptions, type Statement } from "../../kubernetes/derive";
import type { Discovery } from "../../kubernetes/discovery/discover";
import type { KubeObject } from "../../kubernetes/source";
import { listed, type Warning } from "../../kubernetes/warning";
import type { Claimed } from "../component/claimed";
import { pastOf, type Past } from "../component/memory";
import { dependencyDigest } from "../component/upstream";
import { faultsError, faultsMessage } from "../runtime/program-error";
import type { KubernetesDnsArgs } from "./args";
import { checkDiscovery, emptinessError, runDiscovery, unservedError } from "./discovery";
import { searchMarkers } from "./remembered";
import { checkSettings, type CheckedSettings } from "./settings";
import { readSources, type Sources } from "./sources";
import { isContested, isUnrecorded } from "./unrecorded";
import { resolveZones, type Zones } from "./zones";

export interface Derivation extends Omit<Derived, "incomplete"> {
  readonly checked: CheckedSettings;
  readonly zones: Zones;
  readonly past: Past;
  /** Looks for the component's claims in its zones, once. */
  readonly search: () => Promise<Claimed[] | undefined>;
  /** The cluster that was read. */
  readonly cluster?: ClusterIdentity;
  /** What went into the derivation, if a cluster was read. */
  readonly read?: { readonly discovery: Discovery; readonly passed: KubeObject[]; readonly options: DeriveOptions };
  /** See `dependencyDigest`. */
  readonly dependencies?: string;
  readonly paused?: boolean;
  /** Why there may be more records than these. */
  readonly incomplete?: string;
  /** Why the run must stop. */
  readonly failure?: string;
}

const PAUSED =
  "Discovery is paused, so the records that came from the cluster stay. Remove `discover.paused` to go on.";
const NO_HOSTS =
  "None of its objects names a host, so it has no records. Give a Service the annotation " +
  "`external-dns.alpha.kubernetes.io/hostname`, pass `{ source, hostnames }`, or check `kinds` and the filters.";

function statementsOf(name: string, { statements }: Sources): Statement[] {
  return statements.map(({ read, ...statement }) => ({
    ...statement,
    object: read().catch((error: unknown) => {
      if (!(error instanceof UserError)) throw error;
      throw faultsError(`KubernetesDns "${name}"`, [{ property: `${statement.label}.source`, reason: error.message }]);
    }),
  }));
}

function note(reason: string): Warning {
  return { kind: "arguments", sources: [], reason, note: true };
}

function opaqueWarnings({ opaque }: Sources): Warning[] {
  const reason =
    `Pulumi gives only the ids of these custom resources, so their hosts are not read: ${listed(opaque.map(printable))}. ` +
    "Use `discover` for them; if they name no host, filter the strings out of the list.";
  const sources = [{ label: "objects", secretNames: false, secretValues: false }];
  return opaque.length > 0 ? [{ kind: "arguments", sources, reason }] : [];
}

/** Whether the cluster will be another by the time that `up` lists it, as far as `dependsOn` tells. */
function isAboutToChange(dependencies: string | undefined, { memory }: Past): boolean {
  const differs = dependencies !== undefined && dependencies !== (memory?.dependencies ?? dependencies);
  return dependencies === UNKNOWN || (differs && pulumi.runtime.isDryRun());
}

export async function deriveRecords(
  component: pulumi.Resource,
  name: string,
  args: KubernetesDnsArgs,
  opts: pulumi.ComponentResourceOptions,
): Promise<Derivation> {
  const title = `KubernetesDns "${name}"`;
  const [checked, zones, sources, discovery] = await Promise.all([
    checkSettings(args),
    resolveZones(args, opts),
    readSources(args),
    checkDiscovery(args.discover, component),
  ]);
  const faults = [checked, zones, sources, discovery].flatMap((part) => part.faults);
  if (faults.length > 0) throw faultsError(title, [...faults, ...(discovery.lost ?? [])]);

  // This waits for the component's URN, and so for everything in its `dependsOn`.
  const past = await pastOf(component, name);
  const query = past.kind === "skipped" ? undefined : discovery.query;
  const [listing, dependencies] = query
    ? await Promise.all([
        runDiscovery({ ...query, settings: checked.settings }, sources.objects),
        dependencyDigest(component, opts.dependsOn),
      ])
    : [];
  const discovered = listing instanceof UserError ? undefined : listing;
  const unlisted = Boolean(discovery.unknown) || query !== discovery.query;

  const options = {
    ...checked.settings,
    zones: zones.resolved.map(({ zone }) => zone),
    discovered,
    statements: statementsOf(name, sources),
    incomplete: sources.unknown.length > 0 || unlisted,
  };
  let searching: Promise<Claimed[] | undefined> | undefined;
  const search = (): Promise<Claimed[] | undefined> =>
    (searching ??= searchMarkers({ component, name, args, past }, zones.resolved));
  let derived = derive(sources.objects, { ...options, live: past.memory?.records });
  if (isUnrecorded(past) && derived.records.some(isContested)) {
    derived = derive(sources.objects, { ...options, live: await search() });
  }

  const unknown = [
    ...sources.unknown,
    ...checked.unknown,
    ...(options.zones.some((zone) => zone.name === UNKNOWN) ? ["zones"] : []),
    ...(unlisted ? ["discover"] : []),
  ];
  const incomplete = [
    unknown.length > 0 && `It cannot read ${listed(unknown)} yet`,
    derived.incomplete && "Some hostnames are not known yet",
    isAboutToChange(dependencies, past) && "Something in its `dependsOn` has yet to change the cluster",
  ].find((cause) => cause !== false);
  const emptiness =
    discovered && !query?.allowEmpty && !incomplete ? emptinessError(name, derived, discovered) : undefined;
  const unserved = discovered && !incomplete ? unservedError(name, discovered) : undefined;
  const error = listing instanceof UserError ? listing : (unserved ?? emptiness);

  const notes = (discovered?.absent ?? []).map(
    ({ id }) => `The cluster does not serve ${id}. Install its CRD, or take it out of \`kinds\` or \`discover.kinds\`.`,
  );
  const warnings = [...opaqueWarnings(sources), ...derived.warnings];
  if (discovery.paused) notes.push(PAUSED);
  else if (!incomplete && sources.objects.length > 0 && derived.endpoints.length + warnings.length === 0)
    notes.push(NO_HOSTS);
  return {
    ...derived,
    warnings: [...notes.map(note), ...warnings],
    ...{ checked, zones, past, search, dependencies, incomplete },
    cluster: discovered?.identity,
    read: discovered && { discovery: discovered, passed: sources.objects, options },
    paused: discovery.paused,
    failure: discovery.lost ? faultsMessage(title, discovery.lost) : error?.message,
  };
}
