// The planner that ends claims, and the records that only they publish. Like the others, it is pure.
import { setsCollide, type RecordSet } from "../dns/record-set";
import { familyOf } from "../dns/record-type";
import type { Routing } from "../dns/routing";
import { defined } from "../base/defined";
import { isHeirOf, isSameOwner, keeping, maySucceed, slotsMeet, urnHashOf, type Claim } from "./claim";
import { unknownFieldConflict } from "./conflicts";
import { outcomeOf, sameClaims, swap, swapMarker } from "./converge";
import { leftFor } from "./interim";
import { ownershipOf, type NameView } from "./name-view";
import { claimsAt } from "./marker-claims";
import { adoptedOwner, NO_CHANGES, type Accepted, type PutRequest, type Refused } from "./plan";
import { nextWhilePending } from "./policy-change";
import { liveSetsOf, publishedBy, publishedFor } from "./published";
import { rerouted } from "./reroute";
import { withTextAsClaimed } from "./text-boundaries";

/** One of the program's other resources at a name. It can inherit even if the marker has no claim of its own yet. */
export interface Heir {
  readonly claim: Claim;
  /** See `PutRequest.routing`. */
  readonly routing?: Routing;
  /** It has had no values so far, so whatever its claim holds is only inherited or adopted. */
  readonly isBare?: boolean;
  /** It is to withdraw as soon as it is no longer blocked, and would then take an inherited record with it. */
  readonly withdraws?: boolean;
}

export function heirOf({ owner, resource, token, want, routing, written, adopt }: PutRequest): Heir {
  const claim = { owner, resource, token, ...keeping(want) };
  const isBare = written?.length === 0 || adoptedOwner(adopt) !== undefined;
  return { claim, routing, isBare, withdraws: !want.pending && want.sets.length === 0 };
}

/** The claims that could take over from `released`, the likeliest last. */
function candidates(others: readonly Claim[], released: Claim, waiting: readonly Heir[]): Claim[] {
  const isLast = ![...publishedBy(others).values()].some(
    ({ set, claims }) =>
      familyOf(set.type) === released.family && claims.some((claim) => isSameOwner(claim, released) && !claim.fallback),
  );
  const likeness = ({ claim, withdraws }: Heir): number =>
    withdraws ? -1 : Number(claim.setIdentifier === released.setIdentifier);
  const declared = waiting
    // The order in which resources were registered must not decide, as a preview need not have the same.
    .toSorted((a, b) => likeness(a) - likeness(b) || urnHashOf(a.claim).localeCompare(urnHashOf(b.claim)))
    .map(({ claim }) => claim)
    .filter((claim) => maySucceed(claim, released, isLast))
    .map((claim) => others.find(({ token }) => token === claim.token) ?? claim);
  const marked = others.filter((claim) => isHeirOf(claim, released, isLast));
  const isAlike = (claim: Claim): number => Number(slotsMeet(claim, released));
  return [...marked.sort((a, b) => isAlike(a) - isAlike(b)), ...declared.filter((claim) => claim.pending)];
}

/** The claims without `released`. A pending claim takes over those of its sets that it has none of the type of. */
function without(claims: readonly Claim[], released: Claim, waiting: readonly Heir[]): Claim[] {
  const published = publishedBy(claims);
  const others = claims.filter((claim) => claim !== released);
  const live = (claim: Claim): RecordSet[] => liveSetsOf(claim, published);
  if (publishedFor(released, published).length === 0) return others;
  const isBare = ({ token }: Claim): boolean => waiting.some((heir) => heir.isBare && heir.claim.token === token);
  // Nothing tells which of several shares a bare heir succeeds, so it keeps them all.
  const gathers = (claim: Claim): boolean => !!claim.shared && !!released.shared && isBare(claim);
  const hasItsOwn = (claim: Claim, going: RecordSet): boolean =>
    live(claim).some((set) => set.type === going.type && (!isBare(claim) || setsCollide(set, going)));
  const heirs = candidates(others, released, waiting).filter(
    (claim) => gathers(claim) || !live(released).some((going) => hasItsOwn(claim, going)),
  );
  const heir = heirs.findLast((claim) => claim.shared === released.shared || live(claim).length === 0);
  if (!heir) {
    // One claim cannot be both shared and not, so these sets wait beside the heir's own.
    const isDeclared = ({ token }: Claim): boolean => waiting.some(({ claim }) => claim.token === token);
    const apart = live(released).length > 0 ? heirs.findLast(isDeclared) : undefined;
    return apart ? [...others, leftFor(apart, released, live(released))] : others;
  }
  const { shared, fallback } = released;
  const parts = [released, heir].map((claim) => ({ ...claim, sets: live(claim), fallback: undefined }));
  const sets =
    gathers(heir) && live(heir).length > 0
      ? [...publishedBy(parts).values()].map(({ set }) => set)
      : [...live(heir), ...live(released)];
  const successor = defined({ ...heir, sets, shared, fallback });
  // These sets are all in effect already, so as the last written they displace nothing new.
  return [...others.filter((claim) => claim !== heir), successor];
}

/** Plans the release of the claims with these tokens, and of the records that only they publish. */
export function planRelease(
  listed: NameView,
  tokens: readonly string[],
  revision: string,
  waiting: readonly Heir[] = [],
  seal?: boolean,
): Accepted | Refused {
  const view = withTextAsClaimed(listed);
  const stored = claimsAt(view);
  if ("kind" in stored) return stored;
  if (!stored.some(({ token }) => tokens.includes(token))) return NO_CHANGES;
  const before = ownershipOf(stored, view.sets);
  let claims = before.claims;
  for (const token of tokens) {
    const released = claims.find((claim) => claim.token === token);
    if (released) claims = without(claims, released, waiting);
  }
  // A pending claim's routing applies to what it has inherited, and to sets that a released claim had held back.
  for (const { claim: heir, routing } of waiting) {
    const standing = { ...before, claims };
    claims = claims.map((claim) => {
      if (!claim.pending || claim.token !== heir.token || !routing) return claim;
      const next = nextWhilePending(claim, routing, standing);
      return defined({ ...claim, sets: rerouted(claim, routing, standing), next });
    });
  }
  const outcome = outcomeOf(view, { sets: view.sets, before, claims });
  const records = swap(view.name, view.sets, [...outcome.sets.values()]);
  const lossy = unknownFieldConflict(view, records);
  if (lossy) return lossy;
  if (records.length === 0 && sameClaims(stored, outcome.claims)) return { ...NO_CHANGES, outcome };
  return { ...NO_CHANGES, outcome, changes: [...records, ...swapMarker(view, outcome, revision, records, seal)] };
}
