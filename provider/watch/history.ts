// Whether anybody else has updated the stack since the program was last found to be the deployed one. The history
// tells that in a moment at any size, and with no lock.
import { messageOf } from "../base/errors";
import { RUN_MESSAGE, type Project } from "./project";

/** The watcher looks before each of its runs, so they never push another's update further down than this. */
const DEPTH = 5;

export class History {
  /** The update after which the program was last started, and found to be the deployed one. */
  accepted?: string;
  private reading?: Promise<string | undefined>;
  private isUnreadable = false;

  constructor(
    private readonly project: Pick<Project, "history">,
    private readonly say: (line: string) => void,
  ) {}

  private async read(): Promise<string | undefined> {
    try {
      // On a file backend it fails now and then while an update saves the state.
      const updates = await this.project.history(DEPTH).catch(() => this.project.history(DEPTH));
      const other = updates.find(({ message }) => message !== RUN_MESSAGE);
      this.isUnreadable = false;
      return other
        ? JSON.stringify([other.kind, other.version, other.startTime, other.endTime])
        : (this.accepted ?? "");
    } catch (error) {
      if (!this.isUnreadable && this.accepted !== undefined)
        this.say(`warning: The stack's history cannot be read, so new hosts wait until it can. ${messageOf(error)}`);
      this.isUnreadable = true;
      return undefined;
    }
  }

  /** Stands for the latest update that is not the watcher's. Undefined if that cannot be told. */
  latest(): Promise<string | undefined> {
    return (this.reading ??= this.read().finally(() => (this.reading = undefined)));
  }
}
