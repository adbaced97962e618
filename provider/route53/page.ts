// One stretch of a zone's listing, and what can be concluded from it.
import { canonicalName, unescapeName, wireName } from "../dns/name";
import type { ListedSet } from "../dns/record-set";
import type { RecordApi } from "./api";
import { fromWire } from "./wire";

/**
 * Route 53 sorts by reversed labels. Whether an escaped byte such as a wildcard's sorts as itself or as its escape
 * is not documented, so a position has a key for each, and a name is known to be absent only where both agree.
 */
export type Position = readonly [escaped: string, literal: string];

export function positionOf(name: string): Position {
  const key = `${wireName(name).slice(0, -1).split(".").reverse().join(".")}.`;
  return [key, unescapeName(key)];
}

export function isBefore(a: Position, b: Position): boolean {
  return a[0] < b[0] && a[1] < b[1];
}

const ZONE_START: Position = ["", ""];
const ZONE_END: Position = ["\uffff", "\uffff"];

export class Page {
  readonly from: Position;
  readonly until: Position;

  private constructor(
    /** The name that the listing started at; undefined for the start of the zone. */
    readonly start: string | undefined,
    /** The first name that is not all here; undefined at the end of the zone. */
    readonly next: string | undefined,
    readonly sets: ReadonlyMap<string, readonly ListedSet[]>,
    /** It took several responses, so it is no snapshot. */
    readonly stitched: boolean,
  ) {
    this.from = start === undefined ? ZONE_START : positionOf(start);
    this.until = next === undefined ? ZONE_END : positionOf(next);
  }

  /** Lists from a name on. That takes one request, unless the first name alone fills a response. */
  static async read(api: RecordApi, zoneId: string, start: string | undefined): Promise<Page> {
    const sets = new Map<string, ListedSet[]>();
    let cursor = start === undefined ? undefined : { name: wireName(start) };
    for (let responses = 1; ; responses++) {
      const response = await api.listRecordSets(zoneId, cursor);
      for (const set of response.sets) {
        const name = canonicalName(set.Name ?? "");
        sets.set(name, [...(sets.get(name) ?? []), fromWire(set)]);
      }
      const next = response.next && canonicalName(response.next.name);
      const [first] = sets.keys();
      if (next === undefined || (first !== undefined && next !== first)) {
        if (next !== undefined) sets.delete(next);
        return new Page(start, next, sets, responses > 1);
      }
      cursor = response.next;
    }
  }

  /** Whether this page says all there is to say about a name, be it that it has no sets. */
  covers(name: string, position: Position): boolean {
    return (
      name === this.start || this.sets.has(name) || (isBefore(this.from, position) && isBefore(position, this.until))
    );
  }

  at(name: string): readonly ListedSet[] {
    return this.sets.get(name) ?? [];
  }

  /** Where the following page should start: at the last name again, whose marker may have been cut off. */
  get resumeAt(): string | undefined {
    return this.sets.size > 1 ? [...this.sets.keys()].at(-1) : this.next;
  }
}
