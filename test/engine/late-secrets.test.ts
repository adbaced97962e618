import { expect, test } from "vitest";
import { createStack, editZone, emulate, succeeded } from "../support";

const HELPERS = `const hide = ({ props, opts }) => props.values && { props: { ...props, values: pulumi.secret(props.values) }, opts };
const record = (name, opts) => new DnsRecord(name, { name: name + ".example.com", type: "TXT", values: ["hush-" + name] }, opts);`;

test("a value that a transformation makes secret stays so through drift and a refresh", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  const program = `${HELPERS}
    record("own", { transformations: [hide] });
    record("child", { parent: new pulumi.ComponentResource("test:index:Parent", "parent", {}, { transformations: [hide] }) });
    pulumi.runtime.registerStackTransformation(hide);
    record("late");`;
  const outputs = [succeeded(await stack.up({ program })).output];
  const edits = ["own", "child", "late"].map((name) => `${name}.example.com TXT "hush-${name}" [ttl=5]`);
  editZone(emulator, "example.com", edits);
  outputs.push(succeeded(await stack.preview()).output, succeeded(await stack.refresh()).output);
  outputs.push(JSON.stringify(await stack.state()));
  expect(outputs[1].match(/has drifted/g)).toHaveLength(3);
  expect(outputs[3].match(/"drift":/g)).toHaveLength(3);
  expect(outputs.join()).not.toMatch(/hush|secret only by an option/);
});

test("a value that a transform makes secret is warned of, and kept out of the warnings", async () => {
  const emulator = await emulate({ zones: [{ name: "example.com", records: ['a.example.com TXT "hush-a" [ttl=5]'] }] });
  const program = `${HELPERS} record("a", { transforms: [hide] });`;
  const { output } = succeeded(await createStack(emulator).preview({ program }));
  expect(output).toMatch(
    /`values` is secret only by an option[^]*will refuse|will refuse[^]*`values` is secret only by an option/,
  );
  expect(output).not.toContain("hush");
});
