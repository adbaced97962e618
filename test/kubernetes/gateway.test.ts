import { describe, expect, test } from "vitest";
import { UNKNOWN } from "../../provider/dns/unknown";
import { parseSelector } from "../../provider/kubernetes/objects/selector";
import { a, alias, cname, derive, reading, table } from "./derive";
import { addresses, gateway, GATEWAY_API, LB1, object, route, verdict } from "./manifests";

const at = (...names: string[]) => names.map((name) => a(name, "192.0.2.30"));

const WWW = ["www.example.com"];
const APPS = { hostname: "*.apps.example.com" };
const NO_LISTENER = /No listener of Gateway default\/gw takes it/;

// prettier-ignore
describe("hostnames", () => table([
  ["a listener for any host", [gateway(), route(WWW)], at("www")],
  ["the route is more specific, at any depth", [gateway([APPS]), route(["A.b.apps.example.com"])], at("a.b.apps")],
  ["the listener is more specific", [gateway([{ hostname: "www.example.com" }, APPS]), route(["*.example.com"])], at("*.apps", "www")],
  ["a wildcard does not cover its parent", [gateway([APPS]), route(["apps.example.com"])], [], [/^apps.example.com of HTTPRoute default\/r: It matches no listener/]],
  ["a route for any host", [gateway([APPS]), route()], at("*.apps")],
  ["neither names one", [gateway(), route()], []],
  ["annotations are narrowed too", [gateway([APPS]), route([], { annotations: { hostname: "a.apps.example.com, www.example.com" } })], at("*.apps", "a.apps"), [/^www.*no listener/]],
  ["annotation-only", [gateway(), route(WWW, { annotations: { hostname: "a.example.com", "gateway-hostname-source": "annotation-only" } })], at("a")],
  ["defined-hosts-only takes none from the listener", [gateway([APPS]), route([], { annotations: { "gateway-hostname-source": "defined-hosts-only" } })], []],
  ["a Gateway whose metadata is unknown", [{ ...gateway(), metadata: UNKNOWN }, route(WWW, { status: UNKNOWN })], ["www unknown"], [/^Gateway.*not known yet/]],
  ["a Gateway alone", [gateway([APPS])], []],
  ["a Gateway with Gardener's star", [gateway([APPS], { annotations: { "dns.gardener.cloud/dnsnames": "*" } })], at("*.apps")],
  ["a first preview", [gateway([APPS], { status: UNKNOWN }), route(["a.apps.example.com"], { status: UNKNOWN })], ["a.apps unknown"]],
  ["an unknown Gateway spec", [{ ...gateway(), spec: UNKNOWN }, route(WWW, { status: UNKNOWN })], ["www unknown"]],
  ["a Gateway whose name is unknown", [gateway(), route(WWW, { parentRefs: [{ name: UNKNOWN }] })], ["www unknown"]],
  ["a mesh route", [route(WWW, { parentRefs: [{ group: "", kind: "Service", name: "s" }] })], []],
  ...Object.entries({ GRPCRoute: "HTTP", TLSRoute: "TLS", TCPRoute: "TCP", UDPRoute: "UDP" }).map(([kind, protocol]) =>
    [kind, [gateway([{ protocol, hostname: "www.example.com" }, { protocol: "SCTP", ...APPS }]), route(undefined, { kind })], at("www")]),
]));

const visitor = route(WWW, { name: "team/r", parentRefs: [{ name: "gw", namespace: "default" }] });
const allowing = (namespaces) => gateway([{ allowedRoutes: { namespaces } }]);
const selecting = (selector) => allowing({ from: "Selector", selector });
const team = { apiVersion: "v1", kind: "Namespace", metadata: { name: "team", labels: { tier: "web" } } };
const expression = (operator, values?) => selecting({ matchExpressions: [{ key: "tier", operator, values }] });

// prettier-ignore
describe("listeners", () => table([
  ["by name", [gateway([APPS, { name: "b", hostname: "b.example.com" }]), route([], { parentRefs: [{ name: "gw", sectionName: "b" }] })], at("b")],
  ["by port", [gateway([APPS, { port: 80, hostname: "b.example.com" }]), route([], { parentRefs: [{ name: "gw", port: 80 }] })], at("b")],
  ["a mistyped name", [gateway(), route(WWW, { parentRefs: [{ name: "gw", sectionName: "wbe" }] })], ["www held"], [NO_LISTENER]],
  ["it keeps the listeners' hostnames too", [gateway([APPS]), route([], { parentRefs: [{ name: "gw", sectionName: "wbe" }] })], ["*.apps held"], [NO_LISTENER]],
  ["other kinds only", [gateway([{ allowedRoutes: { kinds: [{ kind: "GRPCRoute" }] } }]), route(WWW)], ["www held"], [NO_LISTENER]],
  ["its own namespace by default", [gateway(), visitor], ["www held"], [NO_LISTENER]],
  ["all namespaces", [allowing({ from: "All" }), visitor], at("www")],
  ["a selector that matches", [selecting({ matchLabels: { tier: "web" } }), visitor, team], at("www")],
  ["a selector that does not", [selecting({ matchLabels: { tier: "db" } }), visitor, team], ["www held"], [NO_LISTENER]],
  ["In", [expression("In", ["web"]), visitor, team], at("www")],
  ["NotIn", [expression("NotIn", ["web"]), visitor, team], ["www held"], [NO_LISTENER]],
  ["DoesNotExist", [expression("DoesNotExist"), visitor, team], ["www held"], [NO_LISTENER]],
  ["a selector, without the Namespace", [selecting({ matchLabels: { tier: "db" } }), visitor], at("www")],
]));

const other = gateway([{}], { name: "other", status: addresses("192.0.2.31") });
const BOTH = [{ name: "gw" }, { name: "other" }];

// prettier-ignore
describe("targets", () => table([
  ["a load balancer", [gateway([{}], { status: addresses(LB1) }), route(WWW)], [alias("www", LB1)]],
  ["the Gateway's target, the route's TTL", [gateway([{}], { annotations: { target: "192.0.2.8" } }), route(WWW, { annotations: { ttl: "60" } })], [a("www", "192.0.2.8", 60)]],
  ["a target on the route", [gateway(), route(WWW, { annotations: { target: "192.0.2.8" } })], at("www"), [/target is not supported here/]],
  ["two parents", [gateway(), other, route(WWW, { parentRefs: BOTH })], [a("www", "192.0.2.30, 192.0.2.31")]],
  ["only the parent that accepts", [gateway(), other, route(WWW, { parentRefs: BOTH, status: { parents: [verdict(BOTH[0]), verdict(BOTH[1], "False")] } })], at("www"), [/goes without one parent's targets.*other has not accepted it/]],
  ["a second parent that is mistyped", [gateway(), route(WWW, { parentRefs: BOTH })], at("www"), [/goes without.*not found/]],
  ["a second parent with no address", [gateway(), { ...other, status: {} }, route(WWW, { parentRefs: BOTH })], at("www"), [/goes without.*no address/]],
  ["a second listener that is missing", [gateway(), route(WWW, { parentRefs: [{ name: "gw" }, { name: "gw", sectionName: "http" }] })], at("www")],
  ["refused", [gateway(), route(WWW, { status: { parents: [verdict(BOTH[0], "False")] } })], ["www held"], [/has not accepted it/]],
  ["a refused route does not hold back another of its Gateway", [gateway(), route(WWW), route(WWW, { name: "q", status: { parents: [verdict(BOTH[0], "False")] } })], at("www"), [/default\/q: Gateway default\/gw has not accepted it/]],
  ["nor does a new one", [gateway(), route(WWW), route(WWW, { name: "q", status: null })], at("www"), [/default\/q: It has no address yet/]],
  ["but it does not lose its host to another Gateway", [gateway(), other, route(WWW), route(WWW, { name: "q", parentRefs: [BOTH[1]], status: { parents: [verdict(BOTH[1], "False")] } })], ["www held"], [/has not accepted it/]],
  ["accepted by a former parent", [gateway(), other, route(WWW, { status: { parents: [verdict(BOTH[1])] } })], ["www pending"], [/no address yet/]],
  ["no status", [gateway(), route(WWW, { status: null })], ["www pending"], [/waitFor/]],
  ["a Gateway with no address", [gateway([{}], { status: {} }), route(WWW)], ["www pending"], [/no address yet/]],
  ["no Gateway", [route(WWW)], ["www held"], [/Gateway was not found.*Gateway default\/gw/]],
  ["no Gateway, and no hostnames", [route()], [], [/Gateway was not found.*cannot be told/]],
  ["Istio's Gateway", [{ ...gateway(), apiVersion: "networking.istio.io/v1" }, route(WWW)], ["www held"], [/not found/]],
  ["no parentRefs", [route(WWW, { parentRefs: [] })], ["www held"], [/no `parentRefs`/]],
  ["a mistyped group", [gateway(), route(WWW, { parentRefs: [{ group: GATEWAY_API, name: "gw" }] })], ["www held"], [/not a Gateway/]],
  ["a mistyped kind of parent", [route(WWW, { parentRefs: [{ kind: "Gatewy", name: "s" }] })], ["www held"], [/not a Gateway/]],
]));

const router = (status = "True", host?: string) => ({
  host,
  routerCanonicalHostname: "router.example.net",
  conditions: [{ type: "Admitted", status }],
});
const openShift = (spec, ...ingress) => object("route.openshift.io/v1", "Route", "r", {}, spec, { ingress });
const routed = (name: string) => cname(name, "router.example.net");

// prettier-ignore
describe("OpenShift Route", () => table([
  ["admitted", [openShift({ host: "www.example.com" }, { ...router("False"), routerCanonicalHostname: "a.example.net" }, router())], [routed("www")]],
  ["a wildcard", [openShift({ host: "www.apps.example.com", wildcardPolicy: "Subdomain" }, router())], [routed("*.apps"), routed("www.apps")]],
  ["a subdomain", [openShift({ subdomain: "www" }, router("True", "www.example.com"))], [routed("www")]],
  ["a subdomain with no router", [openShift({ subdomain: "www" })], [], [/cannot be told.*Set `spec.host`/]],
  ["refused", [openShift({ host: "www.example.com" }, router("False"))], ["www held"], [/No router has admitted it/]],
  ["refused, as another has the host", [openShift({ host: "www.example.com" }, router("False")), openShift({ host: "www.example.com" }, router())], [routed("www")], [/No router has admitted it/]],
  ["not yet seen", [openShift({ host: "www.example.com" })], ["www pending"], [/no address yet/]],
  ["a first preview", [{ ...openShift({ host: "www.example.com" }), status: UNKNOWN }], ["www unknown"]],
]));

const open = (from = "All") => ({
  ...gateway(),
  spec: { ...gateway().spec, allowedListeners: { namespaces: { from } } },
});
const listenerSet = (annotations = {}) =>
  object(GATEWAY_API, "ListenerSet", "team/set", annotations, {
    parentRef: { name: "gw", namespace: "default" },
    listeners: [{ name: "web", protocol: "HTTPS", hostname: "team.example.com" }],
  });
const ON_SET = { name: "team/r", parentRefs: [{ kind: "ListenerSet", name: "set" }] };
const EXPERIMENTAL = "gateway.networking.x-k8s.io";

// prettier-ignore
describe("a ListenerSet", () => table([
  ["gives its listeners' names and its Gateway's address", [open(), listenerSet(), route(undefined, ON_SET)], at("team")],
  ["in the experimental group", [open(), { ...listenerSet(), apiVersion: `${EXPERIMENTAL}/v1alpha1`, kind: "XListenerSet" }, route(undefined, { ...ON_SET, parentRefs: [{ group: EXPERIMENTAL, kind: "XListenerSet", name: "set" }] })], at("team")],
  ["does not lend the Gateway's listeners", [open(), listenerSet(), route(WWW, ON_SET)], [], [/matches no listener/]],
  ["has a target of its own", [open(), listenerSet({ target: "x.example.net" }), route(undefined, ON_SET)], [cname("team", "x.example.net")]],
  ["is not allowed by default", [gateway(), listenerSet(), route(undefined, ON_SET)], ["team held"], [/allowedListeners/]],
  ["is not allowed from another namespace", [open("Same"), listenerSet(), route(undefined, ON_SET)], ["team held"], [/allowedListeners/]],
  ["has yet to accept the route", [open(), listenerSet(), route(undefined, { ...ON_SET, status: { parents: [verdict({ name: "set" })] } })], ["team pending"], [/no address yet/]],
  ["is missing", [open(), route(WWW, ON_SET)], ["www held"], [/ListenerSet was not found/]],
  ["has a missing Gateway", [listenerSet(), route(WWW, ON_SET)], ["www held"], [/Gateway was not found/]],
  ["of a Gateway that is left out", [open(), listenerSet(), route(undefined, ON_SET)], [], [], { gateways: { names: ["other"] } }],
]));

const inner = gateway([{}], {
  name: "inner",
  status: addresses("192.0.2.31"),
  annotations: { hostname: "inner.example.com" },
});
const labelled = { ...gateway(), metadata: { name: "gw", labels: { dns: "on" } } };
const TWO_GATEWAYS = [
  labelled,
  inner,
  route(WWW, { parentRefs: [{ name: "gw" }, { name: "inner" }] }),
  route(["in.example.com"], { name: "in", parentRefs: [{ name: "inner" }] }),
];
const BY_LABEL = { gateways: { labelSelector: parseSelector("dns=on") } };

// prettier-ignore
describe("gateways", () => table([
  ["by name", TWO_GATEWAYS, at("www"), [], { gateways: { names: ["gw"] } }],
  ["by label", TWO_GATEWAYS, at("www"), [], BY_LABEL],
  ["by namespace too", TWO_GATEWAYS, [], [], { gateways: { names: ["gw"], namespaces: ["edge"] } }],
  ["a missing one of another name", [route(WWW)], [], [], { gateways: { names: ["other"] } }],
  ["a missing one may have the label", [route(WWW)], ["www held"], [/Gateway was not found/], BY_LABEL],
  ["one that is not read still gives its address", TWO_GATEWAYS.slice(1).toSpliced(1, 1), [a("in", "192.0.2.31")], [], reading("HTTPRoute")],
  ["annotationFilter is about the route alone", [gateway(), route(WWW, { annotations: { "dns/on": "" } })], at("www"), [], { annotationFilter: parseSelector("dns/on") }],
]));

const subdomainRoute = (annotations) =>
  object("route.openshift.io/v1", "Route", "r", annotations, { subdomain: "shop" });

test.each([
  ["a route with no hostnames whose Gateway is missing", [route()], true, true],
  ["one with a wildcard, which a listener may narrow", [route(["*.example.com"])], true, true],
  [
    "one that has another Gateway",
    [gateway([APPS]), route([], { parentRefs: [{ name: "gw" }, { name: "gone" }] })],
    true,
    false,
  ],
  ["one whose ListenerSet is missing", [open(), route(undefined, ON_SET)], true, true],
  ["an OpenShift Route with only a subdomain", [subdomainRoute({})], true, true],
  [
    "one that has a name in an annotation too",
    [subdomainRoute({ hostname: WWW[0], target: "192.0.2.1" })],
    true,
    false,
  ],
  ["a route with hostnames of its own", [route(WWW)], false, true],
  ["one that was taken off its Gateway", [gateway([APPS]), route([], { parentRefs: [] })], false, true],
])("whether names cannot be told: %s", (_, objects, isUnnamed, failsStrict) => {
  const { unnamed, warnings } = derive(objects).derived;
  expect(unnamed.map(({ label }) => label)).toEqual(isUnnamed ? [expect.stringMatching(/Route \w+\/r$/)] : []);
  expect(warnings.some(({ note }) => !note)).toBe(failsStrict);
});
