import { setTimeout } from "node:timers/promises";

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
