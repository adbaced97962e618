// The command that started this provider. The engine tells a provider neither whether it is destroying the stack, nor
// whether it goes on to the deletes after a failure, so only its command line can.
import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";

interface EngineCommand {
  readonly isDestroy: boolean;
  readonly continuesOnError: boolean;
}

/** A launcher script, and maybe its shell, stand between the engine and a provider. */
const MOST_ANCESTORS = 3;
const DESTROY = ["destroy", "down", "dn"];
const COMMANDS = [...DESTROY, "up", "update", "watch"];
const TRUE = /^(1|t|true)$/i;

export async function printedBy(program: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { maxBuffer: Infinity })).stdout;
}

/** The id of a process's parent, and then the words of its own command line. Slim Linux images have no `ps`. */
async function describeProcess(pid: string): Promise<string[]> {
  if (process.platform === "linux") {
    const [, parent = ""] = /^PPid:\s*(\d+)/m.exec(await readFile(`/proc/${pid}/status`, "utf8")) ?? [];
    return [parent, ...(await readFile(`/proc/${pid}/cmdline`, "utf8")).split("\0")];
  }
  const query = `Get-CimInstance Win32_Process -Filter ProcessId=${pid} | % { $_.ParentProcessId; $_.CommandLine }`;
  const text = await (process.platform === "win32"
    ? printedBy("powershell", "-NoProfile", "-Command", query)
    : printedBy("ps", "-ww", "-o", "ppid=", "-o", "args=", "-p", pid));
  return text.trim().split(/\s+/);
}

/** Undefined for a command line that deletes nothing, and so is not the engine's. */
export function commandIn(words: readonly string[], env: NodeJS.ProcessEnv): EngineCommand | undefined {
  const command = words.find(
    (word, index) => COMMANDS.includes(word) && !/^(-s|--stack)$/.test(words[index - 1] ?? ""),
  );
  if (command === undefined) return undefined;
  const flag = words.findLast((word) => /^--continue-on-error(=|$)/.test(word));
  const values = flag
    ? [flag.split("=")[1] ?? "true"]
    : [env.PULUMI_CONTINUE_ON_ERROR, env.PULUMI_OPTION_CONTINUE_ON_ERROR];
  return { isDestroy: DESTROY.includes(command), continuesOnError: values.some((value) => TRUE.test(value ?? "")) };
}

/** Undefined where the system does not show it, or the engine is part of another program. */
export async function engineCommand(): Promise<EngineCommand | undefined> {
  let pid: string | undefined = String(process.ppid);
  for (let depth = 0; pid && depth < MOST_ANCESTORS; depth++) {
    const [parent, ...words]: string[] = await describeProcess(pid).catch(() => []);
    const command = commandIn(words, process.env);
    if (command) return command;
    pid = parent;
  }
  return undefined;
}
