// Routing from external-dns's and Gardener's annotations. Its values are validated later, with the whole record.
import { UserError } from "../../base/errors";
import { POLICIES } from "../../dns/routing";
import { defined } from "../../dns/schema";
import { UNKNOWN, type Written } from "../../dns/unknown";
import { writtenAt } from "../objects/manifest";
import type { RecordOptions } from "../read/endpoint";
import type { Settings } from "../settings";
import type { Annotations } from "./annotations";
import { parseGardenerRouting, salvageSetIdentifier } from "./gardener-routing";
import { asText, parseFlag, parseInteger } from "./syntax";

type Fields = Record<string, unknown>;

function unlessEmpty(fields: Fields): Fields | undefined {
  const given = defined(fields);
  return Object.keys(given).length > 0 ? given : undefined;
}

function parseCoordinates(text: string): Fields {
  const [, latitude, longitude] = /^([+-]?[\d.]+)\s*,\s*([+-]?[\d.]+)$/.exec(text) ?? [];
  if (latitude === undefined) throw new UserError('Write a latitude and a longitude, such as "47.6,-122.3".');
  return { latitude: Number(latitude), longitude: Number(longitude) };
}

function externalDnsFields(annotations: Annotations): Fields {
  const text = (name: string): Written | undefined => annotations.option(name, asText);
  const continent = text("aws-geolocation-continent-code");
  const country = {
    country: text("aws-geolocation-country-code"),
    subdivision: text("aws-geolocation-subdivision-code"),
  };
  // This one is usually written with no value at all.
  const multivalue =
    annotations.option("aws-multi-value-answer", parseFlag) ?? annotations.has("aws-multi-value-answer");
  return defined({
    setIdentifier: text("set-identifier") ?? annotations.texts("set-identifier")[0],
    healthCheckId: text("aws-health-check-id"),
    weight: annotations.option("aws-weight", parseInteger),
    region: text("aws-region"),
    failover: text("aws-failover"),
    geolocation: continent === undefined ? unlessEmpty(country) : { continent },
    geoproximity: unlessEmpty({
      region: text("aws-geoproximity-region"),
      localZoneGroup: text("aws-geoproximity-local-zone-group"),
      coordinates: annotations.option("aws-geoproximity-coordinates", parseCoordinates),
      bias: annotations.option("aws-geoproximity-bias", parseInteger),
    }),
    multivalue: multivalue === false ? undefined : multivalue,
  });
}

function gardenerFields(annotations: Annotations): Fields {
  const key = "gardener/routing-policy";
  const parsed = annotations.option(key, parseGardenerRouting);
  if (typeof parsed === "object") return parsed;
  // The set identifier names the resource, so losing it to a stray comma would delete the record.
  return defined({ setIdentifier: parsed ?? annotations.texts(key).map(salvageSetIdentifier)[0] });
}

/** Each layer's policy replaces that of the one below, while a set identifier or health check shows through. */
function overlay(below: Fields, above: Fields): Fields {
  if (!POLICIES.some((policy) => policy in above)) return { ...below, ...above };
  return defined({ setIdentifier: below.setIdentifier, healthCheckId: below.healthCheckId, ...above });
}

export function readRouting(
  annotations: Annotations,
  fallback: Settings["routing"],
): Pick<RecordOptions, "routing" | "setIdentifier" | "evaluateTargetHealth"> & { readonly isAnnotated: boolean } {
  const { evaluateTargetHealth, ...gardener } = gardenerFields(annotations);
  const base = typeof fallback === "object" ? { ...fallback } : defined({ setIdentifier: fallback });
  const layers = [gardener, externalDnsFields(annotations)];
  const routing = unlessEmpty(layers.reduce(overlay, base));
  return {
    isAnnotated: layers.some(unlessEmpty),
    routing: fallback === UNKNOWN ? UNKNOWN : routing,
    setIdentifier: writtenAt(routing, "setIdentifier"),
    evaluateTargetHealth: evaluateTargetHealth === false ? false : undefined,
  };
}
