import { setTimeout } from "node:timers/promises";
import { quoted, UserError } from "./errors";

/** Time and chance, so that a test can run the write loop through thousands of histories without waiting. */
export interface Clock {
  now(): number;
  sleep(ms: number): Promise<void>;
  random(): number;
}

export const systemClock: Clock = { now: () => performance.now(), sleep: (ms) => setTimeout(ms), random: Math.random };

/** A wait with full jitter, whose bound doubles with each attempt. */
export function backOff(clock: Clock, attempt: number, firstMs: number, mostMs: number): number {
  return clock.random() * Math.min(mostMs, firstMs * 2 ** attempt);
}

function milliseconds(variable: string, defaultSeconds: number): number {
  const text = process.env[variable];
  if (!text) return defaultSeconds * 1000;
  const seconds = Number(text);
  if (seconds > 0 && seconds <= 86_400) return Math.ceil(seconds * 1000);
  throw new UserError(`${variable} is ${quoted(text)}. Set it to a number of seconds, such as ${defaultSeconds}.`);
}

/** How long one call may take with its retries, and how long a write may keep losing races. */
export const callDeadlineMs = (): number => milliseconds("KUBE_ROUTE53_TIMEOUT", 120);

export const syncDeadlineMs = (): number => milliseconds("KUBE_ROUTE53_SYNC_TIMEOUT", 600);

/** A preview can do without the live zone, so it does not wait as long. */
export const previewDeadlineMs = (): number => Math.min(15_000, callDeadlineMs());
