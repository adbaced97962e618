// Two resources that exchange their types, set identifiers or failover roles are two updates. The first would leave
// its old set missing until the second. So it leaves that set behind in an interim claim. Its own next write ends that
// claim, if nothing is to take the set any more.
import { isDeepStrictEqual } from "node:util";
import { setKey, setsCollide, type RecordSet } from "../dns/record-set";
import { familyOf } from "../dns/record-type";
import { defined } from "../base/defined";
import { mayBeRecorded } from "./abandoned";
import { inTheWayOf } from "./adoption";
import { isSameOwner, isSameResource, slotsMeet, urnHashOf, type Claim, type Declared, type Want } from "./claim";
import { interimClaim, isAbsent, isInterim, isLeftBy } from "./interim";
import { withSets, type NameView, type Ownership } from "./name-view";
import type { PutRequest } from "./plan";
import { canMerge, isPlace, isShared, isUnion, publishedBy, type Published } from "./published";
import { withRouting } from "./reroute";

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
function declaredSuccessors(
  former: RecordSet,
  mayAwait: (other: Declared) => boolean,
  declared: readonly Declared[],
): Offer[] {
  const slot = { family: familyOf(former.type), setIdentifier: former.routing?.setIdentifier };
  const awaitsIt = (other: Declared): boolean => !!other.pending && mayAwait(other) && slotsMeet(other, slot);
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

/** A create or an update, as far as it decides who gets a set. */
interface Write {
  readonly request: PutRequest;
  readonly own: Claim;
  readonly before: Ownership;
  /** The owner's other claims, where their resources may still come for a set. */
  readonly others: readonly Claim[];
}

/** What these claims publish that a given-up set has to fit beside. */
function obstacles(claims: readonly Claim[], { request, own, before, others }: Write): Published[] {
  const isVacant = ({ set, claims: sources }: Published): boolean =>
    isPlace(set) && sources.every((claim) => claim === own) && inTheWayOf(request.want, [set]).length === 0;
  // A set that this write uncovers is no successor, unless its resource is still declared.
  const isOutdated = ({ set, claims: sources }: Published): boolean => {
    const live = before.published.get(setKey(set))?.claims.map(({ token }) => token) ?? [];
    return sources.every((claim) => others.includes(claim) && isAbsent(claim, request) && !live.includes(claim.token));
  };
  return [...publishedBy(claims).values()].filter((there) => !isVacant(there) && !isOutdated(there));
}

/** Who could take a set of `giver`'s whole, the likeliest first. */
function offersOf(former: RecordSet, giver: Claim, { request, own, others }: Write): Offer[] {
  const { want, declared = [] } = request;
  if (isLeftBy(giver, own.token)) {
    const isAwaited = isAbsent(giver, request) && others.some((one) => isSameResource(one, giver) && !isInterim(one));
    return [...declaredSuccessors(former, () => true, declared), ...(isAwaited ? [[giver, former] as const] : [])];
  }
  // The set tells its slot, since a pending claim keeps it under whichever slot the resource has turned to.
  const isFree = familyOf(former.type) !== want.family || former.routing?.setIdentifier !== want.setIdentifier;
  // A type that it only drops waits for a twin whose values are on their way, and not for one that has no address.
  const isDropped = !giver.shared && inTheWayOf(want, [former]).length === 0;
  const mayAwait = ({ late }: Declared): boolean => isFree || (isDropped && !!late);
  return [...declaredSuccessors(former, mayAwait, declared), ...displacedSuccessors(former, giver, others, request)];
}

/** The claims once a set of `giver`'s has gone to its successor, or its values to those that are to share them. */
function givenUp(claims: readonly Claim[], former: RecordSet, giver: Claim, write: Write): readonly Claim[] {
  const { own, request } = write;
  const isOurs = (claim: Claim): boolean => isSameOwner(claim, own);
  const standing = obstacles(claims, write);
  const inTheWay = (set: RecordSet): Published[] => standing.filter((there) => setsCollide(there.set, set));
  // Beside the owner's other shares, a successor whose values are known gets only those.
  const fits = ([successor, set]: Offer): boolean =>
    inTheWay(set).every(
      (there) =>
        giver.shared &&
        canJoin(set, there) &&
        !there.claims.some((claim) => (successor.pending ? claim === own : isOurs(claim))),
    );
  const whole = offersOf(former, giver, write).find(fits);
  if (whole) return leaving(claims, own, whole, giver.shared);
  return sharesOf(former, claims.filter(isOurs), request.declared ?? [])
    .filter(([, set]) => inTheWay(set).every((there) => canJoin(set, there)))
    .reduce((soFar, share) => leaving(soFar, own, share, true), claims);
}

/** The claims after a write, with interim claims for the sets that it gives up and that another resource is to take. */
export function withInterimClaims(
  written: readonly Claim[],
  own: Claim,
  { before, earlier }: { readonly before: Ownership; readonly earlier?: Claim },
  request: PutRequest,
  recorded: NameView["recorded"],
): readonly Claim[] {
  const { want } = request;
  // What it has left before is offered again, where the program is known. What nobody wants by now ends.
  const left = request.declared ? written.filter((claim) => isLeftBy(claim, own.token)) : [];
  const staying = written.filter((claim) => !left.includes(claim));
  const ours = staying.filter((claim) => claim !== own && isSameOwner(claim, own));
  // A claim that neither the program nor the state knows is of a killed create. Nothing will come for a set of its.
  const others = ours.filter((claim) => !isAbsent(claim, request) || mayBeRecorded(claim, recorded));
  // An interim set that has been displaced has nothing to come back for.
  const stays = ({ shared }: Claim, set: RecordSet): boolean =>
    want.sets.every((wanted) => !setsCollide(wanted, set) || (shared && canJoin(set, { set: wanted, claims: [own] })));
  let claims: readonly Claim[] = staying
    .map((claim) => (isInterim(claim) && ours.includes(claim) ? withSets(claim, (set) => stays(claim, set)) : claim))
    .filter((claim) => !isInterim(claim) || claim.sets.length > 0);
  // What was left for it and could not join its claim is given up with that.
  const held = before.claims.filter((claim) => claim === earlier || isSameResource(claim, own));
  for (const giver of want.sets.length > 0 ? [...left, ...held] : left) {
    for (const former of giver.sets.filter((set) => !isPlace(set))) {
      claims = givenUp(claims, former, giver, { request, own, before, others });
    }
  }
  return claims;
}
