// What the readers of the kinds have in common.
import { addressType } from "../../dns/address";
import { aliasZoneOf } from "../../dns/aws-hosts";
import { containsUnknown, isKnown, UNKNOWN, type OrUnknown, type Written } from "../../dns/unknown";
import { Annotations } from "../annotations/annotations";
import { HOSTNAME_ANNOTATIONS } from "../annotations/keys";
import { parseList, wordOf } from "../annotations/syntax";
import { preferring } from "../lists";
import { Cluster, referenceKey } from "../objects/cluster";
import { listAt, writtenAt, writtenIn } from "../objects/manifest";
import type { Reference } from "../objects/source";
import { faulty, type Targets } from "../read/endpoint";
import type { Host, Kind, Reading } from "./descriptor";

/** Stands for hosts whose names are not known yet. */
export const UNKNOWN_HOST: Host = { hostname: UNKNOWN, stated: true, targets: [] };

export function groupOf(apiVersion: string): string {
  return apiVersion
    .split("/")
    .slice(0, -1)
    .join("/")
    .replace(/^core$/, "");
}

/**
 * What a kind is, before it is told how to be read. Its plural follows the convention of Kubernetes.
 *
 * @param naming The fields of its spec that hostnames and set identifiers come from.
 */
export function kindNamed(name: string, group: string, ...naming: string[]): Kind {
  const singular = name.toLowerCase();
  const plural = `${singular.replace(/s$/, "se").replace(/(?<![aeiou])y$/, "ie")}s`;
  return { id: name, name, group, plural, namingFields: () => naming.map((field) => ["spec", field]) };
}

/** As `kindNamed`, for a kind that goes by its group too. */
export function qualified(name: string, group: string, ...naming: string[]): Kind {
  return { ...kindNamed(name, group, ...naming), id: group === "" ? name : `${name}.${group}` };
}

const listOf = (list: OrUnknown<readonly Written[]>): readonly Written[] => (list === UNKNOWN ? [list] : list);

/** Where `target` says that the object's hosts point, whatever else it says. */
export function annotatedTargets(annotations: Annotations): Targets | undefined {
  const targets = listOf(annotations.option("target", (text) => parseList(text.toLowerCase()).sort()) ?? []);
  return targets.length > 0 ? { targets, origin: "annotation" } : undefined;
}

const NO_ADDRESS = "It has no address of its own. Give it a `target` annotation, or set `defaultTargets`.";

/** For an object that can have no address of its own. */
export function addressless({ settings }: Pick<Reading, "settings">, otherwise?: Targets): Targets {
  const { defaultTargets } = settings;
  const found = defaultTargets ? { targets: listOf(defaultTargets) } : otherwise;
  return { origin: "none", ...(found ?? { wouldBe: [], ...faulty(NO_ADDRESS) }) };
}

/** For what an object refers to, and the cluster does not have. */
export function notFound(reference: Reference, cluster: Cluster, reason: string): Targets {
  return cluster.mayHave(reference) ? { targets: [UNKNOWN] } : faulty(reason, `It names ${referenceKey(reference)}.`);
}

/** In a status, addresses beat hostnames. Both are kept apart by the field that holds them. */
export function statusTargets(addresses: readonly Written[], hostnames: readonly Written[]): Targets {
  if (addresses.length === 0) return { targets: hostnames };
  return { targets: addresses, outranked: hostnames.filter(isKnown).filter(aliasZoneOf) };
}

export function loadBalancerTargets(manifest: unknown): Targets {
  const entries = listAt(manifest, "status", "loadBalancer", "ingress");
  const named = entries.filter((entry) => !writtenAt(entry, "ip"));
  return statusTargets(writtenIn(entries, "ip"), writtenIn(named, "hostname"));
}

/** Gardener's way to say "every host that the spec names". */
function meansAllHosts(name: Written): boolean {
  return isKnown(name) && (name === "*" || name.toLowerCase() === "all");
}

interface AnnotatedNames {
  readonly stated: readonly Written[];
  /** Whether an annotation asks for the spec's hosts. */
  readonly all: boolean;
  /** Whether an annotation leaves the spec's hosts out. */
  readonly only: boolean;
  /** Whether an annotation leaves out all but the spec's hosts. */
  readonly specOnly: boolean;
}

/**
 * What the annotations say about the names of an object that also has hosts in its spec.
 * A malformed `sourceKey` leaves nothing out, so that every record is kept.
 */
export function annotatedNames(annotations: Annotations, sourceKey?: string): AnnotatedNames {
  const from = sourceKey && annotations.option(sourceKey, wordOf("defined-hosts-only", "annotation-only"));
  const names = annotations.list(...HOSTNAME_ANNOTATIONS);
  return {
    stated: from === "defined-hosts-only" ? [] : names.filter((name) => !meansAllHosts(name)),
    all: names.some(meansAllHosts),
    only: from === "annotation-only",
    specOnly: from === "defined-hosts-only",
  };
}

export function hostsAt(stated: readonly Written[], implied: readonly Written[], targets: Targets): Host[] {
  return [
    ...[...new Set(stated)].map((hostname): Host => ({ hostname, stated: true, ...targets })),
    ...[...new Set(implied)].map((hostname): Host => ({ hostname, stated: false, ...targets })),
  ];
}

/** For a kind whose hosts, those in its spec and those in its annotations, all point to its `target` or its own address. */
export function plainReader(
  specHosts: (reading: Reading) => Written[],
  ownTargets: (reading: Reading) => Targets,
): Pick<Kind, "hosts" | "targets"> {
  const targets = (reading: Reading): Targets => annotatedTargets(reading.annotations) ?? ownTargets(reading);
  return {
    targets,
    hosts: (reading) => hostsAt(annotatedNames(reading.annotations).stated, specHosts(reading), targets(reading)),
  };
}

/** Several parents' targets together, or one's: addresses beat hostnames. */
export function preferAddresses(targets: readonly Written[]): Targets {
  return statusTargets(targets.filter(isKnown).filter(addressType), targets);
}

/** The targets of the parents that have any; failing that, their faults. */
export function united(parents: readonly Targets[]): Targets {
  const via = parents.flatMap((parent) => parent.via ?? []);
  const serving = parents.filter((parent) => parent.targets.length > 0);
  const faults = preferring(parents, (parent) => parent.targets.length > 0).flatMap((parent) => parent.faults ?? []);
  const targets = serving.flatMap((parent) => parent.targets);
  if (parents.every((parent) => parent.wouldBe)) {
    return { targets, faults, via, wouldBe: parents.flatMap((parent) => parent.wouldBe ?? []) };
  }
  const all = [...targets, ...serving.flatMap((parent) => parent.outranked ?? [])];
  const isMerged = (serving.length > 1 || all.length > targets.length) && !containsUnknown(targets);
  return { faults, via, ...(isMerged ? preferAddresses(all) : { targets }) };
}

const WAITING = {
  reason:
    "That Gateway has no address for it yet. Once it has, the watcher or the next `pulumi up --refresh` publishes it.",
};

/** As `united`, with a warning for each parent that would add to the targets of the others, and does not. */
export function hostServedBy(parents: readonly Targets[], { warn }: Reading): Targets {
  const all = united(parents);
  if (all.targets.length === 0 || containsUnknown(all.targets)) return all;
  for (const { targets, wouldBe, faults } of parents) {
    if (targets.length > 0 || wouldBe?.every((target) => all.targets.includes(target))) continue;
    const problem = faults?.[0] ?? WAITING;
    // No hostname is named, as it may come from a secret of the parent's.
    warn({ ...problem, kind: "pending", reason: `It goes without one parent's targets. ${problem.reason}` });
  }
  return all;
}
