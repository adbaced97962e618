import { UNKNOWN, type Written } from "../../dns/unknown";
import { Annotations } from "../annotations/annotations";
import type { Targets } from "../read/endpoint";
import { at, listAt, nameOf, namespaceOf, writtenAt, writtenIn } from "../objects/manifest";
import { selects } from "../objects/selector";
import type { Settings } from "../settings";
import type { KubeObject, Reference } from "../objects/source";
import { annotatedNames, annotatedTargets, hostsOf, inSpec } from "./common";
import type { Host, Kind, Reading } from "./descriptor";
import { namespacesFor, throughListener } from "./gateway-listener";
import { preferAddresses, united } from "./parents";

/** @param chain A Gateway, after the ListenerSet if there is one. The first with a `target` has its way. */
export function gatewayTargets(...chain: readonly KubeObject[]): Targets {
  const all = chain.map(({ manifest }) => Annotations.of(manifest));
  if (all.some(({ unknown }) => unknown)) return { targets: [UNKNOWN] };
  const addresses = writtenIn(listAt(chain.at(-1)?.manifest, "status", "addresses"), "value");
  const found = all.map(annotatedTargets).find(Boolean) ?? preferAddresses(addresses);
  return { faults: all.flatMap(({ faults }) => faults), ...found };
}

/** Whether `gateways` lets one through. A missing one has labels that may. Undefined while that is unknown. */
export function isWantedGateway(
  { name = "", namespace = "" }: Omit<Reference, "kind">,
  gateway: KubeObject | undefined,
  { gateways = {} }: Settings,
): boolean | undefined {
  const { names, namespaces, labelSelector } = gateways;
  const fits = (wanted: readonly string[] | undefined, given: Written): boolean =>
    given === UNKNOWN || (wanted?.includes(given) ?? true);
  if (!fits(names, name) || !fits(namespaces, namespace)) return false;
  return gateway && labelSelector ? selects(labelSelector, at(gateway.manifest, "metadata", "labels")) : true;
}

function isWanted({ object, settings }: Reading): boolean | undefined {
  return isWantedGateway({ name: nameOf(object.manifest), namespace: namespaceOf(object.manifest) }, object, settings);
}

/** A Gateway's listeners are published through its routes, unless its own annotations name hosts. */
function gatewayHosts({ object, annotations, warn }: Reading): Host[] {
  annotations.tolerate("target");
  const { stated, all } = annotatedNames(annotations);
  if (stated.length === 0 && !all && annotations.has("aws-health-check-id")) {
    warn({ kind: "ignored", reason: "Its routes do not get its health check. Annotate the routes.", note: true });
  }
  const served = gatewayTargets(object);
  const listeners = all ? listAt(object.manifest, "spec", "listeners") : [];
  const implied = [...new Set(writtenIn(listeners, "hostname"))].flatMap((hostname) => {
    const own = listeners.filter((listener) => writtenAt(listener, "hostname") === hostname);
    const through = own.map((listener) => throughListener(object, listener, served));
    return hostsOf([], [hostname], through.includes(served) ? served : united(through));
  });
  return [...hostsOf(stated, [], served), ...implied];
}

export const GATEWAY: Kind = {
  id: "Gateway",
  name: "Gateway",
  group: "gateway.networking.k8s.io",
  plural: "gateways",
  namingFields: inSpec("listeners"),
  needs: namespacesFor,
  isWanted,
  hosts: gatewayHosts,
  targets: ({ object }) => gatewayTargets(object),
};
