// The flags that become code: `filter` and `mapHostnames`.
import { Code, literal } from "../code";
import type { Instance } from "./instance";
import { ANNOTATION_PREFIXES } from "./left-over";
import type { Domain } from "./zones";

/** Go has these, and JavaScript lacks them or reads them differently. */
const GO_ONLY = /\\[AzQpPC]|\\x\{|\[:\^?\w+:\]|\(\?[^:]|\[\^?\]/;
const METADATA = "(?:\\.ObjectMeta)?";
const FIELD = new RegExp(`^${METADATA}\\.(Name|Namespace)$`);
const ENTRY = new RegExp(
  `^(?:index\\s+${METADATA}\\.(Labels|Annotations)\\s+"([^"\\\\]*)"|${METADATA}\\.(Labels|Annotations)\\.(\\w+))$`,
);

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

export function filterOf(instance: Instance, include: readonly Domain[], exclude: readonly Domain[]): Code | undefined {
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
function fieldOf(action: string): string | undefined {
  const field = FIELD.exec(action)?.[1];
  if (field) return `object.metadata.${field.toLowerCase()}`;
  const [map, key] =
    ENTRY.exec(action)
      ?.slice(1)
      .filter((part) => part !== undefined) ?? [];
  return map && `(object.metadata.${map.toLowerCase()}[${literal(key)}] ?? "")`;
}

/** The expression for the list of names that `--fqdn-template` gives. */
function templateNames(instance: Instance): string | undefined {
  const templates = instance.all("fqdn-template").flatMap((list) => list.split(","));
  const names = templates.map((template) =>
    template
      .trim()
      .split(/\{\{([^{}]*)\}\}/)
      .map((part, index) => (index % 2 === 1 ? fieldOf(part.trim()) : /[{}]/.test(part) ? undefined : literal(part)))
      .filter((part) => part !== '""'),
  );
  if (names.flat().includes(undefined)) {
    instance.notCarried("fqdn-template", "It has more than names, labels and annotations. Write it as `mapHostnames`.");
    return undefined;
  }
  const sums = names.map((parts) => parts.join(" + ")).filter(Boolean);
  return sums.length > 0 ? `[${sums.join(", ")}]` : undefined;
}

export function mapHostnamesOf(instance: Instance, kinds: readonly string[]): Code | undefined {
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
  const guards = [
    hasServices &&
      serviceTypes.length > 0 &&
      `if (${isService(`!${literal(serviceTypes)}.includes(${type})`)}) return [];`,
    names && hasServices && `if (${isService(unlessTargeted)}) return ${found};`,
    names &&
      hasTraefik &&
      !instance.isAtLeast(22, "--fqdn-template applies to Traefik's routes") &&
      `if (object.kind.startsWith("IngressRoute")) return ${found};`,
  ].filter(Boolean);
  if (guards.length === 0 && !names && !ignoresAnnotation) return undefined;

  const templated = combine ? `[...${found}, ...${names}]` : `${found}.length > 0 ? ${found} : ${names}`;
  const body = [...guards, `return ${names ? templated : found};`].map((line) => `    ${line}\n`).join("");
  return new Code(`(object, ${ignoresAnnotation ? "_found, inSpec" : "found"}) => {\n${body}  }`);
}
