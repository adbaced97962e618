// Two resources that exchange their types, set identifiers or failover roles are two updates. The first would leave
// its old set missing until the second. So it leaves that set behind in an interim claim: a pending claim in the other
// resource's name, which that resource replaces when it writes. Its token starts with the first resource's, so the
// delete of either one ends it too.
import { isDeepStrictEqual } from "node:util";
import { setsCollide, type RecordSet } from "../dns/record-set";
import { familyOf } from "../dns/record-type";
import { defined } from "../dns/schema";
import { inTheWayOf } from "./adoption";
import { isSameResource, type Claim, type Claimant, type Declared, type Slot, type Want } from "./claim";
import { withSets } from "./name-view";
import type { PutRequest } from "./plan";
import { publishedBy } from "./published";
import { withRouting } from "./reroute";

const INTERIM = "-for-";

export function isInterim({ token }: Claimant): boolean {
  return token.includes(INTERIM);
}

/** Whether a claim is an interim one that this resource has left, or that was left for it. */
export function isInterimOf(claim: Claimant, resource: Claimant): boolean {
  return claim.token.startsWith(resource.token + INTERIM) || (isInterim(claim) && isSameResource(claim, resource));
}

/** An interim claim that `earlier` has left, as one of its replacement's. Any other claim stays as it is. */
export function passedOn(claim: Claim, earlier: Claimant | undefined, { token }: Claimant): Claim {
  const isLeft = earlier && earlier.token !== token && claim.token.startsWith(earlier.token + INTERIM);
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

/** Those who will write next, each with a form of `former` that it could hold until then. The likeliest is first. */
function* successors(
  former: RecordSet,
  earlier: Claim,
  others: readonly Claim[],
  { owner, want, declared = [] }: PutRequest,
): Generator<[Declared, RecordSet]> {
  const leavesSlot = earlier.family !== want.family || earlier.setIdentifier !== want.setIdentifier;
  for (const other of declared.filter(({ family }) => family === familyOf(former.type))) {
    const awaitsIt = other.pending && leavesSlot && other.setIdentifier === former.routing?.setIdentifier;
    if (awaitsIt || other.sets.some((set) => setsCollide(set, former))) yield [other, former];
  }
  // Two resources of a program cannot both want one set, so one that this write displaces is about to change or go.
  for (const claim of others.filter((other) => other.owner === owner)) {
    const next = declared.find((other) => isSameResource(other, claim));
    if (next && !next.pending && (next.sets.length === 0 || isDeepStrictEqual(next.sets, claim.sets))) continue;
    for (const theirs of inTheWayOf(want, claim.sets).filter((set) => inTheWayOf(earlier, [set]).length === 0)) {
      if (!next?.pending) yield [claim, former];
      for (const form of tradedForms(want, former, theirs)) yield [claim, form];
    }
  }
}

/** The claims after a write, with interim claims for the sets that it gives up and that another resource is to take. */
export function withInterimClaims(
  written: readonly Claim[],
  own: Claim,
  earlier: Claim | undefined,
  request: PutRequest,
): Claim[] {
  if (request.want.sets.length === 0) return [...written];
  // An interim set that has been displaced has nothing to come back for.
  const isSpent = (set: RecordSet): boolean => inTheWayOf(own, [set]).length > 0;
  let claims = written
    .map((claim) => (isInterim(claim) && claim.owner === own.owner ? withSets(claim, (set) => !isSpent(set)) : claim))
    .filter((claim) => !isInterim(claim) || claim.sets.length > 0);
  const others = written.filter((claim) => claim !== own);
  for (const former of earlier?.sets.filter(({ values }) => values?.length !== 0) ?? []) {
    const standing = [...publishedBy(claims).values()].map(({ set }) => set);
    const fits = ([, set]: [Declared, RecordSet]): boolean => !standing.some((other) => setsCollide(other, set));
    const [successor, set] = (earlier && [...successors(former, earlier, others, request)].find(fits)) ?? [];
    if (!successor || !set) continue;
    const slot = { ...successor, family: familyOf(set.type), setIdentifier: set.routing?.setIdentifier };
    const empty = interimClaim(own.token, successor, slot);
    const sets = [
      ...(claims.find(({ token }) => token === empty.token)?.sets ?? []).filter((kept) => !setsCollide(kept, set)),
      set,
    ];
    const rest = claims.filter((claim) => claim !== own && claim.token !== empty.token);
    claims = [...rest, defined({ ...empty, sets, shared: earlier?.shared }), own];
  }
  return claims;
}
