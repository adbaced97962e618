// Two resources that exchange their types, set identifiers or failover roles are two updates. The first would leave
// its old set missing until the second. So it leaves that set behind in an interim claim: a pending claim in the other
// resource's name, which that resource replaces when it writes. Its token starts with the first resource's, so the
// delete of either one ends it too. So does the first one's next write, if nothing is to take the set any more.
import { isDeepStrictEqual } from "node:util";
import { setKey, setsCollide, type RecordSet } from "../dns/record-set";
import { familyOf } from "../dns/record-type";
import { defined } from "../dns/schema";
import { mayBeRecorded } from "./abandoned";
import { inTheWayOf } from "./adoption";
import {
  isSameOwner,
  isSameResource,
  slotsMeet,
  urnHashOf,
  type Claim,
  type Claimant,
  type Declared,
  type Slot,
  type Want,
} from "./claim";
import { withSets, type NameView, type Ownership } from "./name-view";
import type { Plan, PutRequest } from "./plan";
import { canMerge, isPlace, isShared, isUnion, publishedBy, type Published } from "./published";
import { withRouting } from "./reroute";

const INTERIM = "-for-";

export function isInterim({ token }: Claimant): boolean {
  return token.includes(INTERIM);
}

/** Whether a claim is an interim one that the resource with this token has left. */
export function isLeftBy(claim: Claimant, token: string): boolean {
  return claim.token.startsWith(token + INTERIM);
}

/** The interim claims of the resource with this token that stand after a plan. */
export function leftAfter(plan: Plan, token: string): Claim[] {
  return plan.kind === "accepted" ? (plan.outcome?.claims ?? []).filter((claim) => isLeftBy(claim, token)) : [];
}

/** Whether a claim is an interim one that this resource has left, or that was left for it. */
export function isInterimOf(claim: Claimant, resource: Claimant): boolean {
  return isLeftBy(claim, resource.token) || (isInterim(claim) && isSameResource(claim, resource));
}

/** Whether the program has said nothing of a claim's resource. That is no evidence: its `apply` may have yet to run. */
export function isAbsent(claim: Claimant, { declared = [] }: PutRequest): boolean {
  return !declared.some((other) => isSameResource(other, claim));
}

/** An interim claim that `earlier` has left, as one of its replacement's. Any other claim stays as it is. */
export function passedOn(claim: Claim, earlier: Claimant | undefined, { token }: Claimant): Claim {
  const isLeft = earlier && earlier.token !== token && isLeftBy(claim, earlier.token);
  return isLeft ? { ...claim, token: token + claim.token.slice(earlier.token.length) } : claim;
}

/** An interim claim with no sets yet, from the resource with this token. */
export function interimClaim(
  token: string,
  { owner, resource }: Declared,
  { family, setIdentifier, contributor }: Slot,
): Claim {
  const claimant = { owner, resource, token: token + INTERIM + resource };
  return defined({ ...claimant, family, setIdentifier, contributor, sets: [], pending: true });
}

/** The sets of a released claim, as an interim claim for its heir. A release may be repeated, so it keeps such a token. */
export function leftFor(heir: Claim, released: Claim, sets: readonly RecordSet[]): Claim {
  const token = isInterim(released) ? released.token : `${released.token}${INTERIM}heir`;
  return defined({ ...interimClaim(released.token, heir, released), token, sets, shared: released.shared });
}

/** Whether a want takes the failover role of `theirs`, and leaves the other one, which it had in `former`. */
export function exchangesRoles(want: Want, former: RecordSet, theirs: RecordSet): boolean {
  const [from, to] = [former.routing?.failover, theirs.routing?.failover];
  const apart = theirs.routing?.setIdentifier !== want.setIdentifier;
  return !!from && !!to && from !== to && apart && former.type === theirs.type && inTheWayOf(want, [theirs]).length > 0;
}

export function inRoleOf(former: RecordSet, theirs: RecordSet): RecordSet | undefined {
  return theirs.routing && withRouting(theirs, { ...theirs.routing, failover: former.routing?.failover });
}

/** What a displaced set can become, so that both its identifier and the role or region of `former` go on answering. */
function tradedForms(want: Want, former: RecordSet, theirs: RecordSet): RecordSet[] {
  const [ours, other] = [former.routing, theirs.routing];
  if (!ours || !other || former.type !== theirs.type) return [];
  return [
    exchangesRoles(want, former, theirs) ? inRoleOf(former, theirs) : undefined,
    { ...theirs, routing: { ...other, setIdentifier: ours.setIdentifier } },
    { ...former, routing: { ...ours, setIdentifier: other.setIdentifier } },
  ].filter((set) => set !== undefined);
}

/** A set that one of the program's resources could hold until it writes. */
type Offer = readonly [successor: Declared, set: RecordSet];

/**
 * The resources that want `former`'s place, first those that say so. One with no address can want it only once its slot
 * is free. The order in which they were registered must not decide, as a preview need not have the same.
 */
function declaredSuccessors(former: RecordSet, isFree: boolean, declared: readonly Declared[]): Offer[] {
  const slot = { family: familyOf(former.type), setIdentifier: former.routing?.setIdentifier };
  const awaitsIt = (other: Declared): boolean => !!other.pending && isFree && slotsMeet(other, slot);
  return declared
    .filter(({ family }) => family === slot.family)
    .filter((other) => awaitsIt(other) || other.sets.some((set) => setsCollide(set, former)))
    .sort((a, b) => Number(!!a.pending) - Number(!!b.pending) || urnHashOf(a).localeCompare(urnHashOf(b)))
    .map((other) => [other, former]);
}

/** Two resources of a program cannot both want one set, so one that this write displaces is about to change or go. */
function* displacedSuccessors(
  former: RecordSet,
  earlier: Claim,
  ours: readonly Claim[],
  { want, declared = [] }: PutRequest,
): Generator<Offer> {
  for (const claim of ours) {
    const next = declared.find((other) => isSameResource(other, claim));
    if (next && !next.pending && (next.sets.length === 0 || isDeepStrictEqual(next.sets, claim.sets))) continue;
    for (const theirs of inTheWayOf(want, claim.sets).filter((set) => inTheWayOf(earlier, [set]).length === 0)) {
      if (!next) yield [claim, former];
      for (const form of tradedForms(want, former, theirs)) yield [claim, form];
    }
  }
}

/** The values of `former` that other resources are to contribute to a shared set, and that none of `ours` lists. */
function sharesOf(former: RecordSet, ours: readonly Claim[], declared: readonly Declared[]): Offer[] {
  const listed = ours
    .flatMap(({ sets }) => sets)
    .flatMap(({ type, values = [] }) => (type === former.type ? values : []));
  return declared.flatMap((other) =>
    other.sets.flatMap((set): Offer[] => {
      const values = set.values?.filter((value) => former.values?.includes(value) && !listed.includes(value));
      return other.shared && set.type === former.type && values?.length ? [[other, { ...set, values }]] : [];
    }),
  );
}

const canJoin = (set: RecordSet, there: Published): boolean =>
  isShared(there) && isUnion(set) && canMerge(there.set, set);

/** The claims with a set added to the interim claim for its successor. `own` stays the last written, if it was. */
function leaving(claims: readonly Claim[], own: Claim, [successor, set]: Offer, shared: Want["shared"]): Claim[] {
  const slot = { ...successor, family: familyOf(set.type), setIdentifier: set.routing?.setIdentifier };
  const empty = interimClaim(own.token, successor, slot);
  const kept =
    claims.find(({ token }) => token === empty.token)?.sets.filter((other) => !setsCollide(other, set)) ?? [];
  const interim = defined({ ...empty, sets: [...kept, set], shared });
  const rest = claims.filter(({ token }) => token !== empty.token);
  return rest.at(-1) === own ? [...rest.slice(0, -1), interim, own] : [...rest, interim];
}

/** The claims after a write, with interim claims for the sets that it gives up and that another resource is to take. */
export function withInterimClaims(
  written: readonly Claim[],
  own: Claim,
  { before, earlier }: { readonly before: Ownership; readonly earlier?: Claim },
  request: PutRequest,
  recorded: NameView["recorded"],
): Claim[] {
  const { want, declared = [] } = request;
  const isOurs = (claim: Claim): boolean => isSameOwner(claim, own);
  // An interim set that has been displaced has nothing to come back for.
  const stays = ({ shared }: Claim, set: RecordSet): boolean =>
    want.sets.every((ours) => !setsCollide(ours, set) || (shared && canJoin(set, { set: ours, claims: [own] })));
  // What it has left before is offered again, where the program is known. What nobody wants by now ends.
  const left = request.declared ? written.filter((claim) => isLeftBy(claim, own.token)) : [];
  let claims = written
    .filter((claim) => !left.includes(claim))
    .map((claim) => (isInterim(claim) && isOurs(claim) ? withSets(claim, (set) => stays(claim, set)) : claim))
    .filter((claim) => !isInterim(claim) || claim.sets.length > 0);
  // A claim that neither the program nor the state knows is of a killed create. Nothing will come for a set of its.
  const mayCome = (claim: Claim): boolean => !isAbsent(claim, request) || mayBeRecorded(claim, recorded);
  const others = written.filter((claim) => claim !== own && isOurs(claim) && !left.includes(claim) && mayCome(claim));
  const isAwaited = (interim: Claim): boolean =>
    isAbsent(interim, request) && others.some((claim) => isSameResource(claim, interim) && !isInterim(claim));
  const isVacant = ({ set, claims: sources }: Published): boolean =>
    isPlace(set) && sources.every((claim) => claim === own) && inTheWayOf(want, [set]).length === 0;
  // A set that this write uncovers is no successor, unless its resource is still declared.
  const isOutdated = ({ set, claims: sources }: Published): boolean => {
    const live = before.published.get(setKey(set))?.claims.map(({ token }) => token) ?? [];
    return sources.every((claim) => others.includes(claim) && isAbsent(claim, request) && !live.includes(claim.token));
  };
  // What was left for it and could not join its claim is given up with that.
  const held = before.claims.filter((claim) => claim === earlier || isSameResource(claim, own));
  for (const giver of want.sets.length > 0 ? [...left, ...held] : left) {
    const wasLeft = left.includes(giver);
    for (const former of giver.sets.filter((set) => !isPlace(set))) {
      // The set tells its slot, since a pending claim keeps it under whichever slot the resource has turned to.
      const isFree =
        wasLeft ||
        familyOf(former.type) !== want.family ||
        former.routing?.setIdentifier !== want.setIdentifier ||
        (!giver.shared && inTheWayOf(want, [former]).length === 0);
      const standing = [...publishedBy(claims).values()].filter((there) => !isVacant(there) && !isOutdated(there));
      const inTheWay = (set: RecordSet): Published[] => standing.filter((there) => setsCollide(there.set, set));
      // Beside the owner's other shares, a successor whose values are known gets only those. See `sharesOf`.
      const mayJoin = ([successor, set]: Offer, there: Published): boolean =>
        !!giver.shared &&
        canJoin(set, there) &&
        !there.claims.some((claim) => (successor.pending ? claim === own : isOurs(claim)));
      const whole = [
        ...declaredSuccessors(former, isFree, declared),
        ...(wasLeft ? [] : displacedSuccessors(former, giver, others, request)),
        ...(wasLeft && isAwaited(giver) ? [[giver, former] as const] : []),
      ].find((offer) => inTheWay(offer[1]).every((there) => mayJoin(offer, there)));
      if (whole) claims = leaving(claims, own, whole, giver.shared);
      else {
        const shares = sharesOf(former, claims.filter(isOurs), declared);
        for (const share of shares.filter(([, set]) => inTheWay(set).every((there) => canJoin(set, there))))
          claims = leaving(claims, own, share, true);
      }
    }
  }
  return claims;
}
