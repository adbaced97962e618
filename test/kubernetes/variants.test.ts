// The less usual ways in which manifests say a thing, kind by kind.
import { describe, expect, test } from "vitest";
import { a, alias, cname, derive, EVERY_KIND, table, withSecrets } from "./derive";
import {
  addresses,
  dnsAnnotation,
  ED,
  gateway,
  ingress,
  istioGateway,
  istioService,
  lb,
  LB1,
  object,
  route,
  service,
  traefikRoute,
  verdict,
  virtualService,
} from "./manifests";

const [HOST, IP] = ["www.example.com", "192.0.2.1"];
const [WWW, AT_GATEWAY] = [[HOST], [a("www", "192.0.2.30")]];
const GARDENER = "dns.gardener.cloud/";
const web = (annotations = {}, status?, spec?) => service("web", { hostname: HOST, ...annotations }, status, spec);
const entry = (spec, annotations = {}) =>
  object(`${GARDENER}v1alpha1`, "DNSEntry", "e", annotations, { dnsName: HOST, ...spec });
const adding = (name, annotations) =>
  dnsAnnotation(name, { apiVersion: "v1", kind: "Service", name: "web" }, annotations);
const onListener = (ref, ...parents) => route(WWW, { parentRefs: [{ name: "gw", ...ref }], status: { parents } });

// prettier-ignore
describe("Gateway API", () => table([
  ["a protocol in lower case", [gateway([{ protocol: "https" }]), route(WWW)], AT_GATEWAY],
  ["a malformed listener hides no route's name", [gateway([{ hostname: "a..b" }]), route(WWW)], AT_GATEWAY],
  ["a verdict that names no listener", [gateway(), onListener({ sectionName: "web" }, verdict({ name: "gw" }))], AT_GATEWAY],
  ["a verdict on another listener", [gateway(), onListener({ sectionName: "web" }, verdict({ name: "gw", sectionName: "admin" }))], ["www pending"], [/no address yet/]],
  ["a parent of a mesh's own kind", [route(WWW, { parentRefs: [{ kind: "ServiceEntry", group: "networking.istio.io", name: "s" }] })], []],
  ["addresses of one Gateway beat the hostname of another", [gateway(), gateway([{}], { name: "other", status: addresses(LB1) }), route(WWW, { parentRefs: [{ name: "gw" }, { name: "other" }] })], AT_GATEWAY],
  ["a Gateway's health check for its own name", [gateway([{}], { annotations: { hostname: HOST, "set-identifier": "x", "aws-weight": "1", "aws-health-check-id": "h1" } })],
    ['www A 192.0.2.30 (TTL 300, set "x", weight 1, health check h1)']],
]));

// prettier-ignore
describe("other kinds", () => table([
  ["Gardener's word for all hosts", [ingress("i", WWW, lb(IP), { [`${GARDENER}dnsnames`]: "All" })], [a("www", IP)], [], { ingressHosts: "annotated" }],
  ["an Ingress class with spaces around it", [ingress("i", WWW, lb(IP), { "kubernetes.io/ingress.class": " alb " })], [a("www", IP)], [], { ingressClasses: ["alb"] }],
  ["a ClusterIP Service with no address yet", [service("s", { "internal-hostname": HOST }, {}, { type: "ClusterIP" })], ["www pending"], [/no address yet/]],
  ["a DNSEntry with both text and targets", [entry({ text: ["x"], targets: [IP] }, { [`${GARDENER}class`]: "garden" })], ['www TXT "x" (TTL 300)', a("www", IP)]],
  ["an Istio host for the Gateway's own namespace", [istioService(), istioGateway("gw", [`./${HOST}`]), virtualService("v", WWW)], [a("www", "192.0.2.10")], [], EVERY_KIND],
  ["a name that `mapHostnames` gives a VirtualService", [istioService(), istioGateway("gw", ["*"]), virtualService("v", [])], [a("www", "192.0.2.10")], [],
    { ...EVERY_KIND, mapHostnames: ({ kind }) => (kind === "VirtualService" ? WWW : []) }],
  ["two words in a row in a Traefik rule", [traefikRoute("t", "not Host(`a.example.com`)", { target: IP })], [], [/`match` is malformed/], EVERY_KIND],
  ["a word at the end of one", [traefikRoute("t", "Host(`a.example.com`) && Path", { target: IP })], [], [/`match` is malformed/], EVERY_KIND],
  ["of two DNSAnnotations the first by name wins", [web(), adding("b", { [`${ED}ttl`]: "2" }), adding("a", { [`${ED}ttl`]: "1" })], [a("www", "192.0.2.10", 1)], [], EVERY_KIND],
  ["a discovered DNSAnnotation that names no namespace", [web(), { ...withSecrets(adding("a", { [`${ED}ttl`]: "1" })), discovered: true }], [a("www", "192.0.2.10", 1)], [], EVERY_KIND],
]));

// prettier-ignore
describe("options", () => table([
  ["Gardener's IPv4 stack", [web({ [`${GARDENER}ip-stack`]: "ipv4" }, lb(LB1))], [alias("www", LB1, ["A"])]],
  ["no health evaluation makes no alias of a CNAME", [web({ "aws-evaluate-target-health": "false" }, lb(LB1))], [cname("www", LB1)], [], { preferCname: true }],
  ["only exclusions in `domains`", [web({ hostname: `${HOST},a.dev.example.com` })], [a("www", "192.0.2.10")], [], { domains: { exclude: ["old.example.com", "dev.example.com"] } }],
]));

test.each([
  ["no annotation", {}, false],
  ["a pause of updates", { [`${GARDENER}ignore`]: "true" }, false],
  ["a full pause", { [`${GARDENER}ignore`]: "full" }, true],
])("whether a record with %s outlives its source", (_, annotations, retain) => {
  expect(derive([web(annotations)]).children).toMatchObject([{ retain }]);
});

test("`filter` is asked once about each name, in one spelling", () => {
  const asked = [];
  derive([ingress("i", ["WWW.example.com", HOST, `${HOST}.`])], { filter: ({ hostname }) => asked.push(hostname) > 0 });
  expect(asked).toEqual(WWW);
});
