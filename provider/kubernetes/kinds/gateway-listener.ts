// Which of a Gateway's listeners a route attaches to, and which hostnames the two have in common.
import { unlessInvalid } from "../../base/errors";
import { isWildcard, parseName } from "../../dns/name";
import { containsUnknown, UNKNOWN } from "../../dns/unknown";
import type { Cluster, Reference } from "../cluster";
import { at, isMap, listAt, namespaceOf, textAt, textsOf } from "../manifest";
import type { KubeObject } from "../source";
import type { Kind } from "./descriptor";

export const NAMESPACE: Kind = {
  id: "Namespace",
  name: "Namespace",
  group: "",
  plural: "namespaces",
  clusterWide: true,
};

const PROTOCOLS: Readonly<Record<string, readonly string[]>> = {
  HTTPRoute: ["HTTP", "HTTPS"],
  GRPCRoute: ["HTTP", "HTTPS"],
  TLSRoute: ["TLS"],
  TCPRoute: ["TCP", "TLS"],
  UDPRoute: ["UDP"],
};

function matchesSelector(selector: unknown, labels: unknown): boolean {
  const wanted = at(selector, "matchLabels");
  const holds = (expression: unknown): boolean => {
    const value = at(labels, textAt(expression, "key") ?? "");
    const operator = textAt(expression, "operator") ?? "";
    const found = operator.endsWith("In") ? listAt(expression, "values").includes(value) : value !== undefined;
    return found !== operator.includes("Not");
  };
  return (
    Object.entries(isMap(wanted) ? wanted : {}).every(([key, value]) => at(labels, key) === value) &&
    listAt(selector, "matchExpressions").every(holds)
  );
}

function selectsNamespaces(listener: unknown): boolean {
  return at(listener, "allowedRoutes", "namespaces", "from") === "Selector";
}

/** The Namespaces, if a listener selects them by label. */
export function namespacesFor({ manifest }: KubeObject): Reference[] {
  return listAt(manifest, "spec", "listeners").some(selectsNamespaces) ? [{ kind: NAMESPACE.id }] : [];
}

function allowsNamespace(listener: unknown, gateway: KubeObject, name: string, cluster: Cluster): boolean {
  const rule = at(listener, "allowedRoutes", "namespaces");
  const home = namespaceOf(gateway.manifest);
  if (containsUnknown([rule, name, home]) || at(rule, "from") === "All") return true;
  if (!selectsNamespaces(listener)) return name === home;
  const namespace = cluster.find({ kind: NAMESPACE.id, name });
  const labels = at(namespace?.manifest, "metadata", "labels");
  // Without the labels, the route's Accepted condition has the last word.
  if (namespace === undefined || containsUnknown(labels)) return true;
  return matchesSelector(at(rule, "selector"), { "kubernetes.io/metadata.name": name, ...(isMap(labels) && labels) });
}

/** The listeners that `parentRef` picks and that allow the route. What is unknown excludes nothing. */
export function listenersFor(route: KubeObject, parentRef: unknown, gateway: KubeObject, cluster: Cluster): unknown[] {
  const fits = (wanted: readonly string[], given: string | undefined): boolean =>
    wanted.length === 0 || containsUnknown([wanted, given]) || wanted.includes(given ?? "");
  return listAt(gateway.manifest, "spec", "listeners").filter(
    (listener) =>
      fits(textsOf([parentRef], "sectionName"), textAt(listener, "name")) &&
      fits(textsOf([parentRef], "port"), textAt(listener, "port")) &&
      fits(
        PROTOCOLS[route.kind.name] ?? [],
        textAt(listener, "protocol")?.replace(/^[a-z]+$/, (word) => word.toUpperCase()),
      ) &&
      fits(textsOf(listAt(listener, "allowedRoutes", "kinds"), "kind"), route.kind.name) &&
      allowsNamespace(listener, gateway, namespaceOf(route.manifest), cluster),
  );
}

function covers(wildcard: string, name: string): boolean {
  return isWildcard(wildcard) && name.endsWith(wildcard.slice(1));
}

/** The more specific of two hostnames that overlap. A missing one matches anything. */
export function intersection(routeHost: string | undefined, listenerHost: string | undefined): string | undefined {
  if (routeHost === undefined || listenerHost === undefined) return routeHost ?? listenerHost;
  const [route, listener] = [routeHost, listenerHost].map((host) => unlessInvalid(() => parseName(host)));
  // A malformed or unknown name goes on, to be reported with the others of its kind.
  if (route === undefined || routeHost === UNKNOWN) return routeHost;
  if (listener === undefined || listenerHost === UNKNOWN) return isWildcard(route) ? listenerHost : route;
  if (route === listener || covers(listener, route)) return route;
  return covers(route, listener) ? listener : undefined;
}
