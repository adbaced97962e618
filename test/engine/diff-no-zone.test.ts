import { expect, test } from "vitest";
import { diffOf, marked } from "../cli/command";
import { createStack, emulate } from "../support";

test("diff tells once of each name that lies in no zone", async () => {
  const program = `for (const name of ["a.exmaple.com", "api"]) new DnsRecord(name, { name, targets: ["192.0.2.1"] });`;
  const stack = createStack(await emulate());
  const { code, stdout } = await diffOf(stack, await stack.previewJson({ program }));
  expect([code, stdout]).toEqual([1, expect.stringMatching(/^no such zone\n/)]);
  expect(marked(stdout, "!")).toEqual([
    expect.stringMatching(/will refuse .* no hosted zone for a.exmaple.com/),
    expect.stringMatching(/will refuse .* write the full name/),
  ]);
});
