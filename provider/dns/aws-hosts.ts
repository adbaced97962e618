import { CLOUDFRONT_ZONE, GLOBAL_ACCELERATOR_ZONE, REGION_ZONES } from "./alias-zones";

const ZONE_BY_SUFFIX = new Map<string, string | undefined>([
  ["cloudfront.net", CLOUDFRONT_ZONE],
  ["awsglobalaccelerator.com", GLOBAL_ACCELERATOR_ZONE],
]);
for (const [region, { elb, nlb, vpce, api }] of Object.entries(REGION_ZONES)) {
  const domain = region.startsWith("cn-") ? "amazonaws.com.cn" : "amazonaws.com";
  ZONE_BY_SUFFIX.set(`${region}.elb.${domain}`, elb)
    .set(`elb.${region}.${domain}`, nlb)
    .set(`${region}.vpce.${domain}`, vpce)
    .set(`execute-api.${region}.${domain}`, api);
}

/** The hosted zone id that an alias to this AWS hostname needs, if it is a known one. */
export function aliasZoneOf(hostname: string): string | undefined {
  for (let dot = hostname.indexOf("."); dot !== -1; dot = hostname.indexOf(".", dot + 1)) {
    const id = ZONE_BY_SUFFIX.get(hostname.slice(dot + 1));
    if (id) return id;
  }
  return undefined;
}

/** Whether this is shaped like an alias target, but lies in a region that the table lacks. */
export function isUnlistedAwsHost(hostname: string): boolean {
  const shape = /\.((elb|execute-api)\.[\w-]+|[\w-]+\.(elb|vpce))\.amazonaws\.(com|com\.cn|eu)$/;
  return shape.test(hostname) && aliasZoneOf(hostname) === undefined;
}
