// The stack's claims in a component's zones. They tell its records where its memory does not.
import { UserError } from "../../base/errors";
import { containsUnknown } from "../../dns/unknown";
import type { FoundClaim } from "../../kubernetes/guard/recall";
import { resourceHash } from "../../lifecycle/inputs";
import { RECORD_TYPE } from "../../lifecycle/state";
import { isSameOwner, urnHashOf, type Claim } from "../../ownership/claim";
import { decodeMarker, markerName } from "../../ownership/marker";
import type { CommonArgs } from "../record/common-args";
import { thisStack } from "../record/inputs";
import { isMocked, urnOf } from "../sdk/internals";
import type { ResolvedZone } from "./shared";
import type * as pulumi from "@pulumi/pulumi";

/** Gives a test of whether a claim is that of the component's child of some name. */
export function childrensClaims(component: pulumi.Resource, name: string): (claim: Claim, child: string) => boolean {
  const prefix = urnOf(component, RECORD_TYPE, `${name}/`);
  return (claim, child) => resourceHash(prefix + child) === urnHashOf(claim);
}

/** Lists each zone once. Undefined if a zone is not known yet, or cannot be read. */
export async function claimsIn(
  zones: readonly ResolvedZone[],
  owner: CommonArgs["owner"],
): Promise<FoundClaim[] | undefined> {
  if (isMocked()) return [];
  if (zones.some(({ zone }) => containsUnknown(zone))) return undefined;
  const stack = await thisStack(owner);
  const found = zones.map(async ({ zone, records }) => {
    const listing = await (await records()).listAll();
    return [...listing.keys()].flatMap((hostname) => {
      const reading = decodeMarker(listing.get(markerName(hostname, zone.name)) ?? []);
      const claims = reading.kind === "valid" ? reading.marker.claims : [];
      return claims.filter((claim) => isSameOwner(claim, stack)).map((claim) => ({ hostname, zone, claim }));
    });
  });
  try {
    return (await Promise.all(found)).flat();
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
