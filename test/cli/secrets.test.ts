import { expect, test } from "vitest";
import { createRecordProvider } from "../../provider/lifecycle/record-provider";
import { Accounts } from "../../provider/reconcile/account";
import { editZone } from "../support";
import { kubeRoute53 } from "./command";
import { BLUE, zoneWith } from "./zone";

test("explain and audit show what a marker seals only when asked", async () => {
  const { emulator, deploy } = await zoneWith();
  await deploy(BLUE, { name: "open.example.com", targets: ["192.0.2.1"] });
  const provider = createRecordProvider(new Accounts(), () => {});
  const { inputs } = await provider.check(
    {},
    {
      name: "*.apps.example.com",
      targets: ["hush-lb.us-east-1.elb.amazonaws.com"],
      routing: { setIdentifier: "hush-set", weight: 1 },
      owner: "hush-owner",
      __context: {
        urn: "urn:pulumi:blue::test::Record::a",
        defaultOwner: BLUE,
        secrets: ["owner", "routing", "targets"],
      },
    },
  );
  await provider.create(inputs);
  editZone(emulator, "example.com", ["delete *.apps.example.com AAAA [id=hush-set]"]);

  const commands = [
    ["audit", "--zone", "example.com"],
    ["explain", "*.apps.example.com"],
    ["explain", "covered.apps.example.com"],
  ];
  for (const command of commands.flatMap((words) => [words, [...words, "--format=json"]])) {
    const { stdout } = await kubeRoute53(command);
    expect(stdout).toContain("[secret]");
    expect(stdout).not.toContain("hush");
    expect((await kubeRoute53([...command, "--show-secrets"])).stdout).toContain("hush-lb");
  }
  expect((await kubeRoute53(commands[0])).stdout).toMatch(/open.example.com +A +"organization.test.blue" +192.0.2.1/);
});

async function zoneWithSecret() {
  await zoneWith(["open.example.com A 192.0.2.1"]);
  const provider = createRecordProvider(new Accounts(), () => {});
  const args = {
    name: "www.example.com",
    targets: ["hush.example.net"],
    routing: { setIdentifier: "hush-set", weight: 1 },
  };
  const __context = { urn: "urn:pulumi:blue::test::Record::a", defaultOwner: BLUE, secrets: ["routing", "targets"] };
  await provider.create((await provider.check({}, { ...args, __context })).inputs);
}

test.each([
  [[], 0, "Its owner is"],
  [["--from", BLUE], 1, "It may hold a Pulumi secret"],
])("import with %j does not print what a marker seals", async (flags, status, reason) => {
  await zoneWithSecret();
  const { code, stdout, stderr } = await kubeRoute53(["import", "--zone", "example.com", ...flags]);
  expect(stdout + stderr).not.toContain("hush");
  expect(stdout).toContain(`Skipped www.example.com CNAME [secret]: ${reason}`);
  expect(stdout).toContain('name: "open.example.com"');
  expect(code).toBe(status);
});

test("release does not print what a marker seals", async () => {
  await zoneWithSecret();
  for (const flags of [[], ["--delete-records"]]) {
    const { stdout } = await kubeRoute53(["release", "--zone", "example.com", "--owner", BLUE, ...flags]);
    expect(stdout).toContain("www.example.com CNAME [secret]");
    expect(stdout).not.toContain("hush");
  }
});

test.each([
  ["release", "--owner"],
  ["import", "--from"],
])("%s lists no secret owner when it finds nothing", async (command, flag) => {
  const { deploy } = await zoneWith();
  await deploy(BLUE, { name: "open.example.com", targets: ["192.0.2.1"] });
  const provider = createRecordProvider(new Accounts(), () => {});
  const __context = { urn: "urn:pulumi:blue::test::Record::a", defaultOwner: BLUE, secrets: ["owner"] };
  const args = { name: "www.example.com", targets: ["192.0.2.1"], owner: "hush-owner", __context };
  await provider.create((await provider.check({}, args)).inputs);
  const { stdout, stderr } = await kubeRoute53([command, "--zone", "example.com", flag, "nobody"]);
  expect(stdout + stderr).toContain(`owners are "${BLUE}", [secret].`);
});
