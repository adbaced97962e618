// What a delete leaves, and what it says of that.
import { describe, expect, test } from "vitest";
import { harness } from "./harness";

const www = (...lines) => lines.map((line) => `www.example.com ${line}`).sort();
const at = (host, more) => ({ targets: [`192.0.2.${host}`], ...more });
const weighted = (setIdentifier) => ({ routing: { setIdentifier, weight: 1 } });
const SHARED = { shared: true };
const FALLBACK = { ...SHARED, stack: "green", targets: [], whenEmpty: { cname: "sorry.example.net" } };
const RETAINED = { run: { retainOnDelete: true } };

describe("beside a resource that was checked and not written", () => {
  async function deleting(old, successor, sibling) {
    const zone = harness();
    const record = await zone.create("old", old);
    if (sibling) await zone.create("sibling", sibling);
    const before = zone.lines();
    const error = await zone.together(async (run) => {
      await run.check("new", successor);
      return run.delete(record).catch(({ message }) => message);
    });
    return { error, changed: String(zone.lines()) !== String(before) };
  }

  test.each([
    ["a hostname in place of an address", at(1), { targets: ["edge.example.net"] }],
    ["one with no address yet", at(1), { targets: [] }],
    ["one whose targets are unknown", at(1), { run: { unknown: ["targets"] } }],
    ["one whose type is unknown", { type: "TXT", values: ["a"] }, { run: { unknown: ["type"] } }],
    ["one that is kept and has no state", at(1), { hidden: { __keep: true } }],
    ["another set, where this one is the last", at(1, weighted("x")), at(1, weighted("y"))],
    ["the same set, beside others", at(1, weighted("x")), at(3, weighted("x")), at(2, weighted("y"))],
    ["its successor, where another stack's fallback would take over", at(1, SHARED), at(1, SHARED), FALLBACK],
    ["a share of the set", at(1, SHARED), at(1, SHARED), at(2, SHARED)],
  ])("a record stays for %s", async (_, ...resources) => {
    const error = expect.stringContaining('the resource "new" declares it');
    expect(await deleting(...resources)).toEqual({ error, changed: false });
  });

  test.each([
    ["another type", at(1), { type: "TXT", values: ["a"] }],
    ["another name", at(1), at(1, { name: "api.example.com" })],
    ["one that withdraws", at(1), { targets: [], whenEmpty: "withdraw" }],
    ["another set, beside others", at(1, weighted("x")), at(3, weighted("z")), at(2, weighted("y"))],
  ])("a record goes despite %s", async (_, ...resources) => {
    expect(await deleting(...resources)).toEqual({ error: undefined, changed: true });
  });
});

describe("a claim that retainOnDelete has left after a rename", () => {
  test.each([
    ["with a new address", {}, at(2)],
    ["with the same address", {}, at(1)],
    ["as a CNAME", {}, { targets: ["edge.example.net"] }],
    ["in a shared set", SHARED, at(2, SHARED)],
  ])("does not outlive its successor %s", async (_, shared, changed) => {
    const zone = harness();
    await zone.create("a", at(1, { ...shared, ...RETAINED }));
    const renamed = await zone.create("b", at(1, { ...shared, ...RETAINED }));
    await zone.delete(await zone.update(renamed, changed));
    expect([zone.lines(), zone.markers()]).toEqual([[], []]);
  });

  test("ends with the successor's next update, if its create has left it", async () => {
    const zone = harness();
    await zone.create("a", at(1));
    await zone.delete(await zone.update(await zone.create("b", at(1)), at(2, RETAINED)));
    expect([zone.lines(), zone.markers()]).toEqual([[], []]);
  });

  const IDENTIFIED = { run: { stackId: "aaaaaaaa" } };

  test.each([
    ["another address", at(2), []],
    ["the same address", at(1), []],
    ["a CNAME", { targets: ["edge.example.net"] }, []],
    ["another type", { type: "TXT", values: ["a"] }, www("A 192.0.2.1")],
  ])("does not return from under a successor with %s, which was not retained", async (_, successor, left) => {
    const zone = harness();
    await zone.create("a", at(1, IDENTIFIED));
    zone.state.resources = [await zone.create("b", { ...successor, ...IDENTIFIED })];
    await zone.delete(zone.state.resources[0]);
    expect([zone.lines(), zone.reports]).toEqual([left, []]);
  });

  test.each([
    ["the state still holds its resource", IDENTIFIED, (both) => both],
    ["the state cannot be read", IDENTIFIED, () => undefined],
    ["any stack may hold it, under an explicit owner", { ...IDENTIFIED, owner: "team" }, ([, last]) => [last]],
  ])("returns where %s", async (_, more, stateOf) => {
    const zone = harness();
    const both = [await zone.create("a", at(1, more)), await zone.create("b", at(2, more))];
    zone.state.resources = stateOf(both);
    await zone.delete(both[1]);
    expect(zone.lines()).toEqual(www("A 192.0.2.1"));
  });

  test("is named in a warning where it does return", async () => {
    const zone = harness();
    await zone.create("a", at(1));
    await zone.delete(await zone.create("b", at(2)));
    expect(zone.reports).toEqual([expect.stringMatching(/www.example.com A goes back .*kube-route53 release/)]);
  });

  test("is not a twin's, which keeps the record even if it was checked late", async () => {
    const zone = harness();
    const [twin, other] = [await zone.create("a", at(1)), await zone.create("b", at(1, RETAINED))];
    await zone.together(async (run) => {
      await run.keep(twin, at(1));
      await run.delete(other);
    });
    expect([zone.lines(), zone.reports]).toEqual([www("A 192.0.2.1"), []]);
  });
});

test("a record whose marker was deleted by hand stays, with a warning", async () => {
  const zone = harness();
  const record = await zone.create("a", at(1));
  zone.edit("delete _pulumi-owner.www.example.com TXT");
  await zone.delete(record);
  expect(zone.lines()).toEqual(www("A 192.0.2.1"));
  expect(zone.reports).toEqual([expect.stringContaining("www.example.com A stays in the zone: its marker is gone")]);
});

test.each([
  ["has no hash of its stack", ({ stack, ...state }) => state],
  ["has one", (state) => state],
])("a copy of a state that %s gets a token of its own", async (_, asStored) => {
  const zone = harness();
  const created = await zone.create("a", at(1));
  const first = { ...created, __state: asStored(created.__state) };
  const second = await zone.update(first, at(1, { stack: "green" }));
  expect(await zone.refresh(first)).toBe("gone");
  await zone.delete(first);
  expect(zone.lines()).toEqual(www("A 192.0.2.1"));
  await zone.delete(second);
  expect([zone.lines(), zone.markers()]).toEqual([[], []]);
});

test("a copy of a state leaves the first stack's record when it takes another name, or is destroyed", async () => {
  const zone = harness();
  const first = await zone.create("a", at(1));
  await zone.together(async (run) => {
    await run.create("a", at(2, { stack: "green", name: "staging.example.com" }));
    await run.delete(first);
  });
  await zone.delete({ ...first, __context: { ...first.__context, urn: "urn:pulumi:green::test::Record::a" } });
  expect(zone.lines()).toContain("www.example.com A 192.0.2.1");
  expect(zone.reports).toEqual(Array(2).fill(expect.stringContaining("comes from another stack")));
});
