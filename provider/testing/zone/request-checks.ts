// What Route 53 checks before it looks at the zone: the request's schema and its size.
import { invalidChangeBatch, invalidInput } from "../aws-error";
import type { Change, RecordSet } from "../record-set";
import { policiesOf, ROUTING_FIELDS } from "./routing";
import { RECORD_TYPES } from "./values";

const MAX_ELEMENTS = 1000;
const MAX_CHARACTERS = 32000;
const CONTINENTS = ["AF", "AN", "AS", "EU", "OC", "NA", "SA"];
const AFFINITY_LOCATIONS = ["AvailabilityZone", "AvailabilityZoneGroup", "Region", "Partition", "Global"];
const REGION = /^[a-z]{2,4}(?:-[a-z]+)+-\d+$/;

export function checkField(field: string, value: unknown, valid: boolean): void {
  if (!valid) throw invalidInput(`Invalid XML ; Value '${String(value)}' of element '${field}' is not valid.`);
}

function checkRange(field: string, value: number | undefined, min: number, max: number): void {
  checkField(field, value, value === undefined || (Number.isInteger(value) && value >= min && value <= max));
}

function checkPattern(field: string, value: string | undefined, pattern: RegExp): void {
  checkField(field, value, value === undefined || pattern.test(value));
}

function checkOneOf(field: string, value: string | undefined, allowed: readonly string[]): void {
  checkField(field, value, value === undefined || allowed.includes(value));
}

function checkNotEmpty(element: string, items: readonly unknown[] | undefined): void {
  if (items?.length === 0) {
    throw invalidInput(`Invalid XML ; cvc-complex-type.2.4.b: The content of element '${element}' is not complete.`);
  }
}

function checkExactlyOne(choices: string, found: number, { Action, ResourceRecordSet: set }: Change): void {
  if (found === 1) return;
  throw invalidInput(
    `Invalid request: Expected exactly one of [${choices}], but found ${found === 0 ? "none" : "more than one"} in ` +
      `Change with [Action=${Action}, Name=${set.Name}, Type=${set.Type}, SetIdentifier=${set.SetIdentifier ?? "null"}]`,
  );
}

function countDefined(...values: unknown[]): number {
  return values.filter((value) => value !== undefined).length;
}

function checkData(change: Change): void {
  const { TTL, ResourceRecords, AliasTarget } = change.ResourceRecordSet;
  checkRange("TTL", TTL, 0, 2 ** 31 - 1);
  checkNotEmpty("ResourceRecords", ResourceRecords);
  for (const { Value } of ResourceRecords ?? []) {
    checkField("Value", Value, typeof Value === "string" && Value.length <= 4000);
  }
  const plainFields = countDefined(TTL, ResourceRecords);
  checkExactlyOne(
    "AliasTarget, all of [TTL, and ResourceRecords], or TrafficPolicyInstanceId",
    AliasTarget ? 1 + plainFields : Number(plainFields === 2),
    change,
  );
  if (AliasTarget) {
    const { HostedZoneId, DNSName, EvaluateTargetHealth } = AliasTarget;
    checkField("HostedZoneId", HostedZoneId, typeof HostedZoneId === "string" && /^.{1,32}$/.test(HostedZoneId));
    checkField("DNSName", DNSName, typeof DNSName === "string");
    checkField("EvaluateTargetHealth", EvaluateTargetHealth, typeof EvaluateTargetHealth === "boolean");
  }
}

function checkGeoLocation(place: NonNullable<RecordSet["GeoLocation"]>, change: Change): void {
  checkExactlyOne("ContinentCode, CountryCode", countDefined(place.ContinentCode, place.CountryCode), change);
  checkOneOf("ContinentCode", place.ContinentCode, CONTINENTS);
  checkPattern("CountryCode", place.CountryCode, /^(?:[A-Z]{2}|\*)$/);
  checkPattern("SubdivisionCode", place.SubdivisionCode, /^[A-Z0-9]{1,3}$/);
  if (place.SubdivisionCode !== undefined) checkField("CountryCode", place.CountryCode, place.CountryCode === "US");
}

function checkDegrees(field: string, degrees: string, max: number): void {
  checkField(field, degrees, /^[-+]?\d{1,3}(?:\.\d{0,2})?$/.test(degrees) && Math.abs(Number(degrees)) <= max);
}

function checkGeoProximity(place: NonNullable<RecordSet["GeoProximityLocation"]>, change: Change): void {
  const { AWSRegion, LocalZoneGroup, Coordinates, Bias } = place;
  const locations = countDefined(AWSRegion, LocalZoneGroup, Coordinates);
  checkExactlyOne("AWSRegion, LocalZoneGroup, Coordinates", locations, change);
  checkPattern("AWSRegion", AWSRegion, REGION);
  checkRange("Bias", Bias, -99, 99);
  if (Coordinates) {
    checkDegrees("Latitude", Coordinates.Latitude, 90);
    checkDegrees("Longitude", Coordinates.Longitude, 180);
  }
}

function checkRouting(change: Change): void {
  const set = change.ResourceRecordSet;
  const policies = policiesOf(set).length;
  if (set.SetIdentifier === undefined) {
    if (policies === 0) return;
    throw invalidInput(
      `Invalid request: Missing field 'SetIdentifier' in Change with [Action=${change.Action}, Name=${set.Name}, ` +
        `Type=${set.Type}, SetIdentifier=null]`,
    );
  }
  checkExactlyOne(ROUTING_FIELDS.join(", "), policies, change);
  checkPattern("SetIdentifier", set.SetIdentifier, /^.{1,128}$/su);
  checkRange("Weight", set.Weight, 0, 255);
  checkPattern("Region", set.Region, REGION);
  checkOneOf("Failover", set.Failover, ["PRIMARY", "SECONDARY"]);
  if (set.GeoLocation) checkGeoLocation(set.GeoLocation, change);
  if (set.GeoProximityLocation) checkGeoProximity(set.GeoProximityLocation, change);
  if (set.CidrRoutingConfig) {
    const { CollectionId = "", LocationName = "" } = set.CidrRoutingConfig;
    checkPattern("CollectionId", CollectionId, /^[0-9a-f]{8}-(?:[0-9a-f]{4}-){3}[0-9a-f]{12}$/);
    checkPattern("LocationName", LocationName, /^[\w*-]{1,16}$/);
  }
  checkOneOf("LocationType", set.AZAffinity?.LocationType, AFFINITY_LOCATIONS);
  checkPattern("LocationId", set.AZAffinity?.LocationId, /^[^A-Z]+$/);
}

function checkSize(changes: readonly Change[]): void {
  let elements = 0;
  let characters = 0;
  for (const { Action, ResourceRecordSet: set } of changes) {
    const factor = Action === "UPSERT" ? 2 : 1;
    elements += factor * (set.ResourceRecords?.length ?? 1);
    for (const { Value } of set.ResourceRecords ?? []) characters += factor * Value.length;
  }
  if (elements > MAX_ELEMENTS) throw invalidChangeBatch([`Number of records limit of ${MAX_ELEMENTS} exceeded.`]);
  if (characters > MAX_CHARACTERS) throw invalidChangeBatch([`RDATA character limit of ${MAX_CHARACTERS} exceeded.`]);
}

export function checkRequest(changes: readonly Change[]): void {
  checkNotEmpty("Changes", changes);
  for (const change of changes) {
    const set = change.ResourceRecordSet;
    checkField("Action", change.Action, ["CREATE", "DELETE", "UPSERT"].includes(change.Action));
    checkField("ResourceRecordSet", set, typeof set === "object");
    checkField("Name", set.Name, typeof set.Name === "string" && set.Name.length <= 1024);
    checkField("Type", set.Type, RECORD_TYPES.includes(set.Type));
    checkPattern("HealthCheckId", set.HealthCheckId, /^.{1,64}$/);
    checkData(change);
    checkRouting(change);
  }
  checkSize(changes);
}
