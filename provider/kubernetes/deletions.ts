// Which of a component's records may go. Absence is not intent: a record that no source asks for any more is deleted
// only while that looks like somebody's decision, and not like a wrong context or a mistyped selector.
import type { RecordType } from "../dns/record-type";
import type { Zone } from "../dns/zone";
import { sameCluster, type ClusterIdentity } from "./cluster-identity";

/** What a component remembers of one of its records. It is stored in state, so fields may only be added. */
export interface Remembered {
  /** The child's resource name, less the component's name and a slash. */
  readonly child: string;
  readonly hostname?: string;
  readonly zone?: Zone;
  readonly type?: RecordType;
  readonly setIdentifier?: string;
  /** That of the source which has the host. */
  readonly namespace?: string;
  /** All that ask for it, such as `Ingress shop/web`. */
  readonly sources?: readonly string[];
  /** The hostname or the set identifier is a secret. */
  readonly secret?: boolean;
  /** The source asked that the record outlive it. */
  readonly retain?: boolean;
}

/** The most hosts that one run may delete. */
export type MaxDeletes = { readonly hosts?: number; readonly percent?: number };

export interface Situation {
  readonly remembered: readonly Remembered[];
  readonly wanted: readonly Remembered[];
  readonly maxDeletes?: MaxDeletes;
  /** The cluster that was read now. Undefined without `discover`. */
  readonly cluster?: ClusterIdentity;
  /** The cluster that the remembered records came from. */
  readonly formerCluster?: ClusterIdentity;
  /** How many hosts there were when deletions were first withheld, if the last run withheld any. */
  readonly hostsBefore?: number;
}

export interface Withholding {
  readonly cause: "another cluster" | "limit";
  readonly records: readonly Remembered[];
  /** How many hosts would lose a record, how many may, and how many that is out of. */
  readonly hosts: number;
  readonly limit: number;
  readonly outOf: number;
}

const DEFAULT_LIMIT = { hosts: 5, percent: 30 };

export function hostsOf(records: readonly Remembered[]): string[] {
  return [...new Set(records.flatMap(({ hostname }) => hostname ?? []))].sort();
}

/** The remembered records that are not among the wanted ones. */
export function absent(remembered: readonly Remembered[], wanted: readonly Remembered[]): Remembered[] {
  const children = new Set(wanted.map(({ child }) => child));
  return remembered.filter(({ child }) => !children.has(child));
}

/** The absent records that would leave DNS. One whose place another child takes is a change, as from simple to routed. */
export function deletions(remembered: readonly Remembered[], wanted: readonly Remembered[]): Remembered[] {
  const placeOf = ({ hostname, zone, type }: Remembered): string => `${hostname} ${zone?.private} ${type}`;
  const identifiers = new Map<string, (string | undefined)[]>();
  for (const record of wanted) {
    identifiers.set(placeOf(record), [...(identifiers.get(placeOf(record)) ?? []), record.setIdentifier]);
  }
  const isSucceeded = (old: Remembered): boolean =>
    (identifiers.get(placeOf(old)) ?? []).some(
      (identifier) => identifier === old.setIdentifier || identifier === undefined || old.setIdentifier === undefined,
    );
  return absent(remembered, wanted).filter((record) => !record.retain && !isSucceeded(record));
}

function limitOf({ maxDeletes, cluster }: Situation, hosts: number): number {
  const limit = maxDeletes ?? (cluster && DEFAULT_LIMIT);
  return limit ? Math.max(limit.hosts ?? 0, Math.floor((hosts * (limit.percent ?? 0)) / 100)) : Infinity;
}

/** The deletions to hold back, if any: past the limit it is all of them, since none is likelier meant than another. */
export function withholding(situation: Situation): Withholding | undefined {
  const { remembered, wanted, maxDeletes, cluster, formerCluster, hostsBefore } = situation;
  const records = deletions(remembered, wanted);
  if (records.length === 0 || maxDeletes?.percent === 100) return undefined;
  // Hosts that came with the mistake must not raise the limit that holds it back.
  const outOf = hostsBefore ?? hostsOf(remembered).length;
  const hosts = hostsOf(records).length;
  const isAnotherCluster = cluster && formerCluster && !sameCluster(cluster, formerCluster);
  if (isAnotherCluster) return { cause: "another cluster", records, hosts, limit: 0, outOf };
  const limit = limitOf(situation, outOf);
  return hosts > limit ? { cause: "limit", records, hosts, limit, outOf } : undefined;
}
