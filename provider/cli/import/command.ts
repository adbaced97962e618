// `kube-route53 import`: a zone, a zone file or external-dns's settings as a program.
import { Option } from "commander";
import { UserError } from "../../base/errors";
import { SHARED, type Flags, type Subcommand } from "../flags";
import type { ExitCode, Terminal } from "../terminal";
import { importZone, importZoneFile } from "./records";

interface ImportFlags extends Omit<Flags, "zone"> {
  readonly zone?: readonly string[];
  readonly zoneFile?: string;
  readonly externalDns?: string;
}

const OF_LIVE_ZONE = ["from", "txtPrefix", "txtSuffix", "txtWildcardReplacement"];

const collect = (value: string, before: readonly string[] = []): string[] => [...before, value];
const fileOption = (flag: string, what: string): Option =>
  new Option(`${flag} <file>`, `${what}, or - for standard input`).conflicts(OF_LIVE_ZONE);

async function run(given: ImportFlags, terminal: Terminal): Promise<ExitCode> {
  const { zone: zones = [], zoneFile, externalDns, ...rest } = given;
  if (externalDns !== undefined) {
    const { importExternalDns } = await import("./external-dns/command.js");
    return importExternalDns(externalDns, { ...rest, zones }, terminal);
  }
  if (!zones[0]) throw new UserError("There is nothing to import from. Give --zone <zone> or --external-dns <file>.");
  if (zones.length > 1) throw new UserError("A program is printed for one zone. Give one --zone at a time.");
  const flags = { ...rest, zone: zones[0] };
  return zoneFile === undefined ? importZone(flags, terminal) : importZoneFile(zoneFile, flags, terminal);
}

export const IMPORT: Subcommand = {
  name: "import",
  summary: "print a Pulumi program for records that exist",
  description:
    "Prints a Pulumi program that manages the records of a hosted zone or a zone file, or that replaces external-dns. " +
    "Nothing changes until you run that program. If it has to leave something out, it says why and exits with 1.",
  options: [
    new Option("--zone <zone>", "the hosted zone's id or name; with --external-dns, one for each zone").argParser(
      collect,
    ),
    fileOption("--zone-file", "take the records from this BIND zone file").conflicts("externalDns"),
    fileOption("--external-dns", "translate this Deployment or these Helm values of external-dns"),
    new Option(
      "--from <owner>",
      "also take over the records of this stack, or of this owner id of external-dns or Gardener",
    ),
    ...SHARED.account,
    ...SHARED.naming,
  ],
  examples: [
    "kube-route53 import --zone example.com > records.ts",
    "kube-route53 import --zone example.com --from my-cluster --txt-prefix edns- > records.ts",
    "kube-route53 import --zone example.com --zone-file example.com.zone > records.ts",
    "kubectl get deployment external-dns -o yaml | kube-route53 import --external-dns - > dns.ts",
  ],
  run,
};
