// What the readers of the kinds have in common.
import { aliasZoneOf } from "../../dns/aws-hosts";
import { isKnown, UNKNOWN, type OrUnknown, type Written } from "../../dns/unknown";
import type { Annotations } from "../annotations/annotations";
import { HOSTNAME_ANNOTATIONS } from "../annotations/keys";
import { parseList, wordOf } from "../annotations/syntax";
import { listAt, writtenAt, writtenIn } from "../objects/manifest";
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

/** For a kind that goes by its group too. */
export function qualified(name: string, group: string): Pick<Kind, "id" | "name" | "group"> {
  return { id: group === "" ? name : `${name}.${group}`, name, group };
}

/** For `namingFields`. */
export function inSpec(...fields: string[]): Kind["namingFields"] {
  return () => fields.map((field) => ["spec", field]);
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

/** In a status, addresses beat hostnames. Both are kept apart by the field that holds them. */
export function statusTargets(addresses: readonly Written[], hostnames: readonly Written[]): Targets {
  if (addresses.length === 0) return { targets: hostnames };
  const outranked = hostnames.filter(isKnown).filter(aliasZoneOf);
  return { targets: addresses, ...(outranked.length > 0 && { outranked }) };
}

export function loadBalancerTargets(manifest: unknown): Targets {
  const entries = listAt(manifest, "status", "loadBalancer", "ingress");
  return statusTargets(
    writtenIn(entries, "ip"),
    writtenIn(
      entries.filter((entry) => !writtenAt(entry, "ip")),
      "hostname",
    ),
  );
}

/** Gardener's way to say "every host that the spec names". */
function meansAllHosts(name: Written): boolean {
  return isKnown(name) && (name === "*" || name.toLowerCase() === "all");
}

export interface AnnotatedNames {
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

export function hostsOf(stated: readonly Written[], implied: readonly Written[], targets: Targets): Host[] {
  return [
    ...[...new Set(stated)].map((hostname): Host => ({ hostname, stated: true, ...targets })),
    ...[...new Set(implied)].map((hostname): Host => ({ hostname, stated: false, ...targets })),
  ];
}

/** For a kind whose hosts, those in its spec and those in its annotations, all have the same targets. */
export function plainReader(
  specHosts: (reading: Reading) => Written[],
  targets: (reading: Reading) => Targets,
): Pick<Kind, "hosts" | "targets"> {
  return {
    targets,
    hosts: (reading) => hostsOf(annotatedNames(reading.annotations).stated, specHosts(reading), targets(reading)),
  };
}
