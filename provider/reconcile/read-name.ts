// A swap guards only what was read consistently: records from one moment and a marker from another would pass it.
import { isDeepStrictEqual } from "node:util";
import { UserError } from "../base/errors";
import type { ListedSet } from "../dns/record-set";
import type { NameView, Place } from "../ownership/name-view";
import { markerName, markerNames } from "../ownership/marker";
import { viewIn } from "../ownership/marker-claims";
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
  const usual = markerName(name, zone.name);
  const { page, moment, time } = await pages.read(name, since, usual);
  const covers = (marker: string): boolean => !page.stitched && page.covers(marker, positionOf(marker));
  let markers = markerNames(place, page.at(name));
  if (covers(usual) && (page.at(usual).length > 0 || markers.every(covers))) {
    return { view: viewIn(place, (one) => page.at(one)), moment, time };
  }
  let before = await setsAt(pages, markers, since);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const records = await pages.read(name, pages.now());
    const sets = records.page.at(name);
    markers = markerNames(place, sets);
    const after = await setsAt(pages, markers, pages.now());
    if (isDeepStrictEqual(before, after)) {
      const view = viewIn(place, (one) => (one === name ? sets : after.get(one)));
      return { view, moment: records.moment, time: records.time };
    }
    before = after;
  }
  throw new UserError(`${name} kept changing while it was read. Run again when the other writers are done.`);
}

async function setsAt(
  pages: PageCache,
  names: readonly string[],
  since: number,
): Promise<Map<string, readonly ListedSet[]>> {
  const found = new Map<string, readonly ListedSet[]>();
  for (const name of names.toSorted()) found.set(name, (await pages.read(name, since)).page.at(name));
  return found;
}

/** The view, with what stands at these other names. */
export async function consult(
  pages: PageCache,
  view: NameView,
  names: readonly string[],
  since: number,
): Promise<NameView> {
  return { ...view, elsewhere: await setsAt(pages, names, since) };
}
