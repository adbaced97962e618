// An interim claim waits for a resource that may never come. Nothing else would call the provider about it, so the
// resource that left it is updated in every run until it has gone. Each such update ends what nobody wants any more.
import { isSameResource, type Claim } from "../ownership/claim";
import { isInterim, isLeftBy, leftAfter } from "../ownership/interim";
import { claimsAt } from "../ownership/marker-claims";
import type { NameView } from "../ownership/name-view";
import type { Plan } from "../ownership/plan";
import { claimantOf } from "./inputs";
import type { Entry } from "./program";
import type { Outputs } from "./state";
import type { ZoneHints } from "./zone-hints";

/** Whether a write leaves an interim claim that no deployed resource will replace, or end with its own delete. */
export function awaitsSuccessor(plan: Plan, token: string, others: readonly Entry[]): boolean {
  const deployed = others.flatMap(({ outputs }) => (outputs ? claimantOf(outputs, "") : []));
  return leftAfter(plan, token).some((claim) => !deployed.some((other) => isSameResource(other, claim)));
}

/** Whether the resource has left an interim claim that no pending resource is waiting with. */
export function holdsInterimClaim(view: NameView, token: string): boolean {
  const claims = claimsAt(view);
  if ("kind" in claims) return false;
  const waiting = claims.filter((claim) => claim.pending && !isInterim(claim));
  const isAwaited = (left: Claim): boolean =>
    waiting.some((claim) => isSameResource(claim, left) && claim.family === left.family);
  return claims.some((claim) => isLeftBy(claim, token) && !isAwaited(claim));
}

/**
 * The resource as it stood in each place that it has moved from, and that still has its interim claim. Only its delete
 * may end those: an update does not hear of a successor at another name whose values are slow to come.
 */
export async function leftBehind(hints: ZoneHints, outputs: Outputs): Promise<Outputs[]> {
  const found: Outputs[] = [];
  for (const { name, ...place } of outputs.__state.vacated ?? []) {
    const there = { ...outputs, name, __state: { ...outputs.__state, ...place, written: undefined } };
    const view = await hints.viewOf(there);
    if (view && holdsInterimClaim(view, place.token)) found.push(there);
  }
  return found;
}
