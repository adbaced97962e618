import type * as pulumi from "@pulumi/pulumi";
import { DnsComponent } from "../component/dns-component";
import type { DnsRecord } from "../record/dns-record";
import type { FederatedDnsArgs } from "./args";
import { publish } from "./publish";

/**
 * One service in several clusters, behind a global name, a name for each region and one for each availability zone.
 * A name with no healthy cluster points to the next wider one. Each cluster may be in a stack of its own.
 *
 * ```ts
 * new FederatedDns("web", {
 *   zone: "example.com", domain: "example.com", service: "web", namespace: "shop", federation: "prod",
 *   clusters: [{ name: "east", region: "us-east-1", availabilityZone: "us-east-1a", source: service }],
 * });
 * ```
 */
export class FederatedDns extends DnsComponent {
  /** The names that its clusters contribute to, sorted. */
  readonly hostnames: pulumi.Output<string[]>;
  /** Its records: for each cluster, one for the global name, one for its region and one for its zone. */
  readonly records: pulumi.Output<DnsRecord[]>;

  constructor(name: string, args: FederatedDnsArgs, opts: pulumi.ComponentResourceOptions = {}) {
    super("FederatedDns", name, opts);
    const part = this.outputsOf(publish(this, name, { ...args }, opts));
    this.hostnames = part(({ hostnames }) => hostnames);
    this.records = part(({ records }) => records);
    this.registerOutputs({ hostnames: this.hostnames, __memory: part(({ memory }) => memory) });
  }
}
