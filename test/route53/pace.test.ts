import { expect, test } from "vitest";
import { Pace } from "../../provider/route53/pace";
import { virtualTime } from "../model/virtual-time";

/** The virtual milliseconds that these requests, each with so many changes, wait in all. */
async function waited(requests, prepare = (_pace) => undefined) {
  const { clock, run } = virtualTime(1);
  const pace = new Pace(clock);
  prepare(pace);
  await run(Promise.all(requests.map((changes) => pace.turn(changes))));
  return Math.round(clock.now());
}

test("after a short burst, nine requests go in a second", async () => {
  expect([await waited(Array(5).fill(0)), await waited(Array(95).fill(0))]).toEqual([0, 10_000]);
});

test("after the burst of changes, a hundred go in a second", async () => {
  expect(await waited([1000, 1000])).toBe(5000);
});

test("being throttled halves the pace, and successes restore it", async () => {
  expect(await waited(Array(9).fill(0), (pace) => pace.throttled(0))).toBe(2000);
  expect(await waited([400], (pace) => pace.throttled(400))).toBe(2000);
  const recovered = (pace) => [pace.throttled(0), Array.from({ length: 30 }, () => pace.succeeded(0))];
  expect(await waited(Array(9).fill(0), recovered)).toBe(1000);
});
