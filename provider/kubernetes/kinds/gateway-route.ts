// HTTPRoute, GRPCRoute, TLSRoute, TCPRoute and UDPRoute. The specs decide the hostnames, so that a first preview has
// them; the statuses decide only whether they get targets.
import { isKnown, type Written } from "../../dns/unknown";
import type { Targets } from "../read/endpoint";
import { listAt, writtenIn } from "../objects/manifest";
import { annotatedNames, inSpec } from "./common";
import type { Host, Kind, Reading } from "./descriptor";
import { GATEWAY } from "./gateway";
import { intersection } from "./gateway-listener";
import { parentReferences, parentsOf, type Parent } from "./gateway-parent";
import { hostServedBy } from "./parents";

const NO_LISTENER = "It matches no listener's hostname. Correct it, or add a listener.";
const NO_OWN_HOSTS = "With no hostnames of its own it has no records, and any that it had are deleted.";
const UNNAMED = "The names that its listeners give cannot be told, so their records stay as they are.";

/** @param wanted Undefined stands for whatever the listeners have. */
function hostsFor(reading: Reading, parents: readonly Parent[], wanted: Written | undefined, stated: boolean): Host[] {
  const { warn } = reading;
  const serving = new Map<Written, Set<Targets>>();
  for (const { served, listenerHosts } of parents) {
    for (const hostname of listenerHosts.flatMap((listenerHost) => intersection(wanted, listenerHost) ?? [])) {
      serving.set(hostname, (serving.get(hostname) ?? new Set<Targets>()).add(served));
    }
  }
  if (serving.size === 0 && parents.length > 0 && wanted !== undefined) {
    warn({ kind: "invalid", hostname: wanted, reason: NO_LISTENER, skipped: true });
  }
  const takesListenerNames = wanted === undefined || (isKnown(wanted) && wanted.startsWith("*."));
  for (const { served, isMissing } of takesListenerNames ? parents : []) {
    for (const { reason, detail } of served.faults ?? []) {
      if (isMissing) warn({ kind: "unnamed", reason: `${reason} ${UNNAMED}`, detail, note: serving.size > 0 });
      else if (serving.size === 0 && wanted === undefined)
        warn({ kind: "invalid", reason: `${reason} ${NO_OWN_HOSTS}`, detail });
    }
  }
  return [...serving].map(([hostname, found]) => ({ hostname, stated, ...hostServedBy([...found], reading) }));
}

function statedHosts(reading: Reading, names: readonly Written[], parents = parentsOf(reading)): Host[] {
  return names.flatMap((name) => hostsFor(reading, parents, name, true));
}

function routeHosts(reading: Reading): Host[] {
  const { stated, only, specOnly } = annotatedNames(reading.annotations, "gateway-hostname-source");
  const parents = parentsOf(reading);
  const written = writtenIn(listAt(reading.object.manifest, "spec", "hostnames"));
  const implied = only ? [] : written.length > 0 || specOnly ? written : [undefined];
  return [
    ...statedHosts(reading, stated, parents),
    ...implied.flatMap((name) => hostsFor(reading, parents, name, false)),
  ];
}

export const GATEWAY_ROUTES = ["HTTPRoute", "GRPCRoute", "TLSRoute", "TCPRoute", "UDPRoute"].map((name): Kind => ({
  id: name,
  name,
  group: GATEWAY.group,
  plural: `${name.toLowerCase()}s`,
  namingFields: inSpec("hostnames"),
  needs: parentReferences,
  hosts: routeHosts,
  hostsNamed: statedHosts,
}));
