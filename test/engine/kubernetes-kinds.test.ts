// The kinds of the proxies, the filters and the callbacks, through the engine and from a real API server.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { checkout, launch } from "../../scripts/toolchain";
import {
  dnsAnnotation,
  httpProxy,
  ingress,
  istioGateway,
  istioService,
  lb,
  LB1,
  object,
  routeGroup,
  service,
  traefikRoute,
  virtualService,
} from "../kubernetes/manifests";
import { apiServerPrograms, scenario, scratchFolder, startApiServer, succeeded } from "../support";
import { aliasLines, code } from "./kubernetes-programs";

const GATEWAY_API = "gateway.networking.k8s.io/v1";
const PORTS = { ports: [{ port: 443 }] };
const TARGET = { target: "192.0.2.40" };
const parentRef = { kind: "ListenerSet", name: "team" };
const accepted = { parents: [{ parentRef, conditions: [{ type: "Accepted", status: "True" }] }] };

// prettier-ignore
const OBJECTS = [
  istioService("istio", undefined, PORTS),
  istioGateway("gw", ["*.mesh.example.com"]),
  virtualService("shop", ["shop.mesh.example.com"]),
  traefikRoute("web", "Host(`a.example.com`) || Host(`b.example.com`)", TARGET),
  traefikRoute("tcp", "HostSNI(`tcp.example.com`)", {}, "IngressRouteTCP"),
  traefikRoute("udp", undefined, { hostname: "udp.example.com", ...TARGET }, "IngressRouteUDP"),
  { ...traefikRoute("old", "Host(`old.example.com`)", TARGET), apiVersion: "traefik.containo.us/v1alpha1" },
  traefikRoute("skipped", "Host(`skipped.example.com`)", { "dns/skip": "true" }),
  traefikRoute("sandbox", "Host(`sandbox.example.com`)"),
  httpProxy("contour", "contour.example.com", lb(LB1)),
  routeGroup("skipper", ["skipper.example.com"], { routeGroup: [{ ip: "192.0.2.50" }] }),
  service("plain", {}, lb("192.0.2.60"), PORTS),
  dnsAnnotation("plain", { apiVersion: "v1", kind: "Service", name: "plain" }, { "dns.gardener.cloud/dnsnames": "gardener.example.com" }),
  object(GATEWAY_API, "Gateway", "gw", {}, { allowedListeners: { namespaces: { from: "Same" } } }, { addresses: [{ value: "192.0.2.70" }] }),
  object(GATEWAY_API, "ListenerSet", "team", {}, { parentRef: { name: "gw" }, listeners: [{ protocol: "HTTPS", hostname: "team.example.com" }] }),
  object(GATEWAY_API, "HTTPRoute", "team", {}, { parentRefs: [parentRef] }, accepted),
  object("acme.example/v1", "Site", "site", {}, { domain: "site.example.com" }, { address: "192.0.2.80" }),
];

const OF_THE_ROUTE = ["team.example.com A 192.0.2.70"];
const ZONE = [
  ...OF_THE_ROUTE,
  ...["*.mesh", "shop.mesh"].map((name) => `${name}.example.com A 192.0.2.10`),
  ...["a", "b", "udp", "old"].map((name) => `${name}.example.com A 192.0.2.40`),
  "tcp.example.com A 192.0.2.41",
  ...aliasLines("contour.example.com", LB1),
  "skipper.example.com A 192.0.2.50",
  ...["gardener", "plain"].map((name) => `${name}.example.com A 192.0.2.60`),
  "site.example.com A 192.0.2.80",
];

const program = (sources: string, more = "") => `
  new KubernetesDns("edge", {
    zones: ["example.com"],
    ${sources},
    strict: true,
    kinds: ["Service", "HTTPRoute", "Gateway.networking.istio.io", "VirtualService.networking.istio.io", "IngressRoute",
      "IngressRouteTCP.traefik.io", "IngressRouteUDP.traefik.io", "HTTPProxy.projectcontour.io", "RouteGroup.zalando.org",
      "DNSAnnotation.dns.gardener.cloud"],
    customKinds: [{ apiVersion: "acme.example/v1", kind: "Site", hostnames: (o) => [o.spec.domain], targets: (o) => [o.status.address] }],
    annotationFilter: pulumi.output("dns/skip notin (true)"),
    gateways: { names: ["gw"] },
    filter: ({ name }) => name !== "sandbox",
    mapHostnames: ({ kind, metadata }, found) => kind === "Service" && found.length > 0 ? [...found, metadata.name + ".example.com"] : found,
    defaultTargets: ["192.0.2.41"],
    ${more}
  });`;

const bin = await apiServerPrograms();

test.skipIf(bin === undefined)("every kind gives the same records, discovered or passed in", async () => {
  const cluster = await startApiServer(bin!);
  const custom = OBJECTS.filter(({ apiVersion }) => apiVersion !== "v1");
  await cluster.install(...new Map(custom.map((one) => [one.apiVersion + one.kind, one])).values());
  await cluster.create(...OBJECTS);
  const discover = `discover: { kubeconfig: ${code(cluster.kubeconfigFile())} }`;
  const objects = `objects: ${code(OBJECTS)}`;
  await scenario({
    steps: [
      {
        title: "with no kinds",
        program: `new KubernetesDns("edge", { zones: ["example.com"], ${discover} });`,
        output: /tcp\.example\.com of IngressRouteTCP.*no address of its own/,
        zone: ZONE.filter((line) => !/^(tcp|plain|site)\./.test(line)),
        settles: false,
      },
      { title: "discovered", program: program(discover), zone: ZONE, settles: false },
      {
        title: "a callback that throws",
        program: program(
          objects,
          `filter: ({ name }) => { if (name === "skipper") throw new Error("oops"); return false; }`,
        ),
        fails: /`filter` failed for RouteGroup.zalando.org default\/skipper.*oops/,
      },
      { title: "passed in", program: program(objects) },
    ],
  });
});

test("npm start reads every built-in kind in a dump", async () => {
  const file = join(scratchFolder(), "dump.yaml");
  writeFileSync(file, stringify(OBJECTS));
  const { stdout } = succeeded(
    await launch("npm", ["start", "--silent", "--", file], { cwd: checkout, env: process.env }),
  );
  const names = [...stdout.matchAll(/^(\S+)\.example\.com +A /gm)].map(([, name]) => name);
  expect(names.sort()).toEqual("*.mesh a b contour gardener old shop.mesh skipper team udp".split(" "));
  expect(stdout).toMatch(/tcp\.example\.com of IngressRouteTCP.*no address of its own/);
});

test("a name that only a missing object gave stays until its route goes", () => {
  const without = (...kinds: string[]) =>
    `new KubernetesDns("edge", { zones: ["example.com"], objects: ${code(OBJECTS.filter(({ apiVersion, kind }) => apiVersion === GATEWAY_API && !kinds.includes(kind)))} });`;
  return scenario({
    steps: [
      { program: without(), zone: OF_THE_ROUTE, settles: false },
      { program: without("ListenerSet"), output: "cannot be told", settles: false },
      { program: without("ListenerSet", "HTTPRoute"), zone: [], settles: false },
    ],
  });
});

const ALIASES = Array.from({ length: 40 }, (_, index) => `a${index}.example.com`);

test("forty aliases come after their target and go before it, at --parallel 8", () => {
  const objects = [
    service("z", { hostname: "z.example.com" }),
    ...ALIASES.map((hostname, index) => service(`a${index}`, { hostname, alias: "true", target: "z.example.com" })),
  ];
  return scenario({
    steps: [
      {
        program: `new KubernetesDns("edge", { zones: ["example.com"], strict: true, objects: ${code(objects)} });`,
        flags: ["--parallel", "8"],
        zone: ["z.example.com A 192.0.2.10", ...ALIASES.map((name) => `${name} A alias z.example.com`)],
        settles: false,
        async after({ stack }) {
          const { resources } = (await stack.state()).deployment;
          const dependent = resources.filter(({ dependencies = [] }) =>
            dependencies.some((urn) => urn.includes("/z.example.com/")),
          );
          expect(dependent).toHaveLength(ALIASES.length);
        },
      },
    ],
  });
});

test("siblings share a host, a routed one takes over with no gap, and a held one is drained", () => {
  const withWeb = (annotations) =>
    `new KubernetesDns("edge", { zones: ["example.com"], objects: ${code([
      ingress("web", ["shop.example.com"], lb("192.0.2.10"), annotations),
      ingress("solver", ["shop.example.com"], lb("192.0.2.10")),
    ])} });`;
  const blue = (weight: string) => ({ target: "edge.example.net", "set-identifier": "blue", "aws-weight": weight });
  const line = "shop.example.com CNAME edge.example.net";
  return scenario({
    steps: [
      { program: withWeb({ target: "edge.example.net" }), zone: [line], settles: false },
      { program: withWeb(blue("5")), zone: [`${line} [id=blue weight=5]`], settles: false },
      {
        program: withWeb({ ...blue("0"), ttl: "soon" }),
        output: "ttl is malformed",
        zone: [`${line} [id=blue weight=0]`],
      },
    ],
  });
});

test("adopting only what external-dns marks leaves a record that points at a CDN", () => {
  const objects = ["a", "www"].map((name) => ingress(name, [`${name}.example.com`], lb("192.0.2.10")));
  const [marker, cdn] = [
    'a-a.example.com TXT "heritage=external-dns,external-dns/owner=prod"',
    "www.example.com CNAME cdn.example.net",
  ];
  return scenario({
    zones: [{ name: "example.com", records: ["a.example.com A 192.0.2.9", marker, cdn] }],
    steps: [
      {
        program: `new KubernetesDns("edge", { zones: ["example.com"], objects: ${code(objects)}, adopt: { from: "prod", unmarked: false } });`,
        output: /warning: .*www\.example\.com/,
        zone: ["a.example.com A 192.0.2.10", cdn],
        settles: false,
      },
    ],
    afterDestroy: [cdn],
  });
});
