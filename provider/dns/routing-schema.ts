import { z } from "zod";
import { POLICIES, type Routing } from "./routing";
import { defined, fields, matching, nonEmptyText, oneOf, wholeNumber } from "./schema";

const upper = (text: string): string => text.toUpperCase();
const lower = (text: string): string => text.toLowerCase();
const count = (...values: unknown[]): number => values.filter((value) => value !== undefined).length;

export const regionSchema = matching(/^[a-z]+(-[a-z]+)+-\d+$/, 'an AWS region, such as "us-east-1"', lower);

function degrees(limit: number): z.ZodType<number> {
  const message = `It must be a number from -${limit} to ${limit}.`;
  // Route 53 keeps two decimals. Adding zero turns -0 into 0.
  return z
    .number(message)
    .min(-limit, message)
    .max(limit, message)
    .transform((value) => Number(value.toFixed(2)) + 0);
}

const geolocation = fields({
  continent: oneOf(["AF", "AN", "AS", "EU", "NA", "OC", "SA"]).optional(),
  country: matching(/^([A-Z]{2}|\*)$/, 'a two-letter country code, or "*" for the default', upper).optional(),
  subdivision: matching(/^[A-Z0-9]{1,3}$/, 'a subdivision code, such as "WA"', upper).optional(),
})
  .refine(
    ({ continent, country, subdivision }) => count(continent, country) === 1 && count(continent, subdivision) < 2,
    "Give a continent, or a country, or a country and a subdivision.",
  )
  .transform(defined);

const geoproximity = fields({
  region: regionSchema.optional(),
  localZoneGroup: nonEmptyText.transform(lower).optional(),
  coordinates: fields({ latitude: degrees(90), longitude: degrees(180) }).optional(),
  bias: wholeNumber(-99, 99).optional(),
})
  .refine(
    ({ region, localZoneGroup, coordinates }) => count(region, localZoneGroup, coordinates) === 1,
    "Give exactly one of region, localZoneGroup and coordinates.",
  )
  .transform((place) => defined({ ...place, bias: place.bias === 0 ? undefined : place.bias }));

export const routingSchema: z.ZodType<Routing> = fields({
  setIdentifier: matching(/^\P{Cc}{1,128}$/u, "a set identifier of 1 to 128 printable characters"),
  healthCheckId: matching(/^[\w-]{1,64}$/, "a health check id").optional(),
  weight: wholeNumber(0, 255).optional(),
  region: regionSchema.optional(),
  failover: oneOf(["PRIMARY", "SECONDARY"] as const).optional(),
  geolocation: geolocation.optional(),
  geoproximity: geoproximity.optional(),
  multivalue: z.literal(true, "It must be true, or left out.").optional(),
  cidr: fields({
    collectionId: matching(/^[\w-]{1,64}$/, "a CIDR collection id", lower),
    locationName: matching(/^([\w-]{1,16}|\*)$/, 'a location name of 1 to 16 characters, or "*" for the default'),
  }).optional(),
})
  .refine(
    (routing) => count(...POLICIES.map((policy) => routing[policy])) === 1,
    `Give exactly one of ${POLICIES.join(", ")}.`,
  )
  .transform(defined);
