import type { ListedSet, RecordSet } from "../dns/record-set";
import type { Claim } from "./claim";
import type { NameView, Place } from "./name-view";
import { decodeMarker, markerNames } from "./marker";
import type { Refused } from "./plan";
import { unreadableMarker } from "./refusals";

/** A name's view, from what stands at it and at the names where its marker may be. */
export function viewIn(place: Place, setsAt: (name: string) => readonly ListedSet[] | undefined): NameView {
  const sets = setsAt(place.name) ?? [];
  const [usual = "", other] = markerNames(place, sets);
  const markerName = other !== undefined && !setsAt(usual)?.length && setsAt(other)?.length ? other : undefined;
  return { ...place, sets, markerSets: setsAt(markerName ?? usual) ?? [], ...(markerName && { markerName }) };
}

/** The claims at a name, or the refusal to touch a marker that cannot be read. */
export function claimsAt(view: NameView): readonly Claim[] | Refused {
  if (view.claims) return view.claims;
  const reading = decodeMarker(view.markerSets);
  if (reading.kind === "absent") return [];
  return reading.kind === "valid" ? reading.marker.claims : unreadableMarker(view, reading);
}

/** The claims in a marker, if it can be read. */
export function claimsIn(markerSets: readonly RecordSet[]): readonly Claim[] | undefined {
  const reading = decodeMarker(markerSets);
  return reading.kind === "valid" ? reading.marker.claims : reading.kind === "absent" ? [] : undefined;
}

/** The claims at a name: none if its marker cannot be read. */
export const claimsOf = (view: NameView): readonly Claim[] => view.claims ?? claimsIn(view.markerSets) ?? [];
