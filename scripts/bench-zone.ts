// The CPU time and peak memory of `import`, `export` and `audit` on large zones, against the emulator:
//
//   npx tsc --build && npx tsx scripts/bench-zone.ts
//
// Each command is a process of its own. The zone of one record set shows what starting it costs.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { wireTxt } from "../provider/dns/txt";
import { encodeMarker, markerName } from "../provider/ownership/marker";
import { startEmulator, type RecordSet } from "../provider/testing";
import { checkout, launch, sealedEnvironment } from "./toolchain";

const SIZES = [1, 1000, 10_000];
const ZONE = "example.com";
const VALUES = { A: "192.0.2.1", CNAME: "lb.example.net", MX: "10 mail.example.net", TXT: '"v=spf1 -all"' };

const wireSet = (Name: string, Type: string, values: readonly string[]): RecordSet => ({
  Name,
  Type,
  TTL: 300,
  ResourceRecords: values.map((Value) => ({ Value })),
});

/** Of every five sets, four are of the types above and one is the marker that claims the A. */
function recordSet(index: number): RecordSet {
  const [type, value] = Object.entries(VALUES)[index % 5] ?? [];
  if (type && value) return wireSet(`h${index}.${ZONE}`, type, [value]);
  const id = index.toString(16).padStart(16, "0");
  const sets = [{ type: "A", ttl: 300, values: [VALUES.A] }];
  const claim = { owner: "bench", resource: id, token: id, family: "A", sets };
  const { values = [] } = encodeMarker({ revision: id, claims: [claim] });
  return wireSet(markerName(`h${index - 4}.${ZONE}`, ZONE), "TXT", values.map(wireTxt));
}

async function measure(folder: string, sets: number): Promise<object[]> {
  const records = Array.from({ length: sets }, (_, index) => recordSet(index));
  const emulator = await startEmulator({ zones: [{ name: ZONE, records }], recordSetLimit: Infinity });
  const [probe, usage, file] = [join(folder, "probe.cjs"), join(folder, "usage.json"), join(folder, "zone")];
  writeFileSync(
    probe,
    `process.on("exit", () => require("fs").writeFileSync(${JSON.stringify(usage)}, JSON.stringify(process.resourceUsage())));`,
  );
  const env = sealedEnvironment({ folder, endpoint: emulator.endpoint });
  const rows: object[] = [];
  try {
    for (const args of [["export"], ["import", "--zone-file", file], ["import"], ["audit"]]) {
      const line = ["--require", probe, join(checkout, "dist/cli/main.js"), ...args, "--zone", ZONE];
      const { exitCode, stdout, output } = await launch(process.execPath, line, { cwd: folder, env });
      if (exitCode !== 0) throw new Error(output.slice(-2000));
      if (args[0] === "export") writeFileSync(file, stdout);
      const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(readFileSync(usage, "utf8")) as NodeJS.ResourceUsage;
      const cpu = Math.round((userCPUTime + systemCPUTime) / 1000);
      rows.push({ command: args.slice(0, 2).join(" "), sets, "CPU ms": cpu, "peak MiB": Math.round(maxRSS / 1024) });
    }
  } finally {
    await emulator.close();
  }
  return rows;
}

async function main(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "bench-zone-"));
  try {
    const rows: object[] = [];
    for (const sets of SIZES) rows.push(...(await measure(folder, sets)));
    console.table(rows);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

void main();
