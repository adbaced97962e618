// Zone files, deployed by the real engine and read by BIND's own checker (Debian's bind9-utils).
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readZoneFile } from "../../provider/dns/zone-file/read";
import { writeZoneFile } from "../../provider/dns/zone-file/write";
import { checkCodeBlocks } from "../../scripts/checks/code-blocks";
import { findProgram } from "../../scripts/toolchain/folders";
import { kubeRoute53 } from "../cli/command";
import { resourcesOf } from "../cli/generated";
import { pointAt, zoneWith } from "../cli/zone";
import { recordSets, ZONE } from "../dns/zone-file-sets";
import { createStack, emulate, scratchFolder, succeeded } from "../support";

const SAMPLE = join(__dirname, "../cli/samples/bind.zone");
const checker = findProgram("named-checkzone");

/** The zone as BIND writes it again. It throws if BIND refuses it. `-i local` keeps BIND from looking names up. */
function throughBind(text: string) {
  const file = join(scratchFolder(), "zone");
  writeFileSync(file, text);
  return execFileSync(checker!, ["-i", "local", "-k", "ignore", "-o", "-", ZONE.name, file], {
    stdio: "pipe",
  }).toString();
}

const setsOf = (text: string) =>
  readZoneFile(text, ZONE.name)
    .sets.map(({ name, type, ttl, values }) => JSON.stringify([name, type, ttl, values]))
    .sort();
const exported = async () => (await kubeRoute53(["export", "--zone", ZONE.name])).stdout;

test("the program of a zone file compiles and deploys, and the zone's export has the same records", async () => {
  const { stdout: code } = await kubeRoute53(["import", "--zone", ZONE.name, "--zone-file", SAMPLE]);
  expect(checkCodeBlocks(new Map([["records.md", `\`\`\`ts\n${code}\`\`\`\n`]]))).toEqual([]);
  const emulator = await emulate();
  const stack = createStack(emulator);
  writeFileSync(join(stack.folder, "records.mjs"), code);
  succeeded(await stack.up({ program: `await import("./records.mjs");` }));
  pointAt(emulator);
  const text = await exported();
  const records = setsOf(text).filter((set) => !set.startsWith('["_pulumi-owner'));
  expect(records).toEqual(setsOf(readFileSync(SAMPLE, "utf8")));
  // The markers are comments, so another DNS host would serve only the records.
  expect(text).not.toMatch(/^_pulumi-owner/m);
  expect(text).toContain('TXT\t"txtvers=1" "rp=queue"\n');
});

test("aliases and routed sets survive an import, an up and an export", async () => {
  const file = join(__dirname, "../cli/samples/cli53.zone");
  const imported = async (path: string, input = "") =>
    (await kubeRoute53(["import", "--zone", ZONE.name, "--zone-file", path], input)).stdout;
  const emulator = await emulate();
  const stack = createStack(emulator);
  writeFileSync(join(stack.folder, "records.mjs"), await imported(file));
  succeeded(await stack.up({ program: `await import("./records.mjs");` }));
  pointAt(emulator);
  expect(resourcesOf(await imported("-", await exported()))).toEqual(resourcesOf(await imported(file)));
});

test.skipIf(!checker)("BIND reads a person's file as we do", () => {
  const text = readFileSync(SAMPLE, "utf8");
  expect(setsOf(throughBind(text))).toEqual(setsOf(text));
});

test.skipIf(!checker)("BIND accepts an export, and reads the same records in it", async () => {
  await zoneWith(["lb.example.com A alias web-1.us-east-1.elb.amazonaws.com [zone=Z35SXDOTRQ7X7K]"]);
  const zones = fc.sample(recordSets, { seed: 1, numRuns: 100 });
  const sets = zones.flatMap((some, index) =>
    some.map(({ name, set }) => ({ name: name.replace(/example\.com$/, `z${index}.$&`), set })),
  );
  const text = (await exported()) + writeZoneFile(ZONE, sets).text;
  // To BIND the alias is a comment.
  const plain = setsOf(text).filter((set) => !set.startsWith('["lb.'));
  expect(setsOf(throughBind(text))).toEqual(plain);
  expect([plain.length, setsOf(text).length]).toEqual([sets.length, sets.length + 1]);
});
