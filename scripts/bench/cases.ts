import type { RecordSet } from "../../provider/testing";
import type { PulumiCli } from "../toolchain";
import { expectRecords, measure, OPERATIONS, withRig, ZONE, type Figures, type Operation } from "./measure";
import { measureMove } from "./move";
import { measurePeer } from "./peer";
import { bystanders, checkedComponent, component, floor, records } from "./programs";
import { benchStack, type StackSettings } from "./stack";
import { measureWatch } from "./watch";

export type Report = (subject: string, operation: string, figures: Figures) => void;
type Case = (pulumi: PulumiCli, report: Report) => Promise<void>;

interface Line extends StackSettings {
  readonly subject: string;
  /** How many records must be in the zone while the stacks are up. */
  readonly expected: number;
  readonly stacks?: readonly string[];
  readonly operations?: readonly Operation[];
  readonly existing?: readonly RecordSet[];
  /** A name whose changes Route 53 refuses. The run must then fail. */
  readonly guarded?: string;
}

function lines(...all: readonly Line[]): Case {
  return async (pulumi, report) => {
    for (const line of all) {
      await withRig({ records: line.existing }, async (rig) => {
        if (line.guarded) rig.emulator.addFault({ kind: "rejected", name: line.guarded, times: Infinity });
        const stacks = (line.stacks ?? ["a"]).map((name) => benchStack(rig, pulumi, name, line));
        for (const operation of line.operations ?? OPERATIONS) {
          const figures = await measure(
            rig,
            () => stacks.map((stack) => stack.run(operation)),
            line.guarded !== undefined,
          );
          expectRecords(rig, operation === "destroy" || operation === "first preview" ? 0 : line.expected);
          report(line.subject, operation, { ...figures, ...stacks[0]?.sizes() });
        }
      });
    }
  };
}

function oursAndFloor(count: number, settings: Omit<StackSettings, "program"> = {}): Case {
  return lines(
    { subject: "library", program: records(count), expected: count, ...settings },
    { subject: "floor", program: floor(count), expected: 0, ...settings },
  );
}

function hostsAndFloor(count: number, operations: readonly Operation[]): Case {
  return lines(
    { subject: "library", program: component(count), expected: count, operations },
    { subject: "floor", program: floor(count), expected: 0, operations },
  );
}

const fast = (parallel: number): Omit<StackSettings, "program"> => ({
  flags: ["--parallel", String(parallel)],
  checkpoints: false,
});

function textRecord(label: string): RecordSet {
  return { Name: `${label}.${ZONE.name}`, Type: "TXT", TTL: 300, ResourceRecords: [{ Value: '"theirs"' }] };
}

/** Half sort before the benchmark's names and half after. */
const others = (count: number): RecordSet[] =>
  Array.from({ length: count }, (_, i) => textRecord(`${i % 2 ? "f" : "m"}${i}`));
const taken: RecordSet = { ...textRecord("ha-3"), Type: "CNAME", ResourceRecords: [{ Value: "theirs.example.net" }] };

export const CASES: Readonly<Record<string, Case>> = {
  "100": oursAndFloor(100),
  "1000-p8": oursAndFloor(1000, fast(8)),
  "1000-p256": oursAndFloor(1000, fast(256)),
  "big-zone": (...args) =>
    lines({ subject: "1 among 9,000", program: records(1), expected: 1, existing: others(9000) })(...args),
  component: lines({ subject: "100 hosts, waitForSync", program: component(100, "waitForSync: true"), expected: 100 }),
  "health-check": lines({ subject: "100 hosts, one check", program: checkedComponent(100), expected: 100 }),
  "100-hosts": hostsAndFloor(100, ["create"]),
  "1000-hosts": hostsAndFloor(1000, ["create", "preview"]),
  "1500-hosts": hostsAndFloor(1500, ["first preview"]),
  bystanders: lines(
    ...[false, true, false, true].map((imports) => ({
      subject: `1,000 others, ${imports ? "with" : "without"} the package`,
      program: bystanders(1000, imports),
      expected: 0,
      operations: ["create", "update"] as const,
      ...fast(256),
    })),
  ),
  "450": lines({ subject: "library", program: records(450), expected: 450, ...fast(256) }),
  "4500": lines({ subject: "library", program: records(4500), expected: 4500, ...fast(256) }),
  "two-stacks": lines({ subject: "2 × 500", program: records(500), expected: 1000, stacks: ["a", "b"], ...fast(256) }),
  refused: lines({
    subject: "38 of 40 land",
    program: records(40),
    flags: ["--continue-on-error"],
    existing: [taken],
    guarded: `ha-7.${ZONE.name}`,
    expected: 38,
    operations: ["create"],
  }),
  // Both spend nearly all their time waiting, each on an emulator of its own, so they run side by side.
  async peer(pulumi, report) {
    await Promise.all([
      measurePeer((operation, figures) => report("OpenTofu", operation, figures)),
      lines({ subject: "library, waitForSync", program: records(100, "waitForSync: true"), expected: 100 })(
        pulumi,
        report,
      ),
    ]);
  },
  move: measureMove,
  "watch-100": (...args) => measureWatch(100, ...args),
  "watch-1000": (...args) => measureWatch(1000, ...args),
  "watch-4500": (...args) => measureWatch(4500, ...args),
};
