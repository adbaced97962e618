// Where an instance writes, and which records there are its own.
import { z } from "zod";
import { ARGUMENT_SCHEMAS } from "../../../dns/argument-schemas";
import { parseName } from "../../../dns/name";
import { defined, parsedString } from "../../../dns/schema";
import type { AwsOptions, ZoneSelector } from "../../../dns/zone";
import { awsSchema, zoneIdSchema } from "../../../dns/zone-schema";
import { namingOf, parseFlag } from "../../zone-listing";
import type { Instance } from "./instance";

export interface Domain {
  readonly name: string;
  /** Written with a dot in front, it covers only what is below the name. */
  readonly onlyBelow: boolean;
}

const zoneType = z.enum(["public", "private"], "It must be public or private.");

export function domainsOf(instance: Instance, flag: string): Domain[] {
  return instance.all(flag).map((written) => ({
    name: parseFlag(`--${flag}`, parsedString(parseName), written.trim().replace(/^\./, "")),
    onlyBelow: written.trim().startsWith("."),
  }));
}

/** A regular expression takes the place of both lists of domains. */
export const filtersByPattern = (instance: Instance): boolean =>
  ["regex-domain-filter", "regex-domain-exclusion"].some((flag) => instance.one(flag));

function tagsOf(instance: Instance): Record<string, string> | undefined {
  const pairs = instance.all("aws-zone-tags").map((tag) => tag.split(/=(.*)/s).map((part) => part.trim()));
  const tags = pairs.flatMap(([key, value]) => (key && value ? [[key, value] as const] : []));
  if (tags.length < pairs.length) instance.notCarried("aws-zone-tags", "A tag with no value selects no zone here.");
  return tags.length > 0 ? Object.fromEntries(tags) : undefined;
}

/** external-dns takes every zone that its filters match. Without access to AWS, only those that they name are known. */
export function zonesOf(instance: Instance, stated: readonly ZoneSelector[]): ZoneSelector[] {
  const type = instance.one("aws-zone-type");
  const isPrivate = type === undefined ? undefined : parseFlag("--aws-zone-type", zoneType, type) === "private";
  const common = defined({ private: isPrivate, tags: tagsOf(instance) });
  const ids = instance.all("zone-id-filter").map((id) => parseFlag("--zone-id-filter", zoneIdSchema, id));
  const domains = domainsOf(instance, "domain-filter");
  const matchesParent = instance.on("aws-zone-match-parent");
  if (stated.length > 0) return stated.map((zone) => (zone.id ? zone : { ...zone, private: common.private }));
  // An id that the other flags rule out is not external-dns's zone. The preview says so, and nothing is written there.
  if (ids.length > 0) return ids.map((id) => ({ id, ...common }));

  const names = [...new Set(domains.map(({ name }) => name))];
  const fix = "List the zones in `zones`, or give each with --zone.";
  if (names.length === 0 && !common.tags) instance.notes.push(`No flag names a zone, so \`zones\` is empty. ${fix}`);
  else if (names.length === 0) instance.notes.push(`--aws-zone-tags must match one zone here. If not: ${fix}`);
  else if (matchesParent) instance.notCarried("aws-zone-match-parent", `Each domain is taken for a zone. ${fix}`);
  else if (filtersByPattern(instance)) instance.notes.push(`A regular expression may match more zones. ${fix}`);
  return names.length === 0 && common.tags ? [common] : names.map((name) => ({ name, ...common }));
}

export function adoptOf(instance: Instance): unknown {
  const registry = instance.one("registry") ?? "txt";
  const from = instance.one("txt-owner-id") ?? "default";
  const naming = namingOf({
    txtPrefix: instance.one("txt-prefix"),
    txtSuffix: instance.one("txt-suffix"),
    txtWildcardReplacement: instance.one("txt-wildcard-replacement"),
  });
  const encrypted = instance.on("txt-encrypt-enabled");
  if (registry !== "txt" || encrypted) {
    instance.notCarried(
      encrypted ? "txt-encrypt-enabled" : "registry",
      "Its records cannot be told from hand-made ones, so none is adopted. To take both, set `unmarked: true`.",
    );
  }
  return parseFlag("--txt-owner-id", ARGUMENT_SCHEMAS.adopt, { from, unmarked: false, externalDns: naming ?? {} });
}

export function awsOf(instance: Instance): AwsOptions {
  const [profile, another] = instance.all("aws-profile");
  if (another) instance.notCarried("aws-profile", "Only the first is used. Give each zone its own `aws.profile`.");
  const roleArn = instance.one("aws-assume-role");
  return parseFlag("--aws-assume-role", awsSchema, defined({ profile, assumeRole: roleArn && { roleArn } }));
}
