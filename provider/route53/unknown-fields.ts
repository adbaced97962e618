// The AWS SDK drops the fields of a record set that it does not know, so they are looked for in the response itself.
import type { ListResourceRecordSetsCommand, ResourceRecordSet, Route53Client } from "@aws-sdk/client-route-53";

export interface ListedWireSet extends ResourceRecordSet {
  readonly unknownFields?: readonly string[];
}

/** The elements that wire.ts reads. */
const KNOWN = new Set(
  `Name Type TTL ResourceRecords ResourceRecord Value AliasTarget HostedZoneId DNSName EvaluateTargetHealth
  TrafficPolicyInstanceId SetIdentifier HealthCheckId Weight Region Failover MultiValueAnswer GeoLocation ContinentCode
  CountryCode SubdivisionCode GeoProximityLocation AWSRegion LocalZoneGroup Coordinates Latitude Longitude Bias
  CidrRoutingConfig CollectionId LocationName AZAffinity LocationType LocationId`.split(/\s+/),
);

/** For each set of a listing, in order. In XML, text never holds a `<`. */
function unknownFieldsIn(xml: string): string[][] {
  return [...xml.matchAll(/<ResourceRecordSet>(.*?)<\/ResourceRecordSet>/gs)].map(([, set = ""]) => [
    ...new Set([...set.matchAll(/<(\w+)/g)].flatMap(([, element = ""]) => (KNOWN.has(element) ? [] : element))),
  ]);
}

/** Watches a command. The function that it gives adds to the sets of the command's answer what the SDK has dropped. */
export function watchFields(
  client: Route53Client,
  command: ListResourceRecordSetsCommand,
): (sets: readonly ResourceRecordSet[]) => ListedWireSet[] {
  let found: string[][] = [];
  command.middlewareStack.add(
    (next) => async (request) => {
      const result = await next(request);
      const response = result.response as { body: unknown };
      const bytes = await client.config.streamCollector(response.body);
      response.body = bytes;
      found = unknownFieldsIn(Buffer.from(bytes).toString());
      return result;
    },
    { step: "deserialize", priority: "low" },
  );
  return (sets) => sets.map((set, index) => (found[index]?.length ? { ...set, unknownFields: found[index] } : set));
}
