// The hosts that the watcher has added and deleted in the last hour. Its runs are seconds apart, so a limit for each
// run alone would let a cluster that is being emptied take nearly every record with it.
import { deletions, hostsOf } from "./deletions";
import type { Remembered } from "./remembered";

/** It is stored in state, so a host goes by a child's name, which is never secret. */
export interface RecentChange {
  readonly change: "added" | "deleted";
  readonly child: string;
  /** In milliseconds since the epoch. */
  readonly at: number;
}

const HOUR_MS = 3_600_000;

export function withinHour(changes: readonly RecentChange[] = [], now: number): RecentChange[] {
  return changes.filter(({ at }) => now - at < HOUR_MS);
}

function childrenOf(changes: readonly RecentChange[], wanted: RecentChange["change"]): Set<string> {
  return new Set(changes.filter(({ change }) => change === wanted).map(({ child }) => child));
}

/** Hosts that come and go, such as those of review apps, are no sign of a mistake. */
function established(records: readonly Remembered[], recent: readonly RecentChange[]): Remembered[] {
  const added = childrenOf(recent, "added");
  return records.filter(({ child }) => !added.has(child));
}

/** The changes of a run that went from the records `before` to those `after`, added to the `recent` ones. */
export function withRun(
  recent: readonly RecentChange[],
  { before, after }: Record<"before" | "after", readonly Remembered[]>,
  at: number,
): RecentChange[] {
  const known = new Set(hostsOf(before));
  const added = after.filter(({ hostname = "" }) => !known.has(hostname));
  const deleted = new Map(established(deletions(before, after), recent).map((record) => [record.hostname, record]));
  return [
    ...recent,
    ...added.map(({ child }): RecentChange => ({ change: "added", child, at })),
    ...[...deleted.values()].map(({ child }): RecentChange => ({ change: "deleted", child, at })),
  ];
}

/** Whether the recent deletions and these together pass the limit for the hosts that there were before them all. */
export function addUpPastLimit(
  recent: readonly RecentChange[],
  { before, deleted }: Record<"before" | "deleted", readonly Remembered[]>,
  limitFor: (hosts: number) => number,
): boolean {
  const earlier = childrenOf(recent, "deleted").size;
  const count = (records: readonly Remembered[]): number => hostsOf(established(records, recent)).length;
  return earlier > 0 && count(deleted) > 0 && earlier + count(deleted) > limitFor(earlier + count(before));
}
