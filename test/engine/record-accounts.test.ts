import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cliIsAtLeast, createStack, emulate, failed, succeeded, zoneLines } from "../support";

const role = (account) => `arn:aws:iam::${account}:role/dns`;
const [B, C] = ["222222222222", "333333333333"];
const WWW = `new DnsRecord("a", { name: "www.example.com", targets: ["192.0.2.1"] });`;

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

test("a missing profile fails before any request", async () => {
  const emulator = await emulate();
  const missing = failed(await createStack(emulator).up({ program: WWW, config: { "aws:profile": "missing" } }));
  expect(missing.output).toMatch(/profile: \[missing\][^]*Provide valid AWS credentials/);
  expect(emulator.requests).toEqual([]);
});

test.skipIf(cliIsAtLeast(139))("keys that the CLI does not hand to the provider are refused", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  succeeded(await stack.run(["config", "set", "--secret", "aws:secretKey", "secret"]));
  const { output } = failed(await stack.up({ program: WWW, config: { "aws:accessKey": "STACKKEY" } }));
  expect([output, emulator.requests]).toEqual([expect.stringContaining("The stack sets aws:accessKey"), []]);
});

test.runIf(cliIsAtLeast(160))("the stack's keys sign every request, and enter no record", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  async function signers(command, options = {}) {
    emulator.clearRequests();
    const { output } = succeeded(await command(options));
    return { output, keys: [...new Set(emulator.requests.map(({ accessKeyId }) => accessKeyId))] };
  }
  succeeded(await stack.run(["config", "set", "--secret", "aws:secretKey", "HIDDEN-SECRET"]));
  const config = { "aws:accessKey": "FIRSTKEY" };
  // The component looks its zone up in the program, where a preview reads the zone too.
  const program = `${WWW}
    const metadata = { name: "web", annotations: { "external-dns.alpha.kubernetes.io/hostname": "web.example.com" } };
    const status = { loadBalancer: { ingress: [{ ip: "192.0.2.2" }] } };
    const objects = [{ apiVersion: "v1", kind: "Service", metadata, spec: { type: "LoadBalancer" }, status }];
    new KubernetesDns("edge", { zones: ["example.com"], objects, strict: true, waitForSync: true });`;

  expect((await signers(stack.preview, { program, config })).keys).toEqual(["FIRSTKEY"]);
  expect((await signers(stack.up)).keys).toEqual(["FIRSTKEY"]);
  const { resources } = (await stack.state()).deployment;
  const holders = (text) => resources.filter((it) => JSON.stringify(it).includes(text)).map(({ type }) => type);
  const PROVIDER = ["pulumi:providers:pulumi-nodejs"];
  expect(["FIRSTKEY", "HIDDEN-SECRET"].map(holders)).toEqual([PROVIDER, []]);

  const rotated = await signers(stack.up, { config: { "aws:accessKey": "SECONDKEY" }, flags: ["--refresh"] });
  expect(rotated.keys).toEqual(["FIRSTKEY", "SECONDKEY"]);
  expect(rotated.output).not.toMatch(/route53:Record .*(updat|replac|creat|delet)/);
  expect((await signers(stack.refresh, { config: { "aws:accessKey": "THIRDKEY" } })).keys).toEqual(["SECONDKEY"]);
  const flags = ["--run-program"];
  expect((await signers(stack.refresh, { flags })).keys).toEqual(["THIRDKEY"]);
  expect((await signers(stack.destroy, { flags, config: { "aws:accessKey": "LASTKEY" } })).keys).toEqual(["LASTKEY"]);
  expect(zoneLines(emulator, "ZTEST1")).toEqual([]);
});

test("a record with an unknown health check fails alone", async () => {
  const emulator = await emulate({ healthCheckIds: ["known"] });
  const program = `for (const id of ["known", "typo"]) {
    const routing = { setIdentifier: id, weight: 1, healthCheckId: id };
    new DnsRecord(id, { name: id + ".example.com", targets: ["192.0.2.1"], routing });
  } ${WWW}`;
  const { output } = failed(await createStack(emulator).up({ program, flags: ["--continue-on-error"] }));
  expect(output).toMatch(/typo.example.com: .*NoSuchHealthCheck[^]*Check `healthCheckId`/);
  expect(zoneLines(emulator, "ZTEST1").map((line) => line.split(".")[0])).toEqual(["known", "www"]);
});

test("the stack's account guards are honoured", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  const { output } = failed(await stack.up({ program: WWW, config: { "aws:allowedAccountIds": [B] } }));
  expect([output, zoneLines(emulator, "ZTEST1")]).toEqual([
    expect.stringContaining("aws:allowedAccountIds rules out"),
    [],
  ]);
  succeeded(await stack.up({ config: { "aws:allowedAccountIds": [B, emulator.account] } }));
});
