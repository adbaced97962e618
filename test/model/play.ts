// Plays one history, and then checks that running again fixes whatever it left.
import assert from "node:assert";
import { resourceHash } from "../../provider/lifecycle/inputs";
import { isInterim } from "../../provider/ownership/interim";
import { editByHand } from "./hand-edits";
import { authorOf, edited, FALLBACK, NAMES, underPolicy, valuesOf, withdraws } from "./history";
import { claimedValues, listNames } from "./listing";
import { isContested } from "./obstacles";
import { Oracle } from "./oracle";
import { releaseOrphans } from "./orphans";
import { agreements, assertReached } from "./policies";
import { startRun } from "./record-run";
import { createWorld } from "./world";

async function playRound(world, stacks, { deployments, handEdit }, round, shared) {
  world.oracle.newRound();
  const runs = new Map();
  for (const deployment of deployments) {
    const stack = stacks[deployment.stack % stacks.length];
    if (runs.has(stack)) continue;
    const last = stack.program.map((resource) => ({ ...resource, replace: false }));
    stack.program =
      deployment.program ??
      deployment.edits.reduce((program, edit) => edited(program, edit, stack.earlier, shared), last);
    stack.earlier = last;
    runs.set(stack, startRun(world, stack, deployment).up(deployment.refresh));
  }
  const byHand =
    handEdit && world.clock.sleep(handEdit.delay).then(() => editByHand(world.zone, world.oracle, handEdit, round));
  await world.run(Promise.all([...runs.values(), byHand]));
}

/** Runs `up --refresh`. Each record that fails must have a good reason, and is then taken out of the program. */
async function deploy(world, stack) {
  const contested = stack.program.filter((resource) => isContested(world, stack.index, resource));
  const run = startRun(world, stack);
  await world.run(run.up(true));
  const names = listNames(world.zone);
  const published = stack.program.filter((resource) => {
    const { status } = stack.state.find(({ id, replaced }) => id === resource.id && !replaced)?.outputs ?? {};
    const error = run.errors.find(({ id }) => id === resource.id);
    if (error || status === "blocked" || status === "unmanaged") {
      const excused = contested.includes(resource) || isContested(world, stack.index, resource);
      assert(excused, `${resource.name} was refused for no good reason: ${error?.message ?? status}`);
      return false;
    }
    const missing = valuesOf(stack.index, resource).filter(
      (value) => !names[resource.name].facts.some((fact) => fact.value === value),
    );
    assert(missing.length === 0, `up --refresh left ${resource.name} without ${missing}`);
    return true;
  });
  if (run.errors.length === 0) return published;
  const rest = stack.program.filter(({ id }) => !run.errors.some((error) => error.id === id));
  assert(rest.length < stack.program.length, `a delete failed for no good reason: ${run.errors[0].message}`);
  stack.program = rest;
  return deploy(world, stack);
}

/** One `up --refresh` must publish every record that nothing stands in the way of, and leave nothing more to do. */
async function converge(world, stack) {
  stack.program = stack.program.map((resource) => ({ ...resource, replace: false, adopt: undefined }));
  const review = startRun(world, stack);
  await world.run(review.plan());
  stack.program = stack.program.filter(({ id }) => !review.errors.some((error) => error.id === id));

  const before = listNames(world.zone);
  const unclaimed = NAMES.filter((name) =>
    before[name].facts.some(({ value }) => world.oracle.rights.isUnclaimed(name, value)),
  );
  const published = await deploy(world, stack);
  const names = listNames(world.zone);
  const settled = published.filter(({ name, form }) => {
    // A pending resource inherits a record as it is, and learns of its drift in the next refresh.
    // It also takes in what another resource has left for it only then, if this run had no need to write it.
    if (form === "pending") return !world.oracle.everEdited.has(name) && !names[name].claims().some(isInterim);
    // A fallback yields to an unclaimed record, which another resource of this run may have marked since.
    return form !== "fallback" || !unclaimed.includes(name);
  });

  const again = startRun(world, stack);
  await world.run(again.refresh());
  for (const { id, kind } of await world.run(again.plan())) {
    assert(
      kind === "same" || !settled.some((resource) => resource.id === id),
      `${id} of stack ${stack.index} did not settle`,
    );
  }
}

/** The stack's values at each undisturbed name are those that it declares, and no more. */
function assertNothingExtra(world, stack) {
  for (const [name, { facts, claims }] of Object.entries(listNames(world.zone))) {
    const declared = stack.program.filter((resource) => resource.name === name && !withdraws(resource));
    for (const { token, resource } of claims().filter((claim) => claim.stack === stack.index && isInterim(claim))) {
      const successor = stack.state.find(
        ({ outputs }) => outputs.name === name && resource.startsWith(resourceHash(outputs.__context.urn)),
      );
      assert(successor && successor.outputs.status !== "published", `${name} still has the interim claim ${token}`);
    }
    const retained = claims().filter(({ pending, token }) => pending || world.unfinished.has(token));
    const values = [
      ...declared.flatMap((resource) => valuesOf(stack.index, resource)),
      ...retained.flatMap(claimedValues),
    ];
    const extra = facts.filter(
      ({ value }) =>
        authorOf(value) === stack.index && !values.includes(value) && !world.oracle.rights.isStray(name, value),
    );
    assert(extra.length === 0, `${name} still has ${extra[0]?.text}, which nothing declares`);
  }
}

export async function play(history, fault) {
  // The second stack can be a namesake of the first, in another backend.
  const stackNames = [0, history.namesake ? 0 : 1, 2].slice(0, history.stacks);
  const stacks = stackNames.map((name, index) => ({ index, name, program: [], earlier: [], state: [] }));
  const oracle = new Oracle(stackNames);
  const world = createWorld(history, oracle, fault);
  Object.assign(world.counts, { compared: 0, uncertain: 0 });
  const assertNoViolation = () => assert(oracle.violations.length === 0, oracle.violations[0]);
  for (const [index, round] of history.rounds.entries()) {
    await playRound(world, stacks, round, index, history.shared);
    assertNoViolation();
  }

  oracle.newRound();
  for (const stack of history.lastPolicy ? stacks : [])
    stack.program = stack.program.map((resource) => underPolicy(resource, history.lastPolicy));
  const agreed = agreements(world, stacks);
  for (const stack of stacks) {
    await converge(world, stack);
    assertNothingExtra(world, stack);
  }
  assertReached(world, agreed);
  const destroys = stacks.map((stack) => startRun(world, Object.assign(stack, { program: [] })));
  await world.run(Promise.all(destroys.map((run) => run.up(false))));
  assert(
    stacks.every(({ state }) => state.length === 0),
    `destroy failed: ${destroys.flatMap(({ errors }) => errors)[0]?.message}`,
  );
  await releaseOrphans(world, stacks);
  assertNoViolation();

  const names = listNames(world.zone);
  for (const name of NAMES) {
    assert(!names[name].marker, `destroy left the marker of ${name}`);
    const left = names[name].facts.find(
      ({ value }) => (authorOf(value) !== undefined || value === FALLBACK) && !oracle.rights.isStray(name, value),
    );
    assert(!left, `destroy left ${name} ${left?.text}`);
  }
  return world.counts;
}
