// Times the derivation of records from Kubernetes objects, with no engine and no network. It fails past its budget:
//
//   npx tsc --build && npx tsx scripts/bench-derivation.ts
import type { DeriveOptions, Manifest } from "../provider/kubernetes/derive";
import { built } from "./bench/built";

const { derive } = built<typeof import("../provider/kubernetes/derive")>("kubernetes/derive");
const { KINDS } = built<typeof import("../provider/kubernetes/kinds")>("kubernetes/kinds");
const { customKind } = built<typeof import("../provider/kubernetes/kinds/custom")>("kubernetes/kinds/custom");
const { parseSelector } =
  built<typeof import("../provider/kubernetes/objects/selector")>("kubernetes/objects/selector");
const { messagesOf } = built<typeof import("../provider/kubernetes/warning")>("kubernetes/warning");

const SIZES = [2000, 10_000];
const RUNS = 3;
const BUDGET = { objects: 10_000, milliseconds: 1500 };

const SITE = { apiVersion: "acme.example/v1", kind: "Site" };
const OPTIONS: DeriveOptions = {
  zones: [{ id: "ZBENCH", name: "example.com", private: false }],
  kinds: [...KINDS.filter((kind) => kind.hosts), customKind({ ...SITE, hostnames: ({ spec }) => [spec.domain] })],
  annotationFilter: parseSelector("dns/skip notin (true)"),
  gateways: { labelSelector: parseSelector("!internal") },
  filter: ({ namespace }) => namespace !== "sandbox",
  mapHostnames: (_, found) => found,
  defaultTargets: ["edge.example.net"],
};

/** One object of each sort. Those that refer to others refer to those of their own batch. */
function batch(index: number, hostOf: (label: string) => string): Manifest[] {
  const name = `batch-${index}`;
  const host = (label: string): string => hostOf(`${label}-${index}`);
  const object = (apiVersion: string, kind: string, spec: object, status?: object): Manifest => {
    const metadata = {
      name,
      annotations: apiVersion.includes("dns") ? {} : { "external-dns.kubernetes.io/ttl": "1m" },
    };
    return { apiVersion, kind, ...{ metadata, spec, status } };
  };
  const gatewayApi = "gateway.networking.k8s.io/v1";
  const ip = `192.0.2.${index % 250}`;
  const entries = [{ hostname: `lb-${index}.us-east-1.elb.amazonaws.com` }];
  const balanced = { loadBalancer: { ingress: entries } };
  const selector = { app: "istio", instance: name };
  const listeners = [{ protocol: "HTTPS" }];
  const route = (kind: string, parentRef: object): Manifest =>
    object(
      gatewayApi,
      kind,
      { hostnames: [host(kind)], parentRefs: [parentRef] },
      { parents: [{ parentRef, conditions: [{ type: "Accepted", status: "True" }] }] },
    );
  return [
    object("v1", "Service", { type: "LoadBalancer", selector }, balanced),
    object("dns.gardener.cloud/v1alpha1", "DNSAnnotation", {
      resourceRef: { apiVersion: "v1", kind: "Service", name },
      annotations: { "dns.gardener.cloud/dnsnames": host("service") },
    }),
    object("networking.k8s.io/v1", "Ingress", { rules: [{ host: host("ingress") }] }, balanced),
    object(
      gatewayApi,
      "Gateway",
      { listeners, allowedListeners: { namespaces: { from: "Same" } } },
      { addresses: [{ value: ip }] },
    ),
    object(gatewayApi, "ListenerSet", { listeners, parentRef: { name } }),
    route("HTTPRoute", { name }),
    route("GRPCRoute", { name, kind: "ListenerSet" }),
    object("externaldns.k8s.io/v1alpha1", "DNSEndpoint", {
      endpoints: [{ dnsName: host("endpoint"), recordType: "A", targets: [ip] }],
    }),
    object("networking.istio.io/v1", "Gateway", { selector, servers: [{ hosts: ["*", host("mesh")] }] }),
    object("networking.istio.io/v1", "VirtualService", { hosts: [host("virtual")], gateways: [name] }),
    object("traefik.io/v1alpha1", "IngressRoute", {
      routes: [{ match: `Host(\`${host("traefik")}\`) && Path(\`/\`)` }],
    }),
    object("projectcontour.io/v1", "HTTPProxy", { virtualhost: { fqdn: host("contour") } }, balanced),
    object("zalando.org/v1", "RouteGroup", { hosts: [host("skipper")] }, { loadBalancer: { routeGroup: entries } }),
    object(SITE.apiVersion, SITE.kind, { domain: host("site") }),
  ];
}

function run(objects: readonly Manifest[]): { records: number; warnings: number } {
  const { records, warnings } = derive(objects, OPTIONS);
  return { records: records.length, warnings: messagesOf(warnings).length };
}

function measure(hosts: string, size: number, hostOf: (label: string) => string): object {
  const batches = Math.ceil(size / batch(0, hostOf).length);
  const objects = Array.from({ length: batches }, (_, index) => batch(index, hostOf))
    .flat()
    .slice(0, size);
  const result = run(objects);
  const times = Array.from({ length: RUNS }, () => {
    // CPU time, so that other work on the machine does not count.
    const start = process.cpuUsage();
    run(objects);
    const { user, system } = process.cpuUsage(start);
    return Math.round((user + system) / 1000);
  });
  const median = times.sort((a, b) => a - b)[Math.floor(RUNS / 2)] ?? 0;
  if (size === BUDGET.objects && median > BUDGET.milliseconds) {
    console.error(`${size} objects took ${median} ms of CPU, which is over the budget of ${BUDGET.milliseconds} ms.`);
    process.exitCode = 1;
  }
  return { hosts, objects: size, ...result, "median CPU ms": median };
}

console.table([
  ...SIZES.map((size) => measure("distinct", size, (label) => `${label}.example.com`)),
  ...SIZES.map((size) => measure("all the same", size, () => "www.example.com")),
]);
