// A set that was left for a resource which never came.
import { expect, test } from "vitest";
import { harness } from "./harness";

const ADDRESS = { targets: ["192.0.2.1"] };
const TEXT = { type: "TXT", values: ["hello"] };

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
