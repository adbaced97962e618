// One collection, kept current by a list and the watches that go on from it. After any failure it is listed afresh.
import { setTimeout as sleep } from "node:timers/promises";
import { within } from "../base/deadlines";
import { messageOf } from "../base/errors";
import type { ClusterClient } from "../kubernetes/discovery/client";
import { DiscoveryError } from "../kubernetes/discovery/errors";
import { readCollection, slim, type Collection } from "../kubernetes/discovery/pages";
import { at, nameOf, namespaceOf, textAt } from "../kubernetes/objects/manifest";

/** The server is asked to end each watch after this long. One that outlives it is a dead connection. */
const WATCH_SECONDS = 300;
/** The next watch is opened with no pause. */
const SHORTEST_WATCH_MS = 1000;
const LONGEST_BACK_OFF_MS = 15_000;

const NOISE = ["resourceVersion", "lastHeartbeatTime"];

/** An object as text, less what changes when nothing has happened to it. */
export function essenceOf(manifest: unknown): string {
  // The items of a list may lack these two.
  const { kind, apiVersion, ...rest } = (manifest ?? {}) as Record<string, unknown>;
  return JSON.stringify(rest, (key, value: unknown) => (NOISE.includes(key) ? undefined : value));
}

export const keyOf = (object: unknown): string => `${String(namespaceOf(object))}/${String(nameOf(object))}`;

export class Informer {
  connected = false;
  private readonly stopping = new AbortController();
  private connection = new AbortController();
  private objects?: Map<string, unknown>;
  private resourceVersion = "";
  private outage?: { readonly status?: number };
  private failures = 0;

  /** @param client Asked for each connection, as a later run may bring newer credentials. */
  constructor(
    private readonly client: () => ClusterClient,
    private readonly collection: Collection,
    private readonly changed: () => void,
    private readonly say: (line: string) => void,
  ) {
    void this.follow(this.stopping.signal);
  }

  /** Undefined unless they are at least as new as these, which a run has read. */
  itemsAfter(read: readonly unknown[]): readonly unknown[] | undefined {
    const isNewer = (item: unknown): boolean =>
      Number(textAt(item, "metadata", "resourceVersion")) > Number(this.resourceVersion);
    return this.objects && !read.some(isNewer) ? [...this.objects.values()] : undefined;
  }

  stop(): void {
    this.stopping.abort();
    this.connection.abort();
  }

  private async follow(signal: AbortSignal): Promise<void> {
    const silent = (): Error => new Error("the connection went silent");
    while (!signal.aborted) {
      try {
        await this.list();
        while (!signal.aborted) await within((WATCH_SECONDS + 30) * 1000, () => this.watch(), silent);
      } catch (error) {
        this.connected = false;
        this.connection.abort();
        if (signal.aborted) return;
        this.report(error);
        const pause = Math.min(LONGEST_BACK_OFF_MS, 500 * 2 ** this.failures++);
        await sleep(pause, undefined, { signal }).catch(() => {});
      }
    }
  }

  /** Once for each outage, and again if the cluster's answer changes. */
  private report(error: unknown): void {
    const { reason, status } =
      error instanceof DiscoveryError ? error : { reason: messageOf(error), status: undefined };
    if (!this.outage || this.outage.status !== status) this.say(`Lost the watch on ${this.collection.path}: ${reason}`);
    this.outage = { status };
  }

  private async list(): Promise<void> {
    const found = await readCollection(this.client(), this.collection);
    if (found === undefined) throw new DiscoveryError("The cluster does not serve it.", 404);
    this.objects = new Map(found.items.map((item) => [keyOf(item), item]));
    this.resourceVersion = found.resourceVersion ?? "";
    this.changed();
  }

  private async watch(): Promise<void> {
    const { path, labelSelector } = this.collection;
    const query = new URLSearchParams({
      watch: "true",
      allowWatchBookmarks: "true",
      timeoutSeconds: String(WATCH_SECONDS),
      resourceVersion: this.resourceVersion,
      ...(labelSelector && { labelSelector }),
    });
    this.connection = new AbortController();
    const stream = await this.client().watch(`${path}?${query}`, this.connection.signal);
    const openedAt = performance.now();
    const hasLasted = (): boolean => performance.now() - openedAt > SHORTEST_WATCH_MS;
    if (this.outage) this.say(`Watching ${path} again.`);
    this.outage = undefined;
    this.connected = true;
    try {
      for await (const event of stream) this.apply(textAt(event, "type"), at(event, "object"));
    } finally {
      if (hasLasted()) this.failures = 0;
    }
    if (!hasLasted()) throw new Error("the server ended it at once");
  }

  private apply(type: string | undefined, object: unknown): void {
    if (type === undefined || type === "ERROR") throw new Error(textAt(object, "message") ?? "an event is malformed");
    this.resourceVersion = textAt(object, "metadata", "resourceVersion") ?? this.resourceVersion;
    if (type === "BOOKMARK") return;
    const before = this.objects?.get(keyOf(object));
    if (type === "DELETED") this.objects?.delete(keyOf(object));
    else this.objects?.set(keyOf(object), slim(object));
    if (type === "DELETED" || essenceOf(before) !== essenceOf(object)) this.changed();
  }
}
