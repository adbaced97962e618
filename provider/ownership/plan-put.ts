// The planner for create and update. It is pure: what is at a name, and what one resource wants, give a plan.
import type { ExternalDnsNaming } from "../dns/declaration";
import { fitsOneBatch, setKey, sizeOf, type Change } from "../dns/record-set";
import { displacedClaims, withoutAbandoned } from "./abandoned";
import { inTheWayOf, markersToRemove, withoutMarkers } from "./adoption";
import { isSameOwner, isSameResource, type Claim } from "./claim";
import { claimConflict, foreignConflict, unknownFieldConflict } from "./conflicts";
import { outcomeOf, sameClaims, swap, swapMarker } from "./converge";
import { isAbsent, leftAfter } from "./interim";
import { ownershipOf, type NameView } from "./name-view";
import { fingerprintsOf, lostClaim } from "./lost-claim";
import { isSealed } from "./marker";
import { claimsAt, claimsOf } from "./marker-claims";
import { toolMarkerNames, toolMarkersOf, type ToolMarker } from "./other-tools";
import { adoptedOwner, type Plan, type PutRequest } from "./plan";
import { wantsMeanwhile } from "./policy-change";
import { publishedBy } from "./published";
import { perhapsHeldByTool, tooLarge } from "./refusals";
import { warningsOf } from "./warnings";
import { releasable } from "./size";
import { likeliestMarker } from "./stray-markers";
import { claimsWith, newClaim, startingPoint } from "./handover";
import { withTextAsClaimed } from "./text-boundaries";

function naming({ adopt }: PutRequest): ExternalDnsNaming | undefined {
  return typeof adopt === "object" ? adopt.externalDns : undefined;
}

/** The names that must be in `view.elsewhere` for `planPut`. There are none unless something is to be taken over. */
export function namesToConsult(view: NameView, request: PutRequest): string[] {
  const claims = claimsAt(view);
  if ("kind" in claims) return [];
  const { unclaimed } = ownershipOf(claims, view.sets);
  const adopting = adoptedOwner(request.adopt) !== undefined && !claims.some(({ token }) => token === request.token);
  const contested =
    inTheWayOf(request.want, unclaimed).length > 0 || lostClaim(request, { unclaimed, unlisted: [] }) !== undefined;
  return adopting || contested ? toolMarkerNames(view, request.want.family, naming(request)) : [];
}

/**
 * Whether `planPut` needs `view.strays`, once `view.elsewhere` is read: it may adopt a record that looks unmarked,
 * and nobody has said how external-dns names its markers. If that tool holds the record, it may delete it later.
 */
export function needsStrays(view: NameView, request: PutRequest): boolean {
  const { adopt, want } = request;
  const leavesIt = !adopt || (adopt !== true && adopt.unmarked === false);
  if (leavesIt || naming(request) || !view.elsewhere) return false;
  const claims = claimsAt(view);
  if ("kind" in claims || toolMarkersOf(view, want.family).length > 0) return false;
  return inTheWayOf(want, ownershipOf(claims, view.sets).unclaimed).length > 0;
}

/** Whether `planPut` needs `view.recorded`: without it, it would keep a set for a resource that may not exist. */
export function needsRecorded(view: NameView, request: PutRequest): boolean {
  const claims = claimsOf(view);
  if (displacedClaims(claims, request, request.declared).length > 0) return true;
  const isOthers = (claim: Claim): boolean => isSameOwner(claim, request) && !isSameResource(claim, request);
  if (!claims.some((claim) => isOthers(claim) && isAbsent(claim, request))) return false;
  return leftAfter(planPut(view, request, "trial"), request.token).some((claim) => isAbsent(claim, request));
}

/** The changes that remove markers which stand at other names. */
function removeMarkersElsewhere(view: NameView, markers: readonly ToolMarker[]): Change[] {
  return [...(view.elsewhere ?? [])].flatMap(([name, sets]) => swap(name, sets, withoutMarkers(sets, markers)));
}

/** Plans a create or an update. `revision` must differ from every revision that the marker has had. */
export function planPut(listed: NameView, request: PutRequest, revision: string): Plan {
  const view = withTextAsClaimed(listed, request.want);
  const stored = claimsAt(view);
  if ("kind" in stored) return stored;
  const { want } = request;
  const markers = toolMarkersOf(view, want.family, naming(request));
  const going = markersToRemove(markers, adoptedOwner(request.adopt), want);
  const sets = withoutMarkers(view.sets, going);
  const found = ownershipOf(withoutAbandoned(stored, request, request.declared, view.recorded), sets);
  const start = startingPoint(found, sets, request, markers);
  const { before, earlier } = start;

  for (const meanwhile of wantsMeanwhile(request, before, earlier)) {
    const secret = request.secret ?? request.secretTargets;
    const plan = planPut(listed, { ...request, want: meanwhile, adopt: undefined, secret }, revision);
    if (plan.kind === "accepted") return plan;
  }
  const refusal = claimConflict(view, before, request, earlier);
  if (refusal) return refusal;
  const own = newClaim(request, start);
  const claims = claimsWith(own, start, request, view.recorded);
  // A fallback is for a name where nobody contributes, so only another CNAME is its rival. To the rest it yields.
  const yields = own.fallback !== undefined && before.unclaimed.some(({ type }) => type !== "CNAME");
  const wanted = yields ? [] : [...publishedBy(claims).values()].filter((published) => published.claims.includes(own));
  const obstacles = foreignConflict(view, found, before, request, wanted, markers);
  const [taken] = obstacles.kind === "clear" ? obstacles.adopted : inTheWayOf(want, before.unclaimed);
  const suspect = taken && likeliestMarker(view.strays ?? [], view.name, want.family);
  if (suspect) return perhapsHeldByTool(view, taken, suspect);
  if (obstacles.kind !== "clear") return obstacles;

  const outcome = outcomeOf(view, { sets, before, claims, own, overwritten: obstacles.overwritten });
  const records = [...swap(view.name, view.sets, [...outcome.sets.values()]), ...removeMarkersElsewhere(view, going)];
  const lossy = unknownFieldConflict(view, records);
  if (lossy) return lossy;
  const claim = outcome.claims.find(({ token }) => token === request.token);
  const seals = !!claim && !!request.secret && !isSealed(view.markerSets);
  const unchanged =
    records.length === 0 && sameClaims(found.claims, outcome.claims) && !(request.touch && claim) && !seals;
  const changes = unchanged ? [] : [...records, ...swapMarker(view, outcome, revision, records, request.secret)];
  if (
    !unchanged &&
    !(
      fitsOneBatch(sizeOf(changes.map(({ set }) => set))) &&
      releasable(outcome.claims, outcome.sets, request.secret ?? isSealed(view.markerSets))
    )
  ) {
    return tooLarge(view);
  }
  const untouched = (key: string): boolean =>
    !records.some(({ name, set }) => name === view.name && setKey(set) === key);
  const unguarded = wanted.map(({ set }) => setKey(set)).some((key) => !found.published.has(key) && untouched(key));
  return {
    kind: "accepted",
    changes,
    outcome,
    written: claim && fingerprintsOf(claim),
    unguarded,
    waits: claim?.next !== undefined,
    adopted: obstacles.adopted,
    warnings: [...warningsOf(view, request, claim ?? own, outcome)],
  };
}
