// The watcher's figures, for Prometheus.
import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { RecordStatus } from "../lifecycle/status";
import { RESULTS, type Result } from "./schedule";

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

  delayed(seconds: number): void {
    this.delays.observe(seconds);
  }

  text(): Promise<string> {
    this.memory.set(process.memoryUsage.rss());
    return this.registry.metrics();
  }
}
