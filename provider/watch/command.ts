// `kube-route53 watch`. This file has the process: its signals, its port and its exit code.
import type { AddressInfo } from "node:net";
import { Announcer } from "./announcer";
import { refuseStandingConfirmation } from "./channel";
import { EXIT, type ExitCode, type Terminal } from "../cli/terminal";
import { History } from "./history";
import { Log } from "./log";
import { Loop } from "./loop";
import { Project } from "./project";
import { Publishers } from "./publishers";
import { Runner } from "./runner";
import { serveStatus, type Address } from "./status";

export interface WatchOptions {
  readonly stack?: string;
  readonly cwd: string;
  /** In milliseconds. */
  readonly interval: number;
  readonly listen?: Address;
  readonly once?: boolean;
}

const SIGNALS = ["SIGTERM", "SIGINT"] as const;

async function runOnce(stop: AbortSignal, runner: Runner, log: Log, refresh = true): Promise<ExitCode> {
  const startedAt = performance.now();
  const outcome = await runner.run({ asks: false, records: true, refresh });
  log.outcome(outcome, startedAt);
  if (outcome.result !== "succeeded") return EXIT.error;
  return runner.unfinished && !stop.aborted ? runOnce(stop, runner, log, false) : EXIT.fine;
}

async function runUntil(stop: AbortSignal, runner: Runner, log: Log, options: WatchOptions): Promise<ExitCode> {
  const loop = new Loop(runner, log, options.interval);
  const server = options.listen && (await serveStatus(options.listen, loop));
  if (server) log.say(`Listening on port ${(server.address() as AddressInfo).port}.`);
  const ended = new AbortController();
  try {
    await Promise.race([loop.until(stop), new Announcer(log.say).until(ended.signal, () => loop.hosts())]);
    return EXIT.fine;
  } finally {
    ended.abort();
    server?.close().closeAllConnections();
  }
}

export async function watch(options: WatchOptions, { stdout }: Terminal): Promise<ExitCode> {
  refuseStandingConfirmation();
  const log = new Log(stdout);
  const [stop, cancel] = [new AbortController(), new AbortController()];
  const onSignal = (): void => {
    log.say(
      stop.signal.aborted ? "Cancelling the run." : "Stopping after any run in progress. Signal again to cancel it.",
    );
    (stop.signal.aborted ? cancel : stop).abort();
  };
  for (const signal of SIGNALS) process.on(signal, onSignal);
  try {
    const project = await Project.open(options.cwd, options.stack, cancel.signal);
    const runner = new Runner(project, new Publishers(new History(project, log.say), log.say));
    return await (options.once ? runOnce(stop.signal, runner, log) : runUntil(stop.signal, runner, log, options));
  } finally {
    for (const signal of SIGNALS) process.off(signal, onSignal);
  }
}
