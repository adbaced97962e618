// From objects to their endpoints.
import { quoted } from "../base/errors";
import { UNKNOWN } from "../dns/unknown";
import { Annotations } from "./annotations/annotations";
import { readOptions } from "./annotations/options";
import type { Cluster } from "./cluster";
import type { Endpoint, RecordOptions } from "./endpoint";
import { hostFilter, mappedHosts } from "./filters";
import { UNKNOWN_HOST } from "./kinds/common";
import type { Host, Kind, Reading } from "./kinds/descriptor";
import { at, isMap, textAt } from "./manifest";
import { isNearMiss } from "./near-miss";
import { schemeOf } from "./scheme";
import { selects } from "./selector";
import type { Settings } from "./settings";
import type { KubeObject } from "./source";
import type { Warning } from "./warning";

export interface Read {
  readonly endpoints: readonly Endpoint[];
  readonly warnings: readonly Warning[];
}

const OUR_CONTROLLER = "dns-controller";

function startReading(
  object: KubeObject,
  kind: Kind,
  cluster: Cluster,
  settings: Settings,
  warnings: Warning[],
): Reading {
  const warn: Reading["warn"] = (warning, via = []) => void warnings.push({ ...warning, sources: [object, ...via] });
  return { object, kind, annotations: Annotations.of(object.manifest), cluster, settings, warn };
}

function isForOurController({ annotations }: Reading): boolean {
  const controller = annotations.option("controller", (text) => text.toLowerCase()) ?? OUR_CONTROLLER;
  if (!isNearMiss(controller, OUR_CONTROLLER)) return controller === OUR_CONTROLLER || controller === UNKNOWN;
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
  const [scheme, says] = [type === undefined ? schemeOf(host, reading) : undefined, saidBy(reading, host, options)];
  return { source, scheme, says, ...host, options, faults: [...faults, ...annotations.faults] };
}

/** Undefined while that is unknown. */
function isForUs(reading: Reading): boolean | undefined {
  const { object, kind, settings } = reading;
  const { annotationFilter } = settings;
  const verdicts = [
    annotationFilter && !kind.amend ? selects(annotationFilter, at(object.manifest, "metadata", "annotations")) : true,
    kind.isWanted ? kind.isWanted(reading) : true,
    isForOurController(reading),
  ];
  return verdicts.includes(false) ? false : verdicts.includes(undefined) ? undefined : true;
}

function endpointsOf(reading: Reading, hosts: readonly Host[]): Endpoint[] {
  const { kind, annotations, settings, warn } = reading;
  const { isRecord } = kind;
  const common = isRecord ? {} : readOptions(annotations, settings);
  for (const problem of annotations.unsupported()) warn({ kind: "ignored", ...problem });
  // Where set identifiers disagree, either may be that of the record, so each is kept.
  const identifiers = isRecord ? [] : annotations.texts("set-identifier");
  return hosts.flatMap((host) => {
    const { options = common } = host;
    return [...new Set([options.setIdentifier, ...identifiers])].map((setIdentifier) =>
      endpointOf(reading, host, { ...options, setIdentifier }),
    );
  });
}

export function readObject(object: KubeObject, kind: Kind, cluster: Cluster, settings: Settings): Read {
  const warnings: Warning[] = [];
  const reading = startReading(object, kind, cluster, settings, warnings);
  const isOurs = isForUs(reading);
  if (!isOurs) return { endpoints: isOurs === false ? [] : [endpointOf(reading, UNKNOWN_HOST, {})], warnings };

  const found = kind.hosts?.(reading) ?? [];
  if (reading.annotations.unknown && !kind.isRecord) found.push(UNKNOWN_HOST);
  const mapped = mappedHosts(reading, found);
  const passes = hostFilter(reading, mapped);
  const hosts = mapped.flatMap((host) => {
    const verdict = passes(host.hostname);
    return verdict === undefined ? [UNKNOWN_HOST] : verdict ? [host] : [];
  });
  const endpoints = endpointsOf(reading, hosts);

  // An object whose hosts are all left out is another tool's, and so are its annotations.
  const isForeign = hosts.length === 0 && found.length + mapped.length > 0;
  const concernsUs = ({ kind, hostname }: Warning): boolean =>
    kind === "filtered" || (hostname === undefined ? !isForeign || kind === "unnamed" : passes(hostname) !== false);
  // Asking `filter` about a warning's host may add a warning of its own.
  warnings.forEach(concernsUs);
  return { endpoints, warnings: warnings.filter(concernsUs) };
}

/** What the `source` of a stated hostname gives it. Its record was named without the source, by `routing` alone. */
export function readStated(
  hostname: string,
  object: KubeObject,
  kind: Kind,
  cluster: Cluster,
  settings: Settings,
): Read {
  const warnings: Warning[] = [];
  const reading = startReading(object, kind, cluster, settings, warnings);
  const host = { hostname, stated: true, targets: [], ...kind.targets?.(reading) };
  const options = readOptions(reading.annotations, settings);
  const setIdentifier = textAt(settings.routing, "setIdentifier");
  if (options.setIdentifier !== setIdentifier && options.setIdentifier !== UNKNOWN) {
    const reason = "With `hostnames`, the set identifier comes only from `routing`. State it there.";
    reading.warn({ kind: "ignored", reason });
  }
  if (options.setIdentifier === undefined && options.routing !== undefined) {
    const reason = "Its routing or health check has no effect without a set identifier. State one in `routing`.";
    reading.warn({ kind: "ignored", reason, note: true });
  }
  const routing = isMap(options.routing) ? { ...options.routing, setIdentifier } : options.routing;
  const stated = { ...options, setIdentifier, routing: setIdentifier === undefined ? undefined : routing };
  return { endpoints: [endpointOf(reading, host, stated)], warnings };
}
