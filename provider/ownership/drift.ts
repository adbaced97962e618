// What a refresh makes of a name. Drift is whatever an update with the same arguments would have to change.
import { describeSets, setKey, type RecordSet } from "../dns/record-set";
import { inTheWayOf } from "./adoption";
import { isSameResource, setsOf, type Claim } from "./claim";
import { ownershipOf, type NameView } from "./name-view";
import { lostClaim } from "./lost-claim";
import { claimsAt } from "./marker-claims";
import type { PutRequest } from "./plan";
import { planPut } from "./plan-put";

export type Finding =
  | { readonly kind: "same" | "gone" }
  | {
      readonly kind: "drift";
      /** What stands in the resource's place, less the values that others contribute. */
      readonly live: readonly RecordSet[];
      readonly description: string;
    };

function liveSets(view: NameView, { want }: PutRequest, own: Claim | undefined): RecordSet[] {
  const keys = own ? setsOf(own).map(setKey) : [];
  const inTheWay = inTheWayOf(want, view.sets);
  const sets = view.sets.filter((set) => keys.includes(setKey(set)) || inTheWay.includes(set));
  if (!want.shared) return sets;
  const ours = [...want.sets, ...(own?.sets ?? [])].flatMap(({ values = [] }) => values);
  return sets.map((set) => (set.values ? { ...set, values: set.values.filter((value) => ours.includes(value)) } : set));
}

/** Compares a name with what a resource last made of it. `unmanaged` says that it found its record there. */
export function inspect(view: NameView, request: PutRequest, unmanaged: boolean): Finding {
  const stored = claimsAt(view);
  const ownership = ownershipOf("kind" in stored ? [] : stored, view.sets);
  const { claims } = ownership;
  const own = claims.find(({ token }) => token === request.token);
  const drift = (description: string): Finding => ({ kind: "drift", live: liveSets(view, request, own), description });
  if ("kind" in stored) return drift(stored.message);

  const { want } = request;
  const standing = own ?? lostClaim(request, ownership);
  if (!standing && setsOf(want).length === 0 && !claims.some((claim) => isSameResource(claim, request)))
    return { kind: "same" };
  if (!standing && want.sets.length > 0) {
    const claimedByOthers = inTheWayOf(want, claims.flatMap(setsOf)).length > 0;
    if (claimedByOthers || inTheWayOf(want, view.sets).length === 0) return { kind: "gone" };
  }
  const plan = planPut(view, { ...request, adopt: undefined, touch: false }, "refresh");
  if (plan.kind === "unmanaged" ? unmanaged : plan.kind === "accepted" && plan.changes.length === 0)
    return { kind: "same" };
  const recordsDiffer =
    plan.kind === "refused" || (plan.kind === "accepted" && plan.changes.some(({ name }) => name === view.name));
  if (!recordsDiffer)
    return drift(`The marker of ${view.name} ${own ? "holds other arguments" : "has lost this resource's claim"}.`);
  // Other contributors' values are left out: they are not the drift, and they may be their secrets.
  const live = liveSets(view, request, own).filter(({ values }) => values?.length !== 0);
  return drift(`${view.name} holds ${describeSets(live)}${want.shared ? " of this resource's" : ""}.`);
}
