import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createRecordProvider } from "../../provider/lifecycle/record-provider";
import { Accounts } from "../../provider/reconcile/account";
import { checkout } from "../../scripts/toolchain";
import { editZone } from "../support";
import { kubeRoute53 } from "./command";
import { next } from "./previews";
import { BLUE, GREEN, zoneWith } from "./zone";

const at = (label, more = {}) => ({ name: `${label}.example.com`, targets: ["192.0.2.1"], ...more });
const explain = async (name, ...flags) =>
  JSON.parse((await kubeRoute53(["explain", name, "--format=json", ...flags])).stdout);
const answers = async (...args) =>
  (await explain(...args)).answeredBy.map(({ kind, name, zone }) => `${kind} ${name ?? zone.id}`);

test("the manual shows real output, of a name that has drifted", async () => {
  const { emulator, deploy } = await zoneWith([], { zones: [{ id: "Z0123456789ABC", name: "example.com" }] });
  await deploy("acme/dns/prod", at("shop"));
  editZone(emulator, "example.com", ["shop.example.com A 192.0.2.9"]);
  const { code, stdout } = await kubeRoute53(["explain", "Shop.Example.com."]);
  expect(code).toBe(1);
  expect(readFileSync(join(checkout, "docs/troubleshooting.md"), "utf8")).toContain(`\`\`\`text\n${stdout}\`\`\``);
});

test("says who holds each set, and what each claim wants", async () => {
  const { deploy } = await zoneWith([
    "shop.example.com A 192.0.2.2",
    'a-shop.example.com TXT "heritage=external-dns,external-dns/owner=prod"',
    "shop.example.com MX 10 mail.example.net",
    "old.example.com CNAME gone.example.com",
  ]);
  await deploy(BLUE, at("www", { shared: true }));
  await deploy(GREEN, at("www", { shared: true, targets: [], whenEmpty: { cname: "all.example.net" } }));
  await deploy(BLUE, at("api"));
  await deploy(BLUE, at("api", { targets: ["192.0.2.2"] }));
  await deploy(BLUE, at("api", { targets: [] }));
  expect(await explain("www.example.com")).toMatchObject({
    recordSets: [{ type: "A", values: ["192.0.2.1"], owners: [{ owner: BLUE }] }],
    claims: [
      { owner: BLUE, status: "published", shared: true, wants: [{ type: "A", values: ["192.0.2.1"] }] },
      { owner: GREEN, status: "withdrawn", wants: [{ type: "CNAME", values: ["all.example.net"] }] },
    ],
    findings: [],
  });
  expect((await explain("api.example.com")).claims.map(({ status }) => status)).toEqual([
    "displaced",
    "published",
    "pending",
  ]);
  expect(await explain("shop.example.com")).toMatchObject({
    recordSets: [{ owners: [{ tool: "external-dns", owner: "prod" }] }, { type: "MX", owners: [] }],
    next: [],
  });
  expect((await kubeRoute53(["explain", "shop.example.com"])).stdout).toMatch(/`adopt` for this name alone\.\n$/);
  expect(await kubeRoute53(["explain", "old.example.com"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("gone.example.com, which has no record"),
  });
});

test("does not say why a record is only being kept, since its marker does not", async () => {
  const { deploy } = await zoneWith();
  await deploy(BLUE, at("www"), "www");
  await deploy(BLUE, at("www", { __hold: {} }), "www");
  const { code, stdout } = await kubeRoute53(["explain", "www.example.com"]);
  expect([code, stdout]).toEqual([
    0,
    expect.stringContaining("has nothing to publish at present, and keeps A 192.0.2.1"),
  ]);
  expect(stdout).not.toContain("address");
});

test("names the wildcard that answers, or what keeps it from answering", async () => {
  const { emulator, deploy } = await zoneWith([
    "*.example.com A 192.0.2.1",
    "*.apps.example.com A 192.0.2.2",
    "a.db.example.com A 192.0.2.3",
  ]);
  await deploy("it's/a/stack", at("lone"));
  editZone(emulator, "ZTEST1", ["delete lone.example.com A"]);
  expect(await answers("x.y.example.com")).toEqual(["wildcard *.example.com"]);
  expect(await explain("x.apps.example.com")).toMatchObject({
    answeredBy: [{ name: "*.apps.example.com", recordSets: [{ values: ["192.0.2.2"] }] }],
    next: ["kube-route53 explain '*.apps.example.com' --zone ZTEST1"],
  });
  for (const name of ["b.db.example.com", "a.db.example.com", "*.example.com", "example.com"])
    expect(await answers(name)).toEqual([]);
  expect(await explain("db.example.com")).toMatchObject({ answeredBy: [], hiddenWildcard: "*.example.com" });
  const lone = await explain("lone.example.com");
  expect(lone).toMatchObject({ hiddenWildcard: "*.example.com", findings: [{ kind: "lone-marker" }] });
  expect(lone.next[1]).toContain(`--owner 'it'\\''s/a/stack'`);
});

test("names the delegation or the other zone that answers", async () => {
  await zoneWith([], {
    zones: [
      { name: "example.com", records: ["dev.example.com NS ns.example.net", "api.dev.example.com A 192.0.2.1"] },
      { name: "dev.example.com" },
      { name: "lost.example.com" },
      { name: "www.example.com", private: true },
    ],
  });
  expect(await explain("api.dev.example.com")).toMatchObject({ zone: { id: "ZTEST2" }, answeredBy: [] });
  expect(await explain("api.dev.example.com", "--zone=example.com")).toMatchObject({
    answeredBy: [{ kind: "delegation", name: "dev.example.com" }],
    findings: [{ kind: "below-delegation" }],
    next: ["kube-route53 explain api.dev.example.com --zone ZTEST2"],
  });
  expect(await answers("api.lost.example.com")).toEqual(["parent-zone ZTEST1"]);
  expect(await answers("www.example.com")).toEqual(["private-zone ZTEST4"]);
  expect(await answers("www.example.com", "--zone=ZTEST4")).toEqual(["public-zone ZTEST1"]);
});

describe("with a public and a private zone", () => {
  const both = (outside: string[], inside: string[]) =>
    zoneWith([], {
      zones: [
        { name: "example.com", records: outside },
        { name: "example.com", private: true, records: inside },
      ],
    });
  const text = async (...args) => (await kubeRoute53(["explain", ...args])).stdout;

  test.each(["ZTEST1", "ZTEST2"])("a name in neither is not passed on by %s", async (zone) => {
    await both([], []);
    const stdout = await text("www.example.com", `--zone=${zone}`);
    expect(stdout).toMatch(/VPCs, has no record\.\n\nrun next\n +pulumi preview .*\n$/);
    expect(stdout).not.toContain("instead");
  });

  test("the other zone's answer is shown, and is the next step only for a name that has none here", async () => {
    await both(["*.apps.example.com A 192.0.2.1"], ["db.example.com A 10.0.0.1", "*.apps.example.com A 10.0.0.2"]);
    expect(await text("db.example.com")).toMatch(/has A 10.0.0.1 [^]*explain db.example.com --zone ZTEST2\n$/);
    expect(await text("db.example.com", "--zone=ZTEST2")).not.toContain("--zone");
    expect(await text("x.apps.example.com")).toContain("has A 10.0.0.2 (TTL 300) at *.apps.example.com.");
    expect((await explain("x.apps.example.com")).next).toEqual([expect.stringContaining("'*.apps.example.com'")]);
  });

  test("a healthy record needs no next step, and its twin's secret stays one", async () => {
    const { deploy } = await both([], []);
    await deploy(BLUE, at("www", { zone: "ZTEST1" }));
    const twin = next(
      at("www", { zone: "ZTEST2", targets: ["10.0.0.7"], owner: "hush", secrets: ["owner", "targets"] }),
    );
    await createRecordProvider(new Accounts(), () => {}).create(twin.inputs);
    const stdout = await text("www.example.com");
    expect(stdout).toMatch(/A 192.0.2.1 [^]*has A \[secret\] [^]*\n\nNothing is amiss in this zone\.\n$/);
    expect(stdout).not.toMatch(/run next|instead|10\.0\.0\.7/);
  });

  test.each([
    [["audit", "--zone=example.com"], /more than one .*ZTEST2\)\. Give the id of one with --zone\.\n$/],
    [["explain", "www.example.com", "--zone=example.com"], /Give the id of one with --zone\.\n$/],
    [["audit", "--zone=exmaple.com"], /named exmaple.com\. Check .*--profile or --role-arn\.\n$/],
    [["explain", "www.exmaple.com"], /for www.exmaple.com\. Check .*--profile or --role-arn\.\n$/],
  ])("%j gives advice for a command", async (args, advice) => {
    await both([], []);
    expect((await kubeRoute53(args)).stderr).toMatch(advice);
  });
});

test("reads a few pages of a large zone, and writes nothing", async () => {
  const hosts = Array.from({ length: 6000 }, (_, n) => `h${n}.example.com A 192.0.2.1`);
  const { emulator } = await zoneWith(hosts);
  expect((await explain("h5.example.com")).recordSets).toHaveLength(1);
  const actions = emulator.requests.map(({ action }) => action);
  expect(actions.filter((action) => !action.startsWith("List"))).toEqual([]);
  expect(actions.length).toBeLessThan(12);
});

test.each([
  [["a b.example.com"], "is not a DNS name"],
  [["www.example.org"], "no hosted zone for www.example.org"],
  [["www.example.org", "--zone=example.com"], "outside the zone example.com"],
  [["www.example.com", "--format=markdown"], "text, json"],
])("%j is an error", async (args, message) => {
  await zoneWith();
  expect(await kubeRoute53(["explain", ...args])).toEqual({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});
