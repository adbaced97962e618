import { UNKNOWN, type Written } from "../../dns/unknown";
import { Annotations } from "../annotations/annotations";
import { HOSTNAME_ANNOTATIONS } from "../annotations/keys";
import { wordOf } from "../annotations/syntax";
import type { Settings } from "../settings";
import type { KubeObject, Reference } from "../objects/source";
import { at, listAt, writtenAt, writtenIn } from "../objects/manifest";
import { faulty, released, type Targets } from "../read/endpoint";
import { NODE, nodeTargets } from "./node";
import { addressless, annotatedTargets, hostsOf, loadBalancerTargets } from "./common";
import type { Host, Kind, Reading } from "./descriptor";

const HEADLESS =
  "A headless Service is not published: its pods' addresses change too fast for a tool that runs at deploy time. " +
  "Keep a controller for it, or give it a `target` annotation.";

const UNEXPOSED =
  "It has no address outside the cluster. Make it a LoadBalancer, give it a `target` annotation, " +
  "or use the `internal-hostname` annotation to publish its cluster address.";

const KOPS_ACCESS: Readonly<Record<string, string>> = { "kops/external": "public", "kops/internal": "private" };

function typeOf(manifest: unknown): Written {
  // A manifest that was cut down to its status still tells what it is.
  const hasLoadBalancer = at(manifest, "spec") === undefined || loadBalancerTargets(manifest).targets.length > 0;
  return writtenAt(manifest, "spec", "type") ?? (hasLoadBalancer ? "LoadBalancer" : "ClusterIP");
}

function isHeadless(manifest: unknown): boolean {
  return clusterAddresses(manifest).includes("None");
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
  const externalIps = writtenIn(listAt(manifest, "spec", "externalIPs"));
  if (type === UNKNOWN) return { targets: [UNKNOWN] };
  if (externalIps.length > 0) return { targets: externalIps };
  if (type === "ExternalName") return { targets: writtenIn([manifest], "spec", "externalName") };
  return type === "LoadBalancer" ? loadBalancerTargets(manifest) : undefined;
}

/** Where the names in one of a Service's annotations point. */
function serviceTargets(reading: Reading, annotation = "hostname"): Targets {
  const { manifest } = reading.object;
  const annotated = annotatedTargets(reading.annotations);
  if (annotated) return annotated;
  if (isHeadless(manifest)) return addressless(reading, faulty(HEADLESS));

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
  return [...HOSTNAME_ANNOTATIONS, "internal-hostname"].flatMap((annotation) => {
    const names = annotations.list(annotation);
    if (names.length === 0) return [];
    if (isHeadless(object.manifest) && !annotations.has("target") && !settings.defaultTargets) {
      for (const hostname of names) warn({ kind: "ignored", hostname, reason: HEADLESS, skipped: true });
      return [];
    }
    const hosts = hostsOf(names, [], serviceTargets(reading, annotation));
    return annotation === "internal-hostname" ? hosts.map((host) => ({ ...host, scheme: "internal" as const })) : hosts;
  });
}

function nodesFor({ manifest }: KubeObject, settings?: Settings): Reference[] {
  if (typeOf(manifest) !== "NodePort") return [];
  const annotations = Annotations.of(manifest);
  const named =
    settings?.mapHostnames !== undefined || annotations.list(...HOSTNAME_ANNOTATIONS, "internal-hostname").length > 0;
  return named && !annotations.has("target") ? [{ kind: NODE.id }] : [];
}

export const SERVICE: Kind = {
  id: "Service",
  name: "Service",
  group: "",
  plural: "services",
  needs: nodesFor,
  hosts: serviceHosts,
  targets: serviceTargets,
};
