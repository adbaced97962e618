// The work of a release, name by name.
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../base/errors";
import type { Claim } from "../ownership/claim";
import { swap } from "../ownership/converge";
import { markerName } from "../ownership/marker";
import { claimsIn, claimsOf } from "../ownership/marker-claims";
import type { NameView } from "../ownership/name-view";
import { NO_CHANGES, type Accepted, type Refused } from "../ownership/plan";
import { planDisown } from "../ownership/plan-disown";
import { planRelease } from "../ownership/plan-release";
import { rejected } from "../ownership/refusals";
import type { ListedZone } from "../reconcile/listing";
import { changesBetween, type RecordChange } from "./changes";
import { afterPlan, namelessViews } from "./offline";

/** The work at one name. */
export interface Released {
  readonly view: NameView;
  readonly claims: readonly Claim[];
  changes: readonly RecordChange[];
  failure?: string;
}

/** A lone marker whose name is a hash goes whole, and only if it is still as it was found. */
function planNameless(found: NameView, { name, sets }: NameView): Accepted | Refused {
  const isSame = sets.length === 0 || isDeepStrictEqual(sets, found.markerSets);
  if (isSame) return { ...NO_CHANGES, changes: swap(name, sets, []) };
  return rejected(`The marker ${name} has just been written. Run this again.`);
}

/** Plans each name's release, and writes it unless `dryRun`. A failure is part of the result, so that it stops no other. */
export async function releaseClaims(
  listed: ListedZone,
  isGoing: (claim: Claim, name: string) => boolean,
  { deleteRecords, dryRun }: { readonly deleteRecords: boolean; readonly dryRun: boolean },
): Promise<Released[]> {
  const { records } = listed;
  const goingAt = (view: NameView): Claim[] => claimsOf(view).filter((claim) => isGoing(claim, view.name));
  const nameless = namelessViews(listed);

  async function carryOut(view: NameView): Promise<Released> {
    const released: Released = { view, claims: goingAt(view), changes: [] };
    // A name is read again before it is written, and of the claims there by then, only those of the plan go.
    const tokens = released.claims.map(({ token }) => token);
    function plan(now: NameView, revision: string): Accepted | Refused {
      if (nameless.includes(view)) return planNameless(view, now);
      const result = (deleteRecords ? planRelease : planDisown)(now, tokens, revision);
      // After a lost reply, the last plan finds nothing left to do.
      const writes = result.kind === "accepted" && result.changes.length > 0;
      if (writes) released.changes = changesBetween(now, afterPlan(now, result));
      return result;
    }
    try {
      const result = dryRun ? plan(view, "plan") : (await records.apply(view.name, { plan })).plan;
      return { ...released, failure: result.kind === "refused" ? result.message : undefined };
    } catch (error) {
      return { ...released, failure: messageOf(error) };
    }
  }

  const isAffected = (view: NameView): boolean => goingAt(view).length > 0;
  // Each rests on a consistent read of its name, not on the listing.
  const named = await Promise.all(listed.views.filter(isAffected).map(({ name }) => records.view(name)));
  // All at once, so that the names share batches.
  return Promise.all([...named, ...nameless].filter(isAffected).map(carryOut));
}

/** The names of the markers that cannot be read. */
export function unreadableMarkers({ records, views, nameless }: ListedZone): string[] {
  return [
    ...views.filter(({ claims }) => !claims).map(({ name }) => markerName(name, records.zone.name)),
    ...[...nameless].filter(([, sets]) => !claimsIn(sets)).map(([name]) => name),
  ];
}
