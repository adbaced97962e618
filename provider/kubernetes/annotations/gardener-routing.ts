// Gardener's routing policy: `{ type, setIdentifier, parameters }` as JSON.
import { UserError } from "../../base/errors";
import { defined } from "../../dns/schema";
import { ENGINE_UNKNOWN, fromEngine, UNKNOWN, type Written } from "../../dns/unknown";
import { at, textAt, writtenAt } from "../objects/manifest";
import { parseFlag, parseInteger, wordOf } from "./syntax";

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

/** The fields of a `Routing`, and `evaluateTargetHealth`. */
export function parseGardenerRouting(text: string): Record<string, unknown> {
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
