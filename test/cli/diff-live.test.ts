// What `diff` makes of a zone that is not as state has it, and of a preview's warnings.
import { describe, expect, test } from "vitest";
import { changeLines } from "../../provider/cli/diff/lines";
import { ENGINE_UNKNOWN } from "../../provider/dns/unknown";
import { INCOMPLETE, WILL_REFUSE, withheldLines } from "../../provider/lifecycle/phrases";
import { kubeRoute53, marked } from "./command";
import { A1, at, create, deployed, ELB, preview, remove, same, shared, txt, update, weighted, ZONE } from "./previews";

const ALL = "-x=~+";
const COMPONENT = "urn:pulumi:dev::test::kube-route53:index:KubernetesDns::edge";
const warning = (urn, message) => ({ urn, severity: "warning", message: `warning: ${message}\n` });
const diff = async (steps, world?, ...flags) => kubeRoute53(["diff", ...flags], await deployed(steps, world));
const adopting = { ...at(1), adopt: true };
const blocking = { ...at(2), onConflict: "warn" };
const secret = (...values) => ({ ...txt(...values), secrets: ["values"] });
const A2 = "www.example.com A 192.0.2.2 (TTL 300)";
const A9 = "www.example.com A 192.0.2.9 (TTL 300)";
const FOREIGN = { records: ["www.example.com A 192.0.2.9"] };
const EQUAL = { records: ["www.example.com A 192.0.2.1"] };
const EDITED = { edits: ["www.example.com A 192.0.2.9"] };
const UNMARKED = "delete _pulumi-owner.www.example.com TXT";
const TAKEN = { others: [{ ...at(9), adopt: { from: "o/test/dev" } }] };
const RACE = "[depends on which resource is written first";

// prettier-ignore
test.each([
  ["a refusal", [create(at(1))], FOREIGN, [`x ${A1}  [refused]`]],
  ["a rename to another owner", [create({ ...at(2), owner: "team" }), remove(at(1))], {}, [`x ${A2}  [refused]`]],
  ["a blocked record", [create(blocking)], FOREIGN, []],
  ["a blocked rename", [create({ ...blocking, owner: "team" }), remove(at(1))], {}, []],
  ["deleting a blocked record", [remove(blocking)], FOREIGN, []],
  ["a record that is blocked no longer", [update(blocking, blocking)], { ...FOREIGN, edits: ["delete www.example.com A"] }, [`+ ${A2}`]],
  ["a blocked record whose state is secret", [update({ ...blocking, secrets: ["onConflict"] }, blocking)], FOREIGN,
    [`+ ${A2}  [secret state; may be refused]`]],
  ["an unmanaged record", [create(at(1))], EQUAL, []],
  ["deleting it", [remove(at(1))], EQUAL, []],
  ["withdrawing it", [update(at(1), { ...at(), whenEmpty: "withdraw" })], EQUAL, []],
  ["adopting it", [update(at(1), adopting)], EQUAL, []],
  ["overwriting", [create(adopting)], FOREIGN, [`~ ${A9} -> 192.0.2.1 (TTL 300)`]],
  ["overwriting with a pair", [create({ targets: [ELB], adopt: true })], FOREIGN,
    [`~ ${A9} -> alias ${ELB} (evaluating health)`, `+ www.example.com AAAA alias ${ELB} (evaluating health)`]],
  ["an unknown that may equal what is there", [create({ targets: ENGINE_UNKNOWN })], FOREIGN,
    ["+ www.example.com A/AAAA/CNAME (known after apply) (TTL 300)  [values known after apply; may be refused]"]],
  ["withdrawing another owner's record", [create({ ...at(), whenEmpty: "withdraw", adopt: { from: "o/test/other" } })], { others: [at(9)] }, [`- ${A9}`]],
  ["deleting a record that another stack has taken over", [remove(at(1))], TAKEN, []],
  ["changing it", [update(at(1), at(2))], TAKEN, [`x ${A2}  [refused]`]],
  ["changing an edited record", [update(at(1), at(2))], EDITED, [`~ ${A9} -> 192.0.2.2 (TTL 300)`]],
  ["deleting it", [remove(at(1))], EDITED, [`- ${A9}`]],
  ["repairing it", [update(at(1), at(1), { outputs: { drift: "Any words." } })], EDITED, [`~ ${A9} -> 192.0.2.1 (TTL 300)  [repairs drift]`]],
  ["deleting a record that is gone", [remove(at(1))], { edits: ["delete www.example.com A", UNMARKED] }, []],
  ["a new address after the marker was lost", [update(at(1), at(2))], { edits: [UNMARKED] }, [`~ ${A1} -> 192.0.2.2 (TTL 300)`]],
  ["the same, where the record was edited too", [update(at(1), at(2))], { edits: [UNMARKED, ...EDITED.edits] }, [`x ${A2}  [refused]`]],
  ["a name in no zone", [create({ ...blocking, name: "www.example.net" })], {}, ["x www.example.net A 192.0.2.2 (TTL 300)  [refused]"]],
  ["a TXT that must wait for a CNAME to go", [update({ targets: ["lb.example.net"] }, at(1)), create({ ...txt("a"), owner: "team" })], {},
    [`~ www.example.com CNAME lb.example.net (TTL 300) -> A 192.0.2.1 (TTL 300)  ${RACE}]`, `+ www.example.com TXT "a" (TTL 300)  ${RACE}]`]],
  ["a value that another stack contributes too", [remove({ ...at(1), ...shared })], { others: [{ ...at(1, 9), ...shared }] }, []],
  ["a lower TTL beside other contributors", [update({ ...at(1), ...shared }, { ...at(1), ...shared, ttl: 60 })], { others: [{ ...at(8, 9), ...shared }] },
    ["~ www.example.com A 192.0.2.1, (other values) (TTL 300) -> 192.0.2.1, (other values) (TTL 60)  [shared]"]],
  ["a lower TTL beside another stack's set", [create({ ...at(1), ...weighted("a"), ttl: 60 })], { others: [{ ...at(9), ...weighted("b") }] },
    ["~ www.example.com A (other values) (TTL 300, set (other values)) -> (other values) (TTL 60, set (other values))",
      '+ www.example.com A 192.0.2.1 (TTL 60, set "a", weight 1)']],
  ["deleting a secret", [remove(secret("hush"))], {}, ["- www.example.com TXT [secret] (TTL 300)"]],
  ["a secret that becomes plain", [update(secret("hush"), txt("plain"))], {}, ['~ www.example.com TXT [secret] (TTL 300) -> "plain" (TTL 300)']],
  ["deleting secret targets", [remove({ targets: ["hush.example.net"], secrets: ["targets"] })], {}, ["- www.example.com CNAME [secret] (TTL 300)"]],
  ["a zone that cannot be read", [update(at(1), at(2)), remove({ ...txt("a"), name: "example.com" })], { readable: false },
    ['- example.com TXT "a" (TTL 300)  [zone not read]', `~ ${A1} -> 192.0.2.2 (TTL 300)  [zone not read]`]],
  ["a pending record there", [remove(at(), { was: at(1) })], { readable: false }, ["- www.example.com A/AAAA/CNAME (what is there now)  [zone not read]"]],
])("%s", async (_, steps, world, lines) => {
  const { code, stdout } = await diff(steps, world);
  expect({ code, lines: marked(stdout, ALL) }).toEqual({ code: Number(lines.some((line) => line.startsWith("x"))), lines });
});

test.each(["text", "markdown", "json"])("no secret or contribution is printed in %s", async (format) => {
  const { stdout } = await diff(
    [
      update(secret("hush-1"), secret("hush-2")),
      create({ ...txt("mine"), name: "pool.example.com" }),
      create({ ...secret("hush-3"), name: "held.example.com" }),
      create({ ...txt("mine"), ...shared, name: "taken.example.com", adopt: { from: "o/test/other" } }),
    ],
    {
      records: ['held.example.com TXT "hush-3"'],
      others: ["pool", "taken"].map((label) => ({ ...txt("hush-4"), ...shared, name: `${label}.example.com` })),
    },
    `--format=${format}`,
  );
  for (const label of ["www", "pool", "held", "taken"]) expect(stdout).toContain(`${label}.example.com`);
  expect(stdout).not.toContain("hush");
});

test("each cause is told once, with its hosts and its fix", async () => {
  const hosts = [..."abcdef"].map((label) => `${label}.example.com`);
  const steps = hosts.map((name) => create({ ...blocking, name }));
  const { code, stdout } = await diff(steps, {
    records: hosts.map((name, index) => `${name} A 198.51.100.${index}`),
    diagnostics: steps.map(({ urn }) => warning(urn, `${WILL_REFUSE} The program's own words.`)),
  });
  expect(code).toBe(0);
  expect(marked(stdout, "!")).toEqual([
    expect.stringMatching(
      /^! a.example.com is blocked.* nobody has marked it.*`adopt.* 5 more: b.example.com, .*, f.example.com.$/,
    ),
  ]);
});

test.each([["values"], ["name"]])("the program's word that a record with secret %s is refused counts", async (key) => {
  const step = create({ ...txt("hush"), secrets: [key] });
  const diagnostics = [warning(step.urn, WILL_REFUSE)];
  expect((await diff([step], { records: ['www.example.com TXT "other"'], diagnostics })).code).toBe(1);
});

test("a name in no zone is uncertain while the run creates a zone", async () => {
  const zone = { op: "create", urn: "urn:pulumi:dev::test::aws:route53/zone:Zone::net" };
  const { code, stdout } = await diff([zone, create({ ...at(1), name: "www.example.net" })]);
  expect([code, marked(stdout)]).toEqual([0, [expect.stringContaining("[its zone may be new; may be refused]")]]);
});

test("refusals, withheld records and an incomplete preview are counted apart", async () => {
  const records = ["b.example.com", "[secret]"].map((name) => ({ name, zone: ZONE, withheld: "change" }));
  const steps = [create(at(1)), same({ ...at(1), name: "b.example.com" })];
  const diagnostics = [warning(COMPONENT, `Any words.${withheldLines(records)}`), warning(COMPONENT, INCOMPLETE)];
  const { stdout } = await diff(steps, { ...FOREIGN, diagnostics });
  expect(marked(stdout, ALL)).toEqual([
    `x ${A1}  [refused]`,
    "= [secret]  [change withheld]",
    "= b.example.com  [change withheld]",
  ]);
  expect(stdout).toContain("0 to create, 0 to change, 0 to delete, 1 refused, 2 withheld. The preview is incomplete");
  expect(JSON.parse((await diff(steps, { ...FOREIGN, diagnostics }, "--format=json")).stdout)).toMatchObject({
    zones: [
      {
        ...ZONE,
        changes: [],
        refused: [{ name: "www.example.com", before: null, after: { type: "A", ttl: 300, values: ["192.0.2.1"] } }],
        withheld: [{ name: "[secret]" }, { name: "b.example.com" }],
      },
    ],
    totals: { create: 0, update: 0, delete: 0, refused: 1, withheld: 2 },
    incomplete: true,
  });
});

// The engine blanks a secret of the configuration out of every message.
test.each([
  ["text", "pulumi"],
  ["markdown", "cord"],
])("an incomplete preview never has no changes, in %s and with the secret %s", async (format, word) => {
  const diagnostics = [warning(COMPONENT, `So: ${INCOMPLETE.replaceAll(word, "[secret]")}`)];
  const { stdout } = await diff([], { diagnostics }, `--format=${format}`);
  expect(stdout).toContain("The preview is incomplete");
  expect(stdout).not.toContain("No DNS changes");
});

test.each([["urn:pulumi:dev::test::other:index:Thing::x"], [undefined]])("a warning on %s is not ours", async (urn) => {
  const { stdout } = await diff([create(at(1))], { diagnostics: [warning(urn, INCOMPLETE)] });
  expect(stdout).toMatch(/0 to delete.\n$/);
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
    expect(marked((await diff([same(at(1)), step])).stdout, "-!")).toEqual(lines);
  });

  test("is a warning where the preview hides what is declared", async () => {
    const { stdout } = await kubeRoute53(["diff"], { ...preview([deleting()]), changeSummary: { same: 2, delete: 1 } });
    expect(marked(stdout, "-!")).toEqual([
      expect.stringMatching(/^! .*www.example.com A.*retainOnDelete.*--show-sames/),
    ]);
  });
});

test("the lines of a run that is over come from its steps, without headings", async () => {
  const { steps } = await deployed([update(at(1), at(2)), update(secret("a"), secret("b"))], { readable: false });
  expect(changeLines(steps)).toEqual([
    `~ ${A1} -> 192.0.2.2 (TTL 300)`,
    "~ www.example.com TXT [secret] (TTL 300) -> [secret] (TTL 300)",
  ]);
});

test("a field of the wrong shape is read, or named in the error", async () => {
  const aws = { profile: "p", assumeRole: { roleArn: "arn:aws:iam::123456789012:role/r" } };
  const full = {
    zone: { ...ZONE, tags: { a: "b" }, aws },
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
  const sound = JSON.stringify((await deployed([step])).steps[0]);
  for (const path of pathsIn(JSON.parse(sound))) {
    for (const wrong of [null, 7, [null], {}]) {
      const broken = JSON.parse(sound);
      path.slice(0, -1).reduce((value, key) => value[key], broken)[path.at(-1)] = wrong;
      const { stderr } = await kubeRoute53(["diff"], preview([broken]));
      expect(stderr, `${path} = ${JSON.stringify(wrong)}`).toMatch(
        /^$|would fail|missing or malformed|does not show the/,
      );
    }
  }
});
