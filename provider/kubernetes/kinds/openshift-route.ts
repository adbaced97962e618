import { UNKNOWN, type Written } from "../../dns/unknown";
import { at, conditionOf, listAt, writtenAt, writtenIn } from "../objects/manifest";
import { faulty, unaccepted, type Targets } from "../read/endpoint";
import { annotatedNames, annotatedTargets, hostsOf } from "./common";
import type { Host, Kind, Reading } from "./descriptor";

function routeTargets({ object, annotations }: Reading): Targets {
  const annotated = annotatedTargets(annotations);
  if (annotated) return annotated;
  const routers = listAt(object.manifest, "status", "ingress");
  const having = (...verdicts: Written[]): unknown[] =>
    routers.filter((router) => verdicts.includes(conditionOf(router, "Admitted") ?? ""));
  const admitting = having("True", UNKNOWN);
  const targetsOf = (some: unknown[]): Written[] => writtenIn(some, "routerCanonicalHostname");
  const refusing = having("False");
  if (admitting.length > 0 || refusing.length === 0) return { targets: targetsOf(admitting) };
  return unaccepted(faulty("No router has admitted it. Its status says why."), targetsOf(refusing));
}

function specHosts(manifest: unknown): Written[] {
  const host = writtenAt(manifest, "spec", "host");
  // A Route with only a subdomain gets its host from each router.
  if (host === undefined) return writtenIn(listAt(manifest, "status", "ingress"), "host");
  const isWildcard = host !== UNKNOWN && at(manifest, "spec", "wildcardPolicy") === "Subdomain";
  return isWildcard ? [host, host.replace(/^[^.]*/, "*")] : [host];
}

const NO_HOST =
  "No router gives it a host, so its name cannot be told, and any record that it has stays. Set `spec.host`.";

function routeHosts(reading: Reading): Host[] {
  const { object, annotations, warn } = reading;
  const [{ stated }, implied] = [annotatedNames(annotations), specHosts(object.manifest)];
  if (implied.length === 0) warn({ kind: "unnamed", reason: NO_HOST, note: stated.length > 0 });
  return hostsOf(stated, implied, routeTargets(reading));
}

export const OPENSHIFT_ROUTE: Kind = {
  id: "Route",
  name: "Route",
  group: "route.openshift.io",
  plural: "routes",
  namingFields: (manifest) => (writtenAt(manifest, "spec", "host") === undefined ? [["status"]] : [["spec", "host"]]),
  hosts: routeHosts,
  targets: routeTargets,
};
