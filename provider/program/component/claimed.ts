// The stack's claims in a component's zones. They tell its records where its memory does not.
import { UserError } from "../../base/errors";
import { isWithin } from "../../dns/name";
import type { RecordSet } from "../../dns/record-set";
import { containsUnknown } from "../../dns/unknown";
import type { FoundClaim } from "../../kubernetes/guard/recall";
import { resourceHash } from "../../lifecycle/inputs";
import { RECORD_TYPE } from "../../lifecycle/state";
import { isSameOwner, urnHashOf, type Claim } from "../../ownership/claim";
import { decodeMarker } from "../../ownership/marker";
import { viewIn } from "../../ownership/marker-claims";
import type { CommonArgs } from "../record/common-args";
import { thisStack } from "../record/inputs";
import { isMocked, urnOf } from "../sdk/internals";
import type { ResolvedZone } from "./shared";
import type * as pulumi from "@pulumi/pulumi";

type Markers = [hostname: string, sets: readonly RecordSet[]][];

/** Gives a test of whether a claim is that of the component's child of some name. */
export function childrensClaims(component: pulumi.Resource, name: string): (claim: Claim, child: string) => boolean {
  const prefix = urnOf(component, RECORD_TYPE, `${name}/`);
  return (claim, child) => resourceHash(prefix + child) === urnHashOf(claim);
}

/** The sets at the marker of each of these names or, given none, of every name in the zone. */
async function markersIn({ zone, records }: ResolvedZone, hostnames?: readonly string[]): Promise<Markers> {
  const names = hostnames?.filter((hostname) => isWithin(hostname, zone.name));
  if (names) return Promise.all(names.map(async (name) => [name, (await (await records()).view(name)).markerSets]));
  const listing = await (await records()).listAll();
  return [...listing.keys()].map((name) => [name, viewIn({ zone, name }, (one) => listing.get(one)).markerSets]);
}

/** Undefined if a zone is not known yet, or cannot be read. The stack may have just been given its `owner`. */
export async function claimsIn(
  zones: readonly ResolvedZone[],
  owner: CommonArgs["owner"],
  hostnames?: readonly string[],
): Promise<FoundClaim[] | undefined> {
  if (isMocked() || hostnames?.length === 0) return [];
  if (zones.some(({ zone }) => containsUnknown(zone))) return undefined;
  const authors = await Promise.all([thisStack(owner), thisStack(undefined)]);
  const isOurs = (claim: Claim): boolean => authors.some((author) => isSameOwner(claim, author));
  const found = zones.map(async (resolved) =>
    (await markersIn(resolved, hostnames)).flatMap(([hostname, sets]) => {
      const reading = decodeMarker(sets);
      const claims = reading.kind === "valid" ? reading.marker.claims : [];
      return claims.filter(isOurs).map((claim) => ({ hostname, zone: resolved.zone, claim }));
    }),
  );
  try {
    return (await Promise.all(found)).flat();
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
