import { examples, formatOption, withAccount, withNaming, type DefineCommand } from "../flags";
import { explainName, type ExplainOptions } from "./command";

export const defineExplain: DefineCommand = (program, terminal, finish) => {
  withNaming(withAccount(program.command("explain")))
    .description("show what answers for one name, who claims it, and what to run next")
    .argument("<name>", "a full DNS name")
    .option("--zone <zone>", "the hosted zone's id or name (default: the closest, a public one first)")
    .option("--show-secrets", "print the owners and targets at names that have a secret")
    .addOption(formatOption().choices(["text", "json"]))
    .addHelpText(
      "after",
      examples(
        "kube-route53 explain shop.example.com",
        "kube-route53 explain '*.apps.example.com' --zone Z0123456789ABC --format json",
      ),
    )
    .action(async (name: string, options: ExplainOptions) => finish(await explainName(name, options, terminal)));
};
