// Between canonical record sets and the AWS SDK's.
import type {
  AZAffinity,
  Change as WireChange,
  ResourceRecordSet,
  ResourceRecordSetRegion,
  RRType,
} from "@aws-sdk/client-route-53";
import { unlessInvalid } from "../base/errors";
import { canonicalName, wireName } from "../dns/name";
import type { Change, ListedSet, RecordSet } from "../dns/record-set";
import { isRecordType } from "../dns/record-type";
import type { Routing } from "../dns/routing";
import { defined } from "../base/defined";
import { isText, joinedTxt } from "../dns/txt";
import { parseValue, valueSet, wireValue } from "../dns/values";

/** A value that we cannot parse is somebody else's, and keeps its text. */
function canonicalValue(type: string, text: string): string {
  return (isRecordType(type) ? unlessInvalid(() => parseValue(type, text)) : undefined) ?? text;
}

const AFFINITY_TYPES = [
  ["availabilityZone", "AvailabilityZone"],
  ["availabilityZoneGroup", "AvailabilityZoneGroup"],
  ["region", "Region"],
  ["partition", "Partition"],
  ["global", "Global"],
] as const;

/** Undefined for a type of location that is newer than this library. */
function affinityFromWire({ LocationType, LocationId }: AZAffinity): Routing["azAffinity"] {
  const [key] = AFFINITY_TYPES.find(([, type]) => type === LocationType) ?? [];
  return key && { [key]: key === "global" || LocationId };
}

function affinityToWire(place: NonNullable<Routing["azAffinity"]>): AZAffinity | undefined {
  const [key, LocationType] = AFFINITY_TYPES.find(([field]) => place[field] !== undefined) ?? [];
  return key && { LocationType, LocationId: key === "global" ? key : place[key] };
}

function routingFromWire(set: ResourceRecordSet): Routing | undefined {
  if (set.SetIdentifier === undefined) return undefined;
  const { GeoLocation: geo, GeoProximityLocation: near, CidrRoutingConfig: cidr } = set;
  const point = near?.Coordinates;
  return defined({
    setIdentifier: set.SetIdentifier,
    healthCheckId: set.HealthCheckId,
    weight: set.Weight,
    region: set.Region,
    failover: set.Failover,
    geolocation:
      geo && defined({ continent: geo.ContinentCode, country: geo.CountryCode, subdivision: geo.SubdivisionCode }),
    geoproximity:
      near &&
      defined({
        region: near.AWSRegion,
        localZoneGroup: near.LocalZoneGroup,
        coordinates: point && { latitude: Number(point.Latitude) + 0, longitude: Number(point.Longitude) + 0 },
        bias: near.Bias || undefined,
      }),
    multivalue: set.MultiValueAnswer || undefined,
    cidr: cidr && { collectionId: cidr.CollectionId ?? "", locationName: cidr.LocationName ?? "" },
    azAffinity: set.AZAffinity && affinityFromWire(set.AZAffinity),
  });
}

/** The elements that `fromWire` reads. */
const KNOWN = new Set(
  `Name Type TTL ResourceRecords ResourceRecord Value AliasTarget HostedZoneId DNSName EvaluateTargetHealth
  TrafficPolicyInstanceId SetIdentifier HealthCheckId Weight Region Failover MultiValueAnswer GeoLocation ContinentCode
  CountryCode SubdivisionCode GeoProximityLocation AWSRegion LocalZoneGroup Coordinates Latitude Longitude Bias
  CidrRoutingConfig CollectionId LocationName AZAffinity LocationType LocationId`.split(/\s+/),
);

/** The other elements of each set of a listing, in order. In XML, text never holds a `<`. */
export function unknownFieldsIn(xml: string): string[][] {
  return [...xml.matchAll(/<ResourceRecordSet>(.*?)<\/ResourceRecordSet>/gs)].map(([, set = ""]) => [
    ...new Set([...set.matchAll(/<(\w+)/g)].flatMap(([, element = ""]) => (KNOWN.has(element) ? [] : element))),
  ]);
}

export function fromWire(listed: ResourceRecordSet & Pick<ListedSet, "unknownFields">): ListedSet {
  const { Type: type = "", AliasTarget: target } = listed;
  const wireValues = (listed.ResourceRecords ?? []).map(({ Value = "" }) => Value);
  return defined({
    type,
    routing: routingFromWire(listed),
    ttl: target ? undefined : listed.TTL,
    values: target ? undefined : valueSet(wireValues.map((text) => canonicalValue(type, text))),
    alias: target && {
      dnsName: canonicalName(target.DNSName ?? ""),
      hostedZoneId: target.HostedZoneId ?? "",
      evaluateTargetHealth: target.EvaluateTargetHealth ?? false,
    },
    trafficPolicy: listed.TrafficPolicyInstanceId ? true : undefined,
    unknownFields: listed.AZAffinity && !affinityFromWire(listed.AZAffinity) ? ["AZAffinity"] : listed.unknownFields,
    listed,
    wireValues,
  });
}

function routingToWire(routing: Routing): Partial<ResourceRecordSet> {
  const { geolocation: geo, geoproximity: near, cidr } = routing;
  const point = near?.coordinates;
  return {
    SetIdentifier: routing.setIdentifier,
    HealthCheckId: routing.healthCheckId,
    Weight: routing.weight,
    Region: routing.region as ResourceRecordSetRegion | undefined,
    Failover: routing.failover,
    GeoLocation:
      geo && defined({ ContinentCode: geo.continent, CountryCode: geo.country, SubdivisionCode: geo.subdivision }),
    GeoProximityLocation:
      near &&
      defined({
        AWSRegion: near.region,
        LocalZoneGroup: near.localZoneGroup,
        Coordinates: point && { Latitude: point.latitude.toFixed(2), Longitude: point.longitude.toFixed(2) },
        Bias: near.bias,
      }),
    MultiValueAnswer: routing.multivalue,
    CidrRoutingConfig: cidr && { CollectionId: cidr.collectionId, LocationName: cidr.locationName },
    AZAffinity: routing.azAffinity && affinityToWire(routing.azAffinity),
  };
}

/** A value that stays keeps its listed text: it may be somebody else's, to whom the spelling matters. */
function spell({ type, values = [] }: RecordSet, replaces: ListedSet | undefined): string[] {
  const listed = new Map<string, string[]>();
  for (const text of replaces?.wireValues ?? []) {
    const canonical = canonicalValue(type, text);
    // The planner may have seen it without its boundaries: see `withTextAsClaimed`.
    const value = isText(type) && !replaces?.values?.includes(canonical) ? joinedTxt(canonical) : canonical;
    listed.set(value, [...(listed.get(value) ?? []), text]);
  }
  return [...new Set(values.flatMap((value) => listed.get(value) ?? wireValue(type, value)))];
}

export function toWire(change: Change): WireChange {
  if (change.action === "DELETE")
    return { Action: "DELETE", ResourceRecordSet: change.set.listed as ResourceRecordSet };
  const { type, ttl, alias, routing } = change.set;
  const set: ResourceRecordSet = {
    Name: wireName(change.name),
    Type: type as RRType,
    ...(routing && routingToWire(routing)),
    TTL: ttl,
    ResourceRecords: alias ? undefined : spell(change.set, change.replaces).map((Value) => ({ Value })),
    AliasTarget: alias && {
      DNSName: wireName(alias.dnsName),
      HostedZoneId: alias.hostedZoneId,
      EvaluateTargetHealth: alias.evaluateTargetHealth,
    },
  };
  return { Action: "CREATE", ResourceRecordSet: defined(set) };
}
