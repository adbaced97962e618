import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import { KubernetesDns } from "pulumi-kube-route53";

export interface WebAppArgs {
  /** The name of both the public and the private zone. */
  readonly domain: string;
  /** Whether the internet can reach it too. */
  readonly public: boolean;
}

/** Serves the pods labelled `app: <name>` at `<name>.<domain>`. Clients in the VPC get an internal load balancer. */
export class WebApp extends pulumi.ComponentResource {
  readonly hostname: string;

  constructor(name: string, args: WebAppArgs, opts?: pulumi.ComponentResourceOptions) {
    super("platform:index:WebApp", name, args, opts);
    this.hostname = `${name}.${args.domain}`;

    for (const scheme of args.public ? ["internal", "internet-facing"] : ["internal"]) {
      const source = new k8s.core.v1.Service(
        `${name}-${scheme}`,
        {
          metadata: { annotations: { "service.beta.kubernetes.io/aws-load-balancer-scheme": scheme } },
          spec: { type: "LoadBalancer", selector: { app: name }, ports: [{ port: 443 }] },
        },
        { parent: this },
      );
      // Each side has its own target, so each has its own component.
      new KubernetesDns(
        `${name}-${scheme}`,
        {
          zones: [{ name: args.domain, private: scheme === "internal" }],
          services: [{ source, hostnames: [this.hostname] }],
        },
        { parent: this },
      );
    }
    this.registerOutputs({ hostname: this.hostname });
  }
}
