import { InvalidArgumentError, Option } from "commander";
import { durationSeconds } from "../base/duration";
import type { Subcommand } from "../cli/flags";
import type { WatchOptions } from "./command";
import type { Address } from "./status";

const LONGEST_INTERVAL_HOURS = 168;

function intervalMs(text: string): number {
  const seconds = durationSeconds(text);
  if (seconds >= 1 && seconds <= LONGEST_INTERVAL_HOURS * 3600) return seconds * 1000;
  throw new InvalidArgumentError(`Give a duration from 1s to ${LONGEST_INTERVAL_HOURS}h, such as 10m or 1h30m.`);
}

function address(text: string): Address {
  const [, host, ipv6, port] = /^(?:([^:[\]]*)|\[(.+)\]):(\d+)$/.exec(text) ?? [];
  if (port !== undefined && Number(port) < 65_536) return { host: host || ipv6, port: Number(port) };
  throw new InvalidArgumentError("Give HOST:PORT, such as 127.0.0.1:8080, or :8080 for every interface.");
}

export const WATCH: Subcommand = {
  name: "watch",
  summary: "keep a stack's records up to date with its cluster",
  description:
    "Watches the cluster that a stack's KubernetesDns components discover, and changes their records as hosts " +
    "come and go. It deploys no other resource of the stack. It runs until you stop it.",
  options: [
    new Option("--stack <name>", "the stack (default: the selected one)"),
    new Option("--cwd <dir>", "the folder of the Pulumi project").default("."),
    new Option("--interval <duration>", "how often to refresh the records and repair drift")
      .argParser(intervalMs)
      .default(intervalMs("1h"), "1h"),
    new Option("--listen <address>", "serve /healthz, /readyz, /metrics and /hosts at HOST:PORT").argParser(address),
    new Option("--once", "make one run, with a refresh, and exit").conflicts(["interval", "listen"]),
  ],
  examples: ["kube-route53 watch --stack prod --listen :8080", "kube-route53 watch --cwd infra --stack prod --once"],
  run: async (options: WatchOptions, terminal) => (await import("./command.js")).watch(options, terminal),
};
