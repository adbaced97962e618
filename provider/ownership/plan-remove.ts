// The planner for the delete of a resource: a release, unless that would take what the program still declares.
import { isDeepStrictEqual } from "node:util";
import { sameSet, setKey, setsCollide, type RecordSet } from "../dns/record-set";
import { familyOf } from "../dns/record-type";
import { displacedClaims, withoutAbandoned } from "./abandoned";
import {
  isSameOwner,
  slotsMeet,
  urnHashOf,
  type Author,
  type Claim,
  type Claimant,
  type Slot,
  type Want,
} from "./claim";
import { isInterimOf } from "./interim";
import { lostClaim } from "./lost-claim";
import { claimsAt, claimsOf } from "./marker-claims";
import { ownershipOf, type NameView } from "./name-view";
import { NO_CHANGES, type Accepted, type Outcome, type PlanWarning, type Refused } from "./plan";
import { planDisown } from "./plan-disown";
import { planRelease, type Heir } from "./plan-release";
import { publishedBy, type Published } from "./published";
import { stillDeclared } from "./refusals";
import { withTextAsClaimed } from "./text-boundaries";

/** A resource that declares a name and cannot inherit its record. What is not known of its slot is left out. */
export interface Unwritten extends Partial<Slot> {
  /** How a message names it. */
  readonly label: string;
}

/** The resources that the program still declares at a name. */
export interface Remaining {
  readonly waiting?: readonly Heir[];
  readonly unwritten?: readonly Unwritten[];
  /** An `aws.route53.Record` has taken the record, so only the claim goes. */
  readonly handedOver?: boolean;
}

export interface RemoveRequest extends Claimant, Remaining {
  readonly want: Want;
  /** See `fingerprintsOf`. */
  readonly written?: readonly string[];
  /** Its state was written by another stack, which may still hold the same token. */
  readonly copied?: boolean;
  /** See `PutRequest.secret`. A release may write an heir's claim for the first time. */
  readonly secret?: true;
}

/** Whether a set goes, or loses a share of its values, although that resource is to carry it on. */
function isNeeded(set: RecordSet, slot: Unwritten, request: RemoveRequest, { claims, sets }: Outcome): boolean {
  const { want } = request;
  const family = familyOf(set.type);
  if ((slot.family ?? family) !== family) return false;
  const kept = sets.get(setKey(set));
  // An earlier claim of the owner may take its place. Another owner's is no substitute: it can go at any time.
  // Nor is a fallback, which is for a name that nobody wants.
  const isFallback = claims.some(({ fallback }) => fallback) && claims.every((claim) => claim.sets.length === 0);
  const isReplaced =
    !isFallback &&
    [...publishedBy(claims).values()].some(
      (next) =>
        next.set.type === set.type &&
        setsCollide(next.set, set) &&
        next.claims.every((claim) => isSameOwner(claim, request)),
    );
  const stays = kept && isDeepStrictEqual([kept.values, kept.alias], [set.values, set.alias]);
  if (stays || (isReplaced && !want.shared)) return false;
  const isOwners = (next: Published): boolean =>
    familyOf(next.set.type) === family &&
    sets.has(setKey(next.set)) &&
    next.claims.some((claim) => isSameOwner(claim, request));
  const isLast = isFallback || ![...publishedBy(claims).values()].some(isOwners);
  const its = { family, setIdentifier: set.routing?.setIdentifier, contributor: want.contributor };
  return isLast || slotsMeet({ ...slot, family }, its);
}

/** What stays of the resource's record, although the program has no more use for it. */
function* leftovers(
  view: NameView,
  stored: readonly Claim[],
  request: RemoveRequest,
  plan: Accepted,
): Generator<PlanWarning> {
  const { token, want, waiting = [] } = request;
  const typesOf = (sets: readonly RecordSet[]): string[] => [...new Set(sets.map(({ type }) => type))];
  const lost = !stored.some((claim) => claim.token === token) && lostClaim(request, ownershipOf(stored, view.sets));
  if (lost) yield { kind: "left-unmarked", types: typesOf(lost.sets) };
  const before = publishedBy(stored);
  const returning = [...publishedBy(plan.outcome?.claims ?? []).values()].filter(
    ({ set, claims: [claim] }) =>
      claim &&
      isSameOwner(claim, request) &&
      !want.shared &&
      !waiting.some((other) => other.claim.token === claim.token) &&
      !sameSet(set, before.get(setKey(set))?.set) &&
      !before.get(setKey(set))?.claims.some((source) => source.token === claim.token) &&
      !claim.pending,
  );
  if (returning.length > 0) yield { kind: "left-to-claim", types: typesOf(returning.map(({ set }) => set)) };
}

/**
 * Whether a claim with the resource's token was last written from a copy of its state. Under the same owner and stack
 * id, another URN is only a rename whose run was cut short before state heard of it.
 */
function isAnotherStacks(own: Claim, request: RemoveRequest): boolean {
  const hasStackId = own.resource !== urnHashOf(own);
  return urnHashOf(own) !== urnHashOf(request) && !(hasStackId && isSameOwner(own, request));
}

const declaredIn = ({ waiting = [] }: Remaining): Author[] => waiting.map(({ claim }) => claim);

/** Whether `planRemove` needs `view.recorded`. */
export function mayUncover(view: NameView, request: RemoveRequest): boolean {
  return displacedClaims(claimsOf(view), request, declaredIn(request)).length > 0;
}

export function planRemove(listed: NameView, request: RemoveRequest, revision: string): Accepted | Refused {
  const view = withTextAsClaimed(listed);
  const marked = claimsAt(view);
  if ("kind" in marked) return marked;
  const stored = withoutAbandoned(marked, request, declaredIn(request), view.recorded);
  const { token, waiting, unwritten = [] } = request;
  const own = stored.find((claim) => claim.token === token);
  if (own && (request.copied || isAnotherStacks(own, request))) {
    return { ...NO_CHANGES, warnings: [{ kind: "left-to-stack", owner: own.owner }] };
  }
  const interim = stored.filter((claim) => isInterimOf(claim, request)).map((claim) => claim.token);
  if (request.handedOver) return planDisown(view, [token, ...interim], revision);
  const plan = planRelease({ ...view, claims: stored }, [token, ...interim], revision, waiting, request.secret);
  if (plan.kind === "refused") return plan;
  const { outcome } = plan;
  for (const slot of unwritten) {
    const set = outcome && view.sets.find((live) => isNeeded(live, slot, request, outcome));
    if (set) return stillDeclared(view, set, slot.label);
  }
  return { ...plan, warnings: [...leftovers(view, stored, request, plan)] };
}
