import type * as pulumi from "@pulumi/pulumi";
import type { KubernetesManifest } from "../kubernetes-dns/args";
import type { CommonArgs, HealthCheckArgs, ZoneInput } from "../record/common-args";

/** One cluster that runs the service. Give `targets` or `source`. */
export interface FederatedCluster {
  /** Unique among all clusters of the federation, in every stack. It names the cluster's records and weighted sets. */
  readonly name: pulumi.Input<string>;
  /** The label of its region, such as `us-east-1`. */
  readonly region: pulumi.Input<string>;
  /** The label of its availability zone, such as `us-east-1a`. */
  readonly availabilityZone: pulumi.Input<string>;
  /** Its addresses, or one load balancer hostname. None means that the address is pending. */
  readonly targets?: pulumi.Input<readonly pulumi.Input<string | undefined>[] | undefined>;
  /** A LoadBalancer Service or an Ingress, whose status has the targets. */
  readonly source?: pulumi.Input<pulumi.CustomResource | KubernetesManifest>;
  /** Set to false to withdraw the cluster's targets. It is read at `pulumi up`, not continuously. Default: true. */
  readonly healthy?: pulumi.Input<boolean>;
}

/** The arguments of a `FederatedDns`. */
export interface FederatedDnsArgs extends CommonArgs {
  /** The hosted zone that holds `domain`. */
  readonly zone: ZoneInput;
  /** What every name ends in. */
  readonly domain: pulumi.Input<string>;
  /** The first label of every name. */
  readonly service: pulumi.Input<string>;
  /** The second label of every name. */
  readonly namespace: pulumi.Input<string>;
  /** The third label of every name. */
  readonly federation: pulumi.Input<string>;
  /** The clusters that this stack speaks for: all of them, or only its own. */
  readonly clusters: pulumi.Input<readonly pulumi.Input<FederatedCluster>[]>;
  /**
   * Gives each cluster a health check, and a weighted set of its own at each name, so that Route 53 leaves out one that
   * is down. Set it in all the stacks of a federation, or in none. Default: none.
   */
  readonly healthCheck?: pulumi.Input<HealthCheckArgs>;
}
