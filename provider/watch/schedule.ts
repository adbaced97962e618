// When the next run is due. It has no timer of its own: every time is passed in, in milliseconds.

export const RESULTS = ["succeeded", "failed", "locked", "outdated"] as const;
export type Result = (typeof RESULTS)[number];

export interface Job {
  /** Whether to read the records back first, to repair drift. */
  readonly refresh: boolean;
  /** If not, it may be dropped where the cluster turns out to give the same records. */
  readonly needed: boolean;
  /** When the oldest change that it answers was seen. */
  readonly changedAt?: number;
}

/** A run waits for this much quiet, so that the parts of one rollout share it. */
const QUIET_MS = 100;
/** But no longer than this. It is also the least time from one run's start to the next one's. */
const PACE_MS = 1000;
/** A lock ends by itself. An outdated watcher needs a person, and each of its attempts runs the program. */
const LONGEST_BACK_OFF_MS = { failed: 60_000, locked: 10_000, outdated: 300_000 };

export class Schedule {
  private refreshAt = 0;
  private needed = false;
  private changes?: { readonly first: number; readonly last: number };
  private notBefore = 0;
  private setbacks = 0;

  constructor(private readonly intervalMs: number) {}

  changed(now: number): void {
    this.changes = { first: this.changes?.first ?? now, last: now };
  }

  /** Asks for a run whatever the cluster seems to hold. */
  demand(): void {
    this.needed = true;
  }

  dueAt(): number {
    const { changes } = this;
    const calmAt = changes ? Math.min(changes.last + QUIET_MS, changes.first + PACE_MS) : Infinity;
    return Math.max(this.notBefore, this.needed ? 0 : Math.min(calmAt, this.refreshAt));
  }

  /** What changes from here on is left for the next job. */
  take(now: number): Job {
    const refresh = now >= this.refreshAt;
    const job = { refresh, needed: refresh || this.needed, changedAt: this.changes?.first };
    this.needed = false;
    this.changes = undefined;
    return job;
  }

  /** Call it for a job that was run. Any result but success puts the job back. */
  finished(job: Job, result: Result, startedAt: number, now: number): void {
    if (result === "succeeded") {
      this.setbacks = 0;
      this.notBefore = startedAt + PACE_MS;
      if (job.refresh) this.refreshAt = now + this.intervalMs;
      return;
    }
    this.needed = true;
    this.notBefore = now + Math.min(LONGEST_BACK_OFF_MS[result], PACE_MS * 2 ** this.setbacks++);
    if (job.changedAt !== undefined) this.changes = { first: job.changedAt, last: now };
  }
}
