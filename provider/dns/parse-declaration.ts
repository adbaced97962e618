import type { z } from "zod";
import { addressType, hostnameOf } from "./address";
import { isAlwaysAlias, pointerOf } from "./alias-rule";
import { ARGUMENT_SCHEMAS, valuesSchema } from "./argument-schemas";
import { DEFAULT_TTL, type Declaration } from "./declaration";
import { quoted } from "../base/errors";
import { CHECKED_TYPES } from "./health-check";
import { isWildcard } from "./name";
import { LIMITS } from "./record-set";
import { parsedString } from "./schema";
import { defined } from "../base/defined";
import { containsUnknown, UNKNOWN } from "./unknown";
import { assertAbsolute } from "./value-arguments";

export interface Fault {
  /** The argument at fault, such as `routing.weight`. */
  readonly property: string;
  readonly reason: string;
}

export interface ParsedArguments {
  readonly faults: readonly Fault[];
  /** The canonical arguments. One that holds an unknown, or is at fault, stands as it was given. */
  readonly inputs: Readonly<Record<string, unknown>>;
  /** The arguments that are valid and known. */
  readonly known: Partial<Declaration>;
  /** Set when all of them are. */
  readonly declaration?: Declaration;
}

type Given = Readonly<Record<string, unknown>>;

const HINTS = new Map([
  ["records", "Use `values`."],
  ["value", "Use `values`."],
  ["target", "Use `targets`."],
  ["aliases", "Use `alias`."],
  ["zoneId", "Use `zone`."],
  ["setIdentifier", "Use `routing`."],
  ["healthCheckId", "Use `healthCheck`, or `routing.healthCheckId`."],
  ["allowOverwrite", "Use `adopt`."],
]);

function isAboutUnknown(issue: z.core.$ZodIssue, argument: unknown): boolean {
  if (issue.code === "unrecognized_keys") return false;
  let value = argument;
  for (const key of issue.path) value = (value as Record<PropertyKey, unknown> | undefined)?.[key];
  return containsUnknown(value);
}

/** Validates one argument. Of a value with unknowns in it, only the known parts can be at fault. */
export function parseArgument<T>(key: string, schema: z.ZodType<T>, value: unknown): { value?: T; faults: Fault[] } {
  const result = schema.safeParse(value);
  if (result.success) return { value: containsUnknown(value) ? undefined : result.data, faults: [] };
  const faults = result.error.issues
    .filter((issue) => !isAboutUnknown(issue, value))
    .map(({ path, message }) => ({
      property: key + path.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`)).join(""),
      reason: message,
    }));
  return { faults };
}

const fault = (property: string, reason: string): Fault => ({ property, reason });

function* shapeFaults(given: Given): Generator<Fault> {
  const has = (key: string): boolean => given[key] !== undefined;
  // An unknown may turn out to be undefined, so it excludes nothing.
  const surely = (key: string): boolean => has(key) && given[key] !== UNKNOWN;
  if (!has("name")) yield fault("name", "Give the record's full name.");
  const forms = ["values", "alias", "targets"];
  if (!forms.some(has) || forms.filter(surely).length > 1) {
    yield fault("values", "Give exactly one of `values`, `alias` and `targets`.");
  } else if (surely("targets") && surely("type")) {
    yield fault("type", "The types follow from `targets`. Remove `type`, or use `values`.");
  } else if (!has("targets") && !has("type")) {
    yield fault("type", "`values` and `alias` need a `type`.");
  }
  for (const key of ["whenEmpty", "ipv6", "preferCname"]) {
    if (surely(key) && !has("targets")) yield fault(key, "It applies only to `targets`. Remove it.");
  }
}

function* contentFaults(known: Partial<Declaration>, given: Given): Generator<Fault> {
  const { name, type, values = [], targets = [], alias, routing, whenEmpty } = known;
  const hostname = hostnameOf(targets);
  if (type === "CNAME" && values.length > 1) yield fault("values", "A CNAME takes one value.");
  if (Math.max(values.length, targets.length) > LIMITS.valuesPerSet) {
    yield fault(type ? "values" : "targets", `Route 53 takes ${LIMITS.valuesPerSet} values in a set. Give fewer.`);
  }
  if (type === "NS" && name && isWildcard(name)) yield fault("name", "An NS record cannot be a wildcard.");
  if (type === "NS" && alias) yield fault("alias", "An NS record cannot be an alias. Use `values`.");
  if ((type === "NS" || type === "DS") && routing) yield fault("routing", `${type} records take no routing.`);
  if (routing?.multivalue && (alias || hostname || type === "CNAME")) {
    yield fault("routing.multivalue", "Multivalue answers cannot be aliases or CNAMEs. Use `routing.weight`.");
  }
  if (known.ipv6 === false && targets.length > 0 && targets.every((target) => addressType(target) === "AAAA")) {
    yield fault("ipv6", "Every target is an IPv6 address, so nothing would be published. Remove `ipv6: false`.");
  }
  const fallback = typeof whenEmpty === "object" ? whenEmpty.cname : undefined;
  if (fallback !== undefined) {
    yield* parseArgument("whenEmpty.cname", parsedString(assertAbsolute), (given.whenEmpty as Given).cname).faults;
  }
  const pointers = {
    targets: hostname,
    alias: alias?.dnsName,
    whenEmpty: fallback,
    values: type === "CNAME" && values[0],
  };
  for (const [property, target] of Object.entries(pointers)) {
    if (name && target === name) yield fault(property, "The record points to itself. Point it to another name.");
  }
}

function* healthCheckFaults({ type, targets, routing }: Partial<Declaration>, given: Given): Generator<Fault> {
  if (given.healthCheck === undefined || given.healthCheck === UNKNOWN) return;
  const refusal = (reason: string): Fault => fault("healthCheck", reason);
  if (given.routing === undefined && (type ?? targets?.length))
    yield refusal("Route 53 answers with a simple record whatever its health. Add `routing`, or remove the check.");
  if (routing?.healthCheckId) yield refusal("Give either this or `routing.healthCheckId`.");
  if (type && !CHECKED_TYPES.includes(type))
    yield refusal(`A ${type} record points to nothing that could be probed. Use \`routing.healthCheckId\`.`);
}

function needsTtl(known: Partial<Declaration>): boolean {
  const pointer = pointerOf(known);
  return !known.alias && !(pointer && isAlwaysAlias(pointer) && typeof known.whenEmpty !== "object");
}

/** The engine turns some undefined fields, such as a secret one, into null. */
function withoutNulls(value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  const entries = Object.entries(value).filter(([, field]) => field !== undefined && field !== null);
  return Object.fromEntries(entries.map(([key, field]) => [key, withoutNulls(field)]));
}

/** Validates a record's arguments, which may hold unknowns, and finds all their faults together. */
export function parseDeclaration(args: Given): ParsedArguments {
  const given = withoutNulls(args) as Given;
  const faults: Fault[] = [];
  const inputs: Record<string, unknown> = {};
  const parsed: Record<string, unknown> = {};
  for (const key of Object.keys(given).filter((candidate) => !Object.hasOwn(ARGUMENT_SCHEMAS, candidate))) {
    const hint = HINTS.get(key) ?? `Use: ${Object.keys(ARGUMENT_SCHEMAS).join(", ")}.`;
    faults.push({ property: key, reason: `${quoted(key)} is not an argument of DnsRecord. ${hint}` });
  }
  for (const [key, general] of Object.entries(ARGUMENT_SCHEMAS)) {
    if (given[key] === undefined) continue;
    const schema: z.ZodType = key === "values" ? valuesSchema((parsed as Partial<Declaration>).type) : general;
    const result = parseArgument(key, schema, given[key]);
    faults.push(...result.faults);
    parsed[key] = result.value;
    inputs[key] = result.faults.length > 0 || containsUnknown(given[key]) ? given[key] : result.value;
  }
  const known: Partial<Declaration> = defined(parsed);
  faults.push(...shapeFaults(given), ...contentFaults(known, given), ...healthCheckFaults(known, given));
  inputs.ttl = needsTtl(known) && !given.alias ? (inputs.ttl ?? DEFAULT_TTL) : undefined;
  const canonical = defined(inputs);
  const isComplete = faults.length === 0 && !containsUnknown(canonical);
  const declaration = isComplete ? (canonical as unknown as Declaration) : undefined;
  return { faults, inputs: canonical, known, declaration };
}

/** All faults in one text, for a message that names the record itself. */
export function describeFaults(faults: readonly Fault[]): string {
  return faults.map(({ property, reason }) => `${property}: ${reason}`).join(" ");
}
