// Follows the lists that a component last read.
import { ClusterClient } from "../kubernetes/discovery/client";
import type { ClusterList } from "../kubernetes/discovery/lister";
import type { Collection } from "../kubernetes/discovery/pages";
import { Informer } from "./informer";
import type { Current } from "./outlook";
import type { Briefing } from "./report";

export interface FollowerEvents {
  changed(): void;
  log(line: string): void;
}

export class Follower {
  private client?: ClusterClient;
  private informers = new Map<string, Informer>();

  constructor(private readonly events: FollowerEvents) {}

  get connected(): boolean {
    return [...this.informers.values()].every(({ connected }) => connected);
  }

  readonly current: Current = (listing) => this.informers.get(this.keyOf(listing))?.itemsAfter(listing.items);

  private keyOf({ path, labelSelector }: ClusterList): string {
    return JSON.stringify([this.client?.access.server, path, labelSelector]);
  }

  private inform(collection: Collection): Informer {
    const { changed, log } = this.events;
    return new Informer(() => this.client as ClusterClient, collection, {
      changed,
      restored: () => log(`Watching ${collection.path} again.`),
      lost: (reason) => log(`Lost the watch on ${collection.path}: ${reason}`),
    });
  }

  /** Watches that are still asked for go on undisturbed. */
  follow({ access, listings }: Pick<Briefing, "access" | "listings">): void {
    const earlier = this.informers;
    this.client = new ClusterClient(access);
    this.informers = new Map();
    for (const listing of listings) {
      const [key, { path, labelSelector }] = [this.keyOf(listing), listing];
      if (path === undefined || this.informers.has(key)) continue;
      this.informers.set(key, earlier.get(key) ?? this.inform({ path, labelSelector }));
    }
    for (const [key, informer] of earlier) if (!this.informers.has(key)) informer.stop();
  }

  stop(): void {
    for (const informer of this.informers.values()) informer.stop();
  }
}
