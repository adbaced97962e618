// The command, run in this process.
import { Readable } from "node:stream";
import { vi } from "vitest";
import { run } from "../../provider/cli/program";
import { Accounts } from "../../provider/reconcile/account";

export async function kubeRoute53(args: string[], input: string | Buffer | object = "", isTTY = false) {
  // With no endpoint, `diff` would look for this machine's credentials.
  if (args[0] === "diff" && !process.env.AWS_ENDPOINT_URL && !vi.isMockFunction(Accounts.prototype.get)) {
    if (JSON.stringify(input).includes("__context")) throw new Error("Use `diffOf`, or `pointAt` an emulator first.");
  }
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

/** `diff` on a stack's preview, with the AWS settings of that stack's commands. */
export function diffOf(stack: { env: NodeJS.ProcessEnv }, preview: string | object, ...flags: string[]) {
  for (const name of Object.keys({ ...process.env, ...stack.env })) {
    if (name.startsWith("AWS_")) vi.stubEnv(name, stack.env[name]);
  }
  return kubeRoute53(["diff", ...flags], preview);
}

/** The lines of a text report that start with one of these marks. */
export const marked = (text: string, marks = "-~+") =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line[1] === " " && marks.includes(line[0]!));
