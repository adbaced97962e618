// Plays one history, and then checks that running again fixes whatever it left.
import { resourceHash } from "../../provider/lifecycle/inputs";
import { isInterim } from "../../provider/ownership/exchange";
import { planRelease } from "../../provider/ownership/plan-release";
import { editByHand } from "./hand-edits";
import { authorOf, edited, FALLBACK, familyOf, NAMES, valuesOf, withdraws, ZONE } from "./history";
import { listNames } from "./oracle";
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
    stack.program = deployment.edits.reduce((program, edit) => edited(program, edit, stack.earlier, shared), last);
    stack.earlier = last;
    runs.set(stack, world.start(stack, deployment).up(deployment.refresh));
  }
  const byHand =
    handEdit && world.clock.sleep(handEdit.delay).then(() => editByHand(world.zone, world.oracle, handEdit, round));
  await world.run(Promise.all([...runs.values(), byHand]));
}

/** Whether something at a name is not this stack's to change, which is the only good reason to refuse a record. */
function isContested(world, stack, resource) {
  const { facts, claims } = listNames(world.zone)[resource.name];
  const cnameAndText = claims().some(
    (claim) => claim.family !== familyOf(resource) || claim.sets.some(({ type }) => type === "TXT"),
  );
  return (
    facts.some(({ value }) => authorOf(value) !== stack.index && value !== FALLBACK) ||
    claims().some(({ owner }) => owner !== `owner${stack.index}`) ||
    world.oracle.mayHaveLeftovers(resource.name) ||
    cnameAndText
  );
}

/** One `up --refresh` must publish every record that nothing stands in the way of, and leave nothing more to do. */
async function converge(world, stack) {
  stack.program = stack.program.map((resource) => ({ ...resource, replace: false, adopt: undefined }));
  const review = world.start(stack);
  await world.run(review.plan());
  stack.program = stack.program.filter(({ id }) => !review.errors.some((error) => error.id === id));

  const contested = new Set(stack.program.filter((resource) => isContested(world, stack, resource)));
  const run = world.start(stack);
  await world.run(run.up(true));
  const names = listNames(world.zone);
  const settled = stack.program.filter((resource) => {
    const { status } = stack.state.find(({ id, replaced }) => id === resource.id && !replaced)?.outputs ?? {};
    const error = run.errors.find(({ id }) => id === resource.id);
    if (error || status === "blocked" || status === "unmanaged") {
      const excused = contested.has(resource) || isContested(world, stack, resource);
      assert(excused, `${resource.name} was refused for no good reason: ${error?.message ?? status}`);
      return false;
    }
    const missing = valuesOf(stack.index, resource).filter(
      (value) => !names[resource.name].facts.some((fact) => fact.value === value),
    );
    assert(missing.length === 0, `up --refresh left ${resource.name} without ${missing}`);
    // A pending resource inherits a record as it is, and learns of its drift in the next refresh.
    if (resource.form === "pending" && world.oracle.everEdited.has(resource.name)) return false;
    // It also takes in what another resource has left for it only then, if this run had no need to write it.
    if (resource.form === "pending" && names[resource.name].claims().some(isInterim)) return false;
    // Its fallback can depend on what the other resources of this run did.
    return !(resource.form === "fallback" && isContested(world, stack, resource));
  });
  if (run.errors.length > 0) return false;

  const again = world.start(stack);
  await world.run(again.refresh());
  for (const { id, kind } of await world.run(again.plan())) {
    assert(
      kind === "same" || !settled.some((resource) => resource.id === id),
      `${id} of stack ${stack.index} did not settle`,
    );
  }
  return true;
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
    const owners = new Set(
      claims()
        .filter(({ token }) => orphans.includes(token))
        .map(({ owner }) => owner),
    );
    for (const stack of stacks.filter(({ index }) => owners.has(`owner${index}`))) {
      const own = claims().filter(({ token, owner }) => orphans.includes(token) && owner === `owner${stack.index}`);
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
    for (const { token, resource } of claims().filter(
      (claim) => claim.owner === `owner${stack.index}` && isInterim(claim),
    )) {
      const successor = stack.state.find(
        ({ outputs }) => outputs.name === name && resourceHash(outputs.__context.urn) === resource,
      );
      // One that was left for the claim of a killed create goes when that claim is released.
      if (claims().some((claim) => claim.resource === resource && world.unfinished.has(claim.token))) continue;
      assert(successor?.outputs.status !== "published", `${name} still has the interim claim ${token}`);
    }
    const retaining = claims().some(({ pending, token }) => pending || world.unfinished.has(token));
    if (retaining || world.oracle.mayHaveLeftovers(name)) continue;
    const values = declared.flatMap((resource) => valuesOf(stack.index, resource));
    const extra = facts.filter(({ value }) => authorOf(value) === stack.index && !values.includes(value));
    assert(extra.length === 0, `${name} still has ${extra[0]?.text}, which nothing declares`);
  }
}

export async function play(history, tamper) {
  const world = createWorld(history, tamper);
  const { oracle } = world;
  const stacks = Array.from({ length: history.stacks }, (_, index) => ({ index, program: [], earlier: [], state: [] }));
  const assertNoViolation = () => assert(oracle.violations.length === 0, oracle.violations[0]);
  for (const [index, round] of history.rounds.entries()) {
    await playRound(world, stacks, round, index, history.shared);
    assertNoViolation();
  }

  oracle.newRound();
  for (const stack of stacks) if (await converge(world, stack)) assertNothingExtra(world, stack);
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
    const left = names[name].facts.filter(({ value }) => authorOf(value) !== undefined || value === FALLBACK);
    assert(left.length === 0 || oracle.mayHaveLeftovers(name), `destroy left ${name} ${left[0]?.text}`);
  }
  return world.counts;
}
