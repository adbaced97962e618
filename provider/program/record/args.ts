import type * as pulumi from "@pulumi/pulumi";
import type { RecordType } from "../../dns/record-type";
import type { CommonArgs, HealthCheckArgs, ZoneInput } from "./common-args";
import type { RoutingArgs } from "./routing-args";

/** What every `DnsRecord` takes, whatever it points to. */
export interface BaseRecordArgs extends CommonArgs {
  /** The full name, in any case, with or without the final dot. It may start with `*.` and may be Unicode. */
  readonly name: pulumi.Input<string>;
  /** The hosted zone. Default: the account's closest zone that holds `name`; for NS and DS, the one above it. */
  readonly zone?: ZoneInput;
  /** Makes this one of several sets of its name and type, among which Route 53 chooses. Default: a simple record. */
  readonly routing?: pulumi.Input<RoutingArgs>;
  /**
   * Gives a routed A, AAAA or CNAME record a health check of its target, which is made, replaced and deleted with it.
   * A set with several addresses is healthy while any of them is. Default: none.
   */
  readonly healthCheck?: pulumi.Input<HealthCheckArgs>;
  /**
   * Lets several resources, in any stacks, contribute to one record set, which then holds all their values.
   * All of them must set it. Default: false.
   */
  readonly shared?: pulumi.Input<boolean>;
  /**
   * What happens when someone else holds the name: `"fail"`, or `"warn"` to succeed as `blocked` and try again at
   * every `up`. Default: `"fail"`.
   */
  readonly onConflict?: pulumi.Input<"fail" | "warn">;
}

/** A record with values that you state. */
export interface ValuesRecordArgs extends BaseRecordArgs {
  /** The record's type. Any string compiles, such as a certificate's `resourceRecordType`, and is checked in the run. */
  readonly type: pulumi.Input<RecordType | (string & {})>;
  /**
   * The values, in zone file syntax with full names; order and repeats do not matter. A TXT value is plain text,
   * which is cut for you, or quoted strings, which keep their boundaries.
   */
  readonly values: pulumi.Input<readonly pulumi.Input<string>[]>;
  readonly alias?: undefined;
  readonly targets?: undefined;
}

/** The target of an alias. */
export interface AliasArgs {
  /** An AWS hostname, or the name of another record in the same zone. */
  readonly dnsName: pulumi.Input<string>;
  /** The target's hosted zone. Default: derived, for known AWS hostnames and for names in the same zone. */
  readonly hostedZoneId?: pulumi.Input<string>;
  /** Stops answering with this set while the target is unhealthy. Default: true, except for CloudFront. */
  readonly evaluateTargetHealth?: pulumi.Input<boolean>;
}

/** A Route 53 alias of one type. */
export interface AliasRecordArgs extends BaseRecordArgs {
  /** The record's type, which is also the target's. */
  readonly type: pulumi.Input<RecordType | (string & {})>;
  /** What the alias points to. */
  readonly alias: pulumi.Input<AliasArgs>;
  readonly values?: undefined;
  readonly targets?: undefined;
}

/** A host whose record types follow from its targets. */
export interface TargetsRecordArgs extends BaseRecordArgs {
  /**
   * Addresses, or one hostname. IPv4 gives A, IPv6 gives AAAA, an AWS hostname gives aliases, and any other
   * hostname a CNAME. Undefined entries are dropped.
   */
  readonly targets: pulumi.Input<readonly pulumi.Input<string | undefined>[] | undefined>;
  /** Set to false to leave AAAA out. Default: true. */
  readonly ipv6?: pulumi.Input<boolean>;
  /** Publishes an AWS hostname as a CNAME, except at the zone's apex. Default: false. */
  readonly preferCname?: pulumi.Input<boolean>;
  /**
   * What no targets means. `"keep"`: there is no address yet, so keep what is published, and warn. `"withdraw"`: take
   * this resource's values away. `{ cname }`: withdraw, and point the name there while nobody else contributes.
   * Default: `"keep"`.
   */
  readonly whenEmpty?: pulumi.Input<"keep" | "withdraw" | { readonly cname: pulumi.Input<string> }>;
  readonly type?: undefined;
  readonly values?: undefined;
  readonly alias?: undefined;
}

/** The arguments of a `DnsRecord`: `type` and `values`, `type` and `alias`, or `targets`. */
export type DnsRecordArgs = ValuesRecordArgs | AliasRecordArgs | TargetsRecordArgs;
