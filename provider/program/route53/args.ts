// These repeat the types of `@pulumi/aws`, which a program that uses this package need not have.
import type * as pulumi from "@pulumi/pulumi";
import type { CommonArgs } from "../record/common-args";

/** An input that may turn out to be undefined. */
export type Optional<T> = pulumi.Input<T | undefined>;

/** The target of an alias. */
export interface RecordAlias {
  /** Stops answering with this record while the target is unhealthy. */
  readonly evaluateTargetHealth: pulumi.Input<boolean>;
  /** An AWS hostname, or the full name of another record in the same zone. */
  readonly name: pulumi.Input<string>;
  /** The target's hosted zone. */
  readonly zoneId: pulumi.Input<string>;
}

/** The arguments of `aws.route53.Record`, and four of `DnsRecord`. */
export interface RecordArgs {
  /** The id of the hosted zone. */
  readonly zoneId: pulumi.Input<string>;
  /** A name that does not end in the zone's name is relative to it. An empty one is the apex. */
  readonly name: pulumi.Input<string>;
  /** Any record type but SOA. */
  readonly type: pulumi.Input<string>;
  /** How many seconds resolvers may cache `records`. Default: 300. */
  readonly ttl?: Optional<number>;
  /** The values. A text has no outer quotes, and `""` inside it starts another string. */
  readonly records?: Optional<pulumi.Input<string>[]>;
  /** One alias, in place of `records`. */
  readonly aliases?: Optional<pulumi.Input<RecordAlias>[]>;
  /** Overwrites a record that nobody marks, and shares one that another stack holds with the same values. */
  readonly allowOverwrite?: Optional<boolean>;
  /** Tells apart the records of one name and type. Each routing policy needs it. */
  readonly setIdentifier?: Optional<string>;
  /** The health check of a record that has a routing policy. */
  readonly healthCheckId?: Optional<string>;
  /** Answers by the client's address block. */
  readonly cidrRoutingPolicy?: Optional<{ collectionId: pulumi.Input<string>; locationName: pulumi.Input<string> }>;
  /** One role: `PRIMARY` or `SECONDARY`. */
  readonly failoverRoutingPolicies?: Optional<pulumi.Input<{ type: pulumi.Input<string> }>[]>;
  /** One place that clients are in. */
  readonly geolocationRoutingPolicies?: Optional<
    pulumi.Input<{ continent?: Optional<string>; country?: Optional<string>; subdivision?: Optional<string> }>[]
  >;
  /** Answers the clients that are nearest to a place. */
  readonly geoproximityRoutingPolicy?: Optional<{
    awsRegion?: Optional<string>;
    bias?: Optional<number>;
    coordinates?: Optional<pulumi.Input<{ latitude: pulumi.Input<string>; longitude: pulumi.Input<string> }>[]>;
    localZoneGroup?: Optional<string>;
  }>;
  /** One AWS region, whose latency counts. */
  readonly latencyRoutingPolicies?: Optional<pulumi.Input<{ region: pulumi.Input<string> }>[]>;
  /** Answers with several healthy records at once. */
  readonly multivalueAnswerRoutingPolicy?: Optional<boolean>;
  /** One weight, from 0 to 255. */
  readonly weightedRoutingPolicies?: Optional<pulumi.Input<{ weight: pulumi.Input<number> }>[]>;

  /** As for a `DnsRecord`. */
  readonly adopt?: CommonArgs["adopt"];
  /** As for a `DnsRecord`. */
  readonly aws?: CommonArgs["aws"];
  /** As for a `DnsRecord`. */
  readonly owner?: CommonArgs["owner"];
  /** Waits until Route 53's name servers all have a change, as the AWS provider does. Default: true. */
  readonly waitForSync?: CommonArgs["waitForSync"];
}
