// A targeted run does not delete a record that an untargeted resource depends on, as any with `dependsOn` the
// component does, and it does not say so. The run after it has such a record withdraw its values instead.
import type { Remembered } from "../kubernetes/guard/remembered";
import type { Advice, Report } from "./report";
import { recordUrn } from "./targets";

export class PinnedRecords {
  /** By URN. They are kept through runs that fail, since the component forgets them at once. */
  private readonly dropped = new Map<string, Remembered>();
  private pinned = new Map<string, Remembered>();
  private hasRun = false;

  get waiting(): boolean {
    return this.pinned.size > 0;
  }

  answerTo({ component, dropped, inherited = [] }: Report): Advice {
    for (const record of this.hasRun ? dropped : [...inherited, ...dropped]) {
      this.dropped.set(recordUrn(component, record.child), record);
    }
    const own = (records: ReadonlyMap<string, Remembered>): Remembered[] =>
      [...records].filter(([urn, { child }]) => urn === recordUrn(component, child)).map(([, record]) => record);
    return { pinned: own(this.pinned), unsettled: own(this.dropped) };
  }

  /** Call it after a run that succeeded, with the URNs that it left unchanged. */
  ran(unchanged: ReadonlySet<string>): void {
    this.pinned = new Map([...this.dropped].filter(([urn]) => unchanged.has(urn)));
    this.dropped.clear();
    this.hasRun = true;
  }
}
