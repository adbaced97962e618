// One randomly named part of a hosted zone, and the only way in which the contract tests and the questions write.
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import {
  Route53,
  type Change,
  type ChangeInfo,
  type HealthCheckConfig,
  type HostedZone,
  type ListResourceRecordSetsRequest,
  type ListResourceRecordSetsResponse,
  type ResourceRecordSet,
  type Route53ClientConfig,
} from "@aws-sdk/client-route-53";
import { clientConfig } from "../../provider/route53/client";
import { StackSettings } from "../../provider/route53/stack-settings";

export const LABEL = /^kube-route53-trial-[0-9a-f]{12}$/;
const newLabel = (): string => `kube-route53-trial-${randomBytes(6).toString("hex")}`;

const MINUTE = 60_000;
/** After these errors a batch has surely not been applied, so sending it again cannot falsify an answer. */
const BUSY = ["Throttling", "PriorRequestNotComplete"];

export const codeOf = (error: unknown): string => (error instanceof Error ? error.name : "");

/** The account that the environment names, reached just as the library reaches it. */
export const ambientAccount = (): Promise<Route53ClientConfig> => clientConfig({}, new StackSettings(), MINUTE);

export interface SandboxOptions {
  readonly account: Route53ClientConfig;
  readonly zoneId: string;
  /** Default: a new one. */
  readonly label?: string;
  /** Once it is aborted, nothing more is written. A request that is under way still ends. */
  readonly stop?: AbortSignal;
}

export class Sandbox {
  /** Every name that is written lies below this one, which has a final dot. */
  readonly root: string;
  readonly id: string;
  readonly label: string;
  /** For reading. It retries whatever the SDK would. */
  readonly client: Route53;
  /** Whether a health check may exist whose caller reference starts with the label. */
  mayHaveHealthChecks = false;
  private readonly writer: Route53;

  private constructor(
    private readonly options: SandboxOptions,
    readonly zone: HostedZone,
    client: Route53,
  ) {
    this.id = options.zoneId;
    this.label = options.label ?? newLabel();
    if (!LABEL.test(this.label)) throw new Error(`${this.label} is not the name of a trial. Nothing was changed.`);
    this.root = `${this.label}.${zone.Name}`;
    this.client = client;
    this.writer = new Route53({ ...options.account, maxAttempts: 1 });
  }

  static async open(options: SandboxOptions): Promise<Sandbox> {
    const client = new Route53({ ...options.account, maxAttempts: 6 });
    const { HostedZone: zone } = await client.getHostedZone({ Id: options.zoneId });
    return new Sandbox(options, zone as HostedZone, client);
  }

  /** The same place, for the clean-up, which nothing stops. */
  unstoppable(): Sandbox {
    return new Sandbox({ ...this.options, label: this.label, stop: undefined }, this.zone, this.client);
  }

  /** A name that nothing has used yet, in this process or another. */
  newName(): string {
    return `t${randomBytes(4).toString("hex")}.${this.root}`;
  }

  pass(ms: number): Promise<void> {
    return sleep(ms, undefined, { signal: this.options.stop });
  }

  /** Sends a batch once. Undefined if Route 53 was too busy for it. */
  async tryChange(changes: Change[], whenBusy: (code: string) => void = () => {}): Promise<ChangeInfo | undefined> {
    this.options.stop?.throwIfAborted();
    for (const { ResourceRecordSet: { Name = "" } = { Name: "" } } of changes) {
      if (!Name.replace(/\.?$/, ".").endsWith(`.${this.root}`)) throw new Error(`${Name} is not below ${this.root}`);
    }
    try {
      const request = { HostedZoneId: this.id, ChangeBatch: { Changes: changes } };
      return (await this.writer.changeResourceRecordSets(request)).ChangeInfo;
    } catch (error) {
      if (!BUSY.includes(codeOf(error))) throw error;
      whenBusy(codeOf(error));
      return undefined;
    }
  }

  async change(changes: Change[]): Promise<ChangeInfo> {
    for (const until = Date.now() + 2 * MINUTE; Date.now() < until; await this.pass(1000)) {
      const accepted = await this.tryChange(changes);
      if (accepted) return accepted;
    }
    throw new Error("Route 53 was too busy for a batch for two minutes.");
  }

  async inSync({ Id }: ChangeInfo): Promise<void> {
    for (const until = Date.now() + 4 * MINUTE; Date.now() < until; await this.pass(3000)) {
      if ((await this.client.getChange({ Id })).ChangeInfo?.Status === "INSYNC") return;
    }
    throw new Error("A change was still pending after four minutes.");
  }

  page(query: Partial<ListResourceRecordSetsRequest>): Promise<ListResourceRecordSetsResponse> {
    return this.client.listResourceRecordSets({ HostedZoneId: this.id, ...query });
  }

  /** The sets at `name` and below it, which are contiguous in a listing. */
  async under(name: string, MaxItems = 300): Promise<ResourceRecordSet[]> {
    const sets: ResourceRecordSet[] = [];
    let cursor: Partial<ListResourceRecordSetsRequest> = { StartRecordName: name };
    for (;;) {
      const { ResourceRecordSets: listed = [], ...page } = await this.page({ ...cursor, MaxItems });
      const inside = listed.filter(({ Name }) => Name === name || Name?.endsWith(`.${name}`));
      sets.push(...inside);
      if (!page.IsTruncated || inside.length < listed.length) return sets;
      cursor = {
        StartRecordName: page.NextRecordName,
        StartRecordType: page.NextRecordType,
        StartRecordIdentifier: page.NextRecordIdentifier,
      };
    }
  }

  /** Gives its id. Every check of a trial is disabled, so none probes anything. */
  async createHealthCheck(config: Partial<HealthCheckConfig> = {}): Promise<string> {
    this.options.stop?.throwIfAborted();
    const probe = config.Type ? {} : { FullyQualifiedDomainName: this.root.slice(0, -1), Port: 443 };
    const had = this.mayHaveHealthChecks;
    this.mayHaveHealthChecks = true;
    try {
      const { HealthCheck } = await this.client.createHealthCheck({
        CallerReference: `${this.label}.${randomBytes(4).toString("hex")}`,
        HealthCheckConfig: { Type: "TCP", ...probe, ...config, Disabled: true },
      });
      return HealthCheck?.Id ?? "";
    } catch (error) {
      // Whoever may not create a check may well not list them either, which would fail the clean-up for nothing.
      if (codeOf(error).startsWith("AccessDenied")) this.mayHaveHealthChecks = had;
      throw error;
    }
  }
}
