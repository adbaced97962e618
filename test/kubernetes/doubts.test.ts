// Targets that may not answer get no new record, and what is live goes on following them.
import { describe, expect, test } from "vitest";
import { a, alias, liveAt, PRIVATE, PUBLIC } from "./derive";
import { addresses, gateway, ingress, lb, LB1, LB2, node, route, service } from "./manifests";
import { after, histories } from "./runs";

const HOST = "shop.example.com";
const NODES = [node("one", "10.0.0.1", "192.0.2.1"), node("two", "10.0.0.2", "192.0.2.2")];
const BOTH = a("shop", "192.0.2.1, 192.0.2.2");
const nodePort = (externalTrafficPolicy: string, annotations = {}) =>
  service("shop/web", { hostname: HOST, ...annotations }, {}, { type: "NodePort", externalTrafficPolicy });

// prettier-ignore
describe("a NodePort Service that only some nodes may answer for", () => histories([
  ["gets no new record", [[nodePort("Local"), ...NODES]], ["shop held"], [/Nothing new is published.*Local.*`target` annotation/]],
  ["gets one at its stated targets", [[nodePort("Local", { target: "192.0.2.2" }), ...NODES]], [a("shop", "192.0.2.2")]],
  ["gets one in a cluster of one node", [[nodePort("Local"), NODES[0]]], [a("shop", "192.0.2.1")]],
  ["keeps a live record in step with the nodes", [[nodePort("Cluster"), NODES[0]], [nodePort("Local"), ...NODES]], [BOTH], [/is live.*Local/]],
  ["keeps that of an earlier release", [[nodePort("Local"), ...NODES]], [BOTH], [/is live.*Local/], { live: [liveAt("shop", "shop")] }],
]));

test("nor does it keep the address of a load balancer that it has given up", () =>
  expect(after([[service("shop/web", { hostname: HOST })], [nodePort("Local"), ...NODES]])).toMatchObject({
    records: [],
    warnings: [expect.stringMatching(/has been released.*Local/)],
  }));

const SPLIT = { zones: [PUBLIC, PRIVATE] };
const PUBLIC_SCHEME = { "service.beta.kubernetes.io/aws-load-balancer-scheme": "internet-facing" };
const CLASS = { loadBalancerClass: "service.k8s.aws/nlb" };
const TYPE = { "service.beta.kubernetes.io/aws-load-balancer-type": "external" };
const WEB = ingress("shop/web", [HOST], lb(LB2));
const edge = (annotations = {}, spec = {}) => service("nginx/edge", annotations, lb(LB2), spec);
const [OUTSIDE, INSIDE] = [alias("shop", LB2), alias("private shop", LB2)];
const [UNSEEN, BY_DEFAULT] = [/may be internal.*its Service/, /internal by default.*internet-facing/];

// prettier-ignore
describe("a network load balancer that may be internal", () => histories([
  ["stays out of the public one of two zones while its Service is not seen", [[WEB]], ["shop held", INSIDE], [UNSEEN], SPLIT],
  ["also behind a Gateway", [[gateway([{}], { status: addresses(LB2) }), route([HOST])]], ["shop held", INSIDE], [UNSEEN], SPLIT],
  ["goes there once its Service is seen", [[WEB], [WEB, edge()]], [OUTSIDE, INSIDE], [], SPLIT],
  ["or the Ingress says that it is public", [[ingress("shop/web", [HOST], lb(LB2), PUBLIC_SCHEME)]], [OUTSIDE, INSIDE], [], SPLIT],
  ["or the Gateway does", [[gateway([{}], { status: addresses(LB2), annotations: PUBLIC_SCHEME }), route([HOST])]], [OUTSIDE, INSIDE], [], SPLIT],
  ["and stays there when its Service is out of sight", [[WEB, edge()], [WEB]], [OUTSIDE, INSIDE], [], SPLIT],
  ["goes to the only zone", [[WEB]], [OUTSIDE]],
  ["unless its class makes it internal by default", [[WEB, edge({}, CLASS)]], ["shop held"], [BY_DEFAULT]],
  ["or its type does", [[WEB, edge(TYPE)]], ["shop held"], [BY_DEFAULT]],
  ["which holds for the Service's own hosts too", [[edge({ hostname: HOST }, CLASS)]], ["shop held", INSIDE], [BY_DEFAULT], SPLIT],
  ["but not against its scheme", [[WEB, edge(PUBLIC_SCHEME, CLASS)]], [OUTSIDE]],
  ["and another sort of load balancer tells by its name", [[ingress("shop/web", [HOST], lb(LB1))]], [alias("shop", LB1), alias("private shop", LB1)], [], SPLIT],
]));
