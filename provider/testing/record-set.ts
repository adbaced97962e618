/** A record set, in the shape that the AWS SDK sends and receives. */
export interface RecordSet {
  Name: string;
  Type: string;
  SetIdentifier?: string;
  Weight?: number;
  Region?: string;
  GeoLocation?: { ContinentCode?: string; CountryCode?: string; SubdivisionCode?: string };
  Failover?: string;
  MultiValueAnswer?: boolean;
  TTL?: number;
  ResourceRecords?: { Value: string }[];
  AliasTarget?: { HostedZoneId: string; DNSName: string; EvaluateTargetHealth: boolean };
  HealthCheckId?: string;
  CidrRoutingConfig?: { CollectionId: string; LocationName: string };
  GeoProximityLocation?: {
    AWSRegion?: string;
    LocalZoneGroup?: string;
    Coordinates?: { Latitude: string; Longitude: string };
    Bias?: number;
  };
  AZAffinity?: { LocationType?: string; LocationId?: string };
}

/** One change of a batch, in the shape that the AWS SDK sends. */
export interface Change {
  Action: "CREATE" | "DELETE" | "UPSERT";
  ResourceRecordSet: RecordSet;
}
