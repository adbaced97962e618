// Plays a history. The world judges each call; here it is what a run that went well has to leave.
import { expect } from "vitest";
import { programOf, setIdentifierOf, ZONES } from "./history";
import { createWorld } from "./world";

/** A check and its children. */
function familyOf({ checks }, id) {
  const check = checks.has(id) && checks.get(id);
  return check ? [check, ...(check.HealthCheckConfig.ChildHealthChecks ?? []).map((child) => checks.get(child))] : [];
}

const valueOf = ({ Value }) => Value.replace(/\.$/, "");

function expectOwnProbes(world, stack) {
  for (const { outputs } of stack.state.filter(({ outputs }) => outputs.status === "published")) {
    const { name, targets, healthCheck } = outputs;
    // An abandoned create may have left a set of another type beside its own.
    const isIts = ({ Name, SetIdentifier, ResourceRecords }) =>
      Name === `${name}.` && SetIdentifier === setIdentifierOf(stack) && targets.includes(valueOf(ResourceRecords[0]));
    const own = world.sets().filter(isIts);
    expect(own.flatMap(({ ResourceRecords }) => ResourceRecords.map(valueOf)).sort(), name).toEqual(targets);
    for (const { HealthCheckId, ResourceRecords } of own) {
      const probes = familyOf(world, HealthCheckId)
        .map(({ HealthCheckConfig: config }) => config)
        .filter(({ Type }) => Type !== "CALCULATED")
        .map((config) => `${config.Type} ${config.IPAddress ?? config.FullyQualifiedDomainName}`);
      const wanted = ResourceRecords.map(valueOf).flatMap((value) =>
        healthCheck ? `${healthCheck.protocol} ${value}` : [],
      );
      expect(probes.sort(), `what probes ${name}`).toEqual(wanted.sort());
    }
  }
}

/** The stack's checks that no set names. */
function unnamed(world, stack) {
  const named = world.sets().flatMap(({ HealthCheckId }) => familyOf(world, HealthCheckId).map(({ Id }) => Id));
  return world.madeBy(stack).flatMap(({ Id }) => (named.includes(Id) ? [] : Id));
}

/** Whether the run went well. */
async function deploy(world, stack, options = {}) {
  const { refresh, up, errors, isAlive, untilKilled } = world.start(stack, options);
  const work = async () => {
    if (options.refresh) await refresh();
    if (errors.length === 0) await up(programOf(stack));
  };
  await untilKilled(work());
  // A delete brings back the set that an abandoned create has left, and Route 53 refuses that if its check is gone.
  const isOfOrphan = ({ id, message }) =>
    stack.hasMovedOn && message.includes("NoSuchHealthCheck") && !programOf(stack).some((one) => one.id === id);
  if (!options.faulty) expect(errors.filter((error) => !isOfOrphan(error))).toEqual([]);
  return isAlive() && errors.length === 0;
}

/** What a run that was abandoned has made, no state knows of. `audit` has to find it. */
async function expectNothingLeftOver(world, stack) {
  const left = unnamed(world, stack);
  if (!stack.hasMovedOn) return expect(left, "checks that are left over").toEqual([]);
  const { checks } = world.start(stack).account;
  expect((await world.run(checks.unused(ZONES[0]))).map(({ id }) => id)).toEqual(expect.arrayContaining(left));
}

export async function playChecks({ rounds, namesakes, ...settings }, fault) {
  const world = createWorld(settings, fault);
  const stacks = [0, 1].map((index) => ({ index, name: namesakes ? 0 : index, state: [], records: [] }));
  function together(work) {
    return world
      .run(Promise.all(stacks.map(work)))
      .finally(() => expect(world.violations, world.violations[0]).toEqual([]));
  }

  for (const { runs, deletedByHand } of rounds) {
    if (deletedByHand !== undefined) world.deleteByHand(deletedByHand);
    const wentWell = await together((stack) => {
      const { edits, ...options } = runs[stack.index];
      for (const { places, record } of edits) for (const place of places) stack.records[place] = record;
      return deploy(world, stack, options);
    });
    await together(async (stack) => {
      if (wentWell[stack.index]) return;
      if (runs[stack.index].movesOn) stack.hasMovedOn = true;
      else await deploy(world, stack);
    });
    for (const stack of stacks.filter(({ hasMovedOn }) => !hasMovedOn)) {
      expectOwnProbes(world, stack);
      await expectNothingLeftOver(world, stack);
    }
  }

  await together((stack) => deploy(world, stack, { refresh: true }));
  for (const stack of stacks) expectOwnProbes(world, stack);
  await together((stack) => deploy(world, Object.assign(stack, { records: [] })));
  for (const stack of stacks) {
    await expectNothingLeftOver(world, stack);
    if (!stack.hasMovedOn) expect(world.madeBy(stack), "checks after destroy").toEqual([]);
  }
  return world.counts;
}
