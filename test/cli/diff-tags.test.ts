// What `diff` makes of the tags beside a preview's warnings, and of previews from the first release, which has none.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { changeLines } from "../../provider/cli/diff/lines";
import { UNKNOWN } from "../../provider/dns/unknown";
import { fingerprintsOf } from "../../provider/ownership/lost-claim";
import { tagged } from "../../provider/reconcile/tag";
import { kubeRoute53, marked } from "./command";
import { A1, at, create, ELB, preview, remove, same, txt, update, ZONE } from "./previews";

const ALL = "-x=~+";
const COMPONENT = "urn:pulumi:dev::test::kube-route53:index:KubernetesDns::edge";
const warning = (urn, tag, message = "Any words.") => ({
  urn,
  severity: "warning",
  message: `warning: ${tagged(message, tag)}\n`,
});
const a = (host) => ({ type: "A", ttl: 300, values: [`192.0.2.${host}`] });
const found = (kind, sets, inherits = false) => ({ kind, found: { sets, tokens: [], inherits } });
const wrote = (host) => ({ outputs: { __state: { zone: ZONE, written: fingerprintsOf({ sets: [a(host)] }) } } });
const adopting = { ...at(1), adopt: true };
const withdrawing = { ...at(), whenEmpty: "withdraw", adopt: { from: "team" } };
const blocking = { ...at(2), onConflict: "warn" };
const A2 = "www.example.com A 192.0.2.2 (TTL 300)";
const A9 = "www.example.com A 192.0.2.9 (TTL 300)";

// prettier-ignore
test.each([
  ["a refusal", [create(at(1))], { kind: "refused" }, [`x ${A1}  [refused]`]],
  ["a refused rename, whose record stays", [create(at(2)), remove(at(1))], { kind: "refused" }, [`x ${A2}  [refused]`]],
  ["a blocked rename", [create(blocking), remove(at(1))], { kind: "refused" }, []],
  ["adopting an equal record", [create(adopting)], { kind: "unchanged" }, []],
  ["adopting an equal secret", [create({ ...adopting, secrets: ["targets"] })], { kind: "unchanged" }, []],
  ["an unmanaged record", [create(at(1))], { kind: "unchanged" }, []],
  ["overwriting", [create(adopting)], found("differs", [a(9)]), [`~ ${A9} -> 192.0.2.1 (TTL 300)`]],
  ["overwriting another type", [create(adopting)], found("differs", [{ type: "CNAME", ttl: 5, values: ["lb.example.net"] }]),
    ["~ www.example.com CNAME lb.example.net (TTL 5) -> A 192.0.2.1 (TTL 300)"]],
  ["overwriting with a pair", [create({ targets: [ELB], adopt: true })], found("differs", [a(9)]),
    [`~ ${A9} -> alias ${ELB} (evaluating health)`, `+ www.example.com AAAA alias ${ELB} (evaluating health)`]],
  ["overwriting with an unknown", [create({ targets: UNKNOWN, adopt: true })], found("differs", [a(9)]),
    [`~ ${A9} -> A/AAAA/CNAME (known after apply) (TTL 300)`]],
  ["overwriting what is not told", [create({ ...txt("new"), adopt: true })], { kind: "differs" },
    ['~ www.example.com TXT (what is there now) -> "new" (TTL 300)  [see its warning]']],
  ["withdrawing another owner's record", [create(withdrawing)], found("differs", [a(9)], true), [`- ${A9}`]],
  ["withdrawing where that owner has none", [create(withdrawing)], { kind: "unchanged" }, []],
  ["withdrawing where the zone was not read", [create(withdrawing)], { kind: "unread" },
    ["- www.example.com A/AAAA/CNAME (what is there now)  [if the former owner has it]"]],
  ["a new address after the marker was lost", [update(at(1), blocking, wrote(1))], found("doubtful", [a(1)]), [`~ ${A1} -> 192.0.2.2 (TTL 300)`]],
  ["the same, where the record was edited too", [update(at(1), at(2), wrote(1))], found("doubtful", [a(9)]), [`x ${A2}  [refused]`]],
  ["the same, with a secret state", [update(at(1), blocking, { outputs: { __state: "[secret]" } })], found("doubtful", [a(1)]),
    [`~ ${A1} -> 192.0.2.2 (TTL 300)  [may be refused]`]],
  ["a blocked record that never wrote", [update(blocking, blocking, { status: "blocked" })], found("doubtful", [a(1)]), []],
  ["a blocked record that wrote what is there", [update(blocking, blocking, { status: "blocked", ...wrote(1) })], found("doubtful", [a(1)]),
    [`~ ${A1} -> 192.0.2.2 (TTL 300)`]],
  ["a blocked record with a secret owner, whose state hides what it wrote",
    [update({ ...blocking, owner: "pulumi", secrets: ["owner"] }, { ...blocking, owner: "pulumi", secrets: ["owner"] }, { status: "blocked", outputs: { __state: "[secret]" } })],
    found("doubtful", [a(9)]), ["~ www.example.com A/AAAA/CNAME (what is there now) -> A 192.0.2.2 (TTL 300)  [may be refused]"]],
  ["a marker that is written again", [update(at(1), at(1), { outputs: { drift: "Any words." } })], { kind: "unchanged" }, []],
  ["an account that was not looked at", [update(at(1), { ...at(1), aws: { profile: "other" } })], { kind: "unread" },
    [`~ ${A1} -> 192.0.2.1 (TTL 300)  [may move to another zone]`]],
  ["an account that was", [update(at(1), { ...at(1), aws: { profile: "other" } })], { kind: "note" }, []],
])("%s", async (_, steps, tag, lines) => {
  const { code, stdout } = await kubeRoute53(["diff"], preview(steps, [warning(steps[0].urn, tag)]));
  expect({ code, lines: marked(stdout, ALL), warnings: marked(stdout, "!") }).toEqual({ code: 0, lines, warnings: ["! Any words."] });
});

test("refusals, withheld deletions and an incomplete preview are counted apart", async () => {
  const refused = create(at(1));
  const records = ["b.example.com", "[secret]"].map((name) => ({ name, zone: ZONE }));
  const input = preview(
    [refused, same({ ...at(1), name: "b.example.com" })],
    [
      warning(refused.urn, { kind: "refused" }),
      warning(COMPONENT, { kind: "withheld", records }),
      warning(COMPONENT, { kind: "incomplete" }),
    ],
  );
  const { code, stdout } = await kubeRoute53(["diff", "--max-deletes=0"], input);
  expect(code).toBe(0);
  expect(marked(stdout, ALL)).toEqual([
    `x ${A1}  [refused]`,
    "= [secret]  [deletion withheld]",
    "= b.example.com  [deletion withheld]",
  ]);
  expect(stdout).toContain(
    "0 to create, 0 to change, 0 to delete, 1 refused, 2 deletions withheld. The preview is incomplete",
  );
  expect(JSON.parse((await kubeRoute53(["diff", "--format=json"], input)).stdout)).toMatchObject({
    zones: [
      {
        ...ZONE,
        changes: [],
        refused: [{ name: "www.example.com", after: a(1) }],
        withheld: [{ name: "[secret]" }, { name: "b.example.com" }],
      },
    ],
    totals: { create: 0, update: 0, delete: 0, refused: 1, withheld: 2 },
    incomplete: true,
  });
});

test.each(["text", "markdown"])("an incomplete preview never has no changes, in %s", async (format) => {
  const { stdout } = await kubeRoute53(
    ["diff", `--format=${format}`],
    preview([], [warning(COMPONENT, { kind: "incomplete" })]),
  );
  expect(stdout).toContain("The preview is incomplete");
  expect(stdout).not.toContain("No DNS changes");
});

test("the tag of another library's resource counts for nothing", async () => {
  const input = preview([], [warning("urn:pulumi:dev::test::other:index:Thing::x", { kind: "incomplete" })]);
  expect((await kubeRoute53(["diff"], input)).stdout).toBe("No DNS changes.\n");
});

describe("deleting an aws.route53.Record", () => {
  const urn = "urn:pulumi:dev::test::aws:route53/record:Record::old";
  const outputs = { fqdn: "www.example.com", zoneId: "Z1", type: "A", ttl: 300, records: ["192.0.2.1"] };
  const deleting = (more = {}, fields = {}) => ({
    op: "delete",
    urn,
    oldState: { urn, outputs: { ...outputs, ...fields }, ...more },
  });
  const by = 'by aws.route53.Record "old"';

  // prettier-ignore
  test.each([
    ["that a DnsRecord declares", deleting(), [`- ${A1}  [${by}; to keep it, deploy \`retainOnDelete: true\` on it first]`]],
    ["of another type there", deleting({}, { type: "MX", records: undefined }), [`- www.example.com MX (what is there now)  [${by}]`]],
    ["with retainOnDelete", deleting({ retainOnDelete: true }), []],
    ["in another zone", deleting({}, { zoneId: "Z2" }), []],
    ["at another name", deleting({}, { fqdn: "api.example.com" }), []],
  ])("%s", async (_, step, lines) => {
    expect(marked((await kubeRoute53(["diff"], preview([same(at(1)), step]))).stdout, "-!")).toEqual(lines);
  });

  test("is a warning where the preview hides what is declared", async () => {
    const { stdout } = await kubeRoute53(["diff"], { ...preview([deleting()]), changeSummary: { same: 2, delete: 1 } });
    expect(marked(stdout, "-!")).toEqual([
      expect.stringMatching(/^! .*www.example.com A.*retainOnDelete.*--show-sames/),
    ]);
  });
});

test("the lines of some steps come without headings", () => {
  expect(changeLines([update(at(1), at(2))])).toEqual([`~ ${A1} -> 192.0.2.2 (TTL 300)`]);
});

// Recorded from release 0.1 under the CLI that each file names, less the loader's text and the positions in the source.
describe("a preview that the first release saved", () => {
  const saved = (name) => readFileSync(join(__dirname, `../fixtures/previews/${name}.txt`), "utf8");
  const lines = async (name) =>
    marked((await kubeRoute53(["diff"], saved(name))).stdout, ALL).map((line) =>
      line.replaceAll(".example.com", "").replaceAll(" (TTL 300)", ""),
    );
  const plain = [
    "- other A/AAAA/CNAME (what is there now)  [if the former owner has it]",
    "- removed A 192.0.2.1",
    "~ adopted A/AAAA/CNAME (what is there now) -> A 192.0.2.7  [see its warning]",
    "~ changed A 192.0.2.1 -> 192.0.2.2",
    "~ overwritten A/AAAA/CNAME (what is there now) -> A 192.0.2.1  [see its warning]",
    "+ blocked A 192.0.2.1  [see its warning]",
    "+ hidden TXT [secret]",
    "+ new A 192.0.2.1",
    "+ refused A 192.0.2.1  [see its warning]",
    "+ unknown TXT (known after apply)",
    "+ unmanaged A 192.0.2.7  [see its warning]",
  ];

  test.each(["plain-3.125", "plain-3.277"])("%s leaves uncertain what only its warnings tell", async (name) => {
    expect(await lines(name)).toEqual(plain);
  });

  test("after a refresh", async () => {
    expect((await lines("refresh-3.277")).filter((line) => !plain.includes(line))).toEqual([
      "~ drifted A 192.0.2.9 -> 192.0.2.1  [repairs drift]",
      "~ unmarked A 192.0.2.1 -> 192.0.2.1  [repairs drift]",
      "+ gone A 192.0.2.1",
    ]);
  });

  test("with --target", async () =>
    expect(await lines("target-3.277")).toEqual(["~ changed A 192.0.2.1 -> 192.0.2.2"]));

  test("the summary of --output json is refused", async () => {
    expect(await kubeRoute53(["diff"], saved("summary-3.277"))).toEqual({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining("Use `pulumi preview --json`"),
    });
  });

  test("a warning on the stack may say that the zone was not read", async () => {
    const input = preview([create(adopting)], [{ severity: "warning", message: "warning: Any words.\n" }]);
    expect(marked((await kubeRoute53(["diff"], input)).stdout, "+!")).toEqual([
      `+ ${A1}  [may replace what is there]`,
      "! Any words.",
    ]);
  });
});

test("a field of the wrong shape is read, or named in the error", async () => {
  const aws = { profile: "p", assumeRole: { roleArn: "arn:aws:iam::123456789012:role/r" } };
  const full = {
    zone: { name: "example.com", tags: { a: "b" }, aws },
    aws,
    routing: { setIdentifier: "a", weight: 1 },
    owner: "o",
    adopt: { from: "x" },
  };
  const step = update(
    { ...full, type: "A", alias: { dnsName: ELB }, secrets: ["ttl"] },
    { ...full, ...at(1), whenEmpty: { cname: "all.example.com" }, routing: undefined },
  );
  const pathsIn = (value, path = []) =>
    Object.entries(typeof value === "object" ? value : {}).flatMap(([key, field]) => [
      [...path, key],
      ...pathsIn(field, [...path, key]),
    ]);
  const sound = JSON.stringify(step);
  for (const path of pathsIn(JSON.parse(sound)).filter((one) => one[1] !== "outputs" || !(one[2] in full))) {
    for (const wrong of [null, 7, [null], {}]) {
      const broken = JSON.parse(sound);
      path.slice(0, -1).reduce((value, key) => value[key], broken)[path.at(-1)] = wrong;
      const { stderr } = await kubeRoute53(["diff"], preview([broken]));
      expect(stderr, `${path} = ${JSON.stringify(wrong)}`).toMatch(/^$|missing or malformed|does not show the inputs/);
    }
  }
});
