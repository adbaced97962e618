// Route 53 refuses an alias to a name of its own zone that has no record yet, so such an alias comes after its target.
import type { Outcome } from "./outcome";
import type { Placed } from "./placement";

/** Gives a function from a record and its outcome to the records that it has to wait for. They never form a cycle. */
export function aliasOrder<R extends Placed>(records: readonly R[]): (record: R, outcome: Outcome) => R[] {
  const keyOf = (hostname: string | undefined, { zone }: Placed): string => `${hostname} ${zone.name} ${zone.private}`;
  const byName = new Map<string, R[]>();
  for (const record of records.filter(({ type }) => type === undefined)) {
    const key = keyOf(record.hostname, record);
    byName.set(key, [...(byName.get(key) ?? []), record]);
  }
  const waitsFor = new Map<R, R[]>();
  const awaited = new Set<R>();

  function leadsTo(from: readonly R[], record: R): boolean {
    const reached = new Set(from);
    for (const one of reached) for (const next of waitsFor.get(one) ?? []) reached.add(next);
    return reached.has(record);
  }

  return (record, { draft }) => {
    const targets = byName.get(keyOf(draft?.sets[0]?.alias?.dnsName, record)) ?? [];
    if (targets.length === 0 || (awaited.has(record) && leadsTo(targets, record))) return [];
    waitsFor.set(record, targets);
    for (const target of targets) awaited.add(target);
    return targets;
  };
}
