// A name that exists only in memory, for trying plans on.
import { setKey, type ListedSet, type RecordSet } from "../dns/record-set";
import { wireValue } from "../dns/values";
import { markerName } from "../ownership/marker";
import type { NameView } from "../ownership/name-view";
import type { Plan } from "../ownership/plan";
import type { ListedZone } from "../reconcile/listing";

export function asListed(set: RecordSet): ListedSet {
  return { ...set, listed: set, wireValues: (set.values ?? []).map((value) => wireValue(set.type, value)) };
}

/** A set without what a listing adds to it. */
export function bareSet({ type, ttl, values, alias, routing }: RecordSet): RecordSet {
  return { type, ttl, values, alias, routing };
}

/** Each marker that is named by a hash and whose record is gone, with its own name in place of the record's. */
export function namelessViews({ records: { zone }, nameless }: ListedZone): NameView[] {
  return [...nameless].map(([name, markerSets]) => ({ zone, name, sets: [], markerSets }));
}

/** The name once a plan is written. */
export function afterPlan(view: NameView, plan: Plan): NameView {
  if (plan.kind !== "accepted") return view;
  const { changes, outcome } = plan;
  const at = (name: string, sets: readonly ListedSet[]): ListedSet[] => {
    const changed = (action: string): RecordSet[] =>
      changes.filter((change) => change.action === action && change.name === name).map(({ set }) => set);
    const deleted = changed("DELETE").map(setKey);
    return [...sets.filter((set) => !deleted.includes(setKey(set))), ...changed("CREATE").map(asListed)];
  };
  const { name, zone, sets, markerSets } = view;
  const claims = outcome?.claims ?? view.claims;
  return { ...view, claims, sets: at(name, sets), markerSets: at(markerName(name, zone.name), markerSets) };
}
