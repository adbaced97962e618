// Follows what the components last read, and tells whether they would now derive anything else.
import { ClusterClient } from "../kubernetes/discovery/client";
import type { ClusterList } from "../kubernetes/discovery/lister";
import type { Collection } from "../kubernetes/discovery/pages";
import { digestOf, type Observation, type Report } from "./report";
import { Informer } from "./informer";

export interface FollowerEvents {
  changed(): void;
  /** The credentials or the lists that the program gave do not hold any more. A run brings the current ones. */
  needsRun(): void;
  log(line: string): void;
}

interface Followed {
  readonly observation: Observation;
  readonly client: ClusterClient;
  digest?: Promise<string>;
}

const keyOf = (component: string, { access }: Observation, { path, labelSelector }: ClusterList): string =>
  JSON.stringify([component, access.server, path, labelSelector]);

export class Follower {
  private followed = new Map<string, Followed>();
  private informers = new Map<string, Informer>();

  constructor(private readonly events: FollowerEvents) {}

  get connected(): boolean {
    return [...this.informers.values()].every(({ connected }) => connected);
  }

  private inform(component: string, collection: Collection): Informer {
    const { changed, needsRun, log } = this.events;
    const client = (): ClusterClient => (this.followed.get(component) as Followed).client;
    return new Informer(client, collection, {
      changed,
      restored: () => log(`Watching ${collection.path} again.`),
      lost(reason, status) {
        log(`Lost the watch on ${collection.path}: ${reason}`);
        if (status === 401 || status === 404) needsRun();
      },
    });
  }

  /** Takes the reports of a run that succeeded. Watches that they still ask for go on undisturbed. */
  follow(reports: readonly Report[]): void {
    const earlier = this.informers;
    this.informers = new Map();
    this.followed = new Map();
    for (const { component, observation } of reports) {
      if (observation === undefined) continue;
      this.followed.set(component, { observation, client: new ClusterClient(observation.access) });
      for (const listing of observation.listings) {
        const key = keyOf(component, observation, listing);
        const { path, labelSelector } = listing;
        if (path === undefined || this.informers.has(key)) continue;
        this.informers.set(key, earlier.get(key) ?? this.inform(component, { path, labelSelector }));
      }
    }
    for (const [key, informer] of earlier) if (!this.informers.has(key)) informer.stop();
  }

  stop(): void {
    this.follow([]);
  }

  /** It compares with what the program itself read, so a change during a run is neither lost nor applied twice. */
  async differs(): Promise<boolean> {
    for (const [component, followed] of this.followed) {
      const { observation } = followed;
      followed.digest ??= digestOf(observation);
      const now = await digestOf(observation, (one) => this.informers.get(keyOf(component, observation, one))?.items());
      if (now !== (await followed.digest)) return true;
    }
    return false;
  }
}
