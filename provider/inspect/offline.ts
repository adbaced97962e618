// A name that exists only in memory, for trying plans on.
import { setKey, type ListedSet, type RecordSet } from "../dns/record-set";
import { wireValue } from "../dns/values";
import { markerName } from "../ownership/marker";
import type { NameView } from "../ownership/name-view";
import type { Plan } from "../ownership/plan";

export function asListed(set: RecordSet): ListedSet {
  return { ...set, listed: set, wireValues: (set.values ?? []).map((value) => wireValue(set.type, value)) };
}

/** A set without what a listing adds to it. */
export function bareSet({ type, ttl, values, alias, routing }: RecordSet): RecordSet {
  return { type, ttl, values, alias, routing };
}

/** The name once a plan is written. */
export function afterPlan(view: NameView, plan: Plan): NameView {
  if (plan.kind !== "accepted") return view;
  const { changes, outcome } = plan;
  const at = (name: string, sets: readonly ListedSet[]): ListedSet[] => [
    ...sets.filter(
      (set) =>
        !changes.some(
          (change) => change.action === "DELETE" && change.name === name && setKey(change.set) === setKey(set),
        ),
    ),
    ...changes.filter((change) => change.action === "CREATE" && change.name === name).map(({ set }) => asListed(set)),
  ];
  const { name, zone, sets, markerSets } = view;
  const claims = outcome?.claims ?? view.claims;
  return { ...view, claims, sets: at(name, sets), markerSets: at(markerName(name, zone.name), markerSets) };
}
