// The watcher itself: wait until a run is due, see whether it is worth making, make it, and follow what it read.
import { setTimeout } from "node:timers/promises";
import { Follower } from "./follower";
import type { Log } from "./log";
import { Metrics } from "./metrics";
import type { Runner } from "./runner";
import { Schedule, type Job } from "./schedule";
import type { Status } from "./status-server";

export class Loop implements Status {
  private readonly schedule: Schedule;
  private readonly follower: Follower;
  private readonly figures = new Metrics();
  private trouble: string | undefined = "No run has succeeded yet.";
  private alarm = new AbortController();

  constructor(
    private readonly runner: Runner,
    private readonly log: Log,
    intervalMs: number,
  ) {
    this.schedule = new Schedule(intervalMs);
    this.follower = new Follower({
      changed: () => (this.schedule.changed(performance.now()), this.alarm.abort()),
      needsRun: () => (this.schedule.demand(), this.alarm.abort()),
      log: log.say,
    });
  }

  whyUnready(): string | undefined {
    return this.trouble ?? (this.follower.connected ? undefined : "A watch on the cluster is down. See the log.");
  }

  metrics(): Promise<string> {
    return this.figures.text();
  }

  private async sleep(ms: number): Promise<void> {
    this.alarm = new AbortController();
    await setTimeout(ms, undefined, { signal: this.alarm.signal }).catch(() => {});
  }

  private async run(job: Job): Promise<void> {
    const startedAt = performance.now();
    this.log.say(job.refresh ? "Running, with a refresh." : "Running.");
    const outcome = await this.runner.run(job.refresh);
    const { result, reasons, reports, events } = outcome;
    this.schedule.finished(job, result, startedAt, performance.now());
    this.figures.ran(result, [...events.statuses.values()]);
    if (result === "succeeded") {
      this.trouble = undefined;
      this.follower.follow(reports);
      if (this.runner.unfinished) this.schedule.demand();
      if (job.changedAt && events.committedAt) this.figures.delayed((events.committedAt - job.changedAt) / 1000);
    }
    if (result === "failed") this.trouble = "The last run failed. See the log.";
    if (result === "outdated") this.trouble = `The watcher is outdated and applies nothing. ${reasons.join(" ")}`;
    this.log.outcome(outcome, performance.now() - startedAt);
  }

  /** A run that has begun is finished first. */
  async until(stop: AbortSignal): Promise<void> {
    stop.addEventListener("abort", () => this.alarm.abort());
    try {
      while (!stop.aborted) {
        const wait = this.schedule.dueAt() - performance.now();
        if (wait > 0) await this.sleep(wait);
        else {
          const job = this.schedule.take(performance.now());
          const worthIt = job.needed || (await this.follower.differs());
          if (worthIt && !stop.aborted) await this.run(job);
        }
      }
    } finally {
      this.follower.stop();
    }
  }
}
