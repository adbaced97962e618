// `retainOnDelete`, or a killed create, leaves a claim that no resource will release. What it publishes stays. But once
// a later claim has displaced a set of its, that must not come back: the address may be a stranger's by then.
import type { RecordSet } from "../dns/record-set";
import { isSameResource, stackIdIn, urnHashOf, type Author, type Claim, type Claimant } from "./claim";
import { withSets, type NameView } from "./name-view";
import { liveSetsOf, publishedBy } from "./published";

export function mayBeRecorded(claim: Claim, recorded: NameView["recorded"]): boolean {
  return recorded?.some((id) => id === claim.token || id === urnHashOf(claim)) ?? true;
}

/**
 * The claims with a displaced set that are of the writer's stack, and of none of the `declared` resources.
 * One with no stack id may be another stack's, whose state is not to be had.
 */
export function displacedClaims(claims: readonly Claim[], writer: Claimant, declared: readonly Author[] = []): Claim[] {
  const stackId = stackIdIn(writer);
  const undeclared = claims.filter(
    (claim) =>
      stackId !== undefined &&
      stackIdIn(claim) === stackId &&
      claim.owner === writer.owner &&
      ![writer, ...declared].some((resource) => isSameResource(resource, claim)),
  );
  return undeclared.filter((claim) => liveSetsOf(claim, publishedBy(claims)).length < claim.sets.length);
}

/** The claims, less the displaced sets of those that the stack's state does not hold either. */
export function withoutAbandoned(
  claims: readonly Claim[],
  writer: Claimant,
  declared: readonly Author[] | undefined,
  recorded: NameView["recorded"],
): readonly Claim[] {
  const abandoned = displacedClaims(claims, writer, declared).filter((claim) => !mayBeRecorded(claim, recorded));
  const isLive = (claim: Claim, set: RecordSet): boolean => liveSetsOf(claim, publishedBy(claims)).includes(set);
  return claims.map((claim) => (abandoned.includes(claim) ? withSets(claim, (set) => isLive(claim, set)) : claim));
}
