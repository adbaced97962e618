import { describe, expect, test } from "vitest";
import { UNKNOWN } from "../../provider/dns/unknown";
import { DEFAULT_KINDS, kindsCalled, kindWithId } from "../../provider/kubernetes/kinds";
import { customKind } from "../../provider/kubernetes/kinds/custom";
import { parseSelector, selects } from "../../provider/kubernetes/objects/selector";
import { kubeObject } from "../../provider/kubernetes/objects/source";
import { a, cname, derive, reading, table } from "./derive";
import { endpoints, ingress, lb, object, service } from "./manifests";

const IP = "192.0.2.20";
const web = (name: string, annotations = {}, status = lb(IP)) =>
  ingress(name, [`${name.replace(/.*\//, "")}.example.com`], status, annotations);
const INCOMPLETE = /not known yet/;

describe("a selector", () => {
  const map = { a: "x", "example.com/b": "", flag: true };
  test.each([
    ...["a=x", "a == x", "a!=y", "z!=y", "a in (x,y)", "a in(y , x)", "a notin (y)", "z notin (y)", "a", "!z"].map(
      (text) => [text, true],
    ),
    ...["example.com/b", "example.com/b=", "flag=true", "a in (x,y),!z, flag", "!constructor"].map((text) => [
      text,
      true,
    ]),
    ...["a=y", "a=X", "a!=x", "a in (y)", "z in (x)", "a notin (x,y)", "z", "!a", "a=x,z", "z="].map((text) => [
      text,
      false,
    ]),
  ])("%s is %s", (text, verdict) => expect(selects(parseSelector(text), map)).toBe(verdict));

  test.each(["", "a,", "a in x", "a in (x", "a not in (x)", 'a="x"', "a: x", "a=x b=y", "a=x=y", "!a=x", "a>1"])(
    "%j is refused with the fix",
    (text) => expect(() => parseSelector(text)).toThrow(/is not a requirement. Write a=b/),
  );
});

const only = (text: string) => ({ annotationFilter: parseSelector(text) });

// prettier-ignore
describe("annotationFilter", () => table([
  ["one object opts out", [web("a"), web("b", { "dns/skip": "true", ttl: "x", typo: "x" })], [a("a", IP)], [], only("dns/skip notin (true)")],
  ["objects opt in, whatever their kind", [web("a", { "dns/on": "" }), web("b"), service("c", { hostname: "c.example.com" }), endpoints("d", { dnsName: "d.example.com", recordType: "A", targets: [IP] })], [a("a", IP)], [], only("dns/on")],
  ["an unknown value", [web("a", { "dns/skip": UNKNOWN })], [], [INCOMPLETE], only("dns/skip=false")],
  ["an unknown value that decides nothing", [web("a", { "dns/skip": UNKNOWN })], [], [], only("dns/skip=false,other")],
]));

const ownDomain = ({ hostname, namespace }) => hostname.startsWith(namespace) || `${namespace} may not use it.`;

// prettier-ignore
describe("filter", () => table([
  ["false is quiet, about the object too", [web("a"), web("b", { typo: "x" }, {})], [a("a", IP)], [], { filter: ({ name }) => name === "a" }],
  ["a string is a warning", [web("shop/shop"), web("evil/bank")], [a("shop", IP)], [/^bank.example.com of Ingress evil\/bank: `filter` leaves it out: evil may not use it.$/], { filter: ownDomain }],
  ["a host that is left out is no rival", [web("shop/shop"), web("evil/shop", {}, lb("192.0.2.66"))], [a("shop", IP)], [/evil may not/], { filter: ownDomain }],
  ["it gets canonical names", [ingress("i", ["A.Example.com."])], [a("a", IP)], [], { filter: ({ hostname }) => hostname === "a.example.com" }],
  ["it is not asked outside domains", [ingress("i", ["a.example.org"])], [], [], { filter: () => "no", domains: { include: ["example.com"] } }],
  ["it covers hosts that get only a warning", [service("s", { hostname: "db.example.com" }, {}, { clusterIP: "None" })], [], [], { filter: () => false }],
  ["it reads an unknown", [web("a", { "dns/on": UNKNOWN })], [], [INCOMPLETE], { filter: ({ annotations }) => annotations["dns/on"] === "yes" }],
  ["it reads past an unknown", [web("a", { "dns/on": UNKNOWN }, UNKNOWN)], ["a unknown"], [], { filter: ({ kind, labels }) => kind === "Ingress" && !labels.skip }],
]));

const template = ({ metadata }) => [`${metadata.name}.${metadata.namespace}.example.com`];

// prettier-ignore
describe("mapHostnames", () => table([
  ["names a Service that has none", [service("shop/api", {})], [a("api.shop", "192.0.2.10")], [], { mapHostnames: template }],
  ["replaces names", [web("a", { ttl: "60" })], [a("a.default", IP, 60)], [], { mapHostnames: template }],
  ["adds to them", [web("a")], [a("a.default", IP), a("a", IP)], [], { mapHostnames: (source, found) => [...found, ...template(source)] }],
  ["can ignore the annotation", [web("a", { hostname: "b.example.com" })], [a("a", IP)], [], { mapHostnames: (_, __, inSpec) => inSpec }],
  ["keeps what a name had", [service("s", { "internal-hostname": "in.example.com" }, lb(IP), { clusterIP: "192.0.2.9" })], [a("in", "192.0.2.9")], [], { mapHostnames: (_, found) => found }],
  ["comes before filter", [web("a")], [], [], { mapHostnames: template, filter: ({ hostname }) => hostname === "a.example.com" }],
  ["leaves spelled-out records alone", [endpoints("d", { dnsName: "d.example.com", recordType: "A", targets: [IP] })], [a("d", IP)], [], { mapHostnames: template }],
  ["a malformed name", [web("a")], [], [/^a b of Ingress default\/a: The hostname is malformed/], { mapHostnames: () => ["a b"] }],
  ["an unknown status", [web("a", {}, UNKNOWN)], ["a.default unknown"], [], { mapHostnames: template }],
  ["an unknown name", [service(UNKNOWN, {})], [], [INCOMPLETE], { mapHostnames: template }],
  ["an unknown that makes it throw", [{ ...service("s", {}), spec: UNKNOWN }], [], [INCOMPLETE], { mapHostnames: ({ spec }) => [spec.externalName] }],
  ["changes to its argument have no effect", [web("a")], [a("a", IP)], [], { mapHostnames: (source, found) => { source.status.loadBalancer.ingress.pop(); return found; } }],
]));

const fail = () => {
  throw new TypeError("oops");
};

test.each([
  [{ filter: fail }, /^`filter` failed for Ingress shop\/a, so no record was changed or deleted. It threw: oops$/],
  [{ filter: () => undefined }, /`filter` failed for Ingress shop\/a.*must return true, false or a string/],
  [{ filter: async () => true }, /`filter` failed.*not as a promise/],
  [{ mapHostnames: fail }, /`mapHostnames` failed for Ingress shop\/a.*oops/],
  [{ mapHostnames: () => "a.example.com" }, /`mapHostnames` failed.*must return a list of strings/],
  [{ mapHostnames: () => [undefined] }, /`mapHostnames` failed.*must return a list of strings/],
])("a callback that goes wrong fails, naming the object: %#", (options, message) =>
  expect(() => derive([web("shop/a")], options)).toThrow(message),
);

describe("a callback that reads a secret", () => {
  const source = service("s", { "x/team": "hush", "x/open": "open" });
  const objects = [kubeObject(kindWithId("Service"), source, "s", [["metadata", "annotations", "x/team"]])];
  const from = (key: string) => ({ mapHostnames: ({ metadata }) => [`${metadata.annotations[key]}.example.com`] });

  test("gives a secret name, and only then", () => {
    expect(derive(objects, from("x/team")).children).toMatchObject([{ secretName: true, secret: true }]);
    expect(derive(objects, from("x/open")).children).toMatchObject([{ secretName: false, secret: false }]);
  });

  test("keeps it out of its warning and its error", () => {
    const { warnings } = derive(objects, { ...from("x/team"), filter: ({ hostname }) => hostname });
    expect(warnings).toEqual(["[secret] of Service default/s: `filter` leaves it out."]);
    const mapHostnames = ({ metadata }) => JSON.parse(metadata.annotations["x/team"]);
    expect(() => derive(objects, { mapHostnames })).toThrow(/It threw: \[secret\]$/);
  });
});

const DEFAULTS = { defaultTargets: ["edge.example.net"] };
const inside = (spec) => service("s", { hostname: "s.example.com" }, {}, spec);

// prettier-ignore
describe("defaultTargets", () => table([
  ["a ClusterIP Service", [inside({ type: "ClusterIP" })], [cname("s", "edge.example.net")], [], DEFAULTS],
  ["a headless one", [inside({ type: "ClusterIP", clusterIP: "None" })], [cname("s", "edge.example.net")], [], DEFAULTS],
  ["a DNSEndpoint with none", [endpoints("d", { dnsName: "d.example.com", recordType: "CNAME" }, { dnsName: "t.example.com", recordType: "TXT" })], [cname("d", "edge.example.net"), "t held TXT"], [/no targets/], DEFAULTS],
  ["never one that is pending", [inside({}), web("a", {}, {})], ["a pending", "s pending"], [/no address yet/, /no address yet/], DEFAULTS],
  ["never in place of an address", [web("a")], [a("a", IP)], [], DEFAULTS],
  ["unknown ones", [inside({ type: "ClusterIP" })], ["s unknown"], [], { defaultTargets: UNKNOWN }],
]));

describe("kinds", () => {
  table([
    [
      "others are not read",
      [web("a"), service("s", { hostname: "s.example.com" })],
      [a("a", IP)],
      [],
      reading("Ingress"),
    ],
  ]);

  test.each([
    ["ingress.networking.k8s.io", ["Ingress"]],
    ["Gateway", ["Gateway"]],
    ["Gateway.networking.istio.io", ["Gateway.networking.istio.io"]],
    ["VirtualService", ["VirtualService.networking.istio.io"]],
    ["IngressRoute", ["IngressRoute.traefik.io", "IngressRoute.traefik.containo.us"]],
  ])("%s is understood", (text, ids) => expect(kindsCalled(text).map(({ id }) => id)).toEqual(ids));

  test.each([
    ["Ingres", "Write one of: Ingress. "],
    ["httpproxies", "Write one of: HTTPProxy.projectcontour.io. "],
    ["VirtualService.istio.io", "Write one of: VirtualService.networking.istio.io. "],
    ["Pod", "Write one of: Service, Ingress, "],
  ])("%s is refused with the fix", (text, fix) => expect(() => kindsCalled(text)).toThrow(fix));
});

const mapping = (spec, status?, annotations = {}) => object("acme.example/v1", "Site", "m", annotations, spec, status);
const SITE = { apiVersion: "acme.example/v1", kind: "Site", hostnames: ({ spec }) => [spec.domain] };
const custom = (more = {}) => ({ kinds: [...DEFAULT_KINDS, customKind({ ...SITE, ...more })] });
const ADDRESSED = custom({ targets: ({ status }) => [status.address] });
const DOMAIN = { domain: "m.example.com" };

// prettier-ignore
describe("customKinds", () => table([
  ["names and targets", [mapping(DOMAIN, { address: IP }, { ttl: "60", hostname: "n.example.com" })], [a("m", IP, 60), a("n", IP, 60)], [], ADDRESSED],
  ["no status yet is pending", [mapping(DOMAIN)], ["m pending"], [/^m.example.com of Site.acme.example default\/m: It has no address yet/], { ...ADDRESSED, ...DEFAULTS }],
  ["an unknown status", [mapping(DOMAIN, UNKNOWN)], ["m unknown"], [], ADDRESSED],
  ["an unknown spec", [mapping(UNKNOWN)], [], [INCOMPLETE], ADDRESSED],
  ["a target annotation", [mapping(DOMAIN, { address: IP }, { target: "x.example.net" })], [cname("m", "x.example.net")], [], ADDRESSED],
  ["no targets function", [mapping(DOMAIN)], ["m held"], [/no address of its own.*defaultTargets/], custom()],
  ["defaultTargets", [mapping(DOMAIN)], [cname("m", "edge.example.net")], [], { ...custom(), ...DEFAULTS }],
  ["the same name in another group", [{ ...mapping(DOMAIN), apiVersion: "other.example/v1" }], [], [], ADDRESSED],
]));

test("a custom kind's function that finds no name fails, naming the object", () =>
  expect(() => derive([mapping({})], ADDRESSED)).toThrow(
    /`customKinds.hostnames` failed for Site.acme.example default\/m/,
  ));
