// Merges the plans that arrive together into batches, and takes a failed batch apart.
import type { Clock } from "../base/clock";
import { wireName } from "../dns/name";
import { fitsOneBatch, sizeOf, type Change, type Size } from "../dns/record-set";
import type { RecordApi } from "./api";
import { isDenial, isRejection, Route53Error } from "./errors";
import { toWire } from "./wire";

export type Submission =
  | { readonly changeId: string }
  /** `suspected`: others were in the batch, so the error may not be about this plan. `unsent`: the zone is denied. */
  | { readonly error: unknown; readonly suspected: boolean; readonly unsent?: true };

interface Entry {
  readonly changes: readonly Change[];
  readonly names: ReadonlySet<string>;
  readonly size: Size;
  readonly alone: boolean;
  readonly comment?: string;
  readonly mayWriteZone?: () => Promise<boolean>;
  readonly settle: (submission: Submission) => void;
}

/** A batch goes when no plan has arrived for this long, since more are likely to be on their way from the engine. */
const QUIET_MS = 80;
/** With as many plans as were ever in hand, the engine has probably no free slot, and waiting gains nothing. */
const FULL_QUIET_MS = 10;
/** While plans keep arriving the engine is busy anyway, so this holds up only what depends on one of them. */
const LONGEST_WAIT_MS = 1000;
/** After so many denials, and no batch accepted, asking about the whole zone is cheaper than going on name by name. */
const MANY_DENIALS = 10;

/** Aliases after the aliases that they point to. */
function targetsFirst(aliases: readonly Change[]): Change[] {
  const ordered = new Set<Change>();
  const seen = new Set<Change>();
  const visit = (change: Change): void => {
    if (seen.has(change)) return;
    seen.add(change);
    aliases.filter(({ name }) => name === change.set.alias?.dnsName).forEach(visit);
    ordered.add(change);
  };
  aliases.forEach(visit);
  return [...ordered];
}

/** Route 53 checks each change against what the ones before it left, so deletes go first, and targets before aliases. */
function inBatchOrder(changes: readonly Change[]): Change[] {
  const some = (action: Change["action"], alias: boolean): Change[] =>
    changes.filter((change) => change.action === action && (change.set.alias !== undefined) === alias);
  return [
    ...targetsFirst(some("DELETE", true)).reverse(),
    ...some("DELETE", false),
    ...some("CREATE", false),
    ...targetsFirst(some("CREATE", true)),
  ];
}

function isMentioned({ names }: Entry, detail: string): boolean {
  return [...names].some((name) => detail.includes(`'${wireName(name)}`) || detail.includes(` ${wireName(name)}`));
}

export class Batcher {
  private queue: Entry[] = [];
  private running = false;
  private lastArrival = 0;
  private mostInHand = 0;
  private hasWritten = false;
  private denials = 0;
  private zoneDenial?: unknown;

  constructor(
    private readonly api: RecordApi,
    private readonly zoneId: string,
    private readonly clock: Clock,
  ) {}

  /** Sends one plan's changes, all or none; with others' unless `alone`. */
  submit(
    changes: readonly Change[],
    alone: boolean,
    comment?: string,
    mayWriteZone?: Entry["mayWriteZone"],
  ): Promise<Submission> {
    return new Promise((settle) => {
      const names = new Set(changes.map(({ name }) => name));
      const size = sizeOf(changes.map(({ set }) => set));
      this.queue.push({ changes, names, size, alone, comment, mayWriteZone, settle });
      this.lastArrival = this.clock.now();
      if (!this.running) void this.run();
    });
  }

  /** Route 53 takes one request for a zone at a time. */
  private async run(): Promise<void> {
    this.running = true;
    while (this.queue.length > 0) {
      await this.gather();
      const batch = this.take();
      await this.send(batch);
      this.mostInHand = Math.max(this.mostInHand, batch.length + this.queue.length);
    }
    this.running = false;
  }

  /** It counts from the end of the last batch too, so that its writers can be back with their next records. */
  private async gather(): Promise<void> {
    const start = this.clock.now();
    for (;;) {
      const quiet = this.queue.length === this.mostInHand ? FULL_QUIET_MS : QUIET_MS;
      const end = Math.min(Math.max(start, this.lastArrival) + quiet, start + LONGEST_WAIT_MS);
      const left = end - this.clock.now();
      if (left < 1) return;
      await this.clock.sleep(Math.min(left, FULL_QUIET_MS));
    }
  }

  /** The first plan in the queue, and as many more as fit and touch other names. */
  private take(): Entry[] {
    const batch: Entry[] = [];
    const names = new Set<string>();
    let size: Size = { elements: 0, characters: 0 };
    this.queue = this.queue.filter((entry) => {
      const total = {
        elements: size.elements + entry.size.elements,
        characters: size.characters + entry.size.characters,
      };
      const joins =
        !entry.alone && !batch[0]?.alone && fitsOneBatch(total) && ![...entry.names].some((name) => names.has(name));
      if (batch.length > 0 && !joins) return true;
      batch.push(entry);
      entry.names.forEach((name) => names.add(name));
      size = total;
      return false;
    });
    return batch;
  }

  private async send(batch: readonly Entry[]): Promise<void> {
    if (this.zoneDenial) {
      for (const entry of batch) entry.settle({ error: this.zoneDenial, suspected: false, unsent: true });
      return;
    }
    try {
      const changes = inBatchOrder(batch.flatMap((entry) => entry.changes)).map(toWire);
      const changeId = await this.api.changeRecordSets(this.zoneId, changes, batch[0]?.comment);
      this.hasWritten = true;
      for (const entry of batch) entry.settle({ changeId });
    } catch (error) {
      const suspectsZone = isDenial(error) && !this.hasWritten && ++this.denials === MANY_DENIALS;
      if (suspectsZone && (await batch[0]?.mayWriteZone?.().catch(() => true)) === false) this.zoneDenial = error;
      const hasCulprit = batch.length > 1 && error instanceof Route53Error && (isRejection(error) || isDenial(error));
      if (hasCulprit) return this.takeApart(batch, error);
      for (const entry of batch) entry.settle({ error, suspected: false });
    }
  }

  /** The plans that the error names go back to be read again. If it names none, halving finds the culprit. */
  private async takeApart(batch: readonly Entry[], error: Route53Error): Promise<void> {
    const rest = batch.filter((entry) => !isMentioned(entry, error.detail));
    for (const entry of batch) if (!rest.includes(entry)) entry.settle({ error, suspected: true });
    const half = rest.length === batch.length ? Math.ceil(rest.length / 2) : rest.length;
    for (const part of [rest.slice(0, half), rest.slice(half)]) if (part.length > 0) await this.send(part);
  }
}
