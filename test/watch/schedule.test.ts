import fc from "fast-check";
import { expect, test } from "vitest";
import { Schedule } from "../../provider/watch/schedule";

const HOUR = 3_600_000;

/** The jobs until `end`, given from when on each thing is needed, and how each job goes. An `up` meets all needs. */
function play(wants: [at: number, need: string][], { runMs = 500, results = [], end = HOUR / 2, lost = [] } = {}) {
  const schedule = new Schedule(HOUR);
  const jobs = [];
  let open = wants;
  for (let now = 0; now < end;) {
    const needs = open.filter(([at]) => at <= now).map(([, need]) => need);
    const need = ["run", "record"].find((one) => needs.includes(one)) ?? "nothing";
    schedule.want(need, now >= lost[0] && now < lost[1], now);
    if (schedule.dueAt() > now) {
      now = Math.min(schedule.dueAt(), ...[...open.map(([at]) => at), ...lost].filter((at) => at > now));
      continue;
    }
    const [job, result] = [schedule.take(now), results.shift() ?? "succeeded"];
    jobs.push({ at: now, ...job });
    if (job.records && result === "succeeded") open = open.filter(([at]) => at > now);
    schedule.finished(job, result, now, now + runMs);
    now += runMs;
  }
  return jobs;
}

test("idle, it only refreshes: at the start and after each interval", () => {
  expect(play([], { end: 2.5 * HOUR })).toMatchObject(
    [0, HOUR + 500, 2 * HOUR + 1000].map((at) => ({ at, refresh: true, records: true })),
  );
});

test.each([
  ["a deletion waits a tenth of a second", [5000, "run"], 5100],
  ["a record waits until a minute after the last run", [5000, "record"], 60_500],
  ["a record after a quiet minute does not wait", [90_000, "record"], 90_000],
])("%s, and does not put off the refresh", (_, want, at) => {
  expect(play([want], { end: 1.5 * HOUR }).slice(1)).toMatchObject([
    { at, records: true, refresh: false },
    { at: HOUR + 500, refresh: true },
  ]);
});

test("runs that only record leave the lock free for a minute, and the last starts after every change", () => {
  const times = fc.array(fc.integer({ min: 0, max: 300_000 }), { minLength: 1, maxLength: 200, size: "max" });
  const property = fc.property(times, fc.integer({ min: 1, max: 90_000 }), (changes, runMs) => {
    const starts = play(
      changes.map((at) => [at, "record"]),
      { runMs },
    ).map(({ at }) => at);
    expect(starts.slice(1).filter((at, index) => at - starts[index] < runMs + 60_000)).toEqual([]);
    expect(starts.at(-1)).toBeGreaterThanOrEqual(Math.max(...changes));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("deletions that never pause start a run each second, and no more", () => {
  const wants = Array.from({ length: 300 }, (_, index) => [5000 + index * 10, "run"]);
  expect(play(wants).map(({ at }) => at)).toEqual([0, 5100, 6100, 7100, 8100]);
});

test.each([
  ["failed", [1, 2, 4, 8, 16, 32, 60, 60]],
  ["locked", [1, 2, 4, 8, 10, 10, 10, 10]],
  ["outdated", [1, 2, 4, 8, 16, 32, 64, 128, 256, 300]],
])("after a run that is %s, it is tried again, ever later", (result, seconds) => {
  const runs = play([[5000, "run"]], { runMs: 0, results: ["succeeded", ...seconds.map(() => result)] }).slice(1);
  expect(runs.slice(1).map(({ at }, index) => (at - runs[index].at) / 1000)).toEqual(seconds);
});

test("a refresh that fails stays due", () => {
  expect(play([], { results: ["failed"] }).map(({ refresh }) => refresh)).toEqual([true, true]);
});

test.each([
  ["for a moment asks nothing", [5000, 5900], [], []],
  ["for good asks the program each minute", [5000, 130_000], [], [6000, 66_000, 126_000]],
  ["asks again soon if that fails", [5000, 30_000], ["succeeded", "failed"], [6000, 7500]],
])("a watch that is lost %s, with no up", (_, lost, results, times) => {
  expect(play([], { lost, results }).slice(1)).toMatchObject(times.map((at) => ({ at, asks: true, records: false })));
});
