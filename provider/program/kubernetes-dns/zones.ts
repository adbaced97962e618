import type * as pulumi from "@pulumi/pulumi";
import { reasonOf, UserError } from "../../base/errors";
import type { Fault } from "../../dns/parse-declaration";
import { containsUnknown, UNKNOWN } from "../../dns/unknown";
import { describeZone } from "../../dns/zone";
import { resolveZone, type ResolvedZone } from "../component/shared";
import type { KubernetesDnsArgs } from "./args";
import { unwrap } from "../sdk/unwrap";
import type { ZoneInput } from "../record/common-args";

export interface ResolvedZones {
  readonly resolved: readonly ResolvedZone[];
  readonly faults: readonly Fault[];
  readonly traces: readonly pulumi.Output<void>[];
}

export async function resolveZones(
  { zones, aws }: KubernetesDnsArgs,
  opts: pulumi.ComponentResourceOptions,
): Promise<ResolvedZones> {
  const { value, traces } = Array.isArray(zones) ? { value: zones, traces: [] } : await unwrap(zones);
  const list = value === UNKNOWN ? [UNKNOWN] : value;
  if (!Array.isArray(list) || list.length === 0) {
    const reason = 'Give a list of the zones that it may write to, such as ["example.com"].';
    return { resolved: [], faults: [{ property: "zones", reason }], traces };
  }

  const resolve = async (entry?: ZoneInput): ReturnType<typeof resolveZone> => {
    if (entry === undefined || entry === null) throw new UserError("It is undefined. Give a zone's id or name.");
    return resolveZone(entry, aws, opts);
  };
  const resolved: ResolvedZone[] = [];
  const faults: Fault[] = [];
  for (const [index, result] of (await Promise.allSettled(list.map(resolve))).entries()) {
    const property = `zones[${index}]`;
    if (result.status === "rejected") {
      faults.push({ property, reason: reasonOf(result.reason) });
      continue;
    }
    const { zone } = result.value;
    const twin = resolved
      .map((other) => other.zone)
      .find((other) => other.name === zone.name && other.private === zone.private);
    if (twin === undefined) resolved.push(result.value);
    else if (twin.id !== zone.id && !containsUnknown([twin, zone])) {
      const reason =
        `A host could go to either ${describeZone(twin)} or ${describeZone(zone)}. ` +
        "If one is private, say `private: true`; otherwise give each a component of its own.";
      faults.push({ property, reason });
    }
  }
  return { resolved, faults, traces };
}
