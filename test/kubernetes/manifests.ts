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
  const [name, namespace] = path.split("/").reverse();
  const entries = Object.entries(annotations).map(([key, value]) => [key.includes("/") ? key : ED + key, value]);
  return { apiVersion, kind, metadata: { name, namespace, annotations: Object.fromEntries(entries) }, spec, status };
}

export const lb = (...targets: string[]) => ({
  loadBalancer: {
    ingress: targets.map((target) => (/^[\d.]+$|:/.test(target) ? { ip: target } : { hostname: target })),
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
