// What discovery has to list to read an object, and what it may add to a program's own objects.
import { describe, expect, test } from "vitest";
import { sameCluster } from "../../provider/kubernetes/guard/cluster-identity";
import { select } from "../../provider/kubernetes/discovery/select";
import { a, reading, table, withSecrets } from "./derive";
import {
  addresses,
  gateway,
  GATEWAY_API,
  httpProxy,
  istioGateway,
  lb,
  object,
  route,
  service,
  virtualService,
} from "./manifests";

const HOST = "www.example.com";
const nodePort = (annotations) => service("s", annotations, {}, { type: "NodePort" });
const from = (where) => ({ namespaces: { from: where } });
const onParents = (...parentRefs) => route([HOST], { name: "team/r", parentRefs });
const listenerSet = (listeners = []) =>
  object(GATEWAY_API, "ListenerSet", "team/set", {}, { parentRef: { name: "gw" }, listeners });

// prettier-ignore
test.each([
  ["a load balancer", service("s", { hostname: HOST }), []],
  ["a NodePort Service with a name", nodePort({ hostname: HOST }), ["Node"]],
  ["one with an internal name", nodePort({ "internal-hostname": HOST }), ["Node"]],
  ["one with no name", nodePort({}), []],
  ["one that `mapHostnames` may name", nodePort({}), ["Node"], { mapHostnames: () => [] }],
  ["one with no name, under other settings", nodePort({}), [], { ttl: 60 }],
  ["one with a target", nodePort({ hostname: HOST, target: "192.0.2.1" }), []],
  ["a Gateway that is open to all", gateway([{ allowedRoutes: from("All") }]), []],
  ["a Gateway that selects namespaces", gateway([{}, { allowedRoutes: from("Selector") }]), ["Namespace"]],
  ["a Gateway that selects them for ListenerSets", object(GATEWAY_API, "Gateway", "gw", {}, { allowedListeners: from("Selector") }), ["Namespace optional"]],
  ["a route", onParents({ name: "gw" }, { name: "edge", namespace: "infra" }), ["Gateway team gw", "Gateway infra edge"]],
  ["a route on a ListenerSet", onParents({ kind: "ListenerSet", name: "set" }), ["ListenerSet team set optional"]],
  ["a route of the mesh", onParents({ kind: "Service", group: "", name: "s" }), []],
  ["a route with a mistyped parent", onParents({ kind: "Gatway", name: "gw" }), []],
  ["a ListenerSet", listenerSet([{ allowedRoutes: from("Selector") }]), ["Gateway team gw optional", "Namespace"]],
  ["an Istio Gateway", istioGateway("gw", [HOST]), ["Service"]],
  ["one behind an Ingress", istioGateway("team/gw", [HOST], { ingress: "edge" }), ["Ingress team edge"]],
  ["one behind an Ingress elsewhere, in Gardener's words", istioGateway("gw", [HOST], { "dns.gardener.cloud/ingress": "infra/edge" }), ["Ingress infra edge"]],
  ["one with a target", istioGateway("gw", [HOST], { target: "192.0.2.1" }), []],
  ["a VirtualService", virtualService("team/v", [HOST], { gateways: ["mesh", "one", "./two", "infra/three", "four.infra.svc.cluster.local"] }),
    ["team one", "team two", "infra three", "infra four"].map((name) => `Gateway.networking.istio.io ${name}`)],
])("what %s needs listed", (_, manifest, needed, settings?) => {
  const one = withSecrets(manifest);
  const describeReference = ({ kind, namespace, name, optional }) =>
    [kind, namespace, name, optional && "optional"].filter(Boolean).join(" ");
  expect(one.kind.needs(one, settings).map(describeReference)).toEqual(needed);
});

test.each([
  ["Ingress", ["Ingress team"]],
  ["VirtualService", ["VirtualService team", "Service undefined", "Gateway infra"]],
])("passed Istio objects take lists only where they are read: %s", async (kind, expected) => {
  const passed = [istioGateway("team/gw", [HOST]), virtualService("team/v", [HOST], { gateways: ["gw", "infra/gw"] })];
  const lists = [];
  await select(
    { kinds: reading(kind).kinds, namespaces: ["team"] },
    passed.map((one) => withSecrets(one)),
    async ({ kind, namespace }) => (lists.push(`${kind.name} ${namespace}`), []),
  );
  expect(lists).toEqual(expected);
});

const live = (...manifests) => manifests.map((manifest) => ({ ...withSecrets(manifest), discovered: true }));
const found = (objects, referred = [], more = {}) => ({
  discovered: { objects: live(...objects), referred: live(...referred), ...more },
});
const named = (name, status?) => service(name, { hostname: `${name}.example.com` }, status);
const NAMED_GATEWAY = gateway([{}], { annotations: { hostname: "gw.example.com" } });
const PROXY = httpProxy("p", HOST, lb("192.0.2.1"));

// prettier-ignore
describe("beside the program's objects", () => table([
  ["the cluster adds its own, but for those that the program passes", [named("a", lb("192.0.2.1"))], [a("a", "192.0.2.1"), a("b", "192.0.2.10")], [], found([named("a"), named("b")])],
  ["one that is only referred to gives no host", [route([HOST])], [a("www", "192.0.2.30")], [], found([], [NAMED_GATEWAY])],
  ["the program's version of it is the one", [gateway([{}], { status: addresses("192.0.2.1") }), route([HOST])], [a("www", "192.0.2.1")], [], found([], [NAMED_GATEWAY])],
  ["a pending one is not told to use Pulumi's wait", [], ["a pending"], [/no address yet.* the next `pulumi up` publishes it\.$/], found([named("a", {})])],
  ["not where only stated names are wanted", [PROXY], [], [], { kinds: [] }],
]));

test.each([
  ["the same uid behind another server", { uid: "1", server: "a" }, { uid: "1", server: "b" }, true],
  ["another uid behind the same server", { uid: "1", server: "a" }, { uid: "2", server: "a" }, false],
  ["the same server, where one uid could not be read", { uid: "1", server: "a" }, { server: "a" }, true],
  ["another server, where neither could", { server: "a" }, { server: "b" }, false],
])("whether two runs read one cluster: %s", (_, one, other, same) => {
  expect([sameCluster(one, other), sameCluster(other, one)]).toEqual([same, same]);
});
