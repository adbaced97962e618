// An ingress controller from a Helm chart, with one wildcard that covers every application behind it.
//
//   pulumi config set domain example.com
import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import { KubernetesDns } from "pulumi-kube-route53";

const domain = new pulumi.Config().require("domain");

const controller = new k8s.helm.v4.Chart("traefik", {
  chart: "traefik",
  repositoryOpts: { repo: "https://traefik.github.io/charts" },
  values: {
    service: { annotations: { "external-dns.kubernetes.io/hostname": `*.apps.${domain}` } },
  },
});

// Of all that the chart makes, only the annotated Service names a host.
const dns = new KubernetesDns("ingress", { zones: [domain], objects: controller.resources });

export const hostnames = dns.hostnames;
