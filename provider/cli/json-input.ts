import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import type { z } from "zod";
import { messageOf, UserError } from "../base/errors";
import type { Terminal } from "./terminal";
import { decodeText } from "./text";

/** A kind of JSON document that Pulumi prints. */
export interface Document<T> {
  /** The command that prints it. */
  readonly command: string;
  readonly schema: z.ZodType<T>;
}

async function bytesOf(file: string, terminal: Terminal, command: string): Promise<Uint8Array> {
  if (file !== "-") {
    return readFile(file).catch((error: unknown) => {
      throw new UserError(`Cannot read ${file}: ${messageOf(error)}. Give a file with the output of \`${command}\`.`);
    });
  }
  if (terminal.stdin.isTTY) throw new UserError(`Give a file, or pipe the output of \`${command}\` in.`);
  return buffer(terminal.stdin);
}

/** Reads a file, or standard input for `-`. No message quotes the input, which may hold secrets. */
export async function readJson<T>(file: string, terminal: Terminal, { command, schema }: Document<T>): Promise<T> {
  const text = decodeText(await bytesOf(file, terminal, command));
  const source = file === "-" ? "Standard input" : file;
  if (text.trim() === "") throw new UserError(`${source} is empty. See whether \`${command}\` failed.`);
  const unfit = (reason: string): UserError =>
    new UserError(`${source} is not the output of \`${command}\`: ${reason}.`);
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    throw unfit("it is not one JSON document. Save all of that command's standard output, and nothing else");
  }
  const result = schema.safeParse(data);
  if (result.success) return result.data;
  const path = result.error.issues[0]?.path.join(".");
  throw unfit(path ? `its \`${path}\` is missing or malformed` : "it is JSON of another kind");
}
