// One run: first find the components, if they are not known, and then `pulumi up` for them.
import { quoted, UserError } from "../base/errors";
import type { Report } from "./report";
import { RunEvents } from "./events";
import { Inbox } from "./inbox";
import { PinnedRecords } from "./pinned";
import type { Project } from "./project";
import type { Result } from "./schedule";
import { strayTarget } from "./targets";

export interface RunOutcome {
  readonly result: Result;
  /** What went wrong. */
  readonly reasons: readonly string[];
  readonly reports: readonly Report[];
  readonly events: RunEvents;
}

/** A self-managed backend names who made the lock. Pulumi Cloud does not. */
function whoseLock(stderr: string): string {
  const holders = stderr.match(/(?<=: )created by .*/g);
  return (
    `The stack is locked${holders ? ` (${holders.join("; ")})` : ""}. The watcher waits, and never cancels a lock. ` +
    "If no update is running, as after one was killed, run `pulumi cancel`."
  );
}

export class Runner {
  /** Nothing is targeted that the program has not reported, with the arguments that were last deployed. */
  private components: readonly string[] = [];
  /** A refresh that waits for the program saves the whole state for each record, so only a stack with keys gets one. */
  private runProgram = false;
  private readonly pinned = new PinnedRecords();

  constructor(
    private readonly project: Project,
    private readonly cancel: AbortSignal,
  ) {}

  /** Whether it takes one more run to finish what the last one began. */
  get unfinished(): boolean {
    return this.pinned.waiting;
  }

  private async attempt(refresh: boolean): Promise<RunOutcome> {
    const { components, runProgram, cancel } = this;
    const inbox = new Inbox(components, (report) => this.pinned.answerTo(report));
    const events = new RunEvents(components);
    const failure = await inbox.during((watcher) =>
      this.project.run({ watcher, refresh, runProgram, cancel, onEvent: (event) => events.add(event) }),
    );
    const { reports } = inbox;
    const end = (result: Result, ...reasons: string[]): RunOutcome => ({ result, reasons, reports, events });
    const objection = inbox.objection ?? (failure ? undefined : inbox.whyIncomplete());
    if (objection !== undefined) return end("outdated", objection);
    if (failure === undefined) return end("succeeded");
    if (failure.locked) return end("locked", whoseLock(failure.stderr));
    if (failure.overdue) return end("failed", failure.overdue);
    const errors = events.errors();
    return end("failed", ...(errors.length > 0 ? errors : [failure.stderr.trim()]));
  }

  private adopt({ reports, events }: RunOutcome): void {
    const components = reports.map(({ component }) => component);
    if (components.length === 0) {
      throw new UserError(
        `The program of stack ${quoted(this.project.stackName)} has no KubernetesDns with \`discover\`, so there is ` +
          "nothing to watch. Add `discover`, and check that the project has this version of pulumi-kube-route53.",
      );
    }
    const stray = strayTarget(components, events.resources);
    if (stray !== undefined) {
      throw new UserError(
        `${stray} is named like the records of a component with \`discover\`, so no run can leave it out. ` +
          "Rename it or its component, with an alias.",
      );
    }
    this.components = components;
    this.runProgram = events.hasKeys;
  }

  /** Throws a `UserError` where trying again cannot help. */
  async run(refresh: boolean): Promise<RunOutcome> {
    if (this.components.length === 0) {
      const preview = await this.attempt(false);
      if (preview.result !== "succeeded") return preview;
      if (this.cancel.aborted) return { ...preview, result: "failed" };
      this.adopt(preview);
    }
    const outcome = await this.attempt(refresh);
    if (outcome.result === "succeeded") this.pinned.ran(outcome.events.unchanged);
    if (outcome.result === "outdated" || outcome.reports.length > this.components.length) this.components = [];
    return outcome;
  }
}
