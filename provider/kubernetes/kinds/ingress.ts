// The Ingress, and the kinds that are like it: their spec has the hosts, and their status the address.
import { isKnown, UNKNOWN, type Written } from "../../dns/unknown";
import { at, conditionOf, listAt, writtenAt, writtenIn, writtenList } from "../objects/manifest";
import { faulty, unaccepted, type Targets } from "../read/endpoint";
import {
  annotatedNames,
  annotatedTargets,
  hostsAt,
  kindNamed,
  loadBalancerTargets,
  plainReader,
  qualified,
  statusTargets,
} from "./common";
import type { Host, Kind, Reading } from "./descriptor";

function ingressTargets({ manifest, annotations }: Reading): Targets {
  return annotatedTargets(annotations) ?? loadBalancerTargets(manifest);
}

/** Whether the Ingress passes `ingressClasses`. One whose class is unknown does. */
function hasWantedClass({ manifest, settings }: Reading): boolean {
  const ingressClass =
    writtenAt(manifest, "spec", "ingressClassName") ??
    writtenAt(manifest, "metadata", "annotations", "kubernetes.io/ingress.class");
  return ingressClass === UNKNOWN || (settings.ingressClasses?.includes(ingressClass?.trim() ?? "") ?? true);
}

/** The hosts of an Ingress's rules, and those of its certificates. */
export function ingressNames(manifest: unknown): Record<"rules" | "tls", Written[]> {
  const tls = listAt(manifest, "spec", "tls").flatMap((entry) => writtenList(entry, "hosts"));
  return { rules: writtenIn(listAt(manifest, "spec", "rules"), "host"), tls };
}

function ingressHosts(reading: Reading): Host[] {
  const { stated, all, only } = annotatedNames(reading.annotations, "ingress-hostname-source");
  const { ingressHosts: wanted = "all", tlsHosts } = reading.settings;
  const { rules, tls } = ingressNames(reading.manifest);
  const isWanted = (host: Written): boolean =>
    wanted === "all" || (wanted === "wildcards" && (host === UNKNOWN || /^(\*|\\052)\./.test(host)));
  const implied = [...rules, ...(tlsHosts ? tls : [])].filter((host) => all || (!only && isWanted(host)));
  return hostsAt(stated, implied, ingressTargets(reading));
}

export const INGRESS: Kind = {
  ...kindNamed("Ingress", "networking.k8s.io", "rules", "tls"),
  formerGroup: "extensions",
  isWanted: hasWantedClass,
  hosts: ingressHosts,
  targets: ingressTargets,
};

function routerTargets({ manifest }: Reading): Targets {
  const routers = listAt(manifest, "status", "ingress");
  const having = (...verdicts: Written[]): unknown[] =>
    routers.filter((router) => verdicts.includes(conditionOf(router, "Admitted") ?? ""));
  const admitting = having("True", UNKNOWN);
  const targetsOf = (some: unknown[]): Written[] => writtenIn(some, "routerCanonicalHostname");
  const refusing = having("False");
  if (admitting.length > 0 || refusing.length === 0) return { targets: targetsOf(admitting) };
  return unaccepted(faulty("No router has admitted it. Its status says why."), targetsOf(refusing));
}

const NO_HOST =
  "No router gives it a host, so its name cannot be told, and any record that it has stays. Set `spec.host`.";

function routeHosts({ manifest, annotations, warn }: Reading): Written[] {
  const host = writtenAt(manifest, "spec", "host");
  const isWildcard = at(manifest, "spec", "wildcardPolicy") === "Subdomain";
  if (host !== undefined) return isWildcard && isKnown(host) ? [host, host.replace(/^[^.]*/, "*")] : [host];
  // A Route with only a subdomain gets its host from each router.
  const given = writtenIn(listAt(manifest, "status", "ingress"), "host");
  if (given.length === 0)
    warn({ kind: "unnamed", reason: NO_HOST, note: annotatedNames(annotations).stated.length > 0 });
  return given;
}

export const OPENSHIFT_ROUTE: Kind = {
  ...kindNamed("Route", "route.openshift.io"),
  namingFields: (manifest) => (writtenAt(manifest, "spec", "host") === undefined ? [["status"]] : [["spec", "host"]]),
  ...plainReader(routeHosts, routerTargets),
};

export const HTTP_PROXY: Kind = {
  ...qualified("HTTPProxy", "projectcontour.io", "virtualhost"),
  ...plainReader(({ manifest }) => writtenList(manifest, "spec", "virtualhost", "fqdn"), ingressTargets),
};

function routeGroupTargets({ manifest }: Reading): Targets {
  // The CRD spells the field in lower case, and the programs that use it do not mind case.
  const entries = ["routeGroup", "routegroup"].flatMap((key) => listAt(manifest, "status", "loadBalancer", key));
  return statusTargets(writtenIn(entries, "ip"), writtenIn(entries, "hostname"));
}

export const ROUTE_GROUP: Kind = {
  ...qualified("RouteGroup", "zalando.org", "hosts"),
  ...plainReader(({ manifest }) => writtenList(manifest, "spec", "hosts"), routeGroupTargets),
};
