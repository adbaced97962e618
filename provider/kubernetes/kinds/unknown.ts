// Custom resources of kinds that nothing here can read. They publish nothing, but a live host may have moved to one.
import { Annotations } from "../annotations/annotations";
import { HOSTNAME_ANNOTATIONS } from "../annotations/keys";
import { at, isMap } from "../objects/manifest";
import { KINDS } from ".";
import { hostsAt, qualified } from "./common";
import type { Kind } from "./descriptor";

/** Routes keep their hosts under such keys, as in `spec.virtualHost.domains`. A certificate's `dnsNames` route nothing. */
const NAMES_HOSTS = /host|domain|fqdn/i;
/** A Helm release is still given the host of an Ingress that it has turned off. */
const CHART_VALUES = /^values/;

function hostsIn(value: unknown, isHost = false): string[] {
  if (typeof value === "string") return isHost ? [value.replace(/:\d+$/, "")] : [];
  if (Array.isArray(value)) return value.flatMap((item) => hostsIn(item, isHost));
  const fields = Object.entries(isMap(value) ? value : {}).filter(([key]) => !CHART_VALUES.test(key));
  return fields.flatMap(([key, field]) => hostsIn(field, isHost || NAMES_HOSTS.test(key)));
}

/** Of Kubernetes's own groups, and of those that have a built-in kind, it is known which kinds route hosts. */
export function isUnknownGroup(group: string): boolean {
  return group.includes(".") && !group.endsWith(".k8s.io") && !KINDS.some((kind) => kind.group === group);
}

/** Such as Knative's Route, Emissary's Mapping and NGINX's VirtualServer. */
const ROUTING_KIND = /(Route|Ingress|Mapping|Virtual(Server|Service|Host))$|^(Host|Proxy)$/;

/** A kind's name is all that a cluster tells of one that may not be listed, and most kinds have nothing to do with hosts. */
export function mayRouteHosts({ name }: Kind): boolean {
  return ROUTING_KIND.test(name);
}

/** Undefined where the group is not an unknown one. */
export function unknownKind(name: string, group: string): Kind | undefined {
  if (!isUnknownGroup(group)) return undefined;
  return {
    ...qualified(name, group),
    plural: "",
    hosts: ({ object: { manifest } }) =>
      hostsAt(Annotations.of(manifest).list(...HOSTNAME_ANNOTATIONS), hostsIn(at(manifest, "spec")), { targets: [] }),
  };
}
