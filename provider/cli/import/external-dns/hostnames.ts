// The flags that choose hostnames. Some become code: `filter` and `mapHostnames`.
import { parseName } from "../../../dns/name";
import { Code, literal, unlessEmpty } from "../code";
import type { Instance } from "./instance";

interface Domain {
  readonly name: string;
  /** Written with a dot in front, it covers only what is below the name. */
  readonly onlyBelow: boolean;
}

/** The default before 0.22, and the one since. The component reads both. */
export const ANNOTATION_PREFIXES = ["external-dns.alpha.kubernetes.io/", "external-dns.kubernetes.io/"];
/** Go has these, and JavaScript lacks them or reads them differently. */
const GO_ONLY = /\\[AzQpPC]|\\x\{|\[:\^?\w+:\]|\(\?[^:]|\[\^?\]/;
const FIELD = /^\.(Name|Namespace)$/;
const ENTRY = /^(?:index\s+\.(Labels|Annotations)\s+"([^"\\]*)"|\.(Labels|Annotations)\.(\w+))$/;

export function domainsOf(instance: Instance, flag: string): Domain[] {
  return instance.parsed(flag, (text) => ({
    name: parseName(text.trim().replace(/^\./, "")),
    onlyBelow: /^\s*\./.test(text),
  }));
}

/** A regular expression takes the place of both lists of domains. */
export const filtersByPattern = (instance: Instance): boolean =>
  ["regex-domain-filter", "regex-domain-exclusion"].some((flag) => instance.one(flag));

function isPortable(source: string): boolean {
  try {
    return !GO_ONLY.test(new RegExp(source).source);
  } catch {
    return false;
  }
}

/** The test that a flag's regular expression makes of `hostname`. Hostnames are in lower case. */
function patternTest(instance: Instance, flag: string, negation: string): string[] {
  const written = instance.one(flag);
  if (written === undefined) return [];
  const source = written.replace(/^\(\?i\)/, "");
  if (isPortable(source)) {
    return [`${negation}new RegExp(${literal(source)}${source === written ? "" : ', "i"'}).test(hostname)`];
  }
  instance.notCarried(flag, "It uses syntax that JavaScript lacks, so nothing is left out. Write it as a `filter`.");
  return [];
}

function filterOf(instance: Instance, include: readonly Domain[], exclude: readonly Domain[]): Code | undefined {
  const names = new Set(include.map(({ name }) => name));
  const whole = new Set(include.flatMap(({ name, onlyBelow }) => (onlyBelow ? [] : name)));
  const isCovered = (name: string): boolean =>
    whole.has(name) || [...name.matchAll(/\./g)].some(({ index }) => names.has(name.slice(index + 1)));
  const tests = [
    ...patternTest(instance, "regex-domain-filter", ""),
    ...patternTest(instance, "regex-domain-exclusion", "!"),
    ...include.flatMap(({ name }) => (isCovered(name) ? [] : `hostname !== ${literal(name)}`)),
    ...exclude.flatMap(({ name, onlyBelow }) => (onlyBelow ? `!hostname.endsWith(${literal(`.${name}`)})` : [])),
  ];
  return tests.length > 0 ? new Code(`({ hostname }) => ${tests.join(" && ")}`) : undefined;
}

/** The expression for one `{{ action }}` of a template, if it is a plain field. */
function fieldOf(written: string): string | undefined {
  const action = written.trim().replace(/^(index\s+)?\.ObjectMeta(?=\.)/, "$1");
  const field = FIELD.exec(action)?.[1];
  if (field) return `object.metadata.${field.toLowerCase()}`;
  const [, map, key] = ENTRY.exec(action)?.filter((part) => part !== undefined) ?? [];
  return map && `(object.metadata.${map.toLowerCase()}[${literal(key)}] ?? "")`;
}

/** The expression for the list of names that `--fqdn-template` gives. */
function templateNames(instance: Instance): string | undefined {
  const templates = instance.all("fqdn-template").flatMap((list) => list.split(","));
  const textOf = (part: string): string | undefined => (/[{}]/.test(part) ? undefined : literal(part));
  const names = templates.map((template) => {
    const parts = template.trim().split(/\{\{([^{}]*)\}\}/);
    return parts.map((part, index) => (index % 2 === 1 ? fieldOf(part) : textOf(part))).filter((one) => one !== '""');
  });
  if (names.flat().includes(undefined)) {
    instance.notCarried("fqdn-template", "It has more than names, labels and annotations. Write it as `mapHostnames`.");
    return undefined;
  }
  const sums = names.map((parts) => parts.join(" + ")).filter(Boolean);
  return sums.length > 0 ? `[${sums.join(", ")}]` : undefined;
}

function mapHostnamesOf(instance: Instance, kinds: readonly string[]): Code | undefined {
  const hasServices = kinds.includes("Service");
  const serviceTypes = instance.all("service-type-filter");
  const combine = instance.on("combine-fqdn-annotation");
  const ignoresAnnotation = instance.on("ignore-hostname-annotation");
  const names = templateNames(instance);
  const found = ignoresAnnotation ? "inSpec" : "found";
  const hasTraefik = kinds.some((kind) => kind.startsWith("IngressRoute"));

  const isService = (test: string): string => `object.kind === "Service" && ${test}`;
  const type = 'object.spec.type ?? "ClusterIP"';
  const untargeted = ANNOTATION_PREFIXES.map((prefix) => `!object.metadata.annotations[${literal(`${prefix}target`)}]`);
  const unlessTargeted = [`(${type}) === "ClusterIP"`, ...untargeted].join(" && ");
  const guards: string[] = [];
  if (hasServices && serviceTypes.length > 0) {
    guards.push(`if (${isService(`!${literal(serviceTypes)}.includes(${type})`)}) return [];`);
  }
  if (names && hasServices) guards.push(`if (${isService(unlessTargeted)}) return ${found};`);
  if (names && hasTraefik && !instance.isAtLeast(22, "--fqdn-template applies to Traefik's routes")) {
    guards.push(`if (object.kind.startsWith("IngressRoute")) return ${found};`);
  }
  if (guards.length === 0 && !names && !ignoresAnnotation) return undefined;

  const templated = combine ? `[...${found}, ...${names}]` : `${found}.length > 0 ? ${found} : ${names}`;
  const body = [...guards, `return ${names ? templated : found};`].map((line) => `    ${line}\n`).join("");
  return new Code(`(object, ${ignoresAnnotation ? "_found, inSpec" : "found"}) => {\n${body}  }`);
}

export function hostnameArguments(instance: Instance, kinds: readonly string[]): object {
  const lists = ["domain-filter", "exclude-domains"].map((flag) => domainsOf(instance, flag));
  const [include = [], exclude = []] = filtersByPattern(instance) ? [] : lists;
  const tlsHosts = !instance.on("ignore-ingress-tls-spec") && kinds.includes("Ingress");
  const ignoresRules = instance.on("ignore-ingress-rules-spec");
  if (ignoresRules && tlsHosts) instance.notes.push("With --ignore-ingress-rules-spec, TLS hosts are left out too.");
  return {
    domains: unlessEmpty({
      include: unlessEmpty(include.map(({ name }) => name)),
      exclude: unlessEmpty(exclude.flatMap(({ name, onlyBelow }) => (onlyBelow ? [] : name))),
    }),
    filter: filterOf(instance, include, exclude),
    mapHostnames: mapHostnamesOf(instance, kinds),
    ingressHosts: ignoresRules ? "annotated" : undefined,
    tlsHosts: (tlsHosts && !ignoresRules) || undefined,
  };
}
