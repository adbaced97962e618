// Plays one history of a watcher, and then checks that zone, state and cluster come to agree.
import assert from "node:assert";
import { resourceHash } from "../../../provider/lifecycle/inputs";
import { urnHashOf } from "../../../provider/ownership/claim";
import { editedCluster, HOSTS } from "../component/history";
import { assertFollowsCluster } from "../component/play";
import { inputsFor } from "../engine";
import { ZONE } from "../history";
import { createWorld } from "../world";
import { ACTORS, RIVAL_ADDRESS, WatcherOracle } from "./oracle";
import { Stack } from "./stack";
import { startWatcher } from "./watcher";

export class Play {
  oracle = new WatcherOracle();
  rival = { index: ACTORS.rival, name: 1, state: [] };
  rivalRuns = Promise.resolve();
  world;
  stack;
  watcher;

  constructor(seed, fault) {
    this.world = Object.assign(createWorld({ seed, pageSize: 300 }, this.oracle, { ...fault }), { serial: 0 });
    Object.assign(this.world.counts, { writesAhead: 0, removals: 0, outdated: 0, unrecordedKills: 0 });
    this.stack = new Stack(this.world);
  }

  /** Every value is new. */
  edit({ kind, namespace, slot, object }) {
    const { stack, oracle } = this;
    const old = stack.objects.find((one) => one.namespace === namespace && one.slot === slot);
    const keeps = kind === "retarget" && old;
    const variant = oracle.objects.size;
    oracle.objects.set(variant, keeps ? oracle.objects.get(old.variant) : variant);
    if (old && !keeps) for (const name of HOSTS.filter((host) => host.endsWith(old.host))) oracle.lapsed.add(name);
    const edit = { kind: keeps ? "put" : kind, clusters: [0], namespace, slot };
    stack.objects = editedCluster(stack.objects, 0, { ...edit, object: { ...(keeps || object), variant } });
    return this.watcher?.changed();
  }

  rivalHas(hosts) {
    const args = (name) => ({ name, zone: ZONE, targets: [RIVAL_ADDRESS], onConflict: "warn" });
    const program = hosts.map((id) => ({ id, news: inputsFor(this.rival, id, args(id)) }));
    return (this.rivalRuns = this.rivalRuns.then(() => this.world.start(this.rival).up(program)));
  }

  async happen({ at, does, edit, hosts }) {
    await this.world.clock.sleep(at);
    if (does === "edit") return this.edit(edit);
    if (does === "record") return this.watcher.record();
    if (does === "rival") return this.rivalHas(hosts);
    return does === "destroy" ? this.stack.destroy() : this.stack.deploy(does === "deploy anew");
  }

  async run(work) {
    const result = await this.world.run(Promise.resolve(work));
    assert(this.oracle.violations.length === 0, this.oracle.violations[0]);
    return result;
  }

  async restart(mishaps = {}) {
    this.watcher?.end();
    this.oracle.isOutdated = false;
    if (!this.stack.deployment) await this.run(this.stack.deploy());
    this.watcher = startWatcher(this.world, this.stack, mishaps);
    await this.run(this.watcher.preview());
  }

  unrecorded() {
    const resources = this.stack.state.map(({ inputs }) => resourceHash(inputs.__context.urn));
    const claims = Object.entries(this.stack.listing()).flatMap(([name, at]) => at.claims().map((one) => [name, one]));
    return claims.filter(([, claim]) => !resources.includes(urnHashOf(claim))).map(([name]) => name);
  }

  assertRecorded(after: string) {
    assert(this.unrecorded().length === 0, `${after} left ${this.unrecorded()} behind, which no stack records`);
  }

  /** A record of another type may stand in the way until the first run has deleted it. */
  async record() {
    const results = [await this.run(this.watcher.record()), await this.run(this.watcher.record())];
    if (results[0] === "outdated") this.world.counts.outdated++;
    if (results.some((result) => result !== "succeeded") || !this.watcher.isAlive()) return false;
    this.assertRecorded("a run");
    this.oracle.lapsed.clear();
    return true;
  }

  async afterwards(what: string) {
    const { stack, watcher } = this;
    if (what === "record") return this.record();
    if (what.startsWith("kill")) watcher.end();
    if (!watcher.isAlive() && this.unrecorded().length > 0) this.world.counts.unrecordedKills++;
    // A stack removes unrecorded claims only while it has the component.
    const looks = stack.deployment;
    await this.run(what.endsWith("destroy") ? stack.destroy() : stack.deploy());
    if (looks) this.assertRecorded(what);
  }

  async episode({ restart, events, then }) {
    if (restart || !this.watcher?.isAlive()) await this.restart(restart ?? {});
    this.oracle.isOutdated = this.watcher.version !== this.stack.version;
    await this.run(Promise.all(events.map((event) => this.happen(event))));
    if (then) await this.afterwards(then);
  }

  /** A watcher that lives, and is current, has to get there without a restart. */
  async converge() {
    await this.run(this.rivalHas([]));
    if (!(await this.record())) {
      await this.restart();
      assert(await this.record(), "an untroubled run failed");
    }
    assertFollowsCluster(this.world, this.stack.objects);
    if (this.watcher.need() !== "nothing") await this.record();
    assert(!this.watcher.isAlive() || this.watcher.need() === "nothing", "the watcher would run for ever");
    await this.afterwards("kill and destroy");
  }
}

export async function playWatcher({ seed, first, episodes }, fault = {}) {
  const play = new Play(seed, fault);
  for (const edit of first) play.edit(edit);
  for (const episode of episodes) await play.episode(episode);
  await play.converge();
  const { races, ...events } = play.world.counts;
  return events;
}
