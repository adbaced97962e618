// Drift is whatever an update with the same arguments would have to change. `outcomeOf` decides that, for a refresh
// and a preview, which know the arguments, and for an audit, which knows only the claims.
import { describeSets, sameSet, setKey, type RecordSet } from "../dns/record-set";
import { inTheWayOf } from "./adoption";
import { isSameResource, setsOf, type Claim } from "./claim";
import { outcomeOf } from "./converge";
import { isInterim } from "./interim";
import { ownershipOf, type NameView } from "./name-view";
import { fingerprintsOf, lostClaim } from "./lost-claim";
import { claimsAt } from "./marker-claims";
import type { PutRequest } from "./plan";
import { planPut } from "./plan-put";
import { isPlace, type Published } from "./published";
import { withTextAsClaimed } from "./text-boundaries";

export type Finding =
  | { readonly kind: "same" | "gone" }
  | {
      readonly kind: "drift";
      /** What stands in the resource's place, less the values that others contribute. */
      readonly live: readonly RecordSet[];
      readonly description: string;
    };

function liveSets(view: NameView, { want }: PutRequest, held: readonly Claim[]): RecordSet[] {
  const keys = held.flatMap(setsOf).map(setKey);
  const inTheWay = inTheWayOf(want, view.sets);
  const sets = view.sets.filter((set) => keys.includes(setKey(set)) || inTheWay.includes(set));
  if (!want.shared) return sets;
  const ours = [want, ...held].flatMap(({ sets }) => sets.flatMap(({ values = [] }) => values));
  return sets.map((set) => (set.values ? { ...set, values: set.values.filter((value) => ours.includes(value)) } : set));
}

/** Compares a name with what a resource last made of it. `unmanaged` says that it found its record there. */
export function inspect(listed: NameView, request: PutRequest, unmanaged: boolean): Finding {
  const view = withTextAsClaimed(listed, request.want);
  const stored = claimsAt(view);
  const ownership = ownershipOf("kind" in stored ? [] : stored, view.sets);
  const { claims } = ownership;
  const own = claims.find(({ token }) => token === request.token);
  const held = claims.filter((claim) => claim === own || (isInterim(claim) && isSameResource(claim, request)));
  const drift = (description: string): Finding => ({ kind: "drift", live: liveSets(view, request, held), description });
  if ("kind" in stored) return drift(stored.message);

  const { want } = request;
  const standing = own ?? lostClaim(request, ownership);
  if (!standing && setsOf(want).length === 0 && !claims.some((claim) => isSameResource(claim, request)))
    return { kind: "same" };
  const plan = planPut(view, { ...request, adopt: undefined, touch: false }, "refresh");
  if (plan.kind === "unmanaged" && unmanaged) return { kind: "same" };
  if (own && unmanaged) return drift(`${view.name} is this resource's now, and the state does not say so yet.`);
  if (!standing && held.length === 0 && want.sets.length > 0) {
    const claimedByOthers = inTheWayOf(want, claims.flatMap(setsOf)).length > 0;
    if (claimedByOthers || inTheWayOf(want, view.sets).length === 0) return { kind: "gone" };
  }
  if (plan.kind === "accepted" && plan.changes.length === 0) return { kind: "same" };
  const recordsDiffer =
    plan.kind === "refused" || (plan.kind === "accepted" && plan.changes.some(({ name }) => name === view.name));
  if (!recordsDiffer)
    return drift(`The marker of ${view.name} ${own ? "holds other arguments" : "no longer names this resource"}.`);
  // Other contributors' values are left out: they are not the drift, and they may be their secrets.
  const live = liveSets(view, request, held).filter((set) => !isPlace(set));
  return drift(`${view.name} holds ${describeSets(live)}${want.shared ? " of this resource's" : ""}.`);
}

/** The sets that the claims at a name publish, and that are missing or would change if their claim were written again. */
export function driftedSets(listed: NameView, claims: readonly Claim[]): Published[] {
  const view = withTextAsClaimed(listed);
  const before = ownershipOf(claims, view.sets);
  return [...before.published].flatMap(([key, published]) => {
    if (isPlace(published.set)) return [];
    const { sets } = outcomeOf(view, { sets: view.sets, before, claims: before.claims, own: published.claims[0] });
    const live = view.sets.find((set) => setKey(set) === key);
    return live && sameSet(live, sets.get(key)) ? [] : [published];
  });
}

/** The fingerprints of the claim with this token, which may have inherited sets since its resource last wrote. */
export function writtenBy(view: NameView, token: string): string[] | undefined {
  const claims = claimsAt(view);
  const own = "kind" in claims ? undefined : claims.find((claim) => claim.token === token);
  return own && fingerprintsOf(own);
}
