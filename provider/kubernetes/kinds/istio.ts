// Istio's Gateway has no status: its address is that of the Services in front of the pods that it selects. The hosts of
// a VirtualService count where one of its Gateways admits them.
import { groupBy } from "../../base/group";
import { MAX_NAME_LENGTH } from "../../dns/name";
import { containsUnknown, isKnown, toEngine, UNKNOWN, type Written } from "../../dns/unknown";
import { Annotations } from "../annotations/annotations";
import { reachOf } from "../decide/scheme";
import { Cluster, objectKey } from "../objects/cluster";
import { at, isMap, listAt, namespaceOf, textAt, writtenList } from "../objects/manifest";
import type { KubeObject, Reference } from "../objects/source";
import { faulty, released, type Targets } from "../read/endpoint";
import {
  addressless,
  annotatedNames,
  annotatedTargets,
  hostsAt,
  hostServedBy,
  loadBalancerTargets,
  notFound,
  plainReader,
  qualified,
  united,
} from "./common";
import type { Host, Kind, Reading } from "./descriptor";
import { INGRESS } from "./ingress";
import { exposedTargets, SERVICE } from "./service";

type Context = Pick<Reading, "cluster" | "settings">;

/** A name that may start with a namespace and a slash. */
function splitNamespace(text: Written): { readonly namespace?: string; readonly name: Written } {
  if (text === UNKNOWN) return { name: text };
  const slash = text.indexOf("/");
  return slash < 0 ? { name: text } : { namespace: text.slice(0, slash), name: text.slice(slash + 1) };
}

/** As written, so each may start with the namespace whose VirtualServices may use it. */
function serverHosts({ manifest }: KubeObject): Written[] {
  return listAt(manifest, "spec", "servers").flatMap((server) => writtenList(server, "hosts"));
}

function annotatedIngress({ manifest }: KubeObject, annotations: Annotations): Reference | undefined {
  const text = annotations.text("ingress", "gardener/ingress");
  if (text === undefined) return undefined;
  return { kind: INGRESS.id, namespace: namespaceOf(manifest), ...splitNamespace(text) };
}

/** Each label of a selector as `key=value`. */
function selectorOf({ manifest }: KubeObject): Written[] {
  const selector = at(manifest, "spec", "selector");
  if (containsUnknown(selector)) return [UNKNOWN];
  return Object.keys(isMap(selector) ? selector : {}).map((key) => `${key}=${textAt(selector, key) ?? ""}`);
}

function servicesByLabel(cluster: Cluster): Map<Written, Set<KubeObject>> {
  const index = new Map<Written, Set<KubeObject>>();
  for (const service of cluster.ofKind(SERVICE.id)) {
    for (const label of selectorOf(service)) index.set(label, (index.get(label) ?? new Set<KubeObject>()).add(service));
  }
  return index;
}

const UNEXPOSED =
  "It has no address of its own, as its Services have none outside the cluster. Make one a LoadBalancer, " +
  "give it a `target` annotation, or set `defaultTargets`.";

/**
 * Any tenant can give a Service the Gateway's selector. So of the internal ones, and of the others, only those of one
 * namespace count: that of a passed Service, or else the Gateway's own, or else that of the oldest.
 */
function trusted<T extends Targets & { service: KubeObject }>(
  exposed: readonly T[],
  home: string | undefined,
  { cluster, settings }: Context,
): T[] {
  if (settings.namespacesMayShare === true) return [...exposed];
  const rank = ({ service: { discovered = false, namespace, manifest } }: T): string =>
    `${discovered} ${namespace !== home} ${textAt(manifest, "metadata", "creationTimestamp")} ${namespace}`;
  const sorts = groupBy(exposed, (found) => reachOf(found, found.service, cluster).scheme === "internal");
  return [...sorts.values()].flatMap((sort) => {
    const first = sort.reduce((a, b) => (rank(b) < rank(a) ? b : a));
    return sort.filter(({ service }) => !service.discovered || service.namespace === first.service.namespace);
  });
}

function selectedTargets(selector: readonly Written[], home: string | undefined, context: Context): Targets {
  const { cluster } = context;
  const index = cluster.once("Services by label", () => servicesByLabel(cluster));
  if (selector.includes(UNKNOWN) || index.has(UNKNOWN) || cluster.incomplete) return { targets: [UNKNOWN] };
  const [fewest = [], ...others] = selector
    .map((label) => index.get(label) ?? new Set<KubeObject>())
    .sort((a, b) => a.size - b.size);
  const services = [...fewest].filter((service) => others.every((having) => having.has(service)));
  if (services.length === 0 && selector.length > 0) {
    return faulty(
      "No Service has the Gateway's selector. Pass its Service in `objects`, or give it a `target` annotation.",
    );
  }
  const exposed = services.flatMap((service) => {
    const found = exposedTargets(service.manifest);
    return found ? [{ service, via: [service], ...found }] : [];
  });
  if (exposed.length > 0) return united(trusted(exposed, home, context));
  const isUnexposed =
    services.length > 0 && services.every(({ manifest }) => at(manifest, "spec", "type") !== "NodePort");
  return addressless(context, isUnexposed ? released(UNEXPOSED) : undefined);
}

function ingressTargets(reference: Reference, { cluster }: Context): Targets {
  const ingress = cluster.find(reference);
  if (ingress) return { ...loadBalancerTargets(ingress.manifest), via: [ingress] };
  const reason = "The Ingress that the `ingress` annotation names was not found. Correct it, or pass it in `objects`.";
  return notFound(reference, cluster, reason);
}

function targetsBy(gateway: KubeObject, annotations: Annotations, context: Context): Targets {
  const [ingress, annotated] = [annotatedIngress(gateway, annotations), annotatedTargets(annotations)];
  if (annotated) return annotated;
  if (ingress) return ingressTargets(ingress, context);
  const selector = selectorOf(gateway);
  const key = `Services of ${JSON.stringify([toEngine(selector).toSorted(), gateway.namespace])}`;
  return context.cluster.once(key, () => selectedTargets(selector, gateway.namespace, context));
}

/** What a Gateway gives its VirtualServices. */
function servedTargets(gateway: KubeObject, context: Context): Targets {
  return context.cluster.once(objectKey(gateway), () => {
    const annotations = Annotations.of(gateway.manifest);
    const found: Targets = annotations.unknown ? { targets: [UNKNOWN] } : targetsBy(gateway, annotations, context);
    return { ...found, faults: [...(found.faults ?? []), ...annotations.faults], via: [gateway, ...(found.via ?? [])] };
  });
}

function needs(gateway: KubeObject): Reference[] {
  const annotations = Annotations.of(gateway.manifest);
  if (annotatedTargets(annotations)) return [];
  return [annotatedIngress(gateway, annotations) ?? { kind: SERVICE.id }];
}

function gatewayHosts({ object }: Reading): Written[] {
  const names = serverHosts(object).map((host) => splitNamespace(host).name);
  return [...new Set(names)].filter((name) => name !== "*");
}

export const ISTIO_GATEWAY: Kind = {
  ...qualified("Gateway", "networking.istio.io", "servers"),
  needs,
  ...plainReader(gatewayHosts, (reading) => targetsBy(reading.object, reading.annotations, reading)),
};

const MESH = "mesh";
/** The name of a Service, which means something only inside the mesh. */
const SERVICE_NAME = /^[^.]*$|\.svc(\.cluster\.local)?\.?$/;
/** With no slash, Istio reads the first two labels as a name and a namespace, whatever follows. */
const DOTTED_GATEWAY = /^([^./]+)\.([^./]+)(\.[^/]*)?$/;

function gatewaysOf(object: KubeObject): Reference[] {
  return writtenList(object.manifest, "spec", "gateways")
    .filter((text) => text !== MESH)
    .map((text) => (isKnown(text) ? text.replace(DOTTED_GATEWAY, "$2/$1") : text))
    .map((text) => {
      const { namespace = ".", name } = splitNamespace(text);
      return { kind: ISTIO_GATEWAY.id, namespace: namespace === "." ? namespaceOf(object.manifest) : namespace, name };
    });
}

const bare = (hostname: string): string => hostname.trim().toLowerCase().replace(/\.$/, "");
const hostKey = (namespace: Written, name: string): string => `${String(namespace)}/${name}`;

/** The keys of a Gateway's hosts. One that is unknown may admit any name. */
function admitted(gateway: KubeObject): Set<string> {
  const entries = serverHosts(gateway).map((host) => {
    const { namespace = "*", name } = splitNamespace(host);
    return hostKey(namespace === "." ? namespaceOf(gateway.manifest) : namespace, isKnown(name) ? bare(name) : "*");
  });
  return new Set(entries);
}

/** What is unknown excludes nothing. */
function admits(gateway: KubeObject, hostname: Written, { object, cluster }: Reading): boolean {
  const own = namespaceOf(object.manifest);
  const home = namespaceOf(gateway.manifest);
  const exportTo = writtenList(object.manifest, "spec", "exportTo").map((to) => (to === "." ? own : to));
  if (hostname === UNKNOWN || containsUnknown([own, exportTo])) return true;
  if (exportTo.length > 0 && !exportTo.includes("*") && !exportTo.includes(home)) return false;
  const hosts = cluster.once(`hosts of ${objectKey(gateway)}`, () => admitted(gateway));
  // No wildcard is longer than a name may be, and trying every suffix of a huge one would take quadratic time.
  const labels = bare(hostname).split(".").slice(-MAX_NAME_LENGTH);
  const wildcards = labels.map((_, index) => ["*", ...labels.slice(index + 1)].join("."));
  return [bare(hostname), ...wildcards].some((name) => hosts.has(hostKey("*", name)) || hosts.has(hostKey(own, name)));
}

/** A Gateway that is missing may admit anything, so the record is kept. */
function servedBy(reference: Reference, hostname: Written, reading: Reading): Targets[] {
  const gateway = reading.cluster.find(reference);
  if (gateway) return admits(gateway, hostname, reading) ? [servedTargets(gateway, reading)] : [];
  const reason = "Its Gateway was not found. Check `spec.gateways`, and pass the Gateway in `objects`.";
  return [notFound(reference, reading.cluster, reason)];
}

function hostsFor(reading: Reading, names: readonly Written[], stated: boolean): Host[] {
  const { object, annotations, warn } = reading;
  const annotated = annotatedTargets(annotations);
  if (annotated && stated) return hostsAt(names, [], annotated);
  const gateways = gatewaysOf(object);
  const isForMesh =
    !stated && (gateways.length === 0 || writtenList(object.manifest, "spec", "gateways").includes(MESH));
  return names.flatMap((hostname) => {
    const parents = gateways.flatMap((reference) => servedBy(reference, hostname, reading));
    if (parents.length > 0) return [{ hostname, stated, ...(annotated ?? hostServedBy(parents, reading)) }];
    const reason = "None of its Gateways admits it. Check `spec.gateways`, `exportTo` and the Gateway's hosts.";
    if (!isForMesh) warn({ kind: "invalid", hostname, reason, skipped: true });
    return [];
  });
}

function virtualServiceHosts(reading: Reading): Host[] {
  const written = writtenList(reading.manifest, "spec", "hosts").map((host) => splitNamespace(host).name);
  const implied = written.filter((host) => host === UNKNOWN || !SERVICE_NAME.test(host));
  return [...hostsFor(reading, annotatedNames(reading.annotations).stated, true), ...hostsFor(reading, implied, false)];
}

export const VIRTUAL_SERVICE: Kind = {
  ...qualified("VirtualService", ISTIO_GATEWAY.group, "hosts"),
  needs: gatewaysOf,
  hosts: virtualServiceHosts,
  // One that serves the mesh alone has nothing to publish.
  hostsNamed: (reading, names) => (gatewaysOf(reading.object).length > 0 ? hostsFor(reading, names, true) : []),
};
