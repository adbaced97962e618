// A stack's life as a list of steps, each a `pulumi up` with the zone expected after it.
//
//   test("a rename keeps the record", () =>
//     scenario({
//       zones: [{ name: "example.com", records: ["mail.example.com A 192.0.2.25"] }],
//       steps: [
//         {
//           program: `new DnsRecord("old", { name: "www.example.com", targets: ["192.0.2.1"] });`,
//           zone: ["mail.example.com A 192.0.2.25", "www.example.com A 192.0.2.1"],
//         },
//         { program: `new DnsRecord("new", { name: "www.example.com", targets: ["192.0.2.1"] });` },
//         { edit: ["www.example.com A 192.0.2.9"], flags: ["--refresh"] },
//       ],
//     }));
//
// By itself it checks that
// - after every commit, nothing is missing that the zone holds both before and after the step, and no marker is alone;
// - after every step that succeeds, a preview is empty;
// - at the end, a destroy leaves what the zones held at first, or `afterDestroy`.
//
// Programs are described in stack.ts, record lines in record-lines.ts, and edits in zones.ts.
import { expect } from "vitest";
import type { RecordSet, Route53Emulator } from "../../provider/testing";
import type { Outcome } from "../../scripts/toolchain";
import { violations } from "./invariants";
import { createStack, type CommandOptions, type Stack, type StackOptions } from "./stack";
import { editZone, emulate, markerNames, seededZones, zoneLines, type EmulateOptions } from "./zones";

/** A list for the first zone, or a list for each of several zones by id or name. */
type PerZone = readonly string[] | Record<string, readonly string[]>;

/** Text that a command's output must hold. */
type Shown = string | RegExp | readonly (string | RegExp)[];

interface Context {
  emulator: Route53Emulator;
  stack: Stack;
}

export interface Step extends CommandOptions {
  /** Names the step in a failure. */
  title?: string;
  /** Hand edits, made first. */
  edit?: PerZone;
  /** Any other preparation, such as adding a fault. */
  before?: (context: Context) => unknown;
  /** Runs a preview first, which must show this and write nothing. */
  preview?: Shown;
  /** Default "up". */
  command?: "up" | "refresh";
  /** The command must succeed and show this. */
  output?: Shown;
  /** The command must fail and show this. */
  fails?: Shown;
  /** The records afterwards, in any order. A zone left out must be as the last step expected it: before any `edit`. */
  zone?: PerZone;
  /** The names of the markers afterwards. Default: not compared. */
  markers?: PerZone;
  /** Whether a preview must be empty afterwards. Default: true, unless the step fails or is a refresh. */
  settles?: boolean;
  /** Any other assertions. */
  after?: (context: Context & Outcome) => unknown;
}

export interface Scenario extends EmulateOptions {
  stack?: StackOptions;
  steps: readonly Step[];
  /** The records that destroy leaves. A zone left out must be as it was seeded. */
  afterDestroy?: PerZone;
}

function expectShown(label: string, { output }: Outcome, shown: Shown = []) {
  for (const text of [shown].flat()) expect(output, `${label}\n${output}`).toMatch(text);
}

export async function scenario({ steps, afterDestroy, stack: stackOptions, ...options }: Scenario) {
  const emulator = await emulate(options);
  const stack = createStack(emulator, stackOptions);
  const zones = seededZones(options);

  const idOf = (zone: string) => {
    const [match, rival] = zones.filter(({ id, name }) => zone === id || zone === name);
    if (match === undefined || rival !== undefined) throw new Error(`${zone} is not exactly one of the zones.`);
    return match.id;
  };
  const byId = (lists: PerZone = {}): Record<string, string[]> =>
    Array.isArray(lists)
      ? { [zones[0]!.id]: lists.toSorted() }
      : Object.fromEntries(Object.entries(lists).map(([zone, list]) => [idOf(zone), list.toSorted()]));
  const read = <T>(view: (emulator: Route53Emulator, zone: string) => T) =>
    Object.fromEntries(zones.map(({ id }) => [id, view(emulator, id)]));

  /** Runs a command, looking at the zones after each of its commits. */
  async function watch(label: string, command: () => Promise<Outcome>) {
    const history = read((_, id): RecordSet[][] => [emulator.recordSets(id)]);
    const unsubscribe = emulator.onCommit(({ zoneId }) => history[zoneId]?.push(emulator.recordSets(zoneId)));
    const outcome = await command().finally(unsubscribe);
    const found = Object.values(history).flatMap(([before, ...commits]) => violations(before!, commits));
    expect(found, `${label}\n${outcome.output}`).toEqual([]);
    return { ...outcome, wrote: Object.values(history).some((listings) => listings.length > 1) };
  }

  async function preview(label: string, previewOptions: CommandOptions) {
    const outcome = await watch(label, () => stack.preview(previewOptions));
    expect(outcome.wrote, `${label} wrote to a zone`).toBe(false);
    return outcome;
  }

  const seeded = { records: read(zoneLines), markers: read(markerNames) };
  let expected = seeded.records;

  for (const [index, step] of steps.entries()) {
    const label = `step ${index + 1}${step.title ? ` (${step.title})` : ""}`;
    const { command = "up", fails, settles = fails === undefined && command === "up" } = step;
    for (const [id, edits] of Object.entries(byId(step.edit))) editZone(emulator, id, edits);
    await step.before?.({ emulator, stack });
    if (step.preview !== undefined) expectShown(label, await preview(`${label}, preview`, step), step.preview);

    const outcome = await watch(label, () => stack[command](step));
    const described = `${label}\n${outcome.output}`;
    expect(outcome.exitCode === 0 ? "succeeds" : "fails", described).toBe(fails === undefined ? "succeeds" : "fails");
    expectShown(label, outcome, fails ?? step.output);
    expected = { ...expected, ...byId(step.zone) };
    expect(read(zoneLines), described).toEqual(expected);
    expect(read(markerNames), described).toMatchObject(byId(step.markers));
    await step.after?.({ emulator, stack, ...outcome });

    if (settles) {
      const { exitCode, output } = await preview(label, { env: step.env, flags: ["--expect-no-changes"] });
      expect(exitCode, `${label}: the next preview is not empty\n${output}`).toBe(0);
    }
  }

  const { exitCode, output } = await watch("destroy", () => stack.destroy());
  expect(exitCode, `destroy\n${output}`).toBe(0);
  expect(read(zoneLines), `destroy\n${output}`).toEqual({ ...seeded.records, ...byId(afterDestroy) });
  for (const [id, markers] of Object.entries(read(markerNames))) {
    expect(seeded.markers[id], `destroy left a marker\n${output}`).toEqual(expect.arrayContaining(markers));
  }
}
