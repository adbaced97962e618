// Two clusters behind one name, with a stack for each. Route 53 probes each cluster's load balancer, and stops
// answering with one that is down. Each stack is named after a context in your kubeconfig.
//
//   pulumi up --stack east --config domain=example.com --config role=PRIMARY
//   pulumi up --stack west --config domain=example.com --config role=SECONDARY
//   npx kube-route53 explain api.example.com     # shows each cluster's health
//
// To spread the traffic instead, give each stack a weight. The last deployment changes both sets at once.
//
//   pulumi up --stack east --config weight=70
//   pulumi up --stack west --config weight=30
import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import { KubernetesDns } from "pulumi-kube-route53";

const config = new pulumi.Config();
const cluster = pulumi.getStack();
const domain = config.require("domain");
const weight = config.getNumber("weight");

const api = new k8s.core.v1.Service(
  "api",
  { spec: { type: "LoadBalancer", selector: { app: "api" }, ports: [{ port: 443 }] } },
  { provider: new k8s.Provider(cluster, { context: cluster }) },
);

new KubernetesDns("api", {
  zones: [domain],
  services: [{ source: api, hostnames: [`api.${domain}`, `www.${domain}`] }],
  routing:
    weight === undefined
      ? { setIdentifier: cluster, failover: config.require<"PRIMARY" | "SECONDARY">("role") }
      : { setIdentifier: cluster, weight },
  healthCheck: { path: "/healthz" },
  ttl: 60,
});
