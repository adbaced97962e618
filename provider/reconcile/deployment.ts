// What a preview tells of one name, and what stands there by that account.
import type { RecordSet } from "../dns/record-set";
import { familyOf } from "../dns/record-type";
import { keeping, slotsMeet, type Claim, type Want } from "../ownership/claim";
import type { NameView, Place } from "../ownership/name-view";
import { adoptedOwner, type PutRequest } from "../ownership/plan";
import { afterPlan, asListed, nameWith, tryPut } from "./offline";
import { isUnlisted, unlistedSet } from "./placeholders";
import type { Found, Tag } from "./tag";

/** One resource's create or update. */
export interface Put {
  readonly request: PutRequest;
  /** A refusal leaves it blocked, and does not fail the run. */
  readonly blocks: boolean;
  /** What the preview learnt of it from the live zone. */
  readonly tag?: Tag;
}

export interface Deployment extends Place {
  /** The last written is last. */
  readonly claims: Claim[];
  /** The sets that unmanaged resources found. */
  readonly foreign: RecordSet[];
  /** What the preview found, each with the claim that it was looking for. */
  readonly found: { readonly by: Claim; readonly found: Found }[];
  readonly puts: Put[];
  /** The resources that go, and those that stay as they are. */
  readonly going: Claim[];
  readonly staying: (Claim & Pick<PutRequest, "routing">)[];
  /** Why `up` may do otherwise than the planners say here. */
  readonly uncertainties: string[];
  note?: string;
}

export const isWithdrawn = ({ pending, sets }: Want): boolean => !pending && sets.length === 0;
export const keepsUnlisted = ({ sets }: Want): boolean => sets.some(isUnlisted);

/** The name with one family of its types as the preview found it. */
function withFound(view: NameView, by: Claim, { sets, tokens, inherits }: Found): NameView {
  // A tag would list nothing if the marker had the resource's own claim in another family.
  const isCovered = ({ family, token }: Claim): boolean => family === by.family || token === by.token;
  const claims = (view.claims ?? [])
    .filter((claim) =>
      claim.owner === by.owner
        ? !isCovered(claim) || tokens.includes(claim.token)
        : !(inherits && slotsMeet(claim, by)),
    )
    .sort((a, b) => tokens.indexOf(a.token) - tokens.indexOf(b.token))
    // What state does not list is known now.
    .map((claim) => (claim.family === by.family && keepsUnlisted(claim) ? { ...claim, sets } : claim));
  return {
    ...view,
    claims: inherits ? [...claims, { ...by, sets, fallback: undefined }] : claims,
    sets: [...view.sets.filter(({ type }) => familyOf(type) !== by.family), ...sets.map(asListed)],
  };
}

/** The name with what a resource takes over already in its hands, where the preview does not list that. */
function withTaken(view: NameView, { request, tag }: Put, serial: number): NameView {
  const { want, adopt, token } = request;
  if (tag?.kind === "unchanged") return afterPlan(view, tryPut(view, { ...request, adopt: true }));
  if (!adopt || view.claims?.some((claim) => claim.token === token)) return view;
  const unlisted = (tag?.kind === "differs" || tag?.kind === "doubtful") && !tag.found;
  // A withdrawal always has a tag that says what it finds, unless the zone was not read.
  const untold = !tag && adoptedOwner(adopt) !== undefined && isWithdrawn(want);
  if (!unlisted && !untold) return view;
  const routing = want.sets[0]?.routing;
  const held = {
    ...keeping(want),
    shared: want.shared,
    pending: undefined,
    sets: [unlistedSet(want, routing, serial)],
  };
  return afterPlan(view, tryPut(view, { ...request, adopt: true, want: held }));
}

/** The name before the deployment. State gives the claims, and the zone holds what they publish, unless a tag objects. */
export function startOf({ zone, name, claims, foreign, found, puts }: Deployment): NameView {
  // A pending resource inherits only from one that is gone, so beside a record in its slot it has nothing.
  const listed = claims.filter((claim) => claim.sets.length > 0 && !keepsUnlisted(claim));
  const isHeir = (claim: Claim): boolean => keepsUnlisted(claim) && listed.some((other) => slotsMeet(other, claim));
  const stated = nameWith(
    { zone, name },
    claims.map((claim) => (isHeir(claim) ? { ...claim, sets: [] } : claim)),
    foreign,
  );
  const seen = found.reduce((view, each) => withFound(view, each.by, each.found), stated);
  return puts.reduce(withTaken, seen);
}
