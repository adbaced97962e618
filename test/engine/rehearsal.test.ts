// Runs the manual's recipe for rehearsing a migration on a copy of a zone.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { checkout, launch } from "../../scripts/toolchain";
import { BLUE, zoneWith } from "../cli/zone";
import { cleanUpLater, createStack, succeeded } from "../support";

const SECTIONS = readFileSync(join(checkout, "docs/testing.md"), "utf8").split(/^## /m);
const RECIPE = SECTIONS.find((section) => section.startsWith("Rehearse a migration"));
const [SERVE, REHEARSE] = RECIPE.match(/(?<=```sh\n)[^]*?(?=```)/g);

const heritage = '"heritage=external-dns,external-dns/owner=old"';

test("a rehearsal shows what a migration does, and leaves the real zone alone", async () => {
  const { emulator: real, deploy } = await zoneWith([
    "shop.example.com A alias web-1.us-east-1.elb.amazonaws.com [zone=Z35SXDOTRQ7X7K]",
    `a-shop.example.com TXT ${heritage}`,
    "api.example.com A 192.0.2.1 [id=blue weight=1]",
    "www.example.com A 192.0.2.1",
  ]);
  await deploy(BLUE, { name: "theirs.example.com", targets: ["192.0.2.7"] });
  const original = real.recordSets("ZTEST1");
  const { folder, env } = createStack(real);
  const npx = `npx() { shift; "${process.execPath}" "${join(checkout, "dist/cli/main.js")}" "$@"; }`;
  const shell = (lines: string) => launch("bash", ["-c", `${npx}\n${lines}`], { cwd: folder, env });

  succeeded(await shell("npx kube-route53 import --zone example.com --from old > records.mjs"));
  const mistakes = `new DnsRecord("theirs", { name: "theirs.example.com", targets: ["192.0.2.8"], adopt: true, onConflict: "warn" });`;
  const records = readFileSync(join(folder, "records.mjs"), "utf8").replace("weight: 1", "weight: 2");
  writeFileSync(join(folder, "records.mjs"), records + mistakes);
  writeFileSync(join(folder, "index.js"), `module.exports = async () => void (await import("./records.mjs"));`);

  // An emulator that did not start leaves an empty file, and the shell still points at the real account.
  expect((await shell(`: > emulator.env\n${REHEARSE}`)).output).toContain("Start the emulator first.");
  const server = shell(SERVE);
  cleanUpLater(server.kill);
  await vi.waitFor(() => expect(server.soFar()).toContain("Route 53 is at"), { timeout: 120_000, interval: 200 });
  real.clearRequests();
  const { stdout, output } = await shell(REHEARSE);

  const changed = stdout.split("\n").filter((line) => /^[<>] /.test(line) && !line.includes("_pulumi-owner"));
  expect(changed, output).toEqual([
    expect.stringMatching(/^< a-shop.example.com.*heritage/),
    expect.stringMatching(/^< .* api.example.com.*weight=1/),
    expect.stringMatching(/^> .* api.example.com.*weight=2/),
  ]);
  expect(stdout.match(/^> .*_pulumi-owner/gm)).toHaveLength(3);
  expect(output).toMatch(new RegExp(`theirs.example.com.*${BLUE}`));
  expect(existsSync(join(folder, "Pulumi.rehearsal.yaml"))).toBe(false);
  expect([real.requests, real.recordSets("ZTEST1")]).toEqual([[], original]);
});
