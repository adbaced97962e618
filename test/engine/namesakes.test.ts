import { symlinkSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cliIsAtLeast, createStack, emulate, failed, markerNames, succeeded, zoneLines } from "../support";

const record = (id, address, args = "") =>
  `new DnsRecord("${id}", { name: "www.example.com", targets: ["192.0.2.${address}"], ${args} });`;
const at = (address) => [`www.example.com A 192.0.2.${address}`];

test("a stack of the same name in another backend is another owner, until it adopts from that name", async () => {
  const emulator = await emulate();
  const [first, second] = [createStack(emulator), createStack(emulator)];
  const zone = () => zoneLines(emulator, "ZTEST1");
  succeeded(await first.up({ program: record("www", 1) }));

  const refusal = failed(await second.up({ program: record("www", 2) }));
  expect(refusal.output).toContain(`another stack named "${first.owner}"`);
  expect(succeeded(await second.up({ program: record("www", 1) })).output).toContain("it is unmanaged");
  succeeded(await second.destroy());
  expect(zone()).toEqual(at(1));

  succeeded(await second.up({ program: record("www", 2, `adopt: { from: "${first.owner}" }`) }));
  succeeded(await first.destroy());
  expect(zone()).toEqual(at(2));
  succeeded(await second.destroy());
  expect([zone(), markerNames(emulator, "ZTEST1")]).toEqual([[], []]);
});

async function copyState(from, to) {
  const file = join(to.folder, "state.json");
  writeFileSync(file, succeeded(await from.run(["stack", "export", "--show-secrets"])).stdout);
  succeeded(await to.run(["stack", "import", "--file", file]));
}

test("a copy of a state in another backend deletes nothing of the original's, and takes over in its first `up`", async () => {
  const emulator = await emulate();
  const [original, discarded, copy] = [createStack(emulator), createStack(emulator), createStack(emulator)];
  const zone = () => zoneLines(emulator, "ZTEST1");
  const dropped = `new DnsRecord("dropped", { name: "dropped.example.com", targets: ["192.0.2.1"] });`;
  succeeded(await original.up({ program: record("www", 1) + dropped }));
  await copyState(original, discarded);
  await copyState(original, copy);

  succeeded(await discarded.destroy());
  succeeded(await copy.up({ program: record("www", 1) }));
  expect(zone()).toEqual(["dropped.example.com A 192.0.2.1", ...at(1)]);
  succeeded(await copy.preview({ flags: ["--expect-no-changes"] }));

  succeeded(await original.destroy());
  expect(zone()).toEqual(at(1));
  succeeded(await copy.destroy());
  expect([zone(), markerNames(emulator, "ZTEST1")]).toEqual([[], []]);
});

test("a backend that is reached by another path holds no copy", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  succeeded(await stack.up({ program: record("www", 1) }));

  const path = join(stack.folder, "mounted");
  symlinkSync(fileURLToPath(stack.env.PULUMI_BACKEND_URL), path, "junction");
  const env = { PULUMI_BACKEND_URL: `file://${path}` };
  succeeded(await stack.preview({ env, flags: ["--expect-no-changes"] }));
  succeeded(await stack.destroy({ env }));
  expect(zoneLines(emulator, "ZTEST1")).toEqual([]);
});

test("a stack stays itself under --target, with other configuration, and in the backend that it moves to", async () => {
  const emulator = await emulate();
  const [stack, moved] = [createStack(emulator), createStack(emulator)];
  const zone = () => zoneLines(emulator, "ZTEST1");
  succeeded(await stack.up({ program: record("a", 1), flags: ["--target", "**::a", "--target", "**::test-dev"] }));

  // Each step is a rename with a new value, which another owner would be refused.
  const config = { "pulumi-nodejs:anything": "1", "aws:region": "eu-west-1" };
  succeeded(await stack.up({ program: record("b", 2), config, flags: ["--target", "**::a", "--target", "**::b"] }));
  expect(zone()).toEqual(at(2));

  await copyState(stack, moved);
  succeeded(await moved.up({ program: record("b", 2) }));
  succeeded(await moved.up({ program: record("c", 3) }));
  expect(zone()).toEqual(at(3));

  // This gives the stack a provider of its own, which carries on the default one.
  succeeded(await moved.up({ config: { "pulumi:disable-default-providers": ["pulumi-nodejs"] } }));
  succeeded(await moved.up({ program: record("d", 4) }));
  expect(zone()).toEqual(at(4));
  succeeded(await moved.destroy());
  expect(zone()).toEqual([]);
});

test("the id does not get in the way of a saved plan, or of a refresh or destroy that runs the program", async ({
  skip,
}) => {
  if (!cliIsAtLeast(182)) skip();
  const emulator = await emulate();
  const stack = createStack(emulator, { env: { PULUMI_EXPERIMENTAL: "true" } });
  const flags = ["--run-program"];
  succeeded(await stack.destroy({ program: record("www", 1), flags }));
  succeeded(await stack.preview({ flags: ["--save-plan", "plan.json"] }));
  succeeded(await stack.up({ flags: ["--plan", "plan.json"] }));
  succeeded(await stack.refresh({ flags: [...flags, "--expect-no-changes"] }));
  succeeded(await stack.preview({ flags: [...flags, "--refresh", "--expect-no-changes"] }));
  succeeded(await stack.destroy({ flags }));
  expect(zoneLines(emulator, "ZTEST1")).toEqual([]);
});
