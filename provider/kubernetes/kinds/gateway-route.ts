// The Gateway API's routes, and their parents: Gateways, and the ListenerSets that add listeners to them. The specs
// decide the hostnames, so that a first preview has them; the statuses decide only whether they get targets.
import { containsUnknown, isKnown, UNKNOWN, type Written } from "../../dns/unknown";
import { Cluster, objectKey, referenceKey } from "../objects/cluster";
import {
  at,
  conditionOf,
  listAt,
  nameOf,
  namespaceOf,
  textAt,
  writtenAt,
  writtenIn,
  writtenList,
} from "../objects/manifest";
import type { KubeObject, Reference } from "../objects/source";
import { faulty, unaccepted, type Targets } from "../read/endpoint";
import { annotatedNames, hostServedBy, kindNamed, notFound } from "./common";
import type { Host, Kind, Reading } from "./descriptor";
import {
  allowsListenerSet,
  GATEWAY,
  gatewayTargets,
  intersection,
  isWantedGateway,
  listenersFor,
  namespacesFor,
  throughListener,
} from "./gateway";

interface Parent {
  readonly served: Targets;
  /** The hostnames of the listeners that take the route. One that takes any hostname has undefined. */
  readonly listenerHosts: readonly (Written | undefined)[];
  /** Whether it was not found, so that its listeners cannot be told. */
  readonly isMissing?: boolean;
}

export const LISTENER_SETS = [
  kindNamed("ListenerSet", GATEWAY.group, "listeners"),
  kindNamed("XListenerSet", "gateway.networking.x-k8s.io", "listeners"),
].map((kind): Kind => ({
  ...kind,
  // A role that was written for routes on Gateways may not reach the Gateway of a set.
  needs: (set) => [{ ...gatewayOf(set), optional: true }, ...namespacesFor(set)],
}));

function kindOfParent(ref: unknown): Kind | undefined {
  const is = (field: string, usual: string, wanted: string): boolean =>
    [wanted, UNKNOWN].includes(writtenAt(ref, field) ?? usual);
  return [GATEWAY, ...LISTENER_SETS].find(
    ({ name, group }) => is("kind", GATEWAY.name, name) && is("group", GATEWAY.group, group),
  );
}

function referenceOf(ref: unknown, from: KubeObject): Reference {
  const namespace = writtenAt(ref, "namespace") ?? namespaceOf(from.manifest);
  return { kind: (kindOfParent(ref) ?? GATEWAY).id, namespace, name: writtenAt(ref, "name") ?? "" };
}

function gatewayOf(listenerSet: KubeObject): Reference {
  return { ...referenceOf(at(listenerSet.manifest, "spec", "parentRef"), listenerSet), kind: GATEWAY.id };
}

/** A mesh route's parent is a Service, or a kind of the mesh's own, which is nothing to publish. */
function parentRefs({ manifest }: KubeObject): unknown[] {
  return listAt(manifest, "spec", "parentRefs").filter((ref) => {
    const [kind, group] = [writtenAt(ref, "kind") ?? "Gateway", writtenAt(ref, "group") ?? GATEWAY.group];
    return (
      kind !== "Service" && (kindOfParent(ref) || kind === "Gateway" || String(group).startsWith("gateway.networking."))
    );
  });
}

function defaultScope({ manifest }: KubeObject): string | undefined {
  const scope = textAt(manifest, "spec", "useDefaultGateways");
  return scope === "None" ? undefined : scope;
}

/** The parents that a route may have. A role need not reach ListenerSets, or the Gateways of every namespace. */
function parentReferences(route: KubeObject): Reference[] {
  const named = parentRefs(route)
    .filter(kindOfParent)
    .map((ref) => referenceOf(ref, route))
    .map((reference) => (reference.kind === GATEWAY.id ? reference : { ...reference, optional: true }));
  return defaultScope(route) ? [...named, { kind: GATEWAY.id, optional: true }] : named;
}

function acceptance(route: KubeObject, ref: unknown): Written | undefined {
  const key = (parentRef: unknown): string => referenceKey(referenceOf(parentRef, route));
  const agrees = (reported: unknown, field: string): boolean =>
    at(reported, field) === undefined || at(ref, field) === undefined || at(reported, field) === at(ref, field);
  const isAboutRef = (reported: unknown): boolean =>
    reported === UNKNOWN || (key(reported) === key(ref) && agrees(reported, "sectionName") && agrees(reported, "port"));
  const verdicts = listAt(route.manifest, "status", "parents")
    .filter((entry) => isAboutRef(at(entry, "parentRef")))
    .map((entry) => conditionOf(entry, "Accepted"));
  return (["True", UNKNOWN, "False"] as const).find((verdict) => verdicts.includes(verdict));
}

function acceptedTargets(route: KubeObject, ref: unknown, parent: KubeObject, served: Targets): Targets {
  const accepted = acceptance(route, ref);
  if (accepted === "True") return served;
  if (accepted === UNKNOWN) return { targets: [UNKNOWN] };
  const refusal = faulty(`${parent.label} has not accepted it. Its status says why.`);
  return unaccepted(accepted === "False" ? refusal : { targets: [] }, served.targets);
}

/** With nothing to narrow them, the route's own hostnames stand, so that their records are kept. */
function missing(served: Targets): Parent {
  return { served, listenerHosts: [undefined], isMissing: true };
}

const UNKNOWN_PARENT: Parent = { served: { targets: [UNKNOWN] }, listenerHosts: [UNKNOWN] };

function missingParent(reference: Reference, cluster: Cluster): Parent {
  if (cluster.mayHave(reference)) return UNKNOWN_PARENT;
  const { kind } = reference;
  return missing(
    notFound(
      reference,
      cluster,
      `Its ${kind} was not found. Check \`parentRefs\`, and pass the ${kind} in \`objects\`.`,
    ),
  );
}

/** @param parent The Gateway itself, or a ListenerSet of it. */
function attached({ object, cluster }: Reading, ref: unknown, parent: KubeObject, gateway: KubeObject): Parent[] {
  const via = [...new Set([parent, gateway])];
  const served = cluster.once(objectKey(parent), () => gatewayTargets(...via));
  const isAllowed = parent === gateway || allowsListenerSet(gateway, parent, cluster);
  const listeners = isAllowed ? listenersFor(object, ref, parent, cluster) : [];
  if (listeners.length > 0) {
    const accepted = { via, ...acceptedTargets(object, ref, parent, served) };
    return listeners.map((listener) => ({
      served: throughListener(parent, listener, accepted),
      listenerHosts: [writtenAt(listener, "hostname")],
    }));
  }
  const refusal = isAllowed
    ? `No listener of ${parent.label} takes it. Check \`parentRefs\` and \`allowedRoutes\`.`
    : `${gateway.label} does not allow ${parent.label}. Check its \`allowedListeners\`.`;
  // Any of the listeners may have taken it before, and given it a hostname.
  const former = writtenIn(listAt(parent.manifest, "spec", "listeners"), "hostname");
  return [{ served: { ...unaccepted(faulty(refusal), served.targets), via }, listenerHosts: [undefined, ...former] }];
}

/** None for one that `gateways` leaves out. */
function parentsFor(reading: Reading, ref: unknown): Parent[] {
  const { object, cluster, settings } = reading;
  if (kindOfParent(ref) === undefined) {
    return [missing(faulty("Its parent is not a Gateway. Check its kind and group, or pass `{ source, hostnames }`."))];
  }
  const reference = referenceOf(ref, object);
  const parent = containsUnknown(reference) ? undefined : cluster.find(reference);
  const named = parent && reference.kind !== GATEWAY.id ? gatewayOf(parent) : reference;
  if (containsUnknown(named) || named.kind !== GATEWAY.id) return [missingParent(named, cluster)];
  const gateway = cluster.find(named);
  const isWanted = isWantedGateway(named, gateway, settings);
  if (!isWanted) return isWanted === undefined ? [UNKNOWN_PARENT] : [];
  return parent && gateway ? attached(reading, ref, parent, gateway) : [missingParent(named, cluster)];
}

/** The default Gateways that take the route, as it would name them. */
function defaultRefs({ object, cluster }: Reading, scope: string): unknown[] {
  return cluster
    .ofKind(GATEWAY.id)
    .filter(({ manifest }) => [scope, UNKNOWN].includes(writtenAt(manifest, "spec", "defaultScope") ?? ""))
    .filter((gateway) => listenersFor(object, {}, gateway, cluster).length > 0)
    .map(({ manifest }) => ({ name: nameOf(manifest), namespace: namespaceOf(manifest) }));
}

function parentsOf(reading: Reading): Parent[] {
  const { object, cluster, settings } = reading;
  const scope = defaultScope(object);
  const refs = [...parentRefs(object), ...(scope ? defaultRefs(reading, scope) : [])];
  if (scope && refs.length === 0) {
    const reason =
      "No default Gateway takes it. Check `defaultScope` and `allowedRoutes`, and pass the Gateway in `objects`.";
    return [cluster.incomplete ? UNKNOWN_PARENT : missing(faulty(reason))];
  }
  if (!scope && listAt(object.manifest, "spec", "parentRefs").length === 0 && settings.gateways === undefined) {
    return [{ served: faulty("It has no `parentRefs`. Attach it to a Gateway."), listenerHosts: [undefined] }];
  }
  return refs.flatMap((ref) => parentsFor(reading, ref));
}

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
  const hosts = statedHosts(reading, stated, parents);
  const written = writtenList(reading.manifest, "spec", "hostnames");
  const inSpec = written.length > 0 || specOnly ? written : [undefined];
  const implied = only ? [] : inSpec.flatMap((name) => hostsFor(reading, parents, name, false));
  return [...hosts, ...implied];
}

export const GATEWAY_ROUTES = ["HTTPRoute", "GRPCRoute", "TLSRoute", "TCPRoute", "UDPRoute"].map((name): Kind => ({
  ...kindNamed(name, GATEWAY.group, "hostnames"),
  needs: parentReferences,
  hosts: routeHosts,
  hostsNamed: statedHosts,
}));
