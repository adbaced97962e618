// The planner for create and update. It is pure: what is at a name, and what one resource wants, give a plan.
import { fitsOneBatch, setKey, setsCollide, sizeOf, type RecordSet } from "../dns/record-set";
import { familyOf } from "../dns/record-type";
import { defined } from "../dns/schema";
import {
  holderOf,
  inTheWayOf,
  lostClaim,
  markersToRemove,
  removeMarkersElsewhere,
  surrender,
  withoutMarkers,
} from "./adoption";
import { isSameResource, setsOf, slotsMeet, type Claim } from "./claim";
import { claimConflict, foreignConflict } from "./conflicts";
import { outcomeOf, sameClaims, swap, swapMarker, type Outcome } from "./converge";
import { holdingsOf, withoutFallbacks, type Holdings, type NameView } from "./holdings";
import { claimsAt } from "./marker-claims";
import { toolMarkerNames, toolMarkersOf, type ToolMarker } from "./other-tools";
import { adoptedOwner, type Plan, type PutRequest } from "./plan";
import { publishedBy } from "./published";
import { tooLarge } from "./refusals";
import { releasable } from "./size";

function naming({ adopt }: PutRequest): Parameters<typeof toolMarkerNames>[2] {
  return typeof adopt === "object" ? adopt.externalDns : undefined;
}

/** The names that must be in `view.elsewhere` for `planPut`. There are none unless something is to be taken over. */
export function namesToConsult(view: NameView, request: PutRequest): string[] {
  const claims = claimsAt(view);
  if ("kind" in claims) return [];
  const { unclaimed } = holdingsOf(claims, view.sets);
  const adopting = adoptedOwner(request.adopt) !== undefined && !claims.some(({ token }) => token === request.token);
  const contested = inTheWayOf(request.want, unclaimed).length > 0 || lostClaim(request, unclaimed) !== undefined;
  return adopting || contested ? toolMarkerNames(view, request.want.family, naming(request)) : [];
}

/** The name as the resource finds it once adoption has done its part, and the claim that its new one succeeds. */
function startingPoint(
  found: Holdings,
  sets: readonly RecordSet[],
  request: PutRequest,
  markers: readonly ToolMarker[],
): { before: Holdings; earlier?: Claim } {
  const { want, owner, token } = request;
  const own =
    found.claims.find((claim) => claim.token === token) ?? found.claims.find((c) => isSameResource(c, request));
  const isAdopted = (claim: Claim): boolean =>
    claim.owner === adoptedOwner(request.adopt) && claim.owner !== owner && claim !== own;
  const lost = own
    ? undefined
    : lostClaim(
        request,
        found.unclaimed.filter((set) => !holderOf(set, markers)),
      );
  const claims = [...(lost ? [lost] : []), ...found.claims].map((claim) =>
    isAdopted(claim) && setsOf(want).length > 0 ? surrender(claim, want) : claim,
  );
  const before = holdingsOf(claims, sets);
  // With no address of its own yet, an adopter carries on with what the former owner published.
  const inherited = want.pending ? claims.findLast((claim) => isAdopted(claim) && slotsMeet(claim, want)) : undefined;
  const earlierToken = (own ?? lost ?? inherited)?.token;
  return { before, earlier: before.claims.find((claim) => claim.token === earlierToken) };
}

function newClaim({ owner, resource, token, want }: PutRequest, before: Holdings, earlier: Claim | undefined): Claim {
  if (want.pending) {
    const retained = earlier && { sets: earlier.sets, shared: earlier.shared, fallback: earlier.fallback };
    return defined({ owner, resource, token, ...want, ...retained });
  }
  const places = (want.shared && earlier ? earlier.sets : [])
    .filter((set) => before.unlisted.some((other) => setKey(other) === setKey(set)))
    .filter((set) => !want.sets.some((wanted) => setsCollide(wanted, set)))
    .map((set) => ({ ...set, values: [] }));
  return { owner, resource, token, ...want, sets: [...want.sets, ...places] };
}

/** A pending claim keeps its place in the order, so it displaces nothing. Any other becomes the last written. */
function insert(claim: Claim, claims: readonly Claim[], earlier: Claim | undefined): Claim[] {
  const others = claims.filter((other) => other === earlier || !isSameResource(other, claim));
  if (claim.pending && earlier) return others.map((other) => (other === earlier ? claim : other));
  return [...others.filter((other) => other !== earlier), claim];
}

function noticesOf(view: NameView, { want }: PutRequest, { claims, sets }: Outcome): string[] {
  const notices: string[] = [];
  if (
    want.fallback &&
    sets.size > 0 &&
    ![...publishedBy(claims).values()].some(({ set }) => familyOf(set.type) === "A")
  ) {
    notices.push(
      `${view.name} has no CNAME to ${want.fallback.cname}, since a CNAME cannot share its name with the ` +
        `${[...sets.keys()].join(" and ")} record there. Remove that, and run \`pulumi up --refresh\`.`,
    );
  }
  for (const { ttl = 0, ...set } of want.sets.filter((wanted) => wanted.routing && wanted.values)) {
    const actual = sets.get(setKey(set))?.ttl ?? ttl;
    if (actual === publishedBy(claims).get(setKey(set))?.set.ttl || actual === ttl) continue;
    notices.push(
      `${view.name} ${set.type} has TTL ${actual}, not ${ttl}: weighted sets need one TTL, and another in this group ` +
        `is not ours to change. Set \`ttl: ${actual}\`, or change that set.`,
    );
  }
  return notices;
}

/** Plans a create or an update. `revision` must differ from every revision that the marker has had. */
export function planPut(view: NameView, request: PutRequest, revision: string): Plan {
  const stored = claimsAt(view);
  if ("kind" in stored) return stored;
  const { want } = request;
  const markers = toolMarkersOf(view, want.family, naming(request));
  const going = markersToRemove(markers, adoptedOwner(request.adopt), want);
  const sets = withoutMarkers(view.sets, going);
  const found = holdingsOf(stored, sets);
  const { before, earlier } = startingPoint(found, sets, request, markers);

  const refusal = claimConflict(view, before, request, earlier);
  if (refusal) return refusal;
  const own = newClaim(request, before, earlier);
  const inserted = insert(own, before.claims, earlier);
  // Withdrawing must always work, so there a foreign set costs only the fallback.
  const withdrawing = earlier !== undefined && earlier.sets.length > 0 && before.unclaimed.length > 0;
  const claims = withdrawing ? withoutFallbacks(inserted) : inserted;
  const wanted = [...publishedBy(claims).values()].filter((published) => published.claims.includes(own));
  const obstacles = foreignConflict(view, before, request, wanted, markers);
  if (obstacles.kind !== "clear") return obstacles;

  const outcome = outcomeOf(view, { sets, before, claims, own, overwritten: obstacles.overwritten });
  const records = [...swap(view.name, view.sets, [...outcome.sets.values()]), ...removeMarkersElsewhere(view, going)];
  const claimed = outcome.claims.some(({ token }) => token === request.token);
  const settled = records.length === 0 && sameClaims(found.claims, outcome.claims) && !(request.touch && claimed);
  const changes = settled ? [] : [...records, ...swapMarker(view, outcome.claims, revision)];
  if (!settled && !(fitsOneBatch(sizeOf(changes.map(({ set }) => set))) && releasable(outcome.claims, outcome.sets))) {
    return tooLarge(view);
  }
  const untouched = (key: string): boolean =>
    !records.some(({ name, set }) => name === view.name && setKey(set) === key);
  const unguarded = wanted.map(({ set }) => setKey(set)).some((key) => !found.published.has(key) && untouched(key));
  return {
    kind: "accepted",
    changes,
    claimed,
    unguarded,
    adopted: obstacles.adopted,
    notices: noticesOf(view, request, outcome),
  };
}
