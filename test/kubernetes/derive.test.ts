import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseDeclaration } from "../../provider/dns/parse-declaration";
import { UNKNOWN } from "../../provider/dns/unknown";
import { childName } from "../../provider/kubernetes/guard/child-name";
import { a, alias, derive, PRIVATE, PUBLIC, table, heldByShop } from "./derive";
import { endpoints, ingress, lb, LB1, object, service } from "./manifests";

const api = (name: string, status, annotations = {}) =>
  service(name, { hostname: "api.example.com", ...annotations }, status);
const rule = (name: string, status) => ingress(name, ["api.example.com"], status);
const [ONE, TWO, INSIDE] = [lb("192.0.2.1"), lb("192.0.2.2"), lb("10.0.0.1")];
const named = (hostname: string, status = ONE) => [service("s", { hostname }, status)];
const SPLIT = { zones: [PUBLIC, PRIVATE] };

// prettier-ignore
describe("zones", () => table([
  ["outside every zone, by whole labels", named("api.notexample.com,api.example.com"), [a("api", "192.0.2.1")], [/^api.notexample.com of Service default\/s: It is outside every zone/]],
  ["public and private", [api("s", ONE)], [a("api", "192.0.2.1"), a("private api", "192.0.2.1")], [], SPLIT],
  ["domains", named("a.example.com,x.dev.example.com,x.old.dev.example.com,xdev.example.com,a.example.org"), [a("x.dev", "192.0.2.1")], [], { domains: { include: ["dev.example.com"], exclude: ["old.dev.example.com"] } }],
  ["nothing is said about hosts that domains leave out", [service("a", { hostname: "db.example.org" }, {}, { clusterIP: "None" }), ingress("b", ["b.example.org"], ONE, { "cloudflare-proxied": "true" })], [], [], { domains: { include: ["example.com"] } }],
  ["an alias at the apex, in spite of preferCname", named("example.com", lb(LB1)), [alias("example.com", LB1)], [], { preferCname: true }],
  ["a CNAME at the apex", named("example.com", lb("edge.example.net")), ["example.com held"], [/CNAME at the apex/]],
  ["a zone that is not known yet", named("api.example.org"), [], [], { zones: [{ id: UNKNOWN, name: UNKNOWN, private: false }] }],
  ["a rule's private address", [rule("i", INSIDE)], ["api held"], [/no private address in a public zone.*allowPrivateTargets/]],
  ["its public addresses stay", [rule("i", lb("100.64.0.1", "fd00::1", "192.0.2.1"))], [a("api", "192.0.2.1")], [/no private address/]],
  ["allowPrivateTargets", [rule("i", INSIDE)], [a("api", "10.0.0.1")], [], { allowPrivateTargets: true }],
  ["a stated private address", [api("s", INSIDE), rule("i", INSIDE)], [a("api", "10.0.0.1")], [/address is internal, and its zone is public/]],
]));

test("a host goes to the closest zone of each sort", () => {
  const zones = [PUBLIC, PRIVATE, { id: "ZDEV", name: "dev.example.com", private: false }];
  const { children } = derive(named("a.dev.example.com"), { zones });
  expect(children.map(({ zone }) => zone.id)).toEqual(["ZDEV", "ZPRIVATE"]);
});

const set = (id: string, policy, status = ONE) => api(id, status, { "set-identifier": id, ...policy });
const weighted = (id: string) => `api A 192.0.2.1 (TTL 300, set "${id}", weight 1)`;
const WEIGHT = { "aws-weight": "1" };
const REGION = { "aws-region": "us-east-1" };
const RIVALS =
  /^api.example.com of Service default\/a, Service default\/b: Nothing new is published for it.*different targets/;
const COLLIDE = /default\/a, .*default\/b: .*cannot stand side by side/;

// prettier-ignore
describe("several sources", () => table([
  ["equal targets collapse, to the lowest TTL", [api("a", lb("192.0.2.1", "192.0.2.2"), { ttl: "100" }), api("b", lb("192.0.2.2", "192.0.2.1"), { ttl: "20" })], [a("api", "192.0.2.1, 192.0.2.2", 20)]],
  ["different ones", [api("a", ONE), api("b", TWO)], ["api held"], [RIVALS]],
  ["two rules", [rule("a", ONE), rule("b", TWO)], ["api held"], [/Ingress default\/a, Ingress default\/b/]],
  ["a rival does not win while the other is pending", [api("a", {}), api("b", TWO)], ["api held"], [/default\/a: It has no address/, RIVALS]],
  ["one is unknown", [api("a", ONE), api("b", UNKNOWN)], ["api unknown"]],
  ["a stated name beats a rule", [rule("i", TWO), api("s", ONE)], [a("api", "192.0.2.1")], [/of Ingress default\/i: The name is stated by Service default\/s/]],
  ["even while it is pending", [rule("i", TWO), api("s", {})], ["api pending"], [/beats a rule/, /no address yet/]],
  ["a ClusterIP Service stands aside", [rule("i", TWO), service("s", { hostname: "api.example.com" }, {}, { type: "ClusterIP" })], [a("api", "192.0.2.2")], [/Service default\/s: It has no address outside/]],
  ["an unknown option is no disagreement", [api("a", ONE), api("b", ONE, { dualstack: UNKNOWN })], ["api unknown"]],
  ["one that asks for an alias gets it", [api("a", {}, { target: "x.example.com" }), api("b", {}, { target: "x.example.com", alias: "true" })], [alias("api", "x.example.com", ["A"])]],
  ["weighted sets", [set("a", WEIGHT), set("b", WEIGHT)], [weighted("a"), weighted("b")]],
  ["one set, two weights", [set("a", WEIGHT), api("b", ONE, { "set-identifier": "a", "aws-weight": "2" })], ["api held a"], [RIVALS]],
  ["simple and weighted", [api("a", ONE, { target: "192.0.2.1" }), set("b", WEIGHT)], ["api held", "api held b"], [COLLIDE]],
  ["simple and weighted, in a preview", [api("a", ONE, { target: UNKNOWN }), set("b", WEIGHT, UNKNOWN)], ["api held", "api held b"], [COLLIDE]],
  ["a weighted name beats a simple rule", [ingress("a", ["api.example.com"], ONE, { target: "192.0.2.1" }), set("b", WEIGHT)], ["api held", weighted("b")], [COLLIDE]],
  ["one region twice", [set("a", REGION), set("b", REGION)], ["api held a", "api held b"], [COLLIDE]],
  ["two policies", [set("a", REGION), set("b", WEIGHT)], ["api held a", "api held b"], [COLLIDE]],
]));

const HELD = heldByShop("api", "www");
const NEWCOMER = /^api.example.com of \w+ evil\/x: The namespace shop has this host live.* shop\/web does/;

// prettier-ignore
describe("a live host", () => table([
  ["stays with a rule against an annotation", [rule("shop/web", ONE), api("evil/x", TWO)], [a("api", "192.0.2.1")], [NEWCOMER], HELD],
  ["stays against another rule", [rule("evil/x", ONE), rule("shop/web", TWO)], [a("api", "192.0.2.2")], [NEWCOMER], HELD],
  ["stays while it is pending", [rule("shop/web", {}), api("evil/x", TWO)], ["api pending"], [NEWCOMER, /no address yet/], HELD],
  ["is not held up by a pending newcomer", [rule("shop/web", ONE), api("evil/x", {})], [a("api", "192.0.2.1")], [NEWCOMER], HELD],
  ["is not held up by a malformed one", [rule("shop/web", ONE), api("evil/x", ONE, { ttl: "x" })], [a("api", "192.0.2.1")], [NEWCOMER], HELD],
  ["is not paused by one", [rule("shop/web", ONE), api("evil/x", ONE, { "dns.gardener.cloud/ignore": "true" })], [a("api", "192.0.2.1")], [NEWCOMER], HELD],
  ["stays against a weighted set", [rule("shop/web", ONE), api("evil/x", TWO, { "set-identifier": "x", ...WEIGHT })], [a("api", "192.0.2.1"), "api held x"], [/side by side/], HELD],
  ["is shared with one that wants the same", [rule("shop/web", ONE), api("other/x", ONE)], [a("api", "192.0.2.1")], [], HELD],
  ["has no newcomer while its address is unknown", [rule("shop/web", UNKNOWN), api("other/x", ONE)], ["api unknown"], [], HELD],
  ["moves once its namespace lets go", [api("other/x", TWO)], [a("api", "192.0.2.2")], [], HELD],
  ["still has rivals within its namespace", [api("shop/a", ONE), api("shop/b", TWO)], ["api held"], [/different targets/], HELD],
]));

test.each([
  ["the winner's", [rule("a/x", ONE), api("b/x", TWO)], {}, "b"],
  ["the holder's", [rule("shop/x", ONE), api("b/x", ONE)], HELD, "shop"],
  ["none among rivals", [api("a/x", ONE), api("b/x", TWO)], {}, undefined],
])("a record's namespace is %s", (_, objects, options, namespace) =>
  expect(derive(objects, options).children.map((child) => child.namespace)).toEqual([namespace]),
);

test("skipped lists each host once, and no pending one", () => {
  const { skipped } = derive(
    [...named("b.example.org,a.example.org"), api("late", {}), ingress("i", ["x.example.com"], ONE, { ttl: "x" })],
    SPLIT,
  );
  expect(skipped).toEqual([
    { hostname: "a.example.org", source: "Service default/s", reason: expect.stringContaining("outside") },
    { hostname: "b.example.org", source: "Service default/s", reason: expect.stringContaining("outside") },
    { hostname: "x.example.com", source: "Ingress default/i", reason: expect.stringContaining("ttl is malformed") },
  ]);
});

// These are in users' state.
test.each([
  [{ hostname: "*.apps.example.com", private: false }, "edge/*.apps.example.com/public"],
  [{ hostname: "example.com", private: true, type: "TXT" }, "edge/example.com/private/type=TXT"],
  [
    { hostname: "example.com", private: false, setIdentifier: "a/b::é" },
    "edge/example.com/public/set=a%2Fb%3A%3A%C3%A9",
  ],
  [{ hostname: "example.com", private: false, secret: true }, "edge/secret=a379a6f6eeafb9a5/public"],
])("the child for %o is %s", (identity, name) => expect(childName("edge", identity)).toBe(name));

describe("whatever the objects hold", () => {
  const settings = { seed: 4, numRuns: 100 };
  const text = fc.oneof(
    fc.string(),
    fc.constantFrom("true", "false", "10", "192.0.2.1", LB1, "x.example.net", "Z1", UNKNOWN),
  );
  const status = fc.oneof(
    fc.jsonValue(),
    fc.constant(UNKNOWN),
    fc.array(text).map((targets) => lb(...targets)),
  );
  const option = fc.constantFrom(
    ...["ttl", "target", "alias", "access", "aws-weight", "aws-region", "aws-failover", "aws-health-check-id"],
    ...["aws-target-hosted-zone", "aws-hosted-zone-id", "aws-evaluate-target-health", "aws-multi-value-answer"],
    ...["ingress-hostname-source", "dns.gardener.cloud/ip-stack", "dns.gardener.cloud/ignore"],
  );
  const objectsWith = (annotations, anyStatus) => [
    service("s", { hostname: "example.com,api.example.com", "set-identifier": "blue", ...annotations }, anyStatus),
    ingress("i", ["www.example.com"], anyStatus, annotations),
  ];
  const namesOf = (objects) => derive(objects).children.map(({ name, setIdentifier }) => `${name} ${setIdentifier}`);

  test("no option and no status changes which records exist, or makes an invalid one", () =>
    fc.assert(
      fc.property(fc.dictionary(option, text, { maxKeys: 3 }), status, (annotations, anyStatus) => {
        const objects = objectsWith(annotations, anyStatus);
        expect(namesOf(objects)).toEqual(namesOf(objectsWith({}, ONE)));
        for (const { draft } of derive(objects).children) {
          if (draft) expect(parseDeclaration(draft.args).faults).toEqual([]);
        }
      }),
      settings,
    ));

  test("their order changes nothing", () => {
    const txt = endpoints("e", { dnsName: "api.example.com", recordType: "TXT", targets: ["x"] });
    const pool = [
      api("a", ONE, { ttl: "9" }),
      api("b", ONE),
      api("c", TWO),
      rule("d", TWO),
      rule("e", {}),
      set("f", WEIGHT),
      txt,
    ];
    const result = (objects) => [derive(objects).records.sort(), derive(objects).skipped];
    fc.assert(
      fc.property(fc.shuffledSubarray(pool), (objects) => {
        expect(result(objects)).toEqual(result(objects.toReversed()));
      }),
      settings,
    );
  });

  test("a spec of any shape is read without an exception", () => {
    const keys =
      "rules host hostnames parentRefs listeners endpoints dnsName targets recordType text type ingress routingPolicy providerSpecific name";
    const shape = fc.anything({
      key: fc.constantFrom(...keys.split(" ")),
      values: [text, fc.constantFrom(null, 1, "www.example.com")],
      maxDepth: 3,
    });
    const kinds = [
      "Service",
      "Ingress",
      "Gateway",
      "HTTPRoute",
      "Route",
      "DNSEndpoint",
      "DNSEntry",
      "DNSRecord",
      "Node",
    ];
    fc.assert(
      fc.property(shape, shape, (spec, anyStatus) => {
        const objects = kinds.map((kind) =>
          object(undefined, kind, "x", { hostname: "api.example.com" }, spec, anyStatus),
        );
        expect(derive(objects).records.length).toBeGreaterThan(0);
      }),
      settings,
    );
  });
});
