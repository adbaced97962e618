// The Pulumi commands of the watcher. The Automation API would start them in the watcher's own process group, where a
// Ctrl-C at the terminal cancels the run that it is meant to let finish.
import { execFile, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { LocalWorkspace, type EngineEvent, type UpdateSummary } from "@pulumi/pulumi/automation";
import { runDeadlineMs } from "../base/deadlines";
import { quoted, UserError } from "../base/errors";
import { jsonOf } from "../base/json";
import { WATCHER_VARIABLE, type Watcher } from "./channel";
import { NO_TARGETS, targetsOf } from "./targets";

export interface Command {
  readonly watcher: Watcher;
  readonly refresh: boolean;
  /** Whether a refresh is to wait for the program, and so use its current keys in place of the stored ones. */
  readonly runProgram: boolean;
  /** Has Pulumi finish the steps in progress, save the state and release its lock. */
  readonly cancel: AbortSignal;
  readonly onEvent: (event: EngineEvent) => void;
}

export interface Failure {
  readonly locked: boolean;
  /** Why the run was given up, if it passed its deadline. */
  readonly overdue?: string;
  readonly stderr: string;
}

/** The times are text, as the CLI prints them. */
export type Update = Omit<UpdateSummary, "startTime" | "endTime"> & {
  readonly startTime: string;
  readonly endTime?: string;
};

/** What the stack's history says of the watcher's own runs. */
export const RUN_MESSAGE = "kube-route53 watch";

const HISTORY_TIMEOUT_MS = 10_000;
const SETTINGS = { PULUMI_SKIP_UPDATE_CHECK: "true", PULUMI_ENABLE_STREAMING_JSON_PREVIEW: "true" };
/** In the words of a self-managed backend, and of Pulumi Cloud. */
const LOCKED = /the stack is currently locked by|Another update is currently in progress/;

/** Ends a run that is cancelled or gets no further. Only steps count, since a hung program may go on logging. */
class Deadline {
  overdue?: string;
  private signals = 0;
  private readonly timer: NodeJS.Timeout;

  constructor(
    private readonly child: ChildProcess,
    private readonly ms: number,
  ) {
    this.timer = setInterval(() => this.expire(), ms);
  }

  /** At the first signal Pulumi finishes its steps, at the second it abandons them. Either way it releases its lock. */
  private signal(): void {
    this.child.kill(++this.signals > 2 ? "SIGKILL" : "SIGINT");
  }

  private expire(): void {
    this.overdue =
      `The run finished no step for ${this.ms / 1000} s, so it was cancelled. Find what the program or the backend ` +
      "waits for, or raise KUBE_ROUTE53_RUN_TIMEOUT.";
    this.signal();
  }

  readonly cancel = (): void => {
    if (this.signals === 0) this.signal();
  };

  note({ resOutputsEvent, resOpFailedEvent }: EngineEvent): void {
    if (resOutputsEvent ?? resOpFailedEvent) this.timer.refresh();
  }

  clear(): void {
    clearInterval(this.timer);
  }
}

/** With no components it is a preview of nothing, which takes no lock. Otherwise it is an `up` of those. */
function argumentsOf({ watcher: { components }, refresh }: Command): string[] {
  const targets = (urns: readonly string[]): string[] => urns.map((urn) => `--target=${urn}`);
  if (components.length === 0) return ["preview", ...targets(NO_TARGETS)];
  const up = ["up", "--yes", "--skip-preview", `--message=${RUN_MESSAGE}`, `--refresh=${refresh}`];
  return [...up, ...targets(components.flatMap(targetsOf))];
}

export class Project {
  private readonly deadlineMs = runDeadlineMs();

  private constructor(
    private readonly folder: string,
    readonly stackName: string,
  ) {}

  static async open(folder: string, stackName: string | undefined): Promise<Project> {
    const workDir = resolve(folder);
    const workspace = await LocalWorkspace.create({ envVars: SETTINGS, workDir });
    await workspace.projectSettings().catch(() => {
      throw new UserError(
        `${quoted(workDir)} has no Pulumi.yaml that can be read. Give the project's folder as --cwd.`,
      );
    });
    const name = stackName ?? (await workspace.stack())?.name;
    if (name === undefined) throw new UserError("No stack is selected. Name one with --stack.");
    return new Project(workDir, name);
  }

  /** The latest updates, newest first. It takes no lock, and decrypts nothing. */
  async history(count: number): Promise<Update[]> {
    const args = [
      "stack",
      "history",
      `--stack=${this.stackName}`,
      `--page-size=${count}`,
      "--json",
      "--non-interactive",
    ];
    const options = { cwd: this.folder, env: { ...process.env, ...SETTINGS }, timeout: HISTORY_TIMEOUT_MS };
    const { stdout } = await promisify(execFile)("pulumi", args, { ...options, maxBuffer: Infinity });
    return JSON.parse(stdout) as Update[];
  }

  async run(command: Command): Promise<Failure | undefined> {
    const { watcher, runProgram, cancel, onEvent } = command;
    if (cancel.aborted) return { locked: false, stderr: "The run was cancelled before it began." };
    const common = [`--stack=${this.stackName}`, "--json", "--color=never", "--non-interactive"];
    // An old CLI ignores the variable, where it would refuse --run-program.
    const own = { [WATCHER_VARIABLE]: JSON.stringify(watcher), ...(runProgram && { PULUMI_RUN_PROGRAM: "true" }) };
    const child = spawn("pulumi", [...argumentsOf(command), ...common], {
      cwd: this.folder,
      env: { ...process.env, ...SETTINGS, ...own },
      stdio: ["ignore", "pipe", "pipe"],
      detached: true,
      windowsHide: true,
    });
    const deadline = new Deadline(child, this.deadlineMs);
    cancel.addEventListener("abort", deadline.cancel);
    createInterface(child.stdout).on("line", (line) => {
      const event = (jsonOf(line) ?? {}) as EngineEvent;
      deadline.note(event);
      onEvent(event);
    });
    try {
      const [stderr] = await Promise.all([text(child.stderr), once(child, "close")]);
      if (child.exitCode === 0) return undefined;
      if (/no stack named.*found/.test(stderr)) {
        throw new UserError(`There is no stack ${quoted(this.stackName)}. Check --stack and the backend.`);
      }
      return { locked: LOCKED.test(stderr), overdue: deadline.overdue, stderr };
    } finally {
      deadline.clear();
      cancel.removeEventListener("abort", deadline.cancel);
    }
  }
}
