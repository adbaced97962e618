// Pulumi's own options, settings and commands, as they meet a record.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createStack, editZone, emulate, failed, scenario, succeeded, zoneLines } from "../support";

const LB = "my-lb-1.us-east-1.elb.amazonaws.com";
const www = (id = "www", opts = "{}") =>
  `new DnsRecord("${id}", { name: "www.example.com", targets: ["192.0.2.1"] }, ${opts});`;
const LINE = "www.example.com A 192.0.2.1";

test("a saved plan holds whether an unknown target turns out to be an alias or an address", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator, { env: { PULUMI_EXPERIMENTAL: "true" } });
  for (const targets of [
    [LB, "192.0.2.1"],
    ["192.0.2.1", LB],
  ]) {
    const program = `${JSON.stringify(targets)}.forEach((value, i) =>
      new DnsRecord("r" + i, { name: "r" + i + ".example.com", targets: [new Upstream("lb" + i, { value }).value] }));`;
    succeeded(await stack.preview({ program, flags: ["--save-plan", "plan.json"] }));
    succeeded(await stack.up({ flags: ["--plan", "plan.json"] }));
    expect(zoneLines(emulator, "ZTEST1")).toContain(`r${targets.indexOf(LB)}.example.com A alias ${LB}`);
  }
});

test("a stack can turn default providers off, with records already in it", () =>
  scenario({
    steps: [
      { program: www(), zone: [LINE], settles: false },
      { config: { "pulumi:disable-default-providers": ["*"] }, program: www().replace("targets", "aws: {}, targets") },
    ],
  }));

test("a record that moves to a closer zone stays in the old one until it has an address", () => {
  const program = (zone, targets, id = "a") =>
    `new DnsRecord("${id}", { name: "a.dev.example.com", zone: "${zone}", targets: ${JSON.stringify(targets)} });`;
  const zone = ["a.dev.example.com A 192.0.2.1"];
  return scenario({
    zones: [{ name: "example.com" }, { name: "dev.example.com" }],
    steps: [
      { program: program("example.com", ["192.0.2.1"]), zone, settles: false },
      { program: program("dev.example.com", []), output: "stays in zone example.com" },
      { title: "renamed as well", program: program("dev.example.com", [], "b"), fails: '"b" declares it' },
      { program: program("dev.example.com", ["192.0.2.1"]), zone: { "example.com": [], "dev.example.com": zone } },
    ],
  });
});

test("options that cannot work are refused with the fix", async () => {
  const stack = createStack(await emulate());
  const imported = failed(await stack.preview({ program: www("www", `{ import: "Z1_www_A" }`) })).output;
  expect(imported).toMatch(/DnsRecord "www" cannot take the `import` option.*`adopt: true`/);
  expect(imported).not.toMatch(/\n\s+at /);
  const program = `new DnsRecord("t", { name: "example.com", type: "TXT", values: ["b", "a"] }, { ignoreChanges: ["values[0]"] });`;
  expect(failed(await stack.preview({ program })).output).toContain("values[0] is a position in a list");
});

test("a copy of the state gets a claim of its own, which the first stack's destroy leaves", async () => {
  const emulator = await emulate();
  const [first, second] = ["first", "second"].map((name) => createStack(emulator, { name }));
  succeeded(await first.up({ program: www() }));
  const state = await first.state();
  delete state.deployment.secrets_providers;
  writeFileSync(join(second.folder, "copy.json"), JSON.stringify(state).replace(/\bfirst\b/g, "second"));
  succeeded(await second.run(["stack", "import", "--file", "copy.json"]));
  succeeded(await second.up({ program: www() }));
  succeeded(await first.destroy());
  expect(zoneLines(emulator, "ZTEST1")).toEqual([LINE]);
  succeeded(await second.destroy());
  expect(zoneLines(emulator, "ZTEST1")).toEqual([]);
});

test("a kept record shows as unchanged and stays secret, drifted or not, and a new one publishes nothing", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  const program = `new DnsRecord("a", { name: pulumi.secret("hush.example.com"), type: "TXT", values: [pulumi.secret("hush-1")] });`;
  const kept = `const { instructed } = require(require("path").join(require.resolve("pulumi-kube-route53"), "../program/record/instructions"));
    new DnsRecord("a", instructed({}, { keep: true }));`;
  succeeded(await stack.up({ program }));
  editZone(emulator, "ZTEST1", ['hush.example.com TXT "hush-2"']);
  const stub = `new DnsRecord("www", instructed({ name: "www.example.com" }, { keep: true }));`;
  const { output } = succeeded(await stack.up({ program: kept + stub, flags: ["--refresh"] }));
  expect(zoneLines(emulator, "ZTEST1")).toEqual(['hush.example.com TXT "hush-2"']);
  const preview = succeeded(await stack.preview({ flags: ["--expect-no-changes"] }));
  expect(JSON.stringify([output, preview.output, await stack.state()])).not.toContain("hush");
  succeeded(await stack.up({ program: program + www() }));
  expect(zoneLines(emulator, "ZTEST1")).toEqual(['hush.example.com TXT "hush-1"', LINE]);
});
