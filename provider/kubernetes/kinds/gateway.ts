import { addressType } from "../../dns/address";
import { UNKNOWN } from "../../dns/unknown";
import { Annotations } from "../annotations/annotations";
import { listAt, textsOf } from "../manifest";
import type { Targets } from "../endpoint";
import { annotatedNames, annotatedTargets, hostsOf, inSpec, statusTargets } from "./common";
import type { Host, Kind, Reading } from "./descriptor";
import { namespacesFor } from "./gateway-listener";

/** Several Gateways' targets together, or one's: addresses beat hostnames. */
export function preferAddresses(targets: readonly string[]): Targets {
  return statusTargets(targets.filter(addressType), targets);
}

export function gatewayTargets(manifest: unknown): Targets {
  const annotations = Annotations.of(manifest);
  if (annotations.unknown) return { targets: [UNKNOWN] };
  const answer =
    annotatedTargets(annotations) ?? preferAddresses(textsOf(listAt(manifest, "status", "addresses"), "value"));
  return { ...answer, faults: annotations.faults };
}

/** A Gateway's listeners are published through its routes, unless its own annotations name hosts. */
function gatewayHosts({ object: { manifest }, annotations }: Reading): Host[] {
  annotations.tolerate("target");
  const { stated, all } = annotatedNames(annotations);
  const implied = all ? textsOf(listAt(manifest, "spec", "listeners"), "hostname") : [];
  return hostsOf(stated, implied, gatewayTargets(manifest));
}

export const GATEWAY: Kind = {
  id: "Gateway",
  name: "Gateway",
  group: "gateway.networking.k8s.io",
  plural: "gateways",
  namingFields: inSpec("listeners"),
  needs: namespacesFor,
  hosts: gatewayHosts,
  targets: ({ object }) => gatewayTargets(object.manifest),
};
