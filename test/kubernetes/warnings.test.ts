// What each warning counts as: a note never fails `strict`, and a skipped host is listed in the output `skipped`.
import { describe, expect, test } from "vitest";
import { UNKNOWN } from "../../provider/dns/unknown";
import { listed } from "../../provider/kubernetes/warning";
import { derive, EVERY_KIND, table, withSecrets, heldByShop } from "./derive";
import {
  dnsAnnotation,
  endpoints,
  gateway,
  ingress,
  istioGateway,
  lb,
  LB1,
  LB2,
  node,
  object,
  route,
  service,
  traefikRoute,
  verdict,
  virtualService,
} from "./manifests";

const [HOST, IP] = ["www.example.com", "192.0.2.1"];
const web = (annotations = {}, status?, spec?) => service("web", { hostname: HOST, ...annotations }, status, spec);
const rival = (name, annotations = {}) => service(name, { hostname: HOST, ...annotations }, lb(IP));
const entry = (spec) =>
  object("dns.gardener.cloud/v1alpha1", "DNSEntry", "e", {}, { dnsName: HOST, targets: [IP], ...spec });
const record = (more) => endpoints("e", { dnsName: HOST, recordType: "A", targets: [IP], ...more });
const ON_TWO = { parentRefs: [{ name: "gw" }, { name: "other" }] };
const ELSEWHERE = { apiVersion: "v1", kind: "Service", name: "web", namespace: "shop" };

// prettier-ignore
test.each([
  ["no address yet", [web({}, {})], "pending", /no address yet.*`pulumi.com\/waitFor`/],
  ["a malformed hostname", [service("s", { hostname: "a..example.com" })], "invalid skipped", /hostname is malformed. Correct it. \S/],
  ["a host outside the zones", [service("s", { hostname: "a.example.org" })], "outside skipped", /outside every zone/],
  ["unknown names", [service("s", { hostname: UNKNOWN })], "unknown note", /^Service default\/s: Some of its hostnames/],
  ["a malformed option", [web({ "aws-weight": "1.5" })], "invalid skipped", /Write a whole number. Found "1.5"/],
  ["a word that is none of the choices", [web({ alias: "yes" })], "invalid skipped", /Write one of: true, false, a, aaaa\./],
  ["a mistyped key", [web({ "dns.gardener.cloud/tll": "60" })], "invalid skipped", /tll looks like a mistyped `ttl`/],
  ["a dot for a key's slash", [{ ...web(), metadata: { name: "s", annotations: { "external-dns.alpha.kubernetes.io.hostname": HOST } } }], "invalid skipped", /^www.example.com of .*Nothing new is published for it. .*io.hostname looks like a mistyped `hostname`/],
  ["options that disagree", [web({ ttl: "1", "dns.gardener.cloud/ttl": "2" })], "invalid skipped", /dns.gardener.cloud\/ttl and external-dns.alpha.kubernetes.io\/ttl disagree/],
  ["a mistyped controller", [web({ controller: "dns-controler" })], "invalid skipped", /looks mistyped.*Found "dns-controler"/],
  ["an annotation that is not supported", [web({ other: "x" })], "ignored", /not supported here/],
  ["a malformed target", [web({ target: "a..b" })], "invalid skipped", /A target is malformed. \S/],
  ["mixed targets", [web({ target: `${IP},a.example.net` })], "invalid skipped", /mix addresses and hostnames.*Found "192.0.2.1", "a.example.net"/],
  ["several hostnames", [web({}, lb(LB1, LB2))], "ignored", /the first is used.*Found/],
  ["a CNAME at the apex", [service("s", { hostname: "example.com", target: "a.example.net" })], "invalid skipped", /apex.*Found "a.example.net"/],
  ["a rule's private address", [ingress("i", [HOST], lb(IP, "10.0.0.1"))], "ignored", /no private address.*Found "10.0.0.1"/],
  ["a policy with no identifier", [web({ "aws-weight": "1" })], "invalid skipped", /A routing policy needs a set identifier/],
  ["a health check with no identifier", [web({ "aws-health-check-id": "h1" })], "invalid skipped", /A health check needs a set identifier/],
  ["an invalid record", [web({ "set-identifier": "x", "aws-weight": "999" })], "invalid skipped", /correct its routing.weight\. .*0 to 255/],
  ["an internal address", [web({}, lb("10.0.0.1"))], "internal note", /address is internal/],
  ["a pin to another zone", [web({ "aws-hosted-zone-id": "ZOTHER" })], "invalid skipped", /names another zone.*Found "ZOTHER"/],
  ["the same, beside a source with none", [rival("a", { "aws-hosted-zone-id": "ZOTHER" }), rival("b")], "ignored note", /^www.example.com of Service default\/a: Its `aws-hosted/],
  ["rivals", [web(), rival("b"), service("c", { hostname: HOST }, lb(IP, "192.0.2.2"))], "rival skipped", /Found 192.0.2.1, 192.0.2.1 192.0.2.2, 192.0.2.10\./],
  ["a rule that loses", [web(), ingress("i", [HOST])], "rival skipped", /beats a rule/],
  ["a newcomer", [rival("shop/a"), web()], "newcomer skipped", /has this host live/, heldByShop("api", "www")],
  ["a source that can have no address", [web({}, {}, { type: "ClusterIP" }), ingress("i", [HOST])], "invalid skipped", /no address outside.*`internal-hostname`/],
  ["a route that is not accepted yet, beside one that is", [gateway(), route([HOST]), route([HOST], { name: "new", status: {} })], "pending skipped", /default\/new: It has no address yet/],
  ["a Service of an unheard-of type", [web({}, {}, { type: "Other" })], "invalid skipped", /no address outside/, { defaultTargets: [IP] }],
  ["a headless Service", [web({}, {}, { clusterIP: "None" })], "ignored skipped", /^www.example.com of .*headless/],
  ["local traffic", [node("n", "10.0.0.1", IP), node("m", "10.0.0.2", "192.0.2.99"), web({}, {}, { type: "NodePort", externalTrafficPolicy: "Local" })], "invalid skipped", /only the nodes that run one of its pods answer. List their addresses/],
  ["a host that `filter` leaves out", [web()], "filtered skipped", /leaves it out: not ours$/, { filter: () => "not ours" }],
  ["a host that no listener has", [gateway([{ hostname: "a.example.com" }]), route([HOST])], "invalid skipped", /^www.example.com of .*matches no listener/],
  ["a missing Gateway", [route([HOST])], "invalid skipped", /Its Gateway was not found.*It names Gateway default\/gw\./],
  ["a route with neither hosts nor parents", [route(undefined, { parentRefs: [] })], "invalid", /no `parentRefs`.*any that it had are deleted/],
  ["a route that is refused", [gateway(), route([HOST], { status: { parents: [verdict({ name: "gw" }, "False")] } })], "invalid skipped", /Gateway default\/gw has not accepted it/],
  ["a second Gateway with no address", [gateway(), gateway([{}], { name: "other", status: {} }), route([HOST], ON_TWO)], "pending", /^HTTPRoute default\/r: It goes without one parent's targets. That Gateway/],
  ["a health check on a Gateway", [gateway([{}], { annotations: { "aws-health-check-id": "h1" } })], "ignored note", /routes do not get its health check/],
  ["a host that no Istio Gateway admits", [istioGateway("gw", []), virtualService("v", [HOST])], "invalid skipped", /None of its Gateways admits it/],
  ["a missing Istio Gateway", [virtualService("v", [HOST])], "invalid skipped", /It names Gateway.networking.istio.io default\/gw\./],
  ["a missing Ingress", [istioGateway("gw", [HOST], { ingress: "i" })], "invalid skipped", /It names Ingress default\/i\./],
  ["a malformed match", [traefikRoute("t", "Host(`a", { target: IP })], "unnamed", /`match` is malformed.*Found/],
  ["only a regular expression", [traefikRoute("t", "HostSNIRegexp(`.*`)", { target: IP })], "ignored note", /regular expression gives no hostname/],
  ["a DNSEntry that resolves", [entry({ resolveTargetsToAddresses: true })], "ignored", /has no effect/],
  ["a DNSEntry's malformed field", [entry({ ttl: "x" })], "invalid skipped", /for it\. ttl is malformed/],
  ["a DNSEntry's malformed policy", [entry({ routingPolicy: { type: "x" } })], "invalid skipped", /routingPolicy is malformed/],
  ["a DNSEndpoint's malformed TTL", [record({ recordTTL: "x" })], "invalid skipped", /recordTTL is malformed/],
  ["a DNSEndpoint's unknown property", [record({ providerSpecific: [{ name: "webhook/aws/weight", value: "1" }] })], "ignored", /The property webhook\/aws\/weight is not supported/],
  ["a target of the wrong type", [record({ recordType: "AAAA" })], "invalid skipped", /does not fit the type AAAA.*Found "192.0.2.1"/],
  ["a mistyped record type", [record({ recordType: "AAAAA" })], "invalid skipped", /Write one of: A, AAAA, .*Found "AAAAA"/],
  ["a DNSAnnotation for a missing object", [dnsAnnotation("d", ELSEWHERE, {})], "ignored", /was not found.*It names Service. shop\/web\./],
  ["a DNSAnnotation for another namespace", [{ ...withSecrets(dnsAnnotation("d", ELSEWHERE, {})), discovered: true }], "ignored", /another namespace/],
])("%s", (_, objects, countsAs, message, options = {}) => {
  const { derived, warnings } = derive(objects, { ...EVERY_KIND, ...options });
  const words = ({ kind, skipped, note }) => [kind, skipped && "skipped", note && "note"].filter(Boolean).join(" ");
  expect(derived.warnings.map(words)).toEqual([countsAs]);
  expect(warnings).toEqual([expect.stringMatching(message)]);
});

// prettier-ignore
describe("one message", () => table([
  ["names all the hosts of a source with one cause", [service("s", { hostname: "a.example.com,b.example.com" }, {})], ["a pending", "b pending"], [/^a.example.com, b.example.com of Service default\/s: /]],
]));

test.each([
  ["bab", "a, b"],
  ["edcba", "a, b, c, d, e"],
  ["gfedcba", "a, b, c, d, e and 2 more"],
])("a message lists the sources %s as %s", (sources, text) => expect(listed([...sources])).toBe(text));

test("400 objects with one cause make one message, which names every namespace and hides no other cause", () => {
  const flood = Array.from({ length: 400 }, (_, n) => service(`shop/s${n}`, { hostname: `h${n}.example.org` }));
  const { warnings } = derive([...flood, service("zoo/s", { hostname: "z.example.org" }), web({}, {})]);
  expect(warnings.toSorted()).toEqual([
    expect.stringMatching(
      /^h0.example.org of Service shop\/s0: .*outside.* 400 more: .* of Service zoo\/s; and others.$/,
    ),
    expect.stringMatching(/^www.example.com of .*no address yet/),
  ]);
});
