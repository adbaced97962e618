// Plays one history, and then checks that running again fixes whatever it left.
import { resourceHash } from "../../provider/lifecycle/inputs";
import { isInterim } from "../../provider/ownership/exchange";
import { planRelease } from "../../provider/ownership/plan-release";
import { editByHand } from "./hand-edits";
import { authorOf, edited, FALLBACK, NAMES, valuesOf, withdraws, ZONE } from "./history";
import { claimedValues, listNames } from "./listing";
import { isContested } from "./obstacles";
import { createWorld } from "./world";

function assert(condition, message) {
  if (!condition) throw new Error(message);
}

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
    runs.set(stack, world.start(stack, deployment).up(deployment.refresh));
  }
  const byHand =
    handEdit && world.clock.sleep(handEdit.delay).then(() => editByHand(world.zone, world.oracle, handEdit, round));
  await world.run(Promise.all([...runs.values(), byHand]));
}

/** Runs `up --refresh`. Each record that fails must have a good reason, and is then taken out of the program. */
async function deploy(world, stack) {
  const contested = stack.program.filter((resource) => isContested(world, stack.index, resource));
  const run = world.start(stack);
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
  const review = world.start(stack);
  await world.run(review.plan());
  stack.program = stack.program.filter(({ id }) => !review.errors.some((error) => error.id === id));

  const published = await deploy(world, stack);
  const names = listNames(world.zone);
  const settled = published.filter(({ name, form }) => {
    const { facts, claims } = names[name];
    // A pending resource inherits a record as it is, and learns of its drift in the next refresh.
    // It also takes in what another resource has left for it only then, if this run had no need to write it.
    if (form === "pending") return !world.oracle.everEdited.has(name) && !claims().some(isInterim);
    // A fallback can depend on what the other resources of this run did.
    return form !== "fallback" || !facts.some(({ value }) => world.oracle.rights.isUnclaimed(name, value));
  });

  const again = world.start(stack);
  await world.run(again.refresh());
  for (const { id, kind } of await world.run(again.plan())) {
    assert(
      kind === "same" || !settled.some((resource) => resource.id === id),
      `${id} of stack ${stack.index} did not settle`,
    );
  }
}

/** The claims that no state holds must be of creates that a killed or failed run never recorded. */
async function releaseOrphans(world, stacks) {
  for (const [name, { claims }] of Object.entries(listNames(world.zone))) {
    const orphans = claims()
      .map(({ token }) => token)
      .filter((token) => !stacks.some(({ state }) => state.some((resource) => resource.token === token)));
    assert(
      orphans.every((token) => world.unfinished.has(token)),
      `${name} has a claim that its resource lost`,
    );
    for (const stack of stacks) {
      const own = claims().filter((claim) => orphans.includes(claim.token) && claim.stack === stack.index);
      if (own.length === 0) continue;
      await world.run(
        world
          .start(stack)
          .account.records({ ...ZONE, private: false })
          .apply(name, {
            plan: (view, revision) =>
              planRelease(
                view,
                own.map(({ token }) => token),
                revision,
              ),
          }),
      );
    }
  }
}

/** The stack's values at each undisturbed name are those that it declares, and no more. */
function assertNothingExtra(world, stack) {
  for (const [name, { facts, claims }] of Object.entries(listNames(world.zone))) {
    const declared = stack.program.filter((resource) => resource.name === name && !withdraws(resource));
    for (const { token, resource } of claims().filter((claim) => claim.stack === stack.index && isInterim(claim))) {
      const successor = stack.state.find(
        ({ outputs }) => outputs.name === name && resourceHash(outputs.__context.urn) === resource,
      );
      // One that was left for the claim of a killed create goes when that claim is released.
      if (claims().some((claim) => claim.resource === resource && world.unfinished.has(claim.token))) continue;
      assert(successor?.outputs.status !== "published", `${name} still has the interim claim ${token}`);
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
  const world = createWorld(history, fault);
  const { oracle } = world;
  const stacks = Array.from({ length: history.stacks }, (_, index) => ({ index, program: [], earlier: [], state: [] }));
  const assertNoViolation = () => assert(oracle.violations.length === 0, oracle.violations[0]);
  for (const [index, round] of history.rounds.entries()) {
    await playRound(world, stacks, round, index, history.shared);
    assertNoViolation();
  }

  oracle.newRound();
  for (const stack of stacks) {
    await converge(world, stack);
    assertNothingExtra(world, stack);
  }
  const destroys = stacks.map((stack) => world.start(Object.assign(stack, { program: [] })));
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
