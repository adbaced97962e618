// From an instance's flags to the arguments of the KubernetesDns that publishes the same hosts.
import { z } from "zod";
import { UserError } from "../../../base/errors";
import { ARGUMENT_SCHEMAS } from "../../../dns/argument-schemas";
import { isRecordType } from "../../../dns/record-type";
import { defined } from "../../../base/defined";
import { parseTarget } from "../../../dns/address";
import type { AwsOptions, ZoneSelector } from "../../../dns/zone";
import { awsSchema, zoneIdSchema } from "../../../dns/zone-schema";
import { parseTtl } from "../../../kubernetes/annotations/syntax";
import { parseSelector } from "../../../kubernetes/objects/selector";
import { namingOf, parseFlag } from "../../flags";
import { unlessEmpty } from "../code";
import { ANNOTATION_PREFIXES, domainsOf, filtersByPattern, hostnameArguments } from "./hostnames";
import type { Instance } from "./instance";

const TRAEFIK_KINDS = ["IngressRoute", "IngressRouteTCP", "IngressRouteUDP"];
const KINDS_OF_SOURCE = new Map([
  ["service", "Service"],
  ["ingress", "Ingress"],
  ["crd", "DNSEndpoint"],
  ...["HTTP", "GRPC", "TLS", "TCP", "UDP"].map((one) => [`gateway-${one.toLowerCase()}route`, `${one}Route`] as const),
  ["openshift-route", "Route.route.openshift.io"],
  ["istio-gateway", "Gateway.networking.istio.io"],
  ["istio-virtualservice", "VirtualService.networking.istio.io"],
  ["contour-httpproxy", "HTTPProxy.projectcontour.io"],
  ["skipper-routegroup", "RouteGroup.zalando.org"],
]);
const SOURCES = [...KINDS_OF_SOURCE.keys(), "traefik-proxy", "empty"];
const IGNORED_LABEL_FILTER = ["traefik-proxy", "contour-httpproxy", "skipper-routegroup"];
/** From this release on, external-dns gives every alias an AAAA. */
const AAAA_ALIASES_SINCE = 16;
const ADDRESS_TYPES = ["A", "AAAA", "CNAME"];
const POLICY = z.enum(["sync", "upsert-only", "create-only"], "It must be sync, upsert-only or create-only.");
const ZONE_TYPE = z.enum(["public", "private"], "It must be public or private.");

/** These change how external-dns runs, or another provider, and not which records Route 53 has. */
const HARMLESS = [
  /^(log-.*|metrics-address|once|events|events-emit|listen-endpoint-events|kube-api-.*|request-timeout)$/,
  /(^|-)(interval|cache-time|cache-duration|retries)$|batch-change-size/,
  /^(aws-sd|dynamodb|akamai|alibaba|azure|cloudflare|coredns|digitalocean|exoscale|godaddy|google|infoblox)-/,
  /^(inmemory|ns1|oci|ovh|pdns|pihole|plural|rfc2136|tls|transip|webhook)-/,
  /^(zone-name-filter|txt-new-format-only|txt-encrypt-aes-key|gateway-listener-sets|enable-legacy-annotation-prefix)$/,
];
/** The default of any other switch is "false". */
const DEFAULTS = new Map([
  ["aws-evaluate-target-health", "true"],
  ["crd-source-apiversion", "externaldns.k8s.io/v1alpha1"],
  ["crd-source-kind", "DNSEndpoint"],
  ["exclude-unschedulable", "true"],
  ["skipper-routegroup-groupversion", "zalando.org/v1"],
]);
const OTHER_CLUSTER = "Name that cluster in `discover`.";
const OTHER_KIND = "Describe that kind in `customKinds`.";
const ANY_TARGET = "Every target is published.";
const ADVICE = new Map([
  ["aws-assume-role-external-id", "It is a credential. Set `aws.assumeRole.externalId` from a secret."],
  ["aws-evaluate-target-health", "Aliases evaluate health, unless their objects have that annotation."],
  ["crd-source-apiversion", OTHER_KIND],
  ["crd-source-kind", OTHER_KIND],
  ["dry-run", "This program does write records."],
  ["exclude-target-net", ANY_TARGET],
  ["force-default-targets", "An object's own address wins over `defaultTargets`."],
  ["kubeconfig", OTHER_CLUSTER],
  ["migrate-from-txt-owner", "Records that the former owner still marks are not adopted."],
  ["publish-internal-services", "Name a ClusterIP Service's hosts in its `internal-hostname` annotation."],
  ["resolve-service-load-balancer-hostname", "A load balancer's hostname becomes an alias or a CNAME."],
  ["server", OTHER_CLUSTER],
  ["target-net-filter", ANY_TARGET],
  ["unstructured-resource", OTHER_KIND],
]);

function kindsOf(instance: Instance): string[] {
  // Before 0.19, Traefik's old group was read unless a flag turned it off.
  const wasOn = !instance.on("traefik-disable-legacy") && (instance.minorVersion ?? Infinity) < 19;
  const traefikGroups = [
    ...(instance.on("traefik-disable-new") ? [] : ["traefik.io"]),
    ...(instance.on("traefik-enable-legacy") || wasOn ? ["traefik.containo.us"] : []),
  ];
  const traefik = traefikGroups.flatMap((group) => TRAEFIK_KINDS.map((name) => `${name}.${group}`));
  const sources = instance.all("source");
  for (const source of sources.filter((one) => !SOURCES.includes(one))) {
    instance.notCarried(`source=${source}`, "Its hosts are not published. `customKinds` reads any CRD.");
  }
  const kinds = sources.flatMap((one) => (one === "traefik-proxy" ? traefik : (KINDS_OF_SOURCE.get(one) ?? [])));
  if (kinds.length > 0) return kinds;
  throw new UserError(`No --source is one that KubernetesDns reads: ${SOURCES.join(", ")}.`);
}

/** external-dns takes every zone that its filters match. Without access to AWS, only those that they name are known. */
function zonesOf(instance: Instance, stated: readonly ZoneSelector[]): ZoneSelector[] {
  const type = instance.one("aws-zone-type");
  const isPrivate = type === undefined ? undefined : parseFlag("--aws-zone-type", ZONE_TYPE, type) === "private";
  const pairs = instance.all("aws-zone-tags").map((tag) => tag.split(/=(.*)/s).map((part) => part.trim()));
  const valued = pairs.flatMap(([key, value]) => (key && value ? [[key, value] as const] : []));
  if (valued.length < pairs.length) instance.notCarried("aws-zone-tags", "A tag with no value selects no zone here.");
  const common = { private: isPrivate, tags: valued.length > 0 ? Object.fromEntries(valued) : undefined };
  const ids = instance.all("zone-id-filter").map((id) => parseFlag("--zone-id-filter", zoneIdSchema, id));
  const matchesParent = instance.on("aws-zone-match-parent");
  if (stated.length > 0) return stated.map((zone) => (zone.id ? zone : { ...zone, private: isPrivate }));
  // An id that the other flags rule out is not external-dns's zone. The preview says so, and nothing is written there.
  if (ids.length > 0) return ids.map((id) => ({ id, ...common }));

  const names = [...new Set(domainsOf(instance, "domain-filter").map(({ name }) => name))];
  const fix = "List the zones in `zones`, or give each with --zone.";
  if (names.length === 0 && !common.tags) instance.notes.push(`No flag names a zone, so \`zones\` is empty. ${fix}`);
  else if (names.length === 0) instance.notes.push(`--aws-zone-tags must match one zone here. If not: ${fix}`);
  else if (matchesParent) instance.notCarried("aws-zone-match-parent", `Each domain is taken for a zone. ${fix}`);
  else if (filtersByPattern(instance)) instance.notes.push(`A regular expression may match more zones. ${fix}`);
  return names.length === 0 && common.tags ? [common] : names.map((name) => ({ name, ...common }));
}

function selection(instance: Instance): object {
  function selectorIn(flag: string): string | undefined {
    instance.parsed(flag, parseSelector);
    return instance.one(flag);
  }
  const labelSelector = selectorIn("label-filter");
  const unfiltered = IGNORED_LABEL_FILTER.filter((source) => instance.all("source").includes(source)).join(", ");
  if (labelSelector && unfiltered && !instance.isAtLeast(22, `--label-filter limits ${unfiltered}`)) {
    instance.notes.push(`Before 0.22, --label-filter does not limit ${unfiltered}, but \`labelSelector\` does.`);
  }
  return {
    discover: { namespaces: unlessEmpty(instance.all("namespace")), labelSelector },
    annotationFilter: selectorIn("annotation-filter"),
    ingressClasses: unlessEmpty(instance.all("ingress-class")),
    gateways: unlessEmpty({
      names: unlessEmpty(instance.all("gateway-name")),
      namespaces: unlessEmpty(instance.all("gateway-namespace")),
      labelSelector: selectorIn("gateway-label-filter"),
    }),
  };
}

function records(instance: Instance, kinds: readonly string[]): object {
  const excluded = instance.all("exclude-record-types");
  const listed = unlessEmpty(instance.all("managed-record-types")) ?? ADDRESS_TYPES;
  const managed = listed.filter((type) => !excluded.includes(type));
  if (!managed.includes("A") || !managed.includes("CNAME")) {
    const flag = excluded.length > 0 ? "exclude-record-types" : "managed-record-types";
    instance.notCarried(flag, "A and CNAME records are always published.");
  }
  const others = managed.filter((type) => isRecordType(type) && !ADDRESS_TYPES.includes(type));
  if (others.includes("SRV") && kinds.includes("Service")) {
    instance.notes.push("A NodePort Service gets no SRV record here. Declare those with DnsRecord.");
  }
  if ((instance.minorVersion ?? Infinity) < AAAA_ALIASES_SINCE) {
    instance.notes.push("This release gives most aliases no AAAA. To add none either, set `ipv6: false`.");
  }
  const defaultTargets = unlessEmpty(instance.parsed("default-targets", parseTarget));
  if (defaultTargets && kinds.some((kind) => kind !== "DNSEndpoint")) {
    instance.notes.push(
      "--default-targets serves only DNSEndpoints. `defaultTargets` also publishes the hosts of other objects that " +
        "can have no address, such as a ClusterIP Service or a Traefik route.",
    );
  }
  const policy = parseFlag("--policy", POLICY, instance.one("policy") ?? "sync");
  if (policy === "create-only") instance.notCarried("policy", "Nothing is deleted, but records are updated.");
  return {
    defaultTargets,
    // external-dns publishes whatever address an object has.
    allowPrivateTargets: true,
    preferCname: instance.on("aws-prefer-cname") || undefined,
    recordTypes: kinds.includes("DNSEndpoint") ? unlessEmpty(others) : undefined,
    ipv6: managed.includes("AAAA") ? undefined : false,
    ttl: instance.parsed("min-ttl", parseTtl).at(-1) || undefined,
    maxDeletes: policy === "sync" ? undefined : 0,
  };
}

function adoptOf(instance: Instance): unknown {
  const registry = instance.one("registry") ?? "txt";
  const from = instance.one("txt-owner-id") ?? "default";
  const naming = namingOf({
    txtPrefix: instance.one("txt-prefix"),
    txtSuffix: instance.one("txt-suffix"),
    txtWildcardReplacement: instance.one("txt-wildcard-replacement"),
  });
  const encrypted = instance.on("txt-encrypt-enabled");
  if (registry !== "txt" || encrypted) {
    const advice =
      "Its records cannot be told from hand-made ones, so none is adopted. To take both, set `unmarked: true`.";
    instance.notCarried(encrypted ? "txt-encrypt-enabled" : "registry", advice);
  }
  return parseFlag("--txt-owner-id", ARGUMENT_SCHEMAS.adopt, { from, unmarked: false, externalDns: naming ?? {} });
}

function awsOf(instance: Instance): AwsOptions {
  const [profile, another] = instance.all("aws-profile");
  if (another) instance.notCarried("aws-profile", "Only the first is used. Give each zone its own `aws.profile`.");
  const roleArn = instance.one("aws-assume-role");
  return parseFlag("--aws-assume-role", awsSchema, defined({ profile, assumeRole: roleArn && { roleArn } }));
}

/** A flag that no argument stands for is reported, by name alone, unless it is known to be harmless. */
function noteLeftOver(instance: Instance): void {
  if (instance.all("annotation-prefix").some((prefix) => !ANNOTATION_PREFIXES.includes(prefix))) {
    instance.notCarried("annotation-prefix", "Only external-dns's own prefixes are read.");
  }
  for (const [flag, values] of instance.flags) {
    const isDefault = values.every((value) => value === "" || value === (DEFAULTS.get(flag) ?? "false"));
    if (isDefault || instance.read.has(flag) || HARMLESS.some((pattern) => pattern.test(flag))) continue;
    instance.notCarried(flag, ADVICE.get(flag) ?? "It has no counterpart. Check the preview for what that changes.");
  }
}

/** The command's own `zones` and `aws` go before the file's. What is left undone is in the instance's notes afterwards. */
export function argumentsOf(instance: Instance, zones: readonly ZoneSelector[], aws: AwsOptions): object {
  const kinds = kindsOf(instance);
  const args = {
    zones: zonesOf(instance, zones),
    kinds,
    ...selection(instance),
    ...hostnameArguments(instance, kinds),
    ...records(instance, kinds),
    adopt: adoptOf(instance),
    aws: unlessEmpty({ ...awsOf(instance), ...aws }),
  };
  noteLeftOver(instance);
  return args;
}
