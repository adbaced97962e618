// The health check that a record asks for, and what Route 53 can probe.
import { z } from "zod";
import { UserError } from "../base/errors";
import { addressType, isRoutableAddress } from "./address";
import { isWildcard, isWithin, parseHostname } from "./name";
import type { RecordSet } from "./record-set";
import { fields, matching, oneOf, parsedString, wholeNumber } from "./schema";
import { defined } from "../base/defined";
import type { Zone } from "./zone";

/** The `healthCheck` argument, with its defaults filled in. */
export interface HealthCheck {
  readonly protocol: "HTTPS" | "HTTP" | "TCP";
  readonly port: number;
  readonly path?: string;
  readonly host?: string;
  readonly interval: number;
  readonly threshold: number;
}

export interface Probe extends HealthCheck {
  /** An address or a hostname. */
  readonly target: string;
}

/** What one check of Route 53's does: it probes a target, or it is healthy while any of these other checks is. */
export type CheckSpec = Probe | { readonly anyOf: readonly string[] };

/** A check that Route 53 listed. */
export interface ListedCheck {
  readonly id: string;
  readonly reference: string;
  /** Left out for a check of a kind that this library does not make. */
  readonly spec?: CheckSpec;
  readonly children: readonly string[];
  readonly disabled?: boolean;
  readonly inverted?: boolean;
}

/** The id of the check for each record type. */
export type CheckIds = Readonly<Record<string, string>>;

export const CHECKED_TYPES: readonly string[] = ["A", "AAAA", "CNAME"];

export const SHARED_CHECK =
  "A record set has one health check, so it cannot be `shared`. Give each stack a set identifier of its own instead.";

const MOST_ADDRESSES = 255;
/** Names that no public resolver knows, and those of AWS's internal load balancers and VPC endpoints. */
const INTERNAL_NAME =
  /\.(local|localhost|internal|svc|home\.arpa|vpce\.amazonaws\.com)$|^(dualstack\.)?internal-.*\.elb\./;

export const healthCheckSchema: z.ZodType<HealthCheck> = fields({
  protocol: oneOf(["HTTPS", "HTTP", "TCP"] as const).optional(),
  port: wholeNumber(1, 65535).optional(),
  path: matching(
    /^\/[!-~]{0,254}$/,
    'a path such as "/healthz", of up to 255 ASCII characters with no space',
  ).optional(),
  host: parsedString(parseHostname).optional(),
  interval: z.literal([10, 30], "It must be 10 or 30.").default(30),
  threshold: wholeNumber(1, 10).default(3),
})
  .refine(
    ({ protocol = "TCP", path, host }) => path !== undefined || (protocol === "TCP" && host === undefined),
    "An HTTP or HTTPS check needs a `path` that the target answers with a status below 400. Give one.",
  )
  .refine(({ protocol, path }) => protocol !== "TCP" || !path, "A TCP check has no `path`. Remove one of the two.")
  .transform((given) => {
    const { protocol = !given.path ? "TCP" : given.port === 80 ? "HTTP" : "HTTPS" } = given;
    return defined({ ...given, protocol, port: given.port ?? (protocol === "HTTP" ? 80 : 443) });
  });

export function targetsOf({ values = [], alias }: RecordSet): readonly string[] {
  return alias ? [alias.dnsName] : values;
}

export const OUT_OF_REACH =
  "Route 53 probes from the internet, which cannot reach this target: it is private or reserved. Publish it without `healthCheck`.";

/** Why Route 53 cannot probe the targets of one set, if it cannot. It quotes none of them, as they may be secrets. */
export function whyUnprobeable(targets: readonly string[], { host }: HealthCheck, zone?: Zone): string | undefined {
  const isInternal = (target: string): boolean =>
    addressType(target)
      ? !isRoutableAddress(target)
      : INTERNAL_NAME.test(target) || (!!zone?.private && isWithin(target, zone.name));
  if (targets.some(isInternal)) return OUT_OF_REACH;
  if (targets.some(isWildcard)) return "Route 53 cannot probe a wildcard. Point the record to a host.";
  if (host && !targets.every(addressType))
    return "Route 53 sends a host header of your choice only to an address. Remove `healthCheck.host`.";
  if (targets.length > MOST_ADDRESSES)
    return `A health check covers up to ${MOST_ADDRESSES} addresses. Give fewer, or a load balancer.`;
  return undefined;
}

export class UnprobeableError extends UserError {
  constructor(
    readonly reason: string,
    name: string,
  ) {
    super(`${name} cannot have a health check. ${reason}`);
  }
}

export function withChecks(sets: readonly RecordSet[], ids: CheckIds = {}): RecordSet[] {
  return sets.map((set) => {
    const healthCheckId = ids[set.type];
    return set.routing && healthCheckId ? { ...set, routing: { ...set.routing, healthCheckId } } : set;
  });
}

/** Such as `HTTPS 192.0.2.1:443/healthz`, with whatever else is not the default. */
export function describeProbe({ protocol, target, port, path = "", host, interval, threshold }: Probe): string {
  return [
    `${protocol} ${addressType(target) === "AAAA" ? `[${target}]` : target}:${port}${path}`,
    host && `as ${host}`,
    interval !== 30 && `every ${interval} s`,
    threshold !== 3 && `with threshold ${threshold}`,
  ]
    .filter(Boolean)
    .join(" ");
}
