// Tiny Kubernetes objects.
export const ED = "external-dns.alpha.kubernetes.io/";
export const LB1 = "lb1-123.us-east-1.elb.amazonaws.com";
export const LB2 = "lb2-456.elb.us-east-1.amazonaws.com";

type Fields = Record<string, unknown>;

/** A key with no slash is external-dns's. A name may start with its namespace. */
export function object(
  apiVersion: string,
  kind: string,
  path: string,
  annotations: Fields,
  spec?: unknown,
  status?: unknown,
) {
  const [name, namespace] = (typeof path === "string" ? path.split("/") : [path].flat()).reverse();
  const entries = Object.entries(annotations).map(([key, value]) => [key.includes("/") ? key : ED + key, value]);
  return { apiVersion, kind, metadata: { name, namespace, annotations: Object.fromEntries(entries) }, spec, status };
}

export const lb = (...targets: string[]) => ({
  loadBalancer: {
    ingress: targets.map((target) => (/^[\d.]+$|:/.test(String(target)) ? { ip: target } : { hostname: target })),
  },
});

export const service = (name: string, annotations: Fields, status: unknown = lb("192.0.2.10"), spec: Fields = {}) =>
  object("v1", "Service", name, annotations, { type: "LoadBalancer", ...spec }, status);

export const ingress = (
  name: string,
  hosts: unknown[],
  status: unknown = lb("192.0.2.20"),
  annotations: Fields = {},
  spec: Fields = {},
) =>
  object(
    "networking.k8s.io/v1",
    "Ingress",
    name,
    annotations,
    { rules: hosts.map((host) => ({ host })), ...spec },
    status,
  );

export const endpoints = (name: string, ...list: Fields[]) =>
  object("externaldns.k8s.io/v1alpha1", "DNSEndpoint", name, {}, { endpoints: list });

const ISTIO = "networking.istio.io/v1";
const ISTIO_PODS = { istio: "ingress", app: "gateway" };

export const istioService = (name = "istio-system/ingress", status: unknown = lb("192.0.2.10"), spec: Fields = {}) =>
  service(name, {}, status, { selector: { ...ISTIO_PODS, version: "1" }, ...spec });

export const istioGateway = (name: string, hosts: string[], annotations: Fields = {}) =>
  object(ISTIO, "Gateway", name, annotations, { selector: ISTIO_PODS, servers: [{ hosts }] });

export const virtualService = (name: string, hosts: string[], spec: Fields = {}, annotations: Fields = {}) =>
  object(ISTIO, "VirtualService", name, annotations, { hosts, gateways: ["gw"], ...spec });

export const traefikRoute = (
  name: string,
  match: string | undefined,
  annotations: Fields = {},
  kind = "IngressRoute",
) => object("traefik.io/v1alpha1", kind, name, annotations, { routes: [{ match }] });

export const httpProxy = (name: string, fqdn: string | undefined, status: unknown) =>
  object("projectcontour.io/v1", "HTTPProxy", name, {}, { virtualhost: fqdn && { fqdn } }, status);

export const routeGroup = (name: string, hosts: string[], loadBalancer: Fields) =>
  object("zalando.org/v1", "RouteGroup", name, {}, { hosts }, { loadBalancer });

export const dnsAnnotation = (name: string, resourceRef: Fields, annotations: unknown) =>
  object("dns.gardener.cloud/v1alpha1", "DNSAnnotation", name, {}, { resourceRef, annotations });

export const GATEWAY_API = "gateway.networking.k8s.io/v1";
export const addresses = (...values: string[]) => ({ addresses: values.map((value) => ({ value })) });

export const gateway = (
  listeners: object[] = [{}],
  { name = "gw", status = addresses("192.0.2.30"), annotations = {} } = {},
) =>
  object(
    GATEWAY_API,
    "Gateway",
    name,
    annotations,
    { listeners: listeners.map((listener) => ({ name: "web", port: 443, protocol: "HTTPS", ...listener })) },
    status,
  );

export const verdict = (parentRef, status = "True") => ({ parentRef, conditions: [{ type: "Accepted", status }] });

export function route(hostnames?: string[], options = {}) {
  const { kind = "HTTPRoute", name = "r", parentRefs = [{ name: "gw" }], annotations = {} } = options;
  const { status = { parents: parentRefs.map((ref) => verdict(ref)) } } = options;
  return object(GATEWAY_API, kind, name, annotations, { hostnames, parentRefs }, status);
}

export function node(name, InternalIP, ExternalIP?, { spec = {}, labels = {} } = {}) {
  const addresses = Object.entries({ InternalIP, ExternalIP, Hostname: name }).map(([type, address]) => ({
    type,
    address,
  }));
  return { apiVersion: "v1", kind: "Node", metadata: { name, labels }, spec, status: { addresses } };
}
