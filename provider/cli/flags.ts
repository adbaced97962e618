// The flags that the commands share, and the account and the zone that they name.
import { InvalidArgumentError, Option, type Argument } from "commander";
import type { z } from "zod";
import { UserError } from "../base/errors";
import { ARGUMENT_SCHEMAS } from "../dns/argument-schemas";
import type { ExternalDnsNaming } from "../dns/declaration";
import { parseArgument } from "../dns/parse-declaration";
import { defined } from "../base/defined";
import { selectorOf, type AwsOptions, type ZoneSelector } from "../dns/zone";
import { awsSchema, zoneSchema } from "../dns/zone-schema";
import { strayMarkers } from "../ownership/stray-markers";
import { Accounts, type Account } from "../reconcile/account";
import { listNames, type ListedZone } from "../reconcile/listing";
import { connectionWith } from "../route53/connection";
import { NoSuchZoneError, ZoneChoiceError } from "../route53/zone-directory";
import { counted } from "./report";
import type { ExitCode, Output, Terminal } from "./terminal";

/** Each command has some of these. */
export interface Flags extends ExternalDnsNaming {
  readonly zone?: string;
  readonly profile?: string;
  readonly roleArn?: string;
  readonly state?: string;
  readonly showSecrets?: boolean;
  readonly format?: "text" | "markdown" | "json";
}

/** A command with its help. `run` gets its argument last. */
export interface Subcommand {
  readonly name: string;
  readonly summary: string;
  readonly description: string;
  readonly argument?: Argument;
  readonly options: readonly Option[];
  readonly examples: readonly string[];
  run(flags: object, terminal: Terminal, argument: string): Promise<ExitCode>;
}

/** Commander checks its own mandatory options first, so a mistyped flag would be reported as a missing one. */
export class RequiredOption extends Option {
  readonly whenMissing: string;

  constructor(flags: string, what: string) {
    super(flags, `${what} (required)`);
    this.whenMissing = `error: ${flags} is missing. Give ${what}.`;
  }
}

const formats = (...choices: string[]): Option =>
  new Option("--format <format>", "the format of the output").choices(choices).default("text");

export const SHARED = {
  zone: new RequiredOption("--zone <zone>", "the hosted zone's id or name"),
  account: [
    new Option("--profile <name>", "the AWS profile to use"),
    new Option("--role-arn <arn>", "an IAM role to assume, for a zone in another account"),
  ],
  naming: ["--txt-prefix <prefix>", "--txt-suffix <suffix>", "--txt-wildcard-replacement <label>"].map(
    (flags) => new Option(flags, `the ${flags.split(" ")[0]} that external-dns runs with`),
  ),
  showSecrets: new Option("--show-secrets", "also print owners and targets that are Pulumi secrets"),
  format: formats("text", "markdown", "json"),
  plainFormat: formats("text", "json"),
};

export function wholeNumber(text: string, max: number, advice: string): number {
  if (/^\d+$/.test(text) && Number(text) <= max) return Number(text);
  throw new InvalidArgumentError(advice);
}

/** A flag's value, checked like the argument that it stands for. */
export function parseFlag<T>(flag: string, schema: z.ZodType<T>, value: unknown): T {
  const { value: parsed, faults } = parseArgument(flag, schema, value);
  if (parsed === undefined) throw new UserError(`${flag}: ${faults.map(({ reason }) => reason).join(" ")}`);
  return parsed;
}

export const zoneFlag = (zone?: string): ZoneSelector => selectorOf(parseFlag("--zone", zoneSchema, zone));

export function awsOptionsOf({ profile, roleArn }: Flags): AwsOptions {
  const role = roleArn === undefined ? {} : parseFlag("--role-arn", awsSchema, { assumeRole: { roleArn } });
  return defined({ ...parseFlag("--profile", awsSchema, { profile }), ...role });
}

export const accountOf = (flags: Flags): Promise<Account> =>
  new Accounts().get(connectionWith({}, awsOptionsOf(flags)));

/** The naming flags, checked like `adopt.externalDns`. Undefined if none is given. */
export function namingOf({ txtPrefix, txtSuffix, txtWildcardReplacement }: Flags): ExternalDnsNaming | undefined {
  const externalDns = defined({ txtPrefix, txtSuffix, txtWildcardReplacement });
  const flags = Object.keys(externalDns).map((key) => `--${key.replace(/[A-Z]/g, "-$&").toLowerCase()}`);
  if (flags.length === 0) return undefined;
  const adopt = parseFlag(flags.join(", "), ARGUMENT_SCHEMAS.adopt, { externalDns });
  return typeof adopt === "object" ? adopt.externalDns : undefined;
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

export async function listZone(flags: Flags, stderr: Output): Promise<ListedZone & { readonly account: Account }> {
  const selector = zoneFlag(flags.zone);
  stderr.progress?.("Looking for the zone...", { still: true });
  const account = await accountOf(flags);
  const zone = await account.zones.find(selector).catch(withFlagAdvice);
  const records = account.records(zone);
  const onProgress = (sets: number): void => stderr.progress?.(`Reading ${zone.name}: ${counted(sets, "record set")}`);
  const listed = await listNames(records, () => records.listAll(onProgress));
  stderr.progress?.(`Going through ${counted(listed.listing.size, "name")} of ${zone.name}`);
  return { ...listed, account };
}

/** A warning where markers match no record. With the wrong naming, external-dns's records look like nobody's. */
export function strayMarkerWarnings({ records, listing }: ListedZone, naming?: ExternalDnsNaming): string[] {
  const stray = strayMarkers(records.zone, listing, naming);
  const warning =
    `No record matches ${counted(stray.length, "marker")} of external-dns, such as ${stray[0]?.name}. If it runs with --txt-prefix, ` +
    "--txt-suffix or --txt-wildcard-replacement, give the same flags here, or its records look like nobody's.";
  return stray.length > 0 ? [warning] : [];
}
