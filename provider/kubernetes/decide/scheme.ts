// Whether the internet can reach a host's targets. It decides which of two sources a private or public zone gets.
import { isPrivateAddress } from "../../dns/address";
import { allKnown, type Written } from "../../dns/unknown";
import { Annotations } from "../annotations/annotations";
import { objectKey, type Cluster } from "../objects/cluster";
import type { Endpoint, Targets } from "../read/endpoint";
import { at, listAt, textsOf } from "../objects/manifest";
import type { KubeObject, Reference, Source } from "../objects/source";

const SCHEME_KEYS = [
  "service.beta.kubernetes.io/aws-load-balancer-scheme",
  "alb.ingress.kubernetes.io/scheme",
  "zalando.org/aws-load-balancer-scheme",
];
/** Older than the scheme, which beats it. Its first value was a range of addresses. */
const INTERNAL_KEY = "service.beta.kubernetes.io/aws-load-balancer-internal";
const TYPE_KEY = "service.beta.kubernetes.io/aws-load-balancer-type";
/** The classes and types of the AWS Load Balancer Controller and of EKS Auto Mode, whose default scheme is internal. */
const INTERNAL_BY_DEFAULT = ["service.k8s.aws/nlb", "eks.amazonaws.com/nlb", "external", "nlb-ip"];
const INTERNAL_NAME = /^(dualstack\.)?internal-.*\.elb\./i;
const NETWORK_BALANCER = /\.elb\.[\w-]+\.amazonaws\./i;

function annotatedScheme({ manifest }: KubeObject): Endpoint["scheme"] {
  // A Gateway hands those in its spec on to its Service.
  const maps = [at(manifest, "metadata", "annotations"), at(manifest, "spec", "infrastructure", "annotations")];
  const schemes = SCHEME_KEYS.flatMap((key) => textsOf(maps, key));
  const scheme = (["internal", "internet-facing"] as const).find((word) => schemes.includes(word));
  return (
    scheme ?? (textsOf(maps, INTERNAL_KEY).some((text) => /^(true|0\.0\.0\.0\/0)$/.test(text)) ? "internal" : undefined)
  );
}

/**
 * A network load balancer's name does not tell, and the Ingresses behind it lack its Service's annotations. Only a
 * Service speaks for its load balancer: an Ingress shares one, and its author must not make it internal for everybody.
 */
function internalHostnames(cluster: Cluster): Set<string> {
  const internal = cluster.ofKind("Service").filter((object) => annotatedScheme(object) === "internal");
  return new Set(
    internal.flatMap(({ manifest }) => textsOf(listAt(manifest, "status", "loadBalancer", "ingress"), "hostname")),
  );
}

/** The Services that may have to say whether the object's load balancer is internal. They may be any team's. */
export function balancerServices(object: KubeObject): Reference[] {
  const { manifest } = object;
  // A Service's status is its own, and it speaks for that itself.
  const status = object.kind.id === "Service" ? undefined : at(manifest, "status");
  const text = JSON.stringify([status, Annotations.of(manifest).texts("target")]);
  return NETWORK_BALANCER.test(text) ? [{ kind: "Service", optional: true }] : [];
}

function statusAddresses({ manifest }: KubeObject): string[] {
  const entries = [
    ...listAt(manifest, "status", "loadBalancer", "ingress"),
    ...listAt(manifest, "status", "addresses"),
  ];
  return ["ip", "hostname", "value"].flatMap((field) => textsOf(entries, field));
}

/** The addresses of an object that a host is served through, such as its Gateway, if that says that it is internal. */
function internalBehind(parent: Source, cluster: Cluster): readonly string[] {
  if (!("manifest" in parent)) return [];
  const object = parent as KubeObject;
  return cluster.once(`internal ${objectKey(object)}`, () =>
    annotatedScheme(object) === "internal" ? statusAddresses(object) : [],
  );
}

/** Why nothing tells that a network load balancer is internet-facing, if nothing does. */
function doubtAbout(target: string, object: KubeObject, via: readonly Source[], cluster: Cluster): Endpoint["doubt"] {
  const chain = [object, ...via.filter((parent): parent is KubeObject => "manifest" in parent)];
  if (!NETWORK_BALANCER.test(target) || chain.some(annotatedScheme)) return undefined;
  const services = cluster.once(
    "Services by address",
    () => new Map(cluster.ofKind("Service").flatMap((one) => statusAddresses(one).map((address) => [address, one]))),
  );
  const service = object.kind.id === "Service" ? object : services.get(target);
  if (service === undefined) return "no Service seen";
  const { manifest } = service;
  const controller = textsOf([
    at(manifest, "spec", "loadBalancerClass"),
    at(manifest, "metadata", "annotations", TYPE_KEY),
  ]);
  const isByDefault = !annotatedScheme(service) && controller.some((word) => INTERNAL_BY_DEFAULT.includes(word));
  return isByDefault ? "internal by default" : undefined;
}

export type Reach = Pick<Endpoint, "scheme" | "internal" | "isMeantInternal" | "doubt">;

/** @param found Its `scheme` is set where the name itself is an internal one. */
export function reachOf(found: Targets & Reach, object: KubeObject, cluster: Cluster): Reach {
  const { origin, via = [], outranked = [] } = found;
  const targets: readonly Written[] = [...found.targets, ...outranked];
  const annotated = found.scheme ?? (origin === undefined ? annotatedScheme(object) : undefined);
  if (annotated === "internal") return { scheme: annotated, internal: targets, isMeantInternal: true };
  if (targets.length === 0 || !allKnown(targets)) return { scheme: annotated };
  const hostnames = cluster.once("internal hostnames", () => internalHostnames(cluster));
  const behind = new Set(via.flatMap((parent) => internalBehind(parent, cluster)));
  const isAnnotated = (target: string): boolean => hostnames.has(target) || behind.has(target);
  const internal = targets.filter((one) => isPrivateAddress(one.trim()) || INTERNAL_NAME.test(one) || isAnnotated(one));
  const inner = new Set(internal);
  const outer = targets.find((one) => !inner.has(one));
  if (outer !== undefined) {
    return { scheme: "internet-facing", internal, doubt: origin ? undefined : doubtAbout(outer, object, via, cluster) };
  }
  return { scheme: "internal", internal, isMeantInternal: origin === "annotation" || targets.every(isAnnotated) };
}
