// The work of a release, name by name.
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../base/errors";
import type { ListedSet } from "../dns/record-set";
import type { Claim } from "../ownership/claim";
import { swap } from "../ownership/converge";
import { isMarkerName, markerName } from "../ownership/marker";
import type { NameView } from "../ownership/name-view";
import { NO_CHANGES, type Accepted, type Refused } from "../ownership/plan";
import { planDisown } from "../ownership/plan-disown";
import { planRelease } from "../ownership/plan-release";
import { rejected } from "../ownership/refusals";
import type { Planner, ZoneRecords } from "../reconcile/zone-records";
import { changesBetween, type RecordChange } from "./changes";
import { claimsIn, claimsOf } from "../reconcile/holders";
import { afterPlan } from "./offline";
import type { ListedZone } from "../reconcile/listing";

type IsGoing = (claim: Claim, name: string | undefined) => boolean;

/** The work at one name. */
interface Release extends Planner<Accepted | Refused> {
  readonly view: NameView;
  readonly claims: readonly Claim[];
}

export interface Released extends Pick<Release, "view" | "claims"> {
  readonly changes: readonly RecordChange[];
  readonly failure?: string;
}

/** A name is read again before it is written, and of the claims there by then, only those of the plan go. */
function releaseAt(view: NameView, isGoing: IsGoing, deleteRecords: boolean): Release {
  const claims = claimsOf(view).filter((claim) => isGoing(claim, view.name));
  const tokens = claims.map(({ token }) => token);
  return { view, claims, plan: (now, revision) => (deleteRecords ? planRelease : planDisown)(now, tokens, revision) };
}

/** A lone marker whose name is a hash goes whole, and only if it is still as it was found. */
function releaseNameless(view: NameView, sets: readonly ListedSet[], isGoing: IsGoing): Release {
  const plan = (now: NameView): Accepted | Refused => {
    if (now.sets.length === 0 || isDeepStrictEqual(now.sets, sets))
      return { ...NO_CHANGES, changes: swap(now.name, now.sets, []) };
    return rejected(`The marker ${now.name} has just been written. Run this again.`);
  };
  return { view, claims: (claimsIn(sets) ?? []).filter((claim) => isGoing(claim, undefined)), plan };
}

/** Plans a release, and writes it unless `dryRun`. A failure is part of the result, so that it stops no other. */
async function carryOut(records: ZoneRecords, release: Release, dryRun: boolean): Promise<Released> {
  const { view, claims } = release;
  let changes: readonly RecordChange[] = [];
  const plan: Release["plan"] = (now, ...rest) => {
    const result = release.plan(now, ...rest);
    // After a lost reply, the last plan finds nothing left to do.
    const changesRecords = result.kind === "accepted" && result.changes.length > 0 && !isMarkerName(now.name);
    if (changesRecords) changes = changesBetween(now, afterPlan(now, result));
    return result;
  };
  try {
    const result = dryRun ? plan(view, "plan", false) : (await records.apply(view.name, { plan })).plan;
    return { view, claims, changes, failure: result.kind === "refused" ? result.message : undefined };
  } catch (error) {
    return { view, claims, changes, failure: messageOf(error) };
  }
}

export async function releaseClaims(
  { records, views, nameless }: ListedZone,
  isGoing: IsGoing,
  { deleteRecords, dryRun }: { readonly deleteRecords: boolean; readonly dryRun: boolean },
): Promise<Released[]> {
  const affected = views.filter((view) => claimsOf(view).some((claim) => isGoing(claim, view.name)));
  // Each rests on a consistent read of its name, not on the listing.
  const found = await Promise.all([
    ...affected.map(async ({ name }) => releaseAt(await records.view(name), isGoing, deleteRecords)),
    ...[...nameless].map(async ([name, sets]) => releaseNameless(await records.view(name), sets, isGoing)),
  ]);
  const releases = found.filter(({ claims }) => claims.length > 0);
  // All at once, so that the names share batches.
  return Promise.all(releases.map((release) => carryOut(records, release, dryRun)));
}

/** The names of the markers that cannot be read. */
export function unreadableMarkers({ records, views, nameless }: ListedZone): string[] {
  return [
    ...views.filter(({ claims }) => !claims).map(({ name }) => markerName(name, records.zone.name)),
    ...[...nameless].filter(([, sets]) => !claimsIn(sets)).map(([name]) => name),
  ];
}
