// The arguments of `aws.route53.Record`, with the meaning that they have there, as those of a `DnsRecord`.
import { UserError } from "../base/errors";
import { canonicalName } from "./name";
import { defined } from "../base/defined";
import { isQuotedForm, isText } from "./txt";

export const AWS_RECORD_TYPE = "aws:route53/record:Record";

/** Arguments, or the state that they became, where what is not set may be empty instead. */
export type AwsRecord = Readonly<Record<string, unknown>>;

/** The `DnsRecord` argument that each one becomes. Of each list but `records`, only one entry is allowed. */
const PATHS: Readonly<Record<string, string>> = {
  name: "name",
  type: "type",
  zoneId: "zone",
  ttl: "ttl",
  records: "values",
  aliases: "alias",
  "aliases.name": "alias.dnsName",
  "aliases.zoneId": "alias.hostedZoneId",
  "aliases.evaluateTargetHealth": "alias.evaluateTargetHealth",
  setIdentifier: "routing.setIdentifier",
  healthCheckId: "routing.healthCheckId",
  weightedRoutingPolicies: "routing.weight",
  latencyRoutingPolicies: "routing.region",
  failoverRoutingPolicies: "routing.failover",
  geolocationRoutingPolicies: "routing.geolocation",
  geoproximityRoutingPolicy: "routing.geoproximity",
  "geoproximityRoutingPolicy.bias": "routing.geoproximity.bias",
  multivalueAnswerRoutingPolicy: "routing.multivalue",
  cidrRoutingPolicy: "routing.cidr",
};

export const AWS_KEYS = Object.keys(PATHS).filter((path) => !path.includes("."));
export const ROUTING_KEYS = AWS_KEYS.filter((key) => PATHS[key]?.startsWith("routing."));

/** The `DnsRecord` paths that a property path, as in `ignoreChanges`, stands for. */
export function pathsFor(path: string): string[] {
  if (path === "*") return AWS_KEYS.flatMap(pathsFor);
  const [key = "", field] = path.split(/[.[\]"]+/).filter((step) => /^[a-z]/i.test(step));
  return [PATHS[`${key}.${field}`] ?? PATHS[key] ?? []].flat();
}

function withoutEmpty(fields: unknown): AwsRecord {
  const isEmpty = (value: unknown): boolean => value == null || (value as { length?: number }).length === 0;
  return Object.fromEntries(Object.entries(fields ?? {}).filter(([, value]) => !isEmpty(value)));
}

function only(record: AwsRecord, key: string): AwsRecord | undefined {
  const [first, second] = [record[key] ?? []].flat() as unknown[];
  if (second) throw new UserError(`\`${key}\` takes one entry. Give each of the others a record of its own.`);
  return first ? withoutEmpty(first) : undefined;
}

/** Whatever does not end in the zone's name is relative to it, with or without a final dot. */
export function absoluteName(name: string, zoneName: string): string {
  // The AWS provider would publish `\100`, which nobody means. Left as it is, it gets a message.
  if (name === "@") return name;
  const canonical = canonicalName(name);
  return canonical.endsWith(zoneName) ? canonical : [canonical, zoneName].filter(Boolean).join(".");
}

/** The AWS provider puts a text in quotes and escapes nothing, so `""` inside it starts another string. */
function quotedText(text: string): string {
  if (isQuotedForm(`"${text}"`)) return `"${text}"`;
  throw new UserError('A text in `records` has a stray quote. Leave out the outer quotes, and write any other as \\".');
}

export function valuesOf(record: AwsRecord): string[] | undefined {
  const records = withoutEmpty(record).records as string[] | undefined;
  return isText(record.type as string) ? records?.map(quotedText) : records;
}

export function aliasOf(record: AwsRecord): object | undefined {
  const alias = only(record, "aliases");
  const evaluateTargetHealth = alias?.evaluateTargetHealth ?? false;
  return alias && { dnsName: alias.name, hostedZoneId: alias.zoneId, evaluateTargetHealth };
}

function geoproximityOf(policy: AwsRecord): object {
  const point = only(policy, "coordinates");
  const coordinates = point && { latitude: Number(point.latitude), longitude: Number(point.longitude) };
  return defined({ region: policy.awsRegion, localZoneGroup: policy.localZoneGroup, coordinates, bias: policy.bias });
}

export function routingOf(record: AwsRecord): object | undefined {
  const { setIdentifier, healthCheckId, multivalueAnswerRoutingPolicy: multivalue } = withoutEmpty(record);
  const geoproximity = only(record, "geoproximityRoutingPolicy");
  const routing = defined({
    setIdentifier,
    healthCheckId,
    weight: only(record, "weightedRoutingPolicies")?.weight,
    region: only(record, "latencyRoutingPolicies")?.region,
    failover: only(record, "failoverRoutingPolicies")?.type,
    geolocation: only(record, "geolocationRoutingPolicies"),
    geoproximity: geoproximity && geoproximityOf(geoproximity),
    multivalue: multivalue || undefined,
    cidr: only(record, "cidrRoutingPolicy"),
  });
  // Route 53 has no use for the health check of a simple record, which it answers with either way.
  return Object.keys(routing).some((key) => key !== "healthCheckId") ? routing : undefined;
}
