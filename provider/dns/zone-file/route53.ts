// Aliases and routing in a zone file, as cli53 spells them. The policies that it lacks follow its pattern.
//
//   app 86400 AWS ALIAS A www $self false
//   db 60 IN A 192.0.2.11 ; AWS routing="WEIGHTED" weight=0 identifier="old"
import { quoted, UserError } from "../../base/errors";
import type { Declaration } from "../declaration";
import { describeFaults, parseArgument } from "../parse-declaration";
import type { Alias } from "../record-set";
import { policyOf, type Policy, type Routing } from "../routing";
import { routingSchema } from "../routing-schema";
import { defined } from "../../base/defined";
import type { Zone } from "../zone";
import { readName, readString, writeName, writeString } from "./spelling";

/** Stands for the id of whichever hosted zone gets the file. */
const OWN_ZONE = "$self";
const POLICY_NAMES: Readonly<Record<Policy, string>> = {
  weight: "WEIGHTED",
  region: "LATENCY",
  failover: "FAILOVER",
  geolocation: "GEOLOCATION",
  geoproximity: "GEOPROXIMITY",
  multivalue: "MULTIVALUE",
  cidr: "CIDR",
  azAffinity: "AZAFFINITY",
};
/** Where each setting lies in a `Routing`, in the order of writing. */
const SETTINGS = new Map([
  ["weight", ["weight"]],
  ["region", ["region"]],
  ["failover", ["failover"]],
  ["countryCode", ["geolocation", "country"]],
  ["continentCode", ["geolocation", "continent"]],
  ["subdivisionCode", ["geolocation", "subdivision"]],
  ["awsRegion", ["geoproximity", "region"]],
  ["localZoneGroup", ["geoproximity", "localZoneGroup"]],
  ["latitude", ["geoproximity", "coordinates", "latitude"]],
  ["longitude", ["geoproximity", "coordinates", "longitude"]],
  ["bias", ["geoproximity", "bias"]],
  ["collectionId", ["cidr", "collectionId"]],
  ["locationName", ["cidr", "locationName"]],
  ["availabilityZone", ["azAffinity", "availabilityZone"]],
  ["availabilityZoneGroup", ["azAffinity", "availabilityZoneGroup"]],
  ["affinityRegion", ["azAffinity", "region"]],
  ["partition", ["azAffinity", "partition"]],
  ["global", ["azAffinity", "global"]],
  ["healthCheckId", ["healthCheckId"]],
  ["identifier", ["setIdentifier"]],
]);
const KEYS = [...SETTINGS.keys()];
/** Wider than what can be read, so that damaged routing does not pass for a plain record with a comment. */
const ROUTING_COMMENT = new RegExp(
  String.raw`\bAWS\s+(routing|${KEYS.join("|")})\s*=|\b(routing|identifier)\s*=\s*["'“]`,
  "i",
);
const SETTING = /\s+(\w+)=(?:"((?:[^"\\]|\\.)*)"|(-?\d+(?:\.\d+)?|true))/gsy;

type Fields = Record<string, unknown>;

/** Undefined for a comment that says nothing of routing. */
export function readRouting(comment: string): Routing | undefined {
  if (!ROUTING_COMMENT.test(comment)) return undefined;
  const invalid = (reason: string): UserError => new UserError(`Its routing cannot be read. ${reason}`);
  const text = comment.replace(/^;\s*AWS/, "");
  if (!/^\s*(;|$)/.test(text.replace(SETTING, "")) || text === comment) {
    throw invalid('Write it like this: ; AWS routing="WEIGHTED" weight=1 identifier="blue"');
  }
  const settings = new Map<string, unknown>();
  for (const [, key = "", inside, bare] of text.matchAll(SETTING)) {
    if (settings.has(key)) throw invalid(`${quoted(key)} is given twice.`);
    settings.set(key, inside === undefined ? bare === "true" || Number(bare) : readString(inside));
  }
  const named = settings.get("routing");
  settings.delete("routing");
  const fields: Fields = named === POLICY_NAMES.multivalue ? { multivalue: true } : {};
  for (const [key, value] of settings) {
    const path = SETTINGS.get(key);
    if (!path) throw invalid(`${quoted(key)} is not one of ${KEYS.join(", ")}.`);
    const holder = path.slice(0, -1).reduce((outer, step) => (outer[step] ??= {}) as Fields, fields);
    holder[path.at(-1) ?? ""] = value;
  }
  const { value: routing, faults } = parseArgument("routing", routingSchema, fields);
  const policy = routing && policyOf(routing);
  if (!policy) throw invalid(describeFaults(faults));
  if (named !== POLICY_NAMES[policy]) throw invalid(`Its settings are those of routing="${POLICY_NAMES[policy]}".`);
  return routing;
}

export function writeRouting(routing: Routing): string {
  const policy = policyOf(routing);
  if (!policy) throw new UserError("Its routing policy is newer than this library.");
  const settings = [...SETTINGS].flatMap(([key, path]) => {
    const value = path.reduce<unknown>((outer, step) => (outer as Fields | undefined)?.[step], routing);
    return value === undefined ? [] : `${key}=${typeof value === "string" ? writeString(value) : value}`;
  });
  return `; AWS routing="${POLICY_NAMES[policy]}" ${settings.join(" ")}`;
}

/** Reads the words after `AWS`. An alias within the zone gets no hosted zone id, and only its target can be relative. */
export function readAlias(
  words: readonly string[],
  zoneOrigin: string,
): { type: string; alias: Declaration["alias"]; data: string[]; origin: string } {
  const [keyword, type = "", target = "", zoneId, health = "", extra] = words;
  if (keyword?.toUpperCase() !== "ALIAS" || !/^(true|false)$/.test(health) || extra !== undefined) {
    throw new UserError(`Write an alias as: AWS ALIAS TYPE TARGET ZONE_ID true|false. ZONE_ID may be ${OWN_ZONE}.`);
  }
  const [origin, hostedZoneId] = zoneId === OWN_ZONE ? [zoneOrigin] : ["", zoneId];
  const alias = defined({ dnsName: readName(target, origin), hostedZoneId, evaluateTargetHealth: health === "true" });
  return { type: type.toUpperCase(), alias, data: [target], origin };
}

export function writeAlias(type: string, { dnsName, hostedZoneId, evaluateTargetHealth }: Alias, zone: Zone): string {
  const zoneId = hostedZoneId === zone.id ? OWN_ZONE : hostedZoneId;
  return `AWS\tALIAS\t${type} ${writeName(dnsName)} ${zoneId} ${evaluateTargetHealth}`;
}
