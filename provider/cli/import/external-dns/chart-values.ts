// The flags that the official Helm chart and Bitnami's make of their values.
import { UserError } from "../../../base/errors";
import { at, isMap, listAt, textAt } from "../../../kubernetes/manifest";
import { addArguments, instanceOf } from "./container";
import { addFlag, type FlagValues, type Instance } from "./instance";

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

const valuesAt = (values: unknown, path: string): unknown[] =>
  listAt(values, ...path.split(".")).filter((value) => value !== "");

/** Helm writes a number from a million up, such as an account's id, as 1e+06. */
function textOf(value: unknown, path: string): string {
  if (typeof value !== "object" && !(typeof value === "number" && value >= 1e6)) return String(value);
  throw new UserError(`The value of ${path} is not text. Put it in quotes, spelled as the running Deployment has it.`);
}

export function isChartValues(document: unknown): boolean {
  const telling = [...Object.keys({ ...OFFICIAL, ...BITNAMI_ONLY }), "provider", "extraArgs"];
  return telling.some((path) => path !== "namespace" && valuesAt(document, path).length > 0);
}

function flagsOf(values: unknown, paths: Readonly<Record<string, string>>): FlagValues {
  const flags: FlagValues = new Map();
  for (const [path, flag] of Object.entries(paths)) {
    for (const value of valuesAt(values, path)) addFlag(flags, flag, textOf(value, path));
  }
  // Bitnami's chart passes this one only beside a template.
  if (!flags.has("fqdn-template")) flags.delete("ignore-hostname-annotation");
  const ownNamespace = ["namespaced", "watchReleaseNamespace"].find((key) => at(values, key) === true);
  if (ownNamespace) {
    throw new UserError(
      `The file lacks the release's namespace. In a copy, remove ${ownNamespace} and add --namespace to extraArgs.`,
    );
  }
  const provider = textAt(values, "provider", ...(isMap(at(values, "provider")) ? ["name"] : []));
  if (provider) addFlag(flags, "provider", provider);
  for (const [flag, byDefault] of Object.entries(DEFAULTS)) flags.set(flag, flags.get(flag) ?? [...byDefault]);

  const extra = at(values, "extraArgs");
  const words = Object.entries(isMap(extra) ? extra : {}).flatMap(([key, given]) =>
    // A switch is written with no value. Bitnami's chart takes `false` for none too. A key may hold its own value.
    [given].flat().map((value) => (value || value === 0 ? `--${key}=${textOf(value, "extraArgs")}` : `--${key}`)),
  );
  addArguments(flags, words);
  return flags;
}

export function instanceOfValues(values: unknown): Instance {
  const listed = isMap(at(values, "extraArgs")) ? [] : valuesAt(values, "extraArgs");
  const official = isMap(at(values, "provider")) || listed.length > 0;
  // Bitnami's `args` take the place of all that the chart would pass.
  const replaced = official ? [] : listAt(values, "args");
  const container = {
    args: official ? listed : replaced,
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
