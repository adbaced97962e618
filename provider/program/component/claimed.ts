// The stack's claims in a component's zones. They tell its records where its memory does not.
import type * as pulumi from "@pulumi/pulumi";
import { UserError } from "../../base/errors";
import { isWithin } from "../../dns/name";
import { containsUnknown } from "../../dns/unknown";
import type { FoundClaim } from "../../kubernetes/guard/recall";
import { resourceHash } from "../../lifecycle/inputs";
import { RECORD_TYPE } from "../../lifecycle/state";
import { isSameOwner, urnHashOf, type Claim } from "../../ownership/claim";
import { claimsOf, viewIn } from "../../ownership/marker-claims";
import type { NameView } from "../../ownership/name-view";
import type { CommonArgs } from "../record/common-args";
import { thisStack } from "../record/inputs";
import { isMocked, urnOf } from "../sdk/internals";
import type { ResolvedZone } from "./shared";

/** Gives a test of whether a claim is that of the component's child of some name. */
export function childrensClaims(component: pulumi.Resource, name: string): (claim: Claim, child: string) => boolean {
  const prefix = urnOf(component, RECORD_TYPE, `${name}/`);
  return (claim, child) => resourceHash(prefix + child) === urnHashOf(claim);
}

/** Each of these names or, given none, every name in the zone. */
async function viewsIn({ zone, records }: ResolvedZone, hostnames?: readonly string[]): Promise<NameView[]> {
  const names = hostnames?.filter((hostname) => isWithin(hostname, zone.name));
  if (names) return Promise.all(names.map(async (name) => (await records()).view(name)));
  const listing = await (await records()).listAll();
  return [...listing.keys()].map((name) => viewIn({ zone, name }, (one) => listing.get(one)));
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
  const found = zones.map(async (resolved) =>
    (await viewsIn(resolved, hostnames)).flatMap((view) =>
      claimsOf(view).map((claim) => ({ hostname: view.name, zone: resolved.zone, claim })),
    ),
  );
  const all = await Promise.all(found).catch((error: unknown) => {
    if (!(error instanceof UserError)) throw error;
  });
  return all?.flat().filter(({ claim }) => authors.some((author) => isSameOwner(claim, author)));
}
