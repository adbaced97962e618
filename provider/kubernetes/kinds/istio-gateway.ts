// Istio's Gateway. It has no status: its address is that of the Services in front of the pods that it selects.
import { containsUnknown, toEngine, UNKNOWN, type Written } from "../../dns/unknown";
import { Annotations } from "../annotations/annotations";
import { asText } from "../annotations/syntax";
import { objectKey, referenceKey, type Cluster } from "../objects/cluster";
import { faulty, released, type Targets } from "../read/endpoint";
import { groupBy } from "../../base/group";
import { at, isMap, listAt, namespaceOf, textAt, writtenIn } from "../objects/manifest";
import { reachOf } from "../decide/scheme";
import type { KubeObject, Reference } from "../objects/source";
import { addressless, annotatedTargets, inSpec, loadBalancerTargets, plainReader, qualified } from "./common";
import type { Kind, Reading } from "./descriptor";
import { INGRESS } from "./ingress";
import { united } from "./parents";
import { exposedTargets, SERVICE } from "./service";

type Context = Pick<Reading, "cluster" | "settings">;

/** A name that may start with a namespace and a slash. */
export function splitNamespace(text: Written): { readonly namespace?: string; readonly name: Written } {
  if (text === UNKNOWN) return { name: text };
  const slash = text.indexOf("/");
  return slash < 0 ? { name: text } : { namespace: text.slice(0, slash), name: text.slice(slash + 1) };
}

/** As written, so each may start with the namespace whose VirtualServices may use it. */
export function serverHosts({ manifest }: KubeObject): Written[] {
  return writtenIn(listAt(manifest, "spec", "servers").flatMap((server) => listAt(server, "hosts")));
}

function annotatedIngress({ manifest }: KubeObject, annotations: Annotations): Reference | undefined {
  const text = annotations.option(["ingress", "gardener/ingress"], asText);
  return text === undefined
    ? undefined
    : { kind: INGRESS.id, namespace: namespaceOf(manifest), ...splitNamespace(text) };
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
  if (cluster.mayHave(reference)) return { targets: [UNKNOWN] };
  const reason = "The Ingress that the `ingress` annotation names was not found. Correct it, or pass it in `objects`.";
  return faulty(reason, `It names ${referenceKey(reference)}.`);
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
export function servedTargets(gateway: KubeObject, context: Context): Targets {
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
  ...qualified("Gateway", "networking.istio.io"),
  plural: "gateways",
  namingFields: inSpec("servers"),
  needs,
  ...plainReader(gatewayHosts, (reading) => targetsBy(reading.object, reading.annotations, reading)),
};
