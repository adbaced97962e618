// Whether the internet can reach a host's targets. It decides which of two sources a private or public zone gets.
import { isPrivateAddress } from "../dns/address";
import { containsUnknown } from "../dns/unknown";
import type { Cluster } from "./cluster";
import type { Endpoint, Targets } from "./endpoint";
import type { Reading } from "./kinds/descriptor";
import { at, listAt, textAt, textsOf } from "./manifest";
import type { KubeObject } from "./source";

const SCHEME_KEYS = [
  "service.beta.kubernetes.io/aws-load-balancer-scheme",
  "alb.ingress.kubernetes.io/scheme",
  "zalando.org/aws-load-balancer-scheme",
];
/** Older than the scheme, which beats it. Its first value was a range of addresses. */
const INTERNAL_KEY = "service.beta.kubernetes.io/aws-load-balancer-internal";
const INTERNAL_NAME = /^(dualstack\.)?internal-.*\.elb\./i;

function annotatedScheme({ manifest }: KubeObject): Endpoint["scheme"] {
  // A Gateway hands those in its spec on to its Service.
  const maps = [at(manifest, "metadata", "annotations"), at(manifest, "spec", "infrastructure", "annotations")];
  const schemes = SCHEME_KEYS.flatMap((key) => textsOf(maps, key));
  const scheme = (["internal", "internet-facing"] as const).find((word) => schemes.includes(word));
  return (
    scheme ?? (textsOf(maps, INTERNAL_KEY).some((text) => /^(true|0\.0\.0\.0\/0)$/.test(text)) ? "internal" : undefined)
  );
}

/** A network load balancer's name does not tell, and the Ingresses behind it lack its Service's annotations. */
function internalHostnames({ all }: Cluster): Set<string | undefined> {
  const internal = all.filter((object) => annotatedScheme(object) === "internal");
  return new Set(
    internal.flatMap(({ manifest }) => [
      ...listAt(manifest, "status", "loadBalancer", "ingress").map((entry) => textAt(entry, "hostname")),
      ...textsOf(listAt(manifest, "status", "addresses"), "value"),
    ]),
  );
}

/** Undefined where it cannot be told yet. */
export function schemeOf({ targets, origin }: Targets, { object, cluster }: Reading): Endpoint["scheme"] {
  const annotated = origin === undefined ? annotatedScheme(object) : undefined;
  if (targets.length === 0 || containsUnknown(targets)) return annotated;
  const hostnames = cluster.once("internal hostnames", () => internalHostnames(cluster));
  const isInternal = (target: string): boolean =>
    isPrivateAddress(target) || INTERNAL_NAME.test(target) || hostnames.has(target);
  return annotated === "internal" || targets.every(isInternal) ? "internal" : "internet-facing";
}
