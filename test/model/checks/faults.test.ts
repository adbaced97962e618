// The series passes as it is. Each of these faults has to make some history fail.
import fc from "fast-check";
import { expect, test } from "vitest";
import { history } from "./history";
import { playChecks } from "./play";

const histories = fc.sample(history, { seed: 53, numRuns: 80 });

async function failureWith(fault) {
  for (const drawn of histories) await playChecks(drawn, fault);
}

function unlessRefused(error) {
  if (error.code === "TimeoutError") throw error;
}

test.each([
  {
    title: "a sweep that waits neither for the writes under way nor for a second look",
    fault({ checks }) {
      checks.writes.add = () => undefined;
      checks.retire = (found) =>
        checks.betweenWrites(async () => {
          for (const { id } of found) await checks.api.deleteHealthCheck(id).catch(unlessRefused);
        });
    },
    message: /check that was deleted by a stack/,
  },
  {
    title: "a sweep that looks at one zone of two",
    fault: ({ checks }) => (checks.usage.listZones = async () => []),
    message: /names a check that was deleted by a stack/,
  },
  {
    title: "a run that does not look for the checks of earlier ones",
    fault: ({ checks }) => (checks.find = async () => undefined),
    message: /has a check twice/,
  },
  {
    title: "no sweep",
    fault: ({ checks }) => (checks.sweep = async () => undefined),
    message: /left over|after destroy/,
  },
])("the model notices $title", async ({ fault, message }) => {
  await expect(failureWith(fault)).rejects.toThrow(message);
});
