// A set that was left for a resource which never came.
import { expect, test } from "vitest";
import { harness } from "./harness";

const ADDRESS = { targets: ["192.0.2.1"] };
const TEXT = { type: "TXT", values: ["hello"] };
const MOVED = { ...ADDRESS, name: "new.example.com" };

/** r0 has turned from an address into text, and r1, which was to take the address, was not written. */
async function halfway() {
  const zone = harness();
  const first = await zone.create("r0", ADDRESS);
  const record = await zone.together(async (run) => {
    await run.check("r1", ADDRESS);
    return run.update(first, TEXT);
  });
  return { zone, record, lines: zone.lines() };
}

test("stays while that resource is declared", async () => {
  const { zone, record, lines } = await halfway();
  await zone.together(async (run) => {
    await run.check("r1", ADDRESS);
    await run.update(record, TEXT);
  });
  expect(lines).toHaveLength(2);
  expect(zone.lines()).toEqual(lines);
});

test("goes in an update of the resource that left it, which then settles", async () => {
  const { zone, record } = await halfway();
  expect((await zone.together((run) => run.keep(record, TEXT))).changes).toBe(true);
  const updated = await zone.update(record, TEXT);
  expect(zone.lines()).toEqual(['www.example.com TXT "hello"']);
  expect((await zone.together((run) => run.keep(updated, TEXT))).changes).toBe(false);
});

test("is no change once that resource has taken it", async () => {
  const { zone, record } = await halfway();
  await zone.create("r1", ADDRESS);
  expect((await zone.together((run) => run.keep(record, TEXT))).changes).toBe(false);
});

test("is found by a refresh, where an earlier version has left it", async () => {
  const { zone, record } = await halfway();
  const old = { ...record, __state: { ...record.__state, interim: undefined } };
  expect((await zone.together(async (run) => run.keep(await run.read(old), TEXT))).changes).toBe(true);
});

/** r0 has moved to another name in place, and r1, which was to take its old record, was not written. */
async function movedAway() {
  const zone = harness();
  const first = await zone.create("r0", ADDRESS);
  const record = await zone.together(async (run) => {
    await run.check("r1", ADDRESS);
    return run.update(first, MOVED);
  });
  expect(zone.lines()).toContain("www.example.com A 192.0.2.1");
  return { zone, record };
}

test("at a name that a resource has left, is reported, and goes with that resource", async () => {
  const { zone, record } = await movedAway();
  const updated = await zone.update(record, { ...MOVED, ttl: 60 });
  await zone.together((run) => run.keep(updated, { ...MOVED, ttl: 60 }));
  expect(zone.reports).toEqual([expect.stringContaining("www.example.com stays in")]);
  await zone.delete(updated);
  expect([zone.lines(), zone.markers()]).toEqual([[], []]);
});

test("at a name that a resource has left, stays while its successor is declared", async () => {
  const { zone, record } = await movedAway();
  const deleting = zone.together(async (run) => {
    await run.check("r1", ADDRESS);
    await run.delete(record);
  });
  await expect(deleting).rejects.toThrow("r1");
  expect(zone.lines()).toContain("www.example.com A 192.0.2.1");
});

test("at a name that a resource has left, is its successor's once that is written", async () => {
  const { zone, record } = await movedAway();
  await zone.create("r1", ADDRESS);
  await zone.together((run) => run.keep(record, MOVED));
  await zone.delete(record);
  expect([zone.lines(), zone.reports]).toEqual([["www.example.com A 192.0.2.1"], []]);
});

/** r0 and r1 exchange their types, and r1 is made in an `apply` that does not run. */
async function exchangedAlone(recordedOf) {
  const zone = harness();
  const records = [await zone.create("r0", ADDRESS), await zone.create("r1", TEXT)];
  zone.state.resources = recordedOf(records);
  return { zone, record: await zone.update(records[0], TEXT), absent: records[1] };
}

test.each([
  ["state holds", (records) => records],
  ["state may hold, as that cannot be read", () => undefined],
])("stays, run after run, for an absent resource that %s", async (_, recordedOf) => {
  const { zone, record, absent } = await exchangedAlone(recordedOf);
  await zone.update(await zone.update(record, TEXT), TEXT);
  expect(zone.lines()).toContain("www.example.com A 192.0.2.1");
  await zone.delete(absent);
  expect(zone.lines()).toEqual(['www.example.com TXT "hello"']);
});

test("is not left for the claim of a create that was never recorded", async () => {
  const { zone } = await exchangedAlone(([first]) => [first]);
  expect(zone.lines()).toEqual(['www.example.com TXT "hello"']);
});

test("goes once the absent resource has left the state", async () => {
  const { zone, record } = await exchangedAlone((records) => records);
  zone.state.resources = [record];
  await zone.update(record, TEXT);
  expect(zone.lines()).toEqual(['www.example.com TXT "hello"']);
});

test("is not made of an address that a resource gives up, for a sharer whose values are unknown", async () => {
  const zone = harness();
  const first = await zone.create("r0", { targets: ["192.0.2.1", "2001:db8::1"], shared: true });
  await zone.together(async (run) => {
    await run.check("r1", { targets: [], shared: true });
    await run.update(first, { targets: ["192.0.2.2"], shared: true });
  });
  expect(zone.lines()).toEqual(["www.example.com A 192.0.2.2"]);
});
