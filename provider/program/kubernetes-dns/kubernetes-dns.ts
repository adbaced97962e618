import type * as pulumi from "@pulumi/pulumi";
import { DnsComponent } from "../component/dns-component";
import type { DnsRecord } from "../record/dns-record";
import type { KubernetesDnsArgs, SkippedHost } from "./args";
import { publish } from "./publish";

/**
 * Route 53 records for the hosts of Kubernetes objects: Services, Ingresses, Gateway API and OpenShift routes, and
 * record CRDs. It reads the annotations of external-dns, kops and Gardener.
 *
 * ```ts
 * new KubernetesDns("edge", { zones: ["example.com"], services: [router], ingresses: [shop] });
 * ```
 */
export class KubernetesDns extends DnsComponent {
  /** The hostnames that it has records for, sorted. A record may still be pending or blocked: see its `status`. */
  readonly hostnames: pulumi.Output<string[]>;
  /** Its records, sorted by hostname. */
  readonly records: pulumi.Output<DnsRecord[]>;
  /** The hosts that did not get what their source asked for, and why: pending and blocked ones too. */
  readonly skipped: pulumi.Output<SkippedHost[]>;

  constructor(name: string, args: KubernetesDnsArgs, opts: pulumi.ComponentResourceOptions = {}) {
    super("KubernetesDns", name, opts);
    const part = this.outputsOf(publish({ component: this, name, args: { ...args }, opts }));
    this.hostnames = part(({ names }) => names);
    this.records = part(({ records }) => records);
    this.skipped = part(({ skipped }) => skipped);
    this.registerOutputs({
      hostnames: this.hostnames,
      skipped: part(({ skippedEarly }) => skippedEarly),
      __memory: part(({ memory }) => memory),
    });
  }
}
