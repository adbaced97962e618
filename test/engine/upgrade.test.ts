// What a release stored must open in every later one. Each test/fixtures/format-N is a stack as that format left it.
// For a new format, add a folder with program.txt and others.json, and run this test once with RECORD_FIXTURE=<folder>.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createStack, emulate, markerNames, succeeded, zoneLines } from "../support";

const FIXTURES = join(__dirname, "../fixtures");
const ZONES = [
  { id: "ZPUBLIC", name: "example.com" },
  { id: "ZPRIVATE", name: "example.com", private: true },
];

async function record(folder, program, { seeded, adopted }) {
  const emulator = await emulate({ zones: [{ ...ZONES[0], records: [...seeded, ...adopted] }, ZONES[1]] });
  const stack = createStack(emulator);
  succeeded(await stack.up({ program, env: { EARLIER: "true" } }));
  succeeded(await stack.up());
  const isGiven = ({ Name, Type }) => Name === "example.com." && ["NS", "SOA"].includes(Type);
  const zones = ZONES.map((zone) => ({
    ...zone,
    records: emulator.recordSets(zone.id).filter((set) => !isGiven(set)),
  }));
  const withoutPaths = (key, value) => (["sourcePosition", "stackTrace"].includes(key) ? undefined : value);
  writeFileSync(join(folder, "zones.json"), `${JSON.stringify(zones, undefined, 1)}\n`);
  writeFileSync(join(folder, "state.json"), `${JSON.stringify(await stack.state(), withoutPaths, 1)}\n`);
}

test.each(readdirSync(FIXTURES).filter((name) => name.startsWith("format-")))(
  "a stack of %s previews with no changes, refreshes and is destroyed",
  async (name) => {
    const folder = join(FIXTURES, name);
    const read = (file) => readFileSync(join(folder, file), "utf8");
    const [program, others] = [read("program.txt"), JSON.parse(read("others.json"))];
    if (process.env.RECORD_FIXTURE === name) await record(folder, program, others);

    const emulator = await emulate({ zones: JSON.parse(read("zones.json")) });
    const stack = createStack(emulator);
    succeeded(await stack.run(["stack", "import", "--file", join(folder, "state.json")]));
    async function expectNoChanges() {
      const { steps, diagnostics } = await stack.previewJson({ program });
      // A blocked record is tried again in every run.
      const changing = steps.filter(({ op }) => op !== "same").map(({ op, urn }) => `${op} ${urn.split("::").at(-1)}`);
      expect(changing).toEqual(["update blocked"]);
      expect(JSON.stringify(diagnostics)).not.toMatch(/has drifted|is gone|could not read/);
    }

    await expectNoChanges();
    expect(succeeded(await stack.refresh()).output).not.toMatch(/Drift:|deleted/);
    await expectNoChanges();
    expect(emulator.requests.filter(({ changes }) => changes)).toEqual([]);
    succeeded(await stack.destroy());
    expect(ZONES.flatMap(({ id }) => [...zoneLines(emulator, id), ...markerNames(emulator, id)])).toEqual(
      others.seeded.toSorted(),
    );
  },
);
