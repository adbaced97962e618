// A record's options, from the annotations of external-dns and Gardener. They are validated later, with the whole record.
import { UserError } from "../../base/errors";
import { POLICIES } from "../../dns/routing";
import { defined } from "../../base/defined";
import { ENGINE_UNKNOWN, fromEngine, UNKNOWN, type Written } from "../../dns/unknown";
import { at, textAt, writtenAt } from "../objects/manifest";
import type { RecordOptions } from "../read/endpoint";
import type { Settings } from "../settings";
import { Annotations } from "./annotations";
import { parseFlag, parseInteger, parseTtl, wordOf } from "./syntax";

type Fields = Record<string, unknown>;

const NAMED_LOCATIONS = new Map([
  ["default", "country=*"],
  ["africa", "continent=AF"],
  ["antarctica", "continent=AN"],
  ["asia", "continent=AS"],
  ["europe", "continent=EU"],
  ["north america", "continent=NA"],
  ["oceania", "continent=OC"],
  ["south america", "continent=SA"],
]);

function parseLocation(text: string): Record<string, string> {
  const pairs = (NAMED_LOCATIONS.get(text.toLowerCase()) ?? text).split(",").map((pair) => {
    const [, key, code] = /^\s*(continent|country|subdivision)=(\S+)\s*$/.exec(pair) ?? [];
    if (key && code) return [key, code] as const;
    throw new UserError('Write the location as a continent, "Default", or codes such as "country=US,subdivision=WA".');
  });
  return Object.fromEntries(pairs);
}

function parseCollection(text: string): string {
  if (/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text)) return text;
  throw new UserError("Give the CIDR collection by its id, not its name.");
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new UserError('Write JSON such as {"type":"weighted","setIdentifier":"blue","parameters":{"weight":"10"}}.');
  }
}

/** From `{ type, setIdentifier, parameters }` as JSON to the fields of a `Routing`, and `evaluateTargetHealth`. */
export function parseGardenerRouting(text: string): Fields {
  const json = parseJson(text);
  const policy = fromEngine(json);
  if (at(policy, "setIdentifier") === undefined && salvageSetIdentifier(text) !== undefined) {
    throw new UserError('Write the key as "setIdentifier".');
  }
  if (!text.includes(ENGINE_UNKNOWN) && JSON.stringify(json).toLowerCase().includes(ENGINE_UNKNOWN)) {
    throw new UserError("It spells the text that Pulumi reserves for unknown values. Change that.");
  }
  const parameter = (name: string, parse = (value: string): unknown => value): unknown => {
    const value = writtenAt(policy, "parameters", name);
    return value === undefined || value === UNKNOWN ? value : parse(value.trim());
  };
  const policies = {
    weighted: () => ({ weight: parameter("weight", parseInteger) }),
    latency: () => ({ region: parameter("region") }),
    geolocation: () => ({ geolocation: parameter("location", parseLocation) }),
    failover: () => ({ failover: parameter("failoverRecordType") }),
    "ip-based": () => ({
      cidr: { collectionId: parameter("collection", parseCollection), locationName: parameter("location") },
    }),
  } satisfies Record<string, () => object>;
  const type = wordOf(...(Object.keys(policies) as (keyof typeof policies)[]))(textAt(policy, "type") ?? "");
  return defined({
    ...policies[type](),
    setIdentifier: at(policy, "setIdentifier"),
    healthCheckId: parameter("healthCheckID"),
    evaluateTargetHealth: parameter("disableEvaluateTargetHealth", (value) => !parseFlag(value)),
  });
}

/** The set identifier in a policy that is malformed elsewhere. */
export function salvageSetIdentifier(text: Written): Written | undefined {
  if (text === UNKNOWN) return text;
  return fromEngine(
    /\bset[ _-]?[id]{1,2}\w{0,20}\b["']?\s*(?::\s*)?["']?([^"':,}\s][^"',}\n]*)/i.exec(text)?.[1]?.trim(),
  );
}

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
  const text = (name: string): Written | undefined => annotations.text(name);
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

function readRouting(annotations: Annotations, fallback: Settings["routing"]): RecordOptions {
  const faults = annotations.faults.length;
  const { evaluateTargetHealth, ...gardener } = gardenerFields(annotations);
  const base = typeof fallback === "object" ? { ...fallback } : defined({ setIdentifier: fallback });
  const layers = [gardener, externalDnsFields(annotations)];
  const routing = unlessEmpty(layers.reduce(overlay, base));
  return {
    annotated: layers.some(unlessEmpty) ? "routing" : undefined,
    isRoutingFaulty: annotations.faults.length > faults,
    routing: fallback === UNKNOWN ? UNKNOWN : routing,
    setIdentifier: writtenAt(routing, "setIdentifier"),
    evaluateTargetHealth: evaluateTargetHealth === false ? false : undefined,
  };
}

const ALIAS_STACKS: Partial<Record<Written, string>> = { a: "ipv4", aaaa: "ipv6" };

const ALIAS_OPTIONS = [
  "alias",
  "gardener/ip-stack",
  "dualstack",
  "aws-target-hosted-zone",
  "aws-evaluate-target-health",
];

function readAlias(annotations: Annotations, settings: Settings): RecordOptions {
  const word = annotations.option("alias", wordOf("true", "false", "a", "aaaa"));
  const alias = word === undefined || word === UNKNOWN ? word : word !== "false";
  const stack =
    annotations.option("gardener/ip-stack", wordOf("ipv4", "dual-stack", "ipv6")) ?? ALIAS_STACKS[word ?? ""];
  const dualStack = annotations.option("dualstack", parseFlag);
  return {
    alias,
    preferCname: typeof alias === "boolean" ? !alias : (alias ?? settings.preferCname),
    ipv6: stack === undefined ? (dualStack ?? settings.ipv6) : stack === UNKNOWN ? UNKNOWN : stack !== "ipv4",
    aliasOnlyIpv6: stack === "ipv6",
  };
}

export function readPause(annotations: Annotations): RecordOptions["paused"] {
  const ignore = annotations.option("gardener/ignore", wordOf("true", "reconcile", "full", "false"));
  const isMistyped = ignore === undefined && annotations.texts("gardener/ignore").length > 0;
  if (ignore === "full" || isMistyped) return "deletion too";
  return ignore === "true" || ignore === "reconcile" ? "updates" : undefined;
}

/** The options that annotations give, over the component's defaults. Faults are left in `annotations`. */
export function readOptions(annotations: Annotations, settings: Settings): RecordOptions {
  // The class chooses among Gardener's controllers, all of which this replaces.
  annotations.tolerate("gardener/class");
  const { routing, setIdentifier, isRoutingFaulty, evaluateTargetHealth, annotated } = readRouting(
    annotations,
    settings.routing,
  );
  return {
    routing,
    setIdentifier,
    isRoutingFaulty,
    ...readAlias(annotations, settings),
    ttl: annotations.option(["ttl", "gardener/ttl"], parseTtl) ?? settings.ttl,
    aliasZoneId: annotations.text("aws-target-hosted-zone"),
    evaluateTargetHealth: annotations.option("aws-evaluate-target-health", parseFlag) ?? evaluateTargetHealth,
    zoneId: annotations.option("aws-hosted-zone-id", (text) => text.replace(/^\/?hostedzone\//, "").toUpperCase()),
    paused: readPause(annotations),
    annotated: annotated ?? (annotations.has(...ALIAS_OPTIONS) ? "alias options" : undefined),
  };
}
