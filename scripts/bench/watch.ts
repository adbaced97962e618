// `kube-route53 watch` beside external-dns, from a change in the cluster to Route 53's commit. One after the other,
// each follows the same cluster, which changes once a second: a new address, then a new host, and so on.
import { setTimeout } from "node:timers/promises";
import { goTool, launch, sealedEnvironment, type Launched, type PulumiCli } from "../toolchain";
import type { Report } from "./cases";
import { withCluster, type BenchCluster } from "./cluster";
import { Delays, percentile } from "./delays";
import { settingUp, withRig, ZONE, type Rig } from "./measure";
import { deploy, holdLock, isRunning, nextSuccess, startWatcher, until } from "./watcher";

/** Of each kind, in each line. */
const CHANGES = 20;
const PEER_FLAGS = ["--events", "--interval=1s"];

interface Bench {
  readonly hosts: number;
  readonly cluster: BenchCluster;
  readonly report: Report;
  /** The hosts that were added, oldest first. */
  readonly added: string[];
}

interface Line {
  readonly subject: string;
  readonly rig: Rig;
  readonly running: Launched;
  /** Is awaited ahead of each change. */
  readonly before?: () => Promise<unknown>;
  /** Is awaited after the last commit. Its requests count too. */
  readonly after?: () => Promise<unknown>;
}

async function measureLine({ hosts, cluster, report, added }: Bench, line: Line): Promise<void> {
  const { emulator } = line.rig;
  const delays = new Delays(cluster, emulator);
  emulator.clearRequests();
  for (let turn = 0; turn < 2 * CHANGES; turn++) {
    await line.before?.();
    // The odd length keeps the changes from meeting a timer of whole seconds at the same phase each time.
    const pause = setTimeout(1025);
    if (turn % 2 === 1) added.push(await delays.make());
    else await delays.make(`h${Math.floor((turn * hosts) / (2 * CHANGES))}`);
    await pause;
  }
  await until(line.running, () => delays.isAnswered);
  await line.after?.();

  const each = ({ length }: readonly unknown[]): number => Math.round((10 * length) / delays.changes.length) / 10;
  const [requests, throttled] = [emulator.requests, emulator.requests.filter(({ error }) => error === "Throttling")];
  for (const kind of ["new address", "new host"] as const) {
    const seconds = delays.seconds(kind);
    report(line.subject, `${kind}, 95th percentile of ${CHANGES} (median ${percentile(seconds, 0.5).toFixed(2)} s)`, {
      seconds: percentile(seconds, 0.95),
      requests: each(requests),
      throttled: each(throttled),
    });
  }
}

async function measurePeer(bench: Bench, rig: Rig, program: string, flag: string): Promise<void> {
  const common = ["--source=ingress", "--provider=aws", "--policy=sync", "--metrics-address=127.0.0.1:0"];
  const own = [`--kubeconfig=${bench.cluster.kubeconfig}`, "--txt-owner-id=bench", flag];
  const env = sealedEnvironment({ folder: rig.folder, endpoint: rig.emulator.endpoint });
  const running = launch(program, [...common, ...own], { cwd: rig.folder, env });
  try {
    const published = (): number => rig.emulator.recordSets(ZONE.id).filter(({ Type }) => Type === "A").length;
    await settingUp(rig, () => until(running, () => setTimeout(500).then(() => published() === bench.hosts)));
    await measureLine(bench, { subject: `external-dns ${flag}`, rig, running });
  } finally {
    running.kill();
    await running;
  }
  for (const name of bench.added.splice(0)) await bench.cluster.remove(name);
}

async function measureWatcher(bench: Bench, rig: Rig, pulumi: PulumiCli): Promise<void> {
  const stack = await deploy(bench.cluster, rig, pulumi);
  const running = startWatcher(stack);
  /** A deletion starts a run at once, where changes alone would wait a minute for it. */
  const causeRun = (): Promise<unknown> => bench.cluster.remove(bench.added.shift() as string);
  const record = (): Promise<unknown> => Promise.all([nextSuccess(running), causeRun()]);
  try {
    await nextSuccess(running);
    await measureLine(bench, { subject: "watch", rig, running, after: record });

    const before = async (): Promise<void> => {
      if (!isRunning(running)) await causeRun().then(() => until(running, () => isRunning(running)));
    };
    await measureLine(bench, { subject: "watch, during runs", rig, running, before });

    await until(running, () => !isRunning(running));
    holdLock(stack);
    await causeRun();
    await until(running, () => running.soFar().includes("The stack is locked"));
    await measureLine(bench, { subject: "watch, locked stack", rig, running });
  } finally {
    running.kill();
    await running;
  }
}

export async function measureWatch(hosts: number, pulumi: PulumiCli, report: Report): Promise<void> {
  const peer = await goTool("external-dns");
  await withCluster(hosts, async (cluster) => {
    const bench = { hosts, cluster, report, added: [] };
    if (peer === undefined) console.error("external-dns is left out: building it needs Go.");
    else for (const flag of PEER_FLAGS) await withRig({}, (rig) => measurePeer(bench, rig, peer, flag));
    await withRig({}, (rig) => measureWatcher(bench, rig, pulumi));
  });
}
