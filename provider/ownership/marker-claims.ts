import type { Claim } from "./claim";
import type { NameView } from "./name-view";
import { decodeMarker } from "./marker";
import type { Refused } from "./plan";
import { unreadableMarker } from "./refusals";

/** The claims at a name, or the refusal to touch a marker that cannot be read. */
export function claimsAt(view: NameView): readonly Claim[] | Refused {
  if (view.claims) return view.claims;
  const reading = decodeMarker(view.markerSets);
  if (reading.kind === "absent") return [];
  return reading.kind === "valid" ? reading.marker.claims : unreadableMarker(view, reading);
}
