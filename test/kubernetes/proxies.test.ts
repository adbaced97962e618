// The kinds that are read only where `kinds` names them.
import { describe, expect, test } from "vitest";
import { UNKNOWN } from "../../provider/dns/unknown";
import { KINDS, kindWithId } from "../../provider/kubernetes/kinds";
import { kubeObject } from "../../provider/kubernetes/objects/source";
import { a, alias, cname, derive, reading, table } from "./derive";
import {
  dnsAnnotation,
  httpProxy,
  ingress,
  istioGateway,
  istioService,
  lb,
  LB1,
  routeGroup,
  service,
  traefikRoute,
  virtualService,
} from "./manifests";

const ALL = { kinds: KINDS.filter((kind) => kind.hosts) };
const IP = "192.0.2.10";
const at = (...names: string[]) => names.map((name) => a(name, IP));
const withAll = (rows) =>
  table(
    rows.map(([title, objects, records, warnings, more]) => [title, objects, records, warnings, { ...ALL, ...more }]),
  );
const TARGET = { target: IP };

describe("hosts of a mesh and a proxy", () => {
  const objects = [
    traefikRoute("t", "Host(`a.example.com`) || Host(`b.example.com`)", TARGET),
    istioService(),
    istioGateway("gw", ["*.mesh.example.com"]),
    virtualService("shop", ["shop.mesh.example.com"]),
    virtualService("other", []),
  ];
  table([["are published by default", objects, at("*.mesh", "a", "b", "shop.mesh")]]);
});

describe("Traefik", () => {
  test.each([
    ["Host(`a.example.com`,`b.example.com`)", ["a", "b"]],
    ['HostHeader("a.example.com") && PathPrefix(`/Host(`)', ["a"]],
    ["(host(`a.example.com`) ||\n Host( `b.example.com` )) && Header(`Host`, `c.example.com`)", ["a", "b"]],
    ["HostSNI(`a.example.com`) || HostSNI(`*`)", ["a"]],
    ["!Host(`a.example.com`) && Host(`b.example.com`)", ["b"]],
    ["! (Path(`/`) || Host(`a.example.com`)) && !Path(`/x`) && Host(`b.example.com`)", ["b"]],
    ["HostRegexp(`^(a|b)\\.example\\.com$`) || Host(`c.example.com`)", ["c"]],
    ['Query(`q`, `Host("a.example.com")`)', []],
    ["Host(`*.a.example.com`) || Host(`**.b.example.com`)", ["*.a", "*.b"]],
  ])("%j", (match, names) =>
    expect(derive([traefikRoute("t", match, TARGET)], ALL)).toMatchObject({ records: at(...names), warnings: [] }),
  );

  test.each([
    "Host('a.example.com')",
    "Host(`a.example.com`",
    "Host(`a.example.com)",
    "Host:a.example.com",
    "Host(a.example.com)",
  ])("the names of %j cannot be told", (match) => {
    const { derived, warnings } = derive([traefikRoute("t", match, TARGET)], ALL);
    expect(derived).toMatchObject({ records: [], unnamed: [{ label: "IngressRoute.traefik.io default/t" }] });
    expect(warnings).toEqual([expect.stringContaining("`match` is malformed")]);
  });

  const A = "Host(`a.example.com`)";
  // prettier-ignore
  withAll([
    ["the old group", [{ ...traefikRoute("t", A, TARGET), apiVersion: "traefik.containo.us/v1alpha1" }], at("a")],
    ["TCP", [traefikRoute("t", "HostSNI(`a.example.com`)", TARGET, "IngressRouteTCP")], at("a")],
    ["UDP, by annotation", [traefikRoute("t", undefined, { ...TARGET, hostname: "a.example.com" }, "IngressRouteUDP")], at("a")],
    ["no target", [traefikRoute("t", A)], ["a held"], [/no address of its own/]],
    ["defaultTargets", [traefikRoute("t", A)], [alias("a", LB1)], [], { defaultTargets: [LB1] }],
    ["a target beats them", [traefikRoute("t", A, TARGET)], at("a"), [], { defaultTargets: [LB1] }],
    ["only a regular expression", [traefikRoute("t", "HostRegexp(`.+`)", TARGET)], [], [/regular expression gives no hostname/]],
    ["an unknown match", [traefikRoute("t", UNKNOWN, TARGET)], [], [/not known yet/]],
  ]);
});

const GW = ["a.example.com"];

// prettier-ignore
describe("an Istio Gateway", () => withAll([
  ["its hosts, less their namespaces and *", [istioService(), istioGateway("gw", ["*", "*/*", "shop/a.example.com", "./b.example.com"], { ttl: "300", hostname: "c.example.com" })], at("a", "b", "c")],
  ["the Services that have all of its selector", [istioService(), istioService("two", lb("192.0.2.11")), istioService("other", lb("192.0.2.99"), { selector: { istio: "egress", app: "gateway" } }), istioService("metrics", {}, { type: "ClusterIP" }), istioGateway("gw", GW)], [a("a", "192.0.2.10, 192.0.2.11")]],
  ["external addresses", [istioService("s", {}, { type: "NodePort", externalIPs: [IP] }), istioGateway("gw", GW)], at("a")],
  ["a pending Service", [istioService("s", {}), istioGateway("gw", GW)], ["a pending"], [/no address yet/], { defaultTargets: [LB1] }],
  ["a missing Service", [istioGateway("gw", GW)], ["a held"], [/No Service has the Gateway's selector/], { defaultTargets: [LB1] }],
  ["only a ClusterIP Service", [istioService("s", {}, { type: "ClusterIP" }), istioGateway("gw", GW)], [alias("a", LB1)], [], { defaultTargets: [LB1] }],
  ["a Service that is not known yet", [{ ...istioService(), spec: UNKNOWN }, istioGateway("gw", GW)], ["a unknown"]],
  ["a target", [istioGateway("gw", GW, { target: "x.example.net" })], [cname("a", "x.example.net")]],
  ["an Ingress", [istioService(), ingress("edge/alb", [], lb(LB1)), istioGateway("gw", GW, { ingress: "edge/alb" })], [alias("a", LB1)]],
  ["a missing Ingress", [istioService(), istioGateway("gw", GW, { ingress: "alb" })], ["a held"], [/Ingress default\/alb/]],
]));

const mesh = (hosts: string[], ...more) => [istioService(), istioGateway("edge/gw", hosts), ...more];
const shop = (spec = {}, hosts = ["shop.example.com"], annotations = {}) =>
  virtualService("shop/vs", hosts, { gateways: ["edge/gw"], ...spec }, annotations);
const REFUSED = /^shop.example.com of VirtualService.* None of its Gateways admits it/;

// prettier-ignore
describe("a VirtualService", () => table([
  ["of a Gateway for any host", mesh(["*"], shop()), at("shop")],
  ["under a wildcard, in its namespace", mesh(["shop/*.Example.com"], shop()), at("shop")],
  ["in another namespace", mesh(["./*", "blog/shop.example.com"], shop()), [], [REFUSED]],
  ["under another host", mesh(["*.shop.example.com", "example.com"], shop()), [], [REFUSED]],
  ["exported to the Gateway", mesh(["*"], shop({ exportTo: [".", "edge"] })), at("shop")],
  ["not exported to it", mesh(["*"], shop({ exportTo: ["."] })), [], [REFUSED]],
  ["for the mesh alone", mesh(["*"], shop({ gateways: ["mesh"] }), { ...shop({ gateways: undefined }, undefined, TARGET), metadata: { name: "b" } }), []],
  ["for the mesh too", mesh(["*"], shop({ gateways: ["mesh", "gw.edge.svc.cluster.local"] }, ["*", "web", "web.shop.svc.cluster.local", "shop.example.com"])), at("shop")],
  ["with a target of its own", mesh(["*"], shop({}, undefined, { target: "x.example.net" })), [cname("shop", "x.example.net")]],
  ["with a name in an annotation", mesh(["*"], shop({}, [], { hostname: "www.example.com" })), at("www")],
  ["whose Gateway is missing", [shop()], ["shop held"], [/Gateway was not found.*edge\/gw/]],
  ["whose Gateway is unknown", mesh(["*"], shop({ gateways: UNKNOWN })), ["shop unknown"]],
].map(([title, objects, records, warnings = []]) => [title, objects, records, warnings, reading("VirtualService")])));

// prettier-ignore
describe("Contour and Skipper", () => withAll([
  ["an HTTPProxy", [httpProxy("p", "a.example.com", lb(LB1))], [alias("a", LB1)]],
  ["one that is only included", [httpProxy("p", undefined, lb(LB1))], []],
  ["one with no address yet", [httpProxy("p", "a.example.com", {})], ["a pending"], [/no address yet/]],
  ["a RouteGroup", [routeGroup("g", ["a.example.com", "b.example.com"], { routeGroup: [{ ip: IP }] })], at("a", "b")],
  ["its status as the CRD spells it", [routeGroup("g", ["a.example.com"], { routegroup: [{ hostname: LB1 }] })], [alias("a", LB1)]],
]));

const NAMES = "dns.gardener.cloud/dnsnames";
const SERVICE = { apiVersion: "v1", kind: "Service", name: "s" };
const discovered = (manifest) => ({
  ...kubeObject(kindWithId("DNSAnnotation.dns.gardener.cloud"), manifest, ""),
  discovered: true,
});
const fromAfar = dnsAnnotation("evil/d", { ...SERVICE, namespace: "default" }, { [NAMES]: "a.example.com" });

// prettier-ignore
describe("a DNSAnnotation", () => withAll([
  ["names a Service", [service("s", {}), service("t", {}), dnsAnnotation("d", SERVICE, { [NAMES]: "a.example.com" })], at("a")],
  ["adds names, and yields on the rest", [service("s", { [NAMES]: "a.example.com", "dns.gardener.cloud/ttl": "300" }), dnsAnnotation("d", SERVICE, { [NAMES]: "b.example.com", "dns.gardener.cloud/ttl": "5" })], at("a", "b")],
  ["names a missing object", [service("s", {}), dnsAnnotation("d", { ...SERVICE, apiVersion: "serving.knative.dev/v1" }, { [NAMES]: "a.example.com" })], [], [/^DNSAnnotation.* was not found/]],
  ["has unknown annotations", [service("s", {}), dnsAnnotation("d", SERVICE, UNKNOWN)], [], [/not known yet/]],
  ["from the program, reaches into another namespace", [service("s", {}), fromAfar], at("a")],
  ["from a cluster, does not", [service("s", {}), discovered(fromAfar)], [], [/another namespace/]],
]));

// prettier-ignore
describe("text as long as an object can hold", () => withAll([
  ["in a VirtualService's host", mesh(["*.example.com"], shop({}, [`${"a.".repeat(500_000)}example.com`])), at("*"), [/hostname is malformed/]],
  ["in a DNSAnnotation's apiVersion", [dnsAnnotation("d", { ...SERVICE, apiVersion: `${"a".repeat(1_000_000)}/v1` }, {})], [], [/was not found/]],
]));
