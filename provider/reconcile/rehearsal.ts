// A deployment at one name, played through the planners that it will use.
import type { RecordSet } from "../dns/record-set";
import { keeping, setsOf } from "../ownership/claim";
import type { NameView } from "../ownership/name-view";
import { blockedRequest } from "../ownership/plan";
import { heirOf } from "../ownership/plan-release";
import { planRemove, type Unwritten } from "../ownership/plan-remove";
import { changesBetween, ownPart, type RecordChange } from "./changes";
import { isWithdrawn, type Deployment, type Put } from "./deployment";
import { afterPlan, tryPut } from "./offline";

export interface Reviewed {
  readonly changes: readonly RecordChange[];
  /** What `up` will refuse to publish. */
  readonly refused: readonly RecordSet[];
}

export interface Played extends Reviewed {
  readonly end: NameView;
  /** Something may be in a record's way. */
  readonly mayBeRefused: boolean;
}

/** Plans the creates and updates in this order, and then the deletes. */
export function play(start: NameView, { name, going, staying }: Deployment, puts: readonly Put[]): Played {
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
