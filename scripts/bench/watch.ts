// `kube-route53 watch` beside external-dns: from the patch of an Ingress's status to Route 53's commit. They share
// one API server. Each has a namespace and an emulator of its own, and is idle while another is measured.
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { checkout, goTool, launch, sealedEnvironment, type Launched, type PulumiCli } from "../toolchain";
import { withCluster, type BenchCluster } from "./cluster";
import { measure, withRig, ZONE, type Figures, type Rig } from "./measure";
import { benchStack } from "./stack";

type Report = (subject: string, operation: string, figures: Figures) => void;

function setting(name: string, usual: number): number {
  const value = Number(process.env[name] ?? usual);
  if (Number.isInteger(value) && value >= 0) return value;
  throw new Error(`Set ${name} to a whole number.`);
}

const HOSTS = setting("WATCH_HOSTS", 100);
const CHANGES = setting("WATCH_CHANGES", 20);
const IDLE_SECONDS = setting("WATCH_IDLE_SECONDS", 60);
/** Memory is read after 100 changes and after 1,000. They come in this many runs; 1000 gives each a run of its own. */
const MEMORY_RUNS = setting("WATCH_MEMORY_RUNS", 10);
/** The default time between two passes of external-dns. */
const PASS_MS = 60_000;
const PATIENCE_MS = 600_000;

interface Subject extends Rig {
  readonly name: string;
  readonly namespace: string;
  readonly running: Launched;
}

async function until({ name, running }: Subject, condition: () => boolean): Promise<void> {
  for (const deadline = Date.now() + PATIENCE_MS; !condition();) {
    const ended = await Promise.race([running, setTimeout(50)]);
    if (ended || Date.now() > deadline) throw new Error(`${name} got no further:\n${running.soFar().slice(-3000)}`);
  }
}

/** Waits for the end of the watcher's run, and a second more. */
async function rest(subject: Subject): Promise<void> {
  await until(subject, () => !/Running[^\n]*\n$/.test(subject.running.soFar()));
  await setTimeout(1000);
}

let lastAddress = 0;

/** Gives a host an address that no host has had, and says how many seconds that took to reach the zone. */
async function change(cluster: BenchCluster, subject: Subject, index: number): Promise<number> {
  const ip = `198.18.${++lastAddress >> 8}.${lastAddress & 255}`;
  let committed: number | undefined;
  const stop = subject.emulator.onCommit(({ changes }) => {
    if (changes.some((one) => one.ResourceRecordSet.ResourceRecords?.[0]?.Value === ip))
      committed ??= performance.now();
  });
  const began = performance.now();
  await cluster.setAddress(subject.namespace, index % HOSTS, ip);
  await until(subject, () => committed !== undefined).finally(stop);
  return ((committed ?? NaN) - began) / 1000;
}

function figuresOf({ emulator }: Subject, seconds: number, shares = 1): Figures {
  const share = (count: number): number => Math.round((10 * count) / shares) / 10;
  const throttled = emulator.requests.filter(({ error }) => error === "Throttling");
  return { seconds, requests: share(emulator.requests.length), throttled: share(throttled.length) };
}

async function reportDelays(subject: Subject, report: Report, changes: () => Promise<number[]>): Promise<void> {
  subject.emulator.clearRequests();
  const delays = (await changes()).sort((a, b) => a - b);
  if (delays.length === 0) return;
  for (const [label, share] of Object.entries({ median: 0.5, "95th percentile": 0.95 })) {
    const seconds = delays[Math.ceil(share * delays.length) - 1] ?? NaN;
    report(
      subject.name,
      `1 of ${HOSTS} hosts, ${label} of ${delays.length}`,
      figuresOf(subject, seconds, delays.length),
    );
  }
}

async function oneByOne(cluster: BenchCluster, subject: Subject, count: number): Promise<number[]> {
  const delays: number[] = [];
  while (delays.length < count) {
    delays.push(await change(cluster, subject, delays.length));
    await rest(subject);
  }
  return delays;
}

/** Changes that are spread evenly over one pass meet it at every phase, and take one minute rather than twenty. */
function acrossOnePass(cluster: BenchCluster, subject: Subject): Promise<number[]> {
  const count = Math.min(CHANGES, HOSTS);
  const later = (_: unknown, index: number): Promise<number> =>
    setTimeout((index * PASS_MS) / count).then(() => change(cluster, subject, index));
  return Promise.all(Array.from({ length: count }, later));
}

async function reportMemory(cluster: BenchCluster, watcher: Subject, report: Report): Promise<void> {
  const port = /port (\d+)/.exec(watcher.running.soFar())?.[1];
  const began = performance.now();
  watcher.emulator.clearRequests();
  for (let done = 1; done <= 1000; done++) {
    if (done % Math.ceil(1000 / MEMORY_RUNS) === 0) await change(cluster, watcher, 0).then(() => rest(watcher));
    else await cluster.setAddress(watcher.namespace, 0, `203.0.113.${done % 250}`);
    if (done !== 100 && done !== 1000) continue;
    const metrics = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
    const providerMb = Number(/^kube_route53_memory_bytes (\d+)/m.exec(metrics)?.[1]) / 2 ** 20;
    const figures = figuresOf(watcher, (performance.now() - began) / 1000);
    report(watcher.name, `its own memory after ${done} changes`, { ...figures, providerMb });
  }
}

async function startWatcher(cluster: BenchCluster, rig: Rig, pulumi: PulumiCli, report: Report): Promise<Subject> {
  const [name, namespace] = ["watch", "watch"];
  await cluster.fill(namespace, HOSTS);
  const args = { zones: [ZONE], discover: { kubeconfig: cluster.kubeconfig, namespaces: [namespace] } };
  const program = `new (require("pulumi-kube-route53").KubernetesDns)("edge", ${JSON.stringify(args)});`;
  const stack = benchStack(rig, pulumi, "a", { program });
  await measure(rig, () => [stack.run("create")]);
  report("pulumi up", `${HOSTS} hosts, no change`, await measure(rig, () => [stack.run("create")]));
  const command = [join(checkout, "dist/cli/main.js"), "watch", "--stack=a", "--interval=24h", "--listen=127.0.0.1:0"];
  return {
    ...rig,
    name,
    namespace,
    running: launch(process.execPath, command, { cwd: stack.project, env: stack.env }),
  };
}

async function startPeer(cluster: BenchCluster, rig: Rig, program: string, flags: string[]): Promise<Subject> {
  const namespace = `peer-${flags.length}`;
  await cluster.fill(namespace, HOSTS);
  const common = ["--source=ingress", "--provider=aws", "--policy=sync", "--metrics-address=127.0.0.1:0"];
  const own = [`--kubeconfig=${cluster.kubeconfig}`, `--namespace=${namespace}`, "--txt-owner-id=bench"];
  const env = sealedEnvironment({ folder: rig.folder, endpoint: rig.emulator.endpoint });
  const running = launch(program, [...common, ...own, ...flags], { cwd: rig.folder, env });
  return { ...rig, name: ["external-dns", ...flags].join(" "), namespace, running };
}

async function compare(cluster: BenchCluster, subjects: readonly Subject[], report: Report): Promise<void> {
  const [watcher, onEvents, byDefault] = subjects as [Subject, Subject?, Subject?];
  await until(watcher, () => watcher.running.soFar().includes("The run succeeded"));
  for (const one of subjects) {
    await until(one, () => one.emulator.recordSets(ZONE.id).filter(({ Type }) => Type === "A").length === HOSTS);
  }
  // With --events, external-dns makes another pass for the objects that it found at its start.
  await setTimeout(onEvents ? 10_000 : 0);
  for (const { emulator } of subjects) emulator.clearRequests();
  await setTimeout(IDLE_SECONDS * 1000);
  for (const subject of subjects) report(subject.name, "idle", figuresOf(subject, IDLE_SECONDS));

  await reportDelays(watcher, report, () => oneByOne(cluster, watcher, CHANGES));
  if (onEvents) await reportDelays(onEvents, report, () => oneByOne(cluster, onEvents, Math.ceil(CHANGES / 2)));
  await Promise.all([
    byDefault && reportDelays(byDefault, report, () => acrossOnePass(cluster, byDefault)),
    MEMORY_RUNS > 0 && reportMemory(cluster, watcher, report),
  ]);
}

export async function measureWatch(pulumi: PulumiCli, report: Report): Promise<void> {
  const peer = await goTool("external-dns");
  if (peer === undefined) console.error("external-dns is left out: building it needs Go.");
  await withCluster(async (cluster) => {
    const starters = [
      (rig: Rig) => startWatcher(cluster, rig, pulumi, report),
      ...(peer ? [["--events"], []].map((flags) => (rig: Rig) => startPeer(cluster, rig, peer, flags)) : []),
    ];
    async function startRest(started: readonly Subject[]): Promise<void> {
      const start = starters[started.length];
      if (start === undefined) return compare(cluster, started, report);
      await withRig({}, async (rig) => {
        const subject = await start(rig);
        await startRest([...started, subject]).finally(() => (subject.running.kill(), subject.running));
      });
    }
    await startRest([]);
  });
}
