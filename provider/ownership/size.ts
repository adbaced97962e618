// A write deletes a marker and its sets and creates their successors in one batch, so what a name may hold is
// half of what a batch may.
import { UserError } from "../base/errors";
import { fitsOneBatch, LIMITS, sameSet, sizeOf, type RecordSet } from "../dns/record-set";
import type { Claim, Want } from "./claim";
import type { Place } from "./name-view";
import { encodeMarker } from "./marker";
import { publishedBy } from "./published";
import { tooLarge } from "./refusals";

const LONGEST_ID = "0".repeat(32);
const markerOf = (claims: readonly Claim[]): RecordSet => encodeMarker({ revision: LONGEST_ID, claims });
const swappable = (sets: readonly RecordSet[]): boolean => fitsOneBatch(sizeOf([...sets, ...sets]));

/** Throws if a want is too large even with its name to itself. */
export function assertSwappable(place: Place, want: Want, owner = LONGEST_ID): void {
  const marker = markerOf([{ owner, resource: LONGEST_ID, token: LONGEST_ID, ...want }]);
  if (!swappable([marker, ...want.sets])) throw new UserError(tooLarge(place).message);
}

/** Whether each of these claims could still be released, so that no owner is ever stuck with one. */
export function releasable(claims: readonly Claim[], sets: ReadonlyMap<string, RecordSet>): boolean {
  if ([...sets.values()].some(({ values = [] }) => values.length > LIMITS.valuesPerSet)) return false;
  const marker = markerOf(claims);
  if (swappable([marker, ...sets.values()])) return true;
  const published = publishedBy(claims);
  return claims.every((claim) => {
    const others = claims.filter((other) => other !== claim);
    const after = publishedBy(others);
    const changing = [...sets].filter(([key]) => !sameSet(published.get(key)?.set, after.get(key)?.set));
    const swapped = changing.flatMap(([, set]) => [set, set]);
    return fitsOneBatch(sizeOf([marker, markerOf(others), ...swapped]));
  });
}
