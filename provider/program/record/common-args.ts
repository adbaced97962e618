// The argument types that the resources have in common.
import type * as pulumi from "@pulumi/pulumi";

/** A role to assume. Fresh credentials are fetched in every run, and none is stored. */
export interface AssumeRoleArgs {
  /** The role's ARN. */
  readonly roleArn: pulumi.Input<string>;
  /** The external id that the role's trust policy asks for. Default: none. */
  readonly externalId?: pulumi.Input<string>;
  /** The session's name in CloudTrail. Default: `pulumi-kube-route53`. */
  readonly sessionName?: pulumi.Input<string>;
}

/** Which AWS account to use. Each field defaults to the stack's `aws:` configuration, then to the AWS SDK's own chain. */
export interface AwsArgs {
  /** Route 53 is global, so the region only picks the partition, such as GovCloud. Last default: `us-east-1`. */
  readonly region?: pulumi.Input<string>;
  /** A profile in the AWS configuration files. */
  readonly profile?: pulumi.Input<string>;
  /** The URL of Route 53, for an emulator or a FIPS endpoint. */
  readonly endpoint?: pulumi.Input<string>;
  /** A role to assume, in place of the stack's `aws:assumeRoles`. */
  readonly assumeRole?: pulumi.Input<AssumeRoleArgs>;
}

/** A hosted zone, by what is known of it. With both `id` and `name` it needs no look-up. */
export interface ZoneArgs {
  /** The zone's id. Default: any. */
  readonly id?: pulumi.Input<string>;
  /** The zone's name. Default: any. */
  readonly name?: pulumi.Input<string>;
  /** Tells a private zone from a public one of the same name. Default: either; with both `id` and `name`, public. */
  readonly private?: pulumi.Input<boolean>;
  /** Tags that the zone must all have. Default: none. */
  readonly tags?: pulumi.Input<Record<string, pulumi.Input<string>>>;
  /** The zone's account. Each field defaults to that of the resource's own `aws`. */
  readonly aws?: pulumi.Input<AwsArgs>;
}

/** The shape of an `aws.route53.Zone`. */
export interface ZoneResource {
  /** The zone's id. */
  readonly zoneId: pulumi.Input<string>;
  /** The zone's name. */
  readonly name: pulumi.Input<string>;
  /** The zone's VPCs: with any, it is private. */
  readonly vpcs?: pulumi.Input<readonly unknown[] | undefined>;
}

/** A hosted zone: its id, its name, a description of it, or an `aws.route53.Zone`. */
export type ZoneInput = pulumi.Input<string | ZoneArgs | ZoneResource>;

/** Where external-dns put its markers. */
export interface ExternalDnsArgs {
  /** Its `--txt-prefix`. Default: none. */
  readonly txtPrefix?: pulumi.Input<string>;
  /** Its `--txt-suffix`. Default: none. */
  readonly txtSuffix?: pulumi.Input<string>;
  /** Its `--txt-wildcard-replacement`. Default: none. */
  readonly txtWildcardReplacement?: pulumi.Input<string>;
}

/** Which existing records to take over. */
export interface AdoptArgs {
  /** Whose records: another stack's `owner`, an external-dns owner id or a Gardener one. Default: nobody's. */
  readonly from?: pulumi.Input<string>;
  /** Whether to take over records that nobody marks. Default: false with `from`, and true without it. */
  readonly unmarked?: pulumi.Input<boolean>;
  /** Takes over records only at these names. `*.example.com` means the wildcard record itself. Default: at any name. */
  readonly hosts?: pulumi.Input<readonly pulumi.Input<string>[]>;
  /**
   * Where else to look for external-dns's markers, besides where it puts them with no prefix or suffix. Default: a
   * record is refused if a marker anywhere in the zone could be its own.
   */
  readonly externalDns?: pulumi.Input<ExternalDnsArgs>;
}

/** How Route 53 probes a record's own target, from the internet. While the probe fails, other sets answer instead. */
export interface HealthCheckArgs {
  /** Default: `"TCP"` with no `path`. With one, `"HTTP"` on port 80 and `"HTTPS"` on any other. */
  readonly protocol?: pulumi.Input<"HTTPS" | "HTTP" | "TCP">;
  /** Default: 80 for HTTP, and otherwise 443. */
  readonly port?: pulumi.Input<number>;
  /** What to request, such as `"/healthz"`. A status below 400 is healthy. Default: only connect. */
  readonly path?: pulumi.Input<string>;
  /** The host header to send to an address. A target that is a hostname cannot have one. Default: the target. */
  readonly host?: pulumi.Input<string>;
  /** The seconds between two probes of each checker: 10, which costs more, or 30. Default: 30. */
  readonly interval?: pulumi.Input<number>;
  /** How many probes in a row have to fail, or to pass again: 1 to 10. Default: 3. */
  readonly threshold?: pulumi.Input<number>;
}

/** The options that `DnsRecord`, `KubernetesDns` and `FederatedDns` all take. */
export interface CommonArgs {
  /** How many seconds resolvers may cache the record. Ignored for aliases. Default: 300; for `FederatedDns`, 180. */
  readonly ttl?: pulumi.Input<number>;
  /**
   * Who holds the records. Changing it is an in-place update. Default: `<organization>/<project>/<stack>`, with an id
   * that tells it from a stack of the same name in another backend.
   */
  readonly owner?: pulumi.Input<string>;
  /**
   * Takes over records that already exist: with `true`, those that nobody marks; with `{ from }`, those of that
   * owner; with `{ hosts }`, only at those names. An adopted record is overwritten with what is declared, and deleted
   * on destroy. Default: false.
   */
  readonly adopt?: pulumi.Input<boolean | AdoptArgs>;
  /** Waits until Route 53's name servers all have the change. A component waits once. Default: false. */
  readonly waitForSync?: pulumi.Input<boolean>;
  /** Which AWS account to use. Default: the stack's `aws:` configuration, then the AWS SDK's own chain. */
  readonly aws?: pulumi.Input<AwsArgs>;
}
