import { expect } from "vitest";
import { testHistories } from "../series";
import { componentHistory } from "./history";
import { playComponent } from "./play";

testHistories({
  arbitrary: componentHistory,
  play: playComponent,
  folder: __dirname,
  runs: 100,
  share: 1 / 3,
  check(totals, runs) {
    // Histories in which nothing happens would prove nothing.
    for (const [key, count] of Object.entries(totals)) expect(count, key).toBeGreaterThan(runs / 10);
  },
});
