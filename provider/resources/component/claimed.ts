// A component's children, as the markers tell them. A claim holds a hash of its resource's URN, and a child's name
// follows from what it publishes, so each claim in a zone can be tried against the names that it could have.
import * as pulumi from "@pulumi/pulumi";
import { UserError } from "../../base/errors";
import type { RecordSet } from "../../dns/record-set";
import { containsUnknown } from "../../dns/unknown";
import type { Zone } from "../../dns/zone";
import type { Remembered } from "../../kubernetes/deletions";
import { resourceHash } from "../../lifecycle/inputs";
import { RECORD_TYPE } from "../../lifecycle/state";
import type { Claim } from "../../ownership/claim";
import { decodeMarker, markerName } from "../../ownership/marker";
import { isMocked, peek } from "../runtime/sdk-internals";
import type { ResolvedZone } from "./shared";

export interface Claimed extends Remembered {
  readonly sets: readonly RecordSet[];
}

/** The children that could hold this claim. */
export type Candidates = (claim: Claim, hostname: string, zone: Zone) => Remembered[];

/** Lists each zone once. Undefined if a zone is not known yet, or cannot be read. */
export async function claimedChildren(
  component: pulumi.Resource,
  name: string,
  zones: readonly ResolvedZone[],
  candidates: Candidates,
): Promise<Claimed[] | undefined> {
  if (isMocked() || zones.some(({ zone }) => containsUnknown(zone))) return undefined;
  const prefix = String((await peek(pulumi.createUrn(`${name}/`, RECORD_TYPE, component))).value);
  const found = zones.map(async ({ zone, records }) => {
    const listing = await (await records()).listAll();
    return [...listing.keys()].flatMap((hostname) => {
      const reading = decodeMarker(listing.get(markerName(hostname, zone.name)) ?? []);
      return (reading.kind === "valid" ? reading.marker.claims : []).flatMap((claim) =>
        candidates(claim, hostname, zone)
          .filter(({ child }) => resourceHash(prefix + child) === claim.resource)
          .map((record) => ({ ...record, sets: claim.sets })),
      );
    });
  });
  try {
    return (await Promise.all(found)).flat();
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
