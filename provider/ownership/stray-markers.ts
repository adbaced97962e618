// external-dns's markers that match no record. Each is either left over, or named in a way that we were not told.
import type { ExternalDnsNaming } from "../dns/declaration";
import { isWildcard } from "../dns/name";
import type { ListedSet } from "../dns/record-set";
import { familyOf } from "../dns/record-type";
import type { Zone } from "../dns/zone";
import type { StrayMarker } from "./name-view";
import { externalDnsOwners, toolMarkersOf } from "./other-tools";

export function strayMarkers(
  zone: Zone,
  listing: ReadonlyMap<string, readonly ListedSet[]>,
  naming?: ExternalDnsNaming,
): StrayMarker[] {
  const all = [...listing].flatMap(([name, sets]) =>
    sets.flatMap((set) => externalDnsOwners(set).map((owner) => ({ name, set, owner }))),
  );
  if (all.length === 0) return [];
  const matching = [...listing].flatMap(([name, sets]) =>
    [...new Set(sets.map(({ type }) => familyOf(type)))]
      .flatMap((family) => toolMarkersOf({ zone, name, sets, markerSets: [], elsewhere: listing }, family, naming))
      .filter(({ tool, set, holds }) => tool === "external-dns" && holds.some((held) => held !== set)),
  );
  const matched = new Set(matching.map(({ set }) => set));
  const owners = new Set(matching.map(({ owner }) => owner));
  return all
    .filter(({ set }) => !matched.has(set))
    .map(({ name, owner }) => ({ name, owner, affixKnown: owners.has(owner) }));
}

/** Whether some prefix, suffix or wildcard replacement would make it the marker of a name's sets of one family. */
function couldMark({ name: marker, affixKnown }: StrayMarker, name: string, family: string): boolean {
  const [label = "", ...rest] = name.split(".");
  const parent = `.${rest.join(".")}`;
  if (!marker.endsWith(parent)) return false;
  const head = marker.slice(0, -parent.length);
  // Markers with no type in their names are about addresses.
  if (family !== "A" && !head.includes(family.toLowerCase())) return false;
  if (isWildcard(name)) return !affixKnown || !head.includes(".");
  const types = family === "A" ? ["", "a-", "aaaa-", "cname-"] : ["", `${family.toLowerCase()}-`];
  return !affixKnown && (head.endsWith(label) || types.some((type) => head.startsWith(type + label)));
}

/** Of the markers that could be a name's, the one that needs the least affix. */
export function likeliestMarker(strays: readonly StrayMarker[], name: string, family: string): StrayMarker | undefined {
  return strays.filter((stray) => couldMark(stray, name, family)).sort((a, b) => a.name.length - b.name.length)[0];
}
