// The net effect at one name, as a person reads it: each record set before and after.
import { sameSet, setKey, setsCollide, type RecordSet } from "../dns/record-set";
import { familyOf } from "../dns/record-type";
import { isSameOwner } from "../ownership/claim";
import { claimsOf } from "../ownership/marker-claims";
import type { NameView } from "../ownership/name-view";
import { isShared, isUnion, publishedBy, type Published } from "../ownership/published";
import { bareSet } from "./offline";
import { hasPlaceholder, hasVagueType } from "./placeholders";

export interface RecordChange {
  readonly action: "delete" | "update" | "create";
  readonly name: string;
  readonly before?: RecordSet;
  readonly after?: RecordSet;
  /** Several claims may contribute to the set. */
  readonly shared: boolean;
  readonly note?: string;
  /** `up` may do otherwise. The note says why. */
  readonly uncertain?: true;
}

/** The sets at a name, each with the claims that it comes from. */
function sidesOf(view: NameView): Map<string, Published> {
  const published = publishedBy(claimsOf(view));
  const sideOf = (set: RecordSet): Published => ({ set, claims: published.get(setKey(set))?.claims ?? [] });
  // A set whose type is vague may succeed any address, so it does not pass for the A set.
  return new Map(view.sets.map((set) => [setKey(set) + (hasVagueType(set) ? "?" : ""), sideOf(bareSet(set))]));
}

const actionOf = (before?: RecordSet, after?: RecordSet): RecordChange["action"] =>
  before ? (after ? "update" : "delete") : "create";

const isFallback = ({ claims }: Published): boolean => claims.length > 0 && claims.every(({ sets }) => !sets.length);

/** Whether one set takes the place of another that has a different key, as on a change of type or routing. */
function succeeds(next: Published, { set: old }: Published): boolean {
  const { set } = next;
  if (hasPlaceholder([old.type, set.type])) return true;
  if (isFallback(next) || familyOf(old.type) !== familyOf(set.type)) return false;
  const [a, b] = [old.routing?.setIdentifier, set.routing?.setIdentifier];
  if (hasPlaceholder([a, b])) return true;
  if (![old, set].some(hasVagueType)) return setsCollide(old, set);
  return a === b || a === undefined || b === undefined;
}

/** Of a change to a shared set, only the values that come or go. */
export function ownPart(change: RecordChange): RecordChange {
  const { before: old, after: next } = change;
  if (!change.shared || !old || !next || !isUnion(old) || !sameSet({ ...old, values: next.values }, next))
    return change;
  const only = (side: RecordSet, other: RecordSet): RecordSet | undefined => {
    const values = side.values?.filter((value) => !other.values?.includes(value));
    return values?.length ? { ...side, values } : undefined;
  };
  const [before, after] = [only(old, next), only(next, old)];
  return { ...change, action: actionOf(before, after), before, after };
}

function changeOf(name: string, old: Published | undefined, next: Published | undefined): RecordChange {
  const claimed = [old, next].flatMap((side) => (side?.claims.length ? side : []));
  const shared = claimed.length > 0 && claimed.every(isShared);
  return { action: actionOf(old?.set, next?.set), name, before: old?.set, after: next?.set, shared };
}

export function changesBetween(earlier: NameView, later: NameView): RecordChange[] {
  const [before, after] = [sidesOf(earlier), sidesOf(later)];
  const coming = [...after].filter(([key]) => !before.has(key)).map(([, next]) => next);
  const successors = new Set<Published>();
  const changes = [...before].flatMap(([key, old]) => {
    const same = after.get(key);
    if (same) return sameSet(old.set, same.set) ? [] : changeOf(earlier.name, old, same);
    const able = coming.filter((next) => succeeds(next, old));
    // A change of policy replaces several owners' sets at once, each by its own.
    const own = able.filter(({ claims }) => claims.some((claim) => old.claims.some((one) => isSameOwner(one, claim))));
    const heirs = own.length > 0 ? own : able;
    for (const heir of heirs) successors.add(heir);
    return (heirs.length > 0 ? heirs : [undefined]).map((next) => changeOf(earlier.name, old, next));
  });
  const created = coming.filter((next) => !successors.has(next));
  return [...changes, ...created.map((next) => changeOf(earlier.name, undefined, next))];
}
