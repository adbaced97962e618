import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { startEmulator, type EmulatorOptions, type Route53Emulator } from "../../provider/testing";
import type { Outcome } from "../toolchain";

export const ZONE = { id: "ZBENCH", name: "example.com" };
export const OPERATIONS = ["create", "preview", "refresh", "update", "destroy"] as const;
export type Operation = (typeof OPERATIONS)[number] | "first preview";

export interface Figures {
  readonly seconds: number;
  readonly requests: number;
  readonly throttled: number;
  readonly providerMb?: number;
  readonly stateKb?: number;
}

const AS_AWS = { latencyMs: 100, rateLimits: true, syncDelayMs: 10_000 };

/** An emulator and a scratch folder for one line of measurements. */
export interface Rig {
  readonly emulator: Route53Emulator;
  readonly folder: string;
}

/** Runs `work` against an emulator with AWS's rate limits, 100 ms a call, and 10 s until a change is INSYNC. */
export async function withRig<T>(
  zone: Partial<NonNullable<EmulatorOptions["zones"]>[number]>,
  work: (rig: Rig) => Promise<T>,
): Promise<T> {
  const emulator = await startEmulator({ zones: [{ ...ZONE, ...zone }], ...AS_AWS });
  const folder = mkdtempSync(join(tmpdir(), "kube-route53-bench-"));
  try {
    return await work({ emulator, folder });
  } finally {
    await emulator.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Lifts the limits and the latency for work that is not measured. */
export async function settingUp<T>({ emulator }: Rig, work: () => Promise<T>): Promise<T> {
  emulator.configure({ latencyMs: 0, rateLimits: false });
  return work().finally(() => emulator.configure(AS_AWS));
}

/** Times commands that run side by side. A figure from a run that went wrong would be worthless, so that throws. */
export async function measure(
  { emulator }: Rig,
  start: () => readonly Promise<Outcome>[],
  shouldFail = false,
): Promise<Figures> {
  // Each command starts with the account's full allowance of changes, which comes back at 100 a second.
  const changes = emulator.requests.reduce((sum, request) => sum + (request.changes?.length ?? 0), 0);
  await setTimeout(Math.min(changes, 1500) * 10);
  emulator.clearRequests();
  const began = performance.now();
  const outcomes = await Promise.all(start());
  const seconds = (performance.now() - began) / 1000;
  const wrong = outcomes.find(({ exitCode }) => (exitCode !== 0) !== shouldFail);
  if (wrong) throw new Error(`A command ended with ${wrong.exitCode}:\n${wrong.output.slice(-3000)}`);
  const { requests } = emulator;
  return {
    seconds,
    requests: requests.length,
    throttled: requests.filter(({ error }) => error === "Throttling").length,
  };
}

/** Throws unless the zone has this many of the benchmark's records. */
export function expectRecords({ emulator }: Rig, count: number): void {
  const found = emulator.recordSets(ZONE.id).filter(({ Name, Type }) => Type === "A" && Name.startsWith("h")).length;
  if (found !== count) throw new Error(`The zone has ${found} records, not ${count}.`);
}
