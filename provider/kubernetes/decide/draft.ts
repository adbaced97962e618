// From an endpoint to the arguments of a DnsRecord. A DnsRecord with bad arguments would stop the whole
// run, so everything that it checks is checked here first.
import { quoted, reasonOf } from "../../base/errors";
import { addressType, isPrivateAddress, hostnameOf, parseTarget } from "../../dns/address";
import { aliasTypes, aliasZoneFor, becomesAlias, pointerOf } from "../../dns/alias-rule";
import type { Declaration } from "../../dns/declaration";
import { CHECKED_TYPES, OUT_OF_REACH, targetsOf, UnprobeableError } from "../../dns/health-check";
import { isWithin } from "../../dns/name";
import { describeFaults, parseDeclaration } from "../../dns/parse-declaration";
import type { RecordSet } from "../../dns/record-set";
import type { Routing } from "../../dns/routing";
import { defined } from "../../base/defined";
import { allKnown, containsUnknown, UNKNOWN } from "../../dns/unknown";
import { valueSet } from "../../dns/values";
import { wantOf } from "../../ownership/claim";
import { assertSwappable } from "../../ownership/size";
import { at } from "../objects/manifest";
import type { Endpoint } from "../read/endpoint";
import type { Settings } from "../settings";
import type { Notice, Problem } from "../warning";
import { targetsFor } from "./horizon";
import type { Placed } from "./placement";
import { RULE_FIX } from "./verdict";

type Warn = (notice: Notice) => void;

/** A record that can be published, or is pending. */
export interface Draft {
  /** The arguments that say what a DnsRecord publishes. Any of them may hold UNKNOWN. */
  readonly args: Readonly<Record<string, unknown>>;
  /** Whether the alias in `args` is wanted as AAAA too. */
  readonly dualStack?: boolean;
  /** Whether that alias is to have the types of its target, a name of the same zone. */
  readonly asTarget?: boolean;
  /** Whether it has a type that only an earlier release would give it. */
  readonly isExempt?: boolean;
  /** Empty while it is pending or unknown. */
  readonly sets: readonly RecordSet[];
  readonly routing?: Routing;
}

/** Why a record has to stay as it is. */
export class Unpublishable extends Error implements Problem {
  constructor(
    readonly reason: string,
    readonly detail?: string,
  ) {
    super(reason);
  }
}

/** Gives a `UserError`, whose text may quote values, a reason that does not. */
function explained<T>(reason: string, attempt: () => T): T {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof UnprobeableError) throw new Unpublishable(error.reason);
    throw new Unpublishable(reason, reasonOf(error));
  }
}

/** @param publicOnly Whether addresses that the internet cannot reach must be left out. */
function usableTargets(written: readonly string[], publicOnly: boolean, warn: Warn): string[] {
  const all = explained("A target is malformed.", () => valueSet(written.map((target) => parseTarget(target.trim()))));
  const found = `Found ${all.map(quoted).join(", ")}.`;
  const hostname = hostnameOf(all);
  if (hostname !== undefined) {
    if (all.some(addressType))
      throw new Unpublishable("Its targets mix addresses and hostnames. Give one or the other.", found);
    const reason = "A record can point to one hostname, so the first is used. For several, use weighted routing.";
    if (all.length > 1) warn({ kind: "ignored", reason, detail: found });
    return [hostname];
  }
  const usable = all.filter((target) => !(publicOnly && isPrivateAddress(target)));
  if (usable.length === all.length) return all;
  const reason = `A host that only a rule implies gets no private address in a public zone. ${RULE_FIX}`;
  if (usable.length === 0) throw new Unpublishable(reason, found);
  warn({ kind: "ignored", reason, detail: found });
  return usable;
}

/** `targets` gives the usual alias. One with options of its own has to be spelled out. */
function spelledOutAlias(
  target: string,
  { options, family }: Endpoint,
  { hostname: name, zone, standing, live }: Placed,
): Partial<Draft> | undefined {
  const { alias, aliasZoneId, evaluateTargetHealth, preferCname } = options;
  // Earlier releases gave such an alias both types, and what is live stays.
  const isExempt =
    family !== undefined && standing === "earlier" && live?.sets?.length !== 1 && !isWithin(target, zone.name);
  const stated = isExempt ? undefined : family;
  const aliasOnlyIpv6 = stated === undefined ? options.aliasOnlyIpv6 : stated === "AAAA";
  const ipv6 = stated === "A" ? false : options.ipv6;
  // This zone takes no alias to it, whatever the options.
  if (aliasZoneFor(target) !== aliasZoneFor(target, zone)) return undefined;
  const isUsual = aliasZoneId === undefined && stated === undefined && !aliasOnlyIpv6 && evaluateTargetHealth !== false;
  const isAskedFor = alias === true || (aliasZoneId !== undefined && (!preferCname || name === zone.name));
  if (becomesAlias({ name, target, preferCname: preferCname === true }, zone) ? isUsual : !isAskedFor) return undefined;
  // Route 53 refuses an alias to a name in the same zone that has no set of that type.
  const lacksIpv6 =
    (isWithin(target, zone.name) && !options.aliasBothTypes) ||
    (!aliasZoneId && aliasTypes({ name, target }, zone).length === 1);
  const settings = { dnsName: target, hostedZoneId: aliasZoneId, evaluateTargetHealth };
  return {
    args: { type: aliasOnlyIpv6 ? "AAAA" : "A", alias: defined(settings) },
    dualStack: ipv6 !== false && !aliasOnlyIpv6 && !lacksIpv6,
    asTarget: options.aliasAsTarget && ipv6 !== false && !aliasOnlyIpv6 && isWithin(target, zone.name),
  };
}

function hostShape(endpoint: Endpoint, record: Placed, settings: Settings, warn: Warn): Partial<Draft> {
  const written = targetsFor(endpoint, record);
  const { ipv6, preferCname, aliasZoneId, evaluateTargetHealth, zoneId } = endpoint.options;
  if (!allKnown(written) || containsUnknown([preferCname, aliasZoneId, evaluateTargetHealth, zoneId])) {
    return { args: { targets: UNKNOWN, ipv6, preferCname } };
  }
  const publicOnly = !record.zone.private && !settings.allowPrivateTargets && !endpoint.stated;
  const targets = usableTargets(written, publicOnly, warn);
  const target = hostnameOf(targets);
  const alias = target === undefined ? undefined : spelledOutAlias(target, endpoint, record);
  return alias ?? { args: { targets, ipv6, preferCname } };
}

/** The component's health check is for each routed host whose annotations name none. */
function healthCheckFor(routing: unknown, { type = "A" }: Placed, settings: Settings, warn: Warn): unknown {
  if (settings.healthCheck === undefined || !CHECKED_TYPES.includes(type)) return undefined;
  if (routing === UNKNOWN) return UNKNOWN;
  if (routing !== undefined) return at(routing, "healthCheckId") === undefined ? settings.healthCheck : undefined;
  warn({ kind: "ignored", note: true, reason: "A simple record takes no health check. Give the component `routing`." });
  return undefined;
}

const LONGEST_OWNER = "o".repeat(256);
/** So many always fit in a batch, which saves measuring them. */
const FEW_TARGETS = 8;
const APEX_CNAME =
  "It would be a CNAME at the apex of its zone, which DNS forbids. Give it addresses or an AWS load balancer.";

function setsIn({ hostname: name, zone }: Placed, declaration: Declaration, settings: Settings): readonly RecordSet[] {
  const { owner = LONGEST_OWNER } = settings;
  const pointer = pointerOf(declaration);
  if (name === zone.name && pointer && !becomesAlias(pointer, zone)) {
    throw new Unpublishable(APEX_CNAME, `Found ${quoted(pointer.target)}.`);
  }
  return explained("Route 53 cannot hold this record in its zone.", () => {
    const want = wantOf(declaration, zone);
    if ((declaration.targets?.length ?? Infinity) > FEW_TARGETS) assertSwappable({ name, zone }, want, owner);
    return want.sets;
  });
}

/** Throws `Unpublishable`. */
export function draftRecord(endpoint: Endpoint, record: Placed, settings: Settings, warn: Warn): Draft {
  const { hostname: name, zone, type } = record;
  const { ttl, routing, setIdentifier } = endpoint.options;
  if (routing !== undefined && setIdentifier === undefined) {
    const what = at(routing, "healthCheckId") === undefined ? "A routing policy" : "A health check";
    throw new Unpublishable(`${what} needs a set identifier. Add the \`set-identifier\` annotation.`);
  }
  const values = containsUnknown(endpoint.targets) ? UNKNOWN : endpoint.targets;
  const shape = type === undefined ? hostShape(endpoint, record, settings, warn) : { args: { type, values } };
  const healthCheck = healthCheckFor(routing, record, settings, warn);

  const { faults, inputs, known } = parseDeclaration({ name, ...shape.args, ttl, routing, healthCheck });
  if (faults.length > 0) {
    const properties = [...new Set(faults.map(({ property }) => property))].join(", ");
    throw new Unpublishable(`It does not make a valid record; correct its ${properties}.`, describeFaults(faults));
  }
  // Escapes in a value can spell it.
  if (containsUnknown(inputs) && !containsUnknown([shape.args, ttl, routing, healthCheck])) {
    throw new Unpublishable("A value is the text that Pulumi reserves for unknown values. Change it.");
  }
  const decidable = !containsUnknown([shape.args, routing, healthCheck]);
  const sets = decidable ? setsIn(record, { shared: settings.shared || undefined, ...known, name }, settings) : [];
  // Only its annotations tell that a network load balancer is internal.
  if (healthCheck && sets.flatMap(targetsOf).some((target) => endpoint.internal?.includes(target)))
    throw new Unpublishable(OUT_OF_REACH);
  // A stated alias keeps its second type, and a public record a family that has only private addresses.
  const mayHaveExtraType = endpoint.options.alias
    ? endpoint.family !== undefined
    : !zone.private && Boolean(endpoint.internal?.length);
  const isExempt = record.standing === "earlier" && mayHaveExtraType;
  return { ...shape, isExempt, args: inputs, sets, routing: known.routing };
}
