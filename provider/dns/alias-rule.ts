// Alias or CNAME: how a record points to a hostname. Every part of the library asks here.
import { UserError } from "../base/errors";
import { CLOUDFRONT_ZONE } from "./alias-zones";
import { aliasZoneOf, hostingTarget } from "./aws-hosts";
import type { Declaration } from "./declaration";
import { isWithin } from "./name";
import type { Alias } from "./record-set";
import { hostnameOf } from "./address";
import type { Zone } from "./zone";

type DeclaredAlias = NonNullable<Declaration["alias"]>;

/** A record that points to one hostname. */
export interface Pointer {
  readonly name: string;
  readonly target: string;
  readonly preferCname?: boolean;
}

/**
 * The hosted zone id of a load balancer, a distribution or an endpoint, if Route 53 takes an alias to it in this zone.
 * With no zone, in a public one.
 */
export function aliasZoneFor(target: string, zone?: Pick<Zone, "private">): string | undefined {
  const id = aliasZoneOf(target);
  return zone?.private && id === CLOUDFRONT_ZONE ? undefined : id;
}

/** The types of the aliases that `targets: [target]` is published as. With none, it is a CNAME. */
export function aliasTypes({ name, target, preferCname }: Pointer, zone: Pick<Zone, "name" | "private">): string[] {
  if (preferCname && name !== zone.name) return [];
  if (aliasZoneFor(target, zone) !== undefined) return ["A", "AAAA"];
  const hosting = hostingTarget(name, target);
  if (!hosting) return [];
  return hosting.ipv4Only ? ["A"] : ["A", "AAAA"];
}

export function becomesAlias(pointer: Pointer, zone: Pick<Zone, "name" | "private">): boolean {
  return aliasTypes(pointer, zone).length > 0;
}

/** Whether it is an alias whatever its zone, so that it has no use for a TTL. */
export function isAlwaysAlias(pointer: Pointer): boolean {
  return becomesAlias(pointer, { name: ".", private: true });
}

/** The pointer of a record whose `targets` are a hostname. */
export function pointerOf({ name = "", targets = [], preferCname }: Partial<Declaration>): Pointer | undefined {
  const target = hostnameOf(targets);
  return target === undefined ? undefined : { name, target, preferCname };
}

export function canEvaluateHealth({ dnsName, hostedZoneId }: DeclaredAlias): boolean {
  return (hostedZoneId ?? aliasZoneOf(dnsName)) !== CLOUDFRONT_ZONE;
}

/** A declared alias with its defaults filled in. */
export function resolveAlias(name: string, alias: DeclaredAlias, zone: Zone): Alias {
  const hosting = alias.hostedZoneId === undefined ? hostingTarget(name, alias.dnsName) : undefined;
  const { dnsName, hostedZoneId = aliasZoneOf(dnsName) ?? (isWithin(dnsName, zone.name) ? zone.id : undefined) } =
    hosting ?? alias;
  if (hostedZoneId === undefined) {
    throw new UserError(
      `${name} cannot be an alias to ${dnsName}, which is neither a known AWS hostname nor in the zone ${zone.name}. ` +
        "Set `alias.hostedZoneId`, or use a CNAME.",
    );
  }
  return {
    dnsName,
    hostedZoneId,
    evaluateTargetHealth: alias.evaluateTargetHealth !== false && canEvaluateHealth(alias),
  };
}
