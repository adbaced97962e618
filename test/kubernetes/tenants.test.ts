// One tenant of a cluster cannot take, break or flood another's names, or stop the run.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ENGINE_UNKNOWN } from "../../provider/dns/unknown";
import { a, liveAt, PRIVATE, PUBLIC } from "./derive";
import { endpoints, ingress, istioGateway, istioService, lb, LB2, service, traefikRoute } from "./manifests";
import { virtualService } from "./manifests";
import { after, histories } from "./runs";

const [HOST, IP, EVIL] = ["shop.example.com", "192.0.2.1", "192.0.2.66"];
const web = (name = "shop/web", annotations = {}, address = IP, host = HOST) =>
  ingress(name, [host], lb(address), annotations);
const crd = (name: string, dnsName: string, recordType: string, target: string) =>
  endpoints(name, { dnsName, recordType, targets: [target] });
const set = (id: string) => ({ "set-identifier": id, "aws-weight": "1" });
const weighted = (id: string, address = IP) => `shop A ${address} (TTL 300, set "${id}", weight 1)`;
const [WEB, SHOP, BLUE] = [web(), a("shop", IP), web("shop/web", set("blue"))];
const GREEN = web("evil/x", set("green"), EVIL);
const TXT = crd("evil/x", HOST, "TXT", "x");
const ACME = crd("evil/x", `_acme-challenge.${HOST}`, "CNAME", "evil.example.net");
const TYPES = { recordTypes: ["NS", "TXT", "MX"] };
const SPLIT = { zones: [PUBLIC, PRIVATE] };
const HOLDS = /evil\/x: The namespace shop holds this name.*`namespacesMayShare`/;
const NEWCOMER = /evil\/x: The namespace shop has this host/;
const AT_ONCE = /The namespaces evil, shop ask for different things/;
const apex = web("shop/web", {}, IP, "example.com");

// prettier-ignore
describe("a namespace holds the whole name", () => histories([
  ["against a delegation", [[WEB], [WEB, crd("evil/x", HOST, "NS", "ns.example.net")]], [SHOP], [HOLDS], TYPES],
  ["against a delegation above it", [[web("shop/web", {}, IP, `api.${HOST}`)], [web("shop/web", {}, IP, `api.${HOST}`), crd("evil/x", HOST, "NS", "ns.example.net")]], [a("api.shop", IP)], [/would delegate names/], TYPES],
  ["against another type", [[WEB], [WEB, TXT]], [SHOP], [HOLDS], TYPES],
  ["against a certificate's challenge", [[WEB], [WEB, ACME]], [SHOP], [HOLDS]],
  ["against a key further down", [[WEB], [WEB, crd("evil/x", `k._domainkey.${HOST}`, "CNAME", "k.example.net")]], [SHOP], [HOLDS]],
  ["against the challenge for its wildcard", [[web("shop/web", {}, IP, `*.${HOST}`), ACME]], [a("*.shop", IP)], [HOLDS]],
  ["against the challenge of one that has its wildcard", [[WEB, web("evil/w", {}, EVIL, `*.${HOST}`), ACME]], [a("*.shop", EVIL), SHOP], [HOLDS]],
  ["against the options of one that goes along", [[web("shop/web", {}, "edge.example.net")], [web("shop/web", {}, "edge.example.net"), web("evil/x", { alias: "true" }, "edge.example.net")]], ["shop CNAME edge.example.net (TTL 300)"]],
  ["against one that states its private address", [[web("shop/web", {}, "10.0.0.1")], [web("shop/web", {}, "10.0.0.1"), service("z/x", { hostname: HOST }, lb("10.0.0.1"))]], ["shop held"], [/no private address/]],
  ["against another set", [[BLUE], [BLUE, GREEN]], [weighted("blue")], [HOLDS]],
  ["against a set with its own targets, which could change later", [[BLUE], [BLUE, web("evil/x", set("green"))]], [weighted("blue")], [HOLDS]],
  ["in the other zone", [[web("shop/web", {}, "10.0.0.1")], [web("shop/web", {}, "10.0.0.1"), web("evil/x", {}, EVIL)]], [a("private shop", "10.0.0.1")], [NEWCOMER], SPLIT],
  ["while it changes to a set that is pending", [[WEB], [ingress("shop/web", [HOST], {}, set("blue")), web("evil/x", {}, EVIL)]], ["shop pending"], [/no address yet/, HOLDS]],
  ["and may add to it", [[BLUE], [BLUE, web("shop/b", set("b")), crd("shop/t", HOST, "TXT", "x")]], [weighted("blue"), weighted("b"), 'shop TXT "x" (TTL 300)'], [], TYPES],
  ["with no rival in one that asks for the same", [[WEB], [WEB, web("evil/x")]], [SHOP]],
  ["and does not lose a new set to one that goes along", [[BLUE], [BLUE, web("shop/b", set("b")), web("evil/x", set("b"))], [BLUE, web("shop/b", set("b")), web("evil/x", set("b"), EVIL)]], [weighted("blue"), weighted("b")], [NEWCOMER]],
  ["and does not leave a set that it drops to a rival", [[BLUE, web("shop/b", set("green"))], [BLUE, GREEN]], [weighted("blue")], [HOLDS]],
  ["until it lets go", [[BLUE], [BLUE, GREEN], [GREEN]], [weighted("green", EVIL)]],
  ["by a TXT record too", [[crd("shop/t", HOST, "TXT", "x")], [crd("shop/t", HOST, "TXT", "x"), web("evil/x")]], ['shop TXT "x" (TTL 300)'], [HOLDS], TYPES],
  ["but at the apex only the addresses", [[apex], [apex, crd("mail/t", "example.com", "TXT", "x"), crd("mail/d", "_dmarc.example.com", "TXT", "x"), web("evil/x", set("x"), EVIL, "example.com")]], ['_dmarc TXT "x" (TTL 300)', a("example.com", IP), 'example.com TXT "x" (TTL 300)'], [HOLDS], TYPES],
  ["unless the stack lets namespaces share", [[BLUE], [BLUE, GREEN]], [weighted("blue"), weighted("green", EVIL)], [], { namespacesMayShare: true }],
  ["or share that name", [[BLUE, GREEN]], [weighted("blue"), weighted("green", EVIL)], [], { namespacesMayShare: [HOST] }],
  ["and not just another", [[BLUE], [BLUE, GREEN]], [weighted("blue")], [HOLDS], { namespacesMayShare: ["api.example.com"] }],
  ["as the program does with what it passes", [{ passed: [BLUE], objects: [GREEN] }], [weighted("blue")], [HOLDS]],
  ["even against an annotation", [{ passed: [WEB], objects: [service("evil/x", { hostname: HOST }, lb(EVIL))] }], [SHOP], [NEWCOMER]],
  ["but the program may add to any name", [[BLUE], { objects: [BLUE], passed: [GREEN] }], [weighted("green", EVIL), weighted("blue")]],
]));

// prettier-ignore
describe("of two newcomers", () => histories([
  ["neither gets a set", [[BLUE, GREEN]], [], [AT_ONCE, AT_ONCE]],
  ["an annotation does not beat a rule", [[WEB, service("evil/x", { hostname: HOST }, lb(EVIL))]], [], [AT_ONCE, AT_ONCE]],
  ["a target does not beat a sibling", [[WEB, web("evil/x", { target: EVIL })]], [], [AT_ONCE, AT_ONCE]],
  ["the one with the address gets the name", [[WEB, TXT, { ...ACME, metadata: { name: "y", namespace: "evil" } }]], [SHOP], [/evil\/y: The namespace shop holds/, HOLDS], TYPES],
  ["one with a type that is refused is no rival", [[crd("shop/t", HOST, "TXT", "x"), crd("evil/x", HOST, "NS", "ns.example.net")]], ['shop TXT "x" (TTL 300)'], [/To allow NS/], { recordTypes: ["TXT"] }],
  ["both may want the same", [[WEB, web("evil/x")]], [SHOP]],
  ["each may have a zone", [[WEB, web("in/x", {}, "10.0.0.1")]], [SHOP, a("private shop", "10.0.0.1")], [], SPLIT],
  ["neither removes what its holder left", [[web("old/x")], [WEB, web("evil/x", {}, EVIL)]], ["shop held"], [AT_ONCE, AT_ONCE]],
]));

const LIVE_SETS = [
  liveAt("shop", "shop", { setIdentifier: "blue" }),
  liveAt("shop", "evil", { setIdentifier: "green" }),
];
const claimed = (setIdentifier: string, address: string) =>
  liveAt("shop", undefined, { setIdentifier, sets: [{ type: "A", values: [address] }] });
const LIVE_TXT = liveAt("shop", "evil", { type: "TXT" });
const STAYS = /Its TXT record stays, as it is live/;

// prettier-ignore
describe("what an earlier release published", () => histories([
  ["follows each namespace", [[BLUE, web("evil/x", set("green"), "192.0.2.7")]], [weighted("blue"), weighted("green", "192.0.2.7")], [], { live: LIVE_SETS }],
  ["does so by its claims too", [[BLUE, GREEN]], [weighted("blue"), weighted("green", EVIL)], [], { live: [claimed("blue", IP), claimed("green", EVIL)] }],
  ["is not taken by adding the live address to one's own", [[BLUE, ingress("evil/x", [HOST], lb(IP, EVIL), set("blue"))]], [weighted("blue")], [NEWCOMER], { live: [claimed("blue", IP)] }],
  ["stays where no claim tells whose it is", [[BLUE, GREEN, web("z/x", set("green"), "192.0.2.8")]], [weighted("blue"), "shop held green"], [/evil\/x: Its record stays/, /z\/x: Its record stays/], { live: [claimed("blue", IP), claimed("green", "192.0.2.9")] }],
  ["goes with the namespace of its targets to another set", [[WEB, web("evil/x", set("blue"), EVIL)]], [SHOP], [HOLDS], { live: [claimed("blue", IP)] }],
  ["stays where no rival has its targets", [[WEB, GREEN]], ["shop held blue"], [/does not remember whose it is/], { live: [claimed("blue", "192.0.2.9")] }],
  ["keeps a type that is not listed", [[WEB, TXT]], [SHOP, 'shop TXT "x" (TTL 300)'], [STAYS], { live: [liveAt("shop", "shop"), LIVE_TXT] }],
  ["gives no right to more of the name", [[BLUE, { ...TXT, metadata: { name: "t", namespace: "evil" } }, GREEN]], [weighted("blue"), 'shop TXT "x" (TTL 300)'], [HOLDS], { ...TYPES, live: [LIVE_SETS[0], LIVE_TXT] }],
  ["is not published now if it was only held", [[TXT]], ["shop held TXT"], [/To allow TXT/], { live: [liveAt("shop", undefined, { type: "TXT" })] }],
  ["nor is a rival's set that was only held", [[BLUE, GREEN]], [weighted("blue"), "shop held green"], [/namespace shop holds/], { live: [LIVE_SETS[0], liveAt("shop", undefined, { setIdentifier: "green" })] }],
  ["is not taken by a kind that was not read then", [[WEB, traefikRoute("shop/t", undefined, { hostname: HOST, target: EVIL })]], [SHOP], [/The host is live for Ingress shop\/web/], { live: [liveAt("shop", "shop", { sources: ["Ingress shop/web"] })] }],
]));

// prettier-ignore
describe("a record CRD", () => histories([
  ["gives no other type than addresses", [[TXT]], [], [/only A, AAAA and CNAME.*To allow TXT, add it to `recordTypes`/]],
  ["gives those that are listed", [[TXT]], ['shop TXT "x" (TTL 300)'], [], TYPES],
  ["loses one that is listed no more", [{ objects: [TXT], ...TYPES }, [TXT]], [], [/To allow TXT/]],
  ["gives any if it is passed", [{ passed: [TXT] }], ['shop TXT "x" (TTL 300)']],
]));

const names = (count: number) => Array.from({ length: count }, (_, index) => `h${index}.example.com`);
const addresses = (count: number) => Array.from({ length: count }, (_, index) => `198.51.100.${index}`);
const named = (count: number, more = {}) => service("evil/x", { hostname: names(count).join(), ...more });
const nested = (depth: number) => JSON.parse(`${"[".repeat(depth)}${"]".repeat(depth)}`);
const policy = (text: string) => ({ hostname: "x.example.com", "dns.gardener.cloud/routing-policy": text });
const REFUSED = "evil/x: It is not read, so its records stay as they are. ";
const throwing = { filter: ({ annotations }) => annotations.bomb === undefined || annotations.bomb.a.b };

// prettier-ignore
describe("an object is refused alone", () => histories([
  ["past 1,000 names", [[WEB, named(1001)]], [SHOP], [`${REFUSED}It has 1001 names, and one object may have 1000`]],
  ["in its rules too", [[WEB, ingress("evil/x", names(1001))]], [SHOP], [`${REFUSED}It has 1001 names`]],
  ["past 10,000 targets in all", [[WEB, named(101, { target: addresses(100).join() })]], [SHOP], [`${REFUSED}It has 10100 targets`]],
  ["past 100 parents", [[WEB, virtualService("evil/x", [HOST], { gateways: names(101) })]], [SHOP], [`${REFUSED}It has 101 parents`]],
  ["and keeps what it had", [[named(1)], [named(1001)]], ["h0 held"], [/1001 names/, /may be one of them/]],
  ["where it makes the program's function throw", [[WEB, ingress("evil/x", ["x.example.com"], lb(IP), { "x/y": "" })].map((one, index) => (index ? { ...one, metadata: { ...one.metadata, annotations: { bomb: "1" } } } : one))], [SHOP], [`${REFUSED}\`filter\` failed. It threw`], throwing],
  ["where it is nested without end", [[WEB, service("evil/x", policy(`{"type":"weighted","setIdentifier":${"[".repeat(9900)}${"]".repeat(9900)}}`))]], [SHOP], [REFUSED]],
  ["or only has a malformed record for it", [[WEB, endpoints("evil/x", { dnsName: nested(9000), recordType: "A", targets: [IP] })]], [SHOP], [/hostname is malformed/]],
  ["where two set identifiers would name one child", [[WEB, service("evil/x", policy('{"type":"weighted","setIdentifier":"\\ud800","parameters":{"weight":"1"}}'))]], [SHOP], [/set identifier is malformed/]],
]));

test("a name that is repeated counts once", () =>
  expect(after([[ingress("shop/web", Array(20_000).fill(HOST), lb(IP))]]).records).toEqual([SHOP]));

test("an object may have 1,000 names, and the program may pass more", () => {
  expect(after([[named(1000)]]).records).toHaveLength(1000);
  expect(after([{ passed: [named(1001)] }]).records).toHaveLength(1001);
});

test("a name takes 100 sets, and those that are live come first", () => {
  const sets = (prefix: string, count: number) =>
    names(count).map((id) => web(`shop/${prefix}${id}`, set(prefix + id)));
  const { children, skipped } = after([sets("old", 60), [...sets("new", 60), ...sets("old", 60)]]);
  expect(children.filter(({ setIdentifier }) => setIdentifier.startsWith("old"))).toHaveLength(60);
  expect([children.length, skipped.length]).toEqual([100, 20]);
});

test("a rival cannot make a record outlive its holder, or be remembered as its source", () => {
  const { live } = after([[WEB], [WEB, web("evil/x", { "dns.gardener.cloud/ignore": "full" })]]);
  expect(live).toEqual([expect.objectContaining({ sources: ["Ingress shop/web"] })]);
  expect(live[0].retain).toBeUndefined();
});

const created = (manifest, creationTimestamp: string) => ({
  ...manifest,
  metadata: { ...manifest.metadata, creationTimestamp },
});
const MESH = [created(istioService("mesh/in", lb(IP)), "2020-01-01T00:00:00Z"), istioGateway("shop/gw", [HOST])];
const COPY = created(istioService("evil/x", lb(EVIL)), "2026-01-01T00:00:00Z");
const behindNginx = [
  web("shop/web", {}, LB2),
  ingress("evil/x", [], lb(LB2), { "alb.ingress.kubernetes.io/scheme": "internal" }),
];

test("an Ingress cannot make the load balancer that it shares internal", () =>
  expect(after([behindNginx], SPLIT).children.map(({ name }) => name)).toEqual(["shop", "private shop"]));

// prettier-ignore
describe("a Service with the selector of another's Istio Gateway", () => histories([
  ["gets none of its traffic", [[COPY, ...MESH]], [SHOP]],
  ["unless namespaces may share", [[COPY, ...MESH]], [a("shop", `${IP}, ${EVIL}`)], [], { namespacesMayShare: true }],
]));

describe("what a tenant writes is quoted in short", () => {
  const LONG = "x".repeat(250_000);
  test.each([
    ["a TTL", named(50, { ttl: LONG })],
    ["a hostname", service("evil/x", { hostname: LONG })],
    ["a set identifier", named(50, set(LONG))],
    ["a target", named(50, { target: LONG })],
    ["a property", endpoints("evil/x", { dnsName: HOST, recordType: "A", providerSpecific: [{ name: LONG }] })],
  ])("%s", (_, object) => {
    const { warnings, skipped, live } = after([[object]]);
    expect(warnings.length).toBeGreaterThan(0);
    for (const part of [...warnings, ...skipped, ...live]) expect(JSON.stringify(part).length).toBeLessThan(1500);
  });

  test("and a flood hides nothing of another namespace", () => {
    // Each has a cause of its own, and one that they all share with the other namespace.
    const flood = names(1500).map((host) =>
      service(`evil/${host}`, { hostname: `a.${host}`, ttl: "x", [`unheard-of-${host}`]: "1" }),
    );
    const { warnings, skipped } = after([[...flood, web("shop/web", { ttl: "x" })]]);
    expect([warnings.length, skipped.length]).toEqual([201, 1001]);
    expect(warnings.at(-1)).toMatch(/^1302 more/);
    for (const said of [warnings, skipped]) expect(JSON.stringify(said)).toContain("Ingress shop/web");
  });
});

describe("text from a cluster is never an unknown", () => {
  const ESCAPED = ENGINE_UNKNOWN.replace("0", "\\u0030");
  const spellings = [
    ENGINE_UNKNOWN,
    ` ${ENGINE_UNKNOWN} `,
    ENGINE_UNKNOWN.toUpperCase(),
    `a.example.com,${ENGINE_UNKNOWN}`,
  ];
  const keys = ["hostname", "target", "ttl", "set-identifier", "alias", "controller", "aws-hosted-zone-id"];
  const objects = [
    ...keys.flatMap((key) => spellings.map((text) => service("evil/x", { hostname: "x.example.com", [key]: text }))),
    service("evil/x", { hostname: "x.example.com" }, lb(ENGINE_UNKNOWN)),
    service("evil/x", policy(`{"type":"weighted","setIdentifier":"${ESCAPED}","parameters":{"weight":"1"}}`)),
    service("evil/x", {}, lb(EVIL), { selector: { app: ENGINE_UNKNOWN } }),
    service(`${ENGINE_UNKNOWN}/x`, { hostname: HOST }, lb(EVIL)),
    traefikRoute("evil/x", `Host(\`${ENGINE_UNKNOWN}\`)`),
    crd("evil/x", "x.example.com", ENGINE_UNKNOWN, IP),
    crd("evil/x", "x.example.com", "TXT", ENGINE_UNKNOWN),
    crd("evil/x", "x.example.com", "TXT", `"${ENGINE_UNKNOWN.replace("0", "\\060")}"`),
    virtualService("evil/x", [`ns/${ENGINE_UNKNOWN}`], { gateways: [ENGINE_UNKNOWN] }),
  ];
  test("in any field", () => {
    for (const object of objects) {
      const { derived, records, children } = after([MESH, [...MESH, object]], TYPES);
      expect([derived.incomplete, records.includes(SHOP)], JSON.stringify(object)).toEqual([false, true]);
      expect(JSON.stringify(children.map(({ draft }) => draft))).not.toContain(`"${ENGINE_UNKNOWN}"`);
    }
  });
});

test("whatever other namespaces add, a live name is published as its holder asks", () => {
  const host = fc.constantFrom(HOST, `_x.${HOST}`);
  const namespace = fc.constantFrom("a/x", "z/x", "z/y");
  const annotations = fc.constantFrom(
    {},
    set("blue"),
    set("x"),
    { target: EVIL },
    { ttl: "x" },
    { hostname: HOST },
    { "aws-hosted-zone-id": "ZPRIVATE" },
  );
  const rival = fc.oneof(
    fc.tuple(namespace, annotations, fc.constantFrom(IP, EVIL, "10.0.0.1"), host).map((args) => web(...args)),
    fc.tuple(namespace, host, fc.constantFrom("NS", "TXT", "CNAME")).map((args) => crd(...args, "evil.example.net")),
  );
  const options = { ...SPLIT, ...TYPES };
  const holder = fc.constantFrom(WEB, BLUE, web("shop/web", {}, "10.0.0.2"));
  const property = fc.property(holder, fc.array(fc.array(rival, { maxLength: 3 }), { maxLength: 3 }), (own, runs) => {
    const { records } = after([[own], ...runs.map((rivals) => [own, ...rivals])], options);
    expect(records).toEqual(after([[own]], options).records);
  });
  fc.assert(property, { seed: 19, numRuns: 500 });
});

describe("a wildcard below a name that is held", () => {
  const wildcard = (namespace: string) => crd(`${namespace}/w`, `*.${HOST}`, "CNAME", "other.example.net");
  const published = "*.shop CNAME other.example.net (TTL 300)";
  histories([
    ["is not for another namespace", [[WEB], [WEB, wildcard("evil")]], [SHOP], [/holds/]],
    ["is for its own", [[WEB], [WEB, wildcard("shop")]], [published, SHOP]],
    [
      "stays with a namespace that had it first",
      [[wildcard("evil")], [WEB, wildcard("evil")], [WEB, wildcard("evil")]],
      [published, SHOP],
    ],
  ]);
});
