// HTTPRoute, GRPCRoute, TLSRoute, TCPRoute and UDPRoute. The specs decide the hostnames, so that a first preview has
// them; the statuses decide only whether they get targets.
import { containsUnknown, UNKNOWN } from "../../dns/unknown";
import { objectKey, referenceKey, type Reference } from "../cluster";
import { at, conditionOf, listAt, namespaceOf, textAt, textsOf } from "../manifest";
import type { Problem } from "../warning";
import type { KubeObject } from "../source";
import { faulty, unaccepted, type Targets } from "../endpoint";
import { GATEWAY, gatewayTargets, preferAddresses } from "./gateway";
import { intersection, listenersFor } from "./gateway-listener";
import { annotatedNames, inSpec } from "./common";
import type { Host, Kind, Reading } from "./descriptor";

interface Parent {
  readonly answer: Targets;
  /** The hostnames of the listeners that take the route. One that takes any hostname has undefined. */
  readonly listenerHosts: readonly (string | undefined)[];
}

function isGateway(ref: unknown): boolean {
  const is = (field: string, usual: string): boolean => [usual, UNKNOWN].includes(textAt(ref, field) ?? usual);
  return is("kind", "Gateway") && is("group", GATEWAY.group);
}

/** A mesh route's parent is a Service, or a kind of the mesh's own, which is nothing to publish. */
function gatewayRefs({ manifest }: KubeObject): unknown[] {
  return listAt(manifest, "spec", "parentRefs").filter((ref) => {
    const [kind, group] = [textAt(ref, "kind") ?? "Gateway", textAt(ref, "group") ?? GATEWAY.group];
    return kind !== "Service" && (isGateway(ref) || kind === "Gateway" || group.startsWith("gateway.networking."));
  });
}

function referenceOf(ref: unknown, route: KubeObject): Reference {
  const namespace = textAt(ref, "namespace") ?? namespaceOf(route.manifest);
  return { kind: GATEWAY.id, namespace, name: textAt(ref, "name") };
}

/** The Gateways that a route names. */
function parentsOf(route: KubeObject): Reference[] {
  return gatewayRefs(route)
    .filter(isGateway)
    .map((ref) => referenceOf(ref, route));
}

function acceptance(route: KubeObject, ref: unknown): string | undefined {
  const key = (parentRef: unknown): string => referenceKey(referenceOf(parentRef, route));
  const agrees = (reported: unknown, field: string): boolean =>
    at(reported, field) === undefined || at(ref, field) === undefined || at(reported, field) === at(ref, field);
  const isAboutRef = (reported: unknown): boolean =>
    reported === UNKNOWN || (key(reported) === key(ref) && agrees(reported, "sectionName") && agrees(reported, "port"));
  const verdicts = listAt(route.manifest, "status", "parents")
    .filter((entry) => isAboutRef(at(entry, "parentRef")))
    .map((entry) => conditionOf(entry, "Accepted"));
  return ["True", UNKNOWN, "False"].find((verdict) => verdicts.includes(verdict));
}

function attachedTargets(route: KubeObject, ref: unknown, gateway: KubeObject, served: Targets): Targets {
  const accepted = acceptance(route, ref);
  if (accepted === "True") return served;
  if (accepted === UNKNOWN) return { targets: [UNKNOWN] };
  const refusal = faulty(`${gateway.label} has not accepted it. Its status says why.`);
  return unaccepted(accepted === "False" ? refusal : { targets: [] }, served.targets);
}

function hasUnnamedGateway({ cluster }: Reading): boolean {
  return cluster.once("unnamed Gateway", () =>
    cluster.objects.some((object) => object.kind === GATEWAY && objectKey(object).includes(UNKNOWN)),
  );
}

/** With nothing to narrow them, the route's own hostnames stand, so that their records are kept. */
function detached(answer: Targets): Parent {
  return { answer, listenerHosts: [undefined] };
}

function parentOf(reading: Reading, ref: unknown): Parent {
  const { object, cluster } = reading;
  if (!isGateway(ref)) {
    return detached(faulty("Its parent is not a Gateway. Check its kind and group, or pass `{ source, hostnames }`."));
  }
  const reference = referenceOf(ref, object);
  const gateway = containsUnknown(reference) ? undefined : cluster.find(reference);
  if (gateway === undefined) {
    if (cluster.incomplete || containsUnknown(reference) || hasUnnamedGateway(reading))
      return { answer: { targets: [UNKNOWN] }, listenerHosts: [UNKNOWN] };
    const detail = `It names ${referenceKey(reference)}.`;
    return detached(
      faulty("Its Gateway was not found. Check `parentRefs`, and pass the Gateway in `objects`.", detail),
    );
  }
  const served = cluster.once(referenceKey(reference), () => gatewayTargets(gateway.manifest));
  const listeners = listenersFor(object, ref, gateway, cluster);
  if (listeners.length === 0) {
    const answer = faulty(`No listener of ${gateway.label} takes it. Check \`parentRefs\` and \`allowedRoutes\`.`);
    // Any of the listeners may have taken it before, and given it a hostname.
    const former = textsOf(listAt(gateway.manifest, "spec", "listeners"), "hostname");
    return { answer: { ...unaccepted(answer, served.targets), via: [gateway] }, listenerHosts: [undefined, ...former] };
  }
  return {
    answer: { ...attachedTargets(object, ref, gateway, served), via: [gateway] },
    listenerHosts: listeners.map((listener) => textAt(listener, "hostname")),
  };
}

/** The targets of the parents that have any; failing that, their faults. */
function united(answers: readonly Targets[]): Targets {
  const via = answers.flatMap((answer) => answer.via ?? []);
  const serving = answers.filter((answer) => answer.targets.length > 0);
  const faults = (serving.length > 0 ? serving : answers).flatMap((answer) => answer.faults ?? []);
  const targets = serving.flatMap((answer) => answer.targets);
  if (answers.every((answer) => answer.wouldBe)) {
    return { targets, faults, via, wouldBe: answers.flatMap((answer) => answer.wouldBe ?? []) };
  }
  return { ...(serving.length > 1 && !containsUnknown(targets) ? preferAddresses(targets) : { targets }), faults, via };
}

/** Why the parents that would add to the `targets` of the others do not. */
function absences(answers: readonly Targets[], { targets }: Targets): Problem[] {
  if (targets.length === 0 || containsUnknown(targets)) return [];
  const waiting = { reason: "That Gateway has no address for it yet. Run `pulumi up --refresh` once it has." };
  return answers
    .filter((answer) => answer.targets.length === 0 && !answer.wouldBe?.every((target) => targets.includes(target)))
    .map(({ faults }): Problem => faults?.[0] ?? waiting)
    .map(({ reason, detail }) => ({ reason: `It goes without one parent's targets. ${reason}`, detail }));
}

const NO_OWN_HOSTS = "With no hostnames of its own it has no records, and any that it had are deleted.";

function gatewayRouteHosts(reading: Reading): Host[] {
  const { object, annotations, warn } = reading;
  const { stated, only, specOnly } = annotatedNames(annotations, "gateway-hostname-source");
  const parents = gatewayRefs(object).map((ref) => parentOf(reading, ref));
  if (listAt(object.manifest, "spec", "parentRefs").length === 0) {
    parents.push(detached(faulty("It has no `parentRefs`. Attach it to a Gateway.")));
  }
  const written = textsOf(listAt(object.manifest, "spec", "hostnames"));
  const implied = only ? [] : written.length > 0 || specOnly ? written : [undefined];

  const hostsFor = (wanted: string | undefined, isStated: boolean): Host[] => {
    const answers = new Map<string, Set<Targets>>();
    for (const { answer, listenerHosts } of parents) {
      for (const hostname of listenerHosts.flatMap((listenerHost) => intersection(wanted, listenerHost) ?? [])) {
        answers.set(hostname, (answers.get(hostname) ?? new Set<Targets>()).add(answer));
      }
    }
    if (answers.size === 0 && parents.length > 0 && wanted !== undefined) {
      warn({
        kind: "invalid",
        hostname: wanted,
        skipped: true,
        reason: "It matches no listener's hostname. Correct it, or add a listener.",
      });
    }
    if (answers.size === 0 && wanted === undefined) {
      for (const { reason, detail } of parents.flatMap(({ answer }) => answer.faults ?? []))
        warn({ kind: "unnamed", reason: `${reason} ${NO_OWN_HOSTS}`, detail });
    }
    return [...answers].map(([hostname, found]) => {
      const answer = united([...found]);
      // No hostname is named, as it may come from a secret of the Gateway's.
      for (const problem of absences([...found], answer)) warn({ kind: "pending", ...problem });
      return { ...answer, hostname, stated: isStated };
    });
  };
  return [...stated.flatMap((name) => hostsFor(name, true)), ...implied.flatMap((name) => hostsFor(name, false))];
}

export const GATEWAY_ROUTES = ["HTTPRoute", "GRPCRoute", "TLSRoute", "TCPRoute", "UDPRoute"].map((name): Kind => ({
  id: name,
  name,
  group: GATEWAY.group,
  plural: `${name.toLowerCase()}s`,
  namingFields: inSpec("hostnames"),
  needs: parentsOf,
  hosts: gatewayRouteHosts,
}));
