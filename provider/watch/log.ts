import { printable } from "../base/errors";
import type { Output } from "../cli/terminal";
import type { RunOutcome } from "./runner";

const ENDINGS = {
  succeeded: "The run succeeded",
  failed: "The run failed",
  locked: "Another update holds the stack's lock, so the run ended",
  outdated: "The watcher is outdated and applies nothing. The run ended",
};

export class Log {
  private warned: ReadonlySet<string> = new Set();
  private lock?: string;

  constructor(private readonly output: Output) {}

  /** Each line has the time, so that no text from a cluster can pass for a line of its own. */
  readonly say = (text: string): void => {
    const time = new Date().toISOString();
    for (const line of text.split("\n")) if (line.trim() !== "") this.output.write(`${time} ${printable(line)}\n`);
  };

  /** A warning that the last run gave too is not repeated, nor is the holder of a lock. */
  outcome({ result, reasons, events }: RunOutcome, startedAt: number): void {
    for (const line of events.changes()) this.say(line);
    for (const warning of events.warnings) if (!this.warned.has(warning)) this.say(`warning: ${warning}`);
    this.warned = result === "succeeded" ? events.warnings : new Set([...this.warned, ...events.warnings]);
    const lock = result === "locked" ? reasons.join("\n") : undefined;
    if (lock === undefined) for (const reason of reasons) this.say(`error: ${reason.replace(/^error: /, "")}`);
    else if (lock !== this.lock) this.say(`warning: ${lock}`);
    this.lock = lock;
    this.ended(ENDINGS[result], startedAt);
  }

  ended(how: string, startedAt: number): void {
    this.say(`${how} after ${((performance.now() - startedAt) / 1000).toFixed(1)} s.`);
  }
}
