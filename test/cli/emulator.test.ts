import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { run } from "../../provider/cli/program";
import { scratchFolder } from "../support";
import { kubeRoute53 } from "./command";
import { BLUE, LONG_NAME, pointAt, zoneWith } from "./zone";

function saved(content: string | Buffer) {
  const file = join(scratchFolder(), "my.zone");
  writeFileSync(file, content);
  return file;
}

/** Runs the command until it has exported these zones, and gives their text and the command's messages. */
async function served(args: string[], zones = ["example.com"], input = "") {
  let [messages, ready] = ["", (_: string) => {}];
  const variables = new Promise<string>((resolve) => (ready = resolve));
  const ended = run(["emulator", ...args], {
    stdin: Readable.from([Buffer.from(input)]),
    stdout: { write: ready },
    stderr: { write: (text) => (messages += text) },
  });
  const endpoint = /AWS_ENDPOINT_URL=(.*)/.exec(await Promise.race([variables, ended.then(() => "")]))?.[1];
  expect(endpoint, messages).toBeDefined();
  pointAt({ endpoint });
  const exports = [];
  for (const zone of zones) exports.push((await kubeRoute53(["export", "--zone", zone, "--show-secrets"])).stdout);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.emit(signal);
  expect(await ended).toBe(0);
  return { exports, messages };
}

const withoutIds = (text: string) => text.replace(/\(Z\w+\)/g, "(ID)");
const recordsIn = (text: string) => text.split("\n").filter((line) => /\t/.test(line) && !/awsdns/.test(line));

test("a copy of an export has the zone's id, aliases, routed sets and markers", async () => {
  const { emulator, deploy } = await zoneWith([
    "z.example.com A 192.0.2.1",
    "m.example.com A alias z.example.com [health=true]",
    "a.example.com A alias m.example.com",
    "lb.example.com A alias web-1.us-east-1.elb.amazonaws.com [zone=Z35SXDOTRQ7X7K]",
    "db.example.com A 192.0.2.1 [id=main failover=PRIMARY check=abc-123]",
    '*.example.com TXT "split " "here", "caf\\303\\251"',
    'a-z.example.com TXT "heritage=external-dns,external-dns/owner=old"',
  ]);
  await deploy(BLUE, { name: "api.example.com", targets: ["192.0.2.1"], routing: { setIdentifier: "a", weight: 0 } });
  await deploy(BLUE, { name: LONG_NAME, type: "TXT", values: ["x".repeat(3900)] });
  const audit = async () => (await kubeRoute53(["audit", "--zone", "ZTEST1"])).stdout;
  const [{ stdout: file }, original] = [await kubeRoute53(["export", "--zone", "ZTEST1"]), await audit()];
  expect(recordsIn(file).length).toBeGreaterThanOrEqual(emulator.recordSets("ZTEST1").length - 2);
  expect(original).toContain(BLUE);

  const { exports, messages } = await served(["--zone-file", "-"], ["ZTEST1"], file);
  expect(exports).toEqual([file]);
  expect(messages).toMatch(/^Serving zone example.com \(ZTEST1\), with 11 record sets from the file.\nRoute 53 is at/);
});

test("an encrypted marker is exported only on request", async () => {
  const marker = '_pulumi-owner.a.example.com TXT "pulumi-owner/3 1/1 AAAA" [id=c0ffee failover=SECONDARY]';
  await zoneWith(["a.example.com A 192.0.2.1", marker]);
  const hidden = await kubeRoute53(["export", "--zone", "ZTEST1"]);
  expect(hidden.stdout).not.toMatch(/c0ffee|_pulumi-owner/);
  expect(hidden.stderr).toMatch(/Left out 1 ownership marker .* --show-secrets/);
  const { stdout: file } = await kubeRoute53(["export", "--zone", "ZTEST1", "--show-secrets"]);
  expect(file).toContain("c0ffee");
  expect((await served(["--zone-file", saved(file)])).exports).toEqual([file]);
});

const NAMED = "$ORIGIN example.com.\nwww 60 A 192.0.2.1\n";
const NAMELESS = "www 60 A 192.0.2.1\n";
const PRIVATE_EXPORT = `; The records of private zone example.com (ZIN).\n${NAMED}`;
const FILLED = "example.com (ID), with 1 record set from the file";

test.each([
  [NAMED, [], [`zone ${FILLED}`]],
  [NAMED, ["--zone", "example.org"], [`zone ${FILLED}`, "the empty zone example.org (ID)"]],
  [NAMELESS, ["--zone", "Example.com."], [`zone ${FILLED}`]],
  [NAMELESS, ["--private-zone", "example.com"], [`private zone ${FILLED}`]],
  [
    NAMELESS,
    ["--private-zone", "example.com", "--zone", "example.com"],
    [`zone ${FILLED}`, "the empty private zone example.com (ID)"],
  ],
  [PRIVATE_EXPORT, ["--zone", "example.com"], [`private zone ${FILLED}`, "the empty zone example.com (ID)"]],
])("the file %j with %j", async (text, flags, zones) => {
  const { messages } = await served([...flags, "--zone-file", saved(text)], []);
  expect(withoutIds(messages).match(/(?<=^Serving ).*(?=\.$)/gm)).toEqual(zones);
});

test("a private zone is private to a client", async () => {
  const { exports } = await served(["--private-zone", "example.com"]);
  expect(exports[0]).toMatch(/^; The records of private zone example.com/);
});

test("a file saved by PowerShell gives the same zone", async () => {
  const text = readFileSync(join(__dirname, "samples/cli53.zone"), "utf8");
  const zoneOf = async (content) => recordsIn((await served(["--zone-file", saved(content)])).exports[0]);
  const plain = await zoneOf(text);
  expect(plain.length).toBeGreaterThan(5);
  expect(await zoneOf(Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le"))).toEqual(plain);
});

test("each line that cannot be served is named, and the others are served", async () => {
  const lines = ["bad A 192.0.2", "lost AWS ALIAS A nowhere $self false", "old HINFO a b", "example.org. A 192.0.2.1"];
  const { exports, messages } = await served(["--zone-file", saved(NAMED + lines.join("\n"))]);
  expect(recordsIn(exports[0])).toEqual(["www.example.com.\t60\tIN\tA\t192.0.2.1"]);
  expect(messages.match(/(?<=^warning: .*my.zone: ).*/gm)).toEqual([
    expect.stringMatching(/^line 3: Skipped\. .*192.0.2/),
    expect.stringMatching(/^line 4: Skipped lost.example.com A, .* target was not found/),
    "line 5: Skipped old.example.com HINFO: Route 53 has no HINFO records.",
    "line 6: Skipped example.org A: It is outside the zone example.com.",
  ]);
});

test("a zone past the default quota is served whole", async () => {
  const text = NAMED + Array.from({ length: 10_000 }, (_, n) => `h${n} A 192.0.2.1`).join("\n");
  expect((await served(["--zone-file", saved(text)], [])).messages).toMatch(/^Serving .* 10,001 record sets/);
});

test.each([
  [[NAMELESS], [], "my.zone: It does not name its zone."],
  [[NAMELESS], ["--zone", "example.com", "example.org"], "It does not name its zone."],
  [[NAMED, NAMED], [], "both hold example.com"],
  [[PRIVATE_EXPORT, PRIVATE_EXPORT], [], "both hold example.com"],
  [[""], ["--zone", "example.com"], "It has no record of the zone example.com"],
  [[], ["missing.zone"], "Cannot read missing.zone"],
])("the files %j with %j are refused", async (texts, flags, message) => {
  const outcome = await kubeRoute53(["emulator", "--zone-file", ...texts.map(saved), ...flags]);
  expect(outcome).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
});
