import { Option } from "commander";
import { examples, withAccount, withNaming, type DefineCommand } from "../flags";
import { importZone, type ImportOptions } from "./command";
import { importZoneFile } from "./zone-file";

interface Flags extends ImportOptions {
  readonly zoneFile?: string;
}

const OF_LIVE_ZONE = ["from", "txtPrefix", "txtSuffix", "txtWildcardReplacement"];

export const defineImport: DefineCommand = (program, terminal, finish) => {
  withNaming(withAccount(program.command("import").requiredOption("--zone <zone>", "the hosted zone's id or name")))
    .description("print a program for the records of a hosted zone or of a zone file")
    .option("--from <owner>", "take this owner's records too: a stack, or an external-dns or Gardener id")
    .addOption(new Option("--zone-file <file>", "read this BIND zone file, or -, not AWS").conflicts(OF_LIVE_ZONE))
    .addHelpText(
      "after",
      examples(
        "kube-route53 import --zone example.com > records.ts",
        "kube-route53 import --zone example.com --from my-cluster --txt-prefix edns- > records.ts",
        "kube-route53 import --zone example.com --zone-file example.com.zone > records.ts",
      ),
    )
    .action(async ({ zoneFile, ...options }: Flags) =>
      finish(
        await (zoneFile === undefined ? importZone(options, terminal) : importZoneFile(zoneFile, options, terminal)),
      ),
    );
};
