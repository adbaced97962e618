// One run of a program of single records, of which the oracle and the comparison with `diff` are told.
import { inputsFor, isHitBy, stackIdOf } from "./engine";
import { argumentsOf } from "./history";
import { previewRun } from "./review";

export function startRun(world, stack, options = {}) {
  const { zone, oracle, counts, writes, fault } = world;
  const { trouble } = options;
  const run = world.start(stack, options, (id, outputs) => {
    const resource = stack.program.find((one) => one.id === id);
    oracle.written(stack.index, resource, outputs);
  });
  const registrations = () =>
    stack.program.map(({ id, replace, ...resource }) => ({
      id,
      replace,
      news: inputsFor(stack, id, argumentsOf(stack.index, resource)),
    }));

  async function up(refresh) {
    if (refresh) await run.refresh();
    if (!run.isAlive()) return;
    const lateness = { isLate: ({ id }) => isHitBy(trouble, id), applyFails: trouble?.kind === "apply fails" };
    oracle.starting(stack.index, stack.program, stack.state, lateness);
    if (trouble) counts[trouble.kind] = (counts[trouble.kind] ?? 0) + 1;
    let compare, since;
    const onPlanned = (steps, unwanted) => {
      since = writes.length;
      compare = previewRun(zone, { steps, unwanted, counts, stackId: stackIdOf(stack) });
    };
    // A planted fault is for the oracle to find, not for the comparison.
    await run.up(registrations(), fault ? undefined : onPlanned, options);
    if (!compare || !run.isAlive()) return;
    const others = writes.slice(since).filter((write) => write.stack !== stack.index);
    // A delete that waits for a clean run is no refusal of its own.
    const errors = run.errors.filter(({ message }) => !message.includes("something has failed in this run"));
    oracle.violations.push(...(await compare(errors, [...oracle.justEdited, ...others.map(({ Name }) => Name)])));
  }

  return { ...run, up: (refresh) => run.untilKilled(up(refresh)), plan: () => run.plan(registrations()) };
}
