import * as pulumi from "@pulumi/pulumi";
import { messagesOf, skipsOf, type Notice } from "../../kubernetes/warning";
import { childOptions, waitOnce } from "../component/shared";
import { DnsComponent } from "../component/dns-component";
import type { DnsRecord } from "../record/dns-record";
import type { KubernetesDnsArgs, SkippedHost } from "./args";
import { createChildren, hasSecretName, settle } from "./children";
import { survey, type Survey } from "./endpoints";
import { programError } from "../runtime/program-error";
import { peek } from "../runtime/sdk-internals";

interface Published {
  readonly records: DnsRecord[];
  readonly hostnames: pulumi.Output<string[]>;
  readonly skipped: Promise<SkippedHost[]>;
}

function hostnamesOf(found: Survey): pulumi.Output<string[]> {
  const names = [...new Set(found.sites.map((site) => site.hostname))].sort();
  const secret = found.sites.some((site) => site.slots.some((slot) => hasSecretName(slot, found)));
  // A partial list would pass for the whole one in the resources that use it.
  const known = found.partial ? (pulumi.unknown as unknown as string[]) : names;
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
    const found = await survey(this, name, args, opts);
    const { settings, secretValues } = found.checked;
    const said = new Set<string>();
    const report = (notices: readonly Notice[]): Notice[] => {
      const safe = notices.map((notice) => (secretValues ? { ...notice, detail: undefined } : notice));
      const messages = messagesOf(safe);
      if (settings.strict && messages.length > 0) {
        throw programError(
          `KubernetesDns "${name}" is strict, and found this:${messages.map((text) => `\n  - ${text}`).join("")}`,
        );
      }
      for (const text of messages.filter((message) => !said.has(message))) {
        said.add(text);
        void pulumi.log.warn(text, this);
      }
      return safe;
    };

    for (const remark of found.remarks) void pulumi.log.warn(remark, this);
    const settling = found.sites.map((site) => ({ site, settled: settle(site, settings) }));
    const early = report([
      ...found.notices,
      ...settling.flatMap(({ settled }) => (settled instanceof Promise ? [] : settled.notices)),
    ]);

    const family = { name, args, survey: found, options: childOptions(this, opts) };
    const late: Promise<Notice[]>[] = [];
    const records = settling.flatMap(({ site, settled }) => {
      if (!(settled instanceof Promise)) return createChildren(site, settled, family);
      const reported = settled.then(({ notices }) => report(notices));
      late.push(reported);
      return createChildren(
        site,
        reported.then(() => settled),
        family,
      );
    });
    if ((await peek(args.waitForSync)).value) waitOnce(this, name, records);
    const skipped = Promise.all(late).then((notices) => skipsOf([...early, ...notices.flat()]));
    return { records, hostnames: hostnamesOf(found), skipped };
  }
}
