import { setImmediate } from "node:timers/promises";

/** A clock that jumps from one timer to the next, with seeded chance, so that a history always runs the same way. */
export function virtualTime(seed) {
  let now = 0;
  let state = seed;
  const timers = [];

  const clock = {
    now: () => now,
    random() {
      state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
      return state / 2 ** 32;
    },
    sleep: (ms) =>
      new Promise((wake) => {
        const at = now + ms;
        timers.splice(timers.findLastIndex((timer) => timer.at <= at) + 1, 0, { at, wake });
      }),
  };

  /** Runs until no timer is left. Work that is unfinished then would have hung. */
  async function run(work) {
    let outcome;
    work.then(
      (value) => (outcome = { value }),
      (error) => (outcome = { error }),
    );
    for (await setImmediate(); timers.length > 0; await setImmediate()) {
      const { at, wake } = timers.shift();
      if (at > now + 1e6) throw new Error("A wait did not end.");
      now = at;
      wake();
    }
    if (!outcome) throw new Error("The work hangs.");
    if ("error" in outcome) throw outcome.error;
    return outcome.value;
  }

  return { clock, run };
}
