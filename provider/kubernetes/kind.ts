/** The kinds of object that can name a host. */
export type KubernetesKind =
  | "Service"
  | "Ingress"
  | "Gateway"
  | "HTTPRoute"
  | "GRPCRoute"
  | "TLSRoute"
  | "TCPRoute"
  | "UDPRoute"
  | "Route"
  | "DNSEndpoint"
  | "DNSEntry"
  | "DNSRecord";
