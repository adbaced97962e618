// Records for whatever a live cluster holds, however it got there: external-dns as a step in a pipeline.
//
//   pulumi config set domain example.com
//   pulumi config set --secret kubeconfig < kubeconfig.yaml      # optional: by default, kubectl's own
import * as pulumi from "@pulumi/pulumi";
import { KubernetesDns } from "pulumi-kube-route53";

const config = new pulumi.Config();

const dns = new KubernetesDns("cluster", {
  zones: [config.require("domain")],
  discover: { kubeconfig: config.getSecret("kubeconfig") },
});

export const hostnames = dns.hostnames;
export const skipped = dns.skipped;
