// What a deployment will do at one name, worked out by the planners that it will use, and with no network.
import { setsOf } from "../ownership/claim";
import type { RecordChange } from "./changes";
import { isWithdrawn, keepsUnlisted, startOf, type Deployment } from "./deployment";
import { unlistedSet } from "./placeholders";
import { play, type Reviewed } from "./rehearsal";
import { MAY_BE_UNCHANGED, uncertaintiesAmong, uncertaintyAbout } from "./uncertainty";

/** What an uncertainty is about, where the planners find nothing to change. */
function possibleChanges({ name, claims, puts, going, note }: Deployment, deletesToo: boolean): RecordChange[] {
  const updates = puts.flatMap(({ request: { want, routing }, tag }) => {
    const reroutes = routing !== undefined && going.some(keepsUnlisted);
    const restores = setsOf(want).length === 0 && (tag?.kind === "differs" || note !== undefined || reroutes);
    const sets = restores ? [unlistedSet(want, undefined, 0)] : setsOf(want);
    return sets.map((set): RecordChange => ({
      action: "update",
      name,
      before: set,
      after: set,
      shared: !!want.shared,
    }));
  });
  if (updates.length > 0 || !deletesToo) return updates;
  const withdrawing = claims.filter(({ token }) =>
    puts.some(({ request }) => request.token === token && isWithdrawn(request.want)),
  );
  return [...going, ...withdrawing].flatMap((claim) =>
    setsOf(claim).map((before): RecordChange => ({ action: "delete", name, before, shared: !!claim.shared })),
  );
}

export function review(deployment: Deployment): Reviewed {
  const { puts, note } = deployment;
  const start = startOf(deployment);
  const played = play(start, deployment, puts);
  const uncertainties = [...uncertaintiesAmong(deployment, start, played), ...deployment.uncertainties];
  // That one is said only of sets that look alike.
  const uncertainty = uncertainties.find((one) => one !== MAY_BE_UNCHANGED);
  const mayHideChanges = played.changes.length === 0 && uncertainties.length > 0;
  const listed = mayHideChanges ? possibleChanges(deployment, uncertainty !== undefined) : played.changes;
  const changes = listed.map((change): RecordChange => {
    const reason = uncertainty ?? uncertaintyAbout(change, start);
    return reason ? { ...change, note: reason, uncertain: true } : { note, ...change };
  });
  return { changes, refused: played.refused };
}
