// The command line, made of commands that declare their own flags and help.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Command, CommanderError } from "commander";
import { messageOf, printable } from "../base/errors";
import { WATCH } from "../watch/flags";
import { AUDIT } from "./audit";
import { DIFF } from "./diff/command";
import { EMULATOR } from "./emulator";
import { EXPLAIN } from "./explain";
import { EXPORT } from "./export";
import { RequiredOption } from "./flags";
import { IMPORT } from "./import/command";
import { RELEASE } from "./release";
import { EXIT, withProgress, type ExitCode, type Terminal } from "./terminal";

/** In the order of the help. */
const COMMANDS = [DIFF, AUDIT, EXPLAIN, IMPORT, EXPORT, RELEASE, WATCH, EMULATOR];
const EXAMPLES = [
  "pulumi preview --json --show-sames | kube-route53 diff",
  "kube-route53 explain shop.example.com",
  "kube-route53 audit --zone example.com",
  "kube-route53 import --zone example.com > records.ts",
  "kube-route53 help import",
];
const STATUSES =
  "\nExit status: 0 if all is well, 1 if something needs your attention, 2 if the\ncommand itself failed.";

const exampleHelp = (lines: readonly string[]): string => ["\nExamples:", ...lines].join("\n  ");

function define(terminal: Terminal, finish: (code: ExitCode) => void): Command {
  const { version } = JSON.parse(readFileSync(join(__dirname, "../../package.json"), "utf8")) as { version: string };
  const program = new Command("kube-route53")
    .description(
      "Tools for the Route 53 records of pulumi-kube-route53. Only `watch` and `release --yes` change anything in AWS. " +
        "Credentials come from the environment, as for the AWS CLI.",
    )
    .version(version)
    .exitOverride()
    .configureOutput({ writeOut: terminal.stdout.write, writeErr: terminal.stderr.write })
    .showHelpAfterError("Add --help for the options and some examples.")
    .addHelpText("after", exampleHelp(EXAMPLES))
    .addHelpText("afterAll", STATUSES);
  for (const { name, summary, description, argument, options, examples, run } of COMMANDS) {
    const command = program.command(name).summary(summary).description(description);
    if (argument) command.addArgument(argument);
    for (const option of options) command.addOption(option);
    command.addHelpText("after", exampleHelp(examples)).action(async (given: string) => {
      const required = options.filter((option) => option instanceof RequiredOption);
      const missing = required.find((option) => command.getOptionValue(option.attributeName()) === undefined);
      if (missing) command.error(missing.whenMissing);
      finish(await run(command.opts(), terminal, given));
    });
  }
  return program;
}

/** Runs one command line, and gives its exit status. It never throws. */
export async function run(args: readonly string[], streams: Terminal): Promise<ExitCode> {
  const terminal = withProgress(streams);
  terminal.stderr.progress?.("Working...", { still: true });
  let code: ExitCode = EXIT.fine;
  try {
    await define(terminal, (result) => (code = result)).parseAsync(args, { from: "user" });
    return code;
  } catch (error) {
    // Commander has already printed its own message, or the help.
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.fine : EXIT.error;
    terminal.stderr.write(`error: ${messageOf(error).split("\n").map(printable).join("\n")}\n`);
    return EXIT.error;
  } finally {
    terminal.end();
  }
}
