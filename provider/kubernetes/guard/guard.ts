// Which of a component's records follow its sources in this run, and which stay as they are. A deletion needs a
// complete run, and a change needs the right cluster: the one that the records came from, or one that the program made.
import { isDeepStrictEqual } from "node:util";
import { isWildcard } from "../../dns/name";
import { defined } from "../../base/defined";
import { namesAbove } from "../decide/tenancy";
import type { DerivedRecord } from "../derive";
import { sameCluster, type ClusterIdentity } from "./cluster-identity";
import { deletions, hostsOf, limitOf, type MaxDeletes } from "./deletions";
import { isInherited } from "./recall";
import { addUpPastLimit, type RecentChange } from "./recent-changes";
import { identityKey, targetsIn, type Remembered } from "./remembered";

export interface Situation {
  readonly wanted: readonly DerivedRecord[];
  readonly recalled: readonly Remembered[];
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
  /** Those of them that would be deleted. */
  readonly undeleted: readonly Remembered[];
  /** How many hosts one run may delete, and how many that is out of. */
  readonly limit: number;
  readonly outOf: number;
}

export interface Guarded {
  readonly written: readonly DerivedRecord[];
  /** These stay as they are. */
  readonly kept: readonly Remembered[];
  readonly withheld?: Withholding;
  /** What to remember: the records, the cluster that they came from, and the next run's `hostsBefore`. */
  readonly memory: {
    readonly records: readonly Remembered[];
    readonly cluster?: ClusterIdentity;
    readonly hostsBefore?: number;
  };
}

/** A recalled record that is still asked for. */
interface Match {
  readonly old: Remembered;
  readonly wanted: DerivedRecord;
}

const isDiscovered = ({ endpoints }: DerivedRecord): boolean => endpoints.some(({ source }) => source.discovered);

/** Where sources may be missing, a record that has lost one must not pass to those that are left. */
function lacksSources({ old, wanted }: Match): boolean {
  return !old.sources?.every((label) => wanted.remembered.sources?.includes(label));
}

/** Whether the cluster has a say in a record, and does not ask for just the targets that are live. */
function wouldMove({ old, wanted }: Match): boolean {
  if (!isDiscovered(wanted)) return old.sources !== undefined && lacksSources({ old, wanted });
  const targets = wanted.outcome instanceof Promise ? [] : targetsIn(wanted.outcome.draft?.sets);
  // A record that has had an address is live, whatever has become of its claim.
  if (!old.sets) return Boolean(old.published ?? old.namespace) || targets.length > 0;
  return !isDeepStrictEqual(targetsIn(old.sets), targets);
}

/** The discovered records that are new, and would answer for clients that a recalled one has now, or speak for it. */
function drawingTraffic(wanted: readonly DerivedRecord[], recalled: readonly Remembered[]): Remembered[] {
  const [known, hosts] = [new Set(recalled.map(identityKey)), new Set(hostsOf(recalled))];
  const endings = [...hosts].filter(isWildcard).map((wildcard) => wildcard.slice(1));
  return wanted
    .filter((one) => isDiscovered(one) && !known.has(identityKey(one.remembered)))
    .map(({ remembered }) => remembered)
    .filter(({ hostname = "", zone }) => {
      const names = [hostname, ...(zone ? namesAbove({ hostname, zone }) : [])];
      return names.some((name) => hosts.has(name)) || endings.some((ending) => hostname.endsWith(ending));
    });
}

/** Sorts the recalled records into those that are asked for, and the absent ones. */
function matched(situation: Situation): { matches: Match[]; absent: Remembered[] } {
  const asking = new Map(situation.wanted.map((one) => [identityKey(one.remembered), one]));
  const [matches, absent]: [Match[], Remembered[]] = [[], []];
  for (const old of situation.recalled) {
    const wanted = asking.get(identityKey(old));
    if (wanted) {
      // An inherited record passes to the child that is wanted in its place.
      const { child, secret } = isInherited(old) ? wanted.remembered : old;
      matches.push({ old: defined({ ...old, child, secret }), wanted });
    } else if (old.heldBy !== "component") absent.push(old);
  }
  return { matches, absent };
}

export function guard(situation: Situation): Guarded {
  const { wanted, cluster, formerCluster, isManaged, incomplete, unnamed = [], taken = [] } = situation;
  const isLifted = situation.confirmed || situation.maxDeletes?.percent === 100;
  const { matches, absent } = matched(situation);
  const recalled = [...matches.map(({ old }) => old), ...absent];
  const takenKeys = new Set(taken.map(identityKey));
  const lost = absent.filter((record) => !record.retain && !takenKeys.has(identityKey(record)));

  // Is it the right cluster? One that serves every record as it is may as well be the same.
  const isUnproven = !!cluster && !(formerCluster && sameCluster(cluster, formerCluster)) && !isLifted;
  const isForeign = isUnproven && (lost.length > 0 || matches.some(wouldMove));
  const isFrozen = isForeign && !isManaged;
  const moving = isFrozen ? matches.filter(wouldMove).map(({ old }) => old) : [];
  const unmade = isFrozen ? drawingTraffic(wanted, recalled) : [];

  // Which deletions wait? It is all of them or none, since none is likelier meant than another.
  const isUnaccounted = ({ sources }: Remembered): boolean =>
    sources?.some((label) => unnamed.includes(label)) ?? unnamed.length > 0;
  const remaining = [...wanted.map(({ remembered }) => remembered), ...taken];
  const deleted = (isFrozen ? lost : deletions(lost, remaining)).filter((record) => !isUnaccounted(record));
  // Hosts that came with the mistake must not raise the limit that holds it back.
  const outOf = situation.hostsBefore ?? hostsOf(recalled).length;
  const limitFor = (hosts: number): number => limitOf(situation.maxDeletes, hosts, cluster !== undefined);
  const causes: [Withholding["cause"], unknown][] = [
    [formerCluster ? "another cluster" : "unknown cluster", isForeign],
    ["unread kinds", situation.hasUnreadKinds],
    ["limit", hostsOf(deleted).length > limitFor(outOf)],
    ["hourly limit", addUpPastLimit(situation.recent ?? [], { before: recalled, deleted }, limitFor)],
  ];
  const [cause] = causes.find(([, applies]) => applies) ?? [];
  const undeleted = cause && !isLifted && !incomplete ? deleted : [];
  const records = [...undeleted, ...moving, ...unmade];
  const withheld =
    cause && records.length > 0 ? { cause, records, undeleted, limit: limitFor(outOf), outOf } : undefined;

  // What stays as it is? The rest is written.
  const stays = (match: Match): boolean =>
    (isFrozen && (isDiscovered(match.wanted) || wouldMove(match))) || (incomplete === "partial" && lacksSources(match));
  const kept = [
    ...matches.filter(stays).map(({ old }) => old),
    ...(incomplete ? absent : [...absent.filter(isUnaccounted), ...undeleted]),
  ];
  const unwritten = new Set([...kept, ...unmade].map(identityKey));
  const written = wanted.filter(({ remembered }) => !unwritten.has(identityKey(remembered)));

  const isSettled = !isForeign || (isManaged && !withheld && !incomplete);
  const memory = {
    records: [...written.map(({ remembered }) => remembered), ...kept],
    cluster: isSettled ? (cluster ?? formerCluster) : formerCluster,
    hostsBefore: incomplete ? situation.hostsBefore : withheld?.outOf,
  };
  return { written, kept, withheld, memory };
}

/**
 * Most runs keep nothing, and need no look at the zones or at the program's other resources. One that does must look:
 * the last run forgot the records that it let go, but it may have been targeted, or have failed before its deletes.
 */
export async function guardFully(
  situation: Situation,
  look: (first: Guarded) => Promise<Pick<Situation, "recalled" | "taken">>,
): Promise<Guarded> {
  const first = guard(situation);
  return first.withheld || situation.incomplete === "partial" ? guard({ ...situation, ...(await look(first)) }) : first;
}
