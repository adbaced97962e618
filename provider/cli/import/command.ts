// `kube-route53 import`: a zone's records as a program that adopts them.
import type { ExternalDnsNaming } from "../../dns/declaration";
import { quoted, UserError } from "../../base/errors";
import { describeZone } from "../../dns/zone";
import { holdersOf, ownersOf } from "../../reconcile/holders";
import { conclude, type ExitCode, type Terminal } from "../terminal";
import type { ListedZone } from "../../reconcile/listing";
import { awsOptionsOf, listZone, namingOf, strayMarkerWarning, type ZoneFlags } from "../zone-listing";
import { importAt } from "../../inspect/import";
import { describeSkipped, recordsModule } from "./module-text";
import { Option, type Command } from "commander";
import { examples, withAccount, withNaming, type DefineCommand } from "../flags";
import { importZoneFile } from "./zone-file";

interface ImportOptions extends ZoneFlags, ExternalDnsNaming {
  readonly from?: string;
}

function assertHoldsRecords(from: string, { records, views }: ListedZone, naming: ExternalDnsNaming | undefined): void {
  const owners = ownersOf(views.flatMap((view) => view.sets.flatMap((set) => holdersOf(view, set, naming))));
  if (owners.includes(from)) return;
  const hint =
    owners.length > 0
      ? `Its owners are ${owners.map(quoted).join(", ")}.`
      : "No record there has an owner, so leave out --from.";
  throw new UserError(`${quoted(from)} owns no record in ${describeZone(records.zone)}. ${hint}`);
}

async function importZone(options: ImportOptions, terminal: Terminal): Promise<ExitCode> {
  const { from } = options;
  const naming = namingOf(options);
  const listed = await listZone(options, terminal.stderr);
  const { records, views } = listed;
  const { zone } = records;
  if (from !== undefined) assertHoldsRecords(from, listed, naming);

  const imported = views.flatMap((view) => importAt(view, { from, naming }));
  const missed = imported.flatMap((one) => ("skipped" in one && one.missed ? describeSkipped(one) : []));
  const losses = missed.concat(strayMarkerWarning(listed, naming) ?? []);
  const head = [
    `The records of ${describeZone(zone)}, from \`kube-route53 import\`.`,
    "The first `pulumi up` makes this stack their owner, and changes none. From then on, removing one here deletes it.",
  ];
  const selector = { id: zone.id, name: zone.name, private: zone.private };
  const aws = awsOptionsOf(options);
  return conclude(terminal, recordsModule({ head, zone: selector, aws, records: imported, losses }));
}

interface Flags extends Omit<ImportOptions, "zone"> {
  readonly zone?: readonly string[];
  readonly zoneFile?: string;
  readonly externalDns?: string;
}

const OF_LIVE_ZONE = ["from", "txtPrefix", "txtSuffix", "txtWildcardReplacement"];

const collect = (value: string, before: readonly string[] = []): string[] => [...before, value];

export const defineImport: DefineCommand = (program, terminal, finish) => {
  async function run({ zone: zones = [], zoneFile, externalDns, ...rest }: Flags, command: Command): Promise<ExitCode> {
    if (externalDns !== undefined) {
      const { importExternalDns } = await import("./external-dns/command.js");
      return importExternalDns(externalDns, { ...rest, zones }, terminal);
    }
    const options = {
      ...rest,
      zone:
        zones.at(-1) ??
        command.error("error: There is nothing to import from. Give --zone <zone> or --external-dns <file>."),
    };
    return zoneFile === undefined ? importZone(options, terminal) : importZoneFile(zoneFile, options, terminal);
  }

  const command = program
    .command("import")
    .summary("print a Pulumi program for records that exist")
    .description(
      "Prints a Pulumi program that manages the records of a hosted zone or a zone file, or that replaces " +
        "external-dns. Nothing changes until you run that program. If it has to leave something out, it says why " +
        "and exits with 1.",
    )
    .option("--zone <zone>", "the hosted zone's id or name; with --external-dns, one for each zone", collect)
    .addOption(
      new Option("--zone-file <file>", "take the records from this BIND zone file, or - for standard input").conflicts(
        OF_LIVE_ZONE,
      ),
    )
    .addOption(
      new Option(
        "--external-dns <file>",
        "translate this Deployment or these Helm values of external-dns, or - for standard input",
      ).conflicts([...OF_LIVE_ZONE, "zoneFile"]),
    )
    .option(
      "--from <owner>",
      "also take over the records of this stack, or of this owner id of external-dns or Gardener",
    );
  withNaming(withAccount(command))
    .addHelpText(
      "after",
      examples(
        "kube-route53 import --zone example.com > records.ts",
        "kube-route53 import --zone example.com --from my-cluster --txt-prefix edns- > records.ts",
        "kube-route53 import --zone example.com --zone-file example.com.zone > records.ts",
        "kubectl get deployment external-dns -o yaml | kube-route53 import --external-dns - > dns.ts",
      ),
    )
    .action(async (flags: Flags) => finish(await run(flags, command)));
};
