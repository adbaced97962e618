import * as pulumi from "@pulumi/pulumi";
import { ENGINE_UNKNOWN, UNKNOWN } from "../../dns/unknown";
import type { ZoneResource } from "./common-args";
import { peek } from "../sdk/internals";

function isZoneResource(zone: unknown): zone is ZoneResource & { readonly privateZone?: unknown } {
  return typeof zone === "object" && zone !== null && !pulumi.Output.isInstance(zone) && "zoneId" in zone;
}

/** An `aws.route53.Zone`, or the result of `getZone`, as a selector. Any other value stays as it is. */
export function selectorFrom(zone: unknown): unknown {
  if (!isZoneResource(zone)) return zone;
  // A VPC whose id is still unknown makes the zone private all the same.
  const hasVpcs = peek(zone.vpcs).then(({ value }) =>
    value === UNKNOWN ? ENGINE_UNKNOWN : Array.isArray(value) && value.length > 0,
  );
  return { id: zone.zoneId, name: zone.name, private: zone.privateZone ?? hasVpcs };
}

/** A `zone` argument that the provider can read. */
export function zoneArgument(zone: unknown): unknown {
  return pulumi.Output.isInstance(zone) || zone instanceof Promise
    ? pulumi.output(zone).apply(selectorFrom)
    : selectorFrom(zone);
}
