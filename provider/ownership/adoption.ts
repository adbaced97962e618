// What a resource may treat as its own although no claim of its own says so.
import { setKey, setsCollide, type RecordSet } from "../dns/record-set";
import { familyOf } from "../dns/record-type";
import { defined } from "../base/defined";
import { setsOf, slotsMeet, type Claim, type Want } from "./claim";
import type { ToolMarker } from "./other-tools";
import { canMerge, isUnion } from "./published";

/** The sets, among these, that a want could not be published beside. */
export function inTheWayOf(want: Want, sets: readonly RecordSet[]): RecordSet[] {
  return sets.filter((set) => setsOf(want).some((wanted) => setsCollide(wanted, set)));
}

/** Another owner's claim, less what `want` takes over. The rest stays theirs, so nothing has a gap. */
export function surrender(claim: Claim, want: Want): Claim {
  const sets = claim.sets.flatMap((set) => {
    if (familyOf(set.type) !== want.family || inTheWayOf(want, [set]).length === 0) return [set];
    const beside = claim.shared && want.shared && isUnion(set) && want.sets.find((wanted) => canMerge(wanted, set));
    const values = beside ? set.values?.filter((value) => !beside.values?.includes(value)) : undefined;
    return values?.length ? [{ ...set, values }] : [];
  });
  const ended = slotsMeet(claim, want) && { fallback: undefined, next: undefined };
  return defined({ ...claim, sets, ...ended });
}

/** The markers of the adopted owner that go: those of the sets being taken, and superseded ones that hold nothing. */
export function markersToRemove(markers: readonly ToolMarker[], from: string | undefined, want: Want): ToolMarker[] {
  return markers.filter(({ owner, ambiguous, holds, set }) => {
    if (owner !== from || ambiguous || setsOf(want).length === 0) return false;
    const records = holds.filter((held) => held !== set);
    const identifier = set.routing?.setIdentifier;
    if (records.length === 0) return identifier === undefined || identifier === want.setIdentifier;
    // A fallback takes the place of a CNAME only.
    const taken = (held: RecordSet): boolean =>
      want.fallback ? held.type === "CNAME" : familyOf(held.type) === want.family;
    return inTheWayOf(want, records).some(taken);
  });
}

/** The sets of one name with these markers' values taken out. */
export function withoutMarkers(sets: readonly RecordSet[], markers: readonly ToolMarker[]): RecordSet[] {
  return sets.flatMap((set) => {
    const going = markers.filter((marker) => marker.set === set).flatMap(({ values }) => values);
    if (going.length === 0) return [set];
    const values = set.values?.filter((value) => !going.includes(value)) ?? [];
    return values.length > 0 ? [defined({ type: set.type, ttl: set.ttl, routing: set.routing, values })] : [];
  });
}

/** The marker, among these, that holds a set. */
export function holderOf(set: RecordSet, markers: readonly ToolMarker[]): ToolMarker | undefined {
  return markers.find(({ holds }) => holds.some((held) => setKey(held) === setKey(set)));
}
