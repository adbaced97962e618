// Istio's VirtualService: its hosts count where one of its Gateways admits them.
import { MAX_NAME_LENGTH } from "../../dns/name";
import { containsUnknown, UNKNOWN } from "../../dns/unknown";
import { objectKey, referenceKey } from "../objects/cluster";
import { faulty, type Targets } from "../read/endpoint";
import { listAt, namespaceOf, textsOf } from "../objects/manifest";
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

function gatewayNames({ manifest }: KubeObject): string[] {
  return textsOf(listAt(manifest, "spec", "gateways"));
}

function gatewaysOf(object: KubeObject): Reference[] {
  return gatewayNames(object)
    .filter((text) => text !== MESH)
    .map((text) => text.replace(DOTTED_GATEWAY, "$2/$1"))
    .map((text) => {
      const { namespace = ".", name } = splitNamespace(text);
      return { kind: ISTIO_GATEWAY.id, namespace: namespace === "." ? namespaceOf(object.manifest) : namespace, name };
    });
}

function bare(hostname: string): string {
  return hostname.trim().toLowerCase().replace(/\.$/, "");
}

/** Each of a Gateway's hosts as `namespace/name`. */
function admitted(gateway: KubeObject): Set<string> {
  const entries = serverHosts(gateway).map((host) => {
    const { namespace = "*", name } = splitNamespace(host);
    return `${namespace === "." ? namespaceOf(gateway.manifest) : namespace}/${bare(name)}`;
  });
  return new Set(entries);
}

/** What is unknown excludes nothing. */
function admits(gateway: KubeObject, hostname: string, { object, cluster }: Reading): boolean {
  const [own, home] = [namespaceOf(object.manifest), namespaceOf(gateway.manifest)];
  const exportTo = textsOf(listAt(object.manifest, "spec", "exportTo")).map((to) => (to === "." ? own : to));
  if (containsUnknown([hostname, own, exportTo])) return true;
  if (exportTo.length > 0 && !exportTo.includes("*") && !exportTo.includes(home)) return false;
  const hosts = cluster.once(`hosts of ${objectKey(gateway)}`, () => admitted(gateway));
  // No wildcard is longer than a name may be, and trying every suffix of a huge one would take quadratic time.
  const labels = bare(hostname).split(".").slice(-MAX_NAME_LENGTH);
  const wildcards = labels.map((_, index) => ["*", ...labels.slice(index + 1)].join("."));
  return [bare(hostname), ...wildcards, UNKNOWN].some((name) => hosts.has(`*/${name}`) || hosts.has(`${own}/${name}`));
}

/** A Gateway that is missing may admit anything, so the record is kept. */
function servedBy(reference: Reference, hostname: string, reading: Reading): Targets[] {
  const gateway = reading.cluster.find(reference);
  if (gateway) return admits(gateway, hostname, reading) ? [servedTargets(gateway, reading)] : [];
  if (reading.cluster.mayHave(reference)) return [{ targets: [UNKNOWN] }];
  const reason = "Its Gateway was not found. Check `spec.gateways`, and pass the Gateway in `objects`.";
  return [faulty(reason, `It names ${referenceKey(reference)}.`)];
}

function hostsFor(reading: Reading, names: readonly string[], stated: boolean): Host[] {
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
  const written = textsOf(listAt(reading.object.manifest, "spec", "hosts")).map((host) => splitNamespace(host).name);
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
