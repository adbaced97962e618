// What a drawn history does not reach, or cannot judge.
import { expect, test } from "vitest";
import { recordUrn } from "../../../provider/watch/targets";
import { HOSTS } from "../component/history";
import { Play } from "./play";
import { COMPONENT } from "./stack";

/** A watcher that has recorded b.example.com. Each value ends in the number of its edit. */
async function watching(fault = {}) {
  const play = new Play(1, fault);
  const edit = (kind: string, slot: number, more = {}) =>
    play.run(play.edit({ kind, namespace: 0, slot, object: { host: HOSTS[slot + 2], form: "A", ...more } }));
  const zone = () =>
    Object.entries(play.stack.listing()).flatMap(([name, { facts }]) =>
      facts.map(({ value }) => name[0] + value.at(-1)),
    );
  await edit("put", 0);
  await play.restart();
  await play.record();
  return { play, edit, zone };
}

test.each([
  ["nothing", [], "nothing"],
  ["a new address", [["retarget", 0]], "record"],
  ["a new host", [["put", 1]], "record"],
  ["a pending host", [["put", 1, { form: "pending" }]], "record"],
  ["a deletion", [["delete", 0]], "run"],
  ["a host that comes and goes", ["put", "delete"].map((kind) => [kind, 1]), "run"],
])("it knows whether %s takes a run, and that one is enough", async (_, edits, need) => {
  const { play, edit } = await watching();
  for (const one of edits) await edit(...one);
  expect(play.watcher.need()).toBe(need);
  await play.run(play.watcher.record());
  expect(play.watcher.need()).toBe("nothing");
});

test("the run that records an address writes nothing", async () => {
  const { play, edit } = await watching();
  await edit("retarget", 0);
  const { commits } = play.world.counts;
  await play.record();
  expect([play.world.counts.commits, play.stack.state[0].outputs.targets]).toEqual([commits, ["44.100.0.1"]]);
});

test("while the history cannot be read, an address follows and a new host waits", async () => {
  let isDown = false;
  const { play, edit, zone } = await watching({ history: (all) => (isDown ? Promise.reject(new Error("down")) : all) });
  isDown = true;
  await edit("retarget", 0);
  await edit("put", 1);
  expect(zone()).toEqual(["b1"]);
  isDown = false;
  await play.run(play.watcher.publish());
  expect(zone()).toEqual(["b1", "c2"]);
});

test("a policy that refuses two records takes back the new host and no address, and then nothing goes ahead", async () => {
  const { play, edit, zone } = await watching();
  await edit("retarget", 0);
  await edit("put", 1);
  play.oracle.lapsed.add(HOSTS[3]);
  const refused = new Set(HOSTS.map((host) => recordUrn(COMPONENT, `${host}/public`)));
  const ending = { result: "failed", records: true, reports: [{ component: COMPONENT }] };
  await play.run(play.watcher.publishers.ended({ ...ending, events: { hasPolicies: true, refused } }));
  expect(zone()).toEqual(["b1"]);
  await edit("retarget", 0);
  await edit("retarget", 1);
  expect([zone(), play.watcher.need()]).toEqual([["b1"], "run"]);
});

test("an older address that a deployment writes is put right while that deployment lasts", async () => {
  const { play, edit, zone } = await watching();
  await edit("retarget", 0);
  const { children } = await play.run(play.stack.program(play.stack.version, []));
  await edit("retarget", 0);
  await play.run(play.stack.start(0).up(children));
  expect(zone()).toEqual(["b1"]);
  await play.run(play.watcher.publish(true));
  expect(zone()).toEqual(["b2"]);
});

test("no host is created once a destroy under way has deleted the records", async () => {
  const { play, edit, zone } = await watching();
  play.oracle.lapsed.add(HOSTS[2]);
  await play.run(play.stack.start(0).up([]));
  await edit("put", 1);
  expect([zone(), play.watcher.need()]).toEqual([[], "run"]);
});

test("one record that is gone holds up no new host", async () => {
  const { play, edit, zone } = await watching();
  await edit("put", 1);
  await play.record();
  play.oracle.lapsed.add(HOSTS[2]);
  const { children } = await play.run(play.stack.program(play.stack.version, []));
  await play.run(play.stack.start(0).up(children.slice(1)));
  await edit("put", 2, { host: HOSTS[0] });
  expect(zone().sort()).toEqual([`${HOSTS[0][0]}2`, "c1"].sort());
});

test("a record that a destroy under way has deleted is not put back", async () => {
  const { play, edit, zone } = await watching();
  play.oracle.lapsed.add(HOSTS[2]);
  await play.run(play.stack.start(0).up([]));
  await edit("retarget", 0);
  expect([zone(), play.watcher.need()]).toEqual([[], "run"]);
});
