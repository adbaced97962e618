// The watcher itself: it has each change in the cluster published, and makes a run whenever one is due.
import { setTimeout } from "node:timers/promises";
import { messageOf } from "../base/errors";
import { Follower } from "./follower";
import type { ComponentHosts } from "./hosts";
import type { Log } from "./log";
import type { Publisher } from "./publisher";
import type { Runner } from "./runner";
import { Schedule, type Job } from "./schedule";
import { Metrics, type Status } from "./status";

/** How often a failed write is tried again, and the history is read while something is unrecorded. */
const TICK_MS = 5000;
/** So that each host that the watcher is unsure of is read again within a minute. */
const TICKS_TO_RETRY = 10;

export class Loop implements Status {
  readonly metrics = new Metrics();
  private readonly schedule: Schedule;
  private followers: readonly Follower[] = [];
  private knownHosts?: ComponentHosts[];
  private trouble: string | undefined = "No run has succeeded yet.";
  private alarm = new AbortController();
  private ticks = 0;

  constructor(
    private readonly runner: Runner,
    private readonly log: Log,
    intervalMs: number,
  ) {
    this.schedule = new Schedule(intervalMs);
    runner.publishers.stirred = () => this.follow();
  }

  private get publishers(): Publisher[] {
    return [...this.runner.publishers.byComponent.values()];
  }

  private get isConnected(): boolean {
    return this.followers.every(({ connected }) => connected);
  }

  whyUnready(): string | undefined {
    return this.trouble ?? (this.isConnected ? undefined : "A watch on the cluster is down. See the log.");
  }

  /** It gives the same list until a round has ended. */
  hosts(): ComponentHosts[] {
    return (this.knownHosts ??= this.publishers.flatMap((publisher) => publisher.hosts() ?? []));
  }

  /** Has a follower for each publisher, and has each make a round. */
  private follow(): void {
    const earlier = new Map(this.followers.map((follower) => [follower.publisher, follower]));
    this.followers = this.publishers.map((one) => earlier.get(one) ?? new Follower(one, this.log.say, this.onRound));
    for (const follower of earlier.values()) if (!this.followers.includes(follower)) follower.stop();
    for (const follower of this.followers) follower.publish();
  }

  private readonly onRound = async (hasWritten: Promise<boolean>, changedAt?: number): Promise<void> => {
    try {
      if ((await hasWritten) && changedAt) this.metrics.delayed(performance.now() - changedAt);
    } catch (error) {
      this.log.say(`error: ${messageOf(error)}`);
      this.schedule.demand();
    }
    this.knownHosts = undefined;
    this.alarm.abort();
  };

  private async tick(): Promise<void> {
    const retries = ++this.ticks % TICKS_TO_RETRY === 0;
    for (const follower of this.followers) if (retries || follower.publisher.hasFailed) follower.publish(retries);
    // A deployment may have undone what is unrecorded, and a destroy must take it along.
    const { publishers } = this.runner;
    if (this.publishers.some((one) => one.need() !== "nothing")) publishers.heed(await publishers.history.latest());
    this.alarm.abort();
  }

  private async run(job: Job): Promise<void> {
    const startedAt = performance.now();
    this.log.say(
      job.records ? `Running${job.refresh ? ", with a refresh" : ""}.` : "Running a preview, to ask the program again.",
    );
    const outcome = await this.runner.run(job);
    const { result, reasons, events } = outcome;
    this.schedule.finished(job, result, startedAt, performance.now());
    if (result === "succeeded") {
      // Only an `up` that succeeds shows that all is well again.
      if (job.records) this.trouble = undefined;
      if (this.runner.unfinished || this.trouble) this.schedule.demand();
      if (!job.records) return this.log.ended("The preview ended", startedAt);
      if (job.changedAt && events.committedAt) this.metrics.delayed(events.committedAt - job.changedAt);
    }
    this.metrics.ran(result, [...events.statuses.values()]);
    if (result === "failed" && job.records) this.trouble = "The last run failed. See the log.";
    if (result === "outdated") this.trouble = `The watcher is outdated and applies nothing. ${reasons.join(" ")}`;
    this.log.outcome(outcome, startedAt);
  }

  /** Tells the schedule what the publishers need. */
  private plan(): void {
    const needs = this.publishers.map((publisher) => publisher.need());
    const need = (["run", "record"] as const).find((one) => needs.includes(one)) ?? "nothing";
    this.schedule.want(need, !this.isConnected || this.publishers.some(({ asks }) => asks), performance.now());
  }

  /** A run that has begun is finished first. */
  async until(stop: AbortSignal): Promise<void> {
    stop.addEventListener("abort", () => this.alarm.abort());
    const ticker = setInterval(() => void this.tick(), TICK_MS);
    try {
      while (!stop.aborted) {
        this.alarm = new AbortController();
        this.plan();
        const wait = this.schedule.dueAt() - performance.now();
        if (wait > 0) await setTimeout(wait, undefined, { signal: this.alarm.signal }).catch(() => {});
        else await this.run(this.schedule.take(performance.now()));
      }
    } finally {
      clearInterval(ticker);
      for (const follower of this.followers) follower.stop();
    }
  }
}
