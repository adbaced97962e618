// Which of a component's records may go. Absence is not intent: a record that no source asks for any more is deleted
// only while that looks like somebody's decision, and not like a wrong context or a mistyped selector.
import { groupBy } from "../../base/group";
import { placeKey, takesPlaceOf, type Remembered } from "./remembered";

/** The most hosts that one run may delete. */
export type MaxDeletes = { readonly hosts?: number; readonly percent?: number };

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
  const places = groupBy(wanted, placeKey);
  const isSucceeded = (old: Remembered): boolean =>
    (places.get(placeKey(old)) ?? []).some((one) => takesPlaceOf(one, old));
  return absent(remembered, wanted).filter((record) => !record.retain && !isSucceeded(record));
}

/** How many of a component's hosts one run may delete. Only discovery has a limit by default. */
export function limitOf(maxDeletes: MaxDeletes | undefined, hosts: number, discovers: boolean): number {
  const few = Math.max(1, Math.min(5, Math.floor(hosts / 2)));
  const limit = maxDeletes ?? (discovers ? { hosts: few, percent: 30 } : { hosts: Infinity });
  return Math.max(limit.hosts ?? 0, Math.floor((hosts * (limit.percent ?? 0)) / 100));
}
