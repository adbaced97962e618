// The flags that the official Helm chart and Bitnami's make of their values.
import { at, isMap, listAt, textAt, textsOf } from "../../../kubernetes/manifest";
import { instanceOf } from "./container";
import { addFlag, ELSEWHERE, type FlagValues, type Instance } from "./instance";

/** Each value's path, and its flag. */
const OFFICIAL = {
  sources: "source",
  policy: "policy",
  registry: "registry",
  txtOwnerId: "txt-owner-id",
  txtPrefix: "txt-prefix",
  txtSuffix: "txt-suffix",
  domainFilters: "domain-filter",
  excludeDomains: "exclude-domains",
  labelFilter: "label-filter",
  annotationFilter: "annotation-filter",
  annotationPrefix: "annotation-prefix",
  gatewayNamespace: "gateway-namespace",
  enableGatewayListenerSets: "gateway-listener-sets",
  managedRecordTypes: "managed-record-types",
};
const BITNAMI_ONLY = {
  namespace: "namespace",
  dryRun: "dry-run",
  fqdnTemplates: "fqdn-template",
  combineFQDNAnnotation: "combine-fqdn-annotation",
  ignoreHostnameAnnotation: "ignore-hostname-annotation",
  publishInternalServices: "publish-internal-services",
  publishHostIP: "publish-host-ip",
  serviceTypeFilter: "service-type-filter",
  regexDomainFilter: "regex-domain-filter",
  regexDomainExclusion: "regex-domain-exclusion",
  zoneIdFilters: "zone-id-filter",
  ingressClassFilters: "ingress-class",
  managedRecordTypesFilters: "managed-record-types",
  "txtEncrypt.enabled": "txt-encrypt-enabled",
  "crd.apiversion": "crd-source-apiversion",
  "crd.kind": "crd-source-kind",
  "aws.zoneType": "aws-zone-type",
  "aws.zoneTags": "aws-zone-tags",
  "aws.zoneMatchParent": "aws-zone-match-parent",
  "aws.assumeRoleArn": "aws-assume-role",
  "aws.preferCNAME": "aws-prefer-cname",
  "aws.evaluateTargetHealth": "aws-evaluate-target-health",
};
/** Both charts have these. The program's own default policy is `sync`. */
const DEFAULTS = { source: ["service", "ingress"], policy: ["upsert-only"], provider: ["aws"] };

const valuesAt = (values: unknown, path: string): string[] => textsOf(listAt(values, ...path.split(".")));

export function isChartValues(document: unknown): boolean {
  const telling = [...Object.keys({ ...OFFICIAL, ...BITNAMI_ONLY }), "provider", "extraArgs"];
  return telling.some((path) => path !== "namespace" && valuesAt(document, path).length > 0);
}

function flagsOf(values: unknown, paths: Readonly<Record<string, string>>): FlagValues {
  const flags: FlagValues = new Map();
  for (const [path, flag] of Object.entries(paths)) {
    for (const value of valuesAt(values, path)) addFlag(flags, flag, value);
  }
  // Bitnami's chart passes this one only beside a template.
  if (!flags.has("fqdn-template")) flags.delete("ignore-hostname-annotation");
  const ownNamespace = at(values, "namespaced") === true || at(values, "watchReleaseNamespace") === true;
  if (ownNamespace) flags.set("namespace", [ELSEWHERE]);
  const provider = textAt(values, "provider", ...(isMap(at(values, "provider")) ? ["name"] : []));
  if (provider) addFlag(flags, "provider", provider);
  for (const [flag, byDefault] of Object.entries(DEFAULTS)) flags.set(flag, flags.get(flag) ?? [...byDefault]);

  const extra = at(values, "extraArgs");
  for (const [flag, given] of Object.entries(isMap(extra) ? extra : {})) {
    // A switch is written with no value. Bitnami's chart takes `false` for none too.
    for (const value of [given].flat()) addFlag(flags, flag, value === false ? undefined : textAt(value));
  }
  return flags;
}

export function instanceOfValues(values: unknown): Instance {
  const extra = at(values, "extraArgs");
  const official = isMap(at(values, "provider")) || (Array.isArray(extra) && extra.length > 0);
  // Bitnami's `args` take the place of all that the chart would pass.
  const replaced = official ? [] : listAt(values, "args");
  const container = {
    args: Array.isArray(extra) && official ? extra : replaced,
    env: ["env", "extraEnv", "extraEnvVars"].flatMap((key) => listAt(values, key)),
    envFrom: ["extraEnvVarsCM", "extraEnvVarsSecret"].flatMap((key) => valuesAt(values, key)),
    image: `:${textAt(values, "image", "tag")}`,
  };
  if (replaced.length > 0) return instanceOf("external-dns", container, new Map());

  const flags = flagsOf(values, official ? OFFICIAL : { ...OFFICIAL, ...BITNAMI_ONLY });
  const instance = instanceOf("external-dns", container, flags);
  const ignored = Object.keys(BITNAMI_ONLY).filter((path) => official && valuesAt(values, path).length > 0);
  if (ignored.length > 0) {
    instance.notes.push(`The official chart ignores Bitnami's ${ignored.join(", ")}, and so does this program.`);
  }
  return instance;
}
