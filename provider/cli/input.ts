// The file that a command is given, or its standard input for `-`.
import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import type { z } from "zod";
import { messageOf, reasonOf, UserError } from "../base/errors";
import { jsonOf } from "../base/json";
import { STACK_EXPORT, StackExport } from "../inspect/stack-export";
import type { Terminal } from "./terminal";

interface InputKind {
  /** What to give, such as "a zone file". */
  readonly what: string;
  readonly maxMebibytes: number;
  /** A line costs far more memory than its bytes do. */
  readonly maxLines: number;
}

export const ZONE_FILE: InputKind = { what: "a zone file", maxMebibytes: 16, maxLines: 250_000 };
/** Enough for the preview of some 10,000 records that are all refreshed and changed. */
const JSON_LIMITS = { maxMebibytes: 256, maxLines: 5_000_000 };
const MAX_JSON_VALUES = 5_000_000;

/** It stops counting once it has passed `most`. */
function occurrences<T>(within: { indexOf(item: T, from: number): number }, item: T, most: number): number {
  let count = 0;
  for (let at = within.indexOf(item, 0); at !== -1 && count <= most; at = within.indexOf(item, at + 1)) count++;
  return count;
}

/** What a message calls the input. */
export const inputName = (file: string): string => (file === "-" ? "Standard input" : file);

/** The text of a file in UTF-8, or in UTF-16 with a byte order mark as PowerShell saves it, with plain line ends. */
export async function decodeText(bytes: Uint8Array, name: string): Promise<string> {
  const { legacyHookDecode } = await import("@exodus/bytes/encoding-lite.js");
  const text = legacyHookDecode(bytes)
    .replace(/\r+\n?/g, (end) => "\n".repeat(end.endsWith("\n") ? 1 : end.length))
    // Files that were joined keep a mark each.
    .replace(/^\uFEFF+/gm, "");
  // The decoder puts U+FFFD for what it cannot read. In valid UTF-8 that is a character like any other.
  const fault = text.search(isUtf8(bytes) ? /\0/ : /[\0\uFFFD]/);
  if (fault === -1) return text;
  const line = text.slice(0, fault).split("\n").length;
  throw new UserError(`${name}: line ${line}: It is not valid text. Save the file as UTF-8.`);
}

/** Reads no further than the limit. */
async function readText(file: string, { stdin, stderr }: Terminal, kind: InputKind): Promise<string> {
  const { what, maxMebibytes, maxLines } = kind;
  if (file === "-" && stdin.isTTY) throw new UserError(`Give a file, or pipe ${what} in.`);
  if (file === "-") stderr.progress?.(`Waiting for ${what}...`, { still: true });
  const chunks: Uint8Array[] = [];
  let room = maxMebibytes * 2 ** 20;
  try {
    for await (const chunk of file === "-" ? stdin : (createReadStream(file) as Terminal["stdin"])) {
      if ((room -= chunk.length) < 0) break;
      chunks.push(chunk);
    }
  } catch (error) {
    throw new UserError(`Cannot read ${file}: ${messageOf(error)}. Give ${what}.`);
  }
  const over = (limit: string): Error => new UserError(`${inputName(file)} is over ${limit}, the limit for ${what}.`);
  if (room < 0) throw over(`${maxMebibytes} MiB`);
  const bytes = Buffer.concat(chunks);
  const lines = Math.max(occurrences(bytes, 0x0a, maxLines), occurrences(bytes, 0x0d, maxLines));
  if (lines > maxLines) throw over(`${maxLines.toLocaleString("en-US")} lines`);
  stderr.progress?.(`Going through ${what}`);
  return decodeText(bytes, inputName(file));
}

/** Gives the file's text to `parse`, and puts the file's name before what that refuses. */
export async function parseFile<T>(
  file: string,
  terminal: Terminal,
  kind: InputKind,
  parse: (text: string) => T,
): Promise<T> {
  const text = await readText(file, terminal, kind);
  try {
    return parse(text);
  } catch (error) {
    const reason = reasonOf(error);
    throw new UserError(`${inputName(file)}:${reason.includes("\n") ? "\n" : " "}${reason}`);
  }
}

/** Reads what a command of Pulumi's has printed. No message quotes the input, which may hold secrets. */
export async function readJson<T>(file: string, terminal: Terminal, command: string, schema: z.ZodType<T>): Promise<T> {
  const what = `the output of \`${command}\``;
  const text = await readText(file, terminal, { what, ...JSON_LIMITS });
  const unfit = (problem: string): UserError => new UserError(`${inputName(file)} ${problem}.`);
  if (text.trim() === "") throw unfit(`is empty. See whether \`${command}\` failed`);
  // Each of these starts a value, which costs memory on one long line too.
  const values = [",", "[", "{"].reduce((sum, mark) => sum + occurrences(text, mark, MAX_JSON_VALUES), 0);
  if (values > MAX_JSON_VALUES) {
    throw unfit(`has over ${MAX_JSON_VALUES.toLocaleString("en-US")} JSON values, which is the limit`);
  }
  const data = jsonOf(text);
  const fix = "Save all of that command's standard output, and nothing else";
  if (data === undefined) throw unfit(`is not ${what}: it is not one JSON document. ${fix}`);
  // Without this option of zod's own, a long list of wrong items costs an issue for each.
  const result = schema.safeParse(data, { abortEarly: true } as z.core.ParseContext<z.core.$ZodIssue>);
  if (result.success) return result.data;
  const path = result.error.issues[0]?.path.join(".");
  throw unfit(`is not ${what}: ${path ? `its \`${path}\` is missing or malformed` : "it is JSON of another kind"}`);
}

export async function readState(file: string | undefined, terminal: Terminal): Promise<StackExport | undefined> {
  if (file === undefined) return undefined;
  return new StackExport(await readJson(file, terminal, STACK_EXPORT.command, STACK_EXPORT.schema));
}
