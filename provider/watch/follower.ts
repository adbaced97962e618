// Follows the lists that a component last read, and has each change in them published.
import { setTimeout } from "node:timers/promises";
import { ClusterClient } from "../kubernetes/discovery/client";
import type { ClusterList } from "../kubernetes/discovery/lister";
import { Informer } from "./informer";
import type { Current } from "./outlook";
import type { Publisher } from "./publisher";
import type { Briefing } from "./report";

/** The events that belong together, such as an object and its status, share one derivation. */
const GATHER_MS = 50;

export class Follower {
  private briefing?: Briefing;
  private client!: ClusterClient;
  private informers = new Map<string, Informer>();
  /** When the oldest change that no round has taken was seen. */
  private changedAt?: number;
  /** What the next round is for, if one is wanted. */
  private next?: { retries: boolean };
  private working?: Promise<void>;

  /** @param onRound Is given each round as it begins. It must wait for it, and never fail. */
  constructor(
    readonly publisher: Publisher,
    private readonly say: (line: string) => void,
    private readonly onRound: (hasWritten: Promise<boolean>, changedAt?: number) => Promise<void>,
  ) {}

  get connected(): boolean {
    return [...this.informers.values()].every(({ connected }) => connected);
  }

  private keyOf({ path, labelSelector }: ClusterList): string {
    return JSON.stringify([this.client.access.server, path, labelSelector]);
  }

  private readonly current: Current = (listing) => this.informers.get(this.keyOf(listing))?.itemsAfter(listing.items);

  private readonly changed = (): void => {
    this.changedAt ??= performance.now();
    this.publisher.changed();
    this.publish();
  };

  /** Watches that are still asked for go on undisturbed. */
  private follow(briefing: Briefing): void {
    const { informers: earlier, changed, say } = this;
    this.briefing = briefing;
    this.client = new ClusterClient(briefing.access);
    this.informers = new Map();
    for (const listing of briefing.listings) {
      const [key, { path, labelSelector }] = [this.keyOf(listing), listing];
      if (path === undefined || this.informers.has(key)) continue;
      const informer = earlier.get(key) ?? new Informer(() => this.client, { path, labelSelector }, changed, say);
      this.informers.set(key, informer);
    }
    for (const [key, informer] of earlier) if (!this.informers.has(key)) informer.stop();
  }

  /** What changes during a round goes into the next. */
  publish(retries = false): void {
    if (this.briefing !== this.publisher.briefing) this.follow(this.publisher.briefing);
    this.next = { retries: retries || Boolean(this.next?.retries) };
    this.working ??= this.work();
  }

  private async work(): Promise<void> {
    while (this.next) {
      await setTimeout(GATHER_MS);
      const { next, changedAt } = this;
      this.next = this.changedAt = undefined;
      await this.onRound(this.publisher.publish(this.current, next.retries), changedAt);
    }
    this.working = undefined;
  }

  stop(): void {
    for (const informer of this.informers.values()) informer.stop();
  }
}
