// From objects to what each of them wants.
import { quoted } from "../base/errors";
import { UNKNOWN } from "../dns/unknown";
import { Annotations } from "./annotations/annotations";
import { readOptions } from "./annotations/options";
import type { Kind } from "./kinds/index";
import type { Cluster } from "./cluster";
import { dnsEndpointHosts } from "./kinds/dns-endpoint";
import { dnsEntryHosts } from "./kinds/dns-entry";
import { dnsRecordHosts } from "./kinds/dns-record";
import { gatewayAnswer, gatewayHosts } from "./kinds/gateway";
import { gatewayRouteHosts } from "./kinds/gateway-route";
import { hasWantedClass, ingressAnswer, ingressHosts } from "./kinds/ingress";
import { routeAnswer, routeHosts } from "./kinds/openshift-route";
import type { Host, Reading } from "./kinds/descriptor";
import { serviceAnswer, serviceHosts } from "./kinds/service";
import { isMap, textAt } from "./manifest";
import { isNearMiss } from "./near-miss";
import type { Notice } from "./warning";
import { isFilteredOut } from "./placement";
import type { KubeObject } from "./source";
import type { Answer, Content, Options, Settings, Wish } from "./endpoint";

const HOSTS: Partial<Record<Kind, (reading: Reading) => Host[]>> = {
  Service: serviceHosts,
  Ingress: ingressHosts,
  Gateway: gatewayHosts,
  HTTPRoute: gatewayRouteHosts,
  GRPCRoute: gatewayRouteHosts,
  TLSRoute: gatewayRouteHosts,
  TCPRoute: gatewayRouteHosts,
  UDPRoute: gatewayRouteHosts,
  Route: routeHosts,
  DNSEndpoint: dnsEndpointHosts,
  DNSEntry: dnsEntryHosts,
  DNSRecord: dnsRecordHosts,
};

/** The kinds that have an address of their own, and so can be the `source` of stated hostnames. */
export const ANSWERS: Partial<Record<Kind, (reading: Reading) => Answer>> = {
  Service: serviceAnswer,
  Ingress: ingressAnswer,
  Gateway: ({ object }) => gatewayAnswer(object.manifest),
  Route: routeAnswer,
};

const OUR_CONTROLLER = "dns-controller";

function startReading(object: KubeObject, cluster: Cluster, settings: Settings, notices: Notice[]): Reading {
  const warn = (notice: Omit<Notice, "sources">): void => void notices.push({ ...notice, sources: [object] });
  return { object, annotations: Annotations.of(object.manifest), cluster, settings, warn };
}

function isForUs(reading: Reading): boolean {
  if (reading.object.kind === "Ingress" && !hasWantedClass(reading)) return false;
  const { annotations } = reading;
  const controller = annotations.option("controller", (text) => text.toLowerCase()) ?? OUR_CONTROLLER;
  if (!isNearMiss(controller, OUR_CONTROLLER)) return controller === OUR_CONTROLLER || controller === UNKNOWN;
  annotations.faults.push({
    reason: `The \`controller\` annotation looks mistyped. Write "${OUR_CONTROLLER}", or another controller's name.`,
    detail: `Found ${quoted(controller)}.`,
  });
  return true;
}

function contentOf({ object, annotations }: Reading, answer: Answer, options: Options): Content {
  // An annotation that cannot be seen yet may be a target.
  if (annotations.unknown) return { source: object, options, targets: [UNKNOWN], via: answer.via };
  return { ...answer, source: object, options, faults: [...(answer.faults ?? []), ...annotations.faults] };
}

function objectWishes(reading: Reading): Wish[] {
  const { object, annotations, settings, warn } = reading;
  const readHosts = HOSTS[object.kind];
  if (readHosts === undefined || !isForUs(reading)) return [];
  const hosts = readHosts(reading);
  const isRecord = object.kind.startsWith("DNS");
  const common = isRecord ? {} : readOptions(annotations, settings);
  for (const problem of annotations.unsupported()) warn(problem);
  if (annotations.unknown && !isRecord) hosts.push({ hostname: UNKNOWN, stated: true, answer: { targets: [] } });

  // Where set identifiers disagree, either may be that of the record, so each is kept.
  const identifiers = isRecord ? [] : annotations.texts("set-identifier");
  return hosts.flatMap(({ answer, options = common, ...host }) => {
    const { zoneId, paused } = options;
    const wish = {
      ...host,
      source: object,
      via: answer.via,
      zoneId,
      paused,
      content: contentOf(reading, answer, options),
    };
    return [...new Set([options.setIdentifier, ...identifiers])].map((setIdentifier) => ({ ...wish, setIdentifier }));
  });
}

export function wishesOf(cluster: Cluster, settings: Settings): { wishes: Wish[]; notices: Notice[] } {
  const isOurs = ({ hostname }: { hostname?: string }): boolean => !isFilteredOut(hostname ?? UNKNOWN, settings);
  const read = cluster.objects.map((object) => {
    const notices: Notice[] = [];
    const wishes = objectWishes(startReading(object, cluster, settings, notices));
    // An object whose hosts `domains` all leaves out is another tool's, and so are its annotations.
    const isForeign = notices.length > 0 && wishes.length > 0 && !wishes.some(isOurs);
    return {
      wishes,
      notices: notices.filter((notice) => (notice.hostname === undefined ? !isForeign : isOurs(notice))),
    };
  });
  return { wishes: read.flatMap(({ wishes }) => wishes), notices: read.flatMap(({ notices }) => notices) };
}

/** What the `source` of stated hostnames gives them. Their resources were named without it, by `routing` alone. */
export function statedContent(
  object: KubeObject,
  cluster: Cluster,
  settings: Settings,
): { content: Content; notices: Notice[] } {
  const notices: Notice[] = [];
  const reading = startReading(object, cluster, settings, notices);
  const answer = ANSWERS[object.kind]?.(reading) ?? { targets: [] };
  const options = readOptions(reading.annotations, settings);
  const setIdentifier = textAt(settings.routing, "setIdentifier");
  if (options.setIdentifier !== setIdentifier && options.setIdentifier !== UNKNOWN) {
    reading.warn({ reason: "With `hostnames`, the set identifier comes only from `routing`. State it there." });
  }
  const routing = isMap(options.routing) ? { ...options.routing, setIdentifier } : options.routing;
  const stated = { ...options, setIdentifier, routing: setIdentifier === undefined ? undefined : routing };
  return { content: contentOf(reading, answer, stated), notices };
}
