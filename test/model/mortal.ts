/** A process that is killed at one of its calls, which may or may not take effect. Later calls never return. */
export function mortal(clock, killAfter, counts) {
  let [calls, alive] = [0, true];
  let kill;
  const killed = new Promise((resolve) => (kill = resolve));
  const latency = () => clock.sleep(clock.random() ** 2 * 120);
  const never = new Promise(() => undefined);

  async function call(effect) {
    if (!alive) return never;
    const fatal = calls++ === killAfter;
    if (fatal) [alive, counts.kills] = [false, counts.kills + 1];
    await latency();
    const outcome = Promise.resolve().then(() => (fatal && clock.random() < 0.3 ? undefined : effect()));
    await outcome.catch(() => undefined);
    if (fatal) kill();
    await latency();
    return alive ? outcome : never;
  }

  return { call, latency, isAlive: () => alive, untilKilled: (work) => Promise.race([work, killed]) };
}
