// The command line: its commands, flags and help.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { messageOf, printable } from "../base/errors";
import { audit, type AuditOptions } from "./audit/command";
import { diff, type DiffOptions } from "./diff/command";
import { importZone, type ImportOptions } from "./import/command";
import { release, type ReleaseOptions } from "./release/command";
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

function inZone(command: Command): Command {
  return command
    .requiredOption("--zone <zone>", "the hosted zone's id or name")
    .option("--profile <name>", "the AWS profile to use")
    .option("--role-arn <arn>", "a role to assume");
}

function withNaming(command: Command): Command {
  return command
    .option("--txt-prefix <prefix>", "the --txt-prefix that external-dns runs with")
    .option("--txt-suffix <suffix>", "its --txt-suffix")
    .option("--txt-wildcard-replacement <label>", "its --txt-wildcard-replacement");
}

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
    .addHelpText(
      "after",
      examples(
        "pulumi preview --json | kube-route53 diff",
        "kube-route53 audit --zone example.com",
        "kube-route53 import --zone example.com > records.ts",
        "kube-route53 release --zone example.com --owner acme/dns/prod",
      ),
    )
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

  withNaming(inZone(program.command("audit")))
    .description("list a zone's record sets with their owners, and find drift and lone markers")
    .option("--state <file>", "the output of `pulumi stack export`, to find that stack's orphaned claims too")
    .addOption(format())
    .addHelpText(
      "after",
      examples(
        "kube-route53 audit --zone example.com",
        "pulumi stack export | kube-route53 audit --zone Z0123456789ABC --state - --format json",
      ),
    )
    .action(async (options: AuditOptions) => finish(await audit(options, terminal)));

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

  inZone(program.command("release"))
    .description("remove an owner's claims, and keep the records")
    .requiredOption("--owner <owner>", "whose claims, such as <organization>/<project>/<stack>")
    .option("--state <file>", "the output of `pulumi stack export`, to release only the claims that it does not hold")
    .option("--delete-records", "delete the released claims' records too")
    .option("--yes", "do it; without this, only print the plan")
    .addHelpText(
      "after",
      examples(
        "kube-route53 release --zone example.com --owner acme/dns/prod",
        "kube-route53 release --zone example.com --owner acme/dns/prod --state stack.json --delete-records --yes",
      ),
    )
    .action(async (options: ReleaseOptions) => finish(await release(options, terminal)));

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
