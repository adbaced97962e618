// From objects to their endpoints.
import { quoted } from "../base/errors";
import { UNKNOWN } from "../dns/unknown";
import { Annotations } from "./annotations/annotations";
import { readOptions } from "./annotations/options";
import type { Cluster } from "./cluster";
import type { Endpoint, RecordOptions } from "./endpoint";
import type { Host, Reading } from "./kinds/descriptor";
import { isMap, textAt } from "./manifest";
import { isNearMiss } from "./near-miss";
import { isFilteredOut } from "./placement";
import type { Settings } from "./settings";
import type { KubeObject } from "./source";
import type { Warning } from "./warning";

export interface Read {
  readonly endpoints: readonly Endpoint[];
  readonly warnings: readonly Warning[];
}

const OUR_CONTROLLER = "dns-controller";

function startReading(object: KubeObject, cluster: Cluster, settings: Settings, warnings: Warning[]): Reading {
  const warn: Reading["warn"] = (warning) => void warnings.push({ ...warning, sources: [object] });
  return { object, annotations: Annotations.of(object.manifest), cluster, settings, warn };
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

function endpointOf({ object: source, annotations }: Reading, host: Host, options: RecordOptions): Endpoint {
  const { hostname, stated, type, via, faults = [] } = host;
  // An annotation that cannot be seen yet may be a target.
  if (annotations.unknown) return { source, hostname, stated, type, via, options, targets: [UNKNOWN] };
  return { ...host, source, options, faults: [...faults, ...annotations.faults] };
}

function endpointsOf(reading: Reading): Endpoint[] {
  const { object, annotations, settings, warn } = reading;
  const { hosts: readHosts, isWanted, isRecord } = object.kind;
  if (readHosts === undefined || isWanted?.(reading) === false || !isForOurController(reading)) return [];
  const hosts = readHosts(reading);
  const common = isRecord ? {} : readOptions(annotations, settings);
  for (const problem of annotations.unsupported()) warn({ kind: "ignored", ...problem });
  if (annotations.unknown && !isRecord) hosts.push({ hostname: UNKNOWN, stated: true, targets: [] });

  // Where set identifiers disagree, either may be that of the record, so each is kept.
  const identifiers = isRecord ? [] : annotations.texts("set-identifier");
  return hosts.flatMap(({ options = common, ...host }) =>
    [...new Set([options.setIdentifier, ...identifiers])].map((setIdentifier) =>
      endpointOf(reading, host, { ...options, setIdentifier }),
    ),
  );
}

export function readObject(object: KubeObject, cluster: Cluster, settings: Settings): Read {
  const isOurs = ({ hostname }: { hostname?: string }): boolean => !isFilteredOut(hostname ?? UNKNOWN, settings);
  const warnings: Warning[] = [];
  const endpoints = endpointsOf(startReading(object, cluster, settings, warnings));
  // An object whose hosts `domains` all leaves out is another tool's, and so are its annotations.
  const isForeign = warnings.length > 0 && endpoints.length > 0 && !endpoints.some(isOurs);
  return {
    endpoints,
    warnings: warnings.filter((warning) => (warning.hostname === undefined ? !isForeign : isOurs(warning))),
  };
}

/** What the `source` of a stated hostname gives it. Its record was named without the source, by `routing` alone. */
export function readStated(hostname: string, object: KubeObject, cluster: Cluster, settings: Settings): Read {
  const warnings: Warning[] = [];
  const reading = startReading(object, cluster, settings, warnings);
  const host = { hostname, stated: true, targets: [], ...object.kind.targets?.(reading) };
  const options = readOptions(reading.annotations, settings);
  const setIdentifier = textAt(settings.routing, "setIdentifier");
  if (options.setIdentifier !== setIdentifier && options.setIdentifier !== UNKNOWN) {
    const reason = "With `hostnames`, the set identifier comes only from `routing`. State it there.";
    reading.warn({ kind: "ignored", reason });
  }
  const routing = isMap(options.routing) ? { ...options.routing, setIdentifier } : options.routing;
  const stated = { ...options, setIdentifier, routing: setIdentifier === undefined ? undefined : routing };
  return { endpoints: [endpointOf(reading, host, stated)], warnings };
}
