// Whether a well-formed record set may stand where a change puts it.
import type { RecordSet } from "../types";
import { isWithin } from "./names";

const CLOUDFRONT_ZONE_ID = "Z2FDTNDATAQYW2";

export interface ZoneIdentity {
  readonly id: string;
  readonly name: string;
  readonly private: boolean;
}

/** `others` are the sets that would share its name. */
export function typeProblem(
  { Name, Type }: RecordSet,
  zone: ZoneIdentity,
  others: readonly RecordSet[],
): string | undefined {
  const refused = `RRSet of type ${Type} with DNS name ${Name} is not permitted`;
  const atApex = Name === zone.name;
  if (atApex && (Type === "CNAME" || Type === "DS")) return `${refused} at apex in zone ${zone.name}`;
  if (Type === "SOA" && !atApex) return `${refused} below the apex in zone ${zone.name}`;
  if (Type === "NS" && Name.startsWith("\\052.")) return `${refused} as a wildcard in zone ${zone.name}`;
  if (Type === "CNAME" && others.some((other) => other.Type !== "CNAME")) {
    return `${refused} as it conflicts with other records with the same DNS name in zone ${zone.name}`;
  }
  if (Type !== "CNAME" && others.some((other) => other.Type === "CNAME")) {
    return `${refused} because a conflicting RRSet of type CNAME with the same DNS name already exists in zone ${zone.name}`;
  }
  return undefined;
}

/** The sets of a name and type that an alias can point to at this place in the batch. */
type TargetLookup = (name: string, type: string) => readonly RecordSet[];

function leadsBackTo(alias: RecordSet, zone: ZoneIdentity, lookUp: TargetLookup): boolean {
  const reached = new Set([alias.AliasTarget?.DNSName ?? ""]);
  // A Set's iterator also visits what is added on the way.
  for (const name of reached) {
    for (const { AliasTarget: next } of lookUp(name, alias.Type)) {
      if (next?.HostedZoneId === zone.id) reached.add(next.DNSName);
    }
  }
  return reached.has(alias.Name);
}

/** Targets in other zones, such as load balancers, are taken on trust. */
export function aliasProblems(set: RecordSet, zone: ZoneIdentity, lookUp: TargetLookup): string[] {
  if (!set.AliasTarget) return [];
  const { DNSName, HostedZoneId, EvaluateTargetHealth } = set.AliasTarget;
  const but = `Tried to create an alias that targets ${DNSName}, type ${set.Type} in zone ${HostedZoneId}, but`;
  const notFound = `${but} that target was not found`;

  if (set.Type === "NS" || set.Type === "SOA") return [`${but} an alias cannot have that type`];
  if (HostedZoneId === CLOUDFRONT_ZONE_ID) {
    if (EvaluateTargetHealth) return [`${but} the health of a CloudFront distribution cannot be evaluated`];
    if (zone.private) return [`${but} a private hosted zone cannot have an alias to CloudFront`];
  }
  if (HostedZoneId !== zone.id) return [];
  if (!isWithin(DNSName, zone.name)) {
    return [`${but} the alias target name does not lie within the target zone`, notFound];
  }
  if (lookUp(DNSName, set.Type).length === 0) return [notFound];
  return leadsBackTo(set, zone, lookUp) ? [`${but} that would make a loop`] : [];
}
