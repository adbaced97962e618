// Plain text says nothing of where its strings are cut, so it matches a listed value however that is cut. Quoted
// strings match only themselves.
import { setKey, type RecordSet } from "../dns/record-set";
import { isText, joinedTxt } from "../dns/txt";
import { valueSet } from "../dns/values";
import type { Want } from "./claim";
import { decodeMarker } from "./marker";
import type { NameView } from "./name-view";

function hasBoundaries({ type, values = [] }: RecordSet): boolean {
  return isText(type) && values.some((value) => value.startsWith('"'));
}

function valuesIn(wants: readonly Want[], key: string): string[] {
  return wants.flatMap(({ sets }) => sets).flatMap((set) => (setKey(set) === key ? (set.values ?? []) : []));
}

/** The view with its text spelled as the claims spell it, or else as `want` does. Values then compare as strings. */
export function withTextAsClaimed(view: NameView, want?: Want): NameView {
  if (!view.sets.some(hasBoundaries)) return view;
  const reading = decodeMarker(view.markerSets);
  const claims = reading.kind === "valid" ? reading.marker.claims : [];
  const sets = view.sets.map((set) => {
    if (!hasBoundaries(set)) return set;
    const sources = [claims, want ? [want] : []].map((wants) => valuesIn(wants, setKey(set)));
    const values = (set.values ?? []).map((value) => {
      const spellings = [value, joinedTxt(value)];
      return sources.flatMap((source) => spellings.filter((spelling) => source.includes(spelling)))[0] ?? value;
    });
    return { ...set, values: valueSet(values) };
  });
  return { ...view, sets };
}
