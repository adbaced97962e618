import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { history } from "./history";
import { play } from "./play";

const numRuns = Number(process.env.MODEL_HISTORIES ?? 300);
const seed = Number(process.env.MODEL_SEED ?? 53);

test(`the promises hold through ${numRuns} histories`, { timeout: 0 }, async () => {
  const totals = {};
  const property = fc.asyncProperty(history, async (drawn) => {
    for (const [key, count] of Object.entries(await play(drawn))) totals[key] = (totals[key] ?? 0) + count;
  });
  await fc.assert(property, { seed, numRuns });
  if (process.env.MODEL_HISTORIES) console.log(totals);
  // Histories in which nothing happens would prove nothing.
  expect(totals.uncertain).toBeLessThan(totals.compared / 100);
  const events = Object.entries(totals).filter(([key]) => !/^(uncertain|unanswered)/.test(key));
  for (const [key, count] of events) expect(count, key).toBeGreaterThan(numRuns / 4);
});

const rare = readFileSync(join(__dirname, "rare-histories.jsonl"), "utf8").trim().split("\n");

// Each comes up once in thousands, so the short series would miss it.
test.each(rare.map((line) => JSON.parse(line)))("the promises hold where $title", async ({ history }) => {
  expect((await play(history)).commits).toBeGreaterThan(0);
});
