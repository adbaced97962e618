// What `--listen` serves: probes, figures for Prometheus, and the hosts.
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { Counter, Gauge, Histogram, Registry } from "prom-client";
import { messageOf, UserError } from "../base/errors";
import { inertJson } from "../base/json";
import type { RecordStatus } from "../lifecycle/status";
import type { ComponentHosts } from "./hosts";
import { RESULTS, type Result } from "./schedule";
import { nameIn } from "./targets";

export interface Address {
  /** Default: every interface. */
  readonly host?: string;
  readonly port: number;
}

export interface Status {
  readonly metrics: Metrics;
  /** Anyone who reaches the port can read it, so it repeats no error. */
  whyUnready(): string | undefined;
  hosts(): readonly ComponentHosts[];
}

const TEXT = "text/plain; version=0.0.4; charset=utf-8";
const STATUSES: readonly RecordStatus[] = ["published", "pending", "withdrawn", "unmanaged", "blocked"];

export class Metrics {
  private readonly registry = new Registry();
  private readonly runs = new Counter({ ...this.named("runs_total", "Runs, by result."), labelNames: ["result"] });
  private readonly lastSuccess = new Gauge(this.named("last_success_timestamp_seconds", "When a run last succeeded."));
  private readonly delays = new Histogram({
    ...this.named("delay_seconds", "From a change in the cluster to its last write in Route 53."),
    buckets: [0.25, 0.5, 1, 2, 5, 10, 30, 60, 300],
  });
  private readonly records = new Gauge({
    ...this.named("records", "Records after the last run that succeeded, by status."),
    labelNames: ["status"],
  });
  private readonly memory = new Gauge(this.named("memory_bytes", "The watcher's resident memory."));

  constructor() {
    // An alert on a rate needs each series from the start.
    for (const result of RESULTS) this.runs.inc({ result }, 0);
    for (const status of STATUSES) this.records.set({ status }, 0);
  }

  private named(name: string, help: string): { name: string; help: string; registers: Registry[] } {
    return { name: `kube_route53_${name}`, help, registers: [this.registry] };
  }

  ran(result: Result, statuses: readonly (string | undefined)[]): void {
    this.runs.inc({ result });
    if (result !== "succeeded") return;
    this.lastSuccess.setToCurrentTime();
    for (const status of STATUSES) this.records.set({ status }, statuses.filter((one) => one === status).length);
  }

  delayed(ms: number): void {
    this.delays.observe(ms / 1000);
  }

  text(): Promise<string> {
    this.memory.set(process.memoryUsage.rss());
    return this.registry.metrics();
  }
}

function hostsJson(all: readonly ComponentHosts[]): string {
  const rows = all.flatMap(({ component, hosts }) =>
    hosts.map(({ object, ...host }) => ({ ...host, component: nameIn(component) })),
  );
  return `${inertJson(rows, 2)}\n`;
}

async function reply(path: string, status: Status): Promise<[code: number, text: string, type?: string]> {
  if (path === "/healthz") return [200, "ok\n"];
  if (path === "/metrics") return [200, await status.metrics.text()];
  if (path === "/hosts") return [200, hostsJson(status.hosts()), "application/json"];
  if (path !== "/readyz") return [404, "Ask for /healthz, /readyz, /metrics or /hosts.\n"];
  const reason = status.whyUnready();
  return reason === undefined ? [200, "ok\n"] : [503, `${reason}\n`];
}

export async function serveStatus(address: Address, status: Status): Promise<Server> {
  const server = createServer(async ({ url = "" }, response) => {
    const [code, text, type = TEXT] = await reply(url.replace(/\?.*/, ""), status);
    response.writeHead(code, { "content-type": type }).end(text);
  });
  await once(server.listen(address), "listening").catch((error: unknown) => {
    throw new UserError(`Cannot listen: ${messageOf(error)}. Give --listen another address.`);
  });
  return server;
}
