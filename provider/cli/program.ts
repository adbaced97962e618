// The command line: its commands, flags and help.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { messageOf, printable } from "../dns/errors";
import { diff, type DiffOptions } from "./diff/command";
import { FORMATS } from "./report";
import { EXIT, type ExitCode, type Terminal } from "./terminal";

function version(): string {
  return (JSON.parse(readFileSync(join(__dirname, "../../package.json"), "utf8")) as { version: string }).version;
}

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Give a whole number, such as 0.");
  return Number(text);
}

const format = (): Option => new Option("--format <format>", "how to print it").choices(FORMATS).default("text");
const examples = (...lines: string[]): string => `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;

function define(terminal: Terminal, finish: (code: ExitCode) => void): Command {
  const program = new Command("kube-route53")
    .description("Reviews, audits, imports and releases the Route 53 records of pulumi-kube-route53.")
    .version(version())
    .exitOverride()
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(text),
    })
    .showHelpAfterError("Add --help for the options and some examples.")
    .addHelpText("after", examples("pulumi preview --json | kube-route53 diff"))
    .addHelpText("afterAll", "\nExit status: 0 if all is well, 1 for findings, 2 for an error.");

  program
    .command("diff")
    .description("show what a Pulumi preview will do to DNS")
    .argument("[file]", "the output of `pulumi preview --json`, or - for standard input", "-")
    .addOption(format())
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

  return program;
}

/** Runs one command line, and gives its exit status. It never throws. */
export async function run(args: readonly string[], terminal: Terminal): Promise<ExitCode> {
  let code: ExitCode = EXIT.fine;
  try {
    await define(terminal, (result) => (code = result)).parseAsync(args, { from: "user" });
    return code;
  } catch (error) {
    // Commander has already printed its own message, or the help.
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.fine : EXIT.error;
    terminal.stderr.write(`error: ${messageOf(error).split("\n").map(printable).join("\n")}\n`);
    return EXIT.error;
  }
}
