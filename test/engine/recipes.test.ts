// Runs recipes of the manual. A test adds only what a recipe's `declare const` assumes.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { checkout, launch } from "../../scripts/toolchain";
import { createStack, editZone, emulate, markerNames, succeeded, zoneLines, type Stack } from "../support";

const SECTIONS = ["records", "shared-hosts", "troubleshooting"].flatMap((page) =>
  readFileSync(join(checkout, `docs/${page}.md`), "utf8").split(/^## /m),
);

function recipe(title: string, assumed = "") {
  const section = SECTIONS.find((text) => text.startsWith(title))!;
  const block = (language) => new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``).exec(section)?.[1] ?? "";
  const code = ts.transpile(block("ts"), { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 });
  return { program: `${assumed}\n{\n${code}\n}`, commands: block("sh").trim().split("\n") };
}

/** `npx` runs the checkout's own command, as it would an installed one. */
async function shell({ folder, env }: Stack, line: string) {
  const npx = `npx() { shift; "${process.execPath}" "${join(checkout, "dist/cli/main.js")}" "$@"; }`;
  return succeeded(await launch("bash", ["-o", "pipefail", "-c", `${npx}\n${line}`], { cwd: folder, env }));
}

test("validate an ACM certificate", async () => {
  const option = (domainName, id) => ({
    domainName,
    resourceRecordName: `_${id}.${domainName.replace("*.", "")}.`,
    resourceRecordType: "CNAME",
    resourceRecordValue: `_${id}.acm-validations.aws.`,
  });
  const value = JSON.stringify([
    option("*.example.com", "a"),
    option("example.com", "a"),
    option("shop.example.com", "b"),
  ]);
  const { program } = recipe(
    "Validate",
    `const domainValidationOptions = new Upstream("certificate", { value: ${value} }).value;
    const subjectAlternativeNames = ["*.example.com", "shop.example.com"];
    const certificate = { arn: "arn", domainName: "example.com", subjectAlternativeNames, domainValidationOptions };`,
  );
  const emulator = await emulate();
  const [east, west] = ["east", "west"].map((name) => createStack(emulator, { name }));
  const { steps } = await east.previewJson({ program });
  expect(steps.filter(({ urn }) => urn.includes("Record::shop/"))).toHaveLength(2);

  for (const stack of [east, west]) succeeded(await stack.up({ program }));
  const validation = (await west.state()).deployment.resources.find(({ type }) => type.endsWith("Validation"));
  expect(validation.inputs.validationRecordFqdns).toEqual(["_a.example.com", "_b.shop.example.com"]);
  succeeded(await east.destroy());
  expect(zoneLines(emulator, "example.com")).toEqual([
    "_a.example.com CNAME _a.acm-validations.aws",
    "_b.shop.example.com CNAME _b.acm-validations.aws",
  ]);
});

test("delegate a subdomain to another account", async () => {
  const emulator = await emulate({
    zones: [
      { name: "example.com", account: "111111111111" },
      { name: "dev.example.com", id: "ZDEV" },
    ],
  });
  const value = JSON.stringify({ zoneId: "ZDEV", name: "dev.example.com", nameServers: ["ns-1.test", "ns-2.test"] });
  const { program } = recipe(
    "Delegate",
    `const { zoneId, name, nameServers } = new Upstream("zone", { value: ${value} }).value;
    const dev = { zoneId, name, nameServers };`,
  );
  const stack = createStack(emulator);
  succeeded(await stack.preview({ program }));
  succeeded(await stack.up());
  expect(zoneLines(emulator, "example.com")).toEqual(["dev.example.com NS ns-1.test, ns-2.test [ttl=3600]"]);
  expect(markerNames(emulator, "example.com")).toEqual(["_pulumi-owner.dev.example.com"]);
  expect(zoneLines(emulator, "ZDEV")).toEqual(["api.dev.example.com A 192.0.2.10"]);
  succeeded(await stack.destroy());
  expect(zoneLines(emulator, "example.com")).toEqual([]);
});

test("cut over from one cluster to another", async () => {
  const service = `const service = { apiVersion: "v1", kind: "Service", metadata: { name: "shop" },
    spec: { type: "LoadBalancer" },
    status: { loadBalancer: { ingress: [{ ip: pulumi.getStack() === "blue" ? "192.0.2.1" : "192.0.2.2" }] } } };`;
  const { program, commands } = recipe("Cut over", service);
  const emulator = await emulate();
  const stacks = { blue: createStack(emulator, { name: "blue" }), green: createStack(emulator, { name: "green" }) };
  const answers = () =>
    emulator
      .recordSets("example.com")
      .filter(({ Type }) => Type === "A")
      .map(({ ResourceRecords, Weight }) => `${ResourceRecords[0].Value} ${Weight ?? "plain"}`);
  succeeded(await stacks.blue.up({ program: program.replace(/^ *routing: .*$/m, "") }));

  // Every state that the name passes through, commit by commit.
  const history = [answers()];
  emulator.onCommit(() => String(history.at(-1)) === String(answers()) || history.push(answers()));
  for (const line of commands) {
    const [, ...args] = line.replace(/ *#.*/, "").split(" ");
    succeeded(await stacks[args[args.indexOf("--stack") + 1]].run([...args, "--skip-preview"], { program }));
  }
  expect(history).toEqual([
    ["192.0.2.1 plain"],
    ["192.0.2.1 100"],
    ["192.0.2.1 100", "192.0.2.2 0"],
    ["192.0.2.1 100", "192.0.2.2 100"],
    ["192.0.2.1 0", "192.0.2.2 100"],
    ["192.0.2.2 100"],
  ]);
});

test("roll back a bad deployment", async () => {
  const { program, commands } = recipe("Roll back");
  const emulator = await emulate();
  const who = { NAME: "test", EMAIL: "test@example.com" };
  const identity = Object.entries(who).flatMap(([field, value]) =>
    ["AUTHOR", "COMMITTER"].map((role) => [`GIT_${role}_${field}`, value]),
  );
  const stack = createStack(emulator, { env: { ...Object.fromEntries(identity), GIT_CONFIG_GLOBAL: "/dev/null" } });
  succeeded(await stack.up({ program }));
  const good = zoneLines(emulator, "example.com");
  await shell(stack, "pulumi stack select dev && git init -q && git add index.js && git commit -qm good");
  succeeded(
    await stack.up({ program: program.replace("192.0.2.1", "192.0.2.9").replace("api.example", "apy.example") }),
  );
  await shell(stack, "git commit -qam bad");
  editZone(emulator, "example.com", ["example.com MX 20 other.example.com"]);
  expect(zoneLines(emulator, "example.com").filter((line) => good.includes(line))).toEqual([]);

  const outputs = [];
  for (const line of commands) outputs.push((await shell(stack, line)).stdout);
  expect(outputs[1]).toContain("apy.example.com");
  expect([good.length, zoneLines(emulator, "example.com")]).toEqual([3, good]);
});
