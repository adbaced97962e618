// The watcher itself: it has each change in the cluster published, and makes a run whenever one is due.
import { setTimeout } from "node:timers/promises";
import { messageOf } from "../base/errors";
import { Follower } from "./follower";
import type { ComponentHosts } from "./hosts";
import type { Log } from "./log";
import { Metrics } from "./metrics";
import type { Publisher } from "./publisher";
import type { Briefing } from "./report";
import type { Runner } from "./runner";
import { Schedule, type Job } from "./schedule";
import type { Status } from "./status-server";

interface Followed {
  readonly component: string;
  readonly publisher: Publisher;
  readonly follower: Follower;
  access: Briefing["access"];
  /** When the oldest change that no round has taken was seen. */
  changedAt?: number;
  /** What the next round is for, if one is wanted. */
  next?: { retries: boolean };
  working?: Promise<void>;
}

/** The events that belong together, such as an object and its status, share one derivation. */
const GATHER_MS = 50;
/** How often a failed write is tried again, and the history is read while something is unrecorded. */
const TICK_MS = 5000;
/** So that each host that the watcher is unsure of is read again within a minute. */
const TICKS_TO_RETRY = 10;

export class Loop implements Status {
  private readonly schedule: Schedule;
  private readonly followed = new Map<string, Followed>();
  private readonly figures = new Metrics();
  private readonly listeners: (() => void)[] = [];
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
    runner.publishers.on("briefed", (component, briefing) => this.follow(component, briefing));
    runner.publishers.on("dropped", (component) => {
      this.followed.get(component)?.follower.stop();
      this.followed.delete(component);
    });
    runner.publishers.on("stirred", () => this.followed.forEach((one) => this.publish(one)));
  }

  private get isConnected(): boolean {
    return [...this.followed.values()].every(({ follower }) => follower.connected);
  }

  whyUnready(): string | undefined {
    return this.trouble ?? (this.isConnected ? undefined : "A watch on the cluster is down. See the log.");
  }

  metrics(): Promise<string> {
    return this.figures.text();
  }

  hosts(): ComponentHosts[] {
    this.knownHosts ??= [...this.followed.values()].flatMap(({ component, access, publisher }) => {
      const hosts = publisher.hosts();
      return hosts ? { component, access, hosts } : [];
    });
    return this.knownHosts;
  }

  /** It is called whenever `hosts` may give something else. */
  onHosts(listener: () => void): void {
    this.listeners.push(listener);
  }

  private follow(component: string, briefing: Briefing): void {
    const publisher = this.runner.publishers.byComponent.get(component) as Publisher;
    const changed = (): void => {
      followed.changedAt ??= performance.now();
      publisher.changed();
      this.publish(followed);
    };
    const followed: Followed = this.followed.get(component) ?? {
      ...{ component, publisher, access: briefing.access },
      follower: new Follower({ changed, log: this.log.say }),
    };
    this.followed.set(component, followed);
    followed.access = briefing.access;
    followed.follower.follow(briefing);
    this.publish(followed);
  }

  /** What changes during a round goes into the next. */
  private publish(followed: Followed, retries = false): void {
    followed.next = { retries: retries || Boolean(followed.next?.retries) };
    followed.working ??= this.work(followed);
  }

  private async work(followed: Followed): Promise<void> {
    const { component, publisher, follower } = followed;
    while (followed.next) {
      await setTimeout(GATHER_MS);
      const { next, changedAt } = followed;
      followed.next = followed.changedAt = undefined;
      const isRestrained = this.runner.publishers.isRestrained(component);
      try {
        const hasWritten = await publisher.publish(follower.current, { ...next, isRestrained });
        if (hasWritten && changedAt) this.figures.delayed((performance.now() - changedAt) / 1000);
      } catch (error) {
        this.log.say(`error: ${messageOf(error)}`);
        this.schedule.demand();
      }
      this.knownHosts = undefined;
      for (const listener of this.listeners) listener();
      this.alarm.abort();
    }
    followed.working = undefined;
  }

  private async tick(): Promise<void> {
    const retries = ++this.ticks % TICKS_TO_RETRY === 0;
    const all = [...this.followed.values()];
    for (const one of all) if (retries || one.publisher.hasFailed) this.publish(one, retries);
    // A deployment may have undone what is unrecorded, and a destroy must take it along.
    const { publishers } = this.runner;
    if (all.some(({ publisher }) => publisher.need() !== "nothing")) publishers.heed(await publishers.history.latest());
    this.alarm.abort();
  }

  private async run(job: Job): Promise<void> {
    const startedAt = performance.now();
    this.log.say(
      job.records ? `Running${job.refresh ? ", with a refresh" : ""}.` : "Running a preview, to ask the program again.",
    );
    const outcome = await (job.records ? this.runner.run(job.refresh, job.asks) : this.runner.ask());
    const { result, reasons, events } = outcome;
    this.schedule.finished(job, result, startedAt, performance.now());
    if (result === "succeeded") {
      this.trouble = job.records ? undefined : this.trouble;
      // Only an `up` that succeeds shows that all is well again.
      if (this.runner.unfinished || this.trouble) this.schedule.demand();
      if (!job.records)
        return this.log.say(`The preview ended after ${((performance.now() - startedAt) / 1000).toFixed(1)} s.`);
      if (job.changedAt && events.committedAt) this.figures.delayed((events.committedAt - job.changedAt) / 1000);
    }
    this.figures.ran(result, [...events.statuses.values()]);
    if (result === "failed" && job.records) this.trouble = "The last run failed. See the log.";
    if (result === "outdated") this.trouble = `The watcher is outdated and applies nothing. ${reasons.join(" ")}`;
    this.log.outcome(outcome, performance.now() - startedAt);
  }

  /** Tells the schedule what the publishers need. */
  private plan(): void {
    const publishers = [...this.followed.values()].map(({ publisher }) => publisher);
    const needs = publishers.map((publisher) => publisher.need());
    const need = (["run", "record"] as const).find((one) => needs.includes(one)) ?? "nothing";
    this.schedule.want(need, !this.isConnected || publishers.some(({ asks }) => asks), performance.now());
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
      for (const { follower } of this.followed.values()) follower.stop();
    }
  }
}
