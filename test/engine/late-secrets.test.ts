import { expect, test } from "vitest";
import { createStack, editZone, emulate, failed, succeeded } from "../support";

const HELPERS = `const hiding = (key) => ({ props, opts }) => props[key] && { props: { ...props, [key]: pulumi.secret(props[key]) }, opts };
const hide = hiding("values");
const record = (name, opts) => new DnsRecord(name, { name: name + ".example.com", type: "TXT", values: ["hush-" + name] }, opts);`;

test.each([
  ["transformations", "registerStackTransformation"],
  ["transforms", "registerResourceTransform"],
])("what `%s` make secret stays so through drift and a refresh", async (option, register) => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  const program = `${HELPERS}
    const first = [
      record("own", { ${option}: [hide] }),
      record("child", { parent: new pulumi.ComponentResource("test:index:Parent", "parent", {}, { ${option}: [hide] }) }),
      new DnsRecord("named", { name: "hush.example.com", targets: ["192.0.2.1"] }, { ${option}: [hiding("name")] }),
    ];
    await Promise.all(first.map(({ urn }) => urn.promise()));
    pulumi.runtime.${register}(hide);
    record("late");`;
  const outputs = [succeeded(await stack.up({ program })).output];
  const edits = ["own", "child", "late"].map((name) => `${name}.example.com TXT "hush-${name}" [ttl=5]`);
  editZone(emulator, "example.com", [...edits, "hush.example.com A 192.0.2.9"]);
  outputs.push(succeeded(await stack.preview()).output, succeeded(await stack.refresh()).output);
  outputs.push(JSON.stringify(await stack.state()));
  expect(outputs[1].match(/has drifted/g)).toHaveLength(4);
  expect(outputs[3].match(/"drift":/g)).toHaveLength(4);
  expect(outputs.join()).not.toMatch(/hush|secret only by an option/);
});

test("a value that a transform makes secret is kept out of a refusal", async () => {
  const emulator = await emulate({ zones: [{ name: "example.com", records: ['a.example.com TXT "hush-a" [ttl=5]'] }] });
  const program = `${HELPERS} record("a", { transforms: [hide] });`;
  const { output } = failed(await createStack(emulator).run(["up", "--yes"], { program }));
  expect(output).toContain("nobody has marked it");
  expect(output).not.toContain("hush");
});
