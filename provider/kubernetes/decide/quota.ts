// A zone has room for 10,000 record sets, markers included, and other teams need some of it. So one namespace gets only
// so many records, however many objects it has.
import { groupBy } from "../../base/group";
import { identityKey, placeKey } from "../guard/remembered";
import type { Settings } from "../settings";
import { isTenants, namespacesOf, type Placed } from "./placement";

const MOST_RECORDS = 1000;

/** A host in a public and a private zone takes room in each, and so counts once. */
const keyOf = (record: Placed): string => identityKey({ ...record, zone: undefined });

/** Those that are live, and at each place whose live sets are all gone, one that takes over, as from simple to routed. */
function established(records: readonly Placed[]): Set<Placed> {
  return new Set(
    [...groupBy(records, placeKey).values()].flatMap((sets) => {
      const live = sets.filter((record) => record.live);
      return live.length > 0 ? live : sets.filter(({ standing = "none" }) => standing !== "none").slice(0, 1);
    }),
  );
}

/** What the component has already counts, and stays. A new record needs one namespace that has room for it. */
export function withQuota(records: readonly Placed[], settings: Settings): Placed[] {
  const { maxRecordsPerNamespace: most = MOST_RECORDS } = settings;
  const counted = records.filter((record) => isTenants(record) && !record.refusal);
  const askers = groupBy(counted.flatMap(namespacesOf), String);
  // Most clusters are far from the limit.
  if ([...askers.values()].every(({ length }) => length <= most)) return [...records];
  const staying = established(counted);
  const had = new Map([...askers.keys()].map((namespace) => [namespace, new Set<string>()]));
  const surplus = new Set<Placed>();
  for (const record of new Set([...staying, ...counted])) {
    const key = keyOf(record);
    const asking = namespacesOf(record).flatMap((namespace) => had.get(namespace) ?? []);
    const isFull = asking.length > 0 && asking.every((keys) => keys.size >= most && !keys.has(key));
    if (isFull && !staying.has(record)) surplus.add(record);
    else for (const keys of asking) keys.add(key);
  }
  const reason = `Its namespace has reached the limit of ${most} records. Remove some, or raise \`maxRecordsPerNamespace\`.`;
  return records.map((record) => (surplus.has(record) ? { ...record, refusal: { kind: "invalid", reason } } : record));
}
