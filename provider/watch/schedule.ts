// When the next run is due. It has no timer of its own: every time is passed in, in milliseconds.

/** A run that only records can wait. One that changes the zone cannot. */
export type Need = "nothing" | "record" | "run";

export const RESULTS = ["succeeded", "failed", "locked", "outdated"] as const;
export type Result = (typeof RESULTS)[number];

export interface Job {
  /** Whether to ask the program again first, with a preview. That takes no lock. */
  readonly asks: boolean;
  /** Whether to make an `up`. */
  readonly records: boolean;
  /** Whether that is to read the records back, to repair drift. */
  readonly refresh: boolean;
  /** Since when a change has waited for it. */
  readonly changedAt?: number;
}

/** The parts of one rollout share a run. */
const QUIET_MS = 100;
/** The least time from one run's start to the next one's. */
const PACE_MS = 1000;
/** The rest after a run, before one that only records. A cause to ask the program that lasts is followed up as often. */
const REST_MS = 60_000;
/** A lock ends by itself. An outdated watcher needs a person, and each of its attempts runs the program. */
const LONGEST_BACK_OFF_MS = { failed: 60_000, locked: 10_000, outdated: 300_000 };

export class Schedule {
  private refreshAt = 0;
  private recordAt = 0;
  private askAt?: number;
  private need: Need = "nothing";
  private urgentSince?: number;
  private isDemanded = false;
  private notBefore = 0;
  private setbacks = 0;

  constructor(private readonly intervalMs: number) {}

  /** What is wanted as of now. A watch that is lost for less than a second asks nothing. */
  want(need: Need, asks: boolean, now: number): void {
    this.need = need;
    this.urgentSince = need === "run" ? (this.urgentSince ?? now) : undefined;
    this.askAt = asks ? (this.askAt ?? now + PACE_MS) : undefined;
  }

  /** Asks for a run whatever the cluster seems to hold. */
  demand(): void {
    this.isDemanded = true;
  }

  private runAt(): number {
    const urgentAt = (this.urgentSince ?? Infinity) + QUIET_MS;
    return Math.min(this.isDemanded ? 0 : urgentAt, this.need === "record" ? this.recordAt : Infinity, this.refreshAt);
  }

  dueAt(): number {
    return Math.max(this.notBefore, Math.min(this.runAt(), this.askAt ?? Infinity));
  }

  take(now: number): Job {
    const [asks, records] = [now >= (this.askAt ?? Infinity), now >= this.runAt()];
    const job = { asks, records, refresh: now >= this.refreshAt, changedAt: this.urgentSince };
    if (asks) this.askAt = now + REST_MS;
    if (records) [this.isDemanded, this.urgentSince] = [false, undefined];
    return job;
  }

  /** Any result but success puts the job back. */
  finished(job: Job, result: Result, startedAt: number, now: number): void {
    if (result === "succeeded") {
      this.setbacks = 0;
      this.notBefore = startedAt + PACE_MS;
      if (job.records) this.recordAt = now + REST_MS;
      if (job.refresh) this.refreshAt = now + this.intervalMs;
      return;
    }
    this.isDemanded ||= job.records;
    if (!job.records && this.askAt !== undefined) this.askAt = now;
    this.notBefore = now + Math.min(LONGEST_BACK_OFF_MS[result], PACE_MS * 2 ** this.setbacks++);
  }
}
