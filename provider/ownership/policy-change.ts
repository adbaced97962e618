// The sets of one name and type have one routing policy, so owners who share them can only change it together.
// A claim that has to wait keeps its sets under the old policy, and says in `next` what it wants. Whichever write
// leaves nothing in the way carries out all those wants, in its own batch.
import { isDeepStrictEqual } from "node:util";
import { sameSet, type RecordSet } from "../dns/record-set";
import { familyOf } from "../dns/record-type";
import { policyOf, type Routing } from "../dns/routing";
import { defined } from "../base/defined";
import { inTheWayOf } from "./adoption";
import { isSameOwner, isSameResource, keeping, type Author, type Claim, type Want } from "./claim";
import { clash } from "./conflicts";
import type { Ownership } from "./name-view";
import type { PutRequest } from "./plan";
import { liveSetsOf } from "./published";
import { withRouting } from "./reroute";

type Standing = Pick<Ownership, "claims" | "unclaimed" | "unlisted">;

/** Undefined for simple sets, which owners share with `shared`. */
const policyIn = ({ sets: [set] }: Pick<Want, "sets">): string | undefined => set?.routing && policyOf(set.routing);

/** Whether `want` leaves the policy of `old`, and only other owners' sets under another policy are in its way. */
function hasToWait(author: Author, old: Want, want: Want, { claims, unclaimed, unlisted }: Standing): boolean {
  const policy = policyIn(want);
  if (want.sets.length === 0 || policy === policyIn(old) || !(policy ?? want.shared)) return false;
  const rivals = claims.filter((claim) => !isSameOwner(claim, author) && clash(want, claim));
  // A rival that has withdrawn only holds its slot, and has no policy to agree with yet.
  const differs = (rival: Claim): boolean =>
    rival.family === want.family && (rival.sets.length === 0 || policyIn(rival) !== policy);
  return rivals.length > 0 && rivals.every(differs) && inTheWayOf(want, [...unclaimed, ...unlisted]).length === 0;
}

/** What a pending claim waits for, if its resource declares a `routing` that its sets cannot take yet. */
export function nextWhilePending(claim: Claim, routing: Routing | undefined, standing: Standing): Want | undefined {
  const isSameSet = (next: Want): boolean => next.setIdentifier === routing?.setIdentifier;
  const { sets: kept, shared } = claim.next && isSameSet(claim.next) ? claim.next : claim;
  const sets = kept.flatMap((set) =>
    routing && set.routing?.setIdentifier === routing.setIdentifier ? (withRouting(set, routing) ?? []) : [],
  );
  const next = defined({ ...keeping({ ...claim, setIdentifier: routing?.setIdentifier }), sets, shared });
  return sets.length === kept.length && hasToWait(claim, claim, next, standing) ? next : undefined;
}

/** The live part of the resource's own claim, or else of the claim of a resource that it may be a rename of. */
function predecessor(request: PutRequest, { claims, published }: Ownership, earlier?: Claim): Claim | undefined {
  const { want, declared = [] } = request;
  const isGoing = (claim: Claim): boolean =>
    isSameOwner(claim, request) && !declared.some((other) => isSameResource(other, claim));
  const likeness = ({ setIdentifier, sets }: Claim): number =>
    2 * Number(setIdentifier === want.setIdentifier) + Number(sets.some((set) => hasTargetIn(want, set)));
  const going = claims.filter(isGoing).sort((a, b) => likeness(a) - likeness(b));
  return [...going, ...(earlier ? [earlier] : [])]
    .map((claim) => ({ ...claim, sets: liveSetsOf(claim, published) }))
    .findLast(({ sets }) => sets.some(({ type }) => familyOf(type) === want.family));
}

function hasTargetIn({ sets }: Want, { values, alias }: RecordSet): boolean {
  return sets.some((set) => isDeepStrictEqual([set.values, set.alias?.dnsName], [values, alias?.dnsName]));
}

/** A wanted set under the old routing. The old health check is kept only for its own target, or where one is needed. */
function underOldRouting(set: RecordSet, old: Want): RecordSet | undefined {
  const routing = old.sets[0]?.routing;
  if (!routing) return defined({ ...set, routing });
  const healthCheckId = set.routing?.healthCheckId ?? (hasTargetIn(old, set) ? routing.healthCheckId : undefined);
  return withRouting(set, defined({ ...routing, healthCheckId })) ?? withRouting(set, routing);
}

/**
 * What a request can claim instead while it has to wait, the best first: its new targets under the old routing, or
 * else what it has. There is nothing where it need not wait, or where no agreement could help it.
 */
export function wantsMeanwhile(request: PutRequest, before: Ownership, earlier?: Claim): Want[] {
  const { want, routing } = request;
  if (want.next) return [];
  if (want.pending) {
    const next = earlier && nextWhilePending({ ...earlier, contributor: want.contributor }, routing, before);
    return next ? [{ ...want, next }] : [];
  }
  // Another stack's batch is to change a policy, and never to end a record of another type.
  if (earlier?.sets.some(({ type }) => familyOf(type) !== want.family)) return [];
  const old = predecessor(request, before, earlier);
  if (!old || !hasToWait(request, old, want, before)) return [];
  const { family, contributor } = want;
  const slot = defined({ family, contributor, setIdentifier: old.sets[0]?.routing?.setIdentifier });
  const sets = want.sets.flatMap((set) => underOldRouting(set, old) ?? []);
  const following = sets.length === want.sets.length ? [defined({ ...slot, sets, shared: old.shared })] : [];
  return [...following, keeping(slot)].map((meanwhile) => ({ ...meanwhile, next: want }));
}

function granted(claim: Claim): Claim {
  const { owner, resource, token, next } = claim;
  return next ? { owner, resource, token, ...next } : claim;
}

/** A change that another stack carries out must displace nothing, so an owner's own claims count too, but for twins. */
function excludes(claim: Claim, other: Claim): boolean {
  const isTwin = (set: RecordSet): boolean => isSameOwner(claim, other) && claim.sets.some((own) => sameSet(own, set));
  return claim.token !== other.token && !!clash(claim, { ...other, sets: other.sets.filter((set) => !isTwin(set)) });
}

/** The claims with every `next` carried out that fits beside the rest, and beside the `foreign` sets. */
export function withAgreedChanges(claims: readonly Claim[], foreign: readonly RecordSet[]): readonly Claim[] {
  // A claim may have inherited sets that have the new policy already. What is left to change is its owner's business.
  let ready = claims.filter(({ next, sets }) => next && sets.length > 0 && policyIn(next) !== policyIn({ sets }));
  while (ready.length > 0) {
    const changed = ready.map(granted);
    const all = [...claims.filter((claim) => !ready.includes(claim)), ...changed];
    const fits = (claim: Claim): boolean =>
      !all.some((other) => excludes(claim, other)) && inTheWayOf(claim, foreign).length === 0;
    if (changed.every(fits)) return all;
    ready = ready.filter((claim) => fits(granted(claim)));
  }
  return claims;
}

/** The claims that a waiting one waits for: those that want something else, or else those that wait for a third. */
export function awaitedBy(claim: Claim, claims: readonly Claim[]): Claim[] {
  const opposed = claims.filter((other) => excludes(granted(claim), granted(other)));
  return opposed.length > 0 ? opposed : claims.filter((other) => excludes(granted(claim), other));
}

/** A waiting resource is written in every run, so it then claims its change again. */
export function withoutNext(claim: Claim): Claim {
  return defined({ ...claim, next: undefined });
}
