import { InvalidArgumentError } from "commander";
import { examples, formatOption, type DefineCommand } from "../flags";
import { diff, type DiffOptions } from "./command";

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Give a whole number, such as 0.");
  return Number(text);
}

export const defineDiff: DefineCommand = (program, terminal, finish) => {
  program
    .command("diff")
    .description("show what a Pulumi preview will do to the live zones")
    .argument("[file]", "the output of `pulumi preview --json`, or - for standard input", "-")
    .addOption(formatOption())
    .option("--max-deletes <n>", "exit with 1 if there are more deletions than this", wholeNumber)
    .addHelpText(
      "after",
      examples(
        "pulumi preview --json --show-sames | kube-route53 diff",
        "kube-route53 diff preview.json --format markdown --max-deletes 0",
        "pulumi destroy --preview-only --json | kube-route53 diff",
      ),
    )
    .action(async (file: string, options: DiffOptions) => finish(await diff(file, options, terminal)));
};
