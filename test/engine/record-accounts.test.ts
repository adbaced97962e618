import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createStack, emulate, failed, succeeded, zoneLines } from "../support";

const role = (account) => `arn:aws:iam::${account}:role/dns`;
const [B, C] = ["222222222222", "333333333333"];

test("roles come from the stack, the record or the zone, with fresh credentials in each run and none in state", async () => {
  const emulator = await emulate({
    zones: [
      { name: "b.example", account: B },
      { name: "c.example", account: C },
    ],
    roles: [{ roleArn: role(B), externalId: "external-b" }, { roleArn: role(C) }],
  });
  const stack = createStack(emulator);
  const credentials = join(stack.folder, "credentials");
  const runWith = (key, command, options = {}) => {
    writeFileSync(credentials, `[ci]\naws_access_key_id=${key}\naws_secret_access_key=secret-of-${key}\n`);
    emulator.clearRequests();
    return command({
      ...options,
      env: { AWS_SHARED_CREDENTIALS_FILE: credentials, AWS_ACCESS_KEY_ID: undefined, AWS_SECRET_ACCESS_KEY: undefined },
    });
  };
  const assumed = () => emulator.requests.filter(({ action }) => action === "AssumeRole");

  const config = {
    "aws:profile": "ci",
    "aws:assumeRoles": [{ roleArn: role(B), externalId: "external-b", duration: "15m" }],
  };
  const program = `const aws = { assumeRole: { roleArn: "${role(C)}", sessionName: "platform" } };
    new DnsRecord("stack", { name: "www.b.example", targets: ["192.0.2.1"] });
    new DnsRecord("record", { name: "www.c.example", targets: ["192.0.2.2"], aws });
    new DnsRecord("zone", { name: "api.c.example", targets: ["192.0.2.3"], zone: { name: "c.example", aws } });`;
  succeeded(await runWith("FIRSTKEY", stack.up, { config, program }));
  expect([zoneLines(emulator, "b.example").length, zoneLines(emulator, "c.example").length]).toEqual([1, 2]);
  expect(
    assumed()
      .map(({ accessKeyId, sessionName }) => `${accessKeyId} ${sessionName}`)
      .sort(),
  ).toEqual(["FIRSTKEY platform", "FIRSTKEY pulumi-kube-route53"]);
  const state = JSON.stringify(await stack.state());
  for (const key of ["FIRSTKEY", ...emulator.requests.map(({ accessKeyId }) => accessKeyId)])
    expect(state).not.toContain(key);

  const renamed = await stack.refresh();
  expect(failed(renamed).output).toMatch(/This used the profile ci and arn:.*without `--refresh`/);

  succeeded(await runWith("SECONDKEY", stack.destroy));
  expect(assumed().map(({ accessKeyId }) => accessKeyId)).toEqual(["SECONDKEY", "SECONDKEY"]);
  expect([...zoneLines(emulator, "b.example"), ...zoneLines(emulator, "c.example")]).toEqual([]);
});

test("an account setting that cannot be honoured fails before any request", async () => {
  const emulator = await emulate();
  const program = `new DnsRecord("a", { name: "www.example.com", targets: ["192.0.2.1"] });`;
  const { output } = failed(await createStack(emulator).preview({ program, config: { "aws:accessKey": "OTHERKEY" } }));
  expect(output).toContain("The stack sets aws:accessKey");
  const missing = failed(await createStack(emulator).up({ program, config: { "aws:profile": "missing" } }));
  expect(missing.output).toMatch(/profile: \[missing\][^]*Provide valid AWS credentials/);
  expect(emulator.requests).toEqual([]);
});

test("the stack's account guards are honoured", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  const program = `new DnsRecord("a", { name: "www.example.com", targets: ["192.0.2.1"] });`;
  const { output } = failed(await stack.up({ program, config: { "aws:allowedAccountIds": [B] } }));
  expect([output, zoneLines(emulator, "ZTEST1")]).toEqual([
    expect.stringContaining("aws:allowedAccountIds rules out"),
    [],
  ]);
  succeeded(await stack.up({ config: { "aws:allowedAccountIds": [B, emulator.account] } }));
});
