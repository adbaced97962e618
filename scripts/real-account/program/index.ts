import { isIP } from "node:net";
import * as pulumi from "@pulumi/pulumi";
import { DnsRecord, KubernetesDns } from "pulumi-kube-route53";

const config = new pulumi.Config();
const zone = config.require("zone");
const domain = config.require("domain");
const target = config.require("target");

const status = { loadBalancer: { ingress: [isIP(target) ? { ip: target } : { hostname: target }] } };
const services = config
  .require("services")
  .split(",")
  .map((name) => ({
    apiVersion: "v1",
    kind: "Service",
    metadata: { name, annotations: { "external-dns.alpha.kubernetes.io/hostname": `${name}.${domain}` } },
    spec: { type: "LoadBalancer" },
    status,
  }));

new KubernetesDns("cluster", {
  zones: [zone],
  objects: [
    ...services,
    {
      apiVersion: "networking.k8s.io/v1",
      kind: "Ingress",
      metadata: { name: "apps" },
      spec: { rules: [{ host: `*.apps.${domain}` }] },
      status,
    },
  ],
});

// A secret in the routing makes the marker an encrypted one.
new DnsRecord("weighted", {
  zone,
  name: `weighted.${domain}`,
  targets: [target],
  routing: { setIdentifier: pulumi.secret("blue"), weight: 1 },
});
