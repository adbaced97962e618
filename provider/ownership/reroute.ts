// A new routing for values that stay, so that a cluster with no address can still be drained.
import { setsCollide, type RecordSet } from "../dns/record-set";
import { SAME_CHECK, type Routing } from "../dns/routing";
import { defined } from "../base/defined";
import { isSameResource, type Claim } from "./claim";
import type { Ownership } from "./name-view";

/** The set under another routing, unless Route 53 would refuse it so. */
export function withRouting(set: RecordSet, given: Routing): RecordSet | undefined {
  const keepsCheck = given.healthCheckId === SAME_CHECK;
  const routing = keepsCheck ? defined({ ...given, healthCheckId: set.routing?.healthCheckId }) : given;
  const unchecked = routing.failover === "PRIMARY" && !routing.healthCheckId && !set.alias;
  const single = routing.multivalue && (set.alias !== undefined || set.type === "CNAME");
  return unchecked || single ? undefined : { ...set, routing };
}

/** A claim's sets under a new routing. If any cannot take it, or would displace another's set, they all stay. */
export function rerouted(
  claim: Claim,
  routing: Routing | undefined,
  { claims, unclaimed }: Pick<Ownership, "claims" | "unclaimed">,
): readonly RecordSet[] {
  const beside = [...unclaimed, ...claims.flatMap((other) => (isSameResource(other, claim) ? [] : other.sets))];
  const sets = claim.sets.flatMap((set) => {
    if (!routing || set.routing?.setIdentifier !== routing.setIdentifier) return [set];
    const next = withRouting(set, routing);
    const rest = [...beside, ...claim.sets.filter((other) => other.routing?.setIdentifier !== routing.setIdentifier)];
    return next && !rest.some((other) => setsCollide(other, next)) ? [next] : [];
  });
  return sets.length === claim.sets.length ? sets : claim.sets;
}
