import { expect, test } from "vitest";
import { createStack, emulate, failed } from "../support";

test("a record whose value comes from a resource that fails leaves the real cause alone", async () => {
  const stack = createStack(await emulate({ zones: [{ name: "example.com" }] }));
  const program = `
    const broken = new Upstream("broken", { value: "192.0.2.1", fails: true });
    new DnsRecord("values", { name: "a.example.com", type: "TXT", values: [broken.value] });
    new DnsRecord("targets", { name: "b.example.com", targets: [broken.value] });`;
  const { output } = failed(await stack.up({ program, flags: ["--continue-on-error"] }));
  expect(output).toMatch(/broken/);
  expect(output).not.toMatch(/TypeError|no targets yet/);
});
