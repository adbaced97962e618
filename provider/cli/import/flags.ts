import { Option, type Command } from "commander";
import { examples, withAccount, withNaming, type DefineCommand } from "../flags";
import type { ExitCode } from "../terminal";
import { importZone, type ImportOptions } from "./command";
import { importZoneFile } from "./zone-file";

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
      zone: zones.at(-1) ?? command.error("error: give --zone <zone> or --external-dns <file>"),
    };
    return zoneFile === undefined ? importZone(options, terminal) : importZoneFile(zoneFile, options, terminal);
  }

  const command = program
    .command("import")
    .description("print a program for a hosted zone, a zone file, or what external-dns publishes")
    .option("--zone <zone>", "the hosted zone's id or name; with --external-dns, one for each zone", collect)
    .addOption(new Option("--zone-file <file>", "read this BIND zone file, not AWS").conflicts(OF_LIVE_ZONE))
    .addOption(
      new Option("--external-dns <file>", "read its Deployment or Helm values, not AWS").conflicts([
        ...OF_LIVE_ZONE,
        "zoneFile",
      ]),
    )
    .option("--from <owner>", "take this owner's records too: a stack, or an external-dns or Gardener id");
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
