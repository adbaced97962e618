// Each argument of a record on its own. `parse-declaration.ts` checks how they go together.
import { z } from "zod";
import { MAX_TTL, type Adopt, type Declaration } from "./declaration";
import { UserError } from "../base/errors";
import { healthCheckSchema } from "./health-check";
import { parseHostname, parseName } from "./name";
import { RECORD_TYPES, type RecordType } from "./record-type";
import { routingSchema } from "./routing-schema";
import { chosen, fields, flag, matching, nonEmptyText, oneOf, parsedString, wholeNumber } from "./schema";
import { hostnameOf, parseTarget } from "./address";
import { parseValueArgument } from "./value-arguments";
import { parseValue, valueSet } from "./values";
import { awsSchema, zoneIdSchema, zoneSchema } from "./zone-schema";

/** Names whose first label starts with this hold markers. */
export const RESERVED_LABEL = "_pulumi-owner";

export const ownerSchema = matching(/^.{1,256}$/su, "an owner of 1 to 256 characters");
export const ttlSchema = wholeNumber(0, MAX_TTL);

function parseRecordName(text: string): string {
  const name = parseName(text);
  if (!name.startsWith(RESERVED_LABEL)) return name;
  throw new UserError(`Names that start with ${RESERVED_LABEL} hold ownership markers. Choose another name.`);
}

const affix = matching(/^([\w.-]|%\{record_type\})*$/, "part of a DNS name", (text) => text.toLowerCase()).optional();

const onlyTrue = flag.transform((value) => value || undefined);
const onlyFalse = flag.transform((value) => (value ? undefined : false));

const adoptFrom = fields({
  from: nonEmptyText.optional(),
  unmarked: flag.optional(),
  hosts: z.array(parsedString(parseName), "It must be a list of names.").transform(valueSet).optional(),
  externalDns: fields({ txtPrefix: affix, txtSuffix: affix, txtWildcardReplacement: affix })
    .refine((naming) => !(naming.txtPrefix && naming.txtSuffix), "Give txtPrefix or txtSuffix, as external-dns does.")
    .optional(),
})
  .refine(
    (adopt) => adopt.from ?? adopt.hosts ?? adopt.externalDns ?? adopt.unmarked === false,
    "Give `from` or `hosts`, or write `adopt: true`.",
  )
  .refine(
    (adopt) => adopt.from ?? adopt.unmarked !== false,
    "`unmarked: false` adopts nothing without `from`. Give it.",
  );

const targets = z
  .array(parsedString(parseTarget).nullish(), "It must be a list of addresses, or of one hostname.")
  .transform((entries) => valueSet(entries.filter((entry) => typeof entry === "string")))
  .refine(
    (entries) => entries.length < 2 || hostnameOf(entries) === undefined,
    "A hostname must be the only target. For several, give each its own DnsRecord with `routing.weight`.",
  );

type Schemas = { readonly [Key in keyof Declaration]-?: z.ZodType<Declaration[Key] | undefined> };

/** Each gives the canonical argument, or undefined for its default. `values` needs the type: see `valuesSchema`. */
export const ARGUMENT_SCHEMAS: Schemas = {
  name: parsedString(parseRecordName),
  zone: zoneSchema,
  type: oneOf(RECORD_TYPES),
  values: valuesSchema(undefined),
  alias: fields({
    dnsName: parsedString(parseHostname),
    hostedZoneId: zoneIdSchema.optional(),
    evaluateTargetHealth: flag.optional(),
  }),
  targets,
  ipv6: onlyFalse,
  preferCname: onlyTrue,
  whenEmpty: chosen<Declaration["whenEmpty"]>((value) =>
    typeof value === "object"
      ? fields({ cname: parsedString(parseHostname) })
      : z
          .enum(["keep", "withdraw"], 'It must be "keep", "withdraw" or { cname }.')
          .transform((word) => (word === "keep" ? undefined : word)),
  ),
  ttl: ttlSchema,
  routing: routingSchema,
  healthCheck: healthCheckSchema,
  shared: onlyTrue,
  owner: ownerSchema,
  adopt: chosen<Adopt | undefined>((value) => (typeof value === "boolean" ? onlyTrue : adoptFrom)),
  onConflict: z
    .enum(["fail", "warn"], 'It must be "fail" or "warn".')
    .transform((word) => (word === "fail" ? undefined : word)),
  waitForSync: onlyTrue,
  aws: awsSchema,
};

function listOf(parse: (text: string) => string): z.ZodType<string[]> {
  return z
    .array(parsedString(parse), "It must be a list of strings.")
    .min(1, "Give at least one value.")
    .transform(valueSet);
}

export function valuesSchema(type: RecordType | undefined): z.ZodType<string[]> {
  return listOf((text) => (type ? parseValueArgument(type, text) : text));
}

/** For values that were stored, and so mean what they say. */
export function storedValuesSchema(type: RecordType): z.ZodType<string[]> {
  return listOf((text) => parseValue(type, text));
}
