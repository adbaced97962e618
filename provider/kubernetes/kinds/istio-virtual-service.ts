// Istio's VirtualService: its hosts count where one of its Gateways admits them.
import { MAX_NAME_LENGTH } from "../../dns/name";
import { containsUnknown, isKnown, UNKNOWN, type Written } from "../../dns/unknown";
import { objectKey, referenceKey } from "../objects/cluster";
import { faulty, type Targets } from "../read/endpoint";
import { listAt, namespaceOf, writtenIn } from "../objects/manifest";
import type { KubeObject, Reference } from "../objects/source";
import { annotatedNames, annotatedTargets, hostsOf, inSpec, qualified } from "./common";
import type { Host, Kind, Reading } from "./descriptor";
import { ISTIO_GATEWAY, servedTargets, serverHosts, splitNamespace } from "./istio-gateway";
import { hostServedBy } from "./parents";

const MESH = "mesh";
/** The name of a Service, which means something only inside the mesh. */
const SERVICE_NAME = /^[^.]*$|\.svc(\.cluster\.local)?\.?$/;
/** With no slash, Istio reads the first two labels as a name and a namespace, whatever follows. */
const DOTTED_GATEWAY = /^([^./]+)\.([^./]+)(\.[^/]*)?$/;

function gatewayNames({ manifest }: KubeObject): Written[] {
  return writtenIn(listAt(manifest, "spec", "gateways"));
}

function gatewaysOf(object: KubeObject): Reference[] {
  return gatewayNames(object)
    .filter((text) => text !== MESH)
    .map((text) => (isKnown(text) ? text.replace(DOTTED_GATEWAY, "$2/$1") : text))
    .map((text) => {
      const { namespace = ".", name } = splitNamespace(text);
      return { kind: ISTIO_GATEWAY.id, namespace: namespace === "." ? namespaceOf(object.manifest) : namespace, name };
    });
}

function bare(hostname: string): string {
  return hostname.trim().toLowerCase().replace(/\.$/, "");
}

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
  const exportTo = writtenIn(listAt(object.manifest, "spec", "exportTo")).map((to) => (to === "." ? own : to));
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
  if (reading.cluster.mayHave(reference)) return [{ targets: [UNKNOWN] }];
  const reason = "Its Gateway was not found. Check `spec.gateways`, and pass the Gateway in `objects`.";
  return [faulty(reason, `It names ${referenceKey(reference)}.`)];
}

function hostsFor(reading: Reading, names: readonly Written[], stated: boolean): Host[] {
  const { object, annotations, warn } = reading;
  const annotated = annotatedTargets(annotations);
  if (annotated && stated) return hostsOf(names, [], annotated);
  const gateways = gatewaysOf(object);
  const isForMesh = !stated && (gateways.length === 0 || gatewayNames(object).includes(MESH));
  return names.flatMap((hostname) => {
    const parents = gateways.flatMap((reference) => servedBy(reference, hostname, reading));
    if (parents.length > 0) return [{ hostname, stated, ...(annotated ?? hostServedBy(parents, reading)) }];
    const reason = "None of its Gateways admits it. Check `spec.gateways`, `exportTo` and the Gateway's hosts.";
    if (!isForMesh) warn({ kind: "invalid", hostname, reason, skipped: true });
    return [];
  });
}

function virtualServiceHosts(reading: Reading): Host[] {
  const written = writtenIn(listAt(reading.object.manifest, "spec", "hosts")).map((host) => splitNamespace(host).name);
  const implied = written.filter((host) => host === UNKNOWN || !SERVICE_NAME.test(host));
  return [...hostsFor(reading, annotatedNames(reading.annotations).stated, true), ...hostsFor(reading, implied, false)];
}

export const VIRTUAL_SERVICE: Kind = {
  ...qualified("VirtualService", ISTIO_GATEWAY.group),
  plural: "virtualservices",
  namingFields: inSpec("hosts"),
  needs: gatewaysOf,
  hosts: virtualServiceHosts,
  // One that serves the mesh alone has nothing to publish.
  hostsNamed: (reading, names) => (gatewaysOf(reading.object).length > 0 ? hostsFor(reading, names, true) : []),
};
