// Which claim a create or an update succeeds, and the claim that it writes in its place.
import { isDeepStrictEqual } from "node:util";
import { setKey, setsCollide, type RecordSet } from "../dns/record-set";
import { defined } from "../base/defined";
import { holderOf, inTheWayOf, surrender } from "./adoption";
import { isSameOwner, isSameResource, setsOf, slotsMeet, type Claim, type Want } from "./claim";
import { exchangesRoles, inRoleOf, withInterimClaims } from "./exchange";
import { isInterim, passedOn } from "./interim";
import { lostClaim } from "./lost-claim";
import { ownershipOf, type NameView, type Ownership } from "./name-view";
import type { ToolMarker } from "./other-tools";
import { adoptedOwner, adoptsUnmarked, type PutRequest } from "./plan";
import { liveSetsOf, publishedBy } from "./published";
import { rerouted } from "./reroute";

export interface StartingPoint {
  readonly found: Ownership;
  /** The name as the resource finds it once adoption has done its part. */
  readonly before: Ownership;
  readonly earlier?: Claim;
  /** By token, the sets that the adopted owner's claims get in an exchange of failover roles. */
  readonly traded: ReadonlyMap<string, readonly RecordSet[]>;
}

/** With no values to go by, only a contributor's name tells its share of a set from the others. */
function standsFor(want: Want, claim: Claim): boolean {
  const identified =
    !(want.shared && claim.shared) || (want.contributor !== undefined && claim.contributor !== undefined);
  return identified && slotsMeet(claim, want);
}

/**
 * The resource's claim, and all the claims, once it has taken in the sets that were left for it: in interim claims, or by
 * a killed create under the name that an alias has given it since.
 */
function ownClaim({ claims, published }: Ownership, request: PutRequest): { own?: Claim; claims: readonly Claim[] } {
  const ours = claims.filter((claim) => isSameResource(claim, request));
  const first =
    claims.find(({ token }) => token === request.token || token === request.formerToken) ??
    ours.find((claim) => !isInterim(claim)) ??
    ours[0];
  const left = ours.filter((claim) => claim !== first && claim.shared === first?.shared);
  if (!first || left.length === 0) return { own: first, claims };
  const parts = [first, ...left];
  const live = parts.map((claim) => ({ ...claim, sets: liveSetsOf(claim, published), fallback: undefined }));
  const sets = [...publishedBy(live).values()].map(({ set }) => set);
  const own = { ...first, sets };
  // These sets are all in effect already, so as the last written they displace nothing new.
  return { own, claims: [...claims.filter((claim) => !parts.includes(claim)), own] };
}

/** Another owner's sets in the role that `own` gives up for theirs. One that cannot take that role is undefined. */
function rolesFor(theirs: Claim, own: Claim | undefined, want: Want): (RecordSet | undefined)[] {
  return theirs.sets.flatMap((set) =>
    (own?.sets ?? []).filter((former) => exchangesRoles(want, former, set)).map((former) => inRoleOf(former, set)),
  );
}

export function startingPoint(
  found: Ownership,
  sets: readonly RecordSet[],
  request: PutRequest,
  markers: readonly ToolMarker[],
): StartingPoint {
  const { want } = request;
  const { own, claims: standing } = ownClaim(found, request);
  const isAdopted = (claim: Claim): boolean =>
    claim.owner === adoptedOwner(request.adopt) && !isSameOwner(claim, request) && claim !== own;
  const lost = own
    ? undefined
    : lostClaim(request, { ...found, unclaimed: found.unclaimed.filter((set) => !holderOf(set, markers)) });
  const empty = want.sets.length === 0;
  const traded = new Map<string, RecordSet[]>();
  const claims = [...(lost ? [lost] : []), ...standing].map((claim) => {
    if (!isAdopted(claim) || empty) return claim;
    const roles = rolesFor(claim, own, want);
    // It stays in the way, and the refusal says to start from the other side.
    if (!roles.every((set) => set !== undefined)) return claim;
    traded.set(claim.token, roles);
    return surrender(claim, want);
  });
  // An adopter with no targets takes the former owner's claim whole, to retain it or to withdraw it.
  // What that owner's other claims hold in reserve ends, or it would bring back old values.
  const isLive = (claim: Claim): boolean => liveSetsOf(claim, found.published).length === claim.sets.length;
  // One that withdraws a record of its own takes no other with it, even where that write is repeated.
  const inherits = empty && (want.pending ?? !request.written?.length);
  const sources = inherits ? claims.filter((claim) => isAdopted(claim) && standsFor(want, claim)) : [];
  const inherited = sources.findLast((claim) => isLive(claim) && setsOf(claim).length > 0);
  const liveOnly = (claim: Claim): Claim => ({ ...claim, sets: liveSetsOf(claim, found.published) });
  const before = ownershipOf(
    claims.map((claim) => (inherited && sources.includes(claim) ? liveOnly(claim) : claim)),
    sets,
  );
  return {
    found,
    before,
    traded,
    earlier: before.claims.find((claim) => claim.token === (own ?? lost ?? inherited)?.token),
  };
}

export function newClaim(
  { owner, resource, token, want, adopt, routing }: PutRequest,
  { found, before, earlier }: StartingPoint,
): Claim {
  if (want.pending) {
    const retained = earlier && {
      sets: rerouted(earlier, routing, before),
      shared: earlier.shared,
      fallback: earlier.fallback,
    };
    return defined({ owner, resource, token, ...want, ...retained });
  }
  if (!want.shared) return { owner, resource, token, ...want };
  const unlistedIn = (set: RecordSet): readonly string[] | undefined =>
    before.unlisted.find((other) => setKey(other) === setKey(set))?.values;
  // A value that somebody else put in the set stays theirs, or our delete would take it.
  const sets = want.sets.map((set) => {
    const theirs = adoptsUnmarked(adopt) ? undefined : unlistedIn(set);
    const surrendered = found.published.get(setKey(set))?.set.values ?? [];
    const isOurs = (value: string): boolean => !theirs?.includes(value) || surrendered.includes(value);
    return theirs && set.values ? { ...set, values: set.values.filter(isOurs) } : set;
  });
  const places = (earlier?.sets ?? [])
    .filter((set) => unlistedIn(set) && !want.sets.some((wanted) => setsCollide(wanted, set)))
    .map((set) => ({ ...set, values: [] }));
  return { owner, resource, token, ...want, sets: [...sets, ...places] };
}

/** A claim of the same owner, less what the new claim takes from it if its resource was removed and retained. */
function superseded(
  other: Claim,
  own: Claim,
  earlier: Claim | undefined,
  { retained, declared = [] }: PutRequest,
): Claim {
  const removed = isSameOwner(other, own) && !declared.some((resource) => isSameResource(resource, other));
  if (!retained || !removed || own.pending || other.family !== own.family) return other;
  const twin = [own, earlier].find((claim) => claim && isDeepStrictEqual(claim.sets, other.sets));
  if (twin) return { ...other, sets: other.contributor === own.contributor ? [] : other.sets };
  return own.shared && other.shared ? other : surrender(other, own);
}

/** Whether a live claim's resource is about to share its sets. A sharer that is written first must not displace them. */
function turnsShared(other: Claim, own: Claim, { published }: Ownership, { declared = [] }: PutRequest): boolean {
  const isLive = !other.pending && liveSetsOf(other, published).length === other.sets.length;
  const asks = declared.some((next) => isSameResource(next, other) && next.shared && next.sets.length > 0);
  return !!own.shared && !other.shared && isLive && asks && inTheWayOf(own, other.sets).length > 0;
}

/**
 * The claims once `own` is written. It becomes the last written, unless it is pending, which displaces nothing, or
 * repeats its fallback, which would otherwise take turns with a different one.
 */
export function claimsWith(
  own: Claim,
  { before, earlier, traded }: StartingPoint,
  request: PutRequest,
  recorded: NameView["recorded"],
): readonly Claim[] {
  const inPlace = earlier && (own.pending ?? (own.fallback && own.fallback.cname === earlier.fallback?.cname));
  // What an adopted claim has left for a resource of its own stack is not adopted with it.
  const replaced =
    earlier && (isSameResource(earlier, own) || earlier.token === request.formerToken) ? earlier : undefined;
  const claims = before.claims.flatMap((other) => {
    if (other === earlier) return inPlace ? [own] : [];
    if (isSameResource(other, own)) return own.pending ? [other] : [];
    const passed = passedOn(other, replaced, own);
    if (passed !== other) return [passed];
    if (turnsShared(other, own, before, request)) return [{ ...other, shared: true as const }];
    const roles = traded.get(other.token);
    return [roles?.length ? { ...other, sets: [...other.sets, ...roles] } : superseded(other, own, earlier, request)];
  });
  return withInterimClaims(inPlace ? claims : [...claims, own], own, { before, earlier }, request, recorded);
}
