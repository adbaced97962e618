// One run: first find the components, if they are not known, and then `pulumi up` for them.
import { quoted, UserError } from "../base/errors";
import type { Report } from "./report";
import { RunEvents } from "./events";
import { History } from "./history";
import { Inbox } from "./inbox";
import { PinnedRecords } from "./pinned";
import type { Project } from "./project";
import { Publishers } from "./publishers";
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
  readonly publishers: Publishers;
  /** Nothing is targeted that the program has not reported, with the arguments that were last deployed. */
  private components: readonly string[] = [];
  /** A refresh that waits for the program saves the whole state for each record, so only a stack with keys gets one. */
  private runProgram = false;
  private readonly pinned = new PinnedRecords();

  constructor(
    private readonly project: Project,
    private readonly cancel: AbortSignal,
    say: (line: string) => void,
  ) {
    this.publishers = new Publishers(new History(project, say), say);
  }

  /** Whether it takes one more run to finish what the last one began. */
  get unfinished(): boolean {
    return this.pinned.waiting;
  }

  /** With no components it is a preview. `update` is the latest that anybody else has made. */
  private async attempt(
    components: readonly string[],
    update: string | undefined,
    refresh = false,
  ): Promise<RunOutcome> {
    const outcome = await this.command(components, update, refresh);
    await this.publishers.ended({ ...outcome, records: components.length > 0 });
    return outcome;
  }

  private async command(
    components: readonly string[],
    update: string | undefined,
    refresh: boolean,
  ): Promise<RunOutcome> {
    const { runProgram, cancel, publishers } = this;
    const events = new RunEvents(components);
    const inbox = new Inbox(components, publishers, {
      answerTo: async (report) => {
        await publishers.reported(report, { update, records: components.length > 0 });
        return this.pinned.answerTo(report);
      },
      repeats: (urn) => events.logged.add(urn),
    });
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

  private async preview(update: string | undefined): Promise<RunOutcome> {
    this.components = [];
    const preview = await this.attempt([], update);
    if (preview.result !== "succeeded") return preview;
    // An `up` would take the lock only to fail on the same.
    const reasons = preview.reports.flatMap(({ failure, briefing }) => (briefing ? [] : (failure ?? [])));
    if (this.cancel.aborted || (reasons.length > 0 && reasons.length === preview.reports.length))
      return { ...preview, result: "failed", reasons };
    this.adopt(preview);
    return preview;
  }

  /** Only runs the program, to hear what it says now. It throws as `run` does. */
  async ask(): Promise<RunOutcome> {
    const update = await this.publishers.history.latest();
    this.publishers.heed(update);
    return this.preview(update);
  }

  /** Throws a `UserError` where trying again cannot help. */
  async run(refresh: boolean, asks = false): Promise<RunOutcome> {
    const update = await this.publishers.history.latest();
    // After a destroy, an `up` would put the stack back in part, even if it is then refused.
    if (this.publishers.heed(update) === false || asks || this.components.length === 0) {
      const preview = await this.preview(update);
      if (preview.result !== "succeeded") return preview;
    }
    const outcome = await this.attempt(this.components, update, refresh);
    if (outcome.result === "succeeded") this.pinned.ran(outcome.events.unchanged);
    if (outcome.result === "outdated" || outcome.reports.length > this.components.length) this.components = [];
    return outcome;
  }
}
