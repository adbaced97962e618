import { isDeepStrictEqual } from "node:util";
import type { RecordSet } from "../types";

interface Policy {
  /** The policy's name in Route 53's messages. */
  label: string;
  field: keyof RecordSet;
  maxSets: number;
  /** What the messages call the setting, if no two sets of a group may share it. */
  unique?: string;
}

const POLICIES: readonly Policy[] = [
  { label: "weighted", field: "Weight", maxSets: 100 },
  { label: "latency", field: "Region", maxSets: 100, unique: "region" },
  { label: "failover", field: "Failover", maxSets: 2, unique: "failover type" },
  { label: "geolocation", field: "GeoLocation", maxSets: 100, unique: "location" },
  { label: "geoproximity", field: "GeoProximityLocation", maxSets: 30 },
  { label: "multivalue", field: "MultiValueAnswer", maxSets: 100 },
  { label: "CIDR", field: "CidrRoutingConfig", maxSets: 100, unique: "location" },
  { label: "AZ affinity", field: "AZAffinity", maxSets: 100, unique: "location" },
];

export const ROUTING_FIELDS: readonly (keyof RecordSet)[] = POLICIES.map((policy) => policy.field);

/** The policies that a set names: none for a simple set, and never more than one in a valid set. */
export function policiesOf(set: RecordSet): Policy[] {
  return POLICIES.filter(({ field }) => set[field] !== undefined && set[field] !== false);
}

function cannotBeCreated(set: RecordSet, reason: string): string {
  const identifier = set.SetIdentifier === undefined ? "" : `, SetIdentifier ${set.SetIdentifier}`;
  return `RRSet with DNS name ${set.Name}, type ${set.Type}${identifier} cannot be created as ${reason}.`;
}

function groupConflict(set: RecordSet, policy: Policy, group: readonly RecordSet[]): string | undefined {
  if (group.some((other) => !policiesOf(other).includes(policy))) {
    return `a non-${policy.label} set exists with the same name and type`;
  }
  const settingOf = (one: RecordSet): unknown => (one.AZAffinity ? one.AZAffinity.LocationId : one[policy.field]);
  if (policy.unique && group.some((other) => isDeepStrictEqual(settingOf(other), settingOf(set)))) {
    return `a ${policy.label} RRSet with the same name, type and ${policy.unique} already exists`;
  }
  if (group.some((other) => other.CidrRoutingConfig?.CollectionId !== set.CidrRoutingConfig?.CollectionId)) {
    return "CIDR sets with the same name and type must use the same collection";
  }
  if (group.length >= policy.maxSets) {
    return `the limit of ${policy.maxSets} ${policy.label} sets with the same name and type is reached`;
  }
  return undefined;
}

function policyMisuse(set: RecordSet, policy: Policy, inPrivateZone: boolean): string | undefined {
  if (["NS", "SOA", "DS"].includes(set.Type) || (set.MultiValueAnswer && set.Type === "CNAME")) {
    return `${policy.label} routing does not support type ${set.Type}`;
  }
  if (set.MultiValueAnswer && set.AliasTarget) return "multivalue routing does not support aliases";
  if (set.CidrRoutingConfig && inPrivateZone) return "CIDR routing is not supported in a private hosted zone";
  return undefined;
}

/** Why `set` cannot join `group`, the other sets of its name and type. */
export function routingProblem(
  set: RecordSet,
  group: readonly RecordSet[],
  inPrivateZone: boolean,
): string | undefined {
  const [policy] = policiesOf(set);
  if (!policy) {
    return group.length > 0 ? cannotBeCreated(set, "other RRSets exist with the same name and type") : undefined;
  }
  if (set.Failover === "PRIMARY" && !set.AliasTarget && set.HealthCheckId === undefined) {
    return "A non-alias primary ResourceRecordSet must have an associated health check. No changes made.";
  }
  const reason = policyMisuse(set, policy, inPrivateZone) ?? groupConflict(set, policy, group);
  return reason && cannotBeCreated(set, reason);
}

/** Asked once a batch is complete, so that one batch can change the TTL of a whole group. */
export function weightedTtlProblem(set: RecordSet, group: readonly RecordSet[]): string | undefined {
  if (set.Weight === undefined || set.TTL === undefined) return undefined;
  return group.some((other) => other.TTL !== undefined && other.TTL !== set.TTL)
    ? cannotBeCreated(set, "weighted sets must contain the same TTL")
    : undefined;
}
