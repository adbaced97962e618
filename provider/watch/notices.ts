// Which Kubernetes Events are due. It has no timer of its own: every time is passed in, in milliseconds.
import { listed } from "../kubernetes/warning";
import type { ComponentHosts, Host } from "./hosts";
import { nameIn } from "./targets";

/** What one Event says: the hosts of an object that have come to the same end. */
export interface Notice {
  readonly access: ComponentHosts["access"];
  readonly object: NonNullable<Host["object"]>;
  readonly type: "Normal" | "Warning";
  /** Such as `DnsBlocked`. */
  readonly reason: string;
  readonly message: string;
  readonly outcomes: readonly Outcome[];
}

interface Outcome extends Pick<Notice, "access" | "object"> {
  readonly component: string;
  readonly host: Host;
  dueAt: number;
}

const MINUTE = 60_000;
/** A cluster drops an Event after an hour. */
const RENEWAL_MS = 30 * MINUTE;
/** A host that waits for a run is no cause for alarm until the run is late. */
const WAITING_MS = 3 * MINUTE;
/** An object gets this many Events at once, and then one a minute. */
const BURST = 10;

const causeOf = ({ component, object, host }: Outcome): string =>
  JSON.stringify([component, object.uid, host.status, host.reason]);
const keyOf = (outcome: Outcome): string => causeOf(outcome) + outcome.host.hostname;
const placeOf = ({ object, host }: Outcome): string => `${object.uid} ${host.hostname}`;

function noticeOf(outcomes: readonly Outcome[]): Notice {
  const { component, access, object, host } = outcomes[0] as Outcome;
  const names = listed(outcomes.flatMap((outcome) => outcome.host.hostname || [])) || "this object";
  const verdict = host.status === "published" ? `published ${names}.` : `reports ${names} as ${host.status}.`;
  const message = `KubernetesDns "${nameIn(component)}" ${verdict} ${host.reason ?? ""}`.trim();
  const type = host.status === "published" ? "Normal" : "Warning";
  const reason = `Dns${host.status.replace(/^./, (first) => first.toUpperCase())}`;
  return { access, object, type, reason, message, outcomes };
}

/** Components often split a cluster's hosts between them, so what one publishes, the others may skip in silence. */
function withoutTaken(outcomes: readonly Outcome[]): Outcome[] {
  const published = outcomes.filter(({ host }) => host.status === "published");
  const publishers = new Map(published.map((outcome) => [placeOf(outcome), outcome.component]));
  const isTaken = (outcome: Outcome): boolean =>
    (publishers.get(placeOf(outcome)) ?? outcome.component) !== outcome.component;
  return outcomes.filter((outcome) => outcome.host.status !== "skipped" || !isTaken(outcome));
}

export class Notices {
  private outcomes: readonly Outcome[] = [];
  private known = new Map<string, Outcome>();
  private readonly components = new Set<string>();
  /** By an object's UID, when its whole burst is back. */
  private readonly restedAt = new Map<string, number>();
  /** By namespace, when it last got an Event. */
  private readonly servedAt = new Map<string, number>();

  private firstDue(component: string, { status }: Host, now: number): number {
    // What was published before the watcher started is no news.
    if (status === "published" && !this.components.has(component)) return Infinity;
    return status === "waiting" ? now + WAITING_MS : now;
  }

  /** Takes the hosts as they are now. An outcome that has passed before its Event was written gets none. */
  update(all: readonly ComponentHosts[], now: number): void {
    const current = all.flatMap(({ component, access, hosts }) =>
      hosts.flatMap((host) =>
        host.object ? { component, access, object: host.object, host, dueAt: this.firstDue(component, host, now) } : [],
      ),
    );
    this.outcomes = withoutTaken(current).map((one) => ({
      ...one,
      dueAt: this.known.get(keyOf(one))?.dueAt ?? one.dueAt,
    }));

    // While a component or a host is in doubt, what was last said of it stands.
    const present = new Set(all.map(({ component }) => component));
    const waiting = new Set(this.outcomes.filter(({ host }) => host.status === "waiting").map(placeOf));
    const standing = [...this.known.values()].filter((one) => !present.has(one.component) || waiting.has(placeOf(one)));
    this.known = new Map([...standing, ...this.outcomes].map((one) => [keyOf(one), one]));
    for (const { component } of all) this.components.add(component);
    for (const times of [this.restedAt, this.servedAt]) {
      for (const [key, time] of times) if (time < now - RENEWAL_MS) times.delete(key);
    }
  }

  /** The namespaces take turns, so that one's flood does not hold up what concerns another. */
  next(now: number): Notice | undefined {
    const hasRoom = ({ object }: Outcome): boolean =>
      (this.restedAt.get(object.uid) ?? now) <= now + (BURST - 1) * MINUTE;
    const served = ({ object }: Outcome): number => this.servedAt.get(object.namespace ?? "") ?? -1;
    const due = this.outcomes.filter((outcome) => outcome.dueAt <= now && hasRoom(outcome));
    const [first] = due.sort((a, b) => served(a) - served(b) || a.dueAt - b.dueAt);
    if (first === undefined) return undefined;
    const ofObject = due.filter(({ object }) => object.uid === first.object.uid);
    return noticeOf(ofObject.filter((outcome) => causeOf(outcome) === causeOf(first)));
  }

  /** Call it before the next `update`. */
  written({ object, type, outcomes }: Notice, now: number): void {
    for (const outcome of outcomes) outcome.dueAt = type === "Warning" ? now + RENEWAL_MS : Infinity;
    // Once a wait has been told, its end is news, whatever was said before it.
    const waits = new Set(outcomes.filter(({ host }) => host.status === "waiting").map(placeOf));
    for (const [key, one] of this.known)
      if (one.host.status !== "waiting" && waits.has(placeOf(one))) this.known.delete(key);
    this.restedAt.set(object.uid, Math.max(now, this.restedAt.get(object.uid) ?? now) + MINUTE);
    this.servedAt.set(object.namespace ?? "", now);
  }
}
