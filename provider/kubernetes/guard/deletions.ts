// Which of a component's records may go. Absence is not intent: a record that no source asks for any more is deleted
// only while that looks like somebody's decision, and not like a wrong context or a mistyped selector.
import type { RecordType } from "../../dns/record-type";
import type { Zone } from "../../dns/zone";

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

export function hostsOf(records: readonly Remembered[]): string[] {
  return [...new Set(records.flatMap(({ hostname }) => hostname ?? []))].sort();
}

/** The remembered records that are not among the wanted ones. */
export function absent<T extends Remembered>(remembered: readonly T[], wanted: readonly Remembered[]): T[] {
  const children = new Set(wanted.map(({ child }) => child));
  return remembered.filter(({ child }) => !children.has(child));
}

/** The absent records that would leave DNS. One whose place another child takes is a change, as from simple to routed. */
export function deletions<T extends Remembered>(remembered: readonly T[], wanted: readonly Remembered[]): T[] {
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

/** How many of a component's hosts one run may delete. Only discovery has a limit by default. */
export function limitOf(maxDeletes: MaxDeletes | undefined, hosts: number, discovers: boolean): number {
  const few = Math.max(1, Math.min(5, Math.floor(hosts / 2)));
  const limit = maxDeletes ?? (discovers ? { hosts: few, percent: 30 } : { hosts: Infinity });
  return Math.max(limit.hosts ?? 0, Math.floor((hosts * (limit.percent ?? 0)) / 100));
}
