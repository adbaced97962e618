// What could not be read deletes nothing, what was clearly read does, and each record is in the right zone.
import { describe, expect, test } from "vitest";
import { a, alias, liveAt, PRIVATE, PUBLIC, reading } from "./derive";
import { addresses, endpoints, gateway, ingress, istioGateway, istioService, lb, LB1, LB2, node } from "./manifests";
import { route, service, traefikRoute, virtualService } from "./manifests";
import { after, histories } from "./runs";

const [HOST, IP, INSIDE] = ["shop.example.com", "192.0.2.10", "10.0.0.1"];
const INTERNAL_ALB = "internal-a-1.us-east-1.elb.amazonaws.com";
const INTERNAL = { "service.beta.kubernetes.io/aws-load-balancer-scheme": "internal" };
const SPLIT = { zones: [PUBLIC, PRIVATE] };
const rule = (target = IP, annotations = {}) => ingress("shop/web", [HOST], lb(target), annotations);
const stated = (annotations = {}, status = lb(IP), spec = {}) =>
  service("shop/web", { hostname: HOST, ...annotations }, status, spec);
const TRAEFIK = traefikRoute("shop/web", `Host(\`${HOST}\`)`);
const KEPT = /^shop.example.com of .* stays as it is. Not all of the object's names can be read/;
const UNREAD = /stays as it is. An object of a kind that is not read names it/;
const TYPO = stated({ hostname: `${HOST};www.example.com` });

// prettier-ignore
describe("a record stays", () => histories([
  ["when its host moves to a passed object that is not read", [{ passed: [rule()] }, { passed: [TRAEFIK] }], ["shop held"], [UNREAD], reading("Ingress")],
  ["or to a discovered one", [[rule()], { unread: [virtualService("shop/vs", [HOST])] }], ["shop held"], [UNREAD], reading("Ingress")],
  ["when its annotation is malformed", [[stated()], [TYPO]], ["shop held"], [/hostname is malformed/, KEPT]],
  ["although a filter hides that", [[stated()], [TYPO]], ["shop held"], [KEPT], { filter: ({ hostname }) => hostname === HOST }],
  ["and stays with its namespace", [[stated()], [TYPO, service("evil/x", { hostname: HOST }, lb("192.0.2.66"))]], ["shop held"], [/malformed/, /The namespace shop has/, KEPT]],
  ["when its set identifier is malformed", [[stated({ "set-identifier": "a", "aws-weight": "1" })], [stated({ "set-identifier": "a\nb", "aws-weight": "1" })]], ["shop held a"], [/set identifier is malformed/, KEPT]],
  ["when a record CRD loses its name", [HOST, undefined].map((dnsName) => [endpoints("e", { dnsName, recordType: "A", targets: [IP] })]), ["shop held"], [/malformed/, KEPT]],
  ["when a route's name is malformed", [HOST, `${HOST};example.org`].map((hostname) => [gateway([{ hostname: "*.example.com" }]), route([], { annotations: { hostname, "gateway-hostname-source": "annotation-only" } })]), ["shop held"], [/malformed/, KEPT]],
  ["when its target annotation goes", [[traefikRoute("shop/web", `Host(\`${HOST}\`)`, { target: IP })], [TRAEFIK]], ["shop held"], [/no address of its own/]],
  ["when a ClusterIP Service has a mistyped target", [[stated()], [stated({ taget: IP }, {}, { type: "ClusterIP" })]], ["shop held"], [/no address outside/, /mistyped/]],
  ["when its Nodes are missing", [[stated({}, {}, { type: "NodePort" }), node("n", INSIDE, IP)], [stated({}, {}, { type: "NodePort" })]], ["shop pending"], [/No schedulable Node/]],
]));

const mesh = (spec = {}) => [
  istioService(undefined, lb(IP), spec),
  istioGateway("gw", ["*"]),
  virtualService("vs", [HOST]),
];

describe("a record goes", () => {
  test.each([
    ["LoadBalancer to ClusterIP", [stated()], [stated({}, {}, { type: "ClusterIP" })]],
    ["LoadBalancer to NodePort, with no Nodes", [stated()], [stated({}, {}, { type: "NodePort" })]],
    ["an Istio Gateway's Service to ClusterIP", mesh(), mesh({ type: "ClusterIP" })],
  ])("with the change of %s", (_, ...runs) =>
    expect(after(runs)).toMatchObject({ records: [], warnings: [expect.stringContaining("has been released")] }),
  );

  // prettier-ignore
  histories([
    ["when the program takes its kind out", [{ passed: [rule()] }, { passed: [rule()], ...reading("Service") }], []],
    ["or is not taken up, when it is another component's", [{ unread: [rule()] }], [], [], { live: [liveAt("shop", undefined, { heldBy: "component" })] }],
    ["when another source's name is malformed", [[rule()], [TYPO]], [], [/malformed/]],
    ["to another namespace with no gap", [[stated()], [stated({}, {}, { type: "ClusterIP" }), ingress("b/x", [HOST], lb("192.0.2.2"))]], [a("shop", "192.0.2.2")], [/no address outside/]],
  ]);
});

const EARLIER = { live: [liveAt("shop", "shop")] };
const LIVE = /Its address is internal, and its zone is public. It stays there, as it is live/;
const RULE = /only a rule implies gets no internal load balancer/;
const both = (target: string) => [alias("shop", target), alias("private shop", target)];

// prettier-ignore
describe("what is internal", () => histories([
  ["stays out of the public zone: a load balancer", [[stated(INTERNAL, lb(LB2))]], [alias("private shop", LB2)], [], SPLIT],
  ["an address", [[stated({}, lb(INSIDE))]], [a("private shop", INSIDE)], [], SPLIT],
  ["a target", [[rule(IP, { target: INSIDE })]], [a("private shop", INSIDE)], [], SPLIT],
  ["a record CRD's address", [[endpoints("e", { dnsName: HOST, recordType: "A", targets: [INSIDE] })]], [a("private shop", INSIDE)], [], SPLIT],
  ["internal-hostname, whatever the address", [[service("s", { "internal-hostname": HOST }, {}, { type: "ClusterIP", clusterIP: "198.18.0.1" })]], [a("private shop", "198.18.0.1")], [], SPLIT],
  ["a route on an internal Gateway", [[gateway([{}], { status: addresses(LB2), annotations: INTERNAL }), route([HOST])]], [alias("private shop", LB2)], [], SPLIT],
  ["one that was pending first", [[stated({}, {})], [stated({}, lb(INTERNAL_ALB))]], [alias("private shop", INTERNAL_ALB)], [], SPLIT],
  ["leaves it when its spec says so", [[stated({}, lb(LB1))], [stated(INTERNAL, lb(LB2))]], [alias("private shop", LB2)], [], SPLIT],
  ["changes nothing there when only a status says so", [[rule()], [rule(INSIDE)]], ["shop held", a("private shop", INSIDE)], [/stays as it is. Its address is internal/], SPLIT],
  ["goes there if that is allowed", [[rule(INTERNAL_ALB)]], both(INTERNAL_ALB), [], { ...SPLIT, allowPrivateTargets: true }],
  ["or pinned", [[rule(INTERNAL_ALB, { "aws-hosted-zone-id": "ZPUBLIC" })]], [alias("shop", INTERNAL_ALB)], [], SPLIT],
  ["stays if an earlier release put it there", [[rule(INTERNAL_ALB)]], both(INTERNAL_ALB), [LIVE], { ...SPLIT, ...EARLIER }],
  ["even after a run with no address", [[stated(INTERNAL, {})], [stated(INTERNAL, lb(LB2))]], both(LB2), [LIVE], { ...SPLIT, ...EARLIER }],
  ["or by its claim", [[rule(INTERNAL_ALB)]], both(INTERNAL_ALB), [LIVE], { ...SPLIT, live: [liveAt("shop", undefined, { sets: [{ type: "A", alias: { dnsName: INTERNAL_ALB } }] })] }],
  ["is not put there if that release only held it", [[rule(INTERNAL_ALB)]], ["shop held", alias("private shop", INTERNAL_ALB)], [/stays as it is/], { ...SPLIT, live: [liveAt("shop")] }],
  ["gets no rule's new host with only a public zone", [[rule(INTERNAL_ALB)]], [], [RULE]],
  ["unless that is allowed", [[rule(INTERNAL_ALB)]], [alias("shop", INTERNAL_ALB)], [], { allowPrivateTargets: true }],
  ["or it is live", [[rule(INTERNAL_ALB)]], [alias("shop", INTERNAL_ALB)], [LIVE], EARLIER],
]));

const twoServices = (inside: string) => [
  { ...istioService("mesh/a", lb(inside)), metadata: { name: "a", namespace: "mesh", annotations: INTERNAL } },
  istioService("mesh/b", lb(LB1)),
];
const GATEWAYS = [INTERNAL_ALB, LB1].map((target, index) =>
  gateway([{}], { name: `g${index}`, status: addresses(target) }),
);

// prettier-ignore
describe("each zone gets its own", () => histories([
  ["of an Istio Gateway's Services", [[...twoServices(LB2), istioGateway("gw", [HOST])]], [alias("shop", LB1), alias("private shop", LB2)], [], SPLIT],
  ["where one has an address and one a hostname", [[...twoServices(INSIDE), istioGateway("gw", ["*"]), virtualService("vs", [HOST])]], [alias("shop", LB1), a("private shop", INSIDE)], [], SPLIT],
  ["of a route's Gateways", [[...GATEWAYS, route([HOST], { parentRefs: [{ name: "g0" }, { name: "g1" }] })]], [alias("shop", LB1), alias("private shop", INTERNAL_ALB)], [], SPLIT],
  ["of a status", [[stated({}, lb(INSIDE, IP))]], [a("shop", IP), a("private shop", INSIDE)], [], SPLIT],
  ["and a public zone alone does too", [[ingress("i", [HOST], lb(INTERNAL_ALB, LB1))]], [alias("shop", LB1)]],
]));

const aliases = (target: string, ...types: string[]) =>
  endpoints(
    "shop/e",
    ...types.map((recordType) => ({
      dnsName: HOST,
      recordType,
      targets: [target],
      providerSpecific: [{ name: "alias", value: "true" }],
    })),
  );
const WWW = "www.example.com";
const www = (...targets: string[]) => ingress("shop/www", [WWW], lb(...targets));
const typesOf = (runs, options?) => after(runs, options).records[0];

test.each([
  [["A"], WWW, ["A"]],
  [["AAAA"], WWW, ["AAAA"]],
  [["A", "AAAA"], WWW, ["A", "AAAA"]],
  [["A"], LB1, ["A"]],
  [["AAAA"], LB1, ["AAAA"]],
  [["AAAA", "A"], LB1, ["A", "AAAA"]],
  [["CNAME"], LB1, ["A", "AAAA"]],
])("an alias stated as %j to %s has the types %j", (types, target, expected) =>
  expect(typesOf([[aliases(target, ...types)]])).toBe(alias("shop", target, expected)),
);

test.each([
  [IP, ["A"]],
  ["2001:db8::1", ["AAAA"]],
  [LB1, ["A", "AAAA"]],
  ["edge.example.net", ["CNAME"]],
])("an alias stated as CNAME to a name at %s has the types %j", (target, types) =>
  expect(typesOf([[aliases(WWW, "CNAME"), www(target)]])).toBe(alias("shop", WWW, types)),
);

test("an alias keeps its types while its target is pending, and those that an earlier release gave it", () => {
  expect(typesOf([www(LB1), www()].map((target) => [aliases(WWW, "CNAME"), target]))).toBe("shop held");
  expect(typesOf([[aliases(LB1, "A")], [aliases(LB1, "A")]], EARLIER)).toBe(alias("shop", LB1));
});
