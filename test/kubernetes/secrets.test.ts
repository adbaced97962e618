// What comes from a secret stays out of resource names and messages, and nothing else is made secret.
import { describe, expect, test } from "vitest";
import { UNKNOWN } from "../../provider/dns/unknown";
import { customKind } from "../../provider/kubernetes/kinds/custom";
import { a, derive, EVERY_KIND, table, withSecrets } from "./derive";
import {
  dnsAnnotation,
  ED,
  gateway,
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

const [HOST, IP] = ["www.example.com", "192.0.2.1"];
const web = (annotations = {}) => service("web", { hostname: HOST, ...annotations });
const annotation = (key) => `metadata annotations ${ED}${key}`;
const entry = object("dns.gardener.cloud/v1alpha1", "DNSEntry", "e", {}, { dnsName: HOST, targets: [IP], ttl: 60 });
const openShift = (spec) =>
  object("route.openshift.io/v1", "Route", "r", { target: IP }, spec, { ingress: [{ host: HOST }] });
const adding = dnsAnnotation("more", { apiVersion: "v1", kind: "Service", name: "web" }, { [`${ED}ttl`]: "60" });
const nodePort = service("web", { hostname: HOST }, {}, { type: "NodePort" });
const mapped = (map) => ({ mapHostnames: (one) => [`${map(one)}.example.com`] });
const LABELLED = { ...web(), metadata: { ...web().metadata, labels: { team: "red", tier: "front" } } };

// prettier-ignore
test.each([
  ["nothing", "nothing", [withSecrets(web())]],
  ["the whole object", "name and values", [withSecrets(web(), "")]],
  ["all annotations", "name and values", [withSecrets(web(), "metadata annotations")]],
  ["the hostname annotation", "name and values", [withSecrets(web({ ttl: "60" }), annotation("hostname"), "metadata labels")]],
  ["a set identifier", "name and values", [withSecrets(web({ "set-identifier": "x", "aws-weight": "1" }), annotation("set-identifier"), annotation("aws-weight"))]],
  ["a TTL", "values", [withSecrets(web({ ttl: "60" }), annotation("ttl"))]],
  ["another tool's annotation", "nothing", [withSecrets(web({ "example.org/token": "x" }), "metadata annotations example.org/token")]],
  ["a part of the status", "values", [withSecrets(web(), "status loadBalancer ingress")]],
  ["a Service's spec", "values", [withSecrets(web(), "spec")]],
  ["a part that is not there", "nothing", [withSecrets(entry, "status")]],
  ["an Ingress's rules", "name and values", [withSecrets(ingress("i", [HOST]), "spec rules")]],
  ["an Ingress's class", "values", [withSecrets(ingress("i", [HOST]), "spec ingressClassName")]],
  ["a DNSEntry's name", "name and values", [withSecrets(entry, "spec dnsName")]],
  ["a DNSEntry's targets", "values", [withSecrets(entry, "spec targets")]],
  ["a Route's host", "name and values", [withSecrets(openShift({ host: HOST }), "spec host")]],
  ["the status of a Route with a host", "values", [withSecrets(openShift({ host: HOST }), "status")]],
  ["the status that gives a Route its host", "name and values", [withSecrets(openShift({}), "status")]],
  ["a Gateway's address", "values", [withSecrets(gateway(), "status"), route([HOST])]],
  ["a Gateway's listeners", "name and values", [withSecrets(gateway([{ hostname: HOST }]), "spec listeners"), route()]],
  ["one of two Gateways", "values", [gateway(), withSecrets(gateway([{}], { name: "other" }), "status"), route([HOST], { parentRefs: [{ name: "gw" }, { name: "other" }] })]],
  ["the address of an Istio Gateway's Service", "values", [withSecrets(istioService(), "status"), istioGateway("gw", ["*"]), virtualService("v", [HOST])]],
  ["the address of an Istio Gateway's Ingress", "values", [withSecrets(ingress("i", []), "status"), istioGateway("gw", [HOST], { ingress: "i" })]],
  ["the address of one Node", "values", [node("one", "10.0.0.1", IP), withSecrets(node("two", "10.0.0.2", "192.0.2.2"), "status"), nodePort]],
  ["a DNSAnnotation", "name and values", [web(), withSecrets(adding, "spec")]],
  ["nothing of a DNSAnnotation", "nothing", [web(), adding]],
  ["a rival that loses", "values", [web(), withSecrets(ingress("i", [HOST]), "status")]],
  ["a value of the component's", "values", [web()], { secretValues: true }],
  ["the component's set identifier", "name and values", [web()], { secretNames: true }],
  ["a label that `mapHostnames` reads", "name and values", [withSecrets(LABELLED, "metadata labels team", "metadata labels x")], mapped(({ metadata }) => metadata.labels.team)],
  ["a label that it does not read", "nothing", [withSecrets(LABELLED, "metadata labels team")], mapped(({ metadata }) => metadata.labels.tier)],
  ["a listener's name that it is given", "name and values", [withSecrets(gateway([{ hostname: "*.example.com" }]), "spec listeners"), route()],
    { mapHostnames: (_, found) => found.map((name) => name.replace("*", "new")) }],
])("where %s is secret, a record hides %s", (_, hidden, objects, options = {}) => {
  const { children } = derive(objects, { ...EVERY_KIND, ...options });
  expect(children.map(({ secretName, secret }) => ({ secretName, secret }))).toEqual([
    { secretName: hidden === "name and values", secret: hidden !== "nothing" },
  ]);
});

test.each([
  ["its spec", "spec", { secretName: true, secret: true }],
  ["its status", "status", { secretName: false, secret: true }],
])("a custom kind's record is as secret as what its functions read of %s", (_, path, secrecy) => {
  const described = { apiVersion: "example.org/v1", kind: "Site" };
  const kind = customKind({ ...described, hostnames: ({ spec }) => [spec.host], targets: ({ status }) => [status.ip] });
  const manifest = { ...described, metadata: { name: "s" }, spec: { host: HOST }, status: { ip: IP } };
  const site = { ...withSecrets(web(), path), secretValues: false, kind, manifest };
  expect(derive([site], { kinds: [kind] }).children).toMatchObject([secrecy]);
});

test.each([
  ["no secret", "shop/web", [], "Service shop/web", "shop"],
  ["a secret name", "shop/web", ["metadata name"], "Service objects[0]", "shop"],
  ["a secret namespace", "shop/web", ["metadata namespace"], "Service objects[0]", undefined],
  ["an unknown namespace", [UNKNOWN, "web"], [], "Service objects[0]", undefined],
])("messages and state name an object with %s", (_, name, secrets, label, namespace) => {
  expect(withSecrets(service(name, {}), ...secrets)).toMatchObject({ label, namespace });
});

const BAD = web({ ttl: "hunter2" });
const leaving = (reason) => ({ filter: reason });

// prettier-ignore
describe("a warning", () => table([
  ["shows the value at fault", [BAD], ["www held"], [/^www.example.com of .* Found "hunter2"\.$/]],
  ["leaves out a secret one", [withSecrets(BAD, annotation("ttl"))], ["www held"], [/^www.example.com of .*"1m30s"\.$/]],
  ["leaves out any, if the component has secret settings", [BAD], ["www held"], [/"1m30s"\.$/], { secretValues: true }],
  ["hides a secret hostname", [withSecrets(BAD, annotation("hostname"))], ["www held"], [/^\[secret\] of Service default\/web: /]],
  ["hides what any one of its sources keeps secret", [withSecrets(web(), annotation("hostname")), service("b", { hostname: HOST }, lb(IP))], ["www held"], [/^\[secret\] of .*set identifier\.$/]],
  ["about a whole object names no host", [withSecrets(web({ other: "x" }), annotation("hostname"))], [a("www", "192.0.2.10")], [/^Service default\/web: /]],
  ["leaves out the reason that `filter` made of a secret label", [withSecrets(LABELLED, "metadata labels")], [],
    [/^www.example.com of Service default\/web: `filter` leaves it out\.$/], leaving(({ labels }) => labels.team)],
  ["hides a name from a secret listener that `filter` leaves out", [withSecrets(gateway([{ hostname: HOST }]), "spec"), route()], [],
    [/^\[secret\] of HTTPRoute default\/r: `filter` leaves it out\.$/], leaving(({ hostname }) => hostname)],
]));

test("an error from a function that has read a secret is not repeated", () => {
  const mapHostnames = ({ metadata }) => JSON.parse(metadata.labels.team);
  expect(() => derive([withSecrets(LABELLED, "metadata labels")], { mapHostnames })).toThrow(/It threw: \[secret\]$/);
});
