// The planner for delete. Like the one for create and update, it is pure.
import { setKey } from "../dns/record-set";
import { defined } from "../dns/schema";
import { isHeirOf, type Claim } from "./claim";
import { outcomeOf, swap, swapMarker } from "./converge";
import { holdingsOf, type NameView } from "./holdings";
import { claimsAt } from "./marker-claims";
import { NO_CHANGES, type Accepted, type Refused } from "./plan";
import { publishedBy, publishedFor } from "./published";

/** The claims without `released`. A pending claim of its owner that publishes nothing takes over what it did. */
function without(claims: readonly Claim[], released: Claim): Claim[] {
  const published = publishedBy(claims);
  const live = publishedFor(released, published).map(setKey);
  const heir = claims.findLast((claim) => isHeirOf(claim, released) && publishedFor(claim, published).length === 0);
  if (!heir || live.length === 0) return claims.filter((claim) => claim !== released);
  const { shared, fallback } = released;
  const sets = released.sets.filter((set) => live.includes(setKey(set)));
  return claims
    .filter((claim) => claim !== heir)
    .map((claim) => (claim === released ? defined({ ...heir, sets, shared, fallback }) : claim));
}

/** Plans the release of the claims with these tokens, and of the records that only they publish. */
export function planRelease(view: NameView, tokens: readonly string[], revision: string): Accepted | Refused {
  const stored = claimsAt(view);
  if ("kind" in stored) return stored;
  if (!stored.some(({ token }) => tokens.includes(token))) return NO_CHANGES;
  const before = holdingsOf(stored, view.sets);
  let claims = before.claims;
  for (const token of tokens) {
    const released = claims.find((claim) => claim.token === token);
    if (released) claims = without(claims, released);
  }
  const outcome = outcomeOf(view, { sets: view.sets, before, claims });
  const records = swap(view.name, view.sets, [...outcome.sets.values()]);
  return { ...NO_CHANGES, changes: [...records, ...swapMarker(view, outcome.claims, revision)] };
}
