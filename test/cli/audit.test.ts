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
    /7 findings\.\n\n```diff\n# findings\n[^]*! value.example.com A holds 192.0.2.9 \(TTL 300\), but is claimed as 192.0.2.1/,
  );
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
  expect((await audit(["--state", "-"], stackExport("red", []))).stderr).toContain("test/red has no claims");
});
