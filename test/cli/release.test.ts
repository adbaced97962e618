import { expect, test } from "vitest";
import { stackIdOf } from "../../provider/lifecycle/inputs";
import { editZone, markerNames, zoneLines } from "../support";
import { kubeRoute53, marked } from "./command";
import { BLUE, GREEN, LONG_NAME, stackExport, zoneWith } from "./zone";

const at = (label: string, host = 1, more = {}) => ({
  name: `${label}.example.com`,
  targets: [`192.0.2.${host}`],
  ...more,
});
const release = (flags: string[], input?: object) =>
  kubeRoute53(["release", "--zone", "ZTEST1", "--owner", BLUE, ...flags], input);
const audit = () => kubeRoute53(["audit", "--zone", "ZTEST1"]);

async function busyZone() {
  const { emulator, deploy } = await zoneWith(["mail.example.com A 192.0.2.25"]);
  await deploy(BLUE, at("*"));
  await deploy(BLUE, { ...at(""), name: LONG_NAME });
  await deploy(BLUE, at("both", 1, { shared: true }));
  await deploy(GREEN, at("both", 2, { shared: true }));
  await deploy(GREEN, at("fallback", 2, { shared: true, targets: [], whenEmpty: { cname: "example.net" } }));
  await deploy(BLUE, at("fallback", 1, { shared: true }));
  await deploy(GREEN, at("green"));
  return emulator;
}

test("without --yes it only prints the plan", async () => {
  const emulator = await busyZone();
  const before = emulator.recordSets("ZTEST1");
  expect((await release([])).stdout).toContain(`This would release 4 records of "${BLUE}", deleting none.`);
  expect(marked((await release(["--delete-records"])).stdout)).toEqual([
    "- *.example.com A 192.0.2.1 (TTL 300)",
    "~ both.example.com A 192.0.2.1, 192.0.2.2 (TTL 300) -> 192.0.2.2 (TTL 300)",
    `- ${LONG_NAME} A 192.0.2.1 (TTL 300)`,
    "- fallback.example.com A 192.0.2.1 (TTL 300)",
    "+ fallback.example.com CNAME example.net (TTL 300)  [another resource wants it]",
  ]);
  expect(emulator.recordSets("ZTEST1")).toEqual(before);
});

test("keeps every record, in one batch whose reply is lost, and leaves the others no drift", async () => {
  const emulator = await busyZone();
  const before = zoneLines(emulator, "ZTEST1");
  emulator.addFault({ kind: "lost-reply" });
  expect(await release(["--yes"])).toMatchObject({ code: 0, stdout: expect.stringContaining("Released 4 records") });
  expect(zoneLines(emulator, "ZTEST1")).toEqual(before);
  expect(markerNames(emulator, "ZTEST1")).toEqual([
    "_pulumi-owner.both.example.com",
    "_pulumi-owner.green.example.com",
  ]);
  expect((await audit()).code).toBe(0);
  expect((await release(["--yes"])).stdout).toContain(
    `has no records in zone example.com (ZTEST1), so nothing was changed. The zone's owners are "${GREEN}".`,
  );
});

test("--delete-records removes only the owner's records and values", async () => {
  const emulator = await busyZone();
  expect((await release(["--delete-records", "--yes"])).code).toBe(0);
  expect(zoneLines(emulator, "ZTEST1")).toEqual([
    "both.example.com A 192.0.2.2",
    "fallback.example.com CNAME example.net",
    "green.example.com A 192.0.2.1",
    "mail.example.com A 192.0.2.25",
  ]);
  expect((await audit()).code).toBe(0);
});

test("removes lone markers, and leaves one that it cannot read", async () => {
  const emulator = await busyZone();
  const gone = [LONG_NAME, "both.example.com", "*.example.com"].map((name) => `delete ${name} A`);
  editZone(emulator, "ZTEST1", [...gone, '_pulumi-owner.fallback.example.com TXT "pulumi-owner/9 1/1 x"']);
  const before = zoneLines(emulator, "ZTEST1");
  expect(await release(["--yes"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("fallback.example.com cannot be read"),
  });
  expect(markerNames(emulator, "ZTEST1")).toEqual([
    "_pulumi-owner.fallback.example.com",
    "_pulumi-owner.green.example.com",
  ]);
  expect(zoneLines(emulator, "ZTEST1")).toEqual(before);
});

test("a name that fails stops no other", async () => {
  const emulator = await busyZone();
  emulator.addFault({ kind: "rejected", name: "_pulumi-owner.both.example.com", times: Infinity });
  const { code, stdout, stderr } = await release(["--yes"]);
  expect(code).toBe(2);
  expect(stdout).toContain("Released 3 records");
  expect(stderr).toMatch(/^error: both.example.com: /);
});

test("--state releases only orphans, and refuses another stack's export", async () => {
  const { emulator, deploy } = await zoneWith();
  const held = await deploy(BLUE, at("held"));
  await deploy(BLUE, at("orphan"));
  const theirs = await deploy(GREEN, at("theirs"));
  const namesake = {
    ...held,
    id: "other",
    outputs: { ...held.outputs, __state: { token: "other" } },
    urn: `${held.urn}2`,
    inputs: { ...held.inputs, __context: { defaultOwner: BLUE } },
  };
  const flags = ["--state", "-", "--delete-records", "--yes"];
  for (const [state, message] of [
    [stackExport("green", [theirs]), "is not the owner"],
    [stackExport("green", []), "is not the owner"],
    [stackExport("blue", [namesake]), "but none of those that"],
    [{ version: 3, deployment: {} }, "has no resources"],
    [{ steps: [] }, "is not the output of `pulumi stack export`"],
  ] as const) {
    expect(await release(flags, state)).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
  }
  expect((await release(flags, stackExport("blue", [held]))).stdout).toContain("Released 1 left-over record");
  expect(zoneLines(emulator, "ZTEST1")).toEqual(["held.example.com A 192.0.2.1", "theirs.example.com A 192.0.2.1"]);
});

test("a text that the zone cuts elsewhere than its claim is listed as deleted", async () => {
  const { emulator, deploy } = await zoneWith();
  await deploy(BLUE, { name: "t.example.com", type: "TXT", values: ["ab"] });
  const ResourceRecordSet = { Name: "t.example.com", Type: "TXT", TTL: 300, ResourceRecords: [{ Value: '"a" "b"' }] };
  emulator.change("ZTEST1", [{ Action: "UPSERT", ResourceRecordSet }]);
  expect(marked((await release(["--delete-records"])).stdout)).toEqual(['- t.example.com TXT "a" "b" (TTL 300)']);
});

test("leaves the claims of a stack of the same name in another backend, unless its id is given", async () => {
  const { emulator, deploy } = await zoneWith();
  const [here, there] = ["here", "there"].map(stackIdOf);
  const kept = await deploy(BLUE, at("kept"), "kept", { stackId: here });
  await deploy(BLUE, at("orphan"), "orphan", { stackId: here });
  await deploy(BLUE, at("theirs"), "theirs", { stackId: there });
  const flags = ["--delete-records", "--yes"];
  const labels = () => zoneLines(emulator, "ZTEST1").map((line) => line.split(".")[0]);

  for (const more of [[], ["--stack-id", "00000000"]]) {
    const refusal = { code: 2, stderr: expect.stringContaining(`${there} (at theirs.example.com)`) };
    expect(await release([...flags, ...more])).toMatchObject(refusal);
  }
  const provider = { urn: "urn:pulumi:blue::test::pulumi:providers:pulumi-nodejs::default", id: "here" };
  // Its token is not the claim's, as after a replacement that was killed.
  const resource = { ...kept, id: "other", outputs: {} };
  await release([...flags, "--state", "-"], stackExport("blue", [provider, resource]));
  expect(labels()).toEqual(["kept", "theirs"]);
  await release([...flags, "--stack-id", there]);
  expect(labels()).toEqual(["kept"]);
});
