// The command, run in this process.
import { Readable } from "node:stream";
import { run } from "../../provider/cli/program";

export async function kubeRoute53(args: string[], input: string | Buffer | object = "", isTTY = false) {
  const bytes = Buffer.isBuffer(input) ? input : Buffer.from(typeof input === "string" ? input : JSON.stringify(input));
  const written = { stdout: "", stderr: "" };
  const stream = (name: keyof typeof written) => ({
    write: (text: string) => (written[name] += text),
    isTTY,
    hasColors: () => true,
  });
  const code = await run(args, { stdin: Readable.from([bytes]), stdout: stream("stdout"), stderr: stream("stderr") });
  return { code, ...written };
}

/** The lines of a text report that start with one of these marks. */
export const marked = (text: string, marks = "-~+") =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line[1] === " " && marks.includes(line[0]!));
