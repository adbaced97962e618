// A stack for `kube-route53 watch`. Deploy it with `pulumi up`, then build the Dockerfile and apply kubernetes.yaml.
//
//   pulumi config set domain example.com
//   pulumi config set zoneId Z0123456789ABC
import * as pulumi from "@pulumi/pulumi";
import { KubernetesDns } from "pulumi-kube-route53";

const config = new pulumi.Config();

new KubernetesDns("cluster", {
  // With its id and its name, the zone takes no look-up, and no right to make one.
  zones: [{ id: config.require("zoneId"), name: config.require("domain") }],
  // With no kubeconfig, a pipeline uses kubectl's, and the watcher's pod uses its service account.
  discover: { kinds: ["Ingress", "Service"] },
});
