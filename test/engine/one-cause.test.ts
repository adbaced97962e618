import { expect, test } from "vitest";
import { createStack, emulate, failed, succeeded, zoneLines } from "../support";

test("of sixty records that are denied a read, a few say why", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  emulator.addFault({ kind: "denied", action: "ListResourceRecordSets", times: Infinity });
  const program = `for (let n = 0; n < 60; n++) new DnsRecord("h" + n, { name: "h" + n + ".example.com", targets: ["192.0.2.1"] });`;
  const { output } = failed(await stack.up({ program, flags: ["--continue-on-error"] }));
  const namesWith = (text) => new Set(output.match(new RegExp(`h\\d+\\.example\\.com: ${text}`, "g"))).size;
  expect([namesWith("The call ListResourceRecordSets failed"), namesWith("It failed as h")]).toEqual([5, 55]);
});

test("a record whose zone is an Output of undefined does not go to the closest zone", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  const program = (zone) => `new DnsRecord("db", { zone: ${zone}, name: "sql.example.com", targets: ["10.0.0.5"] });`;
  const { output } = failed(await stack.up({ program: program("pulumi.output(undefined)") }));
  expect(output).toContain("`zone` turned out to be undefined");
  expect(zoneLines(emulator, "ZTEST1")).toEqual([]);
  succeeded(await stack.up({ program: program('pulumi.output("ZTEST1")') }));
});
