// Alias or CNAME: how a record points to a hostname. Every part of the library asks here.
import { UserError } from "../base/errors";
import { CLOUDFRONT_ZONE } from "./alias-zones";
import { aliasZoneOf } from "./aws-hosts";
import type { Declaration } from "./declaration";
import { isWithin } from "./name";
import type { Alias } from "./record-set";
import type { Zone } from "./zone";

type DeclaredAlias = NonNullable<Declaration["alias"]>;

/** A record that points to one hostname. */
export interface Pointer {
  readonly name: string;
  readonly target: string;
  readonly preferCname?: boolean;
}

/** The hosted zone id of an AWS hostname, if Route 53 takes an alias to it in this zone. With no zone, in a public one. */
export function aliasZoneFor(target: string, zone?: Pick<Zone, "private">): string | undefined {
  const id = aliasZoneOf(target);
  return zone?.private && id === CLOUDFRONT_ZONE ? undefined : id;
}

/** Whether `targets: [target]` is published as an alias. Otherwise it is a CNAME. */
export function becomesAlias({ name, target, preferCname }: Pointer, zone: Pick<Zone, "name" | "private">): boolean {
  return aliasZoneFor(target, zone) !== undefined && (!preferCname || name === zone.name);
}

/** Whether `targets: [target]` is an alias whatever its zone, so that it has no use for a TTL. */
export function isAlwaysAlias(target: string): boolean {
  return aliasZoneFor(target, { private: true }) !== undefined;
}

export function canEvaluateHealth({ dnsName, hostedZoneId }: DeclaredAlias): boolean {
  return (hostedZoneId ?? aliasZoneOf(dnsName)) !== CLOUDFRONT_ZONE;
}

/** A declared alias with its defaults filled in. */
export function resolveAlias(name: string, alias: DeclaredAlias, zone: Zone): Alias {
  const { dnsName } = alias;
  const hostedZoneId =
    alias.hostedZoneId ?? aliasZoneOf(dnsName) ?? (isWithin(dnsName, zone.name) ? zone.id : undefined);
  if (hostedZoneId === undefined) {
    throw new UserError(
      `${name} cannot be an alias to ${dnsName}, which is neither a known AWS hostname nor in the zone ${zone.name}. ` +
        "Set `alias.hostedZoneId`, or use a CNAME.",
    );
  }
  return { dnsName, hostedZoneId, evaluateTargetHealth: alias.evaluateTargetHealth ?? canEvaluateHealth(alias) };
}
