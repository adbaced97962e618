// Two clusters behind one name. Move traffic by changing the weights. The loop's body works just as well in a stack
// for each cluster, since each holds only its own set.
//
//   pulumi config set domain example.com
//   pulumi config set --path weights.blue 90      # "blue" and "green" are contexts in your kubeconfig
//   pulumi config set --path weights.green 10
import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import { KubernetesDns } from "pulumi-kube-route53";

const config = new pulumi.Config();
const domain = config.require("domain");

for (const [cluster, weight] of Object.entries(config.requireObject<Record<string, number>>("weights"))) {
  const api = new k8s.core.v1.Service(
    `api-${cluster}`,
    {
      metadata: { annotations: { "external-dns.kubernetes.io/hostname": `api.${domain}` } },
      spec: { type: "LoadBalancer", selector: { app: "api" }, ports: [{ port: 443 }] },
    },
    { provider: new k8s.Provider(cluster, { context: cluster }) },
  );
  new KubernetesDns(cluster, { zones: [domain], services: [api], routing: { setIdentifier: cluster, weight } });
}
