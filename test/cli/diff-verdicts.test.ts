// What a reviewer learns from `diff` of a run that would fail, or that holds something back.
import { describe, expect, test, vi } from "vitest";
import { withheldLines } from "../../provider/lifecycle/phrases";
import { kubeRoute53, marked } from "./command";
import { A1, at, create, deployed, preview, remove, same, shared, txt, weighted, ZONE } from "./previews";
import { zoneWith } from "./zone";

const diff = async (steps, world?, ...flags) => kubeRoute53(["diff", ...flags], await deployed(steps, world));
const FOREIGN = { records: ["www.example.com A 192.0.2.9"] };

describe("creating an aws.route53.Record", () => {
  const urn = "urn:pulumi:dev::test::aws:route53/record:Record::back";
  const inputs = { name: "www", zoneId: "Z1", type: "A", ttl: 300, records: ["192.0.2.1"] };
  const creating = (more = {}) => ({ op: "create", urn, newState: { urn, inputs: { ...inputs, ...more } } });
  const blue = { ...at(1), ...weighted("blue") };
  const BLUE = 'www.example.com A 192.0.2.1 (TTL 300, set "blue", weight 1)';
  const refused = [`x ${A1}  [refused]`];
  const full = { name: "WWW.example.com." };

  // prettier-ignore
  test.each([
    ["in place of a record", [remove(at(1)), creating()], refused, "add `allowOverwrite: true`"],
    ["under its full name", [remove(at(1)), creating(full)], refused, "add `allowOverwrite: true`"],
    ["in place of a secret one", [remove({ ...at(1), secrets: ["targets"] }), creating()], ["x www.example.com A [secret] (TTL 300)  [refused]"], "add `allowOverwrite: true`"],
    ["in place of a weighted one", [remove(blue), creating({ setIdentifier: "blue" })], ['x www.example.com A 192.0.2.1 (TTL 300, set "blue")  [refused]'], "add `allowOverwrite: true`"],
    ["beside a record that stays", [same(at(1)), creating()], refused, "Keep only one"],
    ["in place of a CNAME", [remove({ targets: ["lb.example.net"] }), creating()], refused, "a deployment of its own"],
    ["the same, with allowOverwrite", [remove({ targets: ["lb.example.net"] }), creating({ allowOverwrite: true })], refused, "a deployment of its own"],
    ["with allowOverwrite", [remove(at(1)), creating({ allowOverwrite: true })], [], "No DNS changes"],
    ["of another set", [remove(blue), creating({ setIdentifier: "green" })], [`- ${BLUE}`], "1 to delete."],
    ["of another type", [remove(at(1)), creating({ type: "TXT" })], [`- ${A1}`], "1 to delete."],
    ["in another zone", [remove(at(1)), creating({ zoneId: "Z2" })], [`- ${A1}`], "1 to delete."],
    ["in place of a record that has published nothing", [remove(at()), creating()], [], "No DNS changes"],
  ])("%s", async (_, steps, lines, words) => {
    const { code, stdout } = await diff(steps);
    expect({ code, lines: marked(stdout, "-x~+") }).toEqual({ code: Number(/^x/.test(lines[0] ?? "")), lines });
    expect(stdout).toContain(words);
  });
});

describe("withheld records", () => {
  const urn = "urn:pulumi:dev::test::kube-route53:index:KubernetesDns::edge";
  const records = [
    { name: "a.example.com", type: "A", withheld: "deletion" },
    { name: "[secret]", withheld: "deletion" },
    { name: "[secret]", withheld: "deletion" },
    { name: "b.example.com", type: "CNAME", withheld: "change" },
  ].map((record) => ({ ...record, zone: ZONE }));
  const message = `Any words.${withheldLines(records)}`;
  const world = { diagnostics: [{ urn, severity: "warning", message }] };

  test.each([[message], [message.replace(/deletions|changes/g, "[secret]")]])("say what waits: %j", async (text) => {
    const { code, stdout } = await diff([], { diagnostics: [{ urn, severity: "warning", message: text }] });
    expect([code, ...marked(stdout, "=")]).toEqual([
      0,
      "= [secret]  [deletion withheld]",
      "= [secret]  [deletion withheld]",
      "= a.example.com A  [deletion withheld]",
      "= b.example.com CNAME  [change withheld]",
    ]);
  });

  test("count against --max-deletes if they are deletions, and not among the totals", async () => {
    const over = await diff([remove(at(1))], world, "--max-deletes=3", "--format=json");
    expect(over).toMatchObject({ code: 1, stderr: expect.stringContaining("4 deletions (3 withheld), more than") });
    const { totals, zones } = JSON.parse(over.stdout);
    expect(totals).toMatchObject({ delete: 1, withheld: 4 });
    expect(zones[0].withheld.at(-1)).toEqual({ name: "b.example.com", type: "CNAME", withheld: "change" });
    expect((await diff([remove(at(1))], world, "--max-deletes=4")).code).toBe(0);
  });
});

describe("a comment in Markdown", () => {
  test("opens with each verdict, and gives a refusal a mark that has a colour", async () => {
    const steps = [create(at(1)), remove(txt("a"))];
    const { stdout } = await diff(steps, FOREIGN, "--format=markdown", "--max-deletes=0");
    expect(stdout.split("\n\n").slice(1, 3)).toEqual([
      "**`pulumi up` would fail: 1 record set refused.**",
      "**The preview has 1 deletion, more than --max-deletes 0 allows.**",
    ]);
    expect(stdout).toContain(`\n! x ${A1}  [refused]\n`);
  });

  test.each([
    [preview([], [{ severity: "error", message: "error: ``` @all\n" }]), "\n! ``` @all\n````\n"],
    ["", "is empty"],
  ])("says why there is no report: %j", async (input, words) => {
    const { code, stdout, stderr } = await kubeRoute53(["diff", "--format=markdown"], input);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/^error: /)]);
    expect(stdout).toMatch(/^### DNS changes\n\n\*\*The check failed/);
    expect(stdout).toContain(words);
  });
});

describe("the value that is in the way", () => {
  // prettier-ignore
  test.each([
    ["of an unmarked record", true, [create(at(1))], FOREIGN],
    ["of one that blocks", true, [create({ ...at(1), onConflict: "warn" })], FOREIGN],
    ["of one that would be shared", true, [create({ ...at(1), ...shared })], FOREIGN],
    ["of a secret", false, [create({ ...at(1), secrets: ["targets"] })], FOREIGN],
    ["at a name with a sealed marker", false, [create(at(1))], { ...FOREIGN, others: [{ ...txt("a"), owner: "hush", secrets: ["owner"] }] }],
    ["of another owner", false, [create(at(1))], { others: [at(9)] }],
  ])("%s is shown: %s", async (_, isShown, steps, world) => {
    const [warning] = marked((await diff(steps, world)).stdout, "!");
    expect(warning).toContain("already exists");
    expect(warning!.includes("192.0.2.9")).toBe(isShown);
  });

  test("is not shown in a private zone", async () => {
    vi.restoreAllMocks();
    await zoneWith([], { zones: [{ name: "example.com", private: true, ...FOREIGN }] });
    const { stdout } = await kubeRoute53(["diff"], preview([create(at(1))]));
    expect(stdout).toContain("already exists in private zone example.com (ZTEST1), and nobody");
  });
});

test("names in no zone stand under a heading that says so, and a short name is told to be written in full", async () => {
  const { stdout } = await diff(["a.exmaple.com", "api"].map((name) => create({ ...at(1), name })));
  expect(stdout).toMatch(/^no such zone\n/);
  expect(marked(stdout, "!")).toEqual([
    expect.stringContaining("no hosted zone for a.exmaple.com. Check the name"),
    expect.stringMatching(/no hosted zone for api\. .*write the full name/),
  ]);
});
