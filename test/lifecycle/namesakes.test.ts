import { expect, test } from "vitest";
import { harness } from "./harness";

const [HERE, THERE, NO_ID] = ["0000000a", "0000000b", undefined];
const www = (stackId, host, more = {}) => ({ targets: [`192.0.2.${host}`], run: { stackId }, ...more });
const at = (...hosts) => [`www.example.com A ${hosts.map((host) => `192.0.2.${host}`).join(", ")}`];

test.each([
  ["the same id", www(HERE, 1), www(HERE, 2)],
  ["a claim with no id", www(NO_ID, 1), www(THERE, 2)],
  ["an explicit owner", www(HERE, 1, { owner: "team" }), www(THERE, 2, { owner: "team" })],
  ["`adopt` from its own name", www(HERE, 1), www(THERE, 2, { adopt: { from: "blue" } })],
])("with %s, a create succeeds the claim", async (_, first, second) => {
  const zone = harness();
  const old = await zone.create("a", first);
  const next = await zone.create("a", second);
  await zone.delete(old);
  expect(zone.lines()).toEqual(at(2));
  await zone.delete(next);
  expect([zone.lines(), zone.markers()]).toEqual([[], []]);
});

test.each(["a", "b"])("the resource %s of a namesake is refused, and changes nothing", async (id) => {
  const zone = harness();
  await zone.create("a", www(HERE, 1));
  await expect(zone.create(id, www(THERE, 2))).rejects.toThrow(/another stack named "blue".*from: "blue"/s);
  for (const args of [{ onConflict: "warn" }, { targets: [] }, { targets: [], whenEmpty: "withdraw" }]) {
    await zone.delete(await zone.create(id, www(THERE, 2, args)));
  }
  expect([zone.lines(), zone.calls.batches.length]).toEqual([at(1), 1]);
});

test("a namesake with the same values neither takes the record nor stands in its owner's way", async () => {
  const zone = harness();
  const first = await zone.create("a", www(HERE, 1));
  const second = await zone.create("a", www(THERE, 1));
  expect([second.status, await zone.refresh(second), await zone.refresh(first)]).toEqual(["unmanaged", "same", "same"]);
  await zone.update(first, www(HERE, 3));
  await zone.delete(second);
  expect(zone.lines()).toEqual(at(3));
});

test("namesakes share a set as any two owners do", async () => {
  const zone = harness();
  await zone.create("a", www(HERE, 1, { shared: true }));
  const second = await zone.create("a", www(THERE, 2, { shared: true }));
  expect(zone.lines()).toEqual(at(1, 2));
  await zone.delete(second);
  expect(zone.lines()).toEqual(at(1));
});

test("a claim with no id gets one in the next run", async () => {
  const zone = harness();
  const old = await zone.create("a", www(NO_ID, 1));
  expect(await zone.together(({ keep }) => keep(old, www(HERE, 1)))).toMatchObject({ changes: true });
  await zone.update(old, www(HERE, 1));
  await expect(zone.create("a", www(THERE, 3))).rejects.toThrow("another stack");
});

test("but not where that update would change the record, or the owner is explicit", async () => {
  const zone = harness();
  const old = await zone.create("a", www(NO_ID, 1));
  await zone.create("a", www(NO_ID, 2));
  const named = { name: "other.example.com", owner: "team" };
  const owned = await zone.create("b", www(NO_ID, 1, named));
  expect(await zone.together(({ keep }) => keep(old, www(HERE, 1)))).toMatchObject({ changes: false });
  expect(await zone.together(({ keep }) => keep(owned, www(HERE, 1, named)))).toMatchObject({ changes: false });
});

test("a rename in the run that gives a stack a new id keeps the record", async () => {
  const zone = harness();
  const old = await zone.create("a", www(HERE, 1));
  await zone.together(async (run) => {
    await run.create("b", www(THERE, 1));
    await run.delete(old);
  });
  expect(zone.lines()).toEqual(at(1));
});
