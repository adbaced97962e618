import { describe, expect, test } from "vitest";
import { UNKNOWN } from "../../provider/dns/unknown";
import { a, alias, cname, derive, table } from "./derive";
import { endpoints, LB1, object } from "./manifests";

const www = (recordType, targets, rest = {}) => ({ dnsName: "www.example.com", recordType, targets, ...rest });
const one = (...args: Parameters<typeof www>) => [endpoints("e", www(...args))];
const properties = (values) => ({ providerSpecific: Object.entries(values).map(([name, value]) => ({ name, value })) });
const held = (...types: string[]) => ["www held", ...types.map((type) => `www held ${type}`)];
const V4 = ["192.0.2.1"];
const TXT = 'www TXT "hello" (TTL 300)';
const DUAL = `${a("www", "192.0.2.1")}; AAAA 2001:db8::1 (TTL 300)`;

// prettier-ignore
describe("DNSEndpoint", () => table([
  ["A with a TTL", one("A", V4, { recordTTL: 60 }), [a("www", "192.0.2.1", 60)]],
  ["a TTL of zero is none", one("a", V4, { recordTTL: 0 }), [a("www", "192.0.2.1", 120)], [], { ttl: 120 }],
  ["A and AAAA are one record, TXT another", [endpoints("e", www("A", V4), www("AAAA", ["2001:db8::1"]), www("TXT", ['"hello"']))], [DUAL, TXT]],
  ["MX", one("MX", ["10 Mail.example.com."]), ["www MX 10 mail.example.com (TTL 300)"]],
  ["a CNAME to AWS", one("CNAME", [LB1]), [alias("www", LB1)]],
  ["alias=false", one("CNAME", [LB1], properties({ alias: "false" })), [cname("www", LB1)]],
  ["routing", one("A", V4, { setIdentifier: "blue", ...properties({ "aws/weight": "0" }) }), ['www A 192.0.2.1 (TTL 300, set "blue", weight 0)']],
  ["another provider's property", one("A", V4, properties({ "cloudflare/proxied": "true" })), [a("www", "192.0.2.1")], [/cloudflare\/proxied is not supported/]],
  ["a target of the wrong type", one("A", [LB1]), ["www held"], [/does not fit the type A/]],
  ["a malformed value", one("MX", ["mail.example.com"]), ["www held MX"], [/not a valid MX value/]],
  ["a mistyped type keeps its record", one("TXTT", ["hello"]), ["www held TXT"], [/recordType is malformed/]],
  ["a type past recognition keeps all that its targets suit", one("text record", ["v=spf1 -all"]), held("SPF", "TXT"), [/recordType is malformed/]],
  ["so does a missing one", one(undefined, ["10 mail.example.com"]), held("HTTPS", "MX", "SPF", "SVCB", "TXT"), [/recordType is missing/]],
  ["a delegation that loses its type does not become a CNAME", one(undefined, ["ns1.example.net"]), held("NS", "PTR", "SPF", "TXT"), [/recordType is missing/]],
  ["no targets", one("TXT", []), ["www held TXT"], [/It has no targets/]],
  ["unknown targets", one("TXT", UNKNOWN), ["www unknown"]],
  ["an unknown type", one(UNKNOWN, V4), [], [/not known yet/]],
  ["too much text", one("TXT", ["a", "b", "c"].map((letter) => letter.repeat(3500))), ["www held TXT"], [/cannot hold this record/]],
  ["a CNAME beside a TXT", [endpoints("e", www("CNAME", ["x.example.net"]), www("TXT", ["hello"]))], ["www held", "www held TXT"], [/cannot stand side by side/]],
  ["an alias beside a TXT", [endpoints("e", www("CNAME", [LB1]), www("TXT", ["hello"]))], [alias("www", LB1), TXT]],
  ["one bad entry spares the others", [endpoints("e", www("A", V4, { recordTTL: "soon" }), www("TXT", ["hello"]))], ["www held", TXT], [/recordTTL is malformed/]],
]));

const entry = (spec, annotations = {}) =>
  object("dns.gardener.cloud/v1alpha1", "DNSEntry", "e", annotations, { dnsName: "www.example.com", ...spec });
const policy = (type, parameters) => [entry({ targets: V4, routingPolicy: { type, setIdentifier: "a", parameters } })];
const routed = (text: string) => [`www A 192.0.2.1 (TTL 300, set "a", ${text})`];
const COLLECTION = "11111111-2222-3333-4444-555555555555";

// prettier-ignore
describe("DNSEntry", () => table([
  ["targets", [entry({ targets: V4, ttl: 60 })], [a("www", "192.0.2.1", 60)]],
  ["text", [entry({ text: ["hello"] })], [TXT]],
  ["weighted", policy("weighted", { weight: "10" }), routed("weight 10")],
  ["latency", policy("latency", { region: "eu-west-1" }), routed("region eu-west-1")],
  ["a continent", policy("geolocation", { location: "Europe" }), routed("geolocation {continent:EU}")],
  ["a subdivision", policy("geolocation", { location: "country=US,subdivision=WA" }), routed("geolocation {country:US,subdivision:WA}")],
  ["failover", policy("failover", { failoverRecordType: "primary", healthCheckID: "h1" }), routed("failover PRIMARY, health check h1")],
  ["a CIDR collection", policy("ip-based", { collection: COLLECTION, location: "lab" }), routed(`cidr {collectionId:${COLLECTION},locationName:lab}`)],
  ["a collection by name", policy("ip-based", { collection: "offices", location: "lab" }), ["www held a"], [/by its id/]],
  ["a mistyped policy", policy("wieghted", { weight: "10" }), ["www held a"], [/routingPolicy is malformed/]],
  ["a reference", [entry({ reference: { name: "other" } })], ["www held"], [/`reference` is not supported/]],
  ["resolving", [entry({ targets: ["x.example.net"], resolveTargetsToAddresses: true })], [cname("www", "x.example.net")], [/has no effect/]],
  ["ignored", [entry({ targets: V4 }, { "dns.gardener.cloud/ignore": "true" })], ["www held"]],
]));

const record = (name, spec) => object("ingress.operator.openshift.io/v1", "DNSRecord", name, {}, spec);

// prettier-ignore
describe("DNSRecord", () => table([
  ["the router's wildcard", [record("r", { ...www("CNAME", [LB1]), dnsName: "*.apps.example.com.", recordTTL: 30 })], [alias("*.apps", LB1)]],
  ["one for each family", [record("v4", www("A", V4)), record("v6", www("AAAA", ["2001:db8::1"]))], [DUAL]],
  ["Gardener's kind of the same name", [{ ...record("r", www("A", V4)), apiVersion: "extensions.gardener.cloud/v1alpha1" }], []],
]));

test("an unmanaged DNSRecord is left alone for good", () => {
  const { records, children } = derive([record("r", www("A", V4, { dnsManagementPolicy: "Unmanaged" }))]);
  expect(records).toEqual(["www held"]);
  expect(children[0].retain).toBe(true);
});

test.each([{ "dns.gardener.cloud/ignore": "ful" }, { "dns.gardener.cloud/ignor": "full" }])(
  "%o may have meant to keep the record for good",
  (annotations) => {
    const { children } = derive([entry({ targets: V4 }, annotations)]);
    expect(children[0].retain).toBe(true);
  },
);
