import { UNKNOWN } from "../../dns/unknown";
import { at, conditionOf, listAt, textAt, textsOf } from "../manifest";
import { faulty, unaccepted, type Answer } from "../endpoint";
import { annotatedAnswer, annotatedNames, hostsOf, type Host, type Reading } from "./descriptor";

export function routeAnswer({ object, annotations }: Reading): Answer {
  const annotated = annotatedAnswer(annotations);
  if (annotated) return annotated;
  const routers = listAt(object.manifest, "status", "ingress");
  const having = (...verdicts: string[]): unknown[] =>
    routers.filter((router) => verdicts.includes(conditionOf(router, "Admitted") ?? ""));
  const admitting = having("True", UNKNOWN);
  const targetsOf = (some: unknown[]): string[] => textsOf(some, "routerCanonicalHostname");
  const refusing = having("False");
  if (admitting.length > 0 || refusing.length === 0) return { targets: targetsOf(admitting) };
  return unaccepted(faulty("No router has admitted it. Its status says why."), targetsOf(refusing));
}

function specHosts(manifest: unknown): string[] {
  const host = textAt(manifest, "spec", "host");
  // A Route with only a subdomain gets its host from each router.
  if (host === undefined) return textsOf(listAt(manifest, "status", "ingress"), "host");
  const isWildcard = host !== UNKNOWN && at(manifest, "spec", "wildcardPolicy") === "Subdomain";
  return isWildcard ? [host, host.replace(/^[^.]*/, "*")] : [host];
}

const NO_HOST = "No router gives it a host, so it has no record, and any that it had is deleted. Set `spec.host`.";

export function routeHosts(reading: Reading): Host[] {
  const { object, annotations, warn } = reading;
  const hosts = hostsOf(annotatedNames(annotations).stated, specHosts(object.manifest), routeAnswer(reading));
  if (hosts.length === 0) warn({ reason: NO_HOST });
  return hosts;
}
