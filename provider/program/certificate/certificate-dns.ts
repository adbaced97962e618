import type * as pulumi from "@pulumi/pulumi";
import { DnsComponent } from "../component/dns-component";
import type { DnsRecord } from "../record/dns-record";
import type { CertificateDnsArgs } from "./args";
import { publish } from "./publish";

/**
 * The records that validate an ACM certificate. Certificates and stacks that need the same record share it, and it
 * stays until the last of them goes.
 *
 * ```ts
 * const dns = new CertificateDns("shop", { certificate });
 * new aws.acm.CertificateValidation("shop", { certificateArn: certificate.arn, validationRecordFqdns: dns.fqdns });
 * ```
 */
export class CertificateDns extends DnsComponent {
  /** The names of the records, once they are published. */
  readonly fqdns: pulumi.Output<string[]>;
  /** Its records: one for a domain and its wildcard. */
  readonly records: pulumi.Output<DnsRecord[]>;

  constructor(name: string, args: CertificateDnsArgs, opts: pulumi.ComponentResourceOptions = {}) {
    super("CertificateDns", name, opts);
    const part = this.outputsOf(publish(this, name, { ...args }, opts));
    this.fqdns = part(({ fqdns }) => fqdns);
    this.records = part(({ records }) => records);
    this.registerOutputs({ __memory: part(({ memory }) => memory) });
  }
}
