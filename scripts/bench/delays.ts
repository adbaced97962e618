// Changes in the cluster, each timed until Route 53 commits it. Every address is new and higher than the last, so a
// commit tells which change it answers.
import type { RecordSet, Route53Emulator } from "../../provider/testing";
import type { BenchCluster } from "./cluster";

export type Kind = "new address" | "new host";

export interface Change {
  readonly kind: Kind;
  readonly name: string;
  readonly serial: number;
  readonly madeAt: number;
  seconds?: number;
}

/** The last three bytes of 198.18.0.0, where the range for benchmarks begins. */
const FIRST_ADDRESS = 18 << 16;
let lastSerial = 0;

/** Which change gave a set its address, or 0 for none. */
export function serialOf({ ResourceRecords }: RecordSet): number {
  const parts = /^198\.(\d+)\.(\d+)\.(\d+)$/.exec(ResourceRecords?.[0]?.Value ?? "")?.slice(1) ?? [];
  return parts.length === 0 ? 0 : Buffer.from(parts.map(Number)).readUIntBE(0, 3) - FIRST_ADDRESS;
}

export function percentile(values: readonly number[], share: number): number {
  return [...values].sort((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? NaN;
}

export class Delays {
  readonly changes: Change[] = [];

  constructor(
    private readonly cluster: BenchCluster,
    emulator: Route53Emulator,
  ) {
    emulator.onCommit(({ changes }) => {
      for (const { Action, ResourceRecordSet } of changes) if (Action !== "DELETE") this.answer(ResourceRecordSet);
    });
  }

  get isAnswered(): boolean {
    return this.changes.every(({ seconds }) => seconds !== undefined);
  }

  /** A later address of a host answers its earlier ones too. */
  private answer(set: RecordSet): void {
    const [serial, name] = [serialOf(set), set.Name.split(".")[0]];
    for (const change of this.changes) {
      if (change.name === name && change.serial <= serial)
        change.seconds ??= (performance.now() - change.madeAt) / 1000;
    }
  }

  /** With no name it makes a new host, whose time starts before its Ingress is created. */
  async make(existing?: string): Promise<string> {
    const serial = ++lastSerial;
    const ip = `198.${[16, 8, 0].map((shift) => ((FIRST_ADDRESS + serial) >> shift) & 255).join(".")}`;
    const name = existing ?? `h${serial}-new`;
    this.changes.push({ kind: existing ? "new address" : "new host", name, serial, madeAt: performance.now() });
    await (existing ? this.cluster.setAddress(name, ip) : this.cluster.add(name, ip));
    return name;
  }

  seconds(kind: Kind): number[] {
    return this.changes.flatMap((change) => (change.kind === kind ? (change.seconds ?? []) : []));
  }
}
