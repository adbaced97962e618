// The command line: the list of commands, each of which declares its own flags and help.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Command, CommanderError } from "commander";
import { messageOf, printable } from "../base/errors";
import { defineWatch } from "../watch/flags";
import { defineAudit } from "./audit";
import { defineDiff } from "./diff/command";
import { defineEmulator } from "./emulator";
import { defineExplain } from "./explain";
import { defineExport } from "./export";
import { examples } from "./flags";
import { defineImport } from "./import/command";
import { defineRelease } from "./release";
import { EXIT, withProgress, type ExitCode, type Terminal } from "./terminal";

/** In the order of the help. */
const COMMANDS = [
  defineDiff,
  defineAudit,
  defineExplain,
  defineImport,
  defineExport,
  defineRelease,
  defineWatch,
  defineEmulator,
];
const EXAMPLES = examples(
  "pulumi preview --json --show-sames | kube-route53 diff",
  "kube-route53 explain shop.example.com",
  "kube-route53 audit --zone example.com",
  "kube-route53 import --zone example.com > records.ts",
  "kube-route53 help import",
);
const STATUSES =
  "\nExit status: 0 if all is well, 1 if something needs your attention, 2 if the\ncommand itself failed.";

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
    .addHelpText("after", EXAMPLES)
    .addHelpText("afterAll", STATUSES);
  for (const defineCommand of COMMANDS) defineCommand(program, terminal, finish);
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
