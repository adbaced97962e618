import { UNKNOWN } from "../../dns/unknown";
import { HOSTNAME_ANNOTATIONS } from "../annotations/keys";
import { wordOf } from "../annotations/syntax";
import { at, listAt, textAt, textsOf } from "../manifest";
import { faulty, type Answer } from "../endpoint";
import { nodeAnswer } from "./node";
import { annotatedAnswer, hostsOf, loadBalancerAnswer, type Host, type Reading } from "./descriptor";

const HEADLESS =
  "A headless Service is not published: its pods' addresses change too fast for a tool that runs at deploy time. " +
  "Keep a controller for it, or give it a `target` annotation.";

const KOPS_ACCESS: Readonly<Record<string, string>> = { "kops/external": "public", "kops/internal": "private" };

function typeOf(manifest: unknown): string {
  // A manifest that was cut down to its status still tells what it is.
  const hasLoadBalancer = at(manifest, "spec") === undefined || loadBalancerAnswer(manifest).targets.length > 0;
  return textAt(manifest, "spec", "type") ?? (hasLoadBalancer ? "LoadBalancer" : "ClusterIP");
}

function isHeadless(manifest: unknown): boolean {
  return clusterAddresses(manifest).includes("None");
}

function clusterAddresses(manifest: unknown): string[] {
  return textsOf([...listAt(manifest, "spec", "clusterIPs"), at(manifest, "spec", "clusterIP")]);
}

function clusterIpAnswer(manifest: unknown): Answer {
  const targets = clusterAddresses(manifest);
  // A preview shows no address for a Service that it has yet to create, and no status either.
  return { targets: targets.length === 0 && at(manifest, "status") === UNKNOWN ? [UNKNOWN] : targets };
}

function nodePortAnswer({ object, annotations, cluster, warn }: Reading, annotation: string): Answer {
  if (at(object.manifest, "spec", "externalTrafficPolicy") === "Local") {
    warn({
      reason:
        "With externalTrafficPolicy Local, only nodes that run one of its pods answer, but every node is published. " +
        "Run it on every node, or use the policy Cluster.",
    });
  }
  const kopsAccess = KOPS_ACCESS[annotation];
  const access = kopsAccess ?? annotations.option("access", wordOf("public", "private"));
  return nodeAnswer(cluster, access, kopsAccess !== undefined);
}

/** Where the names in one of a Service's annotations point. */
export function serviceAnswer(reading: Reading, annotation = "hostname"): Answer {
  const { manifest } = reading.object;
  const annotated = annotatedAnswer(reading.annotations);
  if (annotated) return annotated;
  if (isHeadless(manifest)) return faulty(HEADLESS);

  const type = typeOf(manifest);
  const externalIps = textsOf(listAt(manifest, "spec", "externalIPs"));
  if (type === UNKNOWN) return { targets: [UNKNOWN] };
  if (type === "NodePort") return nodePortAnswer(reading, annotation);
  if (type !== "ExternalName" && annotation === "internal-hostname") return clusterIpAnswer(manifest);
  if (externalIps.length > 0) return { targets: externalIps };
  if (type === "ExternalName") return { targets: textsOf([manifest], "spec", "externalName") };
  if (type === "LoadBalancer") return loadBalancerAnswer(manifest);
  const answer = faulty(
    "It has no address outside the cluster. Make it a LoadBalancer, give it a `target` annotation, " +
      "or use the `internal-hostname` annotation to publish its cluster address.",
  );
  return type === "ClusterIP" ? { ...answer, wouldBe: [] } : answer;
}

export function serviceHosts(reading: Reading): Host[] {
  const { object, annotations, warn } = reading;
  annotations.tolerate("access", "target");
  return [...HOSTNAME_ANNOTATIONS, "internal-hostname"].flatMap((annotation) => {
    const names = annotations.list(annotation);
    if (names.length === 0) return [];
    if (isHeadless(object.manifest) && !annotations.has("target")) {
      for (const hostname of names) warn({ hostname, reason: HEADLESS, skipped: true });
      return [];
    }
    return hostsOf(names, [], serviceAnswer(reading, annotation));
  });
}

/** Whether discovery has to list the Nodes for this Service. */
export function usesNodes({ object, annotations }: Pick<Reading, "object" | "annotations">): boolean {
  const named = annotations.list(...HOSTNAME_ANNOTATIONS, "internal-hostname").length > 0;
  return object.kind === "Service" && typeOf(object.manifest) === "NodePort" && named && !annotations.has("target");
}
