// What a soak must end with.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Route53Emulator } from "../../provider/testing";
import type { Launched } from "../toolchain";
import type { BenchCluster } from "./cluster";
import { percentile, serialOf } from "./delays";
import { ZONE } from "./measure";
import type { BenchStack } from "./stack";
import { isRunning, type Run } from "./watcher";

export interface Verdict {
  readonly passed: boolean;
  readonly text: string;
}

interface Checkpoint {
  readonly checkpoint: {
    readonly latest: { readonly resources: readonly { type: string; outputs: { name: string; targets?: string[] } }[] };
  };
}

/** For the run that records the last changes. */
const SETTLING_MS = 600_000;
/** The collector moves resident memory by this much in a process that leaks nothing. */
const MEMORY_NOISE = 1.15;

const some = (lines: readonly string[]): string => (lines.length > 0 ? ` See ${lines.slice(0, 5).join("; ")}.` : "");

/** Sees each commit, since a record that vanishes or goes back for a moment leaves no trace at the end. */
export class SteadyZone {
  private readonly released = new Set<string>();
  private readonly serials = new Map<string, number>();
  private readonly faults: string[] = [];

  constructor(emulator: Route53Emulator) {
    emulator.onCommit(({ changes }) => {
      const sets = changes.filter(({ ResourceRecordSet }) => ResourceRecordSet.Type === "A");
      // The last change of a name says what it holds afterwards.
      const latest = new Map(sets.map((change) => [change.ResourceRecordSet.Name.split(".")[0] ?? "", change]));
      for (const [name, { Action, ResourceRecordSet }] of latest) {
        this.note(name, Action === "DELETE" ? undefined : serialOf(ResourceRecordSet));
      }
    });
  }

  private note(name: string, serial: number | undefined): void {
    if (this.released.has(name)) return;
    const time = new Date().toISOString();
    if (serial === undefined) this.faults.push(`${name} vanished at ${time}`);
    else if (serial < (this.serials.get(name) ?? 0)) this.faults.push(`${name} went back at ${time}`);
    else this.serials.set(name, serial);
  }

  /** The cluster does not declare it any more. */
  release(name: string): void {
    this.released.add(name);
  }

  verdict(): Verdict {
    const text = `${this.faults.length} declared records vanished or went back to an older address.${some(this.faults)}`;
    return { passed: this.faults.length === 0, text };
  }
}

function hostsInZone(emulator: Route53Emulator): string[] {
  const sets = emulator.recordSets(ZONE.id).filter(({ Type }) => Type === "A");
  return sets.map(
    ({ Name, ResourceRecords = [] }) => `${Name.slice(0, -1)} ${ResourceRecords.map(({ Value }) => Value)}`,
  );
}

function hostsInState({ stateFile }: BenchStack): string[] {
  const { checkpoint } = JSON.parse(readFileSync(stateFile, "utf8")) as Checkpoint;
  const records = checkpoint.latest.resources.filter(({ type }) => type.endsWith(":Record"));
  return records.map(({ outputs }) => `${outputs.name} ${outputs.targets}`);
}

function sameHosts(where: string, found: readonly string[], wanted: readonly string[]): Verdict {
  const only = (lines: readonly string[], others: ReadonlySet<string>): string[] =>
    lines.filter((line) => !others.has(line));
  const odd = [...only(found, new Set(wanted)), ...only(wanted, new Set(found))].sort();
  const text = `The cluster has ${wanted.length} hosts and ${where} ${found.length}, with ${odd.length} differences.`;
  return { passed: odd.length === 0 && found.length === wanted.length, text: text + some(odd) };
}

/** Gives the watcher time to catch up by itself, and then stops it. */
export async function agreement(
  cluster: BenchCluster,
  emulator: Route53Emulator,
  stack: BenchStack,
  watcher: Launched,
): Promise<Verdict[]> {
  const wanted = await cluster.hosts();
  const compare = (): Verdict[] => [
    sameHosts("the zone", hostsInZone(emulator), wanted),
    sameHosts("the state", hostsInState(stack), wanted),
  ];
  const deadline = Date.now() + SETTLING_MS;
  while (Date.now() < deadline && (isRunning(watcher) || !compare().every(({ passed }) => passed)))
    await setTimeout(2000);
  if (watcher.pid !== undefined) process.kill(watcher.pid, "SIGTERM");
  const { exitCode } = await watcher;
  const markers = emulator.recordSets(ZONE.id).filter(({ Type }) => Type === "TXT").length;
  const preview = await stack.run("preview");
  const isEmpty = preview.exitCode === 0;
  return [
    ...compare(),
    { passed: markers === wanted.length, text: `The zone has ${markers} markers.` },
    { passed: exitCode === 0, text: `The watcher exited with ${exitCode}.` },
    { passed: isEmpty, text: isEmpty ? "A preview is empty." : `A preview says:\n${preview.output.slice(-2000)}` },
  ];
}

export function flatMemory(samples: readonly number[]): Verdict {
  const third = Math.ceil(samples.length / 3);
  const [early, middle, late] = [0, 1, 2].map((part) =>
    percentile(samples.slice(part * third, (part + 1) * third), 0.5),
  ) as [number, number, number];
  const figures = [early, middle, late].map((mb) => mb.toFixed(0)).join(", ");
  const text = `The watcher's median memory in each third was ${figures} MB, and its peak ${percentile(samples, 1).toFixed(0)} MB.`;
  return { passed: late <= early * MEMORY_NOISE, text };
}

/** A start and a deletion take a run at once. Every other run only records. */
export function spacedRuns(runs: readonly Run[]): Verdict {
  const succeeded = runs.filter((run) => run.succeeded);
  const starts = succeeded.filter(({ log }) => !/with a refresh|Z - /.test(log)).map(({ startedAt }) => startedAt);
  const closest = Math.min(...starts.slice(1).map((time, index) => (time - (starts[index] as number)) / 1000));
  const text = `Of ${runs.length} runs and previews, ${succeeded.length} were runs that succeeded, and ${starts.length} of those only recorded.`;
  return {
    passed: closest >= 60,
    text: starts.length > 1 ? `${text} The closest two began ${closest.toFixed(0)} s apart.` : text,
  };
}

export function historyMb({ backend }: BenchStack): number {
  const folders = ["history", "backups"].map((name) => join(backend, name)).filter(existsSync);
  const files = folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).map((file) => join(folder, file)),
  );
  return files.reduce((sum, file) => sum + statSync(file).size, 0) / 2 ** 20;
}
