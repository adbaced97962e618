// From Kubernetes objects to records, with no Pulumi and no network. There are four steps:
//
//   read      each object gives endpoints, as the descriptor of its kind says
//   place     the endpoints' names decide which records exist
//   admit     what is live, and who holds each name, decide which of them their sources may have
//   outcome   the endpoints of each record decide what it publishes
import { UNKNOWN, type Written } from "../dns/unknown";
import type { Zone } from "../dns/zone";
import { withClaimants } from "./decide/claimants";
import { Cluster, objectKey } from "./objects/cluster";
import { sourcesOf, type Endpoint, type RecordOptions } from "./read/endpoint";
import { groupBy } from "../base/group";
import { withKept } from "./decide/keep";
import { DEFAULT_KINDS, kindOf, kindsWith, kindWithId } from "./kinds";
import type { Kind, SettingsWithKinds } from "./kinds/descriptor";
import { unknownKind } from "./kinds/unknown";
import { placeKey, type Remembered } from "./guard/remembered";
import { writtenAt } from "./objects/manifest";
import { toRemember } from "./guard/remember";
import { outcomesOf, type Decided, type RecordOutcome } from "./decide/outcome";
import { aliasOrder, withTargetTypes } from "./decide/order";
import { fromOutside } from "./objects/outside";
import { insiderOf, place, withPast, withPin, type Placed, type Placement } from "./decide/placement";
import { leftOut } from "./read/left-out";
import { readObject, readStated, type Read } from "./read/read";
import type { Settings } from "./settings";
import { kubeObject, type KubeObject, type Source } from "./objects/source";
import { admit } from "./decide/tenancy";
import type { Warning } from "./warning";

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
export interface Desired extends Placement {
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

function objectsOf(given: KubeObject | Manifest, kinds: readonly Kind[]): KubeObject[] {
  if ("manifest" in given) return [given];
  const kind = kindOf(given.kind, given.apiVersion, kinds);
  return kind ? [kubeObject(kind, given, "with no name")] : [];
}

function clusterOf(given: readonly (KubeObject | Manifest)[], options: DeriveOptions): Cluster {
  const { kinds = DEFAULT_KINDS, discovered } = options;
  const known = [...kindsWith(kinds).values()];
  const passed = given.flatMap((one) => objectsOf(one, known));
  // What the program passes is newer than what the cluster has during a preview.
  const keys = new Set(discovered && passed.map(objectKey));
  const isNew = (object: KubeObject): boolean => !keys.has(objectKey(object));
  const objects = [...passed, ...(discovered?.objects.filter(isNew).map(fromOutside) ?? [])];
  const changes = kinds.flatMap((kind) => kind.amend?.(objects.filter((object) => object.kind === kind)) ?? []);
  const amended = (object: KubeObject): KubeObject => changes.reduce((changed, change) => change(changed), object);
  return new Cluster(
    objects.map(amended),
    discovered?.referred.filter(isNew).map(fromOutside).map(amended),
    options.incomplete,
  );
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
  const { ttl, routing, ipv6, preferCname } = settings;
  const options: RecordOptions = {
    ttl,
    routing,
    ipv6,
    preferCname,
    setIdentifier: writtenAt(routing, "setIdentifier"),
  };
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

/** With secret settings, any value in a warning may be one of theirs. */
function discreet(warnings: readonly Warning[], { secretValues }: Settings): readonly Warning[] {
  return secretValues ? warnings.map((warning) => ({ ...warning, detail: undefined })) : warnings;
}

/**
 * A record that waited for its source has its child already, so it goes by having no values. That comes too late to be
 * counted, so `maxDeletes` must have room for all such records.
 */
function emptied(
  outcome: RecordOutcome,
  { setIdentifier }: Placed,
  waiting: number,
  { maxDeletes }: Settings,
): RecordOutcome {
  const { isWithdrawn, routing } = outcome;
  const hasRoom = maxDeletes === undefined || maxDeletes.percent === 100 || (maxDeletes.hosts ?? 0) >= waiting;
  if (!isWithdrawn || !hasRoom || routing?.setIdentifier !== setIdentifier) return outcome;
  return { ...outcome, draft: { args: { targets: [], whenEmpty: "withdraw", routing }, sets: [] } };
}

function recordsAt(name: readonly Placed[], late: Map<Endpoint, Promise<Read>>, options: DeriveOptions): Decided[] {
  const outcomesFor = (records: readonly Placed[], read: readonly Warning[] = []): RecordOutcome[] =>
    outcomesOf(records, options).map((outcome) => ({
      ...outcome,
      warnings: discreet([...read, ...outcome.warnings], options),
    }));
  const decideLate = async (): Promise<RecordOutcome[]> => {
    const reads = await Promise.all(
      name.map(({ endpoints }) =>
        Promise.all(endpoints.map((one) => late.get(one) ?? { endpoints: [one], warnings: [] })),
      ),
    );
    return outcomesFor(
      name.map((record, index) => ({ ...record, endpoints: reads[index]?.flatMap((read) => read.endpoints) ?? [] })),
      reads.flat().flatMap((read) => read.warnings),
    ).map((outcome, index) => emptied(outcome, name[index] as Placed, late.size, options));
  };
  const outcomes = name.some(({ endpoints }) => endpoints.some((one) => late.has(one)))
    ? decideLate()
    : outcomesFor(name);
  return name.map((record, index) => {
    const outcome =
      outcomes instanceof Promise
        ? outcomes.then((all) => all[index] as RecordOutcome)
        : (outcomes[index] as RecordOutcome);
    const insiders = record.endpoints.filter(insiderOf(record));
    return {
      secretName: [options, ...record.endpoints.flatMap(sourcesOf)].some(({ secretNames }) => secretNames),
      retain: (insiders.length > 0 ? insiders : record.endpoints).some(
        ({ options }) => options.paused === "deletion too",
      ),
      outcome,
      ...record,
    };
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
    record.after =
      outcome instanceof Promise
        ? outcome.then(
            (ready) => targetsOf(record, ready),
            () => [],
          )
        : targetsOf(record, outcome);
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
  const unnamed = new Set([
    ...warnings.flatMap(({ kind, sources }) => (kind === "unnamed" ? sources : [])),
    ...reads.flatMap(({ object, hasMalformed }) => (hasMalformed ? object : [])),
    ...placement.unnamed,
  ]);
  return { ...placement, warnings, unnamed: [...unnamed], cluster, endpoints, late };
}

/** The steps that go by what is live: admit and outcome. */
export function decide(desired: Desired, options: DeriveOptions): Derived {
  const { cluster, late, unnamed } = desired;
  const { live = [], zones } = options;
  const placed = withKept(desired.placed, { unnamed, unread: () => unreadRecords(cluster, options) }, options);
  const told = withClaimants(placed, live, options);
  const admitted = admit(withPast(told.placed, told.live), told.live, options).map((record) => withPin(record, zones));
  const decided = byName(admitted).flatMap((name) => recordsAt(name, late, options));
  const records = ordered(
    withTargetTypes(decided.filter(({ outcome }) => outcome instanceof Promise || !outcome.isDropped)),
    options.salt,
  );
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
  const asked = new Set(desired.placed.map(placeKey));
  const loses = options.live?.some((live) => live.heldBy !== "component" && !asked.has(placeKey(live)));
  return decide(desired, { ...options, unknown: loses ? await look() : [] });
}

export function derive(given: readonly (KubeObject | Manifest)[], options: DeriveOptions): Derived {
  return decide(readDesired(given, options), options);
}
