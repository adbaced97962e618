import { UNKNOWN, type Written } from "../../dns/unknown";
import { listAt, writtenAt, writtenIn } from "../objects/manifest";
import type { Targets } from "../read/endpoint";
import { annotatedNames, annotatedTargets, hostsOf, inSpec, loadBalancerTargets } from "./common";
import type { Host, Kind, Reading } from "./descriptor";

function ingressTargets({ object, annotations }: Reading): Targets {
  return annotatedTargets(annotations) ?? loadBalancerTargets(object.manifest);
}

/** Whether the Ingress passes `ingressClasses`. One whose class is unknown does. */
function hasWantedClass({ object: { manifest }, settings }: Reading): boolean {
  const ingressClass =
    writtenAt(manifest, "spec", "ingressClassName") ??
    writtenAt(manifest, "metadata", "annotations", "kubernetes.io/ingress.class");
  return ingressClass === UNKNOWN || (settings.ingressClasses?.includes(ingressClass?.trim() ?? "") ?? true);
}

function specHosts({ object: { manifest }, settings }: Reading): Written[] {
  const tls = settings.tlsHosts ? listAt(manifest, "spec", "tls").flatMap((entry) => listAt(entry, "hosts")) : [];
  return [...writtenIn(listAt(manifest, "spec", "rules"), "host"), ...writtenIn(tls)];
}

function ingressHosts(reading: Reading): Host[] {
  const { stated, all, only } = annotatedNames(reading.annotations, "ingress-hostname-source");
  const { ingressHosts: wanted = "all" } = reading.settings;
  const isWanted = (host: Written): boolean =>
    wanted === "all" || (wanted === "wildcards" && (host === UNKNOWN || /^(\*|\\052)\./.test(host)));
  const implied = specHosts(reading).filter((host) => all || (!only && isWanted(host)));
  return hostsOf(stated, implied, ingressTargets(reading));
}

export const INGRESS: Kind = {
  id: "Ingress",
  name: "Ingress",
  group: "networking.k8s.io",
  formerGroup: "extensions",
  plural: "ingresses",
  namingFields: inSpec("rules", "tls"),
  isWanted: hasWantedClass,
  hosts: ingressHosts,
  targets: ingressTargets,
};
