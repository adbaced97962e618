import { describe, expect, test } from "vitest";
import { UNKNOWN } from "../../provider/dns/unknown";
import { parseTtl } from "../../provider/kubernetes/annotations/syntax";
import { a, alias, cname, PRIVATE, PUBLIC, table } from "./derive";
import { lb, LB1, service } from "./manifests";

const NEW = "external-dns.kubernetes.io/";
const GARDENER = "dns.gardener.cloud/";
const api = (annotations, status?) => [service("s", { hostname: "api.example.com", ...annotations }, status)];
const at = (...names: string[]) => names.map((name) => a(name, "192.0.2.10"));
const HELD = ["api held"];

test.each(Object.entries({ 0: 0, 60: 60, "1m30s": 90, "1M 30S": 90, "1.5s": 1, "1h": 3600, "0.1h": 360, "2000ms": 2 }))(
  "the TTL %s is %i seconds",
  (text, seconds) => expect(parseTtl(text)).toBe(seconds),
);

test.each(["-1", "5 minutes", "1d", "1.5", "1m30", "500ms", "2147483648", "1e3", "m"])("%s is not a TTL", (text) =>
  expect(() => parseTtl(text)).toThrow("Write seconds"),
);

// prettier-ignore
describe("names", () => table([
  ["as people type them", api({ hostname: " A.Example.com. ,\n b.example.com\r\nc.example.com d.example.com,\n" }), at("a", "b", "c", "d")],
  ["Unicode", api({ hostname: "bücher.example.com" }), at("xn--bcher-kva")],
  ["both prefixes", api({ [`${NEW}hostname`]: "api.example.com,b.example.com" }), at("api", "b")],
  ["a space inside a name", api({ hostname: "my app.example.com,b.example.com" }), at("b"), [/^my app.example.com of Service default\/s: The hostname is malformed/]],
  ["a marker's name", api({ hostname: "_pulumi-owner.example.com" }), [], [/ownership markers/]],
  ["terminal escapes stay text", api({ hostname: "\u001b[2J.example.com" }), [], [/^\\u\{1b\}\[2J/]],
  ["an unknown annotation hides no other", api({ "example.com/other": UNKNOWN, [`${NEW}hostname`]: UNKNOWN }), at("api"), [/not known yet/]],
  ["our controller", api({ controller: "DNS-controller" }), at("api")],
  ["another controller", api({ controller: "none", ttl: "x" }), []],
  ["a mistyped controller", api({ controller: "dns-controler" }), HELD, [/looks mistyped/]],
  ["controllers that disagree", api({ controller: "none", [`${NEW}controller`]: "dns-controller" }), HELD, [/disagree/]],
  ["a mistyped key keeps its names", [service("s", { hostnames: "api.example.com" })], HELD, [/hostnames looks like a mistyped `hostname`/]],
  ["so does a mistyped prefix", [service("s", { "externaldns.kubernetes.io/hostname": "api.example.com" })], HELD, [/externaldns.kubernetes.io.hostname looks like/]],
  ["unsupported ones", api({ "cloudflare-proxied": "true", [`${GARDENER}cname-lookup-interval`]: "60" }), at("api"), [/cname-lookup-interval is not supported/, /cloudflare-proxied is not supported/]],
]));

// prettier-ignore
describe("options", () => table([
  ["a TTL overrides the component's", api({ ttl: " 1m30s " }), [a("api", "192.0.2.10", 90)], [], { ttl: 30 }],
  ["a TTL that YAML made a number", api({ [`${GARDENER}ttl`]: 60 }), [a("api", "192.0.2.10", 60)]],
  ["equal TTLs under both prefixes", api({ ttl: "60", [`${NEW}ttl`]: "1m" }), [a("api", "192.0.2.10", 60)]],
  ["different ones", api({ ttl: "60", [`${NEW}ttl`]: "2m" }), HELD, [/disagree/]],
  ["a mistyped TTL", api({ ttl: "5 mins" }), HELD, [/Nothing new is published.*ttl is malformed.*Found "5 mins"/]],
  ...["tll", "taget", "alais", "controler"].map((key) => [`the mistyped key ${key}`, api({ [key]: "192.0.2.8" }), HELD, [/looks like a mistyped/]]),
  ["several targets", api({ target: "192.0.2.2, 192.0.2.1," }), [a("api", "192.0.2.1, 192.0.2.2")]],
  ["an empty target", api({ target: " " }), at("api")],
  ["a mistyped target", api({ target: "192.0.2.300" }), HELD, [/target is malformed/]],
  ["mixed targets", api({ target: `192.0.2.1,${LB1}` }), HELD, [/mix addresses and hostnames/]],
  ["a target that is the host", api({ target: "api.example.com" }), HELD, [/points to itself/]],
  ["an unknown target", api({ target: UNKNOWN }), ["api unknown"]],
  ["preferCname", api({}, lb(LB1)), [cname("api", LB1)], [], { preferCname: true }],
  ["alias overrides it", api({ alias: "True" }, lb(LB1)), [alias("api", LB1)], [], { preferCname: true }],
  ["alias: false", api({ alias: "false" }, lb(LB1)), [cname("api", LB1)]],
  ["alias: A", api({ alias: "A" }, lb(LB1)), [alias("api", LB1, ["A"])]],
  ["alias: AAAA", api({ alias: "AAAA" }, lb(LB1)), [alias("api", LB1, ["AAAA"])], [], { ipv6: false }],
  ["an alias in the zone", api({ alias: "true", target: "edge.example.com" }), [alias("api", "edge.example.com", ["A"])]],
  ["an alias to nowhere", api({ alias: "true", target: "edge.example.net" }), HELD, [/cannot be an alias/]],
  ["an alias with its zone", api({ "aws-target-hosted-zone": "Z123", target: "x.example.net" }), [alias("api", "x.example.net")]],
  ["no health", api({ "aws-evaluate-target-health": "false" }, lb(LB1)), [alias("api", LB1, undefined, "not evaluating")]],
  ["no IPv6", api({}, lb(LB1)), [alias("api", LB1, ["A"])], [], { ipv6: false }],
  ["dual-stack overrides it", api({ [`${GARDENER}ip-stack`]: "dual-stack" }, lb(LB1)), [alias("api", LB1)], [], { ipv6: false }],
  ["only IPv6", api({ [`${GARDENER}ip-stack`]: "ipv6" }, lb(LB1)), [alias("api", LB1, ["AAAA"])]],
  ["a pinned zone", api({ "aws-hosted-zone-id": "/hostedzone/ZPRIVATE" }), at("private api"), [], { zones: [PUBLIC, PRIVATE] }],
  ["pins that disagree", api({ "aws-hosted-zone-id": "ZPUBLIC", [`${NEW}aws-hosted-zone-id`]: "ZPRIVATE" }), ["api held", "private api held"], [/disagree/], { zones: [PUBLIC, PRIVATE] }],
  ["a mistyped pin", api({ "aws-hosted-zone-id": "ZPRIVTE" }), ["api held", "private api held"], [/names another zone/], { zones: [PUBLIC, PRIVATE] }],
]));

const blue = (annotations) => api({ "set-identifier": "blue", ...annotations });
const routed = (text: string, id = "blue") => [`api A 192.0.2.10 (TTL 300, set "${id}", ${text})`];
const DEFAULT = { routing: { setIdentifier: "east", region: "us-east-1", healthCheckId: "h1" } };
const POLICY = `${GARDENER}routing-policy`;

// prettier-ignore
describe("routing", () => table([
  ["weight 0", blue({ "aws-weight": "0" }), routed("weight 0")],
  ["latency", blue({ "aws-region": "EU-West-1" }), routed("region eu-west-1")],
  ["failover", blue({ "aws-failover": "primary", "aws-health-check-id": "h1" }), routed("failover PRIMARY, health check h1")],
  ["a continent beats a country", blue({ "aws-geolocation-continent-code": "eu", "aws-geolocation-country-code": "US" }), routed("geolocation {continent:EU}")],
  ["a subdivision", blue({ "aws-geolocation-country-code": "US", "aws-geolocation-subdivision-code": "WA" }), routed("geolocation {country:US,subdivision:WA}")],
  ["geoproximity", blue({ "aws-geoproximity-coordinates": "47.6, -122.3", "aws-geoproximity-bias": "-5" }), routed("geoproximity {coordinates:{latitude:47.6,longitude:-122.3},bias:-5}")],
  ["multivalue", blue({ "aws-multi-value-answer": "" }), routed("multivalue")],
  ["Gardener's", api({ [POLICY]: '{"type":"weighted","setIdentifier":"blue","parameters":{"weight":"7"}}' }), routed("weight 7")],
  ["the component's", api({}), routed("region us-east-1, health check h1", "east"), [], DEFAULT],
  ["a policy over the component's", api({ "aws-weight": "5" }), routed("weight 5, health check h1", "east"), [], DEFAULT],
  ["an identifier over the component's", blue({}), routed("region us-east-1, health check h1"), [], DEFAULT],
  ["a mistyped weight", blue({ "aws-weight": "1O" }), ["api held blue"], [/aws-weight is malformed/]],
  ["a weight out of range", blue({ "aws-weight": "300" }), ["api held blue"], [/routing.weight.*0 to 255/]],
  ["a mistyped key", blue({ "aws-wieght": "10" }), ["api held blue"], [/aws-wieght looks like a mistyped `aws-weight`/]],
  ["a mistyped key of the identifier", api({ "set-identifer": "blue", "aws-weight": "1" }), ["api held blue"], [/mistyped `set-identifier`/]],
  ["the same in Gardener's JSON", api({ [POLICY]: '{"type":"weighted","setIdentifer":"blue","parameters":{"weight":"7"}}' }), ["api held blue"], [/Write the key as "setIdentifier"/]],
  ["identifiers that disagree", blue({ [`${NEW}set-identifier`]: "bleu", "aws-weight": "1" }), ["api held blue", "api held bleu"], [/disagree/]],
  ["broken JSON", api({ [POLICY]: '{"type":"weighted","setIdentifier":"blue",}' }), ["api held blue"], [/routing-policy is malformed/]],
  ["no identifier", api({ "aws-weight": "5" }), HELD, [/needs a set identifier/]],
  ["a primary with no health check", blue({ "aws-failover": "PRIMARY" }), ["api held blue"], [/healthCheckId/]],
  ["an unknown weight", blue({ "aws-weight": UNKNOWN }), ["api unknown"]],
  ["an unknown identifier", api({ "set-identifier": UNKNOWN, "aws-weight": "1" }), [], [/not known yet/]],
]));
