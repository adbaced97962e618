// Plays one history of a component, and then checks that a confirmed run brings the zone in line with the cluster.
import assert from "node:assert";
import { listNames } from "../listing";
import { releaseOrphans } from "../orphans";
import { createWorld } from "../world";
import { editedCluster, HOSTS, valueOf } from "./history";
import { ComponentOracle } from "./oracle";
import { runComponent } from "./program";

/** `memories` has each component in state by name. One whose run stored no outputs has none. */
function rename(stack, how) {
  const [from, to] = [stack.component, stack.component === "edge" ? "front" : "edge"];
  Object.assign(stack, { component: to, alias: how === "with an alias" && !stack.memories.has(to) ? from : undefined });
}

function programOf(world, stack, run) {
  const { component: name, alias, memories } = stack;
  const memory = memories.get(name) ?? memories.get(alias);
  return runComponent(stack, { name, alias, memory }, run, listNames(world.zone, HOSTS), world.fault);
}

async function deploy(world, stack, round = {}) {
  const { oracle, counts } = world;
  const { component: name, alias, memories, cluster } = stack;
  const kind = round.trouble?.kind;
  const reading = {
    cluster,
    objects: stack.clusters[cluster],
    confirmed: round.confirmed,
    isPartial: kind === "objects fail",
  };
  oracle.starting(reading, listNames(world.zone, HOSTS));
  const run = world.start(stack, round);
  if (round.refresh) await world.run(run.untilKilled(run.refresh()));
  if (!run.isAlive()) return run;

  // Inside an `apply` that fails, the component is not made at all.
  const made = kind === "apply fails" ? undefined : await programOf(world, stack, reading);
  if (made?.withheld) counts.withheld++;
  const trouble = kind === "objects fail" ? { kind: "upstream fails" } : round.trouble;
  await world.run(run.untilKilled(run.up(made?.children ?? [], undefined, { ...round, trouble })));

  const isClean = run.isAlive() && run.errors.length === 0;
  if (made) {
    const stores = isClean || (run.isAlive() && round.continueOnError) || round.storesEarly;
    memories.set(name, stores ? made.memory : (memories.get(name) ?? memories.get(alias)));
    memories.delete(alias);
  }
  if (isClean) {
    for (const other of memories.keys()) if (other !== name) memories.delete(other);
    oracle.succeeded(listNames(world.zone, HOSTS));
  }
  assert(oracle.violations.length === 0, oracle.violations[0]);
  return run;
}

/** Where objects disagree or lack an address, the record may rightly stay as it was. */
export function assertFollowsCluster(world, objects) {
  for (const [name, { facts }] of Object.entries(listNames(world.zone, HOSTS))) {
    const asking = objects.filter(({ host }) => host === name);
    const above = objects.filter(({ host }) => `_x.${host}` === name);
    const isContested = asking.length > 1 || above.some(({ namespace }) => namespace !== asking[0]?.namespace);
    if (asking.length > 0 && (isContested || asking[0].form === "pending")) continue;
    const [live, wanted] = [facts.map(({ value }) => value), asking.map(valueOf)];
    assert(String(live) === String(wanted), `${name} ends with [${live}], where the cluster asks for [${wanted}]`);
  }
}

async function converge(world, stack) {
  // A record of another type may stand in the way until the first run has deleted it.
  for (const round of [{ confirmed: true, refresh: true }, { confirmed: true }]) {
    const { errors } = await deploy(world, stack, round);
    assert(errors.length === 0, `an untroubled run failed: ${errors[0]?.message}`);
  }
  const objects = stack.clusters[stack.cluster];
  assertFollowsCluster(world, objects);
  const { children, withheld } = await programOf(world, stack, { cluster: stack.cluster, objects });
  assert(!withheld, `something is still withheld after the confirmation: ${withheld?.cause}`);
  const steps = await world.run(world.start(stack).plan(children));
  const restless = steps.find(({ kind, old }) => kind !== "same" && old?.outputs.status !== "blocked");
  assert(!restless && steps.length === stack.state.length, `${restless?.id ?? "a child"} did not settle`);
}

export async function playComponent({ seed, first, rounds }, fault) {
  const oracle = new ComponentOracle();
  const world = createWorld({ seed, pageSize: 300 }, oracle, fault);
  const { counts } = world;
  Object.assign(counts, { withheld: 0, renames: 0, switches: 0 });
  const stack = {
    index: 0,
    name: 0,
    state: [],
    component: "edge",
    memories: new Map(),
    cluster: 0,
    clusters: [[], []],
  };
  for (const round of [{ edits: first }, ...rounds]) {
    for (const edit of round.edits ?? [])
      stack.clusters = stack.clusters.map((objects, index) => editedCluster(objects, index, edit));
    if (round.switchesCluster) [stack.cluster, counts.switches] = [1 - stack.cluster, counts.switches + 1];
    if (round.rename) rename(stack, round.rename);
    counts.renames += round.rename ? 1 : 0;
    await deploy(world, stack, round);
  }

  const unwatched = { objects: [], isDestroy: true };
  oracle.starting(unwatched, {});
  await releaseOrphans(world, [stack]);
  await converge(world, stack);

  oracle.starting(unwatched, {});
  await world.run(world.start(stack).up([]));
  for (const [name, { sets, marker }] of Object.entries(listNames(world.zone, HOSTS)))
    assert(sets.length === 0 && !marker, `destroy left something at ${name}`);
  // Its runs come one at a time, so they have no races to count.
  const { races, ...events } = counts;
  return events;
}
