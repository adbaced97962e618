import type { KubernetesKind } from "../kind";

/** Nodes and Namespaces name no host, but other kinds refer to them. */
export type Kind = KubernetesKind | "Node" | "Namespace";

export const GATEWAY_GROUP = "gateway.networking.k8s.io";

/** Where the Kubernetes API serves each kind. */
export const APIS: Readonly<Record<Kind, { readonly group: string; readonly plural: string }>> = {
  Service: { group: "", plural: "services" },
  Ingress: { group: "networking.k8s.io", plural: "ingresses" },
  Gateway: { group: GATEWAY_GROUP, plural: "gateways" },
  HTTPRoute: { group: GATEWAY_GROUP, plural: "httproutes" },
  GRPCRoute: { group: GATEWAY_GROUP, plural: "grpcroutes" },
  TLSRoute: { group: GATEWAY_GROUP, plural: "tlsroutes" },
  TCPRoute: { group: GATEWAY_GROUP, plural: "tcproutes" },
  UDPRoute: { group: GATEWAY_GROUP, plural: "udproutes" },
  Route: { group: "route.openshift.io", plural: "routes" },
  DNSEndpoint: { group: "externaldns.k8s.io", plural: "dnsendpoints" },
  DNSEntry: { group: "dns.gardener.cloud", plural: "dnsentries" },
  DNSRecord: { group: "ingress.operator.openshift.io", plural: "dnsrecords" },
  Node: { group: "", plural: "nodes" },
  Namespace: { group: "", plural: "namespaces" },
};

export const HOST_KINDS = Object.keys(APIS).filter(
  (kind) => kind !== "Node" && kind !== "Namespace",
) as KubernetesKind[];

/** The kind, if it is one of ours. Knative, Istio and others use the same names in groups of their own. */
export function knownKind(kind: string, apiVersion: string | undefined): Kind | undefined {
  if (!Object.hasOwn(APIS, kind)) return undefined;
  const known = kind as Kind;
  if (apiVersion === undefined) return known;
  const group = apiVersion.replace(/\/?[^/]*$/, "").replace(/^core$/, "");
  return group === APIS[known].group || (known === "Ingress" && group === "extensions") ? known : undefined;
}
