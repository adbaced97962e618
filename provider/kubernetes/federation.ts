// The names of a federated service, and what each cluster contributes to them.
import { quoted } from "../base/errors";
import { aliasZoneFor } from "../dns/alias-rule";
import type { Routing } from "../dns/routing";
import { hostnameOf } from "../dns/address";
import { allKnown, containsUnknown, UNKNOWN, type OrUnknown, type Written } from "../dns/unknown";

export interface Federation {
  readonly domain: Written;
  readonly service: Written;
  readonly namespace: Written;
  readonly federation: Written;
}

export interface Member {
  readonly name: string;
  readonly region: Written;
  readonly availabilityZone: Written;
  readonly healthy: OrUnknown<boolean>;
  /** Canonical, or unknown. None means that its address is pending. */
  readonly targets: OrUnknown<readonly string[]>;
  /** Its load balancer has more hostnames than the one in `targets`. */
  readonly surplus?: boolean;
  /** Whether it has a health check, which takes a set of its own. */
  readonly isChecked?: OrUnknown<boolean>;
  /** Why Route 53 cannot probe its targets. They are then left out, so that what it has published stays. */
  readonly unprobeable?: string;
}

export const LEVELS = ["global", "region", "zone"] as const;

/** One cluster's share of one name. Every cluster has its own, so one stack and many give the same claims. */
interface Contribution {
  readonly level: (typeof LEVELS)[number];
  readonly name: Written;
  readonly targets: OrUnknown<readonly string[]>;
  readonly whenEmpty?: OrUnknown<"withdraw" | { readonly cname: Written }>;
  readonly routing?: OrUnknown<Routing>;
  /** Clusters join one by one, and Route 53 would not let the CNAMEs of a group become aliases one by one. */
  readonly preferCname?: true;
}

function joined(...labels: Written[]): Written {
  return allKnown(labels) ? labels.join(".") : UNKNOWN;
}

export function contributionsOf(
  { domain, service, namespace, federation }: Federation,
  member: Member,
): Contribution[] {
  const prefix = joined(service, namespace, federation, "svc");
  const global = joined(prefix, domain);
  const region = joined(prefix, member.region, domain);
  const zone = joined(prefix, member.availabilityZone, member.region, domain);
  const levels = [
    { level: "global", name: global, whenEmpty: "withdraw" },
    { level: "region", name: region, whenEmpty: { cname: global } },
    { level: "zone", name: zone, whenEmpty: { cname: region } },
  ] as const;
  const { healthy, targets, isChecked } = member;
  return levels.map(({ level, name, whenEmpty }): Contribution => {
    if (healthy === false) return { level, name, targets: [], whenEmpty };
    if (healthy === UNKNOWN) return { level, name, targets: UNKNOWN, whenEmpty: UNKNOWN, routing: UNKNOWN };
    if (targets === UNKNOWN) return { level, name, targets, routing: UNKNOWN };
    const isWeighted = hostnameOf(targets) !== undefined || (targets.length > 0 && isChecked);
    const routing =
      isWeighted &&
      ({ routing: isWeighted === UNKNOWN ? UNKNOWN : { setIdentifier: member.name, weight: 1 } } as const);
    const isCname = kindOf(member) === "a hostname that cannot be an alias";
    return { level, name, targets, ...routing, ...(isCname && { preferCname: true as const }) };
  });
}

type Kind = "addresses" | "an AWS load balancer's hostname" | "a hostname that cannot be an alias";

function kindOf({ healthy, targets }: Member): Kind | undefined {
  if (healthy !== true || targets === UNKNOWN || targets.length === 0 || containsUnknown(targets)) return undefined;
  const hostname = hostnameOf(targets);
  if (hostname === undefined) return "addresses";
  return aliasZoneFor(hostname) ? "an AWS load balancer's hostname" : "a hostname that cannot be an alias";
}

/** Why these clusters cannot stand behind one name, if they cannot. */
export function mixtureFault(members: readonly Member[]): string | undefined {
  const [first, ...rest] = members.filter(kindOf);
  const other = first && rest.find((member) => kindOf(member) !== kindOf(first));
  if (!first || !other) return undefined;
  return (
    `The cluster ${quoted(first.name)} has ${kindOf(first)} and ${quoted(other.name)} has ${kindOf(other)}. One name ` +
    "cannot hold both, and hostnames are never resolved to addresses. Give all clusters the same kind of target."
  );
}

export function memberWarning(member: Member): string | undefined {
  const cluster = `The cluster ${quoted(member.name)}`;
  if (member.unprobeable) return `${cluster} stays as it is. ${member.unprobeable}`;
  if (kindOf(member) === "a hostname that cannot be an alias" && !member.isChecked) {
    return `${cluster} is published as a weighted CNAME, whose health Route 53 does not evaluate. Set \`healthCheck\`, or use \`healthy\` to withdraw it.`;
  }
  if (member.surplus)
    return `${cluster} has several hostnames, and the first is used. To choose one, give \`targets\`.`;
  if (member.healthy !== true || member.targets === UNKNOWN || member.targets.length > 0) return undefined;
  return (
    `${cluster} has no address yet, so what it published before stays. Run \`pulumi up --refresh\` once it has one, ` +
    "or set `healthy: false` to withdraw it."
  );
}
