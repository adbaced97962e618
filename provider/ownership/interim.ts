// An interim claim holds a set for a resource that has yet to write. It is a pending claim in that resource's name, which
// the resource replaces when it writes. Its token starts with that of the resource that left it, so the delete of
// either one ends it too.
import type { RecordSet } from "../dns/record-set";
import { defined } from "../base/defined";
import { isSameResource, type Claim, type Claimant, type Declared, type Slot } from "./claim";
import type { Plan, PutRequest } from "./plan";

const INTERIM = "-for-";

export function isInterim({ token }: Claimant): boolean {
  return token.includes(INTERIM);
}

/** Whether a claim is an interim one that the resource with this token has left. */
export function isLeftBy(claim: Claimant, token: string): boolean {
  return claim.token.startsWith(token + INTERIM);
}

/** The interim claims of the resource with this token that stand after a plan. */
export function leftAfter(plan: Plan, token: string): Claim[] {
  return plan.kind === "accepted" ? (plan.outcome?.claims ?? []).filter((claim) => isLeftBy(claim, token)) : [];
}

/** Whether a claim is an interim one that this resource has left, or that was left for it. */
export function isInterimOf(claim: Claimant, resource: Claimant): boolean {
  return isLeftBy(claim, resource.token) || (isInterim(claim) && isSameResource(claim, resource));
}

/** Whether the program has said nothing of a claim's resource. That is no evidence: its `apply` may have yet to run. */
export function isAbsent(claim: Claimant, { declared = [] }: PutRequest): boolean {
  return !declared.some((other) => isSameResource(other, claim));
}

/** An interim claim that `earlier` has left, as one of its replacement's. Any other claim stays as it is. */
export function passedOn(claim: Claim, earlier: Claimant | undefined, { token }: Claimant): Claim {
  const isLeft = earlier && earlier.token !== token && isLeftBy(claim, earlier.token);
  return isLeft ? { ...claim, token: token + claim.token.slice(earlier.token.length) } : claim;
}

/** An interim claim with no sets yet, from the resource with this token. */
export function interimClaim(
  token: string,
  { owner, resource }: Declared,
  { family, setIdentifier, contributor }: Slot,
): Claim {
  const claimant = { owner, resource, token: token + INTERIM + resource };
  return defined({ ...claimant, family, setIdentifier, contributor, sets: [], pending: true });
}

/** The sets of a released claim, as an interim claim for its heir. A release may be repeated, so it keeps such a token. */
export function leftFor(heir: Claim, released: Claim, sets: readonly RecordSet[]): Claim {
  const token = isInterim(released) ? released.token : `${released.token}${INTERIM}heir`;
  return defined({ ...interimClaim(released.token, heir, released), token, sets, shared: released.shared });
}
