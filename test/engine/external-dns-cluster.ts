// A cluster with every kind that both external-dns and KubernetesDns read. Each object is named after its host.
import { endpoints, ingress, lb, LB1, LB2, object, service } from "../kubernetes/manifests";
import type { ApiServer } from "../support";
import { served } from "./external-dns";

const GATEWAY_API = "gateway.networking.k8s.io";
const ISTIO = "networking.istio.io/v1";
const TRAEFIK = "traefik.io/v1alpha1";
const ACCEPTED = { conditions: [{ type: "Accepted", status: "True" }] };

const host = (path: string) => `${path.split("/").at(-1)}.example.com`;
const labelled = (labels: object, manifest) => ({ ...manifest, metadata: { ...manifest.metadata, labels } });
const chosen = (manifest) => labelled({ team: "a" }, manifest);
const named = (path: string, annotations = {}, status?: unknown, spec = {}) =>
  service(path, { hostname: host(path), ...annotations }, status, spec);
const ruled = (path: string, status?: unknown, annotations = {}, spec = {}) =>
  ingress(path, [host(path)], status, annotations, spec);
const routed = (name: string, id: string, annotations: object) =>
  service(`${name}-${id}`, { hostname: host(name), "set-identifier": id, ...annotations });

const SERVICES = [
  chosen(named("address", { ttl: "1m" }, lb("192.0.2.1", "192.0.2.2", "2001:db8::1"))),
  named("shop/balancer", { "example.com/dns": "on" }, lb(LB1)),
  named("elsewhere", {}, lb("lb.example.net")),
  named("targeted", { target: "192.0.2.3" }),
  named("unhealthy", { "aws-evaluate-target-health": "false" }, lb(LB2)),
  named("cdn", { target: "d111.cloudfront.net", "aws-evaluate-target-health": "false" }),
  named("external", {}, null, { type: "ExternalName", externalName: "db.example.net" }),
  named("nodeport", {}, null, { type: "NodePort" }),
  named("foreign", { controller: "another" }),
  named("pending", {}, null),
  service("inner", { "internal-hostname": host("inner") }, null, { type: "ClusterIP" }),
  service("shop/unnamed", {}),
  routed("weighted", "a", { "aws-weight": "1" }),
  routed("weighted", "b", { "aws-weight": "0" }),
  routed("near", "a", { "aws-region": "eu-west-1" }),
  routed("placed", "a", { "aws-geolocation-country-code": "DE" }),
  routed("spare", "a", { "aws-failover": "SECONDARY" }),
  routed("many", "a", { "aws-multi-value-answer": "" }),
  {
    ...object("v1", "Node", "worker", {}),
    status: { addresses: [{ type: "ExternalIP", address: "192.0.2.9" }] },
  },
];

const INGRESSES = [
  chosen(ruled("rule", lb(LB1), { hostname: host("annotated") }, { tls: [{ hosts: [host("tls")] }] })),
  ruled("shop/classed", lb("10.0.0.1"), { "example.com/dns": "on" }, { ingressClassName: "edge" }),
  ruled("legacy", undefined, { "kubernetes.io/ingress.class": "edge" }),
  ruled("defined", undefined, { hostname: host("undefined"), "ingress-hostname-source": "defined-hosts-only" }),
  ingress(
    "several",
    ["example.com", "*.apps.example.com", "lab.example.com", "a.lab.example.com", "a.example.org"],
    lb(LB2),
  ),
  ingress("ruleless", []),
];

const gateway = (path: string, address: string) =>
  object(
    `${GATEWAY_API}/v1`,
    "Gateway",
    path,
    {},
    {
      allowedListeners: { namespaces: { from: "All" } },
      listeners: ["HTTPS", "TLS", "TCP", "UDP"].map((protocol, port) => ({
        name: protocol.toLowerCase(),
        protocol,
        port: port + 1,
        allowedRoutes: { namespaces: { from: "All" } },
      })),
    },
    { addresses: [{ value: address }] },
  );

function route(kind: string, name: string, parent = "default/outer", parentKind = "Gateway") {
  const [namespace, parentName] = parent.split("/");
  const parentRef = { group: GATEWAY_API, kind: parentKind, namespace, name: parentName };
  const hasHostnames = !["TCPRoute", "UDPRoute"].includes(kind);
  return object(
    `${GATEWAY_API}/${["HTTPRoute", "GRPCRoute"].includes(kind) ? "v1" : "v1alpha2"}`,
    kind,
    name,
    hasHostnames ? {} : { hostname: host(name) },
    { parentRefs: [parentRef], hostnames: hasHostnames ? [host(name)] : undefined },
    { parents: [{ parentRef, ...ACCEPTED }] },
  );
}

const ROUTES = [
  chosen(gateway("outer", LB1)),
  gateway("shop/inner", "192.0.2.30"),
  chosen(route("HTTPRoute", "http")),
  route("HTTPRoute", "http-inner", "shop/inner"),
  route("GRPCRoute", "grpc"),
  object(
    `${GATEWAY_API}/v1`,
    "ListenerSet",
    "more",
    {},
    {
      parentRef: { namespace: "shop", name: "inner" },
      listeners: [{ name: "more", protocol: "HTTPS", port: 8443 }],
    },
    { ...ACCEPTED, listeners: [{ name: "more", ...ACCEPTED }] },
  ),
  route("GRPCRoute", "listener-set", "default/more", "ListenerSet"),
  route("TLSRoute", "sni"),
  route("TCPRoute", "tcp"),
  route("UDPRoute", "udp"),
];

const traefik = (kind: string, name: string, match?: string, annotations: object = { target: "192.0.2.50" }) =>
  object(TRAEFIK, kind, name, { ...annotations }, { routes: [{ match }] });
const admitted = { routerCanonicalHostname: "router.example.net", conditions: [{ type: "Admitted", status: "True" }] };

const OTHERS = [
  // Without default targets, external-dns fails on it.
  labelled({ bare: "yes" }, endpoints("bare", { dnsName: host("crd-default"), recordType: "A" })),
  endpoints(
    "records",
    { dnsName: host("crd"), recordType: "A", targets: ["192.0.2.40"], recordTTL: 30 },
    { dnsName: host("crd-alias"), recordType: "CNAME", targets: [LB1] },
    { dnsName: host("crd-text"), recordType: "TXT", targets: ['"hello"'] },
  ),
  object(
    "route.openshift.io/v1",
    "Route",
    "openshift",
    {},
    { host: host("openshift") },
    {
      ingress: [{ host: host("openshift"), ...admitted }],
    },
  ),
  service("istio", {}, lb(LB2), { selector: { istio: "ingress" } }),
  object(
    ISTIO,
    "Gateway",
    "mesh-edge",
    {},
    {
      selector: { istio: "ingress" },
      servers: [{ hosts: [`*/${host("istio")}`, "*.mesh.example.com"] }],
    },
  ),
  object(
    ISTIO,
    "VirtualService",
    "virtual",
    {},
    {
      gateways: ["mesh", "mesh-edge"],
      hosts: ["virtual.mesh.example.com", host("unadmitted")],
    },
  ),
  traefik("IngressRoute", "traefik", `Host(\`${host("traefik")}\`) || Host(\`${host("traefik-too")}\`)`),
  traefik("IngressRoute", "untargeted", `Host(\`${host("untargeted")}\`)`, {}),
  traefik("IngressRouteTCP", "traefik-tcp", `HostSNI(\`${host("traefik-tcp")}\`)`),
  traefik("IngressRouteUDP", "traefik-udp", undefined, { hostname: host("traefik-udp"), target: LB1 }),
  object("projectcontour.io/v1", "HTTPProxy", "contour", {}, { virtualhost: { fqdn: host("contour") } }, lb(LB1)),
  object(
    "zalando.org/v1",
    "RouteGroup",
    "skipper",
    {},
    { hosts: [host("skipper")] },
    {
      loadBalancer: { routeGroup: [{ hostname: LB2 }] },
    },
  ),
];

/** Services on which the two tools are known to disagree. */
const DISPUTED = [
  named("twice", {}, lb("192.0.2.61")),
  service("again", { hostname: host("twice") }, lb("192.0.2.62")),
  named("zero", { ttl: "0" }),
  named("cname", { alias: "false" }, lb(LB1)),
  service("kops", { "dns.alpha.kubernetes.io/external": host("kops") }),
].map((manifest) => labelled({ disputed: "yes" }, manifest));

export async function populate(cluster: ApiServer) {
  const objects = [...SERVICES, ...INGRESSES, ...ROUTES, ...OTHERS, ...DISPUTED];
  const custom = objects.filter(({ apiVersion }) => !["v1", "networking.k8s.io/v1"].includes(apiVersion));
  await cluster.install(
    ...new Map(custom.map(({ apiVersion, kind }) => [apiVersion + kind, { apiVersion, kind }])).values(),
  );
  await cluster.create(object("v1", "Namespace", "shop", {}), ...objects.map(served));
}
