import { expect } from "vitest";
import { history } from "./history";
import { play } from "./play";
import { testHistories } from "./series";

testHistories({
  arbitrary: history,
  play,
  folder: __dirname,
  runs: 180,
  share: 2 / 3,
  check(totals, runs) {
    expect(totals.uncertain).toBeLessThan(totals.compared / 100);
    // Histories in which nothing happens would prove nothing.
    const events = Object.entries(totals).filter(([key]) => !/^(uncertain|unanswered)/.test(key));
    for (const [key, count] of events) expect(count, key).toBeGreaterThan(runs / 4);
  },
});
