// The Gateway API's Gateway, which of its listeners a route attaches to, and which hostnames the two have in common.
import { unlessInvalid } from "../../base/errors";
import { isWildcard, parseName } from "../../dns/name";
import { containsUnknown, isKnown, UNKNOWN, type Written } from "../../dns/unknown";
import { Annotations } from "../annotations/annotations";
import { Cluster } from "../objects/cluster";
import { at, conditionOf, isMap, listAt, nameOf, namespaceOf, writtenAt, writtenIn } from "../objects/manifest";
import { selectorIn, selects } from "../objects/selector";
import type { KubeObject, Reference } from "../objects/source";
import { faulty, unaccepted, type Targets } from "../read/endpoint";
import type { Settings } from "../settings";
import { annotatedNames, annotatedTargets, hostsAt, kindNamed, preferAddresses, united } from "./common";
import type { Host, Kind, Reading } from "./descriptor";

export const NAMESPACE: Kind = { ...kindNamed("Namespace", ""), clusterWide: true };

const PROTOCOLS: Readonly<Record<string, readonly string[]>> = {
  HTTPRoute: ["HTTP", "HTTPS"],
  GRPCRoute: ["HTTP", "HTTPS"],
  TLSRoute: ["TLS"],
  TCPRoute: ["TCP", "TLS"],
  UDPRoute: ["UDP"],
};

/** The Namespaces, if a Gateway or ListenerSet selects them by label. */
export function namespacesFor({ manifest }: KubeObject): Reference[] {
  const byLabel = (allowed: unknown): boolean => at(allowed, "namespaces", "from") === "Selector";
  if (listAt(manifest, "spec", "listeners").some((listener) => byLabel(at(listener, "allowedRoutes")))) {
    return [{ kind: NAMESPACE.id }];
  }
  return byLabel(at(manifest, "spec", "allowedListeners")) ? [{ kind: NAMESPACE.id, optional: true }] : [];
}

/** Whether a `namespaces` field of `parent` lets `child` attach. */
function allows(rule: unknown, parent: KubeObject, child: KubeObject, cluster: Cluster): boolean {
  const home = namespaceOf(parent.manifest);
  const name = namespaceOf(child.manifest);
  const from = at(rule, "from");
  if (containsUnknown([rule, name, home]) || from === "All") return true;
  if (from !== "Selector") return name === home;
  const namespace = cluster.find({ kind: NAMESPACE.id, name });
  const labels = at(namespace?.manifest, "metadata", "labels");
  // Without the labels, the route's Accepted condition has the last word.
  if (namespace === undefined || containsUnknown(labels)) return true;
  const all = { "kubernetes.io/metadata.name": name, ...(isMap(labels) && labels) };
  return selects(selectorIn(at(rule, "selector")), all) !== false;
}

export function allowsListenerSet(gateway: KubeObject, listenerSet: KubeObject, cluster: Cluster): boolean {
  const rule = at(gateway.manifest, "spec", "allowedListeners", "namespaces");
  return (at(rule, "from") ?? "None") !== "None" && allows(rule, gateway, listenerSet, cluster);
}

function protocolOf(listener: unknown): Written | undefined {
  const protocol = writtenAt(listener, "protocol");
  return protocol === UNKNOWN ? protocol : protocol?.replace(/^[a-z]+$/, (word) => word.toUpperCase());
}

/** The listeners that `parentRef` picks and that allow the route. What is unknown excludes nothing. */
export function listenersFor(route: KubeObject, parentRef: unknown, gateway: KubeObject, cluster: Cluster): unknown[] {
  const fits = (wanted: readonly Written[], given: Written | undefined): boolean =>
    wanted.length === 0 || containsUnknown([wanted, given]) || wanted.includes(given ?? "");
  return listAt(gateway.manifest, "spec", "listeners").filter(
    (listener) =>
      fits(writtenIn([parentRef], "sectionName"), writtenAt(listener, "name")) &&
      fits(writtenIn([parentRef], "port"), writtenAt(listener, "port")) &&
      fits(PROTOCOLS[route.kind.name] ?? [], protocolOf(listener)) &&
      fits(writtenIn(listAt(listener, "allowedRoutes", "kinds"), "kind"), route.kind.name) &&
      allows(at(listener, "allowedRoutes", "namespaces"), gateway, route, cluster),
  );
}

/** A route counts as accepted once any listener takes it, so each listener's own status has a say too. */
export function throughListener(parent: KubeObject, listener: unknown, served: Targets): Targets {
  const status = at(parent.manifest, "status");
  const own = listAt(status, "listeners").find((entry) => at(entry, "name") === at(listener, "name"));
  // A Gateway that is not accepted as a whole may go on serving its sound listeners.
  const whole = parent.kind.name === "Gateway" ? undefined : conditionOf(status, "Accepted");
  if (whole === UNKNOWN) return { ...served, targets: [UNKNOWN] };
  if (![whole, conditionOf(own, "Accepted")].includes("False") && conditionOf(own, "Conflicted") !== "True")
    return served;
  const refusal = faulty(`Its listener of ${parent.label} is not accepted. The status there says why.`);
  return { ...unaccepted(refusal, served.wouldBe ?? served.targets), via: served.via };
}

const covers = (wildcard: string, name: string): boolean => isWildcard(wildcard) && name.endsWith(wildcard.slice(1));

/** The more specific of two hostnames that overlap. A missing one matches anything. */
export function intersection(routeHost: Written | undefined, listenerHost: Written | undefined): Written | undefined {
  if (routeHost === undefined || listenerHost === undefined) return routeHost ?? listenerHost;
  const parsed = (host: Written): string | undefined =>
    isKnown(host) ? unlessInvalid(() => parseName(host)) : undefined;
  const [route, listener] = [parsed(routeHost), parsed(listenerHost)];
  // A malformed or unknown name goes on, to be reported with the others of its kind.
  if (route === undefined) return routeHost;
  if (listener === undefined) return isWildcard(route) ? listenerHost : route;
  if (route === listener || covers(listener, route)) return route;
  return covers(route, listener) ? listener : undefined;
}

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
    return hostsAt([], [hostname], through.includes(served) ? served : united(through));
  });
  return [...hostsAt(stated, [], served), ...implied];
}

export const GATEWAY: Kind = {
  ...kindNamed("Gateway", "gateway.networking.k8s.io", "listeners"),
  needs: namespacesFor,
  isWanted: ({ object, manifest, settings }) =>
    isWantedGateway({ name: nameOf(manifest), namespace: namespaceOf(manifest) }, object, settings),
  hosts: gatewayHosts,
  targets: ({ object }) => gatewayTargets(object),
};
