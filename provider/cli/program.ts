// The command line: the list of commands, each of which declares its own flags and help.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Command, CommanderError } from "commander";
import { messageOf, printable } from "../base/errors";
import { defineAudit } from "./audit";
import { defineDiff } from "./diff/command";
import { defineEmulator } from "./emulator/flags";
import { defineExplain } from "./explain";
import { defineExport } from "./export";
import { examples, type DefineCommand } from "./flags";
import { defineImport } from "./import/command";
import { withProgress } from "./progress";
import { defineRelease } from "./release";
import { EXIT, type ExitCode, type Terminal } from "./terminal";
import { defineWatch } from "../watch/flags";

/** In the order of the help. */
const COMMANDS: readonly DefineCommand[] = [
  defineDiff,
  defineAudit,
  defineExplain,
  defineImport,
  defineExport,
  defineRelease,
  defineWatch,
  defineEmulator,
];

function version(): string {
  return (JSON.parse(readFileSync(join(__dirname, "../../package.json"), "utf8")) as { version: string }).version;
}

function define(terminal: Terminal, finish: (code: ExitCode) => void): Command {
  const program = new Command("kube-route53")
    .description(
      "Tools for the Route 53 records of pulumi-kube-route53. Only `watch` and `release --yes` change anything in AWS. " +
        "Credentials come from the environment, as for the AWS CLI.",
    )
    .version(version())
    .exitOverride()
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(text),
    })
    .showHelpAfterError("Add --help for the options and some examples.")
    .addHelpText(
      "after",
      examples(
        "pulumi preview --json --show-sames | kube-route53 diff",
        "kube-route53 explain shop.example.com",
        "kube-route53 audit --zone example.com",
        "kube-route53 import --zone example.com > records.ts",
        "kube-route53 help import",
      ),
    )
    .addHelpText(
      "afterAll",
      "\nExit status: 0 if all is well, 1 if something needs your attention, 2 if the\ncommand itself failed.",
    );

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
