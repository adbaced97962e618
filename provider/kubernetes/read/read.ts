// From objects to their endpoints.
import { messageOf, quoted, UserError } from "../../base/errors";
import { isKnown, UNKNOWN, type Written } from "../../dns/unknown";
import { Annotations } from "../annotations/annotations";
import { isNearMiss } from "../annotations/keys";
import { readOptions } from "../annotations/options";
import { reachOf } from "../decide/scheme";
import { UNKNOWN_HOST } from "../kinds/common";
import type { Host, Kind, Reading } from "../kinds/descriptor";
import { allHold } from "../lists";
import { Cluster } from "../objects/cluster";
import { at, isMap, writtenAt } from "../objects/manifest";
import { excessAsked, excessWritten } from "../objects/outside";
import { selects } from "../objects/selector";
import type { KubeObject } from "../objects/source";
import type { Settings } from "../settings";
import type { Warning } from "../warning";
import type { Endpoint, RecordOptions } from "./endpoint";
import { hostFilter, mappedHosts, recordName } from "./filters";

export interface Read {
  readonly endpoints: readonly Endpoint[];
  readonly warnings: readonly Warning[];
  /** Whether some of its names cannot be told, although no endpoint shows it. */
  readonly isUnnamed?: boolean;
}

const OUR_CONTROLLER = "dns-controller";
/** Each is repeated for every name of the object. */
const MOST_FAULTS = 5;

function startReading(object: KubeObject, kind: Kind, cluster: Cluster, settings: Settings): [Reading, Warning[]] {
  const { manifest } = object;
  const warnings: Warning[] = [];
  const warn: Reading["warn"] = ({ hostname, ...warning }, via = []) =>
    void warnings.push({ ...warning, hostname: isKnown(hostname) ? hostname : undefined, sources: [object, ...via] });
  return [{ object, kind, manifest, annotations: Annotations.of(manifest), cluster, settings, warn }, warnings];
}

function isForOurController({ annotations }: Reading): boolean {
  const controller = annotations.option("controller", (text) => text.toLowerCase()) ?? OUR_CONTROLLER;
  if (controller === UNKNOWN) return true;
  if (!isNearMiss(controller, OUR_CONTROLLER)) return controller === OUR_CONTROLLER;
  annotations.faults.push({
    reason: `The \`controller\` annotation looks mistyped. Write "${OUR_CONTROLLER}", or another controller's name.`,
    detail: `Found ${quoted(controller)}.`,
  });
  return true;
}

function saidBy({ kind, annotations }: Reading, { origin }: Host, options: RecordOptions): Endpoint["says"] {
  if (kind.isRecord || annotations.faults.length > 0 || options.paused) return undefined;
  if (options.annotated === "routing" || (origin === "annotation" && annotations.has("target")))
    return "target or routing";
  return options.annotated ?? "nothing";
}

function endpointOf(reading: Reading, host: Host, options: RecordOptions): Endpoint {
  const { object: source, annotations } = reading;
  const { hostname, stated, type, via, faults = [] } = host;
  // An annotation that cannot be seen yet may be a target.
  if (annotations.unknown) return { source, hostname, stated, type, via, options, targets: [UNKNOWN] };
  const reach = type === undefined ? reachOf(host, source, reading.cluster) : undefined;
  // A record CRD's targets are in its spec, and so are meant as they are.
  const meant = reading.kind.isRecord && { isMeantInternal: true, doubt: undefined };
  const all = [...faults.slice(0, MOST_FAULTS), ...annotations.faults.slice(0, MOST_FAULTS)];
  return { source, says: saidBy(reading, host, options), ...host, ...reach, ...meant, options, faults: all };
}

/** Undefined while that is unknown. */
function isForUs(reading: Reading): boolean | undefined {
  const { manifest, kind, settings } = reading;
  const { annotationFilter } = settings;
  return allHold([
    annotationFilter && !kind.amend ? selects(annotationFilter, at(manifest, "metadata", "annotations")) : true,
    kind.isWanted ? kind.isWanted(reading) : true,
    settings.anyController ?? isForOurController(reading),
  ]);
}

function endpointsOf(reading: Reading, hosts: readonly Host[]): Endpoint[] {
  const { kind, annotations, settings, warn } = reading;
  const { isRecord } = kind;
  const common = isRecord ? {} : readOptions(annotations, settings);
  for (const problem of annotations.unsupported()) warn({ kind: "ignored", ...problem });
  // Where set identifiers disagree, either may be that of the record, so each is kept.
  const identifiers = isRecord ? [] : annotations.texts("set-identifier");
  const excess = reading.object.discovered && excessAsked(hosts, new Set(identifiers).size || 1);
  if (excess) throw new UserError(excess);
  return hosts.flatMap((host) => {
    const { options = common } = host;
    return [...new Set<Written | undefined>([options.setIdentifier, ...identifiers])].map((setIdentifier) =>
      endpointOf(reading, host, { ...options, setIdentifier }),
    );
  });
}

function readWhole(object: KubeObject, kind: Kind, cluster: Cluster, settings: Settings): Read {
  const [reading, warnings] = startReading(object, kind, cluster, settings);
  const isOurs = isForUs(reading);
  if (!isOurs) return { endpoints: isOurs === false ? [] : [endpointOf(reading, UNKNOWN_HOST, {})], warnings };

  const excess = object.discovered && excessWritten(object);
  if (excess) throw new UserError(excess);
  const found = kind.hosts?.(reading) ?? [];
  if (reading.annotations.unknown && !kind.isRecord) found.push(UNKNOWN_HOST);
  const mapped = mappedHosts(reading, found);
  const passes = hostFilter(reading, mapped);
  const hosts = mapped.flatMap((host) => {
    const verdict = passes(host.hostname);
    if (verdict === undefined) return UNKNOWN_HOST;
    return verdict ? host : [];
  });
  const endpoints = endpointsOf(reading, hosts);

  // An object whose hosts are all left out is another tool's, and so are its annotations.
  const isForeign = hosts.length === 0 && found.length + mapped.length > 0;
  const concernsUs = ({ kind, hostname }: Warning): boolean =>
    kind === "filtered" || (hostname === undefined ? !isForeign || kind === "unnamed" : passes(hostname) !== false);
  // Asking `filter` about a warning's host may add a warning of its own.
  warnings.forEach(concernsUs);
  const lost = [...(hosts.length < mapped.length ? mapped : []), ...warnings].flatMap(({ hostname }) => hostname ?? []);
  const hasMalformed = lost.some((hostname) => hostname !== UNKNOWN && recordName(hostname).problem);
  const isUnnamed = hasMalformed || warnings.some(({ kind }) => kind === "unnamed");
  return { endpoints, warnings: warnings.filter(concernsUs), isUnnamed };
}

/** Whatever goes wrong with a discovered object, even in one of the program's functions, is that object's alone. */
export function readObject(object: KubeObject, kind: Kind, cluster: Cluster, settings: Settings): Read {
  try {
    return readWhole(object, kind, cluster, settings);
  } catch (error) {
    if (!object.discovered) throw error;
    const problem = { reason: "It is not read, so its records stay as they are.", detail: messageOf(error) };
    const warning: Warning = { ...problem, kind: "unnamed", sources: [object], skipped: true };
    return { endpoints: [], warnings: [warning], isUnnamed: true };
  }
}

/** What the `source` of a stated hostname gives it. Its record was named without the source, by `routing` alone. */
export function readStated(
  hostname: Written,
  object: KubeObject,
  kind: Kind,
  cluster: Cluster,
  settings: Settings,
): Read {
  const [reading, warnings] = startReading(object, kind, cluster, settings);
  const host: Host = { hostname, stated: true, targets: [], ...kind.targets?.(reading) };
  const options = readOptions(reading.annotations, settings);
  const setIdentifier = writtenAt(settings.routing, "setIdentifier");
  if (options.setIdentifier !== setIdentifier && options.setIdentifier !== UNKNOWN) {
    const reason = "With `hostnames`, the set identifier comes only from `routing`. State it there.";
    reading.warn({ kind: "ignored", reason });
  }
  if (options.setIdentifier === undefined && options.routing !== undefined) {
    const reason = "Its routing or health check has no effect without a set identifier. State one in `routing`.";
    reading.warn({ kind: "ignored", reason, note: true });
  }
  const identified = isMap(options.routing) ? { ...options.routing, setIdentifier } : options.routing;
  const routing = setIdentifier === undefined ? undefined : identified;
  return { endpoints: [endpointOf(reading, host, { ...options, setIdentifier, routing })], warnings };
}
