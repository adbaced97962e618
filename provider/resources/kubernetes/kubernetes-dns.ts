import * as pulumi from "@pulumi/pulumi";
import { messagesOf, skipsOf, type Warning } from "../../kubernetes/warning";
import { childOptions, waitOnce } from "../component/shared";
import { DnsComponent } from "../component/dns-component";
import type { DnsRecord } from "../record/dns-record";
import type { KubernetesDnsArgs, SkippedHost } from "./args";
import { createChild } from "./children";
import { deriveRecords, type Derivation } from "./endpoints";
import { programError } from "../runtime/program-error";
import { peek } from "../runtime/sdk-internals";

interface Published {
  readonly records: DnsRecord[];
  readonly hostnames: pulumi.Output<string[]>;
  readonly skipped: Promise<SkippedHost[]>;
}

function hostnamesOf({ records, incomplete }: Derivation): pulumi.Output<string[]> {
  const names = [...new Set(records.map(({ hostname }) => hostname))].sort();
  const secret = records.some(({ secretName }) => secretName);
  // A partial list would pass for the whole one in the resources that use it.
  const known = incomplete ? (pulumi.unknown as unknown as string[]) : names;
  return secret ? pulumi.secret(known) : pulumi.output(known);
}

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
  /** The hosts that did not get what their source asked for, and why. */
  readonly skipped: pulumi.Output<SkippedHost[]>;

  constructor(name: string, args: KubernetesDnsArgs, opts: pulumi.ComponentResourceOptions = {}) {
    super("KubernetesDns", name, opts);
    const part = this.outputsOf(this.publish(name, { ...args }, opts));
    this.hostnames = part(({ hostnames }) => hostnames);
    this.records = part(({ records }) => records);
    this.skipped = part(({ skipped }) => skipped);
    this.registerOutputs({ hostnames: this.hostnames, skipped: this.skipped });
  }

  private async publish(
    name: string,
    args: KubernetesDnsArgs,
    opts: pulumi.ComponentResourceOptions,
  ): Promise<Published> {
    const derivation = await deriveRecords(this, name, args, opts);
    const said = new Set<string>();
    const report = (warnings: readonly Warning[]): void => {
      const failures = derivation.checked.settings.strict ? messagesOf(warnings.filter(({ note }) => !note)) : [];
      if (failures.length > 0) {
        throw programError(
          `KubernetesDns "${name}" is strict, and found this:${failures.map((text) => `\n  - ${text}`).join("")}`,
        );
      }
      for (const text of messagesOf(warnings).filter((message) => !said.has(message))) {
        said.add(text);
        void pulumi.log.warn(text, this);
      }
    };
    report(derivation.warnings);

    const family = { name, args, derivation, options: childOptions(this, opts) };
    const late: Promise<readonly Warning[]>[] = [];
    const records = derivation.records.map((record) => {
      if (!(record.outcome instanceof Promise)) return createChild(record, family);
      const outcome = record.outcome.then((ready) => {
        report(ready.warnings);
        return ready;
      });
      late.push(outcome.then(({ warnings }) => warnings));
      return createChild({ ...record, outcome }, family);
    });
    if ((await peek(args.waitForSync)).value) waitOnce(this, name, records);
    const skipped = Promise.all(late).then((warnings) => skipsOf([...derivation.warnings, ...warnings.flat()]));
    return { records, hostnames: hostnamesOf(derivation), skipped };
  }
}
