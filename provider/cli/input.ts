// The file that a command is given, or its standard input for `-`.
import { createReadStream } from "node:fs";
import { messageOf, UserError } from "../base/errors";
import type { Terminal } from "./terminal";
import { decodeText } from "./text";

export interface InputKind {
  /** What to give, such as "a zone file". */
  readonly what: string;
  readonly maxMebibytes: number;
  /** A line costs far more memory than its bytes do. */
  readonly maxLines: number;
}

const LINE_ENDS = [0x0a, 0x0d];

export function occurrences<T>(within: { indexOf(item: T, from: number): number }, item: T, most = Infinity): number {
  let count = 0;
  for (let at = within.indexOf(item, 0); at !== -1 && count <= most; at = within.indexOf(item, at + 1)) count++;
  return count;
}

/** What a message calls the input. */
export const inputName = (file: string): string => (file === "-" ? "Standard input" : file);

/** Reads no further than the limits. */
export async function readText(file: string, { stdin, stderr }: Terminal, kind: InputKind): Promise<string> {
  const { what, maxMebibytes, maxLines } = kind;
  if (file === "-" && stdin.isTTY) throw new UserError(`Give a file, or pipe ${what} in.`);
  if (file === "-") stderr.progress?.(`Waiting for ${what}...`, { still: true });
  const chunks: Uint8Array[] = [];
  let [size, ends] = [0, LINE_ENDS.map(() => 0)];
  let passed: string | undefined;
  try {
    for await (const chunk of file === "-" ? stdin : (createReadStream(file) as Terminal["stdin"])) {
      size += chunk.length;
      ends = LINE_ENDS.map((end, index) => (ends[index] ?? 0) + occurrences(chunk, end, maxLines));
      if (size > maxMebibytes * 2 ** 20) passed = `${maxMebibytes} MiB`;
      else if (Math.max(...ends) > maxLines) passed = `${maxLines.toLocaleString("en-US")} lines`;
      if (passed) break;
      chunks.push(chunk);
    }
  } catch (error) {
    throw new UserError(`Cannot read ${file}: ${messageOf(error)}. Give ${what}.`);
  }
  if (passed) throw new UserError(`${inputName(file)} is over ${passed}, the limit for ${what}.`);
  stderr.progress?.(`Going through ${what}`);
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
