// Services, and the Nodes at which a NodePort is reached.
import { UNKNOWN, type Written } from "../../dns/unknown";
import { Annotations } from "../annotations/annotations";
import { HOSTNAME_ANNOTATIONS } from "../annotations/keys";
import { wordOf } from "../annotations/syntax";
import { Cluster } from "../objects/cluster";
import { at, listAt, writtenAt, writtenIn, writtenList } from "../objects/manifest";
import type { KubeObject, Reference } from "../objects/source";
import { faulty, released, type Targets } from "../read/endpoint";
import type { Settings } from "../settings";
import { addressless, annotatedTargets, hostsAt, kindNamed, loadBalancerTargets } from "./common";
import type { Host, Kind, Reading } from "./descriptor";

export const NODE: Kind = { ...kindNamed("Node", ""), clusterWide: true };

const CONTROL_PLANE_ROLES = ["control-plane", "master", "api-server"];

function isWorker({ manifest }: KubeObject): boolean {
  const label = (key: string): unknown => at(manifest, "metadata", "labels", key);
  return !CONTROL_PLANE_ROLES.some(
    (role) => label(`node-role.kubernetes.io/${role}`) !== undefined || label("kubernetes.io/role") === role,
  );
}

function addresses(nodes: readonly KubeObject[], type: string): Written[] {
  const entries = nodes.flatMap((node) => listAt(node.manifest, "status", "addresses"));
  return writtenIn(
    entries.filter((entry) => [type, UNKNOWN].includes(writtenAt(entry, "type") ?? "")),
    "address",
  );
}

const NO_NODES = {
  reason:
    "No schedulable Node has an address of the kind that this NodePort Service needs, so its record stays as it is. " +
    "Pass the Nodes in `objects`, use `discover`, or check the `access` annotation.",
};

/** The nodes' addresses: public, private, or by default the public ones if there are any. */
function nodeTargets(cluster: Cluster, access: Written | undefined, workersOnly: boolean): Targets {
  if (access === UNKNOWN || cluster.incomplete) return { targets: [UNKNOWN] };
  return cluster.once(`nodes ${access} ${workersOnly}`, () => {
    const nodes = cluster
      .ofKind(NODE.id)
      .filter((node) => at(node.manifest, "spec", "unschedulable") !== true && (!workersOnly || isWorker(node)));
    const external = access === "private" ? [] : addresses(nodes, "ExternalIP");
    return {
      targets: external.length > 0 || access === "public" ? external : addresses(nodes, "InternalIP"),
      origin: "cluster",
      pending: NO_NODES,
      // A record outlives any one node, so only secrecy is of interest.
      via: nodes.filter((node) => node.secretValues).slice(0, 1),
    };
  });
}

const HEADLESS =
  "A headless Service is not published: its pods' addresses change too fast for a tool that runs at deploy time. " +
  "Keep a controller for it, or give it a `target` annotation.";

const UNEXPOSED =
  "It has no address outside the cluster. Make it a LoadBalancer, give it a `target` annotation, " +
  "or use the `internal-hostname` annotation to publish its cluster address.";

const SERVICE_NAMES = [...HOSTNAME_ANNOTATIONS, "internal-hostname"];
const KOPS_ACCESS: Readonly<Record<string, string>> = { "kops/external": "public", "kops/internal": "private" };

function typeOf(manifest: unknown): Written {
  // A manifest that was cut down to its status still tells what it is.
  const hasLoadBalancer = at(manifest, "spec") === undefined || loadBalancerTargets(manifest).targets.length > 0;
  return writtenAt(manifest, "spec", "type") ?? (hasLoadBalancer ? "LoadBalancer" : "ClusterIP");
}

function clusterAddresses(manifest: unknown): Written[] {
  return writtenIn([...listAt(manifest, "spec", "clusterIPs"), at(manifest, "spec", "clusterIP")]);
}

function clusterIpTargets(manifest: unknown): Targets {
  const targets = clusterAddresses(manifest);
  // A preview shows no address for a Service that it has yet to create, and no status either.
  return {
    targets: targets.length === 0 && at(manifest, "status") === UNKNOWN ? [UNKNOWN] : targets,
    origin: "cluster",
  };
}

function nodePortTargets({ object, annotations, cluster }: Reading, annotation: string): Targets {
  const kopsAccess = KOPS_ACCESS[annotation];
  const access = kopsAccess ?? annotations.option("access", wordOf("public", "private"));
  const isLocal = at(object.manifest, "spec", "externalTrafficPolicy") === "Local";
  const found = nodeTargets(cluster, access, kopsAccess !== undefined);
  return { ...found, isPartial: isLocal && found.targets.length > 1 && cluster.ofKind(NODE.id).length > 1 };
}

/** Where a Service is reached from outside, other than at its nodes. Undefined if it is not. */
export function exposedTargets(manifest: unknown): Targets | undefined {
  const type = typeOf(manifest);
  const externalIps = writtenList(manifest, "spec", "externalIPs");
  if (type === UNKNOWN) return { targets: [UNKNOWN] };
  if (externalIps.length > 0) return { targets: externalIps };
  if (type === "ExternalName") return { targets: writtenIn([manifest], "spec", "externalName") };
  return type === "LoadBalancer" ? loadBalancerTargets(manifest) : undefined;
}

/** Where the names in one of a Service's annotations point. */
function serviceTargets(reading: Reading, annotation = "hostname"): Targets {
  const { manifest } = reading;
  const annotated = annotatedTargets(reading.annotations);
  if (annotated) return annotated;
  if (clusterAddresses(manifest).includes("None")) return addressless(reading, faulty(HEADLESS));

  const type = typeOf(manifest);
  if (type === UNKNOWN) return { targets: [UNKNOWN] };
  if (type === "NodePort") return nodePortTargets(reading, annotation);
  if (type !== "ExternalName" && annotation === "internal-hostname") return clusterIpTargets(manifest);
  const exposed = exposedTargets(manifest);
  if (exposed) return exposed;
  return type === "ClusterIP" ? addressless(reading, released(UNEXPOSED)) : faulty(UNEXPOSED);
}

function serviceHosts(reading: Reading): Host[] {
  const { object, annotations, settings, warn } = reading;
  annotations.tolerate("access", "target");
  return SERVICE_NAMES.flatMap((annotation) => {
    const names = annotations.list(annotation);
    if (names.length === 0) return [];
    if (clusterAddresses(object.manifest).includes("None") && !annotations.has("target") && !settings.defaultTargets) {
      for (const hostname of names) warn({ kind: "ignored", hostname, reason: HEADLESS, skipped: true });
      return [];
    }
    const hosts = hostsAt(names, [], serviceTargets(reading, annotation));
    return annotation === "internal-hostname" ? hosts.map((host) => ({ ...host, scheme: "internal" as const })) : hosts;
  });
}

function nodesFor({ manifest }: KubeObject, settings?: Settings): Reference[] {
  if (typeOf(manifest) !== "NodePort") return [];
  const annotations = Annotations.of(manifest);
  const named = settings?.mapHostnames !== undefined || annotations.list(...SERVICE_NAMES).length > 0;
  return named && !annotations.has("target") ? [{ kind: NODE.id }] : [];
}

export const SERVICE: Kind = {
  ...kindNamed("Service", ""),
  needs: nodesFor,
  hosts: serviceHosts,
  targets: serviceTargets,
};
