// Runs in which something fails or is left out. The engine still deletes what the program no longer registers.
import { expect, test } from "vitest";
import { cliIsAtLeast, createStack, emulate, failed, markerNames, scenario, succeeded, zoneLines } from "../support";

const ONWARD = ["--continue-on-error"];
const record = (id, label, args, opts = "{}") =>
  `new DnsRecord("${id}", { name: "${label}.example.com", ${args} }, ${opts});`;
const fixed = (id, label) => record(id, label, `targets: ["192.0.2.1"]`);
const lines = (...labels) => labels.map((label) => `${label}.example.com A 192.0.2.1`);

/** `up` with a program whose records take their inputs from `up.value`, which is unknown when it fails. */
const upstream = (fails) => `
  const broken = new Upstream("cluster", { value: "${fails}", fails: ${fails} });
  const up = new Upstream("lb", { value: "192.0.2.1" }, { dependsOn: broken });
  const from = (value) => pulumi.all([up.value, up.id, broken.id]).apply(() => value);`;

test("a record stays while its successor is refused or skipped, and goes with it later", () => {
  const TEXT = 'refused.example.com TXT "foreign"';
  const same =
    record("same", "same", `targets: from(["192.0.2.1"]), whenEmpty: "withdraw"`) +
    record("text", "text", `type: from("TXT"), values: [from("a")], ttl: from(300)`);
  const skipped =
    record("skipped-2", "skipped", `targets: from(["192.0.2.1"])`) +
    record("waits-2", "waits", `targets: ["192.0.2.1"]`, "{ dependsOn: up }");
  const kept = [TEXT, 'text.example.com TXT "a"', ...lines("same", "skipped", "waits")];
  return scenario({
    zones: [{ name: "example.com", records: [TEXT] }],
    steps: [
      {
        program: upstream(false) + same + ["refused", "skipped", "waits", "old"].map((id) => fixed(id, id)).join(""),
        zone: [...kept, ...lines("refused", "old")],
        settles: false,
      },
      {
        program: upstream(true) + same + skipped + record("refused-2", "refused", `targets: ["lb.example.net"]`),
        flags: ONWARD,
        fails: ["refused", "skipped", "waits"].map(
          (label) => new RegExp(`${label}.example.com A stays in zone .* the resource "${label}-2" declares it`),
        ),
        zone: [...kept, ...lines("refused")],
        after: ({ output }) => expect(output).not.toMatch(/Give exactly one|need a `type`/),
      },
      { title: "the refused one is dropped", program: upstream(false) + same + skipped, zone: kept },
    ],
  });
});

test("a successor whose very name is unknown holds back the deletes of its type", () =>
  scenario({
    steps: [
      {
        program: upstream(false) + fixed("a", "www") + record("text", "text", `type: "TXT", values: ["a"]`),
        zone: [...lines("www"), 'text.example.com TXT "a"'],
        settles: false,
      },
      {
        program: `${upstream(true)} new DnsRecord("b", { name: from("www.example.com"), targets: ["192.0.2.1"] });`,
        flags: ONWARD,
        fails: "www.example.com A stays",
        zone: lines("www"),
      },
    ],
  }));

test("a targeted run leaves the record of a successor that it does not create, and a destroy does not", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  const urn = (type, name) => `urn:pulumi:dev::test::pulumi-nodejs:${type}::${name}`;
  const program = upstream(false) + record("a", "www", `targets: from(["192.0.2.1"])`);
  succeeded(await stack.up({ program, flags: ["--target", urn("dynamic:Resource", "cluster")] }));
  succeeded(await stack.up());

  const flags = ["--target", urn("dynamic/route53:Record", "a")];
  const { output } = failed(await stack.up({ program: upstream(false) + fixed("b", "www"), flags }));
  expect(output).toContain('the resource "b" declares it');
  expect(zoneLines(emulator, "ZTEST1")).toEqual(lines("www"));

  const unborn = `new DnsRecord("c", { name: new Upstream("new", { value: "c.example.com" }).value, targets: [] });`;
  const runProgram = cliIsAtLeast(160) ? ["--run-program"] : [];
  succeeded(await stack.destroy({ program: program + fixed("b", "www") + unborn, flags: runProgram }));
  expect([zoneLines(emulator, "ZTEST1"), markerNames(emulator, "ZTEST1")]).toEqual([[], []]);
});

test("a replacement that deletes first has no gap, and loses nothing when its create is refused", () => {
  const FOREIGN = "taken.example.com A 198.51.100.7";
  const program = (label, ttl) =>
    record("same", "same", `targets: ["192.0.2.1"], ttl: ${ttl}`, `{ replaceOnChanges: ["ttl"], ...first }`) +
    record("moved", label, `targets: ["192.0.2.1"]`, "first");
  // With this setting the engine deletes first, whatever the resource says.
  const config = cliIsAtLeast(146) ? { "pulumi:autonaming": { mode: "verbatim" } } : undefined;
  const first = `const first = ${config ? "{}" : "{ deleteBeforeReplace: true }"};`;
  const SHORT = "same.example.com A 192.0.2.1 [ttl=60]";
  return scenario({
    zones: [{ name: "example.com", records: [FOREIGN] }],
    steps: [
      { config, program: first + program("old", 300), zone: [FOREIGN, ...lines("same", "old")], settles: false },
      {
        program: first + program("taken", 60),
        flags: ONWARD,
        fails: "nobody has marked it",
        zone: [FOREIGN, SHORT, ...lines("old")],
      },
      { program: first + program("new", 60), zone: [FOREIGN, SHORT, ...lines("new")] },
    ],
  });
});
