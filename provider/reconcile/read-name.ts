// A swap guards only what was read consistently: records from one moment and a marker from another would pass it.
import { isDeepStrictEqual } from "node:util";
import { UserError } from "../base/errors";
import type { ListedSet } from "../dns/record-set";
import type { NameView, Place } from "../ownership/name-view";
import { markerName } from "../ownership/marker";
import { positionOf } from "../route53/page";
import type { PageCache } from "../route53/page-cache";

export interface Snapshot {
  readonly view: NameView;
  /** When its oldest part was requested. */
  readonly moment: number;
  readonly time: number;
}

const MAX_ROUNDS = 30;

/** A name's records and marker, from one response, or with the marker unchanged before and after the records. */
export async function readName(pages: PageCache, place: Place, since: number): Promise<Snapshot> {
  const { name, zone } = place;
  const marker = markerName(name, zone.name);
  const { page, moment, time } = await pages.read(name, since, marker);
  if (!page.stitched && page.covers(marker, positionOf(marker))) {
    return { view: { ...place, sets: page.at(name), markerSets: page.at(marker) }, moment, time };
  }
  let before = (await pages.read(marker, since)).page.at(marker);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const records = await pages.read(name, pages.now());
    const markerSets = (await pages.read(marker, pages.now())).page.at(marker);
    if (isDeepStrictEqual(before, markerSets)) {
      return {
        view: { ...place, sets: records.page.at(name), markerSets },
        moment: records.moment,
        time: records.time,
      };
    }
    before = markerSets;
  }
  throw new UserError(`${name} kept changing while it was read. Run again when the other writers are done.`);
}

/** The view, with what stands at these other names. */
export async function consult(
  pages: PageCache,
  view: NameView,
  names: readonly string[],
  since: number,
): Promise<NameView> {
  const elsewhere = new Map<string, readonly ListedSet[]>();
  for (const name of names.toSorted()) elsewhere.set(name, (await pages.read(name, since)).page.at(name));
  return { ...view, elsewhere };
}
