import { expect, test, vi } from "vitest";
import { ZoneRecords } from "../../provider/reconcile/zone-records";
import { editZone, markerNames } from "../support";
import { kubeRoute53 } from "./command";
import { BLUE, GREEN, LONG_NAME, stackExport, zoneWith } from "./zone";

const at = (label: string, more = {}) => ({ name: `${label}.example.com`, targets: ["192.0.2.1"], ...more });
const audit = (flags: string[] = [], input?: object) =>
  kubeRoute53(["audit", "--zone", "example.com", ...flags], input);

async function findings(flags: string[] = [], input?: object) {
  const { code, stdout } = await audit(["--format=json", ...flags], input);
  const found = JSON.parse(stdout).findings.map(({ kind, name }: Record<string, string>) => `${kind} ${name}`);
  expect(code).toBe(found.length > 0 ? 1 : 0);
  return found.sort();
}

test("lists each record set with its owner, and writes nothing", async () => {
  const { emulator, deploy } = await zoneWith([
    "mail.example.com A 192.0.2.25",
    "shop.example.com A 192.0.2.2",
    'edns-a-shop.example.com TXT "heritage=external-dns,external-dns/owner=prod"',
    "api.example.com A 192.0.2.3",
    'comment-api.example.com TXT "owner=garden", "prefix=comment-"',
  ]);
  await deploy(BLUE, at("*", { shared: true }));
  await deploy(GREEN, at("*", { shared: true, targets: ["192.0.2.9"] }));
  await deploy(BLUE, { ...at(""), name: LONG_NAME });
  emulator.clearRequests();
  const { code, stdout, stderr } = await audit(["--txt-prefix", "edns-"]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(stdout.split("\n").map((line) => line.trim().split(/ {2,}/).slice(0, 3).join(" | "))).toEqual([
    "zone example.com (ZTEST1)",
    "example.com | NS | nobody",
    "example.com | SOA | nobody",
    `*.example.com | A | "${BLUE}", "${GREEN}"`,
    'api.example.com | A | Gardener "garden"',
    'comment-api.example.com | TXT | Gardener "garden"',
    `${LONG_NAME} | A | "${BLUE}"`,
    'edns-a-shop.example.com | TXT | external-dns "prod"',
    "mail.example.com | A | nobody",
    'shop.example.com | A | external-dns "prod"',
    "",
    "9 record sets, no findings.",
    "",
  ]);
  expect((await audit()).stderr).toContain(
    "No record matches 1 marker of external-dns, such as edns-a-shop.example.com",
  );
  expect(emulator.requests.filter(({ action }) => action.startsWith("Change"))).toEqual([]);
});

test("finds drift, lone markers and markers that cannot be read", async () => {
  const { emulator, deploy } = await zoneWith(["weighted.example.com A 192.0.2.5 [ttl=60 id=theirs weight=1]"]);
  for (const label of ["value", "ttl", "type", "gone", "*.gone", "beside", "newer"]) await deploy(BLUE, at(label));
  await deploy(BLUE, at("more", { shared: true }));
  await deploy(BLUE, at("weighted", { routing: { setIdentifier: "ours", weight: 1 } }));
  await deploy(BLUE, { ...at(""), name: LONG_NAME });
  editZone(emulator, "ZTEST1", [
    "value.example.com A 192.0.2.9",
    "ttl.example.com A 192.0.2.1 [ttl=5]",
    "delete type.example.com A",
    "type.example.com CNAME example.net",
    "delete gone.example.com A",
    "delete *.gone.example.com A",
    `delete ${LONG_NAME} A`,
    "beside.example.com AAAA 2001:db8::1",
    "more.example.com A 192.0.2.1, 192.0.2.2",
    '_pulumi-owner.newer.example.com TXT "pulumi-owner/9 1/1 x"',
  ]);
  expect(await findings()).toEqual([
    "drift ttl.example.com",
    "drift type.example.com",
    "drift value.example.com",
    "lone-marker *.gone.example.com",
    `lone-marker ${markerNames(emulator, "ZTEST1").find((name) => /-[0-9a-f]{32}/.test(name))}`,
    "lone-marker gone.example.com",
    "unreadable-marker newer.example.com",
  ]);
  expect((await audit(["--format=markdown"])).stdout).toMatch(
    /7 findings\.\n\n```diff\n# findings\n[^]*! value.example.com A holds 192.0.2.9 \(TTL 300\), but "organization\/test\/blue" wrote 192.0.2.1/,
  );
});

test("finds records that do not work, which fail only --strict", async () => {
  const { emulator } = await zoneWith([
    "www.example.com A 192.0.2.1",
    "*.apps.example.com A 192.0.2.1",
    "deep.below.apps.example.com A 192.0.2.1",
    "dev.example.com NS ns.dev.example.com",
    "ns.dev.example.com A 192.0.2.53",
    "api.dev.example.com A 192.0.2.1",
    'example.com TXT "v=spf1 -all", "V=SPF1 mx -all"',
    'mail.example.com TXT "v=spf1 -all", "v=spf10", "not v=spf1"',
    ...Object.entries({
      "*.loop": "lb.loop.example.com",
      sound: "www.example.com",
      outside: "gone.example.net",
      covered: "x.y.apps.example.com",
      delegated: "x.dev.example.com",
      missing: "gone.example.com",
      empty: "below.apps.example.com",
      uncovered: "x.below.apps.example.com",
    }).map(([label, target]) => `${label}.example.com CNAME ${target}`),
    "was.example.com A 192.0.2.1",
    'was.example.com TXT "stays"',
  ]);
  editZone(emulator, "ZTEST1", ["a.example.com A alias www.example.com", "b.example.com A alias was.example.com"]);
  editZone(emulator, "ZTEST1", ["delete was.example.com A"]);
  expect(await findings(["--strict"])).toEqual([
    "below-delegation api.dev.example.com",
    "dangling *.loop.example.com",
    "dangling b.example.com",
    "dangling empty.example.com",
    "dangling missing.example.com",
    "dangling uncovered.example.com",
    "duplicate-spf example.com",
  ]);
  expect(await audit()).toMatchObject({ code: 0, stdout: expect.stringContaining("7 findings") });
});

test("finds the drift that a refresh finds, beside a foreign weighted alias", async () => {
  const { emulator, deploy } = await zoneWith([
    "lb.example.com A 192.0.2.9",
    "w.example.com A alias lb.example.com [id=theirs weight=1]",
  ]);
  await deploy(BLUE, at("w", { routing: { setIdentifier: "ours", weight: 1 } }));
  editZone(emulator, "ZTEST1", ["w.example.com A 192.0.2.1 [ttl=5 id=ours weight=1]"]);
  expect(await findings()).toEqual(["drift w.example.com"]);
});

test("a write between two pages of the listing is no finding", async () => {
  const { deploy } = await zoneWith();
  await deploy(BLUE, at("www"));
  const { listAll } = ZoneRecords.prototype;
  vi.spyOn(ZoneRecords.prototype, "listAll").mockImplementationOnce(async function (this: ZoneRecords) {
    const torn = await listAll.call(this);
    torn.delete("www.example.com");
    return torn;
  });
  expect((await audit()).stdout).toMatch(/www.example.com[^]*no findings/);
});

test("--state finds the stack's claims that no resource holds", async () => {
  const { deploy } = await zoneWith();
  const held = await deploy(BLUE, at("held"));
  const replaced = await deploy(BLUE, at("replaced"), "replaced");
  await deploy(BLUE, at("replaced"), "replaced");
  await deploy(BLUE, at("orphan"));
  await deploy(GREEN, at("theirs"));
  expect(await findings(["--state", "-"], stackExport("blue", [held, replaced]))).toEqual([
    "orphaned-claim orphan.example.com",
  ]);
  expect((await audit(["--state", "-"], stackExport("red", []))).stderr).toContain("test/red owns no record");
});

test("many findings of one cause are one line, and JSON has each", async () => {
  const hosts = Array.from({ length: 400 }, (_, n) => `h${n}.example.com CNAME gone${n}.example.com`);
  await zoneWith(hosts);
  const { stdout } = await kubeRoute53(["audit", "--zone", "ZTEST1"]);
  expect(stdout.match(/^ +! .*/gm)).toEqual([expect.stringMatching(/h0.example.com CNAME points to .* 399 more: h1/)]);
  expect(JSON.parse((await kubeRoute53(["audit", "--zone", "ZTEST1", "--format=json"])).stdout).findings).toHaveLength(
    400,
  );
});
