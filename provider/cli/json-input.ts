import type { z } from "zod";
import { UserError } from "../base/errors";
import { inputName, occurrences, readText } from "./input";
import type { Terminal } from "./terminal";
import { jsonOf } from "../base/json";
import { STACK_EXPORT, StackExport } from "../inspect/stack-export";

/** A kind of JSON document that Pulumi prints. */
export interface Document<T> {
  /** The command that prints it. */
  readonly command: string;
  readonly schema: z.ZodType<T>;
}

/** Enough for the preview of some 10,000 records that are all refreshed and changed. */
const LIMITS = { maxMebibytes: 256, maxLines: 5_000_000 };
/** Each of these starts a value, which costs memory on one long line too. */
const VALUE_STARTS = [",", "[", "{"];
const MAX_VALUES = 5_000_000;

/** Reads a file, or standard input for `-`. No message quotes the input, which may hold secrets. */
export async function readJson<T>(file: string, terminal: Terminal, { command, schema }: Document<T>): Promise<T> {
  const text = await readText(file, terminal, { what: `the output of \`${command}\``, ...LIMITS });
  const source = inputName(file);
  if (text.trim() === "") throw new UserError(`${source} is empty. See whether \`${command}\` failed.`);
  const unfit = (reason: string): UserError =>
    new UserError(`${source} is not the output of \`${command}\`: ${reason}.`);
  if (VALUE_STARTS.reduce((sum, mark) => sum + occurrences(text, mark, MAX_VALUES), 0) > MAX_VALUES) {
    throw new UserError(`${source} has over ${MAX_VALUES.toLocaleString("en-US")} JSON values, which is the limit.`);
  }
  const data = jsonOf(text);
  if (data === undefined) {
    throw unfit("it is not one JSON document. Save all of that command's standard output, and nothing else");
  }
  // Without this option of zod's own, a long list of wrong items costs an issue for each.
  const result = schema.safeParse(data, { abortEarly: true } as z.core.ParseContext<z.core.$ZodIssue>);
  if (result.success) return result.data;
  const path = result.error.issues[0]?.path.join(".");
  throw unfit(path ? `its \`${path}\` is missing or malformed` : "it is JSON of another kind");
}

export async function readState(file: string | undefined, terminal: Terminal): Promise<StackExport | undefined> {
  return file === undefined ? undefined : new StackExport(await readJson(file, terminal, STACK_EXPORT));
}
