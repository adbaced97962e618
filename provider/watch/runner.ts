// One run: first find the components, if they are not known, and then `pulumi up` for them.
import { quoted, UserError } from "../base/errors";
import { answering } from "./channel";
import { RunEvents } from "./events";
import { PinnedRecords } from "./pinned";
import type { Ending, Project } from "./project";
import type { Publishers } from "./publishers";
import type { Answers, Report } from "./report";
import type { Job } from "./schedule";
import { nameIn, strayTarget } from "./targets";

export interface RunOutcome extends Ending {
  readonly reports: readonly Report[];
  readonly events: RunEvents;
}

/** Deletes come after the program has ended, so by then every component that it has has reported. */
function whyIncomplete(components: readonly string[], reports: readonly Report[]): string | undefined {
  const missing = components.find((urn) => !reports.some(({ component }) => component === urn));
  return (
    missing &&
    `The program has lost KubernetesDns "${nameIn(missing)}" or its \`discover\`, so no record was deleted. ` +
      "If that is meant, deploy it with `pulumi up`."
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
    readonly publishers: Publishers,
  ) {}

  /** Whether it takes one more run to finish what the last one began. */
  get unfinished(): boolean {
    return this.pinned.waiting;
  }

  /** With no components it is a preview. `update` is the latest that anybody else has made. */
  private async attempt(update: string | undefined, refresh = false): Promise<RunOutcome> {
    const { components, runProgram, publishers, pinned } = this;
    const records = components.length > 0;
    const events = new RunEvents(components);
    const reports: Report[] = [];
    /** The first reason that the run was given to stop. */
    let objection: string | undefined;

    const answers: Answers = {
      unrecorded: async (component) => publishers.byComponent.get(component)?.begin() ?? [],
      async report(report) {
        reports.push(report);
        objection ??= report.outdated;
        await publishers.reported(report, update, records);
        const advice = pinned.answerTo(report);
        if (objection) throw new UserError(objection);
        return advice;
      },
      async write(news) {
        const { urn } = news.__context;
        const turn = (await publishers.of(urn)?.write(news)) ?? { inputs: news };
        if (turn.isPublished) events.logged.add(urn);
        return turn;
      },
      async delete(urn) {
        objection ??= whyIncomplete(components, reports);
        if (objection) throw new UserError(objection);
        await publishers.of(urn)?.delete(urn);
      },
      async done(done) {
        await publishers.of(done.urn)?.done(done);
        publishers.stirred();
      },
    };
    const ending = await answering(answers, (socket) =>
      this.project.run({ socket, components }, events, { refresh, runProgram }),
    );

    if (ending.result === "succeeded") objection ??= whyIncomplete(components, reports);
    const { result, reasons }: Ending = objection ? { result: "outdated", reasons: [objection] } : ending;
    await publishers.ended({ result, records, reports, events });
    return { result, reasons, reports, events };
  }

  private async preview(update: string | undefined): Promise<RunOutcome> {
    this.components = [];
    const preview = await this.attempt(update);
    const { result, reports, events } = preview;
    if (result !== "succeeded") return preview;
    // An `up` would take the lock only to fail on the same.
    const reasons = reports.flatMap(({ failure, briefing }) => (briefing ? [] : (failure ?? [])));
    if (this.project.cancel.aborted || (reasons.length > 0 && reasons.length === reports.length))
      return { ...preview, result: "failed", reasons };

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
    return preview;
  }

  /** Throws a `UserError` where trying again cannot help. */
  async run({ asks, records, refresh }: Job): Promise<RunOutcome> {
    const update = await this.publishers.history.latest();
    // After a destroy, an `up` would put the stack back in part, even if it is then refused.
    if (this.publishers.heed(update) === false || asks || !records || this.components.length === 0) {
      const preview = await this.preview(update);
      if (preview.result !== "succeeded" || !records) return preview;
    }
    const outcome = await this.attempt(update, refresh);
    if (outcome.result === "succeeded") this.pinned.ran(outcome.events.unchanged);
    if (outcome.result === "outdated" || outcome.reports.length > this.components.length) this.components = [];
    return outcome;
  }
}
