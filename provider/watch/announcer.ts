// Tells the team that owns an object what became of its hosts, with Kubernetes Events. Publishing never waits for it.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { ClusterClient } from "../kubernetes/discovery/client";
import { ClusterUnreachable, DiscoveryError } from "../kubernetes/discovery/errors";
import type { ComponentHosts } from "./hosts";
import { Notices, type Notice } from "./notices";

const REPORTER = "kube-route53";
/** How long to pause after each way that a turn can end. The first makes it five Events a second at most. */
const PAUSE_MS = { written: 200, idle: 1000, failed: 10_000 };
/** Going through all hosts takes time that publishing needs, so it is done no more often than this. */
const UPDATE_MS = 5000;
const TIMEOUT_SECONDS = 10;

/** A warning is renewed by a new Event, not by a patch, so that the right to create is all that it takes. */
function eventOf({ object, type, reason, message }: Notice): object {
  const time = new Date().toISOString();
  return {
    metadata: { name: `${REPORTER}.${randomUUID()}` },
    involvedObject: object,
    type,
    reason,
    message,
    source: { component: REPORTER },
    firstTimestamp: time,
    lastTimestamp: time,
    count: 1,
  };
}

export class Announcer {
  private readonly notices = new Notices();
  private readonly clients = new WeakMap<Notice["access"], ClusterClient>();
  /** The statuses of the refusals that the log has had. */
  private readonly refusals = new Set<number | undefined>();
  private known?: readonly ComponentHosts[];
  private updatedAt = -Infinity;

  constructor(private readonly say: (line: string) => void) {}

  /** False where it is worth trying again soon. */
  private async write(notice: Notice): Promise<boolean> {
    const { access, object } = notice;
    const client = this.clients.get(access) ?? new ClusterClient(access, TIMEOUT_SECONDS);
    this.clients.set(access, client);
    try {
      await client.create(`/api/v1/namespaces/${object.namespace ?? "default"}/events`, eventOf(notice));
    } catch (error) {
      if (!(error instanceof DiscoveryError)) throw error;
      // The watches meet these too, and the log has it from them.
      if (error instanceof ClusterUnreachable || (error.status ?? 401) === 401) return false;
      if (!this.refusals.has(error.status)) {
        this.say(`warning: An Event could not be written. Records are published all the same. ${error.reason}`);
      }
      this.refusals.add(error.status);
    }
    return true;
  }

  private async turn(hosts: () => readonly ComponentHosts[]): Promise<keyof typeof PAUSE_MS> {
    const now = performance.now();
    if (now >= this.updatedAt + UPDATE_MS && hosts() !== this.known) {
      [this.known, this.updatedAt] = [hosts(), now];
      this.notices.update(this.known, now);
    }
    const notice = this.notices.next(now);
    if (notice === undefined) return "idle";
    if (!(await this.write(notice))) return "failed";
    this.notices.written(notice, performance.now());
    return "written";
  }

  /** @param hosts Gives the same list while nothing has changed. */
  async until(signal: AbortSignal, hosts: () => readonly ComponentHosts[]): Promise<void> {
    while (!signal.aborted) await sleep(PAUSE_MS[await this.turn(hosts)], undefined, { signal }).catch(() => {});
  }
}
