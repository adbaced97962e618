import { expect } from "vitest";
import { testHistories } from "../series";
import { watcherHistory } from "./history";
import { playWatcher } from "./play";

testHistories({
  arbitrary: watcherHistory,
  play: playWatcher,
  folder: __dirname,
  runs: 80,
  share: 1 / 6,
  check(totals, runs) {
    // Histories in which nothing happens would prove nothing.
    for (const [key, count] of Object.entries(totals)) expect(count, key).toBeGreaterThan(runs / 20);
  },
});
