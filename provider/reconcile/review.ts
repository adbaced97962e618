// What a deployment will do at one name, worked out by the planners that it will use, and with no network.
import { isDeepStrictEqual } from "node:util";
import type { RecordSet } from "../dns/record-set";
import { keeping, setsOf, slotsMeet, type Claim } from "../ownership/claim";
import { clash } from "../ownership/conflicts";
import { isInterim } from "../ownership/exchange";
import type { NameView } from "../ownership/name-view";
import { blockedRequest } from "../ownership/plan";
import { heirOf } from "../ownership/plan-release";
import { planRemove, type Unwritten } from "../ownership/plan-remove";
import { changesBetween, ownPart, WHILE_ALONE, type RecordChange } from "./changes";
import { isWithdrawn, keepsUnlisted, startOf, type Deployment, type Put } from "./deployment";
import { afterPlan, tryPut } from "./offline";
import { isUnlisted, labelledSet, unlistedSet } from "./placeholders";

export interface Reviewed {
  readonly changes: readonly RecordChange[];
  /** What `up` will refuse to publish. */
  readonly refused: readonly RecordSet[];
}

interface Played extends Reviewed {
  readonly end: NameView;
  /** Something may be in a record's way. */
  readonly mayBeRefused: boolean;
}

export const MAY_BE_UNCHANGED = "may be unchanged";
export const SEE_WARNING = "see its warning";
export const MAY_BE_REFUSED = "may be refused";
const BESIDE_PENDING = "beside what a pending record keeps";

/** Plans the creates and updates in this order, and then the deletes. */
function play(start: NameView, { name, going, staying }: Deployment, puts: readonly Put[]): Played {
  const declared = [...staying, ...puts.map(({ request: { want, ...claimant } }) => ({ ...claimant, ...want }))];
  const waiting = staying.filter((claim) => !isWithdrawn(claim)).map((claim) => heirOf({ ...claim, want: claim }));
  const unwritten: Unwritten[] = [];
  const refused: RecordSet[] = [];
  const unsure: RecordChange[] = [];
  let view = start;
  for (const { request, blocks, tag } of puts) {
    const { want, resource } = request;
    // Another resource of the run may clear the way, if state shows what is in it.
    const isRefused = tag?.kind === "refused" && (puts.length === 1 || tryPut(start, request).kind !== "refused");
    const others = declared.filter((other) => other.resource !== resource);
    const plan = isRefused ? undefined : tryPut(view, { ...request, declared: others });
    if (plan && plan.kind !== "refused") {
      view = afterPlan(view, plan);
      if (plan.kind === "accepted" && !isWithdrawn(want)) waiting.push(heirOf(request));
      continue;
    }
    // State alone does not prove a refusal: it may be stale, or hide what would let the record in.
    if (tag?.kind !== "refused" && !(tag?.kind === "doubtful" && tag.found)) {
      unsure.push(...setsOf(want).map((after) => ({ action: "create" as const, name, after, shared: !!want.shared })));
    } else if (!blocks) refused.push(...setsOf(want));
    if (blocks) {
      view = afterPlan(view, tryPut(view, blockedRequest(request)));
      waiting.push(heirOf(request));
    } else unwritten.push({ ...keeping(want), label: resource });
  }
  for (const claim of going) {
    view = afterPlan(view, planRemove(view, { ...claim, want: claim, waiting, unwritten }, "review"));
  }
  const changes = [...changesBetween(start, view).map(ownPart), ...unsure];
  return { end: view, changes, refused, mayBeRefused: unsure.length > 0 };
}

/** Whether another put may change what is in this one's way, where state does not show that. */
function swaysUnseen({ request: { want, adopt } }: Put, { request, tag }: Put): boolean {
  const isRefused = tag?.kind === "refused";
  if (isRefused && adopt) return true;
  // Another stack's fallback CNAME goes when an address comes, and comes when the last one goes.
  const mayMeetFallback = want.family === "A" && (want.shared ?? want.setIdentifier) !== undefined;
  return mayMeetFallback && request.want.family !== "A" && (isRefused ? want.sets.length > 0 : isWithdrawn(want));
}

/** What a pending record keeps may be a fallback, or a set under another identifier than its own. */
function touchesWhatIsKept({ puts, going, staying }: Deployment): boolean {
  if (staying.some(keepsUnlisted) && puts.some(({ request }) => request.want.fallback)) return true;
  const routings = [...staying, ...puts.map(({ request }) => request)].flatMap(({ routing }) => routing ?? []);
  return going.some(
    (claim) => keepsUnlisted(claim) && routings.some(({ setIdentifier }) => setIdentifier !== claim.setIdentifier),
  );
}

/** The uncertainties that arise between the resources at a name. */
function* uncertaintiesAmong(deployment: Deployment, start: NameView, played: Played): Generator<string> {
  const { claims, puts, going, staying, found } = deployment;
  if (played.mayBeRefused) yield MAY_BE_REFUSED;
  const outcome = ({ changes, refused }: Played): unknown => [new Set(changes), new Set(refused)];
  const isRace = (): boolean =>
    !isDeepStrictEqual(outcome(played), outcome(play(start, deployment, puts.toReversed()))) ||
    puts.some((one) => puts.some((other) => other !== one && swaysUnseen(other, one)));
  if (puts.length > 1 && isRace()) {
    yield "depends on which resource is written first";
  }
  // State does not say which of two rivals was written last, nor which of them a pending record has its sets from.
  const areRivals = (a: Claim, b: Claim): boolean =>
    a !== b && (keepsUnlisted(a) ? slotsMeet(a, b) : !!clash(a, b) && !isDeepStrictEqual(setsOf(a), setsOf(b)));
  // One that stays has been looked at, so with a single delete beside it the order is known.
  const isRetry =
    puts.length === 0 && going.length === 1 && claims.length === 2 && !claims.some(keepsUnlisted) && staying.length > 0;
  if (!isRetry && claims.some((a) => claims.some((b) => areRivals(a, b))))
    yield "several resources in state are about it";
  const tokens = found.flatMap((one) => one.found.tokens);
  if (tokens.some((token) => !claims.some((claim) => claim.token === token))) yield SEE_WARNING;
  if (touchesWhatIsKept(deployment)) yield BESIDE_PENDING;
  // What is left for a resource that fails is not needed where another stack's values keep the set answering.
  if (played.end.claims?.some((claim) => claim.shared && isInterim(claim))) yield WHILE_ALONE;
  // A fallback yields to any record at the name, and nothing has looked for those of others.
  const isVacated = start.sets.length > 0 && !played.end.claims?.some(({ sets }) => sets.length > 0);
  const fallsBack = [
    ...staying,
    ...going,
    ...(going.length > 0 || puts.length > 1 ? puts.map(({ request }) => request.want) : []),
  ];
  if (isVacated && played.changes.length > 0 && fallsBack.some(({ fallback }) => fallback)) {
    yield "a fallback yields to any other record";
  }
}

/** What an uncertainty is about, where the planners find nothing to change. */
function possibleChanges({ name, puts, going, note }: Deployment, deletesToo: boolean): RecordChange[] {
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
  return going.flatMap((claim) =>
    setsOf(claim).map((before): RecordChange => ({ action: "delete", name, before, shared: !!claim.shared })),
  );
}

/** Why placeholders leave a change uncertain. */
function uncertaintyAbout({ before, after }: RecordChange, start: NameView): string | undefined {
  if (before && isUnlisted(before)) return after ? MAY_BE_UNCHANGED : "if it has kept anything";
  if (before && after && isDeepStrictEqual(labelledSet(before), labelledSet(after))) return MAY_BE_UNCHANGED;
  return start.claims?.some(keepsUnlisted) ? BESIDE_PENDING : undefined;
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
