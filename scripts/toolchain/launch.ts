import { execFileSync, spawn } from "node:child_process";

/** How a program ended. */
export interface Outcome {
  /** Null when a signal ended it. */
  readonly exitCode: number | null;
  readonly stdout: string;
  /** Standard output and standard error, in the order they arrived. */
  readonly output: string;
}

/** A running program. Await it for its outcome. */
export interface Launched extends Promise<Outcome> {
  /** Undefined if it could not be started. */
  readonly pid: number | undefined;
  /** Standard output and standard error up to now. */
  soFar(): string;
  /** Ends the program and every process that it started, with no chance to clean up. */
  kill(): void;
}

export interface LaunchOptions {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  /** Text for standard input. */
  readonly input?: string;
  /** Whether it leads a process group, as a command at a terminal does. */
  readonly detached?: boolean;
}

/** Starts a program without blocking, so that an emulator in this process can answer it. */
export function launch(command: string, args: readonly string[], { input, ...options }: LaunchOptions): Launched {
  const child = spawn(command, args, options);
  let stdout = "";
  let output = "";
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    stdout += text;
    output += text;
  });
  child.stderr.setEncoding("utf8").on("data", (text: string) => (output += text));
  // A program may exit without reading its input; its exit code tells the rest.
  child.stdin.on("error", () => {}).end(input);

  const outcome = new Promise<Outcome>((resolve, reject) => {
    child.on("error", reject).on("close", (exitCode) => resolve({ exitCode, stdout, output }));
  });
  return Object.assign(outcome, {
    pid: child.pid,
    soFar: () => output,
    kill(): void {
      if (child.pid !== undefined && child.exitCode === null && child.signalCode === null) killTree(child.pid);
    },
  });
}

/** Pulumi gives each plugin a process group of its own, so the tree has to be walked. */
function killTree(pid: number): void {
  // Stopped first, it can neither start another child nor notice that one has died.
  if (!signal(pid, "SIGSTOP")) return;
  const table = execFileSync("ps", ["-A", "-o", "pid=", "-o", "ppid="], { encoding: "utf8" });
  for (const [, child, parent] of table.matchAll(/(\d+) +(\d+)/g)) {
    if (Number(parent) === pid) killTree(Number(child));
  }
  signal(pid, "SIGKILL");
}

/** False when the process has already ended. */
export function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ESRCH") return false;
    throw error;
  }
}
