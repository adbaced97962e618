import { expect } from "vitest";
import { testHistories } from "../series";
import { history } from "./history";
import { playChecks } from "./play";

testHistories({
  arbitrary: history,
  play: (drawn) => playChecks(drawn),
  folder: __dirname,
  runs: 50,
  share: 1 / 6,
  check(totals, runs) {
    // Histories in which nothing happens would prove nothing.
    for (const [key, count] of Object.entries(totals)) expect(count, key).toBeGreaterThan(runs / 4);
  },
});
