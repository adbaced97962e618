import { z } from "zod";
import { parseName } from "./name";
import { regionSchema } from "./routing-schema";
import { chosen, fields, flag, matching, nonEmptyText, parsedString } from "./schema";
import type { AwsOptions, ZoneSelector } from "./zone";

const ZONE_ID = /^[A-Z][A-Z0-9]{0,31}$/;
const bareId = (text: string): string => text.replace(/^\/?hostedzone\//, "");

export const zoneIdSchema = matching(ZONE_ID, 'a hosted zone id, such as "Z0123456789ABC"', bareId);

export const awsSchema: z.ZodType<AwsOptions> = fields({
  region: regionSchema.optional(),
  profile: nonEmptyText.optional(),
  // The pattern leaves no room for a password, which would enter state; nor does the message repeat one.
  endpoint: z
    .string()
    .regex(/^https?:\/\/[^\s@]+$/, "It must be an http or https URL with no password.")
    .optional(),
  assumeRole: fields({
    roleArn: matching(/^arn:[\w-]+:iam::\d{12}:role\/\S+$/, 'a role ARN, such as "arn:aws:iam::123456789012:role/dns"'),
    externalId: nonEmptyText.optional(),
    sessionName: matching(/^[\w+=,.@-]{2,64}$/, "a session name of 2 to 64 letters, digits or +=,.@_-").optional(),
  }).optional(),
});

const selectorSchema = fields({
  id: zoneIdSchema.optional(),
  name: parsedString(parseName).optional(),
  private: flag.optional(),
  tags: z.record(z.string(), z.string("It must be a string."), "It must map tag names to values.").optional(),
  aws: awsSchema.optional(),
});

/** A zone argument: an id, a name, or a selector. */
export const zoneSchema = chosen<string | ZoneSelector>((value) => {
  if (typeof value !== "string") return selectorSchema;
  return ZONE_ID.test(value) || bareId(value) !== value ? zoneIdSchema : parsedString(parseName);
});
