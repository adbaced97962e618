// From an instance's flags to the arguments of the KubernetesDns that publishes the same hosts.
import { z } from "zod";
import { UserError } from "../../../base/errors";
import { isRecordType } from "../../../dns/record-type";
import { defined, parsedString } from "../../../dns/schema";
import { parseTarget } from "../../../dns/targets";
import type { AwsOptions, ZoneSelector } from "../../../dns/zone";
import { parseTtl } from "../../../kubernetes/annotations/syntax";
import { parseSelector } from "../../../kubernetes/objects/selector";
import { parseFlag } from "../../zone-listing";
import { filterOf, mapHostnamesOf } from "./callbacks";
import type { Instance } from "./instance";
import { noteLeftOver } from "./left-over";
import { adoptOf, awsOf, domainsOf, filtersByPattern, zonesOf } from "./zones";

/** What the command's own flags say. It goes before what the file says. */
export interface Stated {
  readonly zones: readonly ZoneSelector[];
  readonly aws: AwsOptions;
}

const KINDS_OF_SOURCE = new Map([
  ["service", ["Service"]],
  ["ingress", ["Ingress"]],
  ["crd", ["DNSEndpoint"]],
  ...["HTTP", "GRPC", "TLS", "TCP", "UDP"].map((protocol): [string, string[]] => [
    `gateway-${protocol.toLowerCase()}route`,
    [`${protocol}Route`],
  ]),
  ["openshift-route", ["Route.route.openshift.io"]],
  ["istio-gateway", ["Gateway.networking.istio.io"]],
  ["istio-virtualservice", ["VirtualService.networking.istio.io"]],
  ["traefik-proxy", ["IngressRoute", "IngressRouteTCP", "IngressRouteUDP"]],
  ["contour-httpproxy", ["HTTPProxy.projectcontour.io"]],
  ["skipper-routegroup", ["RouteGroup.zalando.org"]],
  ["empty", []],
]);
const IGNORED_LABEL_FILTER = ["traefik-proxy", "contour-httpproxy", "skipper-routegroup"];
const ADDRESS_TYPES = ["A", "AAAA", "CNAME"];
const POLICY = z.enum(["sync", "upsert-only", "create-only"], "It must be sync, upsert-only or create-only.");

const someOf = <T>(list: readonly T[]): readonly T[] | undefined => (list.length > 0 ? list : undefined);
const unlessEmpty = (fields: object): object | undefined =>
  Object.keys(defined(fields)).length > 0 ? fields : undefined;

function kindsOf(instance: Instance): string[] {
  // Before 0.19, Traefik's old group was read unless a flag turned it off.
  const wasOn = !instance.on("traefik-disable-legacy") && (instance.minorVersion ?? Infinity) < 19;
  const traefikGroups = [
    ...(instance.on("traefik-disable-new") ? [] : ["traefik.io"]),
    ...(instance.on("traefik-enable-legacy") || wasOn ? ["traefik.containo.us"] : []),
  ];
  const kinds = instance.all("source").flatMap((source) => {
    const known = KINDS_OF_SOURCE.get(source);
    if (!known) instance.notCarried(`source=${source}`, "Its hosts are not published. `customKinds` reads any CRD.");
    if (source !== "traefik-proxy") return known ?? [];
    return traefikGroups.flatMap((group) => known?.map((name) => `${name}.${group}`) ?? []);
  });
  if (kinds.length > 0) return kinds;
  throw new UserError(`No --source is one that KubernetesDns reads: ${[...KINDS_OF_SOURCE.keys()].join(", ")}.`);
}

function selectorIn(instance: Instance, flag: string): string | undefined {
  const selector = instance.one(flag);
  if (selector !== undefined) parseFlag(`--${flag}`, parsedString(parseSelector), selector);
  return selector;
}

function selection(instance: Instance): object {
  const labelSelector = selectorIn(instance, "label-filter");
  const unfiltered = instance
    .all("source")
    .filter((source) => IGNORED_LABEL_FILTER.includes(source))
    .join(", ");
  if (labelSelector && unfiltered && !instance.isAtLeast(22, `--label-filter limits ${unfiltered}`)) {
    instance.notes.push(`Before 0.22, --label-filter does not limit ${unfiltered}, but \`labelSelector\` does.`);
  }
  return {
    discover: { namespaces: someOf(instance.all("namespace")), labelSelector },
    annotationFilter: selectorIn(instance, "annotation-filter"),
    ingressClasses: someOf(instance.all("ingress-class")),
    gateways: unlessEmpty({
      names: someOf(instance.all("gateway-name")),
      namespaces: someOf(instance.all("gateway-namespace")),
      labelSelector: selectorIn(instance, "gateway-label-filter"),
    }),
  };
}

function hostnames(instance: Instance, kinds: readonly string[]): object {
  const [include = [], exclude = []] = ["domain-filter", "exclude-domains"]
    .map((flag) => domainsOf(instance, flag))
    .filter(() => !filtersByPattern(instance));
  const tlsHosts = !instance.on("ignore-ingress-tls-spec") && kinds.includes("Ingress");
  const ignoresRules = instance.on("ignore-ingress-rules-spec");
  if (ignoresRules && tlsHosts) instance.notes.push("With --ignore-ingress-rules-spec, TLS hosts are left out too.");
  return {
    domains: unlessEmpty({
      include: someOf(include.map(({ name }) => name)),
      exclude: someOf(exclude.flatMap(({ name, onlyBelow }) => (onlyBelow ? [] : name))),
    }),
    filter: filterOf(instance, include, exclude),
    mapHostnames: mapHostnamesOf(instance, kinds),
    ingressHosts: ignoresRules ? "annotated" : undefined,
    tlsHosts: (tlsHosts && !ignoresRules) || undefined,
  };
}

function records(instance: Instance, kinds: readonly string[]): object {
  const excluded = instance.all("exclude-record-types");
  const managed = (someOf(instance.all("managed-record-types")) ?? ADDRESS_TYPES).filter(
    (type) => !excluded.includes(type),
  );
  if (!managed.includes("A") || !managed.includes("CNAME")) {
    const flag = excluded.length > 0 ? "exclude-record-types" : "managed-record-types";
    instance.notCarried(flag, "A and CNAME records are always published.");
  }
  const others = managed.filter((type) => isRecordType(type) && !ADDRESS_TYPES.includes(type));
  if (others.includes("SRV") && kinds.includes("Service")) {
    instance.notes.push("A NodePort Service gets no SRV record here. Declare those with DnsRecord.");
  }
  const ttl = instance.one("min-ttl");
  const targets = instance.all("default-targets");
  if (targets.length > 0 && kinds.some((kind) => kind !== "DNSEndpoint")) {
    instance.notes.push(
      "--default-targets serves only DNSEndpoints. `defaultTargets` also publishes the hosts of other objects that " +
        "can have no address, such as a ClusterIP Service or a Traefik route.",
    );
  }
  return {
    defaultTargets: someOf(targets.map((target) => parseFlag("--default-targets", parsedString(parseTarget), target))),
    // external-dns publishes whatever address an object has.
    allowPrivateTargets: true,
    preferCname: instance.on("aws-prefer-cname") || undefined,
    recordTypes: kinds.includes("DNSEndpoint") ? someOf(others) : undefined,
    ipv6: managed.includes("AAAA") ? undefined : false,
    ttl: (ttl && parseFlag("--min-ttl", parsedString(parseTtl), ttl)) || undefined,
  };
}

function maxDeletesOf(instance: Instance): number | undefined {
  const policy = parseFlag("--policy", POLICY, instance.one("policy") ?? "sync");
  if (policy === "sync") return undefined;
  if (policy === "create-only") instance.notCarried("policy", "Nothing is deleted, but records are updated.");
  return 0;
}

/** What they leave undone is in the instance's notes afterwards. */
export function argumentsOf(instance: Instance, stated: Stated): object {
  const kinds = kindsOf(instance);
  const args = {
    zones: zonesOf(instance, stated.zones),
    kinds,
    ...selection(instance),
    ...hostnames(instance, kinds),
    ...records(instance, kinds),
    maxDeletes: maxDeletesOf(instance),
    adopt: adoptOf(instance),
    aws: unlessEmpty({ ...awsOf(instance), ...stated.aws }),
  };
  noteLeftOver(instance);
  return args;
}
