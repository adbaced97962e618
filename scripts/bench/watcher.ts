// A deployed stack that discovers the benchmark's cluster, and `kube-route53 watch` on it.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { checkout, launch, type Launched, type PulumiCli } from "../toolchain";
import type { BenchCluster } from "./cluster";
import { settingUp, ZONE, type Rig } from "./measure";
import { benchStack, type BenchStack } from "./stack";

export const STACK = "a";

/** Throws, with the end of the program's log, if it ends first or takes too long. */
export async function until(
  running: Launched,
  condition: () => boolean | Promise<boolean>,
  patienceMs = 900_000,
): Promise<void> {
  for (const deadline = Date.now() + patienceMs; !(await condition());) {
    const ended = await Promise.race([running, setTimeout(50)]);
    if (ended || Date.now() > deadline) throw new Error(`It got no further:\n${running.soFar().slice(-3000)}`);
  }
}

export async function deploy(cluster: BenchCluster, rig: Rig, pulumi: PulumiCli): Promise<BenchStack> {
  const args = { zones: [ZONE], discover: { kubeconfig: cluster.kubeconfig } };
  const program = `new (require("pulumi-kube-route53").KubernetesDns)("edge", ${JSON.stringify(args)});`;
  const stack = benchStack(rig, pulumi, STACK, { program, flags: ["--parallel=256"], checkpoints: false });
  const { exitCode, output } = await settingUp(rig, () => stack.run("create"));
  if (exitCode !== 0) throw new Error(`The deployment failed:\n${output.slice(-3000)}`);
  return stack;
}

export function startWatcher({ project, env }: BenchStack): Launched {
  const args = [
    join(checkout, "dist/cli/main.js"),
    "watch",
    `--stack=${STACK}`,
    "--interval=168h",
    "--listen=127.0.0.1:0",
  ];
  return launch(process.execPath, args, { cwd: project, env });
}

export interface Run {
  /** As `Date.now()`. */
  readonly startedAt: number;
  /** What was logged from its first line to its last. */
  readonly log: string;
  readonly hasEnded: boolean;
  readonly succeeded: boolean;
}

export function runsOf(watcher: Launched): Run[] {
  return [...watcher.soFar().matchAll(/^(\S+) Running[^]*?(?:( after [\d.]+ s\.\n)|(?![^]))/gm)].map(
    ([log, time, end]) => ({
      startedAt: Date.parse(time ?? ""),
      log,
      hasEnded: end !== undefined,
      succeeded: log.includes("Z The run succeeded"),
    }),
  );
}

export const isRunning = (watcher: Launched): boolean => runsOf(watcher).at(-1)?.hasEnded === false;

/** Waits for a run that starts from now on, and succeeds. */
export function nextSuccess(watcher: Launched): Promise<void> {
  const before = runsOf(watcher).length;
  return until(watcher, () => runsOf(watcher).some(({ succeeded }, index) => succeeded && index >= before));
}

export async function memoryMb(watcher: Launched): Promise<number> {
  const port = /port (\d+)/.exec(watcher.soFar())?.[1];
  const metrics = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
  return Number(/^kube_route53_memory_bytes (\d+)/m.exec(metrics)?.[1]) / 2 ** 20;
}

/** Locks the stack as another update does, until the result is called. */
export function holdLock({ backend }: BenchStack): () => void {
  const file = join(backend, "locks/organization/bench", STACK, "held.json");
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify({ pid: 1, username: "pipeline", hostname: "ci", timestamp: new Date() }));
  return () => rmSync(file);
}
