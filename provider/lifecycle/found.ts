// What a preview's tag may tell `diff` of the sets at a name.
import { setKey, type RecordSet } from "../dns/record-set";
import { familyOf } from "../dns/record-type";
import { isSameResource, type Claim } from "../ownership/claim";
import { ownershipOf, type NameView } from "../ownership/name-view";
import { adoptedOwner, type PutRequest } from "../ownership/plan";
import { publishedBy } from "../ownership/published";
import { claimsOf } from "../reconcile/holders";
import type { Found } from "../reconcile/tag";
import { CONTENT_KEYS, type Inputs } from "./inputs";

export const isOwn = (claim: Claim, request: PutRequest): boolean =>
  claim.token === request.token || isSameResource(claim, request);

/** State does not list what a pending or blocked resource keeps, so `diff` takes that to be all the sets in the tag. */
function keepsOtherwise(claim: Claim, view: NameView, mayBeBlocked: boolean): boolean {
  if (!claim.pending && !claim.shared && !mayBeBlocked) return false;
  const { unclaimed, unlisted } = ownershipOf(claimsOf(view), view.sets);
  const isItsFamily = ({ type }: RecordSet): boolean => familyOf(type) === claim.family;
  return !claim.sets.every(isItsFamily) || [...unclaimed, ...unlisted].some(isItsFamily);
}

/**
 * The name for a tag. There is none where it could hold a secret, this resource's or another contributor's, or where
 * one family of types does not tell enough.
 */
export function foundFor(inputs: Inputs, view: NameView, request: PutRequest, inherits = false): Found | undefined {
  const { want, owner, token, adopt } = request;
  const claims = claimsOf(view);
  const published = publishedBy(claims);
  const isOurs = (claim: Claim): boolean => claim.owner === owner || claim.token === token;
  const sources = (set: RecordSet): readonly Claim[] => published.get(setKey(set))?.claims ?? [];
  const family = view.sets.filter(({ type }) => familyOf(type) === want.family);
  const isAnothers = (claim: Claim): boolean => !!claim.shared && !isOwn(claim, request);
  const secret = inputs.__context.secrets?.some((key) => [...CONTENT_KEYS, "name", "whenEmpty"].includes(key));
  // Whether a fallback is published depends on the other families.
  const yields = family.length < view.sets.length && [want, ...claims].some(({ fallback }) => fallback);
  const changesFamily = claims.some((claim) => isOwn(claim, request) && claim.family !== want.family);
  if (secret || yields || changesFamily || family.some((set) => sources(set).some(isAnothers))) return undefined;
  if (claims.some((claim) => isOurs(claim) && keepsOtherwise(claim, view, !!inputs.onConflict))) return undefined;
  return {
    sets: family.filter((set) => sources(set).every((claim) => isOurs(claim) || claim.owner === adoptedOwner(adopt))),
    tokens: claims.filter((claim) => isOurs(claim) && claim.family === want.family).map((claim) => claim.token),
    inherits,
  };
}
