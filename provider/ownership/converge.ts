// From a name's new claims to the batch that makes them true.
import { isDeepStrictEqual } from "node:util";
import { byKey, sameSet, setKey, setsCollide, type Change, type ListedSet, type RecordSet } from "../dns/record-set";
import { valueSet } from "../dns/values";
import { worthKeeping, type Claim } from "./claim";
import { withoutFallbacks, type Ownership, type NameView } from "./name-view";
import { isSealed, markerName, sealMarker } from "./marker";
import type { Outcome } from "./plan";
import { withAgreedChanges } from "./policy-change";
import { canJoin, isPlace, publishedBy, publishedFor, type Published } from "./published";
import { markerToWrite } from "./size";

export interface Transition {
  /** What stands at the name, less any markers of other tools that are going. */
  readonly sets: readonly RecordSet[];
  readonly before: Ownership;
  readonly claims: readonly Claim[];
  /** The claim being written. Its sets are repaired if they have drifted; nobody else's are. */
  readonly own?: Claim;
  /** The foreign sets, and unlisted values, that give way to it. */
  readonly overwritten?: readonly RecordSet[];
}

function withForeignValues({ set }: Published, foreign: RecordSet | undefined): RecordSet | undefined {
  if (isPlace(set)) return foreign;
  return foreign ? { ...set, values: valueSet([...(set.values ?? []), ...(foreign.values ?? [])]) } : set;
}

/** Route 53 wants one TTL in a weighted group, so a write to one set settles it for all, and a foreign set decides. */
function levelTtl(sets: Map<string, RecordSet>, written: RecordSet, after: ReadonlyMap<string, Published>): void {
  if (written.routing?.weight === undefined || written.alias) return;
  const group = [...sets].filter(([, set]) => set.type === written.type && set.routing && !set.alias);
  const foreign = group.find(([key]) => !after.get(key)?.set.values?.length);
  for (const [key, set] of group) sets.set(key, { ...set, ttl: (foreign?.[1] ?? written).ttl });
}

/** What the name holds after a transition. */
export function outcomeOf(
  view: NameView,
  { sets: standing, before, claims: next, own, overwritten = [] }: Transition,
): Outcome {
  const foreign = byKey([...before.unclaimed, ...before.unlisted].filter((set) => !overwritten.includes(set)));
  const agreed = withAgreedChanges(next, [...foreign.values()]);
  const claims = worthKeeping(foreign.size > 0 ? withoutFallbacks(agreed) : agreed);
  const after = publishedBy(claims);
  const sets = byKey(standing);

  const write = (key: string): void => {
    const published = after.get(key);
    const inTheWay = (set: RecordSet): boolean =>
      !!published && setsCollide(set, published.set) && !canJoin(published, set);
    if ([...foreign.values()].some(inTheWay)) return;
    const set = published ? withForeignValues(published, foreign.get(key)) : foreign.get(key);
    if (set) sets.set(key, set);
    // Route 53 never lets the NS set of the apex go.
    else if (key !== "NS" || view.name !== view.zone.name) sets.delete(key);
  };

  const changed = [...before.published.keys(), ...after.keys()].filter(
    (key) => !sameSet(before.published.get(key)?.set, after.get(key)?.set),
  );
  const touched = new Set([...changed, ...[...overwritten, ...(own ? publishedFor(own, after) : [])].map(setKey)]);
  touched.forEach(write);
  // A marker never stands alone, even if that means restoring what someone deleted from another claim.
  if (sets.size === 0) [...after.keys()].forEach(write);
  for (const key of touched) {
    const written = after.get(key)?.set;
    if (written && sets.has(key)) levelTtl(sets, written, after);
  }
  return { claims: sets.size > 0 ? claims : [], sets };
}

/** The changes that turn what is listed at a name into `sets`. */
export function swap(name: string, listed: readonly ListedSet[], sets: readonly RecordSet[]): Change[] {
  const [old, next] = [byKey(listed), byKey(sets)];
  return [
    ...listed
      .filter((set) => !sameSet(set, next.get(setKey(set))))
      .map((set) => ({ action: "DELETE" as const, name, set })),
    ...sets
      .filter((set) => !sameSet(set, old.get(setKey(set))))
      .map((set) => ({ action: "CREATE" as const, name, set, replaces: old.get(setKey(set)) })),
  ];
}

/** Whether two lists of claims say the same, in whatever order they were written. */
export function sameClaims(a: readonly Claim[], b: readonly Claim[]): boolean {
  const summary = (claims: readonly Claim[]): unknown => [
    new Map(claims.map((claim) => [claim.token, claim])),
    new Map([...publishedBy(claims)].map(([key, { set }]) => [key, set])),
  ];
  return a.length === b.length && isDeepStrictEqual(summary(a), summary(b));
}

/**
 * The swap of the marker, which guards every other change in its batch. A sealed one stays so, since a secret may have
 * passed to a claim whose resource does not know it for one.
 */
export function swapMarker(
  view: NameView,
  { claims, sets }: Outcome,
  revision: string,
  records: readonly Change[] = [],
  seal = false,
): Change[] {
  const batch = [...view.markerSets, ...records.map(({ set }) => set)];
  const name = markerName(view.name, view.zone.name);
  if (claims.length === 0) return swap(name, view.markerSets, []);
  const marker = { revision, claims };
  const sealed = seal || isSealed(view.markerSets) ? sealMarker(marker) : undefined;
  return swap(name, view.markerSets, [sealed ?? markerToWrite(marker, sets, batch)]);
}
