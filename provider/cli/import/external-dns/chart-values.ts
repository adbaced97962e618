// The flags that the official Helm chart and Bitnami's make of their values.
import { isDeepStrictEqual } from "node:util";
import { UserError } from "../../../base/errors";
import { hasPlaceholder } from "../../../base/template";
import { at, isMap, listAt, textAt } from "../../../kubernetes/objects/manifest";
import { fromOutside, Instance } from "./instance";

export interface Release {
  readonly name: string;
  readonly values: unknown;
  /** The address or the name of the chart's repository. */
  readonly repository?: string;
  /** The chart's. */
  readonly version?: string;
  readonly namespace?: string;
  /** The settings that bring in values from outside the file. */
  readonly unread?: readonly string[];
}

/** Each value's path, and its flag. */
const COMMON = {
  provider: "provider",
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
};
/** Both charts have these. The program's own default policy is `sync`. */
const DEFAULTS = { sources: ["service", "ingress"], policy: "upsert-only" };

const OFFICIAL = {
  title: "the official chart",
  /** The switch that limits it to the release's namespace. */
  namespaced: "namespaced",
  variables: ["env"],
  /** The values that the other chart ignores. */
  own: {
    annotationPrefix: "annotation-prefix",
    gatewayNamespace: "gateway-namespace",
    enableGatewayListenerSets: "gateway-listener-sets",
    managedRecordTypes: "managed-record-types",
  } as Record<string, string>,
};
type Chart = typeof OFFICIAL;

const BITNAMI: Chart = {
  title: "Bitnami's chart",
  namespaced: "watchReleaseNamespace",
  variables: ["extraEnv", "extraEnvVars"],
  own: {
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
    "aws.roleArn": "aws-assume-role",
    "aws.assumeRoleArn": "aws-assume-role",
    "aws.preferCNAME": "aws-prefer-cname",
    "aws.evaluateTargetHealth": "aws-evaluate-target-health",
  },
};

/** A placeholder for a whole map would otherwise pass for a map with nothing in it. */
function valuesAt(values: unknown, path: string): unknown[] {
  const [first = "", ...rest] = path.split(".");
  if (rest.length > 0) assertWritten(at(values, first), first);
  return listAt(values, first, ...rest).filter((value) => value !== "");
}

function assertWritten(value: unknown, path: string): void {
  if (typeof value === "string" && hasPlaceholder(value)) throw fromOutside(path);
}

/** Helm writes a number from a million up, such as an account's id, as 1e+06. */
function textOf(value: unknown, path: string): string {
  if (typeof value !== "object" && !(typeof value === "number" && value >= 1e6)) return String(value);
  throw new UserError(`The value of ${path} is not text. Put it in quotes, spelled as the running Deployment has it.`);
}

export function isChartValues(document: unknown): boolean {
  const telling = [...Object.keys({ ...COMMON, ...OFFICIAL.own, ...BITNAMI.own }), "extraArgs"];
  return telling.some((path) => path !== "namespace" && listAt(document, ...path.split(".")).length > 0);
}

/** The charts pass nothing for `false` or 0, except that Bitnami's turns one switch off. */
const passedAt = (values: unknown, path: string): unknown[] =>
  valuesAt(values, path).filter((value) => value || path === "aws.evaluateTargetHealth");

function extraArguments(values: unknown, chart: Chart): string[] {
  const extra = at(values, "extraArgs");
  if (!isMap(extra)) return valuesAt(values, "extraArgs").map((word) => textOf(word, "extraArgs"));
  // A switch is written with no value. Bitnami's chart takes `false` for none too. A key may hold its own value.
  const isBare = (key: string, value: unknown): boolean =>
    chart === BITNAMI || key.includes("=") ? !value : value === null;
  return Object.entries(extra).flatMap(([key, given]) =>
    [given].flat().map((value) => (isBare(key, value) ? `--${key}` : `--${key}=${textOf(value, "extraArgs")}`)),
  );
}

function chartArguments({ values: given, namespace }: Release, chart: Chart): string[] {
  const values: Record<string, unknown> = { ...DEFAULTS, ...(isMap(given) && given) };
  if (isMap(values.provider)) values.provider = values.provider.name;
  // Bitnami's chart passes this one only beside a template.
  if (passedAt(values, "fqdnTemplates").length === 0) delete values.ignoreHostnameAnnotation;
  const paths: Record<string, string> = { ...COMMON, ...chart.own };
  assertWritten(values[chart.namespaced], chart.namespaced);
  if (values[chart.namespaced]) {
    values.namespace = textAt(values, "sourceNamespace") ?? textAt(values, "namespaceOverride") ?? namespace;
    const fix = `In a copy, remove ${chart.namespaced} and add --namespace to extraArgs.`;
    if (!values.namespace) throw new UserError(`The file lacks the release's namespace. ${fix}`);
    paths.namespace = "namespace";
  }
  return Object.entries(paths).flatMap(([path, flag]) =>
    passedAt(values, path).map((one) => `--${flag}=${textOf(one, path)}`),
  );
}

/** The official chart 1.N runs external-dns 0.N. Bitnami's ran 0.14 at most up to its version 7, and ended at 0.18. */
function imageOf({ values, version = "" }: Release, chart: Chart): string {
  const bitnami = /^[1-7]\./.test(version) ? "14" : "18";
  const minor = chart === BITNAMI ? bitnami : /^v?1\.(\d+)\./.exec(version)?.[1];
  return `:${textAt(values, "image", "tag") ?? `0.${minor}.0`}`;
}

function instanceIn(release: Release, chart: Chart): Instance {
  const { name, values, namespace } = release;
  // Bitnami's `args` take the place of all that the chart would pass.
  const replaced = chart === BITNAMI ? listAt(values, "args") : [];
  const container = {
    args: replaced.length > 0 ? replaced : extraArguments(values, chart),
    env: chart.variables.flatMap((key) => listAt(values, key)),
    envFrom: ["extraEnvVarsCM", "extraEnvVarsSecret"].flatMap((key) => valuesAt(values, key)),
    image: imageOf(release, chart),
  };
  return new Instance(name, container, namespace, replaced.length > 0 ? [] : chartArguments(release, chart));
}

/** Undefined where nothing tells. A key that only one chart reads does not: people copy those between the two. */
function chartOf({ values, repository = "", version = "" }: Release): Chart | undefined {
  if (/bitnami/i.test(repository)) return BITNAMI;
  if (repository.includes("kubernetes-sigs") || /^v?1\./.test(version)) return OFFICIAL;
  const hasList = !isMap(at(values, "extraArgs")) && valuesAt(values, "extraArgs").length > 0;
  if (isMap(at(values, "provider")) || hasList) return OFFICIAL;
  return /bitnami/i.test(textAt(values, "image", "repository") ?? "") || /^[6-9]\./.test(version) ? BITNAMI : undefined;
}

export function instanceOfRelease(release: Release): Instance {
  const keysOf = ({ own, namespaced }: Chart): string[] =>
    [...Object.keys(own), namespaced].filter((path) => passedAt(release.values, path).length > 0);
  const known = chartOf(release);
  const chart = known ?? (keysOf(BITNAMI).length > 0 || at(release.values, "args") ? BITNAMI : OFFICIAL);
  const other = chart === OFFICIAL ? BITNAMI : OFFICIAL;
  const instance = instanceIn(release, chart);
  const fix = "Import the running Deployment to be sure.";
  if (!known && !isDeepStrictEqual(instance.flags, instanceIn(release, other).flags)) {
    const doubt = `These values could be for ${other.title} too, which reads them differently.`;
    instance.notes.push(`It is a guess that this is ${chart.title}. ${doubt} ${fix}`);
  }
  const ignored = keysOf(other).join(", ");
  if (ignored) instance.notes.push(`Only ${other.title} reads ${ignored}, so this program does not. ${fix}`);
  for (const key of release.unread ?? []) instance.notes.push(`What \`${key}\` brings in is not read. ${fix}`);
  return instance;
}
