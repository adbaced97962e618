// The zone that a command's flags name, and its listing.
import type { z } from "zod";
import { UserError } from "../base/errors";
import { ARGUMENT_SCHEMAS } from "../dns/argument-schemas";
import type { ExternalDnsNaming } from "../dns/declaration";
import { parseArgument } from "../dns/parse-declaration";
import { defined } from "../dns/schema";
import { selectorOf, type AwsOptions, type ZoneSelector } from "../dns/zone";
import { awsSchema, zoneSchema } from "../dns/zone-schema";
import { strayMarkers } from "../ownership/stray-markers";
import { Accounts, type Account } from "../reconcile/account";
import { listNames, type ListedZone, type Listing } from "../reconcile/listing";
import type { ZoneRecords } from "../reconcile/zone-records";
import { connectionWith } from "../route53/connection";
import { NoSuchZoneError, ZoneChoiceError } from "../route53/zone-directory";
import { counted } from "./report";
import type { Output } from "./terminal";

export interface ZoneFlags {
  readonly zone: string;
  readonly profile?: string;
  readonly roleArn?: string;
}

/** A flag's value, checked like the argument that it stands for. */
export function parseFlag<T>(flag: string, schema: z.ZodType<T>, value: unknown): T {
  const { value: parsed, faults } = parseArgument(flag, schema, value);
  if (parsed === undefined) throw new UserError(`${flag}: ${faults.map(({ reason }) => reason).join(" ")}`);
  return parsed;
}

export const zoneFlag = (zone: string): ZoneSelector => selectorOf(parseFlag("--zone", zoneSchema, zone));

export function awsOptionsOf({ profile, roleArn }: Partial<ZoneFlags>): AwsOptions {
  const role = roleArn === undefined ? {} : parseFlag("--role-arn", awsSchema, { assumeRole: { roleArn } });
  return defined({ ...parseFlag("--profile", awsSchema, { profile }), ...role });
}

export function accountOf(options: Partial<ZoneFlags>): Promise<Account> {
  return new Accounts().get(connectionWith({}, awsOptionsOf(options)));
}

/** Rethrows a failure to find a zone, with advice that names flags and no arguments of a program. */
export function withFlagAdvice(error: unknown): never {
  if (!(error instanceof ZoneChoiceError)) throw error;
  const advice =
    error instanceof NoSuchZoneError
      ? "Check that the name is right and written in full, or choose another account with --profile or --role-arn."
      : "Give the id of one with --zone.";
  throw new UserError(`${error.problem} ${advice}`);
}

/** The naming flags, checked like `adopt.externalDns`. Undefined if none is given. */
export function namingOf(options: ExternalDnsNaming): ExternalDnsNaming | undefined {
  const { txtPrefix, txtSuffix, txtWildcardReplacement } = options;
  const externalDns = defined({ txtPrefix, txtSuffix, txtWildcardReplacement });
  if (Object.keys(externalDns).length === 0) return undefined;
  const flags = Object.keys(externalDns).map(
    (key) => `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`,
  );
  const adopt = parseFlag(flags.join(", "), ARGUMENT_SCHEMAS.adopt, { externalDns });
  return typeof adopt === "object" ? adopt.externalDns : undefined;
}

async function listWithProgress(records: ZoneRecords, stderr: Output): Promise<Listing> {
  const { name } = records.zone;
  const listing = await records.listAll((sets) => stderr.progress?.(`Reading ${name}: ${counted(sets, "record set")}`));
  stderr.progress?.(`Going through ${counted(listing.size, "name")} of ${name}`);
  return listing;
}

export async function listZone(options: ZoneFlags, stderr: Output): Promise<ListedZone> {
  const selector = zoneFlag(options.zone);
  stderr.progress?.("Looking for the zone...", { still: true });
  const account = await accountOf(options);
  const records = account.records(await account.zones.find(selector).catch(withFlagAdvice));
  return listNames(records, () => listWithProgress(records, stderr));
}

/** A warning where markers match no record. With the wrong naming, external-dns's records look like nobody's. */
export function strayMarkerWarning(
  { records, listing }: ListedZone,
  naming: ExternalDnsNaming | undefined,
): string | undefined {
  const stray = strayMarkers(records.zone, listing, naming);
  if (stray.length === 0) return undefined;
  return (
    `No record matches ${counted(stray.length, "marker")} of external-dns, such as ${stray[0]?.name}. If it runs with --txt-prefix, ` +
    "--txt-suffix or --txt-wildcard-replacement, give the same flags here, or its records look like nobody's."
  );
}
