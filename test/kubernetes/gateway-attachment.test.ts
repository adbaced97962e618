// Which Gateway really serves a route, where its `parentRefs` or `gateways` do not tell it all.
import { describe, expect, test } from "vitest";
import { UNKNOWN } from "../../provider/dns/unknown";
import { kindWithId } from "../../provider/kubernetes/kinds";
import { kubeObject } from "../../provider/kubernetes/objects/source";
import { a, table } from "./derive";
import { GATEWAY_API, object, virtualService } from "./manifests";

const at = (...names: string[]) => names.map((name) => a(name, "192.0.2.30"));
const condition = (type: string, status: string) => ({ conditions: [{ type, status }] });
const [ACCEPTED, REFUSED] = [condition("Accepted", "True"), condition("Accepted", "False")];
const listener = (name: string, host = name) => ({ name, protocol: "HTTP", hostname: `${host}.example.com` });
const LISTENERS = [listener("a"), listener("b")];
const ofB = (verdict) => ({
  listeners: [
    { name: "a", ...ACCEPTED },
    { name: "b", ...verdict },
  ],
});

const gateway = (spec, status = {}, name = "gw", annotations = {}) =>
  object(
    GATEWAY_API,
    "Gateway",
    name,
    annotations,
    { listeners: LISTENERS, ...spec },
    { addresses: [{ value: "192.0.2.30" }], ...status },
  );
const route = (spec, parentRef) =>
  object(GATEWAY_API, "HTTPRoute", "r", {}, spec, { parents: [{ parentRef, ...ACCEPTED }] });
const routeOn = (parentRef) => route({ parentRefs: [parentRef] }, parentRef);
const onSet = (status, listeners = LISTENERS) => [
  gateway({ allowedListeners: { namespaces: { from: "All" } } }),
  object(GATEWAY_API, "ListenerSet", "set", {}, { parentRef: { name: "gw" }, listeners }, status),
  routeOn({ kind: "ListenerSet", name: "set" }),
];
const B_REFUSED = [/^b.example.com.*listener.*is not accepted/];

// prettier-ignore
describe("a listener that is not accepted", () => table([
  ["of a ListenerSet", onSet(ofB(REFUSED)), [...at("a"), "b held"], B_REFUSED],
  ["as it is in conflict", onSet(ofB(condition("Conflicted", "True"))), [...at("a"), "b held"], B_REFUSED],
  ["as its whole set is not", onSet(REFUSED, [listener("b")]), ["b held"], B_REFUSED],
  ["beside one for the same host that is", onSet(ofB(REFUSED), [listener("a"), listener("b", "a")]), at("a")],
  ["of a Gateway", [gateway({}, ofB(REFUSED)), routeOn({ name: "gw" })], [...at("a"), "b held"], B_REFUSED],
  ["of a Gateway that publishes its own", [gateway({}, ofB(REFUSED), "gw", { "dns.gardener.cloud/dnsnames": "*" })], [...at("a"), "b held"], B_REFUSED],
  ["is not one with no status", onSet({}), at("a", "b")],
  ["may be one whose status is unknown", onSet(UNKNOWN), ["a unknown", "b unknown"]],
]));

const DEFAULT = { defaultScope: "All" };
const defaulted = (spec = {}) =>
  route({ useDefaultGateways: "All", hostnames: ["a.example.com"], ...spec }, { name: "gw" });
const elsewhere = { addresses: [{ value: "192.0.2.31" }] };

// prettier-ignore
describe("a route with useDefaultGateways", () => table([
  ["is on the default Gateway alone", [gateway(DEFAULT), gateway({}, elsewhere, "other"), defaulted()], at("a")],
  ["is not on one that does not allow it", [gateway(DEFAULT), gateway(DEFAULT, elsewhere, "edge/other"), defaulted()], at("a")],
  ["is on it beside its own parents", [gateway(DEFAULT), gateway({ listeners: [listener("c")] }, {}, "other"), defaulted({ parentRefs: [{ name: "other" }] })], at("a")],
  ["keeps its record while there is none", [gateway({}), defaulted()], ["a held"], [/No default Gateway/]],
  ["of None is not", [gateway(DEFAULT), defaulted({ useDefaultGateways: "None" })], ["a held"], [/no `parentRefs`/]],
]));

const needs = (id: string, manifest) => kindWithId(id).needs(kubeObject(kindWithId(id), manifest, "passed"));

test("discovery lists every Gateway for such a route", () =>
  expect(needs("HTTPRoute", defaulted())).toContainEqual({ kind: "Gateway", optional: true }));

test.each([
  ["gw", "shop/gw"],
  ["gw.istio-system", "istio-system/gw"],
  ["gw.istio-system.svc", "istio-system/gw"],
  ["gw.istio-system.svc.corp.example", "istio-system/gw"],
  ["./gw.v2", "shop/gw.v2"],
])("a VirtualService's gateway %s is %s", (text, expected) => {
  const [{ namespace, name }] = needs(
    "VirtualService.networking.istio.io",
    virtualService("shop/web", [], { gateways: [text] }),
  );
  expect(`${namespace}/${name}`).toBe(expected);
});
