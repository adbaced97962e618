import { describe, expect, test } from "vitest";
import { ENGINE_UNKNOWN } from "../../provider/dns/unknown";
import { kubeRoute53, marked } from "./command";
import {
  A1,
  at,
  create,
  deployed,
  diff,
  ELB,
  preview,
  remove,
  replace,
  same,
  shared,
  txt,
  update,
  weighted,
  ZONE,
} from "./previews";

describe("the net effect", () => {
  // prettier-ignore
  test.each<[string, object[], string[]]>([
    ["a create", [create(at(1))], [`+ ${A1}`]],
    ["a new TTL", [update(at(1), { ...at(1), ttl: 60 })], [`~ ${A1} -> 192.0.2.1 (TTL 60)`]],
    ["a rename", [create(at(1)), remove(at(1))], []],
    ["a rename with new values", [create(at(2)), remove(at(1))], [`~ ${A1} -> 192.0.2.2 (TTL 300)`]],
    ["another spelling", [update(at(1), { type: "A", values: ["192.0.2.1"], zone: "Z1" })], []],
    ["a new owner and adopt", [update(at(1), { ...at(1), owner: "team", adopt: true })], []],
    ["a replacement", [replace(at(1), at(1))], []],
    ["a new type", [update(at(1), { targets: ["lb.example.net"] })], [`~ ${A1} -> CNAME lb.example.net (TTL 300)`]],
    ["a new routing", [update(at(1), { ...at(1), ...weighted("a") })], [`~ ${A1} -> 192.0.2.1 (TTL 300, set "a", weight 1)`]],
    ["one weighted set for another", [remove({ ...at(1), ...weighted("a") }), create({ ...at(1), ...weighted("b") })],
      ['- www.example.com A 192.0.2.1 (TTL 300, set "a", weight 1)', '+ www.example.com A 192.0.2.1 (TTL 300, set "b", weight 1)']],
    ["an alias that loses its AAAA", [update({ targets: [ELB] }, { targets: [ELB], ipv6: false })],
      [`- www.example.com AAAA alias ${ELB} (evaluating health)`]],
    ["one of two identical resources", [same(at(1)), remove(at(1))], []],
    ["what a failed rename has left", [remove(at(1)), same(at(2))], []],
    ["destroying that", [remove(at(1)), remove(at(2))], ["- www.example.com A 192.0.2.2 (TTL 300)"]],
    ["going pending", [update(at(1), at())], []],
    ["a pending rename", [create(at()), remove(at(1))], []],
    ["a pending rename to another owner", [create({ ...at(), owner: "team" }), remove(at(1))], []],
    ["a pending replacement", [replace(at(1), at())], []],
    ["a held rename", [create({ ...at(), __hold: { type: "TXT" } }), remove(txt("a"))], []],
    ["the end of a hold", [update({ ...at(1), __hold: {} }, at(1), { was: at(1) })], []],
    ["deleting what a pending record kept", [remove(at(), { was: at(1) })], [`- ${A1}`]],
    ["deleting a pending record that kept nothing", [remove(at())], []],
    ["a pending rename of a pending record", [create(at()), remove(at(), { was: at(1) })], []],
    ["an address at last", [update(at(), at(1))], [`+ ${A1}`]],
    ["the same address again", [update(at(), at(1), { was: at(1) })], []],
    ["retainOnDelete", [remove(at(1), { resource: { retainOnDelete: true } })], []],
    ["withdrawing", [update(at(1), { ...at(), whenEmpty: "withdraw" })], [`- ${A1}`]],
    ["withdrawing to a fallback", [update(at(1), { ...at(), whenEmpty: { cname: "all.example.com" } })],
      [`- ${A1}`, "+ www.example.com CNAME all.example.com (TTL 300)"]],
    ["a shared contribution that leaves", [remove({ ...at(1), ...shared })], [`- ${A1}  [shared]`]],
    ["the same beside another", [same({ ...at(2), ...shared }), remove({ ...at(1, 2), ...shared })], [`- ${A1}  [shared]`]],
    ["a shared value that comes", [update({ ...at(2), ...shared }, { ...at(1, 2), ...shared })], [`+ ${A1}  [shared]`]],
    ["unknown targets", [update({ targets: [ELB] }, { targets: ENGINE_UNKNOWN })], ["A", "AAAA"].map((type) =>
      `~ www.example.com ${type} alias ${ELB} (evaluating health) -> A/AAAA/CNAME (known after apply) (TTL 300)  [values known after apply]`)],
    ["an unknown TTL and weight", [create({ ...txt("a"), ttl: ENGINE_UNKNOWN, ...weighted("a", ENGINE_UNKNOWN) })],
      ['+ www.example.com TXT "a" (TTL (known after apply), set "a", weight (known after apply))']],
    ["an unknown alias", [create({ type: "A", alias: ENGINE_UNKNOWN })], ["+ www.example.com A alias (known after apply) (evaluating health)"]],
    ["unknown names", ["a", "b"].map((resource) => create({ name: ENGINE_UNKNOWN, ...at(1), resource })),
      ["a", "b"].map((resource) => `+ (known after apply) A 192.0.2.1 (TTL 300)  [name known after apply; resource "${resource}"]`)],
    ["quotes in text", [update(txt("a", "b"), txt('a", "b'))], ['~ www.example.com TXT "a", "b" (TTL 300) -> "a\\", \\"b" (TTL 300)']],
    ["one of two secret shares", [same({ ...txt("a"), ...shared, secrets: ["values"] }), remove({ ...txt("b"), ...shared, secrets: ["values"] })],
      ["- www.example.com TXT [secret] (TTL 300)  [shared]"]],
    ["one of two secret routings", [same({ ...at(2), ...weighted("b"), secrets: ["routing"] }), remove({ ...at(1), ...weighted("a"), secrets: ["routing"] })],
      ["- www.example.com A 192.0.2.1 (TTL 300, set [secret])  [secret routing]"]],
    ["a kept record that never was", [{ ...create(at()), newState: { urn: create(at()).urn, inputs: { __keep: true } } }], []],
    ["a name that may change", [update(at(1), { name: ENGINE_UNKNOWN, ...at(1) })], [`~ ${A1} -> 192.0.2.1 (TTL 300)  [name known after apply]`]],
    ["a secret that may change", [update({ ...txt("old"), secrets: ["values"] }, { ...txt("new"), secrets: ["values"] })],
      ["~ www.example.com TXT [secret] (TTL 300) -> [secret] (TTL 300)  [secret values]"]],
    ["a secret that stays", [same({ ...txt("old"), ttl: 5, secrets: ["values", "ttl"] })], []],
    ["a secret name", [remove({ ...at(1), secrets: ["name"], resource: "a" })], ['- [secret] A 192.0.2.1 (TTL 300)  [secret name; resource "a"]']],
    ["an unknown ipv6", [update({ targets: [ELB] }, { targets: [ELB], ipv6: ENGINE_UNKNOWN })], ["A", "AAAA"].map((type) =>
      `~ www.example.com ${type} alias ${ELB} (evaluating health) -> alias ${ELB} (evaluating health)  [ipv6 known after apply]`)],
    ["a secret ipv6", [update({ targets: [ELB] }, { targets: [ELB], ipv6: false, secrets: ["ipv6"] })], ["A", "AAAA"].map((type) =>
      `~ www.example.com ${type} alias ${ELB} (evaluating health) -> alias ${ELB} (evaluating health)  [secret ipv6]`)],
    ["an unknown account", [update(at(1), { ...at(1), aws: ENGINE_UNKNOWN })], [`~ ${A1} -> 192.0.2.1 (TTL 300)  [account known after apply]`]],
    ["a create in a secret zone", [create({ ...at(1), zone: "Z1", secrets: ["zone"] })], [`+ ${A1}  [secret zone]`]],
    ["a create in a zone that is being made", [create({ ...at(1), zone: { id: ENGINE_UNKNOWN, name: "example.com" } })], [`+ ${A1}  [zone known after apply]`]],
    ["a rename that respells the zone, under a secret state", [create(at(1)), remove({ ...at(1), zone: "example.com", secrets: ["ttl"] })], []],
  ])("%s", async (_, steps, lines) => {
    const { code, stdout, stderr } = await diff(steps);
    expect({ code, stderr, lines: marked(stdout) }).toEqual({ code: 0, stderr: "", lines });
  });
});

test("a record is listed under the zone that `up` would choose", async () => {
  const { stdout } = await diff([create(at(1)), create({ ...at(1), name: "db.corp.example.org" })]);
  expect(stdout.split("\n").filter((line) => line.includes("zone "))).toEqual([
    "private zone corp.example.org (Z2)",
    "zone example.com (Z1)",
  ]);
});

describe("formats", () => {
  test("JSON", async () => {
    const { stdout } = await diff(
      [update(txt("a\u202e"), { type: "TXT", values: ENGINE_UNKNOWN, ttl: ENGINE_UNKNOWN })],
      "--format=json",
    );
    const after = { type: "TXT", ttl: "(known after apply)", values: ["(known after apply)"] };
    const before = { type: "TXT", ttl: 300, values: ["a\u202e"] };
    expect(stdout).not.toContain("\u202e");
    expect(JSON.parse(stdout)).toEqual({
      healthChecks: [],
      zones: [
        {
          ...ZONE,
          changes: [
            {
              action: "update",
              name: "www.example.com",
              before,
              after,
              shared: false,
              uncertain: true,
              note: "values known after apply",
            },
          ],
          refused: [],
          withheld: [],
        },
      ],
      warnings: [],
      totals: { create: 0, update: 1, delete: 0, refused: 0, withheld: 0 },
      incomplete: false,
    });
  });

  test("record text stays text", async () => {
    const steps = [create(txt("\n```\n<img src=x> @all \x1b[2J"))];
    const line = '+ www.example.com TXT "\\u{a}```\\u{a}<img src=x> @all \\u{1b}[2J" (TTL 300)';
    expect(marked((await diff(steps)).stdout)).toEqual([line]);
    expect((await diff(steps, "--format=markdown")).stdout).toContain(
      `\n\`\`\`\`diff\n# zone example.com (Z1)\n${line}\n\`\`\`\`\n`,
    );
  });

  test("colour only on a terminal", async () => {
    expect((await kubeRoute53(["diff"], await deployed([create(at(1))]), true)).stdout).toContain(`\x1b[32m+ ${A1}`);
    expect((await diff([create(at(1))])).stdout).not.toContain("\x1b");
  });

  test("Markdown fits a comment, deletions first, and says what it cut", async () => {
    const creates = Array.from({ length: 900 }, (_, n) =>
      create({ name: `n${n}.example.com`, ...txt("é".repeat(n === 0 ? 900 : 50)) }),
    );
    const { stdout } = await diff([...creates, remove(at(1))], "--format=markdown");
    const shown = marked(stdout);
    expect(Buffer.byteLength(stdout)).toBeLessThanOrEqual(65_000);
    expect(shown[0]).toBe(`- ${A1}`);
    expect(shown[1]).toMatch(/\.\.\. \(\d+ more characters\)$/);
    expect(stdout).toContain(`Left out to fit a comment: ${901 - shown.length} creations.`);
    expect(stdout).toMatch(/\n```\n$/);
  });

  test.each([
    ["0", 1],
    ["1", 0],
    ["-1", 2],
    ["many", 2],
  ])("--max-deletes %s with one deletion exits %i", async (limit, code) => {
    expect((await diff([remove(at(1))], `--max-deletes=${limit}`)).code).toBe(code);
  });
});

describe("input", () => {
  const text = `\uFEFF${JSON.stringify(preview([create(at(1))]), null, 2).replaceAll("\n", "\r\n")}`;
  test.each(["utf8", "utf16le"] as const)("saved by PowerShell as %s", async (encoding) => {
    await deployed([]);
    expect(marked((await kubeRoute53(["diff"], Buffer.from(text, encoding))).stdout)).toEqual([`+ ${A1}`]);
  });

  test.each<[string | object, string]>([
    ["", "is empty"],
    ["Previewing update (dev):", "not one JSON document"],
    [text.slice(0, 200), "not one JSON document"],
    [{}, "JSON of another kind"],
    [[], "JSON of another kind"],
    [{ version: 3, deployment: {} }, "JSON of another kind"],
    [{ steps: [{}], duration: 1 }, "`steps.0.op` is missing"],
    [{ result: "succeeded", duration: 1 }, "Use `pulumi preview --json`"],
    [{ changeSummary: { delete: 3 } }, "lists no steps"],
    [preview([{ ...create(at(1)), newState: undefined }]), "does not show the inputs"],
    [preview([{ ...create(at(1)), op: "teleport" }]), "Upgrade"],
    [preview([], [{ severity: "error", message: "error: boom\n" }]), "The preview failed"],
  ])("is refused: %j", async (input, message) => {
    await deployed([]);
    expect(await kubeRoute53(["diff"], input)).toEqual({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
  });

  test("a missing file is an error without a stack trace", async () => {
    const { code, stderr } = await kubeRoute53(["diff", "no-such-preview.json"]);
    expect(code).toBe(2);
    expect(stderr).toMatch(/^error: Cannot read no-such-preview.json: .*\n$/);
  });
});
