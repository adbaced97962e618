// Sources that share a host on purpose. The one that yields does so with no warning.
import type { Endpoint } from "../read/endpoint";
import type { Placed } from "./placement";

/** Whether, of a host's two zones, the other is the one for this endpoint. */
export function suitsOtherZone({ scheme, options }: Endpoint, { zone, isSplit }: Placed): boolean {
  return isSplit && options.zoneId === undefined && scheme === (zone.private ? "internet-facing" : "internal");
}

export function suitsZone({ scheme }: Endpoint, { zone }: Placed): boolean {
  return scheme === (zone.private ? "internal" : "internet-facing");
}

/** Split horizon: a private zone takes the internal source, and a public one the internet-facing one. */
export function forZone(record: Placed): readonly Endpoint[] {
  const { endpoints } = record;
  // An A and an AAAA record of the CRDs are no rivals.
  const hasHalves = endpoints.every(({ family }) => family) && new Set(endpoints.map(({ family }) => family)).size > 1;
  // A live public record must not turn internal for the moment in which its own source has no address.
  const maySuit = ({ scheme, origin }: Endpoint): boolean =>
    scheme === undefined && origin !== "none" && !record.zone.private && record.holder !== undefined;
  if (hasHalves || !endpoints.some((endpoint) => suitsZone(endpoint, record) || maySuit(endpoint))) return endpoints;
  return endpoints.filter((endpoint) => !suitsOtherZone(endpoint, record));
}

/** `defaultTargets` yield to any source that has an address, or will have. */
export function withoutDefaults(endpoints: readonly Endpoint[]): readonly Endpoint[] {
  const isDefault = ({ origin, targets, says }: Endpoint): boolean =>
    origin === "none" && targets.length > 0 && says === "nothing";
  return endpoints.some(({ origin }) => origin !== "none")
    ? endpoints.filter((endpoint) => !isDefault(endpoint))
    : endpoints;
}

/** Siblings, such as a canary or a certificate solver: those that say nothing yield, but a stated name not to a rule. */
export function withoutSilent(endpoints: readonly Endpoint[], to: NonNullable<Endpoint["says"]>): readonly Endpoint[] {
  const speaking = endpoints.filter(({ says }) => says === to);
  if (speaking.length === 0) return endpoints;
  const beatsStated = speaking.some(({ stated }) => stated);
  return endpoints.filter(
    ({ says, stated, origin }) => says !== "nothing" || (stated && !beatsStated && origin !== "none"),
  );
}
