// From Kubernetes objects to records, with no Pulumi and no network. There are four steps:
//
//   read      each object gives endpoints, as the descriptor of its kind says
//   place     the endpoints' names decide which records exist
//   admit     what is live, and who holds each name, decide which of them their sources may have
//   outcome   the endpoints of each record decide what it publishes
import { groupBy } from "../base/group";
import { UNKNOWN, type Written } from "../dns/unknown";
import type { Zone } from "../dns/zone";
import { Annotations } from "./annotations/annotations";
import { readOptions } from "./annotations/options";
import { isAbandoned, withClaimants, withKept } from "./decide/keep";
import { aliasOrder, withTargetTypes } from "./decide/order";
import { outcomesOf, toRemember, type Decided, type RecordOutcome } from "./decide/outcome";
import { place, withPast, withPin, type Placed, type Placement } from "./decide/placement";
import { admit } from "./decide/tenancy";
import { placeKey, type Remembered } from "./guard/remembered";
import { DEFAULT_KINDS, kindOf, kindsWith, kindWithId } from "./kinds";
import type { SettingsWithKinds } from "./kinds/descriptor";
import { unknownKind } from "./kinds/unknown";
import { Cluster, objectKey } from "./objects/cluster";
import { fromOutside } from "./objects/outside";
import { kubeObject, type KubeObject, type Source } from "./objects/source";
import { sourcesOf, type Endpoint } from "./read/endpoint";
import { leftOut } from "./read/left-out";
import { readObject, readStated, type Read } from "./read/read";
import type { Settings } from "./settings";
import { discreet } from "./warning";

export interface Manifest {
  readonly apiVersion?: string;
  readonly kind: string;
}

/** A `{ source, hostnames }`. Its records exist without waiting for the source. */
export interface Statement extends Source {
  readonly hostnames: readonly Written[];
  /** Undefined while it is unknown. */
  readonly object: Promise<KubeObject | undefined>;
}

export interface DeriveOptions extends SettingsWithKinds {
  /** No two have the same name and privacy. */
  readonly zones: readonly Zone[];
  /** From a live cluster: the objects that publish hosts, those that are only looked up, and those of kinds that are not read. */
  readonly discovered?: {
    readonly objects: readonly KubeObject[];
    readonly referred: readonly KubeObject[];
    readonly unread?: readonly KubeObject[];
  };
  readonly statements?: readonly Statement[];
  /** Whether there may be more objects than a preview can know. */
  readonly incomplete?: boolean;
  /** Objects of an `unknownKind`. */
  readonly unknown?: readonly KubeObject[];
  /** The records of the last run. */
  readonly live?: readonly Remembered[];
  /** See `childName`. */
  readonly salt?: string;
}

/** One child of the component. */
export interface DerivedRecord extends Decided {
  /** What the component is to remember of it. */
  readonly remembered: Remembered;
  /** The records that it is an alias to, and so has to be made after. A promise where `outcome` is one. */
  readonly after: readonly DerivedRecord[] | Promise<readonly DerivedRecord[]>;
}

/** What the sources ask for. */
interface Desired extends Placement {
  readonly cluster: Cluster;
  readonly endpoints: readonly Endpoint[];
  /** What each stated hostname comes to once its source is ready. */
  readonly late: Map<Endpoint, Promise<Read>>;
}

/** Its `warnings` are all but those of the outcomes that are promises. */
export interface Derived extends Desired {
  /** Sorted by hostname. */
  readonly records: readonly DerivedRecord[];
}

function clusterOf(given: readonly (KubeObject | Manifest)[], options: DeriveOptions): Cluster {
  const { kinds = DEFAULT_KINDS, discovered } = options;
  const known = [...kindsWith(kinds).values()];
  const passed = given.flatMap((one) => {
    if ("manifest" in one) return one;
    const kind = kindOf(one.kind, one.apiVersion, known);
    return kind ? kubeObject(kind, one, "with no name") : [];
  });
  // What the program passes is newer than what the cluster has during a preview.
  const keys = new Set(discovered && passed.map(objectKey));
  const isNew = (object: KubeObject): boolean => !keys.has(objectKey(object));
  const objects = [...passed, ...(discovered?.objects.filter(isNew).map(fromOutside) ?? [])];
  const changes = kinds.flatMap((kind) => kind.amend?.(objects.filter((object) => object.kind === kind)) ?? []);
  const amended = (object: KubeObject): KubeObject => changes.reduce((changed, change) => change(changed), object);
  const referred = discovered?.referred.filter(isNew).map(fromOutside) ?? [];
  return new Cluster(objects.map(amended), referred.map(amended), options.incomplete);
}

/** The records that objects of the kinds that are not read would give. */
function unreadRecords(cluster: Cluster, options: DeriveOptions): readonly Placed[] {
  const { kinds = DEFAULT_KINDS, discovered, unknown = [], zones } = options;
  const passed = cluster.objects.filter(({ kind }) => !kinds.some(({ id }) => id === kind.id));
  const others = [...(discovered?.unread ?? []), ...unknown].map((one) => (one.discovered ? fromOutside(one) : one));
  const all = new Cluster([...passed, ...others], cluster.all);
  // The program's functions were not written for these kinds.
  const settings = { ...options, filter: undefined, mapHostnames: undefined };
  const reads = all.objects.flatMap((object) => {
    const { id, name, group } = object.kind;
    const kind = kindWithId(id) ?? unknownKind(name, group);
    return kind ? readObject(object, kind, all, settings).endpoints : [];
  });
  return place(reads, zones, settings).placed;
}

/** Each stated hostname as an endpoint with unknown targets, and what it comes to once its source is ready. */
function statedEndpoints(statement: Statement, cluster: Cluster, settings: DeriveOptions): [Endpoint, Promise<Read>][] {
  const options = readOptions(new Annotations([]), settings);
  return statement.hostnames.map((hostname) => {
    const early: Endpoint = { source: statement, hostname, stated: true, targets: [UNKNOWN], options };
    const late = statement.object.then((object): Read => {
      const kind = object && kindsWith(settings.kinds).get(object.kind.id);
      if (object === undefined || kind === undefined) return { endpoints: [early], warnings: [] };
      const source = statement.secretNames ? { ...object, secretNames: true, secretValues: true } : object;
      return readStated(hostname, source, kind, cluster, settings);
    });
    return [early, late];
  });
}

/**
 * A record that waited for its source has its child already, so it goes by having no values. That comes too late to be
 * counted, so `maxDeletes` must have room for all such records.
 */
function emptied(outcome: RecordOutcome, waiting: number, { maxDeletes }: Settings): RecordOutcome {
  const { dropped, routing, candidate } = outcome;
  const hasRoom = maxDeletes === undefined || maxDeletes.percent === 100 || (maxDeletes.hosts ?? 0) >= waiting;
  if (dropped !== "withdrawn" || !hasRoom || routing?.setIdentifier !== candidate?.record.setIdentifier) return outcome;
  return { ...outcome, draft: { args: { targets: [], whenEmpty: "withdraw", routing }, sets: [] } };
}

/** The outcomes at a name that a statement asks for, once its sources are ready. */
async function lateOutcomes(
  name: readonly Placed[],
  late: Desired["late"],
  settings: Settings,
): Promise<RecordOutcome[]> {
  const readOf = (one: Endpoint): Read | Promise<Read> => late.get(one) ?? { endpoints: [one], warnings: [] };
  const reads = await Promise.all(name.map(({ endpoints }) => Promise.all(endpoints.map(readOf))));
  const endpoints = reads.map((all) => all.flatMap((read) => read.endpoints));
  const ready = name.map((record, index) => ({ ...record, endpoints: endpoints[index] ?? [] }));
  const warnings = reads.flat().flatMap((read) => discreet(read.warnings, settings));
  return outcomesOf(ready, settings).map((outcome) =>
    emptied({ ...outcome, warnings: [...warnings, ...outcome.warnings] }, late.size, settings),
  );
}

function recordsAt(name: readonly Placed[], late: Desired["late"], settings: Settings): Decided[] {
  const waits = name.some(({ endpoints }) => endpoints.some((one) => late.has(one)));
  const outcomes = waits ? lateOutcomes(name, late, settings) : outcomesOf(name, settings);
  return name.map((record, index) => {
    const own = (all: readonly RecordOutcome[]): RecordOutcome => all[index] as RecordOutcome;
    const secretName = [settings, ...record.endpoints.flatMap(sourcesOf)].some(({ secretNames }) => secretNames);
    return { secretName, outcome: outcomes instanceof Promise ? outcomes.then(own) : own(outcomes), ...record };
  });
}

function ordered(unordered: readonly Decided[], salt: string | undefined): DerivedRecord[] {
  const records = unordered.map((record) => ({
    after: [] as DerivedRecord["after"],
    remembered: toRemember(record, salt),
    ...record,
  }));
  const targetsOf = aliasOrder(records);
  for (const record of records) {
    const { outcome } = record;
    const after = (ready: RecordOutcome): DerivedRecord[] => targetsOf(record, ready);
    record.after = outcome instanceof Promise ? outcome.then(after, () => []) : after(outcome);
  }
  return records;
}

/** The records of each hostname among the public zones, and among the private ones. Sorted by hostname. */
function byName(records: readonly Placed[]): Placed[][] {
  const names = groupBy(records, ({ hostname, zone }) => `${hostname} ${zone.private}`);
  return [...names].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, group]) => group);
}

/** The steps that need nothing of the last run: read and place. */
export function readDesired(given: readonly (KubeObject | Manifest)[], options: DeriveOptions): Desired {
  const { kinds = DEFAULT_KINDS, statements = [], zones } = options;
  const cluster = clusterOf(given, options);
  const read = new Map(kinds.map((kind) => [kind.id, kind]));
  const reads = cluster.objects.flatMap((object) => {
    const kind = read.get(object.kind.id);
    return kind ? { object, kind, ...readObject(object, kind, cluster, options) } : [];
  });
  const late = new Map(statements.flatMap((statement) => statedEndpoints(statement, cluster, options)));
  const endpoints = [...reads.flatMap(({ endpoints }) => endpoints), ...late.keys()];
  const placement = place(endpoints, zones, options);
  const warnings = [
    ...[...reads, placement].flatMap((step) => step.warnings),
    ...leftOut(reads, cluster, placement.placed, options),
  ];
  const unnamed = [...reads.flatMap(({ object, isUnnamed }) => (isUnnamed ? object : [])), ...placement.unnamed];
  return { ...placement, warnings, unnamed: [...new Set(unnamed)], cluster, endpoints, late };
}

/** The steps that go by what is live: admit and outcome. */
export function decide(desired: Desired, options: DeriveOptions): Derived {
  const { cluster, late } = desired;
  const { live = [], zones, salt } = options;
  const placed = withKept(desired, () => unreadRecords(cluster, options), options);
  const told = withClaimants(placed, live, options);
  const admitted = admit(withPast(told.placed, told.live), told.live, options).map((record) => withPin(record, zones));
  const decided = byName(admitted).flatMap((name) => recordsAt(name, late, options));
  const existing = decided.filter(({ outcome }) => outcome instanceof Promise || !outcome.dropped);
  const records = ordered(withTargetTypes(existing), salt);
  const warnings = [
    ...discreet(desired.warnings, options),
    ...decided.flatMap(({ outcome }) => (outcome instanceof Promise ? [] : outcome.warnings)),
  ];
  return { ...desired, placed, records, warnings };
}

/** As `decide`, but before a live record goes, it looks whether an object of an unknown kind has its host now. */
export async function decideFully(
  desired: Desired,
  options: DeriveOptions,
  look: () => Promise<readonly KubeObject[]>,
): Promise<Derived> {
  const places = groupBy(desired.placed, placeKey);
  const loses = options.live?.some((live) => isAbandoned(live, places));
  return decide(desired, { ...options, unknown: loses ? await look() : [] });
}

export function derive(given: readonly (KubeObject | Manifest)[], options: DeriveOptions): Derived {
  return decide(readDesired(given, options), options);
}
