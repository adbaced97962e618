// Lists Ingresses from a real API server and derives their records:
//
//   npx tsc --build && npx tsx scripts/bench-discovery.ts [SIZE...]
//
// Each measurement is a process of its own, so that its peak memory is its own.
import { built } from "./bench/built";
import { withCluster } from "./bench/cluster";
import { ZONE } from "./bench/measure";
import { launch } from "./toolchain";

const { derive } = built<typeof import("../provider/kubernetes/derive")>("kubernetes/derive");
const { discover } = built<typeof import("../provider/kubernetes/discovery/discover")>("kubernetes/discovery/discover");

const SIZES = [1000, 10_000];
const RUNS = 3;

type Figures = Record<"records" | "wall ms" | "CPU ms" | "peak MB" | "added MB", number>;

async function measure(kubeconfig: string): Promise<Figures> {
  const [cpu, began, before] = [process.cpuUsage(), performance.now(), process.memoryUsage.rss()];
  const discovered = await discover({ kubeconfig });
  const { records } = derive([], { zones: [{ ...ZONE, private: false }], discovered });
  const { user, system } = process.cpuUsage(cpu);
  const peak = process.resourceUsage().maxRSS / 1024;
  return {
    records: records.length,
    "wall ms": Math.round(performance.now() - began),
    "CPU ms": Math.round((user + system) / 1000),
    "peak MB": Math.round(peak),
    "added MB": Math.round(peak - before / 2 ** 20),
  };
}

async function medianOf(kubeconfig: string): Promise<Figures | undefined> {
  const args = [...process.execArgv, __filename, "--measure", kubeconfig];
  const all: Figures[] = [];
  while (all.length < RUNS) {
    const { exitCode, stdout, output } = await launch(process.execPath, args, { cwd: ".", env: process.env });
    if (exitCode !== 0) throw new Error(output);
    all.push(JSON.parse(stdout) as Figures);
  }
  return all.sort((a, b) => a["CPU ms"] - b["CPU ms"])[Math.floor(RUNS / 2)];
}

async function main(args: readonly string[]): Promise<void> {
  const [first, kubeconfig = ""] = args;
  if (first === "--measure") return console.log(JSON.stringify(await measure(kubeconfig)));
  const rows = [];
  for (const size of args.length > 0 ? args.map(Number) : SIZES) {
    rows.push({ ingresses: size, ...(await withCluster(size, (cluster) => medianOf(cluster.kubeconfig))) });
  }
  console.table(rows);
}

void main(process.argv.slice(2));
