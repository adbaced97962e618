import { examples, formatOption, inZone, withNaming, type DefineCommand } from "../flags";
import { audit, type AuditOptions } from "./command";

export const defineAudit: DefineCommand = (program, terminal, finish) => {
  withNaming(inZone(program.command("audit")))
    .description("list a zone's record sets with their owners, and find drift and records that do not work")
    .option("--state <file>", "the output of `pulumi stack export`, to find that stack's orphaned claims too")
    .option("--strict", "exit with 1 for kept, dangling, below-delegation and duplicate-spf findings too")
    .option("--show-secrets", "print the owners and targets at names that have a secret")
    .addOption(formatOption())
    .addHelpText(
      "after",
      examples(
        "kube-route53 audit --zone example.com",
        "pulumi stack export | kube-route53 audit --zone Z0123456789ABC --state - --format json",
      ),
    )
    .action(async (options: AuditOptions) => finish(await audit(options, terminal)));
};
