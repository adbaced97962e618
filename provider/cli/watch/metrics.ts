// The watcher's figures, in Prometheus's text format.
import type { RecordStatus } from "../../lifecycle/status";
import { RESULTS, type Result } from "./schedule";

const DELAY_BOUNDS = [1, 2, 3, 5, 10, 30, 60, 300, Infinity];
const STATUSES: readonly RecordStatus[] = ["published", "pending", "withdrawn", "unmanaged", "blocked"];

/** @param samples Each is what follows the name, and a value. */
function family(name: string, type: string, help: string, samples: readonly (readonly [string, number])[]): string {
  const full = `kube_route53_${name}`;
  const lines = samples.map(([suffix, value]) => `${full}${suffix} ${value}\n`);
  return `# HELP ${full} ${help}\n# TYPE ${full} ${type}\n${lines.join("")}`;
}

export class Metrics {
  private readonly runs = new Map<Result, number>();
  private readonly delays = { buckets: DELAY_BOUNDS.map((bound) => ({ bound, count: 0 })), sum: 0, count: 0 };
  private lastSuccess = 0;
  private records: ReadonlyMap<string, number> = new Map();

  ran(result: Result, records: ReadonlyMap<string, number>): void {
    this.runs.set(result, (this.runs.get(result) ?? 0) + 1);
    if (result !== "succeeded") return;
    this.lastSuccess = Date.now() / 1000;
    this.records = records;
  }

  delayed(seconds: number): void {
    for (const bucket of this.delays.buckets) if (seconds <= bucket.bound) bucket.count++;
    this.delays.sum += seconds;
    this.delays.count++;
  }

  text(): string {
    const { buckets, sum, count } = this.delays;
    const runs = RESULTS.map((result) => [`{result="${result}"}`, this.runs.get(result) ?? 0] as const);
    const records = STATUSES.map((status) => [`{status="${status}"}`, this.records.get(status) ?? 0] as const);
    const delays = buckets.map(
      ({ bound, count }) => [`_bucket{le="${bound === Infinity ? "+Inf" : bound}"}`, count] as const,
    );
    return [
      family("runs_total", "counter", "Runs, by result.", runs),
      family("last_success_timestamp_seconds", "gauge", "When a run last succeeded.", [["", this.lastSuccess]]),
      family("delay_seconds", "histogram", "From a change in the cluster to its last write in Route 53.", [
        ...delays,
        ["_sum", sum],
        ["_count", count],
      ]),
      family("records", "gauge", "Records after the last run that succeeded, by status.", records),
      family("memory_bytes", "gauge", "The watcher's resident memory.", [["", process.memoryUsage.rss()]]),
    ].join("");
  }
}
