// The records at a name, as a pure function of its claims.
import { isDeepStrictEqual } from "node:util";
import { setKey, setsCollide, type RecordSet } from "../dns/record-set";
import { valueSet } from "../dns/values";
import { fallbackSet, type Claim } from "./claim";

export interface Published {
  readonly set: RecordSet;
  /** The claims that it comes from. */
  readonly claims: readonly Claim[];
}

/** Whether a set can hold the values of several contributors. */
export function isUnion(set: RecordSet): boolean {
  return set.values !== undefined && set.type !== "CNAME";
}

/** A shared set with no values only holds its resource's place among values that no claim lists. */
export const isPlace = ({ values }: RecordSet): boolean => values?.length === 0;

/** Whether two shared sets can be one. */
export function canMerge(a: RecordSet, b: RecordSet): boolean {
  if (a.type !== b.type || !isDeepStrictEqual(a.routing, b.routing)) return false;
  return (isUnion(a) && isUnion(b)) || (isDeepStrictEqual(a.alias, b.alias) && isDeepStrictEqual(a.values, b.values));
}

function merge(a: RecordSet, b: RecordSet): RecordSet {
  if (!a.values || !b.values) return a;
  const ttls = [a, b].filter(({ values }) => values?.length).map(({ ttl = 0 }) => ttl);
  return { ...a, ttl: ttls.length > 0 ? Math.min(...ttls) : a.ttl, values: valueSet([...a.values, ...b.values]) };
}

function claimedSets(claims: readonly Claim[]): Map<string, Published> {
  const result = new Map<string, Published>();
  const latestFirst = claims.toReversed().flatMap((claim) => claim.sets.map((set) => ({ claim, set })));
  // A place displaces nothing.
  for (const { claim, set } of latestFirst.sort((a, b) => Number(isPlace(a.set)) - Number(isPlace(b.set)))) {
    const key = setKey(set);
    const later = result.get(key);
    if (later && claim.shared && isShared(later) && canMerge(later.set, set)) {
      result.set(key, { set: merge(later.set, set), claims: [...later.claims, claim] });
    } else if (![...result.values()].some((other) => setsCollide(other.set, set))) {
      result.set(key, { set, claims: [claim] });
    }
  }
  return result;
}

function fallbackOf(claims: readonly Claim[]): Published | undefined {
  const cname = claims.findLast((claim) => claim.fallback)?.fallback?.cname;
  const agreeing = claims.filter((claim) => claim.fallback && claim.fallback.cname === cname);
  const sets = agreeing.flatMap((claim) => fallbackSet(claim) ?? []);
  return sets.length > 0 ? { set: sets.reduce(merge), claims: agreeing } : undefined;
}

export function isShared(published: Published): boolean {
  return published.claims.every((claim) => claim.shared);
}

/** Whether a foreign set's values can stay in the published set of the same key. */
export function canJoin(published: Published, foreign: RecordSet): boolean {
  return setKey(published.set) === setKey(foreign) && isShared(published) && isUnion(published.set) && isUnion(foreign);
}

/** The sets that these claims publish, by key. Shared claims merge; of claims that collide, the last written wins. */
export function publishedBy(claims: readonly Claim[]): Map<string, Published> {
  const result = claimedSets(claims);
  const fallback = result.size === 0 && fallbackOf(claims);
  if (fallback) return result.set(setKey(fallback.set), fallback);
  const routed = [...result.values()].filter(({ set }) => set.routing && set.values?.length);
  for (const { set, claims: sources } of routed) {
    const group = routed.filter((other) => other.set.type === set.type);
    const ttl = Math.min(...group.map((other) => other.set.ttl ?? 0));
    result.set(setKey(set), { set: { ...set, ttl }, claims: sources });
  }
  return result;
}

/** The published sets that come from one claim, at least in part. */
export function publishedFor(claim: Claim, published: ReadonlyMap<string, Published>): RecordSet[] {
  return [...published.values()].filter(({ claims }) => claims.includes(claim)).map(({ set }) => set);
}

/** Those of a claim's own sets that are in effect. */
export function liveSetsOf(claim: Claim, published: ReadonlyMap<string, Published>): RecordSet[] {
  return claim.sets.filter((set) => published.get(setKey(set))?.claims.includes(claim));
}
