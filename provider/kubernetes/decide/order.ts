// Route 53 refuses an alias to a name of its own zone that has no record yet, so such an alias comes after its target.
import { groupBy } from "../../base/group";
import type { Decided, RecordOutcome } from "./outcome";
import type { Placed } from "./placement";

/** Gives a function from a record and its outcome to the records that it is an alias to. */
function aliasTargets<R extends Placed>(records: readonly R[]): (record: R, outcome: RecordOutcome) => R[] {
  const keyOf = (hostname: string | undefined, { zone }: Placed): string => `${hostname} ${zone.name} ${zone.private}`;
  const addresses = records.filter(({ type }) => type === undefined);
  const byName = groupBy(addresses, (record) => keyOf(record.hostname, record));
  return (record, { draft }) => byName.get(keyOf(draft?.sets[0]?.alias?.dnsName, record)) ?? [];
}

/** No resolver follows a longer chain of aliases. */
const LONGEST_CHAIN = 8;

/** Gives the aliases that are to have their target's types those types. A target that is not known here counts as A. */
export function withTargetTypes(records: readonly Decided[]): Decided[] {
  const targetsOf = aliasTargets(records);

  /** Empty while the target is pending or held. */
  function typesOf(record: Decided | undefined, hops: number): string[] {
    if (record === undefined || record.outcome instanceof Promise || hops > LONGEST_CHAIN) return ["A"];
    const { asTarget, dualStack, sets = [] } = record.outcome.draft ?? {};
    if (asTarget) return typesOf(targetsOf(record, record.outcome)[0], hops + 1);
    return [...sets.map(({ type }) => type), ...(dualStack ? ["AAAA"] : [])];
  }

  return records.map((record) => {
    const { outcome } = record;
    if (outcome instanceof Promise || !outcome.draft?.asTarget) return record;
    const [draft, types] = [outcome.draft, typesOf(record, 0)];
    if (types.length === 0) return record.live ? { ...record, outcome: { ...outcome, draft: undefined } } : record;
    const type = types.find((one) => one === "A") ?? types[0] ?? "A";
    const typed = { args: { ...draft.args, type }, sets: draft.sets.map((set) => ({ ...set, type })) };
    const dualStack = type === "A" && types.includes("AAAA");
    return { ...record, outcome: { ...outcome, draft: { ...draft, ...typed, dualStack } } };
  });
}

/** Gives a function from a record and its outcome to the records that it has to wait for. They never form a cycle. */
export function aliasOrder<R extends Placed>(records: readonly R[]): (record: R, outcome: RecordOutcome) => R[] {
  const targetsOf = aliasTargets(records);
  const waitsFor = new Map<R, R[]>();
  const awaited = new Set<R>();

  function leadsTo(from: readonly R[], record: R): boolean {
    const reached = new Set(from);
    for (const one of reached) for (const next of waitsFor.get(one) ?? []) reached.add(next);
    return reached.has(record);
  }

  return (record, outcome) => {
    const targets = targetsOf(record, outcome);
    if (targets.length === 0 || (awaited.has(record) && leadsTo(targets, record))) return [];
    waitsFor.set(record, targets);
    for (const target of targets) awaited.add(target);
    return targets;
  };
}
