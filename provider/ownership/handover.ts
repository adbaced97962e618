// Which claim a create or an update succeeds, and the claim that it writes in its place.
import { setKey, setsCollide, type RecordSet } from "../dns/record-set";
import { defined } from "../dns/schema";
import { holderOf, surrender } from "./adoption";
import { isSameResource, slotsMeet, type Claim, type Want } from "./claim";
import { ownershipOf, type Ownership } from "./name-view";
import { lostClaim } from "./lost-claim";
import type { ToolMarker } from "./other-tools";
import { adoptedOwner, type PutRequest } from "./plan";

export interface StartingPoint {
  /** The name as the resource finds it once adoption has done its part. */
  readonly before: Ownership;
  readonly earlier?: Claim;
}

/** With no values to go by, only a contributor's name tells its share of a set from the others. */
function standsFor(want: Want, claim: Claim): boolean {
  const identified =
    !(want.shared && claim.shared) || (want.contributor !== undefined && claim.contributor !== undefined);
  return identified && slotsMeet(claim, want);
}

export function startingPoint(
  found: Ownership,
  sets: readonly RecordSet[],
  request: PutRequest,
  markers: readonly ToolMarker[],
): StartingPoint {
  const { want, owner, token } = request;
  const own =
    found.claims.find((claim) => claim.token === token) ?? found.claims.find((claim) => isSameResource(claim, request));
  const isAdopted = (claim: Claim): boolean =>
    claim.owner === adoptedOwner(request.adopt) && claim.owner !== owner && claim !== own;
  const lost = own
    ? undefined
    : lostClaim(request, { ...found, unclaimed: found.unclaimed.filter((set) => !holderOf(set, markers)) });
  const empty = want.sets.length === 0;
  const claims = [...(lost ? [lost] : []), ...found.claims].map((claim) =>
    isAdopted(claim) && !empty ? surrender(claim, want) : claim,
  );
  // An adopter with no targets takes the former owner's claim whole, to retain it or to withdraw it.
  const inherited = empty ? claims.findLast((claim) => isAdopted(claim) && standsFor(want, claim)) : undefined;
  const before = ownershipOf(claims, sets);
  return { before, earlier: before.claims.find((claim) => claim.token === (own ?? lost ?? inherited)?.token) };
}

export function newClaim(
  { owner, resource, token, want, adopt }: PutRequest,
  { before, earlier }: StartingPoint,
): Claim {
  if (want.pending) {
    const retained = earlier && { sets: earlier.sets, shared: earlier.shared, fallback: earlier.fallback };
    return defined({ owner, resource, token, ...want, ...retained });
  }
  if (!want.shared) return { owner, resource, token, ...want };
  const unlistedIn = (set: RecordSet): readonly string[] | undefined =>
    before.unlisted.find((other) => setKey(other) === setKey(set))?.values;
  // A value that somebody else put in the set stays theirs, or our delete would take it.
  const sets = want.sets.map((set) => {
    const theirs = adopt ? undefined : unlistedIn(set);
    return theirs && set.values ? { ...set, values: set.values.filter((value) => !theirs.includes(value)) } : set;
  });
  const places = (earlier?.sets ?? [])
    .filter((set) => unlistedIn(set) && !want.sets.some((wanted) => setsCollide(wanted, set)))
    .map((set) => ({ ...set, values: [] }));
  return { owner, resource, token, ...want, sets: [...sets, ...places] };
}

/** A pending claim keeps its place in the order, so it displaces nothing. Any other becomes the last written. */
export function claimsWith(claim: Claim, { before, earlier }: StartingPoint): Claim[] {
  const others = before.claims.filter((other) => other === earlier || !isSameResource(other, claim));
  if (claim.pending && earlier) return others.map((other) => (other === earlier ? claim : other));
  return [...others.filter((other) => other !== earlier), claim];
}
