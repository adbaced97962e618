// What Route 53 checks before it looks at the zone: the request's schema, which fields go together, and its size.
import { invalidChangeBatch, invalidInput } from "../aws-error";
import { CHANGE, checkElement, checkField } from "../schema";
import type { Change } from "../types";
import { policiesOf, ROUTING_FIELDS } from "./routing";

const MAX_ELEMENTS = 1000;
const MAX_CHARACTERS = 32000;

function checkNotEmpty(element: string, items: readonly unknown[] | undefined): void {
  if (items?.length === 0) {
    throw invalidInput(`Invalid XML ; cvc-complex-type.2.4.b: The content of element '${element}' is not complete.`);
  }
}

const countDefined = (...values: unknown[]): number => values.filter((value) => value !== undefined).length;

function checkChoices({ Action, ResourceRecordSet: set }: Change): void {
  function refuse(problem: string): never {
    const fields = `Action=${Action}, Name=${set.Name}, Type=${set.Type}, SetIdentifier=${set.SetIdentifier ?? "null"}`;
    throw invalidInput(`Invalid request: ${problem} in Change with [${fields}]`);
  }
  function exactlyOne(choices: string, found: number): void {
    if (found !== 1) refuse(`Expected exactly one of [${choices}], but found ${found ? "more than one" : "none"}`);
  }

  const plainFields = countDefined(set.TTL, set.ResourceRecords);
  exactlyOne(
    "AliasTarget, all of [TTL, and ResourceRecords], or TrafficPolicyInstanceId",
    set.AliasTarget ? 1 + plainFields : Number(plainFields === 2),
  );
  const policies = policiesOf(set).length;
  if (set.SetIdentifier !== undefined) exactlyOne(ROUTING_FIELDS.join(", "), policies);
  else if (policies > 0) refuse("Missing field 'SetIdentifier'");
  if (set.GeoLocation) {
    const { ContinentCode, CountryCode, SubdivisionCode } = set.GeoLocation;
    exactlyOne("ContinentCode, CountryCode", countDefined(ContinentCode, CountryCode));
    checkField("CountryCode", CountryCode, SubdivisionCode === undefined || CountryCode === "US");
  }
  if (set.GeoProximityLocation) {
    const { AWSRegion, LocalZoneGroup, Coordinates } = set.GeoProximityLocation;
    exactlyOne("AWSRegion, LocalZoneGroup, Coordinates", countDefined(AWSRegion, LocalZoneGroup, Coordinates));
  }
}

export function checkRequest(changes: readonly Change[]): void {
  checkNotEmpty("Changes", changes);
  let elements = 0;
  let characters = 0;
  for (const change of changes) {
    checkElement("Change", change, CHANGE);
    const values = change.ResourceRecordSet.ResourceRecords;
    checkNotEmpty("ResourceRecords", values);
    checkChoices(change);
    const factor = change.Action === "UPSERT" ? 2 : 1;
    elements += factor * (values?.length ?? 1);
    for (const { Value } of values ?? []) characters += factor * Value.length;
  }
  if (elements > MAX_ELEMENTS) throw invalidChangeBatch([`Number of records limit of ${MAX_ELEMENTS} exceeded.`]);
  if (characters > MAX_CHARACTERS) throw invalidChangeBatch([`RDATA character limit of ${MAX_CHARACTERS} exceeded.`]);
}
