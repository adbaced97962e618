// The component's own arguments, checked and put in canonical form.
import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { ARGUMENT_SCHEMAS, ownerSchema, ttlSchema } from "../../dns/argument-schemas";
import { quoted, UserError } from "../../base/errors";
import { healthCheckSchema, SHARED_CHECK } from "../../dns/health-check";
import { isWildcard, parseName } from "../../dns/name";
import { parseArgument, type Fault } from "../../dns/parse-declaration";
import { RECORD_TYPES } from "../../dns/record-type";
import { routingSchema } from "../../dns/routing-schema";
import { chosen, fields, flag, matching, nonEmptyText, oneOf, parsedString, wholeNumber } from "../../dns/schema";
import { containsUnknown } from "../../dns/unknown";
import type { CustomKind } from "../../kubernetes/read/callback-args";
import type { MaxDeletes } from "../../kubernetes/guard/deletions";
import { DEFAULT_KINDS, isAddOn, kindOf, kindsCalled } from "../../kubernetes/kinds";
import { customKind } from "../../kubernetes/kinds/custom";
import type { Kind, SettingsWithKinds } from "../../kubernetes/kinds/descriptor";
import { at } from "../../kubernetes/objects/manifest";
import { parseSelector } from "../../kubernetes/objects/selector";
import { isSecretAt } from "../../kubernetes/objects/source";
import { COMMON_KEYS, commonFaults } from "../component/shared";
import type { KubernetesDnsArgs } from "./args";
import { peek } from "../sdk/internals";
import { isDeferred, unwrap } from "../sdk/unwrap";

function listOf<T>(item: z.ZodType<T>): z.ZodArray<z.ZodType<T>> {
  return z.array(item, "It must be a list.");
}

/** An empty list would select nothing, and so delete every record. */
function someOf<T>(item: z.ZodType<T>): z.ZodOptional<z.ZodArray<z.ZodType<T>>> {
  return listOf(item).min(1, "Give at least one, or leave it out.").optional();
}

const domain = parsedString((text) => {
  const name = parseName(text);
  if (isWildcard(name)) throw new UserError(`${quoted(text)} is a wildcard. A domain covers all below it already.`);
  return name;
});

const defaultKind = parsedString((text) => {
  const found = DEFAULT_KINDS.find(({ id }) => id === text);
  if (found) return found;
  const ids = DEFAULT_KINDS.map(({ id }) => id).join(", ");
  throw new UserError(`It must be one of ${ids}. For another, use \`customKinds\`.`);
});

const namespace = matching(/^[a-z0-9]([a-z0-9-]*[a-z0-9])?$/, "the name of a namespace");
const selector = parsedString(parseSelector);
const callback = z.custom((value) => typeof value === "function", "It must be a function, and not an Output of one.");

const customKinds = listOf(
  fields({
    apiVersion: matching(/^([a-z\d.-]+\/)?v\d\w*$/, 'a group and a version, such as "example.com/v1"'),
    kind: matching(/^[A-Z][A-Za-z\d]*$/, 'a kind, such as "DomainMapping"'),
    hostnames: callback,
    targets: callback.optional(),
  })
    .refine(
      ({ kind, apiVersion }) => [kindOf(kind, apiVersion)].every((builtIn) => !builtIn || isAddOn(builtIn)),
      "That kind is built in. To change its names, use `mapHostnames`.",
    )
    .transform((entry) => customKind(entry as CustomKind)),
);

const maxDeletes = z.unknown().transform((value, context): MaxDeletes => {
  if (typeof value === "number" && Number.isInteger(value) && value >= 0) return { hosts: value };
  const percent = typeof value === "string" && /^\d+(\.\d+)?%$/.test(value) ? parseFloat(value) : NaN;
  if (percent <= 100) return { percent };
  context.addIssue('It must be a whole number of hosts, such as 5, or a percentage from "0%" to "100%".');
  return z.NEVER;
});

export const discoverSchema = fields({
  kubeconfig: z.union([nonEmptyText, z.looseObject({})], "It must be a path, the text or the object.").optional(),
  context: nonEmptyText.optional(),
  namespaces: someOf(namespace),
  labelSelector: nonEmptyText.optional(),
  kinds: someOf(defaultKind),
  allowEmpty: flag.optional(),
  paused: flag.optional(),
});

/** These decide which hosts there are. */
const FILTERS = {
  domains: fields({ include: someOf(domain), exclude: listOf(domain).optional() }),
  ingressHosts: z.enum(["all", "wildcards", "annotated"], 'It must be "all", "wildcards" or "annotated".'),
  ingressClasses: someOf(nonEmptyText),
  tlsHosts: flag,
  recordTypes: listOf(oneOf(RECORD_TYPES)),
  namespacesMayShare: chosen<boolean | string[]>((value) => (Array.isArray(value) ? listOf(domain) : flag)),
  maxRecordsPerNamespace: wholeNumber(1, Number.MAX_SAFE_INTEGER),
  kinds: someOf(parsedString(kindsCalled))
    .transform((lists) => lists?.flat().filter((kind) => kind.hosts))
    .refine((kinds) => kinds?.length !== 0, "None of these names a host. Add one that does, such as HTTPRoute."),
  annotationFilter: selector,
  gateways: fields({
    names: someOf(matching(/^[a-z0-9][a-z0-9.-]*$/, "the name of a Gateway. Give its namespace in `namespaces`")),
    namespaces: someOf(namespace),
    labelSelector: selector.optional(),
  }),
};
/** These hold functions, so they are no inputs. */
const CALLBACKS = { filter: callback, mapHostnames: callback, customKinds };
/** These go into the records, unknowns and all. */
const DEFAULTS = {
  ttl: ttlSchema,
  routing: routingSchema,
  healthCheck: healthCheckSchema,
  ipv6: flag,
  preferCname: flag,
  defaultTargets: ARGUMENT_SCHEMAS.targets.refine((list) => list?.length !== 0, "Give at least one, or leave it out."),
};
const SCHEMAS = {
  ...FILTERS,
  ...DEFAULTS,
  allowPrivateTargets: flag,
  shared: flag,
  strict: flag,
  maxDeletes,
  owner: ownerSchema,
};

/** These decide which objects count. */
const SELECTORS = ["kinds", "annotationFilter", "gateways"];
export const UNDEFINED_OUTPUT = "It turned out to be undefined. Check where it comes from, or leave it out.";

const SOURCES = ["services", "ingresses", "objects", "discover"] as const;
const ARGUMENTS = [
  ...new Set(["zones", ...SOURCES, ...Object.keys(SCHEMAS), ...Object.keys(CALLBACKS), ...COMMON_KEYS]),
];

export interface CheckedSettings {
  readonly settings: SettingsWithKinds & { readonly strict?: boolean };
  readonly faults: readonly Fault[];
  /** The filters that are not known yet. */
  readonly unknown: readonly string[];
  readonly traces: readonly pulumi.Output<void>[];
}

function* presenceFaults(args: KubernetesDnsArgs): Generator<Fault> {
  for (const key of Object.keys(args).filter((candidate) => !ARGUMENTS.includes(candidate))) {
    yield {
      property: key,
      reason: `${quoted(key)} is not an argument of KubernetesDns. Use: ${ARGUMENTS.join(", ")}.`,
    };
  }
  if (SOURCES.every((key) => (args[key] ?? undefined) === undefined)) {
    yield {
      property: "objects",
      reason: `Give at least one of ${SOURCES.join(", ")}. An empty list publishes nothing.`,
    };
  }
}

/** The descriptors for `customKinds`. Its faults are reported with the other settings. */
export function customKindsOf(args: KubernetesDnsArgs): readonly Kind[] {
  return customKinds.safeParse(args.customKinds).data ?? [];
}

/** A program that lists kinds in `discover.kinds` reads no add-on's but those. */
async function defaultKinds({ discover }: KubernetesDnsArgs): Promise<readonly Kind[]> {
  const listed = at((await peek(discover)).value, "kinds");
  return DEFAULT_KINDS.filter((kind) => !Array.isArray(listed) || !isAddOn(kind) || listed.includes(kind.id));
}

export async function checkSettings(args: KubernetesDnsArgs): Promise<CheckedSettings> {
  const given = Object.entries(args).filter(([key]) => Object.hasOwn(SCHEMAS, key));
  const { value, secrets, traces } = await unwrap(Object.fromEntries(given));
  const faults = [...presenceFaults(args), ...(await commonFaults(args))];
  const settings: Record<string, unknown> = {};
  const unknown: string[] = [];
  for (const [key, argument] of Object.entries(value as object)) {
    if (argument === undefined || argument === null) {
      // With no filter, hosts would be published that it was to leave out.
      if (SELECTORS.includes(key) && isDeferred(args[key as keyof KubernetesDnsArgs]))
        faults.push({ property: key, reason: UNDEFINED_OUTPUT });
      continue;
    }
    const parsed = parseArgument<unknown>(key, SCHEMAS[key as keyof typeof SCHEMAS], argument);
    // The faults of the common options were found above.
    if (!COMMON_KEYS.some((common) => common === key)) faults.push(...parsed.faults);
    settings[key] = parsed.value ?? (key in DEFAULTS ? argument : undefined);
    if ((key in FILTERS || key === "maxDeletes") && containsUnknown(argument)) unknown.push(key);
  }
  if (settings.shared && settings.healthCheck) faults.push({ property: "healthCheck", reason: SHARED_CHECK });
  for (const [key, schema] of Object.entries(CALLBACKS)) {
    const argument = args[key as keyof typeof CALLBACKS] ?? undefined;
    // An Output is at fault like any other object, but cannot be looked into.
    const parsed = parseArgument<unknown>(key, schema.optional(), isDeferred(argument) ? {} : argument);
    faults.push(...parsed.faults);
    settings[key] = parsed.value;
  }
  const {
    customKinds: custom = [],
    kinds = await defaultKinds(args),
    ...others
  } = settings as SettingsWithKinds & { customKinds?: Kind[] };
  const builtIn = kinds.filter(({ id }) => !custom.some((kind) => kind.id === id));
  // While it is not known which objects count, none does: a run whose upstream failed must not publish the others.
  const isUndecided = SELECTORS.some((key) => unknown.includes(key));
  const read = isUndecided ? [] : [...new Set([...builtIn, ...custom])];
  const secretNames = isSecretAt(secrets, "routing", "setIdentifier");
  const secretValues = Object.keys(DEFAULTS).some((key) => isSecretAt(secrets, key));
  return {
    settings: { ...others, kinds: read, secretNames, secretValues },
    faults,
    unknown,
    traces,
  };
}
