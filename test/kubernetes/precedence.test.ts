// Sources that share a host on purpose, the zone that each record goes to, and the order of aliases.
import { describe, expect, test } from "vitest";
import { UNKNOWN } from "../../provider/dns/unknown";
import { derive as deriveAll } from "../../provider/kubernetes/derive";
import { kindWithId } from "../../provider/kubernetes/kinds";
import { kubeObject } from "../../provider/kubernetes/objects/source";
import { a, alias, cname, derive, PRIVATE, PUBLIC, reading, table, liveAt, heldByShop } from "./derive";
import { endpoints, ingress, lb, LB1, LB2, service, traefikRoute } from "./manifests";

const HOST = "shop.example.com";
const [IP, OTHER] = ["192.0.2.10", "192.0.2.11"];
const rule = (name: string, annotations = {}, status: unknown = lb(IP)) => ingress(name, [HOST], status, annotations);
const stated = (name: string, annotations = {}, status: unknown = lb(IP)) =>
  service(name, { hostname: HOST, ...annotations }, status);
const EDGE = { target: "edge.example.net" };
const AT_EDGE = [cname("shop", "edge.example.net")];
const BLUE = { "set-identifier": "blue", "aws-weight": "5" };
const WEIGHTED = `shop A ${IP} (TTL 300, set "blue", weight 5)`;
const RIVALS = /different targets or options/;
const HELD = heldByShop("shop");

// prettier-ignore
describe("siblings", () => table([
  ["a helper Ingress has no target", [rule("web", EDGE), rule("solver")], AT_EDGE],
  ["nor an address yet", [rule("web", EDGE), rule("solver", {}, {})], AT_EDGE],
  ["a stated name with a target, and a rule", [stated("web", EDGE), rule("solver")], AT_EDGE],
  ["a stated name does not yield to a rule", [rule("web", EDGE), stated("s")], [a("shop", IP)], [/beats a rule/]],
  ["those that agree share the lowest TTL", [stated("web", { target: IP }), stated("b", { ttl: "60" }), rule("solver", {}, {})], [a("shop", IP, 60)]],
  ["two targets", [rule("web", EDGE), rule("b", { target: OTHER }), rule("solver")], ["shop held"], [/^shop.example.com of Ingress default\/b, Ingress default\/web: /]],
  ["a mistyped target", [rule("web", { targte: "edge.example.net" }), rule("solver")], ["shop held"], [/mistyped `target`/]],
  ["a record that is spelled out", [stated("web", EDGE), endpoints("e", { dnsName: HOST, recordType: "A", targets: [IP] })], ["shop held"], [RIVALS]],
  ["routing", [rule("web", BLUE), rule("canary")], [WEIGHTED]],
  ["routing, while it is pending", [rule("web", BLUE, {}), rule("canary")], ["shop pending", "shop held"], [/default\/web: It has no address yet/]],
  ["live routing, beside a typo", [rule("web", { ...BLUE, ttl: "x" }), rule("canary")], ["shop held blue", "shop held"], [/ttl is malformed/], { live: [liveAt("shop", "default", { setIdentifier: "blue" })] }],
  ["routing that never was published holds nobody back", [service("s", { hostname: HOST, ...BLUE }, {}, { type: "ClusterIP" }), rule("web")], [a("shop", IP)], [/no address outside/]],
  ["routing over the component's", [rule("web", { "aws-weight": "5" }), rule("canary")], [WEIGHTED], [], { routing: { setIdentifier: "blue", weight: 1 } }],
  ["alias options", [rule("web", { alias: "false" }, lb(LB1)), rule("redirect", {}, lb(LB1))], [cname("shop", LB1)]],
  ["alias options choose no load balancer", [rule("web", { alias: "false" }, lb(LB1)), rule("b", {}, lb(LB2))], ["shop held"], [RIVALS]],
  ["a route with no address of its own", [traefikRoute("web", `Host(\`${HOST}\`)`, EDGE), traefikRoute("redirect", `Host(\`${HOST}\`)`)], AT_EDGE, [], reading("IngressRoute")],
  ["default targets yield to an address", [traefikRoute("t", `Host(\`${HOST}\`)`), rule("web")], [a("shop", IP)], [], { ...reading("IngressRoute", "Ingress"), defaultTargets: [OTHER] }],
  ["a helper in another namespace is no newcomer", [rule("shop/web", EDGE), rule("certs/solver")], AT_EDGE, [], HELD],
  ["a target does not take a live host", [rule("shop/web"), rule("evil/x", EDGE)], [a("shop", IP)], [/evil\/x: The namespace shop/], HELD],
  ["nor does routing", [rule("shop/web"), rule("evil/x", BLUE)], [a("shop", IP), "shop held blue"], [/side by side/], HELD],
]));

const SPLIT = { zones: [PUBLIC, PRIVATE] };
const INTERNAL_ALB = "internal-a-1.us-east-1.elb.amazonaws.com";
const SCHEME = "service.beta.kubernetes.io/aws-load-balancer-scheme";
const outside = rule("out", {}, lb(LB1));
const each = (inside: string) => [alias("shop", LB1), alias("private shop", inside)];
const EXPOSED = /Its address is internal, and its zone is public/;

// prettier-ignore
describe("split horizon", () => table([
  ["by address", [stated("in", {}, lb("10.0.0.1")), stated("out")], [a("shop", IP), a("private shop", "10.0.0.1")], [], SPLIT],
  ["by name", [outside, rule("in", {}, lb(INTERNAL_ALB))], each(INTERNAL_ALB), [], SPLIT],
  ["by scheme, whichever is stated", [outside, stated("in", { [SCHEME]: "internal" }, lb(LB2))], each(LB2), [], SPLIT],
  ["by the older annotation", [outside, stated("in", { "service.beta.kubernetes.io/aws-load-balancer-internal": "true" }, lb(LB2))], each(LB2), [], SPLIT],
  ["by the scheme of the controller's Service", [outside, rule("in", {}, lb(LB2)), service("nginx", { [SCHEME]: "internal" }, lb(LB2))], each(LB2), [], SPLIT],
  ["while the internal one is pending", [outside, rule("in", { "alb.ingress.kubernetes.io/scheme": "internal" }, {})], [alias("shop", LB1), "private shop pending"], [/no address yet/], SPLIT],
  ["while a live outer one has lost its address", [rule("shop/out", {}, {}), stated("shop/in", {}, lb("10.0.0.1"))], ["shop pending", a("private shop", "10.0.0.1")], [/no address yet/, /beats a rule/], { ...SPLIT, ...HELD }],
  ["in a preview", [outside, rule("in", { "alb.ingress.kubernetes.io/scheme": "internal" }, UNKNOWN)], [alias("shop", LB1), "private shop unknown"], [], SPLIT],
  ["with routing on the outer one", [rule("out", BLUE), rule("in", {}, lb("10.0.0.1"))], [WEIGHTED, a("private shop", "10.0.0.1")], [], SPLIT],
  ["from two namespaces, once both are live", [rule("a/out", {}, lb(LB1)), rule("b/in", {}, lb(INTERNAL_ALB))], each(INTERNAL_ALB), [], { ...SPLIT, live: [liveAt("shop", "a"), liveAt("shop", "b", { zone: PRIVATE })] }],
  ["a newcomer does not take the private zone", [rule("shop/out", {}, lb(LB1)), rule("b/in", {}, lb(INTERNAL_ALB))], each(LB1), [/b\/in: The namespace shop/], { ...SPLIT, ...HELD }],
  ["two internal ones are rivals in the private zone alone", [outside, rule("a", {}, lb(INTERNAL_ALB)), rule("b", {}, lb("10.0.0.1"))], [alias("shop", LB1), "private shop held"], [RIVALS], SPLIT],
  ["with one zone they are rivals", [outside, rule("in", {}, lb(INTERNAL_ALB))], ["shop held"], [RIVALS]],
  ["an internal one alone", [rule("in", {}, lb(INTERNAL_ALB))], [alias("private shop", INTERNAL_ALB)], [], SPLIT],
  ["an internal one that is stated, with no private zone", [stated("in", {}, lb(INTERNAL_ALB))], [alias("shop", INTERNAL_ALB)], [EXPOSED]],
  ["the halves of a spelled-out record", [endpoints("e", { dnsName: HOST, recordType: "A", targets: ["10.0.0.1"] }, { dnsName: HOST, recordType: "AAAA", targets: ["2001:db8::1"] })], ["shop AAAA 2001:db8::1 (TTL 300)", `${a("private shop", "10.0.0.1")}; AAAA 2001:db8::1 (TTL 300)`], [], SPLIT],
]));

test("the word about an internal address never fails strict", () =>
  expect(derive([stated("in", {}, lb(INTERNAL_ALB))]).derived.warnings).toMatchObject([
    { kind: "internal", note: true },
  ]));

describe("the zone of a record", () => {
  const zones = [PUBLIC, PRIVATE, { id: "ZSHOP", name: HOST, private: false }];
  const pinned = (id: string, name = "web") => rule(name, { "aws-hosted-zone-id": id });
  test.each([
    ["one further up that an annotation names", [pinned("ZPUBLIC")], ["ZPUBLIC"]],
    ["the same, beside a sibling", [rule("solver"), pinned("ZPUBLIC")], ["ZPUBLIC", "ZPRIVATE"]],
    [
      "the same, beside another type",
      [pinned("ZPUBLIC"), endpoints("e", { dnsName: HOST, recordType: "TXT", targets: ["x"] })],
      ["ZPUBLIC", "ZSHOP", "ZPRIVATE"],
    ],
    ["the holder's, whatever a newcomer names", [rule("shop/web"), pinned("ZPUBLIC", "evil/x")], ["ZSHOP", "ZPRIVATE"]],
    [
      "the parent, for a delegation",
      [endpoints("e", { dnsName: HOST, recordType: "NS", targets: ["ns.example.net"] })],
      ["ZPUBLIC", "ZPRIVATE"],
    ],
  ])("is %s", (_, objects, ids) => {
    const { children } = derive(objects, { zones, ...HELD });
    expect(children.map(({ zone, draft }) => draft?.sets.length && zone.id)).toEqual(ids);
  });

  // prettier-ignore
  table([
    ["a zone that does not hold the host", [ingress("i", ["a.example.com"], lb(IP), { "aws-hosted-zone-id": "ZSHOP" })], ["a held", "private a held"], [/names another zone/], { zones }],
    ["two zones for one record", [pinned("ZSHOP", "a"), pinned("ZPUBLIC", "b")], [a("shop", IP)], [/default\/b: .*names another zone/], { zones }],
  ]);
});

const CDN = "d111.cloudfront.net";

// prettier-ignore
describe("CloudFront", () => table(
  [{ "aws-evaluate-target-health": "false" }, { alias: "AAAA" }, { "aws-target-hosted-zone": "Z2FDTNDATAQYW2" }].map((annotations) =>
    [`is a CNAME in a private zone, with ${Object.keys(annotations)}`, [rule("i", annotations, lb(CDN))], [cname("private shop", CDN)], [], { zones: [PRIVATE] }]),
));

const DRAINED = { "set-identifier": "blue", "aws-weight": "0" };

test.each([
  ["is pending", [rule("i", DRAINED, {})], true],
  ["has a malformed TTL", [rule("i", { ...DRAINED, ttl: "x" })], true],
  ["has rivals that agree on it", [rule("a", DRAINED), rule("b", DRAINED, lb(OTHER))], true],
  ["has rivals that do not", [rule("a", DRAINED), rule("b", BLUE)], false],
  ["has a mistyped weight", [rule("i", { ...DRAINED, "aws-weight": "O" })], false],
  ["has a weight out of range", [rule("i", { ...DRAINED, "aws-weight": "999" })], false],
  ["is to be left alone", [rule("i", { ...DRAINED, "dns.gardener.cloud/ignore": "true" })], false],
])("whether a record carries its routing while it %s", (_, objects, carries) => {
  const [{ draft, routing }] = derive(objects, { routing: { setIdentifier: "blue", weight: 9 } }).children;
  expect(draft?.args.routing ?? routing).toEqual(carries ? { setIdentifier: "blue", weight: 0 } : undefined);
});

const statement = (hostname: string, annotations) => ({
  label: "services[0]",
  secretNames: false,
  secretValues: false,
  hostnames: [hostname],
  object: Promise.resolve(kubeObject(kindWithId("Service"), service("s", annotations), "s")),
});

test("a health check that stated hostnames cannot use gets a note", async () => {
  const { records } = deriveAll([], {
    zones: [PUBLIC],
    statements: [statement(HOST, { "aws-health-check-id": "h1" })],
  });
  expect((await records[0].outcome).warnings).toMatchObject([
    { reason: expect.stringContaining("health check"), note: true },
  ]);
});

describe("an alias comes after", () => {
  const to = (target: string) => ({ alias: "true", target: `${target}.example.com` });
  const host = (name: string, annotations = {}) =>
    service(name + JSON.stringify(annotations), { hostname: `${name}.example.com`, ...annotations });
  const short = ({ hostname, zone, setIdentifier = "" }) => hostname[0] + setIdentifier + (zone.private ? "'" : "");

  test.each([
    ["its target, in its own zone", [host("a", to("z")), host("z")], SPLIT, ["a>z", "a'>z'"]],
    ["an alias in turn", [host("a", to("m")), host("m", to("z")), host("z")], {}, ["a>m", "m>z"]],
    [
      "every set of its target",
      [host("a", to("z")), host("z", BLUE), host("z", { ...BLUE, "set-identifier": "red" })],
      {},
      ["a>zblue", "a>zred"],
    ],
    [
      "nothing where it is a CNAME, or the name is not the component's",
      [host("a", { target: "z.example.com" }), host("b", to("x")), host("z")],
      {},
      [],
    ],
    [
      "nothing that would close a cycle",
      [host("a", to("b")), host("b", to("c")), host("c", to("a"))],
      {},
      ["a>b", "b>c"],
    ],
    [
      "its target, where either is stated",
      [],
      { statements: [statement("a.example.com", to("z")), statement("z.example.com", {})] },
      ["a>z"],
    ],
  ])("%s", async (_, objects, options, edges) => {
    const { records } = deriveAll(objects, { zones: [PUBLIC], ...options });
    const found = records.map(async (record) =>
      (await record.after).map((target) => `${short(record)}>${short(target)}`),
    );
    expect((await Promise.all(found)).flat()).toEqual(edges);
  });
});
