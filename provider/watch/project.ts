// The Pulumi commands of the watcher. The Automation API would start them in the watcher's own process group, where a
// Ctrl-C at the terminal cancels the run that it is meant to let finish.
import { execFile, spawn } from "node:child_process";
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
import type { RunEvents } from "./events";
import type { Result } from "./schedule";
import { targetFlags } from "./targets";

export interface Ending {
  readonly result: Result;
  /** What went wrong. */
  readonly reasons: readonly string[];
}

/** What the stack's history says of the watcher's own runs. */
export const RUN_MESSAGE = "kube-route53 watch";

const UP = ["up", "--yes", "--skip-preview", `--message=${RUN_MESSAGE}`];
const HISTORY_TIMEOUT_MS = 10_000;
const SETTINGS = { PULUMI_SKIP_UPDATE_CHECK: "true", PULUMI_ENABLE_STREAMING_JSON_PREVIEW: "true" };
/** In the words of a self-managed backend, and of Pulumi Cloud. */
const LOCKED = /the stack is currently locked by|Another update is currently in progress/;

/** A self-managed backend names who made the lock. Pulumi Cloud does not. */
function whoseLock(stderr: string): string {
  const holders = stderr.match(/(?<=: )created by .*/g);
  return (
    `The stack is locked${holders ? ` (${holders.join("; ")})` : ""}. The watcher waits, and never cancels a lock. ` +
    "If no update is running, as after one was killed, run `pulumi cancel`."
  );
}

export class Project {
  private readonly deadlineMs = runDeadlineMs();

  /** @param cancel Has a run finish the steps in progress, save the state and release its lock. */
  private constructor(
    private readonly cwd: string,
    readonly stackName: string,
    readonly cancel: AbortSignal,
  ) {}

  static async open(folder: string, stackName: string | undefined, cancel: AbortSignal): Promise<Project> {
    const workDir = resolve(folder);
    const workspace = await LocalWorkspace.create({ envVars: SETTINGS, workDir });
    await workspace.projectSettings().catch(() => {
      throw new UserError(
        `${quoted(workDir)} has no Pulumi.yaml that can be read. Give the project's folder as --cwd.`,
      );
    });
    const name = stackName ?? (await workspace.stack())?.name;
    if (name === undefined) throw new UserError("No stack is selected. Name one with --stack.");
    return new Project(workDir, name, cancel);
  }

  private get flags(): string[] {
    return [`--stack=${this.stackName}`, "--json", "--color=never", "--non-interactive"];
  }

  /** The latest updates, newest first, with their times as text. It takes no lock, and decrypts nothing. */
  async history(count: number): Promise<UpdateSummary[]> {
    const args = ["stack", "history", `--page-size=${count}`, ...this.flags];
    const options = { cwd: this.cwd, env: { ...process.env, ...SETTINGS }, timeout: HISTORY_TIMEOUT_MS };
    const { stdout } = await promisify(execFile)("pulumi", args, { ...options, maxBuffer: Infinity });
    return JSON.parse(stdout) as UpdateSummary[];
  }

  /**
   * With no components it is a preview of nothing, which takes no lock. Otherwise it is an `up` of those.
   *
   * @param runProgram Whether a refresh is to wait for the program, and so use its current keys, not the stored ones.
   */
  async run(watcher: Watcher, events: RunEvents, { refresh = false, runProgram = false }): Promise<Ending> {
    const { cwd, cancel, deadlineMs } = this;
    if (cancel.aborted) return { result: "failed", reasons: ["The run was cancelled before it began."] };
    const command = watcher.components.length > 0 ? [...UP, `--refresh=${refresh}`] : ["preview"];
    // An old CLI ignores the variable, where it would refuse --run-program.
    const own = { [WATCHER_VARIABLE]: JSON.stringify(watcher), ...(runProgram && { PULUMI_RUN_PROGRAM: "true" }) };
    const child = spawn("pulumi", [...command, ...targetFlags(watcher.components), ...this.flags], {
      cwd,
      env: { ...process.env, ...SETTINGS, ...own },
      stdio: ["ignore", "pipe", "pipe"],
      detached: true,
      windowsHide: true,
    });

    // At the first signal Pulumi finishes its steps, at the second it abandons them. Either way it releases its lock.
    let signals = 0;
    const signal = (): boolean => child.kill(++signals > 2 ? "SIGKILL" : "SIGINT");
    const onCancel = (): boolean => signals === 0 && signal();
    cancel.addEventListener("abort", onCancel);

    let overdue: string | undefined;
    const deadline = setInterval(() => {
      overdue =
        `The run finished no step for ${deadlineMs / 1000} s, so it was cancelled. Find what the program or the ` +
        "backend waits for, or raise KUBE_ROUTE53_RUN_TIMEOUT.";
      signal();
    }, deadlineMs);
    createInterface(child.stdout).on("line", (line) => {
      const event = (jsonOf(line) ?? {}) as EngineEvent;
      // Only steps count, since a hung program may go on logging.
      if (event.resOutputsEvent ?? event.resOpFailedEvent) deadline.refresh();
      events.add(event);
    });

    const [stderr] = await Promise.all([text(child.stderr), once(child, "close")]).finally(() => {
      clearInterval(deadline);
      cancel.removeEventListener("abort", onCancel);
    });
    if (child.exitCode === 0) return { result: "succeeded", reasons: [] };
    if (/no stack named.*found/.test(stderr))
      throw new UserError(`There is no stack ${quoted(this.stackName)}. Check --stack and the backend.`);
    if (LOCKED.test(stderr)) return { result: "locked", reasons: [whoseLock(stderr)] };
    const errors = overdue ? [overdue] : events.errors();
    return { result: "failed", reasons: errors.length > 0 ? errors : [stderr.trim()] };
  }
}
