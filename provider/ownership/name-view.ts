// Who holds what at a name: the listed sets, sorted into what the claims account for and what they do not.
import { setKey, setsCollide, type ListedSet, type RecordSet } from "../dns/record-set";
import { defined } from "../base/defined";
import type { Zone } from "../dns/zone";
import type { Claim } from "./claim";
import { isPlace, isShared, isUnion, publishedBy, type Published } from "./published";

export interface Place {
  readonly zone: Zone;
  readonly name: string;
}

/** A marker of external-dns that matches no record. */
export interface StrayMarker {
  readonly name: string;
  readonly owner: string;
  /** Other markers of its owner do match, so that owner has no other prefix or suffix. */
  readonly affixKnown: boolean;
}

/** What stands at a name and at its marker's name, from one consistent read. */
export interface NameView extends Place {
  readonly sets: readonly ListedSet[];
  readonly markerSets: readonly ListedSet[];
  /** Where `markerSets` stand, if not at the usual name. See `markerNames`. */
  readonly markerName?: string;
  /** The claims, where they are known without reading `markerSets`. */
  readonly claims?: readonly Claim[];
  /** What stands where other tools would keep their markers, if that was read. See `toolMarkerNames`. */
  readonly elsewhere?: ReadonlyMap<string, readonly ListedSet[]>;
  /** Those of the whole zone, if it was searched. See `needsStrays`. */
  readonly strays?: readonly StrayMarker[];
  /** The tokens and URN hashes of the resources in the writer's state, if that was read. See `needsRecorded`. */
  readonly recorded?: readonly string[];
}

export interface Ownership {
  readonly claims: readonly Claim[];
  readonly published: ReadonlyMap<string, Published>;
  /** The sets that no claim publishes. */
  readonly unclaimed: readonly RecordSet[];
  /** Of each shared set that has any, the values that no claim lists. */
  readonly unlisted: readonly RecordSet[];
}

function unlistedPart(listed: RecordSet, published: Published): RecordSet[] {
  if (!isShared(published) || !isUnion(published.set)) return [];
  const values = listed.values?.filter((value) => !published.set.values?.includes(value)) ?? [];
  return values.length > 0 ? [{ ...listed, values }] : [];
}

/** The claim with only some of its sets. It is the same object if none goes. */
export function withSets(claim: Claim, keep: (set: RecordSet) => boolean): Claim {
  return claim.sets.every(keep) ? claim : { ...claim, sets: claim.sets.filter(keep) };
}

export function ownershipOf(claims: readonly Claim[], sets: readonly RecordSet[]): Ownership {
  const published = publishedBy(claims);
  const unclaimed = sets.filter((set) => !published.has(setKey(set)));
  const unlisted = sets.flatMap((set) => {
    const source = published.get(setKey(set));
    return source ? unlistedPart(set, source) : [];
  });
  const foreign = [...unclaimed, ...unlisted];
  const current = claims.map((claim) =>
    withSets(claim, (set) => {
      // A place among unlisted values is held only while there are some.
      if (isPlace(set)) return unlisted.some((other) => setKey(other) === setKey(set));
      // A displaced set must not return on top of what someone else has put there since.
      return published.get(setKey(set))?.claims.includes(claim) || !foreign.some((other) => setsCollide(other, set));
    }),
  );
  const unchanged = current.every((claim, index) => claim === claims[index]);
  if (unchanged) return { claims, published, unclaimed, unlisted };
  // What was foreign stays so, even where a fallback now has the name to itself.
  return ownershipOf(unclaimed.length > 0 ? withoutFallbacks(current) : current, sets);
}

/** For a name where a foreign set stands. A stored fallback that no claim displaces counts as published. */
export function withoutFallbacks(claims: readonly Claim[]): readonly Claim[] {
  if (claims.some((claim) => claim.sets.length > 0)) return claims;
  return claims.map((claim) => defined({ ...claim, fallback: undefined }));
}
