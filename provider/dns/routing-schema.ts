import { z } from "zod";
import { POLICIES, type Routing } from "./routing";
import { fields, matching, nonEmptyText, oneOf, wholeNumber } from "./schema";
import { defined } from "../base/defined";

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
}).refine(
  ({ continent, country, subdivision }) => count(continent, country) === 1 && count(continent, subdivision) < 2,
  "Give a continent, or a country, or a country and a subdivision.",
);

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

const mustBeTrue = z.literal(true, "It must be true, or left out.");

const azAffinity = fields({
  availabilityZone: matching(
    /^[a-z\d]+-az\d+$/,
    'the id of an Availability Zone, such as "use1-az1", not its name',
    lower,
  ).optional(),
  availabilityZoneGroup: matching(/^[a-z\d-]+-zg-\d+$/, 'a zone group, such as "us-east-1-zg-1"', lower).optional(),
  region: regionSchema.optional(),
  partition: matching(/^aws(-[a-z]+)*$/, 'an AWS partition, such as "aws"', lower).optional(),
  global: mustBeTrue.optional(),
}).refine(
  (place) => count(...Object.values(place)) === 1,
  "Give exactly one of availabilityZone, availabilityZoneGroup, region, partition and global.",
);

export const routingSchema: z.ZodType<Routing> = fields({
  setIdentifier: matching(/^\P{Cc}{1,128}$/u, "a set identifier of 1 to 128 printable characters"),
  healthCheckId: matching(/^[\w-]{1,64}$/, "a health check id").optional(),
  weight: wholeNumber(0, 255).optional(),
  region: regionSchema.optional(),
  failover: oneOf(["PRIMARY", "SECONDARY"] as const).optional(),
  geolocation: geolocation.optional(),
  geoproximity: geoproximity.optional(),
  multivalue: mustBeTrue.optional(),
  cidr: fields({
    collectionId: matching(/^[\w-]{1,64}$/, "a CIDR collection id", lower),
    locationName: matching(/^([\w-]{1,16}|\*)$/, 'a location name of 1 to 16 characters, or "*" for the default'),
  }).optional(),
  azAffinity: azAffinity.optional(),
}).refine(
  (routing) => count(...POLICIES.map((policy) => routing[policy])) === 1,
  `Give exactly one of ${POLICIES.join(", ")}.`,
);
