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
import type { CommonArgs } from "../record/common-args";
import { defaultOwner } from "../record/inputs";
import { isMocked, peek } from "../runtime/sdk-internals";
import type { Past } from "./memory";
import type { ResolvedZone } from "./shared";

export interface Claimed extends Remembered {
  readonly sets: readonly RecordSet[];
}

/** The children that could hold this claim. */
export type Candidates = (claim: Claim, hostname: string, zone: Zone) => Remembered[];

/** The component whose children are looked for. */
export interface Searcher {
  readonly component: pulumi.Resource;
  readonly name: string;
  readonly args: Pick<CommonArgs, "owner">;
  readonly past: Past;
}

/**
 * A stack of the same name in another backend has the same URNs, so only the owner tells its claims from ours. But where
 * a component that has had a run finds none of its owner, and has no memory, it is the owner that has changed.
 */
async function ofOwner<T extends { owner: string }>(found: T[], { args, past }: Searcher): Promise<T[]> {
  const owner = (await peek(args.owner)).value ?? defaultOwner();
  const own = found.filter((claim) => claim.owner === owner);
  return own.length > 0 || past.kind === "new" || past.kind === "recorded" ? own : found;
}

/** Lists each zone once. Undefined if a zone is not known yet, or cannot be read. */
export async function claimedChildren(
  searcher: Searcher,
  zones: readonly ResolvedZone[],
  candidates: Candidates,
): Promise<Claimed[] | undefined> {
  if (isMocked() || zones.some(({ zone }) => containsUnknown(zone))) return undefined;
  const { component, name } = searcher;
  const prefix = String((await peek(pulumi.createUrn(`${name}/`, RECORD_TYPE, component))).value);
  const found = zones.map(async ({ zone, records }) => {
    const listing = await (await records()).listAll();
    return [...listing.keys()].flatMap((hostname) => {
      const reading = decodeMarker(listing.get(markerName(hostname, zone.name)) ?? []);
      return (reading.kind === "valid" ? reading.marker.claims : []).flatMap((claim) =>
        candidates(claim, hostname, zone)
          .filter(({ child }) => resourceHash(prefix + child) === claim.resource)
          .map((record) => ({ owner: claim.owner, record: { ...record, sets: claim.sets } })),
      );
    });
  });
  try {
    return (await ofOwner((await Promise.all(found)).flat(), searcher)).map(({ record }) => record);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
