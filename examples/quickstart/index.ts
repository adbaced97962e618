// To use it elsewhere, copy this folder and install @pulumi/pulumi, pulumi-kube-route53, yaml, typescript and @types/node.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as pulumi from "@pulumi/pulumi";
import { KubernetesDns, type KubernetesDnsArgs } from "pulumi-kube-route53";
import { parse } from "yaml";

const config = new pulumi.Config();
const file = config.get("dump") ?? join(__dirname, "cluster.yaml");

const list = parse(readFileSync(file, "utf8")) as { items?: KubernetesDnsArgs["objects"] } | null;
// Going on with no objects would delete every record.
if (!list?.items) {
  throw new pulumi.RunError(`${file} is not a List. Save it with: kubectl get services,ingresses -A -o yaml`);
}

const dns = new KubernetesDns("cluster", {
  zones: config.getObject<string[]>("zones") ?? ["example.com"],
  objects: list.items,
  // Every kind that is built in. Without `kinds`, those of the last two lines are not read.
  kinds: [
    ...["Service", "Ingress", "Route", "DNSEndpoint", "DNSEntry", "DNSRecord"],
    ...["Gateway", "HTTPRoute", "GRPCRoute", "TLSRoute", "TCPRoute", "UDPRoute"],
    ...["Gateway.networking.istio.io", "VirtualService", "HTTPProxy", "RouteGroup", "DNSAnnotation"],
    ...["IngressRoute", "IngressRouteTCP", "IngressRouteUDP"],
  ],
});

export const hostnames = dns.hostnames;
