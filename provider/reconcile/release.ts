// The work of a release, name by name.
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../base/errors";
import type { Change, ListedSet } from "../dns/record-set";
import type { Claim } from "../ownership/claim";
import { swap } from "../ownership/converge";
import type { NameView } from "../ownership/name-view";
import { NO_CHANGES, type Accepted, type Refused } from "../ownership/plan";
import { planRelease } from "../ownership/plan-release";
import type { Planner, ZoneRecords } from "./zone-records";
import { claimsIn } from "./holders";
import type { ListedZone } from "./listing";
import { rejected } from "../ownership/refusals";
import { planDisown } from "../ownership/plan-disown";

type IsGoing = (claim: Claim, name: string | undefined) => boolean;

/** The work at one name. */
export interface Release extends Planner<Accepted | Refused> {
  readonly view: NameView;
  readonly claims: readonly Claim[];
}

/** A name is read again before it is written, and of the claims there by then, only those of the plan go. */
function releaseAt(view: NameView, isGoing: IsGoing, deleteRecords: boolean): Release {
  const claims = claimsIn(view.markerSets).filter((claim) => isGoing(claim, view.name));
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
  return { view, claims: claimsIn(sets).filter((claim) => isGoing(claim, undefined)), plan };
}

/** Each rests on a consistent read of its name, not on the listing. */
export async function releasesIn(
  { records, views, nameless }: ListedZone,
  isGoing: IsGoing,
  deleteRecords: boolean,
): Promise<Release[]> {
  const affected = views.filter((view) => releaseAt(view, isGoing, deleteRecords).claims.length > 0);
  const releases = await Promise.all([
    ...affected.map(async ({ name }) => releaseAt(await records.view(name), isGoing, deleteRecords)),
    ...[...nameless].map(async ([name, sets]) => releaseNameless(await records.view(name), sets, isGoing)),
  ]);
  return releases.filter(({ claims }) => claims.length > 0);
}

/** Writes a release, and gives what was written. A failure comes back as a refusal, so that it stops no other. */
export async function carryOut(records: ZoneRecords, release: Release): Promise<Accepted | Refused> {
  let written: readonly Change[] = [];
  const planner: Planner<Accepted | Refused> = {
    plan(...args) {
      const plan = release.plan(...args);
      // After a lost reply, the last plan finds nothing left to do.
      if (plan.kind === "accepted" && plan.changes.length > 0) written = plan.changes;
      return plan;
    },
  };
  try {
    const { plan } = await records.apply(release.view.name, planner);
    return plan.kind === "accepted" ? { ...plan, changes: written } : plan;
  } catch (error) {
    return rejected(messageOf(error));
  }
}
