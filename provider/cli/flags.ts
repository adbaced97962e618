// What the commands share in declaring their flags and help.
import { Option, type Command } from "commander";
import { FORMATS } from "./report";
import type { ExitCode, Terminal } from "./terminal";

/** Adds one command to the program. Its action hands the exit status to `finish`. */
export type DefineCommand = (program: Command, terminal: Terminal, finish: (code: ExitCode) => void) => void;

export const formatOption = (): Option =>
  new Option("--format <format>", "the format of the output").choices(FORMATS).default("text");

export const examples = (...lines: string[]): string => `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;

export function withAccount(command: Command): Command {
  return command
    .option("--profile <name>", "the AWS profile to use")
    .option("--role-arn <arn>", "an IAM role to assume, for a zone in another account");
}

/** Commander's own `requiredOption` is checked first, so a mistyped flag would be reported as a missing one. */
export function requiring(command: Command, flags: string, description: string): Command {
  const option = new Option(flags, `${description} (required)`);
  return command.addOption(option).hook("preAction", () => {
    if (command.getOptionValue(option.attributeName()) !== undefined) return;
    command.error(`error: ${flags} is missing. Give ${description}.`);
  });
}

export function inZone(command: Command): Command {
  return withAccount(requiring(command, "--zone <zone>", "the hosted zone's id or name"));
}

export function withNaming(command: Command): Command {
  return command
    .option("--txt-prefix <prefix>", "the --txt-prefix that external-dns runs with")
    .option("--txt-suffix <suffix>", "the --txt-suffix that external-dns runs with")
    .option("--txt-wildcard-replacement <label>", "the --txt-wildcard-replacement that external-dns runs with");
}
