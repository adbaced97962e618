// A delegation's marker lies below the cut, where the guardrail NS_OCCLUSION_CHECK allows no record. In such a zone it
// stands at its hashed name instead. The planners know only the usual name, and their changes are moved here.
import type { Change, ListedSet } from "../dns/record-set";
import { hashedMarkerName, markerName, markerNames } from "../ownership/marker";
import type { NameView } from "../ownership/name-view";
import type { Accepted } from "../ownership/plan";

export interface Surroundings {
  /** Undefined where the credentials may not ask. */
  checksOcclusion(): Promise<boolean | undefined>;
  setsAt(name: string): Promise<readonly ListedSet[]>;
}

/** The batch of a plan, with the old marker deleted where it was read, and the new one created where it belongs. */
export async function withMarkerPlaced(view: NameView, plan: Accepted, zone: Surroundings): Promise<Change[]> {
  const [usual, hashed] = [markerName(view.name, view.zone.name), hashedMarkerName(view.name, view.zone.name)];
  const from = view.markerName ?? usual;
  // A plan that only disowns has no outcome, and changes no record.
  const sets = [...(plan.outcome?.sets.values() ?? view.sets)];
  const mayMove =
    markerNames(view, sets).length > 1 &&
    plan.changes.some(({ action, name }) => action === "CREATE" && name === usual);
  const to = mayMove && ((await zone.checksOcclusion()) ?? from === hashed) ? hashed : usual;
  // A marker stays behind at the hashed name if its delegation is deleted by hand.
  const stale = to !== usual && from !== hashed ? await zone.setsAt(hashed) : [];
  return [
    ...stale.map((set): Change => ({ action: "DELETE", name: hashed, set })),
    ...plan.changes.map((change) =>
      change.name === usual ? { ...change, name: change.action === "DELETE" ? from : to } : change,
    ),
  ];
}
