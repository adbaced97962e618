// The pages of one zone that this process has read, shared by all its resources.
import type { RecordApi } from "./api";
import type { Clock } from "../base/clock";
import { isBefore, Page, positionOf, type Position } from "./page";

interface Reading {
  readonly page: Page;
  /** The moment at which its request was sent. */
  readonly moment: number;
  readonly time: number;
}

const MAX_PAGES = 256;
/** So many names are looked up where they are before it seems worth listing the zone in order. */
const DIRECT_READS = 2;

export class PageCache {
  /** The newest first. */
  private readings: Reading[] = [];
  private readonly writtenAt = new Map<string, number>();
  private loading: Promise<Reading> | undefined;
  private moments = 0;
  private loads = 0;

  constructor(
    private readonly api: RecordApi,
    private readonly zoneId: string,
    private readonly clock: Clock,
  ) {}

  /** A moment later than every request sent so far, and earlier than any sent from now on. */
  now(): number {
    return ++this.moments;
  }

  /** Pages read so far no longer speak for these names. */
  invalidate(names: Iterable<string>): void {
    for (const name of names) this.writtenAt.set(name, this.now());
  }

  /** A page that was requested after `since` and covers `name`: if one response can, `companion` too. */
  async read(name: string, since: number, companion = name): Promise<Reading> {
    const [position, companionPosition] = [positionOf(name), positionOf(companion)];
    const after = Math.max(since, this.writtenAt.get(name) ?? 0, this.writtenAt.get(companion) ?? 0);
    const serves = ({ page }: Reading): boolean =>
      page.start === name || (page.covers(name, position) && page.covers(companion, companionPosition));
    for (let direct = false; ;) {
      const found = this.readings.find(serves);
      if (found && found.moment > after) return found;
      // One request at a time: the page on its way may be the one that we need.
      if (this.loading) {
        await this.loading;
        continue;
      }
      const start = direct ? name : found ? found.page.start : this.startFor(name, position);
      this.loading = this.load(start).finally(() => (this.loading = undefined));
      const loaded = await this.loading;
      if (serves(loaded)) return loaded;
      direct = true;
    }
  }

  /**
   * Pages that start wherever names happen to fall overlap, and leave gaps. Trying first the start of the gap that
   * a name is in lists the zone in order, at no more than twice the cost of either way alone.
   */
  private startFor(name: string, position: Position): string | undefined {
    const pages = this.readings.map(({ page }) => page);
    if (this.loads < DIRECT_READS || pages.some((page) => page.covers(name, position))) return name;
    const earlier = pages.filter((page) => !isBefore(position, page.until));
    return earlier.reduce<Page | undefined>(
      (last, page) => (last && !isBefore(last.until, page.until) ? last : page),
      undefined,
    )?.resumeAt;
  }

  private async load(start: string | undefined): Promise<Reading> {
    const [moment, time] = [this.now(), this.clock.now()];
    const page = await Page.read(this.api, this.zoneId, start);
    const within = (old: Page): boolean =>
      (old.start === start || isBefore(page.from, old.from)) &&
      (old.next === page.next || isBefore(old.until, page.until));
    const reading = { page, moment, time };
    this.readings = [reading, ...this.readings.filter((old) => !within(old.page))].slice(0, MAX_PAGES);
    this.loads++;
    return reading;
  }
}
