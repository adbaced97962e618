import type * as pulumi from "@pulumi/pulumi";

/** The clients that a geolocation record answers: a continent, a country, or a subdivision of a country. */
export interface GeolocationArgs {
  /** `AF`, `AN`, `AS`, `EU`, `NA`, `OC` or `SA`. */
  readonly continent?: pulumi.Input<string>;
  /** A two-letter country code, or `*` for clients that no other set answers. */
  readonly country?: pulumi.Input<string>;
  /** A subdivision of the country, such as a US state. Default: the whole country. */
  readonly subdivision?: pulumi.Input<string>;
}

/** Where a geoproximity record's target is: give one of `region`, `localZoneGroup` and `coordinates`. */
export interface GeoproximityArgs {
  /** An AWS region. */
  readonly region?: pulumi.Input<string>;
  /** An AWS Local Zone group. */
  readonly localZoneGroup?: pulumi.Input<string>;
  /** A place, in degrees. Route 53 keeps two decimals. */
  readonly coordinates?: pulumi.Input<{ latitude: pulumi.Input<number>; longitude: pulumi.Input<number> }>;
  /** From -99 to 99: shrinks or widens the area that this set answers. Default: 0. */
  readonly bias?: pulumi.Input<number>;
}

/** The queries that an AZ-affinity record answers: give one field. The most specific healthy set answers. */
export interface AzAffinityArgs {
  /** The id of an Availability Zone, such as `use1-az1`. */
  readonly availabilityZone?: pulumi.Input<string>;
  /** A group of Availability Zones, such as `us-east-1-zg-1`. */
  readonly availabilityZoneGroup?: pulumi.Input<string>;
  /** An AWS region. */
  readonly region?: pulumi.Input<string>;
  /** An AWS partition, such as `aws`. */
  readonly partition?: pulumi.Input<string>;
  /** Every query that no other set answers. Without such a set, those get no answer. */
  readonly global?: pulumi.Input<true>;
}

/** Route 53's routing policies. A record takes exactly one. */
export interface RoutingPolicies {
  /** Weighted: this set's share of the answers, from 0 to 255. */
  readonly weight: pulumi.Input<number>;
  /** Latency: the AWS region that the target is in. */
  readonly region: pulumi.Input<string>;
  /** Failover: this set's role. A primary that is not an alias needs `healthCheckId`. */
  readonly failover: pulumi.Input<"PRIMARY" | "SECONDARY">;
  /** Geolocation: the clients that this set answers. */
  readonly geolocation: pulumi.Input<GeolocationArgs>;
  /** Geoproximity: where the target is. */
  readonly geoproximity: pulumi.Input<GeoproximityArgs>;
  /** Multivalue answer: Route 53 answers with up to eight healthy sets. */
  readonly multivalue: pulumi.Input<true>;
  /** IP-based: a location in a CIDR collection, or `*` for clients that no other set answers. */
  readonly cidr: pulumi.Input<{ collectionId: pulumi.Input<string>; locationName: pulumi.Input<string> }>;
  /** AZ affinity: where in AWS the queries come from that this set answers. */
  readonly azAffinity: pulumi.Input<AzAffinityArgs>;
}

/** A set identifier and exactly one routing policy. */
export type RoutingArgs = {
  /** Tells this set from the others of its name and type. */
  readonly setIdentifier: pulumi.Input<string>;
  /** An existing Route 53 health check; the set answers only while it passes. Default: none. */
  readonly healthCheckId?: pulumi.Input<string>;
} & {
  [Policy in keyof RoutingPolicies]: Pick<RoutingPolicies, Policy> & {
    readonly [Other in Exclude<keyof RoutingPolicies, Policy>]?: undefined;
  };
}[keyof RoutingPolicies];
