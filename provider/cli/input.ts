// The file that a command is given, or its standard input for `-`.
import { createReadStream } from "node:fs";
import { messageOf, UserError } from "../base/errors";
import type { Terminal } from "./terminal";
import { decodeText } from "./text";

export interface InputKind {
  /** What to give, such as "a zone file". */
  readonly what: string;
  readonly maxMebibytes: number;
}

/** What a message calls the input. */
export const inputName = (file: string): string => (file === "-" ? "Standard input" : file);

/** Reads no further than the limit. */
export async function readText(file: string, { stdin }: Terminal, { what, maxMebibytes }: InputKind): Promise<string> {
  if (file === "-" && stdin.isTTY) throw new UserError(`Give a file, or pipe ${what} in.`);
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
  if (room < 0) throw new UserError(`${inputName(file)} is over ${maxMebibytes} MiB, the limit for ${what}.`);
  return decodeText(Buffer.concat(chunks), inputName(file));
}

/** Runs `read`, and puts the input's name before what it refuses. */
export function inInput<T>(file: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(`${inputName(file)}:${error.message.includes("\n") ? "\n" : " "}${error.message}`);
  }
}
