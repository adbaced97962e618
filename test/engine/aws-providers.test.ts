// Records in the account of an explicit `aws.Provider`.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkout, launch } from "../../scripts/toolchain";
import { cliIsAtLeast, createStack, emulate, failed, succeeded, zoneLines } from "../support";

const B = "222222222222";
const ROLE = `arn:aws:iam::${B}:role/dns`;
const HEAD = `const aws = require("@pulumi/aws");
  const record = (name, opts, args) => new DnsRecord(name, { name, targets: ["192.0.2.1"], ...args }, opts);`;

const hostsIn = (emulator, zone) => zoneLines(emulator, zone).map((line) => line.split(".")[0]);

async function diff({ folder, env }, preview) {
  writeFileSync(join(folder, "preview.json"), JSON.stringify(preview));
  const args = [join(checkout, "dist/cli/main.js"), "diff", "preview.json"];
  return (await launch(process.execPath, args, { cwd: folder, env })).output;
}

test("a provider's role names the account, given or inherited, and while it is unknown nothing else does", async () => {
  const emulator = await emulate({
    zones: [
      { name: "example.com", id: "ZOWN" },
      { name: "example.com", id: "ZOTHER", account: B },
    ],
    roles: [{ roleArn: ROLE, externalId: "HIDDEN-ID" }],
  });
  const stack = createStack(emulator);
  const program = (role, more = "") => `${HEAD}
    const roleArn = new Upstream("role", ${JSON.stringify(role)}).value;
    const provider = new aws.Provider("${role.fails ? "new" : "dns"}", { assumeRoles: [{ roleArn, externalId: pulumi.secret("HIDDEN-ID") }] });
    const parent = new pulumi.ComponentResource("test:index:App", "app", {}, { providers: [provider] });
    record("given.example.com", { provider });
    record("inherited.example.com", { parent });
    const spec = { rules: [{ host: "web.example.com" }] };
    const status = { loadBalancer: { ingress: [{ ip: "192.0.2.2" }] } };
    const objects = [{ apiVersion: "networking.k8s.io/v1", kind: "Ingress", metadata: { name: "web" }, spec, status }];
    new KubernetesDns("edge", { zones: ["example.com"], objects, waitForSync: true }, { provider });
    ${more}`;

  const preview = await stack.previewJson({ program: program({ value: ROLE }) });
  expect(await diff(stack, preview)).toMatch(/given.example.com.*account known after apply/);
  expect(emulator.requests).toEqual([]);

  const own = `record("own.example.com", { parent }, { aws: {} });`;
  succeeded(await stack.up({ program: program({ value: ROLE }, own) }));
  const zones = () => ["ZOWN", "ZOTHER"].map((zone) => hostsIn(emulator, zone));
  expect(zones()).toEqual([["own"], ["given", "inherited", "web"]]);
  expect(JSON.stringify(await stack.state())).not.toContain("HIDDEN-ID");
  succeeded(await stack.preview({ flags: ["--refresh", "--expect-no-changes"] }));

  // The provider is a new one: the engine itself gets stuck where it has to skip one that exists.
  failed(await stack.up({ program: program({ value: ROLE, fails: true }, own), flags: ["--continue-on-error"] }));
  expect(zones()).toEqual([["own"], ["given", "inherited", "web"]]);

  succeeded(await stack.destroy());
  expect(zones()).toEqual([[], []]);
});

test.runIf(cliIsAtLeast(160))("a provider's keys enter no record, and no others stand in for them", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  const program = (key, ...names) => `${HEAD}
    const provider = new aws.Provider("dns", { accessKey: "${key}", secretKey: "HIDDEN-SECRET", profile: "unused" });
    for (const name of ${JSON.stringify(names)}) record(name + ".example.com", { provider });`;
  async function signers(run) {
    emulator.clearRequests();
    await run();
    return [...new Set(emulator.requests.map(({ accessKeyId }) => accessKeyId))];
  }
  const signersOf = (command, options) => signers(async () => succeeded(await command(options)));

  let preview;
  const first = { program: program("FIRSTKEY", "a", "b") };
  expect(await signers(async () => (preview = await stack.previewJson(first)))).toEqual(["FIRSTKEY"]);
  expect(JSON.stringify(preview)).not.toContain("HIDDEN-SECRET");
  expect(await signers(async () => expect(await diff(stack, preview)).toContain("zone not read"))).toEqual([]);

  expect(await signersOf(stack.up)).toEqual(["FIRSTKEY"]);
  expect(JSON.stringify(await stack.state())).not.toMatch(/FIRSTKEY|HIDDEN-SECRET/);
  const { resources } = JSON.parse(succeeded(await stack.run(["stack", "export", "--show-secrets"])).stdout).deployment;
  const records = resources.filter(({ type }) => type.endsWith("route53:Record"));
  expect([records.length, /FIRSTKEY|HIDDEN-SECRET/.test(JSON.stringify(records))]).toEqual([2, false]);

  for (const command of [stack.refresh, stack.destroy]) {
    const refused = async () => expect(failed(await command()).output).toMatch(/provider "dns".*--run-program/);
    expect(await signers(refused)).toEqual([]);
  }

  const flags = ["--run-program"];
  expect(await signersOf(stack.refresh, { program: program("SECONDKEY", "a", "b"), flags })).toEqual(["SECONDKEY"]);
  // No record is left to ask for this provider's keys.
  const last = `${program("THIRDKEY")}
    record("c.example.com", { provider: new aws.Provider("new", { accessKey: "THIRDKEY", secretKey: "other" }) });`;
  expect(await signersOf(stack.up, { program: last })).toEqual(["THIRDKEY"]);
  expect(hostsIn(emulator, "ZTEST1")).toEqual(["c"]);
  expect(await signersOf(stack.destroy, { flags })).toEqual(["THIRDKEY"]);
  expect(hostsIn(emulator, "ZTEST1")).toEqual([]);
});
