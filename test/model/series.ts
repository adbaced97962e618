import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";

/**
 * Tests a series of drawn histories, and then the rare ones that are kept in `folder`. `npm run test:model` lengthens it
 * to its `share` of the histories that are asked for. `check` is given the counts of what has happened in the series.
 */
export function testHistories({ arbitrary, play, folder, runs, share, check }) {
  const asked = process.env.MODEL_HISTORIES;
  const numRuns = asked ? Math.round(Number(asked) * share) : runs;
  const seed = Number(process.env.MODEL_SEED ?? 53);

  test(`the promises hold through ${numRuns} histories`, { timeout: 0 }, async () => {
    const totals = {};
    const property = fc.asyncProperty(arbitrary, async (drawn) => {
      for (const [key, count] of Object.entries(await play(drawn))) totals[key] = (totals[key] ?? 0) + count;
    });
    await fc.assert(property, { seed, numRuns });
    if (asked) console.log(totals);
    check(totals, numRuns);
  });

  const rare = readFileSync(join(folder, "rare-histories.jsonl"), "utf8").trim().split("\n");

  // Each comes up once in thousands, so the short series would miss it.
  test.each(rare.map((line) => JSON.parse(line)))("the promises hold where $title", async ({ history }) => {
    expect((await play(history)).commits).toBeGreaterThan(0);
  });
}
