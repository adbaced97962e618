import { UNKNOWN } from "../../dns/unknown";
import { listAt, textAt, textsOf } from "../manifest";
import type { Answer } from "../endpoint";
import { annotatedAnswer, annotatedNames, hostsOf, loadBalancerAnswer, type Host, type Reading } from "./descriptor";

export function ingressAnswer({ object, annotations }: Reading): Answer {
  return annotatedAnswer(annotations) ?? loadBalancerAnswer(object.manifest);
}

/** Whether the Ingress passes `ingressClasses`. One whose class is unknown does. */
export function hasWantedClass({ object: { manifest }, settings }: Reading): boolean {
  const ingressClass =
    textAt(manifest, "spec", "ingressClassName") ??
    textAt(manifest, "metadata", "annotations", "kubernetes.io/ingress.class");
  return ingressClass === UNKNOWN || (settings.ingressClasses?.includes(ingressClass?.trim() ?? "") ?? true);
}

function specHosts({ object: { manifest }, settings }: Reading): string[] {
  const tls = settings.tlsHosts ? listAt(manifest, "spec", "tls").flatMap((entry) => listAt(entry, "hosts")) : [];
  return [...textsOf(listAt(manifest, "spec", "rules"), "host"), ...textsOf(tls)];
}

export function ingressHosts(reading: Reading): Host[] {
  const { stated, all, only } = annotatedNames(reading.annotations, "ingress-hostname-source");
  const { ingressHosts: wanted = "all" } = reading.settings;
  const isWanted = (host: string): boolean =>
    wanted === "all" || (wanted === "wildcards" && (host === UNKNOWN || /^(\*|\\052)\./.test(host)));
  const implied = specHosts(reading).filter((host) => all || (!only && isWanted(host)));
  return hostsOf(stated, implied, ingressAnswer(reading));
}
