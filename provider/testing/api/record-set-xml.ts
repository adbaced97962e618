import { invalidInput } from "../aws-error";
import type { Change, RecordSet } from "../record-set";
import { child, children, type Element, text } from "./xml";

type Scalar = (text: string) => unknown;
interface Shape {
  readonly [element: string]: Scalar | Shape;
}

// What is not a number or a boolean stays text, for the zone's checks to refuse.
const integer: Scalar = (value) => (/^[-+]?\d+$/.test(value) ? Number(value) : value);
const flag: Scalar = (value) => (value === "true" || value === "false" ? value === "true" : value);

const RECORD_SET: Shape = {
  Name: String,
  Type: String,
  SetIdentifier: String,
  Weight: integer,
  Region: String,
  GeoLocation: { ContinentCode: String, CountryCode: String, SubdivisionCode: String },
  Failover: String,
  MultiValueAnswer: flag,
  TTL: integer,
  AliasTarget: { HostedZoneId: String, DNSName: String, EvaluateTargetHealth: flag },
  HealthCheckId: String,
  CidrRoutingConfig: { CollectionId: String, LocationName: String },
  GeoProximityLocation: {
    AWSRegion: String,
    LocalZoneGroup: String,
    Coordinates: { Latitude: String, Longitude: String },
    Bias: integer,
  },
  AZAffinity: { LocationType: String, LocationId: String },
};

function read(element: Element, shape: Shape): Record<string, unknown> {
  const result: Record<string, unknown> = {};
  for (const name of Object.keys(element)) {
    if (name === "#text") continue;
    const field = Object.hasOwn(shape, name) ? shape[name] : undefined;
    if (!field) throw invalidInput(`Invalid XML ; Invalid content was found starting with element '${name}'.`);
    result[name] =
      typeof field === "function" ? field(text(element, name) ?? "") : read(child(element, name) ?? {}, field);
  }
  return result;
}

function readRecordSet(element: Element): Record<string, unknown> {
  const { ResourceRecords, ...fields } = element;
  const set = read(fields, RECORD_SET);
  if (ResourceRecords !== undefined) {
    const records = children(child(element, "ResourceRecords"), "ResourceRecord");
    set.ResourceRecords = records.map((record) => read(record, { Value: String }));
  }
  return set;
}

/** The changes as sent: the zone checks them, as it does a hand edit's. */
export function readChanges(batch: Element | undefined): Change[] {
  return children(child(batch, "Changes"), "Change").map((change) => {
    const set = readRecordSet(child(change, "ResourceRecordSet") ?? {});
    return { Action: text(change, "Action"), ResourceRecordSet: set } as unknown as Change;
  });
}

export function recordSetElement({ Name, Type, ResourceRecords, ...rest }: RecordSet): Element {
  return { Name, Type, ...rest, ResourceRecords: ResourceRecords && { ResourceRecord: ResourceRecords } };
}
