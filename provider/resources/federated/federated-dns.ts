import * as pulumi from "@pulumi/pulumi";
import { defined } from "../../dns/schema";
import { UNKNOWN } from "../../dns/unknown";
import { contributionsOf, memberWarning } from "../../kubernetes/federation";
import { childOptions, waitOnce } from "../component/shared";
import { DnsComponent } from "../component/dns-component";
import { DnsRecord } from "../record/dns-record";
import type { DnsRecordArgs } from "../record/args";
import type { FederatedDnsArgs } from "./args";
import { surveyFederation } from "./clusters";
import { faultsError } from "../runtime/program-error";
import { peek } from "../runtime/sdk-internals";
import { instructed } from "../record/instructions";

const DEFAULT_TTL = 180;

interface Published {
  readonly records: DnsRecord[];
  readonly hostnames: pulumi.Output<string[]>;
}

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
    const part = this.outputsOf(this.publish(name, { ...args }, opts));
    this.hostnames = part(({ hostnames }) => hostnames);
    this.records = part(({ records }) => records);
    this.registerOutputs({ hostnames: this.hostnames });
  }

  private async publish(
    name: string,
    args: FederatedDnsArgs,
    opts: pulumi.ComponentResourceOptions,
  ): Promise<Published> {
    const { federation, members, secret, faults } = await surveyFederation(args);
    if (faults.length > 0) throw faultsError(`FederatedDns "${name}"`, faults);
    const warnings = members?.map(memberWarning) ?? [
      "Its clusters are not known yet, so this preview is incomplete: the deletions that it shows may not happen.",
    ];
    for (const warning of warnings) if (warning) void pulumi.log.warn(warning, this);

    const { zone, owner, adopt, aws } = args;
    const ttl = pulumi.output(args.ttl).apply((seconds) => seconds ?? DEFAULT_TTL);
    const syncedByParent = (await peek(args.waitForSync)).value === true;
    const names = new Set<string>();
    const records = (members ?? []).flatMap((member) =>
      contributionsOf(federation, member).map(({ level, ...contribution }) => {
        names.add(contribution.name);
        const hidden = <T>(value: T): pulumi.Input<T> =>
          (secret || member.secret ? pulumi.secret(value) : value) as pulumi.Input<T>;
        const targets = pulumi.all([...member.traces]).apply(() => hidden(contribution.targets));
        const whenEmpty = contribution.whenEmpty && hidden(contribution.whenEmpty);
        const record = {
          ...contribution,
          name: hidden(contribution.name),
          targets,
          whenEmpty,
          zone,
          owner,
          adopt,
          aws,
          ttl,
          shared: true,
        };
        const options = pulumi.mergeOptions(childOptions(this, opts), { dependsOn: [...member.resources] });
        const instructions = { quiet: true, contributor: member.name, syncedByParent };
        return new DnsRecord(
          `${name}/${member.name}/${level}`,
          instructed(defined(record) as DnsRecordArgs, instructions),
          options,
        );
      }),
    );
    if (syncedByParent) waitOnce(this, name, records);
    const hostnames = members && !names.has(UNKNOWN) ? [...names].sort() : (pulumi.unknown as unknown as string[]);
    const isSecret = secret || members?.some((member) => member.secret);
    return { records, hostnames: isSecret ? pulumi.secret(hostnames) : pulumi.output(hostnames) };
  }
}
