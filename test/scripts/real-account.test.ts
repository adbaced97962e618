import { afterEach, expect, test, vi } from "vitest";
import { cleanUp } from "../../scripts/real-account/clean-up";
import { answer } from "../../scripts/real-account/question";
import { render } from "../../scripts/real-account/report";
import { Sandbox } from "../../scripts/real-account/sandbox";
import { QUESTIONS } from "../../scripts/real-account/trial";
import { emulate, zoneLines } from "../support";
import { alias, configFor, create, set, times } from "../testing/changes";

const THEIRS = [
  "example.com A 192.0.2.7",
  "kube-route53-trial-000000000000.example.com A 192.0.2.7",
  "z.example.com A 192.0.2.7",
];
const TARGETS = ["vpce-1.vpce-svc-2.us-east-1.vpce.amazonaws.com", "d-1.execute-api.us-east-1.amazonaws.com"];

/** A sandbox whose waits move a fake clock. */
async function open(settings = {}, zoneOptions = {}) {
  vi.useFakeTimers({ toFake: ["Date"] });
  vi.spyOn(Sandbox.prototype, "pass").mockImplementation(async (ms) => void vi.setSystemTime(Date.now() + ms));
  const emulator = await emulate({ zones: [{ name: "example.com", records: THEIRS, ...zoneOptions }], ...settings });
  const zone = await Sandbox.open({ account: configFor(emulator), zoneId: "ZTEST1" });
  const ask = (words: string, permissions = {}) => {
    const matching = QUESTIONS.filter(({ text }) => text.includes(words));
    expect(matching).toHaveLength(1);
    return answer(matching[0], zone, permissions);
  };
  return { emulator, zone, ask };
}

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

/** Where AWS documents nothing, these are the emulator's guesses. A report from a real account may correct them. */
const GUESSES = {
  "set is current": /^Accepted/,
  "set is stale": /^Refused.*do not match/,
  "set is missing": /^Refused.*not found/,
  "the weight": /^Refused.*do not match/,
  "the set's health check": /^Refused.*do not match/,
  "the order of values": /^Accepted/,
  "IPv6 address": /^Accepted/,
  "final dot": /^Accepted/,
  "case of a name": /^Accepted/,
  "text is escaped": /^Accepted/,
  "format 3": /^Accepted. As listed, the marker is valid/,
  "in place of an old encrypted": /^Accepted/,
  "in place of an old plain": /^Accepted/,
  "encrypted marker beside an old encrypted": /^Refused/,
  "encrypted marker beside an old plain": /^Refused/,
  "plain marker beside": /^Refused/,
  "depends on": /^Refused/,
  "status of a calculated": /^Refused/,
  "deleted health check": /^Refused: NoSuchHealthCheck/,
  "which order": /^0, \\052, _a, a-b, a, x.a, a0$/,
  "a page hold": /^100 by default, and 300 when/,
  "from a wildcard": /^Not answered.*does not implement/,
  "bad changes": /^300\.$/,
  "VPC endpoint": /^Accepted/,
  "API Gateway": /^Accepted/,
  ALIAS_TARGET_CHECK: /^Not answered. The zone does not have/,
  "with a marker below it": /^Refused.*OCCLUSION/,
  "only then delete": /^Accepted/,
  "AZ-affinity": /^Refused/,
  ACTIVE_RECORD_CHECK: /^Not answered/,
  "in a burst": /^In batches of 500, it took 1500 in 0.0 s before it throttled, and 1500 in the next 20.0 s/,
};

test("the emulator's answers, after which the clean-up leaves the zone as it was", async () => {
  const { emulator, zone, ask } = await open({ rateLimits: true, occlusionCheck: true });
  expect(Object.keys(GUESSES)).toHaveLength(QUESTIONS.length);
  for (const [words, expected] of Object.entries(GUESSES)) {
    await zone.pass(10_000);
    expect.soft(await ask(words, { throttle: true, aliasTarget: TARGETS }), words).toMatch(expected);
  }
  expect(emulator.requests.filter(({ action }) => action === "CreateHealthCheck")).toHaveLength(5);
  expect(emulator.healthChecks().map(({ HealthCheckConfig }) => HealthCheckConfig.Disabled)).not.toContain(false);
  expect(emulator.recordSets("ZTEST1").length).toBeLessThan(900);

  const { HealthCheck } = await zone.client.createHealthCheck({
    CallerReference: "theirs",
    HealthCheckConfig: { Type: "CALCULATED", HealthThreshold: 0 },
  });
  expect(await cleanUp(zone)).toEqual([]);
  expect(zoneLines(emulator, "ZTEST1")).toEqual(THEIRS);
  expect(emulator.healthChecks().map(({ Id }) => Id)).toEqual([HealthCheck.Id]);
});

test("an answer follows the service", async () => {
  const { zone, ask } = await open({ wildcardOrder: "literal", pageSize: 50 });
  expect(await ask("which order")).toMatch(/^\\052, 0, /);
  expect(await ask("a page hold")).toMatch(/^50 by default, and 50 when/);
  expect(await ask("in a burst", { throttle: true })).toMatch(/^Not answered. It took 10000 .* without throttling/);
  vi.spyOn(zone.client, "testDNSAnswer").mockImplementation(async ({ RecordName }) =>
    RecordName.startsWith("marked")
      ? { ResponseCode: "NXDOMAIN" }
      : { ResponseCode: "NOERROR", RecordData: ["192.0.2.1"] },
  );
  expect(await ask("from a wildcard")).toContain("NXDOMAIN [] there, and NOERROR [192.0.2.1] for another name");
});

test("a guardrail is asked about a swap only once it has refused a delete", async () => {
  const { emulator, zone, ask } = await open();
  zone.zone.Features = { ChangeGuardrails: [{ Name: "ALIAS_TARGET_CHECK", Status: "ENABLED" }] };
  expect(await ask("ALIAS_TARGET_CHECK")).toMatch(/^Not answered. The guardrail did not even refuse/);
  const stop = emulator.onCommit(() => (stop(), emulator.addFault({ kind: "rejected" })));
  expect(await ask("ALIAS_TARGET_CHECK")).toBe("Accepted.");
});

test.each(["lost-reply", "server-error", "denied"])("a %s is no answer", async (kind) => {
  const { emulator, ask } = await open();
  emulator.addFault({ kind, action: "ChangeResourceRecordSets" });
  expect(await ask("format 3")).toMatch(/^Not answered. It failed with /);
});

test("what needs the user's word, or a public zone, is not tried without it", async () => {
  const { emulator, ask } = await open({}, { private: true });
  for (const words of ["in a burst", "VPC endpoint", "from a wildcard"]) expect(await ask(words)).toMatch(/^Not answ/);
  expect(emulator.requests.map(({ action }) => action)).toEqual(["GetHostedZone"]);
});

test("a write outside the trial's name is never sent", async () => {
  const { emulator, zone } = await open();
  for (const name of ["www.example.com.", `x${zone.root}`, `x.${zone.root}example.com.`]) {
    const batch = [zone.newName(), name].map((each) => create(set(each, "A", "192.0.2.1")));
    await expect(zone.change(batch)).rejects.toThrow("is not below");
  }
  expect(zoneLines(emulator, "ZTEST1")).toEqual(THEIRS);
});

test("the clean-up gets past a lost reply, and a set that cannot be deleted keeps no other", async () => {
  const { emulator, zone } = await open();
  const sets = times(450, (n) => set(`${n}.${zone.root}`, "A", "192.0.2.1"));
  await zone.change([...sets, alias(`x.${zone.root}`, sets[0].Name, zone.id)].map(create));
  emulator.addFault({ kind: "lost-reply" });
  emulator.addFault({ kind: "rejected", name: sets[7].Name, times: Infinity, message: "It is protected" });
  expect(await cleanUp(zone)).toEqual(["Record sets that are left: 1. [It is protected]"]);
  expect(await zone.under(zone.root)).toEqual([sets[7]]);
});

test.each([
  ["User: arn:aws:sts::123456789012:assumed-role/admin/jo is not authorized", "User: <arn> is not authorized"],
  ["account 123456789012, key ASIAABCDEFGH12345678", "account <account>, key <key id>"],
  [`x-amz-security-token:${"Ab/+".repeat(30)}=`, "x-amz-security-token:<key>"],
  ["via https://jo:pw@proxy.test:3128/ failed", "via <url> failed"],
  ["expected 'a.kube-route53-trial-0123456789ab.sec…' to be", "expected 'a.<trial>…' to be"],
  ["www.Secret.TEST. and secretxtest", "www.<zone>. and secretxtest"],
  ["\x1b[31mone\n```\ntwo", "one ``` two"],
])("the report shows %j as %j", (result, shown) => {
  const report = render(
    [{ heading: "H", entries: [{ title: "T", result }] }],
    [
      ["secret.test", "<zone>"],
      [undefined, "<key>"],
    ],
  );
  expect(report).toBe(`\`\`\`text\n== H\n- T\n    ${shown}\n\`\`\`\n`);
});
