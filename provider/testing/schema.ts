// Route 53's schema of a change and of a health check. It drives both the reading of XML and the first checks.
import { isIP } from "node:net";
import { invalidInput } from "./aws-error";
import { RECORD_TYPES } from "./zone/values";

type Scalar = (value: unknown) => boolean;
/** The name of the repeated element, and what each holds. */
type List = [item: string, field: Field];
export interface Shape {
  readonly [element: string]: Field;
}
export type Field = Scalar | List | Shape;

function textUpTo(length: number): Scalar {
  return (value) => typeof value === "string" && value.length <= length;
}

function matching(pattern: RegExp): Scalar {
  return (value) => typeof value === "string" && pattern.test(value);
}

function oneOf(...allowed: unknown[]): Scalar {
  return (value) => allowed.includes(value);
}

function between(min: number, max: number): Scalar {
  return (value) => Number.isInteger(value) && Number(value) >= min && Number(value) <= max;
}

function degrees(max: number): Scalar {
  const isDecimal = matching(/^[-+]?\d{1,3}(?:\.\d{0,2})?$/);
  return (value) => isDecimal(value) && Math.abs(Number(value)) <= max;
}

const text = textUpTo(Infinity);
const flag = oneOf(true, false);
const region = matching(/^[a-z]{2,4}(?:-[a-z]+)+-\d+$/);

export const recordType = oneOf(...RECORD_TYPES);

const RECORD_SET: Shape = {
  Name: textUpTo(1024),
  Type: recordType,
  TTL: between(0, 2 ** 31 - 1),
  ResourceRecords: ["ResourceRecord", { Value: textUpTo(4000) }],
  AliasTarget: { HostedZoneId: matching(/^.{1,32}$/), DNSName: text, EvaluateTargetHealth: flag },
  HealthCheckId: matching(/^.{1,64}$/),
  SetIdentifier: matching(/^.{1,128}$/su),
  Weight: between(0, 255),
  Region: region,
  Failover: oneOf("PRIMARY", "SECONDARY"),
  MultiValueAnswer: flag,
  GeoLocation: {
    ContinentCode: oneOf("AF", "AN", "AS", "EU", "OC", "NA", "SA"),
    CountryCode: matching(/^(?:[A-Z]{2}|\*)$/),
    SubdivisionCode: matching(/^[A-Z0-9]{1,3}$/),
  },
  GeoProximityLocation: {
    AWSRegion: region,
    LocalZoneGroup: text,
    Coordinates: { Latitude: degrees(90), Longitude: degrees(180) },
    Bias: between(-99, 99),
  },
  CidrRoutingConfig: {
    CollectionId: matching(/^[0-9a-f]{8}-(?:[0-9a-f]{4}-){3}[0-9a-f]{12}$/),
    LocationName: matching(/^[\w*-]{1,16}$/),
  },
  AZAffinity: {
    LocationType: oneOf("AvailabilityZone", "AvailabilityZoneGroup", "Region", "Partition", "Global"),
    LocationId: matching(/^[^A-Z]+$/),
  },
};

export const CHANGE: Shape = { Action: oneOf("CREATE", "DELETE", "UPSERT"), ResourceRecordSet: RECORD_SET };

export const HEALTH_CHECK: Shape = {
  Type: oneOf("HTTP", "HTTPS", "TCP", "CALCULATED"),
  IPAddress: (value) => isIP(String(value)) !== 0,
  FullyQualifiedDomainName: textUpTo(255),
  Port: between(1, 65535),
  ResourcePath: textUpTo(255),
  RequestInterval: oneOf(10, 30),
  FailureThreshold: between(1, 10),
  EnableSNI: flag,
  MeasureLatency: flag,
  Inverted: flag,
  Disabled: flag,
  ChildHealthChecks: ["ChildHealthCheck", text],
  HealthThreshold: between(0, 256),
};

const REQUIRED = new Set([
  ...["Action", "ResourceRecordSet", "Name", "Type", "Value", "HostedZoneId", "DNSName", "EvaluateTargetHealth"],
  ...["Latitude", "Longitude", "CollectionId", "LocationName"],
]);

export function checkField(name: string, value: unknown, valid: boolean): void {
  if (!valid) throw invalidInput(`Invalid XML ; Value '${String(value)}' of element '${name}' is not valid.`);
}

/** Checks an element and all that is in it, each part by itself. */
export function checkElement(name: string, value: unknown, field: Field): void {
  if (value === undefined) return checkField(name, value, !REQUIRED.has(name));
  if (typeof field === "function") return checkField(name, value, field(value));
  checkField(name, value, typeof value === "object" && value !== null);
  if (Array.isArray(field)) for (const item of value as unknown[]) checkElement(field[0], item, field[1]);
  else for (const part in field) checkElement(part, (value as Record<string, unknown>)[part], field[part] as Field);
}
