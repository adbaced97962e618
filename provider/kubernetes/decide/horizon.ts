// Internal addresses stay out of public zones, and a source with both sorts of load balancer gives each zone its own.
import { addressType } from "../../dns/address";
import { allKnown, type Written } from "../../dns/unknown";
import type { Endpoint } from "../read/endpoint";
import type { Settings } from "../settings";
import type { Placed } from "./placement";

/** Whether, of a host's two zones, the other is the one for this endpoint. */
export function suitsOtherZone({ scheme, options }: Endpoint, { zone, isSplit }: Placed): boolean {
  return isSplit && options.zoneId === undefined && scheme === (zone.private ? "internet-facing" : "internal");
}

export function suitsZone({ scheme }: Endpoint, { zone }: Placed): boolean {
  return scheme === (zone.private ? "internal" : "internet-facing");
}

/** Whether the endpoint's internal targets have no place in this record's zone, as nobody has chosen that. */
function isPublicOnly({ stated, options }: Endpoint, { zone, isSplit }: Placed, settings: Settings): boolean {
  return !zone.private && !settings.allowPrivateTargets && options.zoneId === undefined && (isSplit || !stated);
}

/** Whether all that the endpoint has is internal, and the record's zone is one for the internet. */
export function isMisplaced(endpoint: Endpoint, record: Placed, settings: Settings): boolean {
  return endpoint.scheme === "internal" && isPublicOnly(endpoint, record, settings);
}

/** With only a public zone, nothing suggests that a load balancer whose Service is out of sight is internal. */
export function mayBeMisplaced(endpoint: Endpoint, record: Placed, settings: Settings): boolean {
  const isSuspect = endpoint.doubt === "internal by default" || (endpoint.doubt !== undefined && record.isSplit);
  return isSuspect && isPublicOnly(endpoint, record, settings);
}

/** Whether an internal load balancer is in a public zone with nobody having chosen that. */
export function isExposed({ scheme, says, origin, options }: Endpoint, { zone }: Placed, settings: Settings): boolean {
  const isChosen = settings.allowPrivateTargets || options.zoneId !== undefined || origin !== undefined || !says;
  return scheme === "internal" && !zone.private && !isChosen;
}

/** Of a source's targets, those for this record's zone. */
export function targetsFor(endpoint: Endpoint, { zone, isSplit, standing }: Placed): readonly Written[] {
  const { targets, outranked = [], options } = endpoint;
  if (!allKnown(targets)) return targets;
  const internal = new Set(endpoint.internal);
  const all = [...targets, ...outranked];
  const suits = (target: string): boolean => internal.has(target) === zone.private;
  const suited = all.filter(suits);
  // With one zone there is a choice only among hostnames, of which a record takes one.
  const hasChoice = (isSplit && options.zoneId === undefined) || !all.every(addressType);
  if (!hasChoice || suited.length === 0 || suited.length === all.length) return targets;
  const families = new Set(suited.map(addressType).filter(Boolean));
  if (families.size === 0) return suited;
  // A family that has only the other sort stays where it does no harm, or is live already.
  const keepsFamilies = zone.private || standing === "earlier";
  return targets.filter((target) => suits(target) || (keepsFamilies && !families.has(addressType(target))));
}
