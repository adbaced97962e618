// What fits at a name. One batch deletes the marker and the changing sets and creates their successors, so old and
// new both count towards Route 53's limits. Two rules follow:
// - A write is accepted only if every claim can still leave afterwards, in any order.
// - A marker is compressed only where format 1 would break that rule, or the batch at hand.
import { createHash } from "node:crypto";
import { UserError } from "../base/errors";
import { fitsOneBatch, LIMITS, sameSet, setKey, sizeOf, type RecordSet } from "../dns/record-set";
import type { Claim, Want } from "./claim";
import { compressMarker, encodeMarker, sealMarker, type Marker } from "./marker";
import type { Place } from "./name-view";
import { publishedBy } from "./published";
import { tooLarge } from "./refusals";

type Sets = ReadonlyMap<string, RecordSet>;

const LONGEST_ID = "0".repeat(32);
/** A revision that does not compress. It leaves room, since fewer claims can compress to a few bytes more. */
const PADDING = createHash("sha512").digest("base64");

const fit = (...sets: RecordSet[]): boolean => fitsOneBatch(sizeOf(sets));
const lengthOf = (set: RecordSet | undefined): number => (set ? sizeOf([set]).characters : Infinity);
const shorter = (a: RecordSet, b: RecordSet | undefined): RecordSet => (b && lengthOf(b) < lengthOf(a) ? b : a);

const plainMarker = (claims: readonly Claim[]): RecordSet => encodeMarker({ revision: LONGEST_ID, claims });
const shortestMarker = (claims: readonly Claim[]): RecordSet =>
  shorter(plainMarker(claims), compressMarker({ revision: PADDING, claims }));

/** One that is too long to seal fits no batch in format 1 either. */
const sealedMarker = (claims: readonly Claim[]): RecordSet =>
  sealMarker({ revision: PADDING, claims }) ?? plainMarker(claims);

/** Throws if a want is too large even with its name to itself. That never takes a compressed marker. */
export function assertSwappable(place: Place, want: Want, owner = LONGEST_ID): void {
  const marker = plainMarker([{ owner, resource: LONGEST_ID, token: LONGEST_ID, ...want }]);
  if (!fit(marker, marker, ...want.sets, ...want.sets)) throw new UserError(tooLarge(place).message);
}

/** The short way to tell that claims can leave: one batch could swap everything at the name. */
function hasAmpleRoom(marker: RecordSet, claims: readonly Claim[], sets: Sets): boolean {
  const published = publishedBy(claims);
  const displaced = claims.flatMap((claim) =>
    claim.sets.filter((set) => !published.get(setKey(set))?.claims.includes(claim)),
  );
  return fit(marker, marker, ...sets.values(), ...sets.values(), ...displaced);
}

/** Whether each claim can leave in one batch. `alsoSwapped` names sets to count even if they would not change. */
function eachCanLeave(
  claims: readonly Claim[],
  sets: Sets,
  markerOf: (claims: readonly Claim[]) => RecordSet,
  alsoSwapped: (claim: Claim) => readonly RecordSet[] = (): RecordSet[] => [],
): boolean {
  const marker = markerOf(claims);
  if (hasAmpleRoom(marker, claims, sets)) return true;
  const before = publishedBy(claims);
  return claims.every((claim) => {
    const others = claims.filter((other) => other !== claim);
    const after = publishedBy(others);
    const changing = [...before.keys(), ...after.keys()].filter(
      (key) => !sameSet(before.get(key)?.set, after.get(key)?.set),
    );
    const swapped = [...new Set([...changing, ...alsoSwapped(claim).map(setKey)])].flatMap((key) => {
      const [old, next] = [sets.get(key), after.get(key)?.set];
      // Values that no claim lists stay in the new set, so it may be as long as the old one.
      return [old, next && (!old || lengthOf(next) > lengthOf(old)) ? next : old].filter((set) => set !== undefined);
    });
    return fit(marker, marker, ...swapped) || fit(marker, markerOf(others), ...swapped);
  });
}

/** The routed sets whose claims disagree on the TTL. The last with the lowest rewrites them all as it leaves. */
function unevenGroups(claims: readonly Claim[]): RecordSet[] {
  const routed = claims.flatMap(({ sets }) => sets).filter(({ routing, values }) => routing && values);
  return routed.filter((set) => routed.some(({ type, ttl }) => type === set.type && ttl !== set.ttl));
}

/** Whether these claims could all be released, in any order, so that no owner is ever stuck with one. */
export function releasable(claims: readonly Claim[], sets: Sets, sealed = false): boolean {
  if ([...sets.values()].some(({ values = [] }) => values.length > LIMITS.valuesPerSet)) return false;
  if (!sealed && hasAmpleRoom(plainMarker(claims), claims, sets)) return true;
  const uneven = unevenGroups(claims);
  return eachCanLeave(claims, sets, sealed ? sealedMarker : shortestMarker, (claim) => [...claim.sets, ...uneven]);
}

/**
 * The marker to write, in format 1 if that will do. `sets` is what the name holds afterwards, and `batch` is every
 * other set that the write deletes or creates, the old marker included.
 */
export function markerToWrite(marker: Marker, sets: Sets, batch: readonly RecordSet[]): RecordSet {
  const plain = encodeMarker(marker);
  if (fit(plain, ...batch) && eachCanLeave(marker.claims, sets, plainMarker)) return plain;
  return shorter(plain, compressMarker(marker));
}
