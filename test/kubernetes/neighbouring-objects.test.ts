// Objects that publish nothing, and still decide what becomes of a host.
import { describe, expect, test } from "vitest";
import { select } from "../../provider/kubernetes/discovery/select";
import { INGRESS } from "../../provider/kubernetes/kinds/ingress";
import { unknownKind } from "../../provider/kubernetes/kinds/unknown";
import { kubeObject } from "../../provider/kubernetes/objects/source";
import { a, alias, derive, PRIVATE, PUBLIC } from "./derive";
import { ingress, lb, object, service } from "./manifests";
import { after, histories } from "./runs";

const [HOST, IP] = ["shop.example.com", "192.0.2.1"];
const WEB = ingress("shop/web", [HOST], lb(IP));

function unknown(spec: object, annotations = {}, group = "acme.example") {
  const kind = unknownKind("Thing", group);
  return kind ? [kubeObject(kind, object(`${group}/v1`, "Thing", "shop/new", annotations, spec), "")] : [];
}

const moved = (...args: Parameters<typeof unknown>) => [[WEB], { unknown: unknown(...args) }];
const KEPT = [["shop held"], [/Thing.acme.example shop\/new \(not read\).*`customKinds`/]];

// prettier-ignore
describe("a live host that an object of an unknown kind has", () => histories([
  ["stays for a hostname", moved({ hostname: "Shop.example.com." }), ...KEPT],
  ["stays for a domain with a port", moved({ virtualHost: { domains: [`${HOST}:443`] } }), ...KEPT],
  ["stays for a rule", moved({ http: [{ match: { hosts: [HOST] } }] }), ...KEPT],
  ["stays for an annotation", moved({}, { hostname: HOST }), ...KEPT],
  ["goes for a certificate", moved({ dnsNames: [HOST] }), []],
  ["goes for a chart's values", moved({ values: { ingress: { enabled: false, host: HOST } } }), []],
  ["goes for another kind of a known group", moved({ hosts: [HOST] }, {}, "networking.istio.io"), []],
  ["goes for another host", moved({ host: `my${HOST}` }), []],
  ["is not published by it", [{ unknown: unknown({ host: HOST }) }], []],
]));

const weight = (id: string) => ({ "set-identifier": id, "aws-weight": "1" });
const [BLUE, GREEN] = ["blue", "green"].map((id) => ingress(`shop/${id}`, [HOST], lb(IP), weight(id)));
const setOf = (id: string) => `shop A ${IP} (TTL 300, set "${id}", weight 1)`;
const RIVAL = ingress("evil/web", [HOST], lb("192.0.2.66"));
const movedBeside = (other: object, annotations = {}) => ({
  objects: [other],
  unknown: unknown({ host: HOST }, annotations),
});

// prettier-ignore
describe("while another object still asks for its name, a record that has moved to an unknown kind", () => histories([
  ["stays as a set", [[BLUE, GREEN], movedBeside(GREEN, weight("blue"))], [setOf("green"), "shop held blue"], KEPT[1]],
  ["but not for an object that does not have that set", [[BLUE, GREEN], movedBeside(GREEN)], [setOf("green")]],
  ["stays with its namespace", [[WEB], movedBeside(RIVAL)], ["shop held"], [/The namespace shop has/, ...KEPT[1]]],
  ["but does not keep its own namespace from routing it", [[WEB], movedBeside(GREEN)], [setOf("green")]],
]));

test("a network load balancer is internal if its Service says so, whatever the query selects", async () => {
  const nlb = "edge-1.elb.us-east-1.amazonaws.com";
  const scheme = { "service.beta.kubernetes.io/aws-load-balancer-scheme": "internal" };
  const controller = service("nginx/edge", { ...scheme, hostname: "edge.example.com" }, lb(nlb));
  for (const web of [ingress("shop/web", [HOST], lb(nlb)), ingress("shop/web", [HOST], {}, { target: nlb })]) {
    const discovered = await select({ kinds: [INGRESS], namespaces: ["shop"] }, [], async ({ kind, namespace }) =>
      kind === INGRESS ? [web] : namespace === undefined ? [controller] : [],
    );
    expect(derive([], { discovered, zones: [PUBLIC, PRIVATE] }).records).toEqual([alias("private shop", nlb)]);
  }
});

describe("one namespace has only so many records", () => {
  const web = (namespace: string, label: string, annotations = {}, name = label) =>
    ingress(`${namespace}/${name}`, [`${label}.example.com`], lb(IP), annotations);
  const flood = (labels: string) => [...labels].map((label) => web("evil", label));
  const set = (label: string, id: string) => web("evil", label, { "set-identifier": id, "aws-weight": "1" }, id);
  const at = (labels: string) => [...labels].map((label) => a(label, IP));
  const [FULL, TWO] = [/limit of 2 records.*`maxRecordsPerNamespace`/, { maxRecordsPerNamespace: 2 }];

  // prettier-ignore
  histories([
    ["and the others have theirs", [[...flood("abc"), web("shop", "s")]], at("abs"), [FULL], TWO],
    ["of which the live ones come first", [flood("yz"), flood("ayz")], at("yz"), [FULL], TWO],
    ["and keeps what was live before the limit", [{ objects: flood("abc"), maxRecordsPerNamespace: 3 }, flood("abcd")], at("abc"), [FULL], TWO],
    ["and may exchange one", [flood("ab"), flood("ac")], at("ac"), [], TWO],
    ["and cannot add sets to them", [flood("ab"), [...flood("a"), set("b", "x"), set("b", "y")]], [...at("a"), `b A ${IP} (TTL 300, set "x", weight 1)`], [FULL], TWO],
    ["and does not block a host that another asks for too", [[...flood("abc"), web("shop", "c")]], at("abc"), [], TWO],
    ["in each zone", [flood("ab")], at("ab").flatMap((line) => [line, `private ${line}`]), [], { ...TWO, zones: [PUBLIC, PRIVATE] }],
    ["unless the program passes them", [{ passed: flood("abc") }], at("abc"), [], TWO],
  ]);

  test("which is 1,000 by default", () => {
    const objects = Array.from({ length: 1001 }, (_, index) => web("evil", `h${index}`));
    expect(after([objects]).records).toHaveLength(1000);
  });
});

test("hosts that are left out on purpose are listed, with no warning", () => {
  const tls = { tls: [{ hosts: [HOST, "tls.example.com", "out.example.com", "tls.example.org"] }] };
  const objects = [
    ingress("shop/web", [HOST], lb(IP), {}, tls),
    service("shop/other", { hostname: "other.example.com", controller: "none" }, lb(IP)),
  ];
  const { records, warnings, skipped } = derive(objects, { domains: { exclude: ["out.example.com"] } });
  expect([records, warnings]).toEqual([[a("shop", IP)], []]);
  expect(skipped).toEqual([
    { hostname: "other.example.com", source: "Service shop/other", reason: expect.stringContaining("`controller`") },
    { hostname: "tls.example.com", source: "Ingress shop/web", reason: expect.stringContaining("`tlsHosts`") },
  ]);
});
