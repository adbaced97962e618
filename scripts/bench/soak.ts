// npm run soak -- [minutes] [hosts]: the watcher under a change each second, while things break around it.
import { readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { launch, providePulumi, type Launched, type PulumiCli } from "../toolchain";
import { withCluster, type BenchCluster } from "./cluster";
import { Delays, percentile } from "./delays";
import { withRig, type Rig } from "./measure";
import { agreement, flatMemory, historyMb, spacedRuns, SteadyZone, type Verdict } from "./soak-checks";
import type { BenchStack } from "./stack";
import { deploy, holdLock, isRunning, memoryMb, nextSuccess, runsOf, STACK, startWatcher, until } from "./watcher";

const MINUTE = 60_000;
/** Of the changes, every so many is a new host, or a deletion. The others are new addresses. */
const EVERY = { newHost: 20, deletion: 175 };

interface Soak extends Rig {
  readonly cluster: BenchCluster;
  readonly stack: BenchStack;
  readonly pulumi: PulumiCli;
  readonly hosts: number;
  readonly zone: SteadyZone;
  readonly delays: Delays;
  /** The killed one, and then the one that took over. */
  readonly watchers: Launched[];
  /** How much of the time has passed, from 0 to 1. */
  progress(): number;
}

const say = (line: string): void => console.log(`${new Date().toISOString()} ${line}`);
const watcherOf = ({ watchers }: Soak): Launched => watchers.at(-1) as Launched;
const reached = (soak: Soak, share: number): Promise<void> =>
  until(watcherOf(soak), () => soak.progress() >= share, Infinity);

/** No change is made while the API server is away, since nobody could tell whether it had been stored. */
async function churn(soak: Soak): Promise<void> {
  const { cluster, zone, delays, hosts } = soak;
  const names = Array.from({ length: hosts }, (_, index) => `h${index}`);
  for (let turn = 1, restarted = false; soak.progress() < 1; turn++) {
    const pause = setTimeout(1000);
    if (!restarted && soak.progress() > 0.3) {
      say("Restarting the API server.");
      await cluster.restart();
      restarted = true;
    }
    // A prime stride visits the hosts in no order that a cache could profit from.
    const index = (turn * 7919) % names.length;
    if (turn % EVERY.deletion === 0) {
      const [name] = names.splice(index, 1) as [string];
      zone.release(name);
      await cluster.remove(name);
    } else if (turn % EVERY.newHost === 0) names.push(await delays.make());
    else await delays.make(names[index]);
    await pause;
  }
}

/** The kill comes early, so that one process lives long enough to show its memory. */
async function breakThings(soak: Soak): Promise<void> {
  const { emulator, stack, pulumi, watchers } = soak;
  await reached(soak, 0.08);
  await until(
    watcherOf(soak),
    () => isRunning(watcherOf(soak)) && readFileSync(stack.stateFile).includes('"pending_operations"'),
  );
  say("Killing the watcher in the middle of a run's steps, and starting another.");
  watcherOf(soak).kill();
  watchers.push(startWatcher(stack));
  await setTimeout(20_000);
  say("Cancelling the lock that it left.");
  await launch(pulumi.command, ["cancel", "--yes", `--stack=${STACK}`], { cwd: stack.project, env: stack.env });

  await reached(soak, 0.45);
  say("Route 53 throttles every request.");
  emulator.addFault({ kind: "throttled", times: Infinity });
  await reached(soak, soak.progress() + 0.03).finally(() => emulator.clearFaults());
  say("Route 53 answers again.");

  await reached(soak, 0.6);
  await until(watcherOf(soak), () => !isRunning(watcherOf(soak)));
  say("Another update holds the lock.");
  await reached(soak, soak.progress() + 0.12).finally(holdLock(stack));
  say("The lock is free.");
}

/** From the time when the second watcher has warmed up. */
async function sampleMemory(soak: Soak): Promise<number[]> {
  const samples: number[] = [];
  while (soak.progress() < 1) {
    await setTimeout(2000);
    if (soak.progress() > 0.3 && soak.watchers.length > 1 && runsOf(watcherOf(soak)).length > 0)
      samples.push(await memoryMb(watcherOf(soak)));
  }
  return samples;
}

async function play(soak: Soak, minutes: number): Promise<Verdict[]> {
  const { emulator, stack, delays, watchers } = soak;
  const before = historyMb(stack);
  const [memory] = await Promise.all([sampleMemory(soak), churn(soak), breakThings(soak)]);
  const written = historyMb(stack) - before;
  say(
    `History and backups grew by ${written.toFixed(0)} MB, which is ${((written * 60) / minutes).toFixed(0)} MB an hour.`,
  );
  say(`${delays.changes.length} changes took ${emulator.requests.length} requests, the throttled ones included.`);
  for (const kind of ["new address", "new host"] as const) {
    const [median, high, longest] = [0.5, 0.95, 1].map((share) => percentile(delays.seconds(kind), share).toFixed(2));
    say(`A ${kind}, faults included: median ${median} s, 95th percentile ${high} s, longest ${longest} s.`);
  }
  const agreed = await agreement(soak.cluster, emulator, stack, watcherOf(soak));
  return [...agreed, soak.zone.verdict(), flatMemory(memory), spacedRuns(watchers.flatMap(runsOf))];
}

async function soakIn(cluster: BenchCluster, rig: Rig, minutes: number, hosts: number): Promise<boolean> {
  const pulumi = await providePulumi();
  const stack = await deploy(cluster, rig, pulumi);
  const watchers = [startWatcher(stack)];
  try {
    await nextSuccess(watchers[0] as Launched);
    say(`The watcher follows ${hosts} hosts for ${minutes} minutes.`);
    rig.emulator.clearRequests();
    const startedAt = performance.now();
    const progress = (): number => (performance.now() - startedAt) / (minutes * MINUTE);
    const [zone, delays] = [new SteadyZone(rig.emulator), new Delays(cluster, rig.emulator)];
    const verdicts = await play({ ...rig, cluster, stack, pulumi, hosts, zone, delays, watchers, progress }, minutes);
    for (const { passed, text } of verdicts) say(`${passed ? "Passed" : "FAILED"}: ${text}`);
    return verdicts.every(({ passed }) => passed);
  } finally {
    for (const watcher of watchers) watcher.kill();
    const log = join(tmpdir(), `kube-route53-soak-${process.pid}.log`);
    writeFileSync(log, watchers.map((watcher) => watcher.soFar()).join(""));
    say(`The watcher's log is in ${log}.`);
  }
}

async function main([minutes = 30, hosts = 1000, ...rest]: readonly number[]): Promise<boolean> {
  if (!(minutes >= 1 && minutes <= 480 && Number.isInteger(hosts) && hosts >= 10 && hosts <= 3000) || rest.length > 0) {
    throw new Error("Give the minutes, from 1 to 480, and then the hosts, from 10 to 3000: npm run soak -- 30 1000");
  }
  return withCluster(hosts, (cluster) => withRig({}, (rig) => soakIn(cluster, rig, minutes, hosts)));
}

main(process.argv.slice(2).map(Number)).then(
  (passed) => process.exit(passed ? 0 : 1),
  (error: unknown) => {
    console.error(error instanceof Error ? error.message : error);
    process.exit(1);
  },
);
