// One collection, kept current by the client library's informer, which is started afresh after any failure.
import type { KubeConfig, KubernetesObject, ListWatch, Watch } from "@kubernetes/client-node" with {
  "resolution-mode": "import",
};
import { messageOf } from "../../base/errors";
import type { ClusterClient } from "../../kubernetes/discovery/client";
import { DiscoveryError } from "../../kubernetes/discovery/errors";
import type { KubernetesLibrary } from "../../kubernetes/discovery/library";
import { readCollection, slim, type Collection } from "../../kubernetes/discovery/pages";
import { essenceOf } from "../../kubernetes/discovery/report";
import { at, textAt } from "../../kubernetes/manifest";

export interface InformerEvents {
  changed(): void;
  /** Once for each outage, and again if the cluster's answer changes. */
  lost(reason: string, status: number | undefined): void;
  restored(): void;
}

/** The server is asked to end each watch after this long. One that outlives it is a dead connection. */
const WATCH_SECONDS = 300;
/** The library opens the next watch with no pause. */
const SHORTEST_WATCH_MS = 1000;
const LONGEST_BACK_OFF_MS = 15_000;

/** The library's view of a cluster, with discovery's credentials in place of its own reading of the kubeconfig. */
function configFor(library: KubernetesLibrary, client: ClusterClient, path: string): KubeConfig {
  const config = new library.KubeConfig();
  config.loadFromClusterAndUser({ name: "cluster", server: client.access.server, skipTLSVerify: false }, { name: "" });
  config.applyToHTTPSOptions = async (options) => void Object.assign(options, await client.watchOptions(path));
  return config;
}

export class Informer {
  private informer?: ListWatch<KubernetesObject>;
  private timer?: NodeJS.Timeout;
  private synced = false;
  private outage?: { readonly status?: number };
  private failures = 0;

  /** @param client Asked for each connection, as a later run may bring newer credentials. */
  constructor(
    private readonly library: KubernetesLibrary,
    private readonly client: () => ClusterClient,
    private readonly collection: Collection,
    private readonly events: InformerEvents,
  ) {
    this.start();
  }

  get connected(): boolean {
    return this.synced;
  }

  /** Undefined unless they are current. */
  items(): readonly unknown[] | undefined {
    return this.synced ? this.informer?.list() : undefined;
  }

  stop(): void {
    clearTimeout(this.timer);
    const { informer } = this;
    this.informer = undefined;
    this.synced = false;
    void informer?.stop();
  }

  private after(ms: number, action: () => void): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(action, ms);
  }

  private fail(error: unknown): void {
    const status = (at(error, "status") ?? at(error, "statusCode")) as number | undefined;
    const reason = error instanceof DiscoveryError ? error.reason : messageOf(error);
    const hint = at(error, "statusCode") === 403 ? ". Grant `watch` on it." : "";
    if (!this.outage || this.outage.status !== status) this.events.lost(reason + hint, status);
    this.outage = { status };
    this.stop();
    this.after(Math.min(LONGEST_BACK_OFF_MS, 500 * 2 ** this.failures++), () => this.start());
  }

  private opened(): void {
    if (this.outage) this.events.restored();
    this.outage = undefined;
    this.synced = true;
    this.events.changed();
  }

  private start(): void {
    const { path, labelSelector } = this.collection;
    const isCurrent = (): boolean => this.informer === informer;
    const fail = (error: unknown): void => void (isCurrent() && this.fail(error));

    const list = async (): Promise<{ items: KubernetesObject[]; metadata: { resourceVersion?: string } }> => {
      const found = await readCollection(this.client(), this.collection);
      if (found === undefined) throw new DiscoveryError("The cluster does not serve it.", 404);
      return { items: found.items as KubernetesObject[], metadata: { resourceVersion: found.resourceVersion } };
    };

    const watch: Watch["watch"] = async (_, query, apply, done) => {
      if (!isCurrent()) return new AbortController();
      const onEvent = (type: string, object: KubernetesObject): void => {
        // After an error such as an expired version, the library would go on asking for the same watch.
        if (type === "ERROR") return fail(new Error(textAt(object, "message")));
        const before = informer.get(object.metadata?.name ?? "", object.metadata?.namespace);
        apply(type, slim(object));
        if (type === "DELETED" || (type !== "BOOKMARK" && essenceOf(before) !== essenceOf(object)))
          this.events.changed();
      };
      this.after((WATCH_SECONDS + 30) * 1000, () => fail(new Error("the connection went silent")));
      const startedAt = performance.now();
      let ended = false;
      const onEnd = (error: unknown): void => {
        ended = true;
        if (!isCurrent()) return;
        const lasted = performance.now() - startedAt > SHORTEST_WATCH_MS;
        if (lasted) this.failures = 0;
        if (lasted && !error) done(null);
        else fail(error ?? new Error("the server ended it at once"));
      };
      const parameters = { ...query, allowWatchBookmarks: true, timeoutSeconds: WATCH_SECONDS };
      const connection = new this.library.Watch(configFor(this.library, this.client(), path));
      const request = await connection.watch(path, parameters, onEvent, onEnd).catch(onEnd);
      if (!isCurrent()) request?.abort();
      else if (!ended) this.opened();
      return request ?? new AbortController();
    };

    const informer = new this.library.ListWatch(path, { watch } as Watch, list, false, labelSelector);
    informer.on("error", fail);
    this.informer = informer;
    void informer.start();
  }
}
