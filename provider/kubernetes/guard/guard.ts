// Which of a component's records follow its sources in this run, and which stay as they are. A deletion needs a
// complete run, and a change needs the right cluster: the one that the records came from, or one that the program made.
import { isDeepStrictEqual } from "node:util";
import { isWildcard } from "../../dns/name";
import type { RecordSet } from "../../dns/record-set";
import { defined } from "../../dns/schema";
import { valueSet } from "../../dns/values";
import { sameCluster, type ClusterIdentity } from "./cluster-identity";
import { deletions, hostsOf, limitOf, type MaxDeletes, type Remembered } from "./deletions";
import type { DerivedRecord } from "../derive";
import type { Live } from "./live";
import { isInherited, keyOf, type Recalled } from "./recall";
import { addUpPastLimit, type RecentChange } from "./recent-changes";

/** A derived record, and what the component is to remember of it. */
export interface Wanted {
  readonly derived: DerivedRecord;
  readonly remembered: Live;
}

export interface Situation {
  readonly wanted: readonly Wanted[];
  readonly recalled: readonly Recalled[];
  /** The cluster that was read now. Undefined without `discover`. */
  readonly cluster?: ClusterIdentity;
  /** The cluster that the recalled records came from, if that is known. */
  readonly formerCluster?: ClusterIdentity;
  /** The kubeconfig comes from a resource of this stack. */
  readonly isManaged?: boolean;
  /** Whether there may be more records than the wanted ones: `"partial"` if the deployment goes ahead all the same. */
  readonly incomplete?: "preview" | "partial";
  /** The labels of the sources whose names cannot all be told. */
  readonly unnamed?: readonly string[];
  /** The cluster has kinds that could not be listed, to which any host may have moved. */
  readonly hasUnreadKinds?: boolean;
  /** What the program's other resources take. Letting one of these go is no deletion. */
  readonly taken?: readonly Remembered[];
  readonly maxDeletes?: MaxDeletes;
  /** How many hosts there were when deletions were first withheld, if the last run withheld any. */
  readonly hostsBefore?: number;
  /** What the watcher has done in the last hour, if this is one of its runs. */
  readonly recent?: readonly RecentChange[];
  readonly confirmed?: boolean;
}

export interface Withholding {
  readonly cause: "another cluster" | "unknown cluster" | "unread kinds" | "limit" | "hourly limit";
  /** The records whose deletion or change waits for a confirmation. */
  readonly records: readonly Remembered[];
  /** How many hosts one run may delete, and how many that is out of. */
  readonly limit: number;
  readonly outOf: number;
}

export interface Guarded {
  readonly written: readonly Wanted[];
  /** These stay as they are. */
  readonly kept: readonly Recalled[];
  readonly withheld?: Withholding;
  /** The cluster to remember the records as coming from. */
  readonly cluster?: ClusterIdentity;
}

/** A recalled record that is still asked for. */
type Asked = readonly [Recalled, Wanted];

const isDiscovered = ({ derived }: Wanted): boolean => derived.endpoints.some(({ source }) => source.discovered);

function targetsOf(sets: readonly RecordSet[] = []): string[] {
  return valueSet(sets.flatMap(({ values, alias }) => values ?? alias?.dnsName ?? []));
}

/** Where sources may be missing, a record that has lost one must not pass to those that are left. */
function lacksSources([{ sources }, { remembered }]: Asked): boolean {
  return !sources?.every((label) => remembered.sources?.includes(label));
}

/** Whether the cluster has a say in a record, and does not ask for just the targets that are live. */
function wouldMove([record, wanted]: Asked): boolean {
  if (!isDiscovered(wanted)) return record.sources !== undefined && lacksSources([record, wanted]);
  const { outcome } = wanted.derived;
  const targets = outcome instanceof Promise ? [] : targetsOf(outcome.draft?.sets);
  // A record that has had an address is live, whatever has become of its claim.
  if (!record.sets) return Boolean(record.published ?? record.namespace) || targets.length > 0;
  return !isDeepStrictEqual(targetsOf(record.sets), targets);
}

/** The discovered records that are new, and would answer for clients that a recalled one has now. */
function drawingTraffic(wanted: readonly Wanted[], recalled: readonly Recalled[]): Remembered[] {
  const [known, hosts] = [new Set(recalled.map(keyOf)), new Set(hostsOf(recalled))];
  const endings = [...hosts].filter(isWildcard).map((wildcard) => wildcard.slice(1));
  return wanted
    .filter((one) => isDiscovered(one) && !known.has(keyOf(one.remembered)))
    .map(({ remembered }) => remembered)
    .filter(({ hostname = "" }) => hosts.has(hostname) || endings.some((ending) => hostname.endsWith(ending)));
}

/** Sorts the recalled records into those that are asked for, and the absent ones. */
function matched({ wanted, recalled }: Situation): { asked: Asked[]; absent: Recalled[] } {
  const asking = new Map(wanted.map((one) => [keyOf(one.remembered), one]));
  const [asked, absent]: [Asked[], Recalled[]] = [[], []];
  for (const record of recalled) {
    const one = asking.get(keyOf(record));
    // An inherited record passes to the child that is wanted in its place.
    const child = one && isInherited(record) && { child: one.remembered.child, secret: one.remembered.secret };
    if (one) asked.push([defined({ ...record, ...child }), one]);
    else if (record.heldBy !== "component") absent.push(record);
  }
  return { asked, absent };
}

export function guard(situation: Situation): Guarded {
  const { wanted, cluster, formerCluster, isManaged, incomplete, unnamed = [], taken = [], maxDeletes } = situation;
  const { asked, absent } = matched(situation);
  const recalled = [...asked.map(([record]) => record), ...absent];
  const isLifted = situation.confirmed || maxDeletes?.percent === 100;
  const takenKeys = new Set(taken.map(keyOf));
  const lost = absent.filter((record) => !record.retain && !takenKeys.has(keyOf(record)));

  // A cluster that serves every record as it is may as well be the same.
  const isUnproven = !!cluster && !(formerCluster && sameCluster(cluster, formerCluster)) && !isLifted;
  const isForeign = isUnproven && (lost.length > 0 || asked.some(wouldMove));
  const isFrozen = isForeign && !isManaged;
  const moving = isFrozen ? asked.filter(wouldMove).map(([record]) => record) : [];
  const unmade = isFrozen ? drawingTraffic(wanted, recalled) : [];

  const isUnaccounted = ({ sources }: Recalled): boolean =>
    sources?.some((label) => unnamed.includes(label)) ?? unnamed.length > 0;
  const remaining = [...wanted.map(({ remembered }) => remembered), ...taken];
  const deleted = (isFrozen ? lost : deletions(lost, remaining)).filter((record) => !isUnaccounted(record));
  // Hosts that came with the mistake must not raise the limit that holds it back.
  const outOf = situation.hostsBefore ?? hostsOf(recalled).length;
  const limitFor = (hosts: number): number => limitOf(maxDeletes, hosts, cluster !== undefined);
  const limit = limitFor(outOf);
  const causes = [
    isForeign && (formerCluster ? "another cluster" : "unknown cluster"),
    situation.hasUnreadKinds && "unread kinds",
    hostsOf(deleted).length > limit && "limit",
    addUpPastLimit(situation.recent ?? [], { before: recalled, deleted }, limitFor) && "hourly limit",
  ] as const;
  const cause = causes.find(Boolean) || undefined;
  // It is all of them or none, since none is likelier meant than another.
  const undeleted = cause && !isLifted && !incomplete ? deleted : [];

  const stays = (one: Asked): boolean =>
    (isFrozen && (isDiscovered(one[1]) || wouldMove(one))) || (incomplete === "partial" && lacksSources(one));
  const kept = [
    ...asked.filter(stays).map(([record]) => record),
    ...(incomplete ? absent : [...absent.filter(isUnaccounted), ...undeleted]),
  ];
  const unwritten = new Set([...kept, ...unmade].map(keyOf));
  const records = [...undeleted, ...moving, ...unmade];
  const isSettled = !isForeign || (isManaged && records.length === 0 && !incomplete);
  return {
    written: wanted.filter(({ remembered }) => !unwritten.has(keyOf(remembered))),
    kept,
    withheld: cause && records.length > 0 ? { cause, records, limit, outOf } : undefined,
    cluster: isSettled ? (cluster ?? formerCluster) : formerCluster,
  };
}
