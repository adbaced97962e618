// A whole hosted zone: every name with its marker.
import { isDeepStrictEqual } from "node:util";
import { RESERVED_LABEL } from "../dns/argument-schemas";
import type { ListedSet } from "../dns/record-set";
import type { Claim } from "../ownership/claim";
import { isMarkerName, markerName } from "../ownership/marker";
import { claimsIn, claimsOf, viewIn } from "../ownership/marker-claims";
import type { NameView } from "../ownership/name-view";
import type { ZoneRecords } from "./zone-records";

export type Listing = ReadonlyMap<string, readonly ListedSet[]>;

export interface ListedZone {
  readonly records: ZoneRecords;
  readonly listing: Listing;
  /**
   * Every name that has a record or a marker, with its `claims` unless that cannot be read.
   * Pages are no snapshot: read a name again before acting on it.
   */
  readonly views: readonly NameView[];
  /** The markers that are named by a hash and have no record, so that their own names cannot be told. */
  readonly nameless: Listing;
}

const HASHED_LABEL = new RegExp(`^${RESERVED_LABEL}-[0-9a-f]{32}$`);

/** The name that a marker at this name would be about, unless that is hidden in a hash. */
function markedName(marker: string, zoneName: string): string | undefined {
  const rest = marker.slice(marker.indexOf(".") + 1);
  return [rest, `*.${rest}`].find((name) => isMarkerName(marker) && markerName(name, zoneName) === marker);
}

function sortOut(records: ZoneRecords, listing: Listing): ListedZone {
  const { zone } = records;
  const names = new Set([...listing.keys()].map((name) => markedName(name, zone.name) ?? name));
  const isHashed = (name: string): boolean => HASHED_LABEL.test(name.replace(`.${zone.name}`, ""));
  const views = [...names]
    .filter((name) => !isHashed(name))
    .map((name) => {
      const view = viewIn({ zone, name }, (one) => listing.get(one));
      return { ...view, claims: claimsIn(view.markerSets), elsewhere: listing };
    });
  const markers = new Set(views.map((view) => view.markerName ?? markerName(view.name, zone.name)));
  return {
    records,
    listing,
    views,
    nameless: new Map([...listing].filter(([name]) => isHashed(name) && !markers.has(name))),
  };
}

/** The claims in all of a zone's markers. */
export function claimsInZone({ views, nameless }: ListedZone): Claim[] {
  return [...views.flatMap(claimsOf), ...[...nameless.values()].flatMap((sets) => claimsIn(sets) ?? [])];
}

/** `list` gives every set of the zone, and may be called twice. */
export async function listNames(records: ZoneRecords, list: () => Promise<Listing>): Promise<ListedZone> {
  const first = sortOut(records, await list());
  if (first.nameless.size === 0) return first;
  // Such a marker cannot be read together with its name. It is alone if it stays the same around a whole listing.
  const second = sortOut(records, await list());
  const nameless = new Map<string, readonly ListedSet[]>();
  for (const [name, sets] of first.nameless) {
    if (second.nameless.has(name) && isDeepStrictEqual((await records.view(name)).sets, sets)) nameless.set(name, sets);
  }
  return { ...second, nameless };
}
