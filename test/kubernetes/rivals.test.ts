// Sources of one host that seem to agree, or to differ, and do not.
import { describe, expect, test } from "vitest";
import { UNKNOWN } from "../../provider/dns/unknown";
import { a, cname, derive, PRIVATE, PUBLIC, table, heldByShop } from "./derive";
import { endpoints, ingress, lb, service } from "./manifests";

const [HOST, IP, INSIDE] = ["www.example.com", "192.0.2.1", "10.0.0.1"];
const web = (name, annotations = {}, status = lb(IP)) => service(name, { hostname: HOST, ...annotations }, status);
const record = (name, recordType, target) => endpoints(name, { dnsName: HOST, recordType, targets: [target] });
const inRegion = (id, status) => web(id, { "set-identifier": id, "aws-region": "us-east-1" }, status);
const SPLIT = { zones: [PUBLIC, PRIVATE] };
const INTERNAL = { "service.beta.kubernetes.io/aws-load-balancer-scheme": "internal" };
const HELD = heldByShop("api", "www");
const RIVALS = /different targets or options/;

// prettier-ignore
describe("two sources", () => table([
  ["spell one hostname differently", [web("a", {}, lb("LB.example.net.")), web("b", {}, lb("lb.example.net"))], [cname("www", "lb.example.net")]],
  ["spell one value differently", [record("a", "MX", "10 Mail.example.net."), record("b", "MX", "10 mail.example.net")], ["www MX 10 mail.example.net (TTL 300)"]],
  ["give two malformed targets", [web("a", { target: "a..b" }), web("b", { target: "c..d" })], ["www held"], [RIVALS]],
  ["differ in an unknown option", [web("a", { dualstack: UNKNOWN }), ingress("i", [HOST])], ["www unknown"]],
  ["give two CNAMEs", [record("a", "CNAME", "a.example.net"), record("b", "CNAME", "b.example.net")], ["www held"], [RIVALS]],
  ["are a live one, and one from elsewhere that can have no address", [web("shop/a"), service("b", { hostname: HOST }, {}, { type: "ClusterIP" })], [a("www", IP)], [/no address outside/], HELD],
  ["claim one region before either has an address", [inRegion("a", UNKNOWN), inRegion("b", UNKNOWN)], ["www held a", "www held b"], [/side by side/]],
  ["are a target and a sibling with a typo", [web("a", { target: IP }), web("b", { ttl: "x" }, lb("192.0.2.2"))], ["www held"], [/ttl is malformed/]],
  ["are an inner and an outer address, spelled out", [record("a", "A", IP), record("b", "A", INSIDE)], [a("www", IP), a("private www", INSIDE)], [], SPLIT],
  ["are an inner one that is pinned to the public zone, and an outer one", [web("a", { "aws-hosted-zone-id": "ZPUBLIC" }, lb(INSIDE)), web("b")],
    ["www held", a("private www", IP)], [RIVALS], SPLIT],
  ["are an inner Service with an outer target, and an inner one", [web("a", { ...INTERNAL, target: IP }), web("b", {}, lb(INSIDE))], [a("www", IP), a("private www", INSIDE)], [], SPLIT],
]));

test("a rival with no address is shown as such, and counts as skipped", () => {
  expect(derive([web("a"), web("b", {}, {})]).skipped).toMatchObject([
    { reason: expect.stringContaining("Found 192.0.2.1, no address.") },
  ]);
});

test("records that cannot stand side by side are rivals, and skipped", () => {
  const { warnings } = derive([inRegion("a"), inRegion("b")]).derived;
  expect(warnings).toMatchObject(Array(2).fill({ kind: "rival", skipped: true }));
});

test.each([
  ["every zone is known", [PUBLIC], false],
  ["a zone is not", [PUBLIC, { ...PRIVATE, name: UNKNOWN }], true],
])("whether there may be more records where %s", (_, zones, incomplete) => {
  expect(derive([web("a")], { zones }).derived.incomplete).toBe(incomplete);
});
