import { examples, inZone, withNaming, type DefineCommand } from "../flags";
import { importZone, type ImportOptions } from "./command";

export const defineImport: DefineCommand = (program, terminal, finish) => {
  withNaming(inZone(program.command("import")))
    .description("print a module of DnsRecords that adopt a zone's records as they are")
    .option("--from <owner>", "take this owner's records too: a stack, or an external-dns or Gardener id")
    .addHelpText(
      "after",
      examples(
        "kube-route53 import --zone example.com > records.ts",
        "kube-route53 import --zone example.com --from my-cluster --txt-prefix edns- > records.ts",
      ),
    )
    .action(async (options: ImportOptions) => finish(await importZone(options, terminal)));
};
