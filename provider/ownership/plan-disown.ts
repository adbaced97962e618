// The planner that removes claims and changes no record. Like the others, it is pure.
import { byKey, sameSet, setKey, setsCollide, type RecordSet } from "../dns/record-set";
import { isSameOwner, worthKeeping, type Claim } from "./claim";
import { swapMarker } from "./converge";
import { ownershipOf, withoutFallbacks, withSets, type NameView } from "./name-view";
import { claimsAt } from "./marker-claims";
import { NO_CHANGES, type Accepted, type Refused } from "./plan";
import { publishedBy, publishedFor } from "./published";
import { withTextAsClaimed } from "./text-boundaries";

/** Plans the removal of the claims with these tokens. What they publish stays, as nobody's. */
export function planDisown(read: NameView, tokens: readonly string[], revision: string): Accepted | Refused {
  const view = withTextAsClaimed(read);
  const stored = claimsAt(view);
  if ("kind" in stored) return stored;
  if (!stored.some(({ token }) => tokens.includes(token))) return NO_CHANGES;
  const { claims, published } = ownershipOf(stored, view.sets);
  const going = claims.filter(({ token }) => tokens.includes(token));
  const listed = byKey(view.sets);
  const kept = going.flatMap((claim) => publishedFor(claim, published)).flatMap((set) => listed.get(setKey(set)) ?? []);

  // Another owner's displaced set would return as drift, and its next `up` would overwrite a record that is to stay.
  const mayStay = (claim: Claim, set: RecordSet): boolean =>
    published.get(setKey(set))?.claims.includes(claim) === true ||
    going.some((other) => isSameOwner(other, claim)) ||
    kept.every((record) => sameSet(record, set) || !setsCollide(record, set));
  const staying = claims
    .filter((claim) => !going.includes(claim))
    .map((claim) => withSets(claim, (set) => mayStay(claim, set)));
  // So would a fallback that has been waiting for the name.
  const wasWaiting = !sameSet(publishedBy(staying).get("CNAME")?.set, listed.get("CNAME")) && kept.length > 0;
  const rest = worthKeeping(wasWaiting ? withoutFallbacks(staying) : staying);
  // A marker never stands alone. Whoever else it named finds the record gone, which it is.
  return {
    ...NO_CHANGES,
    changes: swapMarker(view, { claims: view.sets.length > 0 ? rest : [], sets: listed }, revision),
  };
}
