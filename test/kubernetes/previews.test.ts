// What a preview cannot know yet never reads as absent: the record, or the doubt about it, stays.
import { describe } from "vitest";
import { UNKNOWN } from "../../provider/dns/unknown";
import { parseSelector } from "../../provider/kubernetes/objects/selector";
import { a, EVERY_KIND, table, heldByShop } from "./derive";
import {
  dnsAnnotation,
  endpoints,
  gateway,
  GATEWAY_API,
  ingress,
  istioGateway,
  istioService,
  lb,
  node,
  object,
  route,
  service,
  virtualService,
} from "./manifests";

const HOST = "www.example.com";
const [WWW, AT_GATEWAY] = [[HOST], [a("www", "192.0.2.30")]];
const NAMES_UNKNOWN = /Some of its hostnames are not known yet/;
const MORE = { ...EVERY_KIND, incomplete: true };
const nodePort = (annotations = {}) => service("s", { hostname: HOST, ...annotations }, {}, { type: "NodePort" });
const onParent = (parentRef, options = {}) => route(WWW, { parentRefs: [parentRef], ...options });
const listenerSet = (parentRef) => object(GATEWAY_API, "ListenerSet", "set", {}, { parentRef, listeners: [{}] });
const withMetadata = (manifest, more) => ({ ...manifest, metadata: { ...manifest.metadata, ...more } });
const selecting = gateway([
  { allowedRoutes: { namespaces: { from: "Selector", selector: { matchLabels: { tier: "web" } } } } },
]);
const namespace = (labels) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name: "default", labels } });
const openShift = (spec, status) => object("route.openshift.io/v1", "Route", "r", {}, spec, status);
const record = (more) => endpoints("e", { dnsName: HOST, recordType: "A", targets: ["192.0.2.1"], ...more });
const adding = (resourceRef) => dnsAnnotation("d", { apiVersion: "v1", kind: "Service", ...resourceRef }, {});

// prettier-ignore
describe("where there may be more objects", () => table([
  ["a missing Gateway is unknown", [route(WWW)], ["www unknown"], [], MORE],
  ["so is a missing Istio Gateway", [virtualService("v", WWW)], ["www unknown"], [], MORE],
  ["so are an Istio Gateway's Services", [istioGateway("gw", WWW), istioService()], ["www unknown"], [], MORE],
  ["so is its Ingress", [istioGateway("gw", WWW, { ingress: "i" })], ["www unknown"], [], MORE],
  ["so are the Nodes", [node("n", "10.0.0.1", "192.0.2.1"), nodePort()], ["www unknown"], [], MORE],
  ["so is what a DNSAnnotation names", [adding({ name: "s" })], [], [NAMES_UNKNOWN], MORE],
]));

// prettier-ignore
describe("an unknown", () => table([
  ["parent of a route", [gateway(), onParent({ name: UNKNOWN })], ["www unknown"]],
  ["kind of parent", [gateway(), onParent({ kind: UNKNOWN, name: "gw" })], AT_GATEWAY],
  ["Gateway of a ListenerSet", [gateway(), listenerSet({ name: UNKNOWN }), onParent({ kind: "ListenerSet", name: "set" })], ["www unknown"], [], { gateways: { names: ["gw"] } }],
  ["name among Gateways that are known", [gateway([{}], { name: "other" }), gateway([{}], { name: UNKNOWN }), route(WWW)], ["www unknown"]],
  ["label of a Gateway", [withMetadata(gateway(), { labels: { dns: UNKNOWN } }), route(WWW)], ["www unknown"], [NAMES_UNKNOWN], { gateways: { labelSelector: parseSelector("dns=on") } }],
  ["name of a Gateway that `gateways` may mean", [gateway([{}], { name: UNKNOWN, annotations: { hostname: HOST } })], AT_GATEWAY, [], { gateways: { names: ["gw"] } }],
  ["annotation of a Gateway, which may be a target", [withMetadata(gateway(), { annotations: UNKNOWN }), route(WWW)], ["www unknown"], [NAMES_UNKNOWN]],
  ["host, which `mapHostnames` is not asked about", [ingress("i", [UNKNOWN])], [], [NAMES_UNKNOWN], { mapHostnames: () => [] }],
  ["listener's name", [gateway([{ name: UNKNOWN }]), onParent({ name: "gw", sectionName: "web" })], AT_GATEWAY],
  ["listener's hostname, under a route's own", [gateway([{ hostname: UNKNOWN }]), route(WWW)], AT_GATEWAY],
  ["listener's hostname, under a wildcard", [gateway([{ hostname: UNKNOWN }]), route(["*.example.com"])], [], [NAMES_UNKNOWN]],
  ["hostname of a route", [gateway([{ hostname: HOST }]), route([UNKNOWN])], [], [NAMES_UNKNOWN]],
  ["label of a Namespace", [selecting, namespace({ tier: UNKNOWN }), route(WWW)], AT_GATEWAY],
  ["verdict on a route", [gateway(), route(WWW, { status: { parents: [{ parentRef: { name: "gw" }, conditions: UNKNOWN }] } })], ["www unknown"]],
  ["address of one of two Gateways", [gateway(), gateway([{}], { name: "other", status: UNKNOWN }), route(WWW, { parentRefs: [{ name: "gw" }, { name: "other" }] })], ["www unknown"]],
  ["annotation of an Istio Gateway", [withMetadata(istioGateway("gw", ["*"]), { annotations: UNKNOWN }), virtualService("v", WWW)], ["www unknown"], [NAMES_UNKNOWN], EVERY_KIND],
  ["selector of a Service", [istioService(), istioService("other", lb(), { selector: UNKNOWN }), istioGateway("gw", WWW)], ["www unknown"], [], EVERY_KIND],
  ["type of an Istio Gateway's Service", [istioService("s", lb(), { type: UNKNOWN }), istioGateway("gw", WWW)], ["www unknown"], [], EVERY_KIND],
  ["`exportTo`", [istioService(), istioGateway("gw", []), virtualService("v", WWW, { exportTo: UNKNOWN })], [a("www", "192.0.2.10")], [], EVERY_KIND],
  ["host of a VirtualService", [istioService(), istioGateway("gw", []), virtualService("v", [UNKNOWN])], [], [NAMES_UNKNOWN], EVERY_KIND],
  ["`access`", [node("n", "10.0.0.1", "192.0.2.1"), nodePort({ access: UNKNOWN })], ["www unknown"]],
  ["status of a Node", [{ ...node("n", "10.0.0.1"), status: UNKNOWN }, nodePort()], ["www unknown"]],
  ["class of an Ingress", [ingress("i", WWW, lb("192.0.2.1"), {}, { ingressClassName: UNKNOWN })], [a("www", "192.0.2.1")], [], { ingressClasses: ["alb"] }],
  ["host, where only wildcards count", [ingress("i", [UNKNOWN])], [], [NAMES_UNKNOWN], { ingressHosts: "wildcards" }],
  ["controller", [service("s", { hostname: HOST, controller: UNKNOWN })], [a("www", "192.0.2.10")]],
  ["pinned zone", [service("s", { hostname: HOST, "aws-hosted-zone-id": UNKNOWN })], ["www unknown"]],
  ["host of a wildcard Route", [openShift({ host: UNKNOWN, wildcardPolicy: "Subdomain" }, {})], [], [NAMES_UNKNOWN]],
  ["property of a DNSEndpoint", [record({ providerSpecific: UNKNOWN })], ["www unknown"]],
  ["object that a DNSAnnotation names", [adding({ name: UNKNOWN })], [], [NAMES_UNKNOWN], EVERY_KIND],
  ["rule beside a stated name", [service("s", { hostname: HOST }), ingress("i", WWW, UNKNOWN)], [a("www", "192.0.2.10")]],
  ["stated name beside a rule", [service("s", { hostname: HOST }, UNKNOWN), ingress("i", WWW)], ["www unknown"]],
  ["TTL, where two sources differ", [service("a", { hostname: HOST, ttl: UNKNOWN }), service("b", { hostname: HOST }, lb("192.0.2.1"))], ["www held"], [/different targets/]],
  ["newcomer", [service("shop/a", { hostname: HOST }), service("b", { hostname: HOST }, UNKNOWN)], [a("www", "192.0.2.10")], [], heldByShop("api", "www")],
]));
