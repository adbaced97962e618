// What the write loop trusts of what it has read, and when it gives up.
import { describe, expect, test } from "vitest";
import { publish } from "../../provider/reconcile/publish";
import { explain } from "../../provider/route53/errors";
import { harness } from "../lifecycle/harness";
import { a, aaaa, asking, claim, cname, described, heritage, SHARED, txt, WWW } from "../ownership/names";
import { accountOf } from "./accounts";

const web = (sets, more = {}) => asking(claim("blue/web", sets), more);
const MARKER = `_pulumi-owner.${WWW}`;
const THEIRS = `${WWW} A 192.0.2.9`;

function zoneWith(lines = [], pageSize?) {
  const zone = harness(lines);
  return { zone, ...accountOf({ Z1: zone.zone }, pageSize) };
}

describe("a page that was read earlier", () => {
  test.each([
    ["is trusted to say that nothing is to do, for 30 s", 29_000, []],
    ["and no longer", 31_000, [`${WWW} A 192.0.2.1`]],
  ])("%s", async (_, age, lines) => {
    const { zone, records, run, clock } = zoneWith();
    await run(records.put(WWW, web([a(1)])));
    await run(records.view(WWW));
    zone.edit(`delete ${WWW} A`);
    await run(clock.sleep(age).then(() => records.put(WWW, web([a(1)]))));
    expect(zone.lines()).toEqual(lines);
  });

  test("is the ground of a write however old, since the swap checks it", async () => {
    const { records, run, clock, calls } = zoneWith();
    await run(records.view(WWW));
    await run(clock.sleep(60_000).then(() => records.put(WWW, web([a(1)]))));
    expect(calls).toEqual({ reads: 1, writes: 1 });
  });

  test("is never the ground of a refusal", async () => {
    const { zone, records, run } = zoneWith([THEIRS]);
    await run(records.view(WWW));
    zone.edit(`delete ${WWW} A`);
    expect((await run(records.put(WWW, web([a(1)])))).plan.kind).toBe("accepted");
  });
});

describe("a name that does not fit in one page", () => {
  test("is read again until its marker has stayed the same around it", async () => {
    const { zone, records, run, hooks } = zoneWith([THEIRS, `${WWW} TXT "x"`, `${MARKER} TXT "old"`], 1);
    let markerReads = 0;
    hooks.read = (_, { name }) => {
      if (name.startsWith("_") && markerReads++ === 1) zone.edit(`${WWW} A 192.0.2.1`, `${MARKER} TXT "new"`);
    };
    expect(await run(records.view(WWW))).toMatchObject({ sets: [a(1), txt("x")], markerSets: [txt("new")] });
  });

  test("is given up on if it never does", async () => {
    const { zone, records, run, hooks } = zoneWith([THEIRS], 1);
    hooks.read = (count) => zone.edit(`${MARKER} TXT "${count}"`);
    await expect(run(records.view(WWW))).rejects.toThrow(`${WWW} kept changing while it was read`);
  });
});

const failure = (name, message = name) => Object.assign(new Error(message), { name });

test("the error of a write is not hidden by that of the read after it", async () => {
  const { records, run, hooks } = zoneWith();
  hooks.write = () => {
    hooks.read = () => {
      throw failure("Unreadable");
    };
    throw failure("Unwritable");
  };
  await expect(run(records.put(WWW, web([a(1)])))).rejects.toThrow("Unwritable");
});

const EXISTS = explain(
  "ChangeResourceRecordSets",
  failure("InvalidChangeBatch", `[Tried to create [name='${WWW}.'] but it already exists]`),
);

test.each([
  ["a race that leaves no trace is run again", 2, "fulfilled"],
  ["but not for ever", 3, "rejected"],
])("%s", async (_, failures, status) => {
  const { records, run, hooks, calls } = zoneWith();
  hooks.write = (count) => {
    if (count <= failures) throw EXISTS;
  };
  const results = await run(Promise.allSettled([records.put(WWW, web([a(1)]))]));
  expect([results, calls.writes]).toMatchObject([[{ status }], 3]);
});

test("the deadline for lost races counts from the start of the write", async () => {
  const { zone, records, run, clock, hooks } = zoneWith([THEIRS]);
  hooks.write = (count) => {
    if (count > 4) return;
    zone.edit(`${THEIRS} [ttl=${count}]`);
    throw EXISTS;
  };
  await run(clock.sleep(200_000).then(() => records.put(WWW, web([a(1)], { adopt: true }))));
  expect(zone.lines()).toEqual([`${WWW} A 192.0.2.1`]);
});

test("a failure that is no verdict on the record does not leave it blocked", async () => {
  const { records, run, hooks } = zoneWith();
  hooks.write = () => {
    throw failure("Unwritable");
  };
  await expect(run(publish(records, WWW, web([a(1)]), true))).rejects.toThrow("Unwritable");
});

test("a write that fails does not hold up the next one at its name", async () => {
  const { zone, records, run, hooks } = zoneWith();
  hooks.write = (count) => {
    if (count === 1) throw failure("Unwritable");
  };
  const results = await run(Promise.allSettled([a(1), a(2)].map((one) => records.put(WWW, web([one])))));
  expect([results.map(({ status }) => status), zone.lines()]).toEqual([
    ["rejected", "fulfilled"],
    [`${WWW} A 192.0.2.2`],
  ]);
});

test("writes at one name take turns, however they arrive", async () => {
  const { records, run, calls } = zoneWith();
  const share = (host) => records.put(WWW, asking(claim(`blue/r${host}`, [a(host)], SHARED)));
  await run(Promise.all([share(1).then(() => share(3)), share(2)]));
  expect(calls.writes).toBe(3);
});

test("a record that asks for a change id rewrites its marker once", async () => {
  const { records, run, calls } = zoneWith([`${WWW} A 192.0.2.1`]);
  const touching = web([a(1)], { adopt: { externalDns: {} }, touch: true });
  for (const writes of [1, 2]) {
    expect([(await run(records.put(WWW, touching))).changeId, calls.writes]).toEqual(["C1", writes]);
  }
});

test("a search for other tools' markers that fails is tried again", async () => {
  const { records, run, hooks } = zoneWith([THEIRS]);
  const adopting = web([a(1)], { adopt: true });
  hooks.read = (_, cursor) => {
    if (cursor?.name === undefined) throw failure("Unreadable");
  };
  await expect(run(records.put(WWW, adopting))).rejects.toThrow("Unreadable");
  hooks.read = () => {};
  expect((await run(records.put(WWW, adopting))).plan.kind).toBe("accepted");
});

// prettier-ignore
test.each([
  ["each set that it replaces", [THEIRS, `${WWW} AAAA 2001:db8::9`], [cname("lb")], [a(9), aaaa(9)]],
  ["not one that it takes as it is", [THEIRS, `${WWW} AAAA 2001:db8::1`], [a(1), aaaa(1)], [a(9)]],
  ["not the markers that go with it", [THEIRS, `${WWW} TXT "${heritage("old")}"`, `a-${WWW} TXT "${heritage("old")}"`], [a(1)], [a(9)]],
  ["text, and not the marker beside it", [`${WWW} TXT "x"`, `txt-${WWW} TXT "${heritage("old")}"`], [txt("y")], [txt("x")]],
])("an adoption says that it overwrote %s", async (_, lines, sets, expected) => {
  const { records, run } = zoneWith(lines);
  const { overwritten } = await run(publish(records, WWW, web(sets, { adopt: { from: "old", unmarked: true } }), false, { willWrite: () => false }));
  expect(described(overwritten)).toEqual(described(expected));
});

test.each([
  [
    "by a foreign record remembers what its claim keeps",
    `${WWW} AAAA 2001:db8::9`,
    [expect.stringMatching(/^[\da-f]{12}$/)],
  ],
  ["by a damaged marker remembers what it knew", `${MARKER} TXT "x"`, ["before"]],
])("a record that is blocked %s", async (_, edit, written) => {
  const { zone, records, run } = zoneWith();
  await run(records.put(WWW, web([a(1)])));
  zone.edit(edit);
  const publication = await run(publish(records, WWW, web([aaaa(1)], { written: ["before"] }), true));
  expect(publication).toMatchObject({ plan: { kind: "refused" }, written, overwritten: [] });
});
