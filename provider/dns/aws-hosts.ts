// What the shape of an AWS hostname says about it. `alias-rule.ts` decides what follows from that.
import { CLOUDFRONT_ZONE, GLOBAL_ACCELERATOR_ZONE, HOSTING_ZONES, REGION_ZONES, S3_DASH_REGIONS } from "./alias-zones";
import { isWildcard } from "./name";

export interface AliasTarget {
  readonly dnsName: string;
  readonly hostedZoneId: string;
  /** The service takes no AAAA alias. */
  readonly ipv4Only?: boolean;
}

const domainOf = (region: string): string => (region.startsWith("cn-") ? "amazonaws.com.cn" : "amazonaws.com");

const ZONE_BY_SUFFIX = new Map<string, string | undefined>([
  ["cloudfront.net", CLOUDFRONT_ZONE],
  ["awsglobalaccelerator.com", GLOBAL_ACCELERATOR_ZONE],
]);
for (const [region, { elb, nlb, vpce, api }] of Object.entries(REGION_ZONES)) {
  const domain = domainOf(region);
  ZONE_BY_SUFFIX.set(`${region}.elb.${domain}`, elb)
    .set(`elb.${region}.${domain}`, nlb)
    .set(`${region}.vpce.${domain}`, vpce)
    .set(`execute-api.${region}.${domain}`, api);
}

/** The hosted zone id that an alias to a load balancer, a distribution or an endpoint needs, if it is a known one. */
export function aliasZoneOf(hostname: string): string | undefined {
  for (let dot = hostname.indexOf("."); dot !== -1; dot = hostname.indexOf(".", dot + 1)) {
    const id = ZONE_BY_SUFFIX.get(hostname.slice(dot + 1));
    if (id) return id;
  }
  return undefined;
}

const S3_WEBSITE = /^(?:(.+)\.)?s3-website[.-]([\w-]+)\.amazonaws\.com(?:\.cn)?$/;
const APPLICATIONS = [
  ["beanstalk", /\.([\w-]+)\.elasticbeanstalk\.com$/],
  ["appRunner", /\.([\w-]+)\.awsapprunner\.com$/],
  ["api", /\.execute-api\.([\w-]+)\.amazonaws\.com$/],
] as const;

/** An alias goes to the region's endpoint, which serves the bucket that is named like the record. */
function websiteTarget(name: string, hostname: string): AliasTarget | undefined {
  const [, bucket = name, region = ""] = S3_WEBSITE.exec(hostname) ?? [];
  const hostedZoneId = HOSTING_ZONES[region]?.s3;
  if (hostedZoneId === undefined || bucket !== name || isWildcard(name)) return undefined;
  const dnsName = `s3-website${S3_DASH_REGIONS.includes(region) ? "-" : "."}${region}.${domainOf(region)}`;
  return { dnsName, hostedZoneId, ipv4Only: true };
}

/** What an alias from `name` to a target of `HOSTING_ZONES` must say, if there can be one. */
export function hostingTarget(name: string, hostname: string): AliasTarget | undefined {
  for (const [service, shape] of APPLICATIONS) {
    const hostedZoneId = HOSTING_ZONES[shape.exec(hostname)?.[1] ?? ""]?.[service];
    if (hostedZoneId) return { dnsName: hostname, hostedZoneId, ipv4Only: service === "beanstalk" };
  }
  return websiteTarget(name, hostname);
}

/** Whether this is shaped like an alias target, but lies in a region that the table lacks. */
export function isUnlistedAwsHost(hostname: string): boolean {
  const shape = /\.((elb|execute-api)\.[\w-]+|[\w-]+\.(elb|vpce))\.amazonaws\.(com|com\.cn|eu)$/;
  return shape.test(hostname) && !aliasZoneOf(hostname) && !hostingTarget("", hostname);
}
