// From a declaration to the record sets that it asks for. Some of the answers depend on the zone.
import { addressType } from "./address";
import { aliasTypes, pointerOf, resolveAlias } from "./alias-rule";
import { DEFAULT_TTL, type Declaration } from "./declaration";
import { UserError } from "../base/errors";
import { targetsOf, UnprobeableError, whyUnprobeable } from "./health-check";
import type { RecordSet } from "./record-set";
import { defined } from "../base/defined";
import { fromArgument } from "./value-arguments";
import { valueSet } from "./values";
import { assertInZone, type Zone } from "./zone";

function targetSets(declaration: Declaration, zone: Zone): RecordSet[] {
  const { name, targets = [], ipv6 } = declaration;
  const isWanted = (type: string): boolean => type === "A" || ipv6 !== false;
  const pointer = pointerOf(declaration);
  if (!pointer) {
    return ["A", "AAAA"]
      .filter(isWanted)
      .map((type) => ({ type, values: targets.filter((target) => addressType(target) === type) }))
      .filter(({ values }) => values.length > 0);
  }
  const types = aliasTypes(pointer, zone).filter(isWanted);
  if (types.length === 0) return [{ type: "CNAME", values: [pointer.target] }];
  return types.map((type) => ({ type, alias: resolveAlias(name, { dnsName: pointer.target }, zone) }));
}

function bareSets(declaration: Declaration, zone: Zone): RecordSet[] {
  const { name, type, values, alias } = declaration;
  if (type === undefined) return targetSets(declaration, zone);
  return [
    alias
      ? { type, alias: resolveAlias(name, alias, zone) }
      : { type, values: values && valueSet(values.map((value) => fromArgument(type, value))) },
  ];
}

/** The sets that a declaration asks for: none where it has no targets. Throws where the zone cannot hold them. */
export function declaredSets(declaration: Declaration, zone: Zone): RecordSet[] {
  const { name, routing, healthCheck, whenEmpty, ttl = DEFAULT_TTL } = declaration;
  assertInZone(name, zone);
  const sets = bareSets(declaration, zone).map((set) =>
    defined(Object.assign(set, { routing, ttl: set.alias ? undefined : ttl })),
  );
  if (name === zone.name && sets.some((set) => set.type === "CNAME")) {
    throw new UserError(
      `${name} is the apex of its zone, where a CNAME is not allowed. Give addresses, or use \`type\` and \`alias\`, ` +
        "with `alias.hostedZoneId` if the target is an AWS hostname that this library does not know.",
    );
  }
  if (name === zone.name && typeof whenEmpty === "object") {
    throw new UserError(
      `${name} is the apex of its zone, where a CNAME is not allowed. Use \`whenEmpty: "withdraw"\`.`,
    );
  }
  if (routing?.failover === "PRIMARY" && !(healthCheck ?? routing.healthCheckId) && sets.some((set) => !set.alias)) {
    throw new UserError(
      `${name} is a failover primary that is not an alias, so it needs \`healthCheck\` or \`routing.healthCheckId\`.`,
    );
  }
  if (routing?.cidr && zone.private) {
    throw new UserError(`${name} uses \`routing.cidr\`, which private zones do not offer. Choose another policy.`);
  }
  const reason = healthCheck && sets.map((set) => whyUnprobeable(targetsOf(set), healthCheck, zone)).find(Boolean);
  if (reason) throw new UnprobeableError(reason, name);
  return sets;
}
