// The table of states in docs/dev/ownership.md, cell by cell.
import { describe, expect, test } from "vitest";
import { harness } from "./harness";

const OURS = { targets: ["192.0.2.10"] };
const LINE = "www.example.com A 192.0.2.10";
const OTHER = "www.example.com A 198.51.100.7";
const MARKER = "_pulumi-owner.www.example.com";
const NO_MARKER = `delete ${MARKER} TXT`;
const NO_RECORD = "delete www.example.com A";

/** Each row publishes our record, and then brings the name into the row's state. */
const ROWS = {
  nothing: (zone) => zone.edit(NO_MARKER, NO_RECORD),
  "our claim, equal": () => undefined,
  "our claim, drifted": (zone) => zone.edit(OTHER),
  "our claim, missing": (zone) => zone.edit(NO_RECORD),
  "another claim of our owner": async (zone) => (
    ROWS.nothing(zone),
    zone.create("other", { targets: ["198.51.100.7"] })
  ),
  "not claimed, equal": (zone) => zone.edit(NO_MARKER),
  "not claimed, different": (zone) => zone.edit(NO_MARKER, OTHER),
  "another owner's": async (zone) => (
    ROWS.nothing(zone),
    zone.create("other", { stack: "green", targets: ["198.51.100.7"] })
  ),
};
const UNMARKED =
  /already exists in zone example.com \(Z1\) with 198.51.100.7 \(TTL 300\), and nobody has marked it.\nNothing was changed. To take it over, set `adopt: true`/;
const GREENS = /198.51.100.7 .* its owner is "green".\n.*adopt: \{ from: "green" \}/;

describe.each([
  ["nothing", "published", "published", [], "gone"],
  ["our claim, equal", "published", "published", [], "same"],
  ["our claim, drifted", "published", "published", [], "drift"],
  ["our claim, missing", "published", "published", [], "drift"],
  ["another claim of our owner", "published", "published", [OTHER], "gone"],
  ["not claimed, equal", "unmanaged", "published", [LINE], "drift"],
  ["not claimed, different", UNMARKED, UNMARKED, [OTHER], "drift"],
  ["another owner's", GREENS, GREENS, [OTHER], "gone"],
])("%s", (row, created, updated, afterDelete, refreshed) => {
  async function arrange() {
    const zone = harness();
    const record = await zone.create("www", OURS);
    await ROWS[row](zone);
    zone.calls.batches.length = 0;
    return { zone, record };
  }

  test.each([
    ["create", created, (zone) => zone.create("www", OURS)],
    ["update", updated, (zone, record) => zone.update(record, OURS)],
  ])("%s", async (_, expected, operation) => {
    const { zone, record } = await arrange();
    if (expected instanceof RegExp) await expect(operation(zone, record)).rejects.toThrow(expected);
    else expect([(await operation(zone, record)).status, zone.lines()]).toEqual([expected, [LINE]]);
    if (expected === "published") expect(zone.markers()).toEqual([MARKER]);
    else expect(zone.calls.batches).toEqual([]);
  });

  test("delete", async () => {
    const { zone, record } = await arrange();
    await zone.delete(record);
    expect([zone.lines(), zone.markers()]).toEqual([afterDelete, row.startsWith("another") ? [MARKER] : []]);
  });

  test("refresh", async () => {
    const { zone, record } = await arrange();
    expect([await zone.refresh(record), zone.calls.batches]).toEqual([refreshed, []]);
  });
});

test("an unmanaged record is never changed or deleted, until it is adopted", async () => {
  const zone = harness([LINE]);
  const record = await zone.create("www", OURS);
  expect(record.__state.notice).toContain("keep that resource's name and parent");
  expect(await zone.refresh(record)).toBe("same");
  await expect(zone.update(record, { targets: ["192.0.2.11"] })).rejects.toThrow("nobody has marked it");
  await zone.delete(await zone.update(record, { ...OURS, onConflict: "warn" }));
  const withdrawn = await zone.update(record, { targets: [], whenEmpty: "withdraw" });
  expect([zone.calls.batches, withdrawn.__state.notice]).toEqual([[], expect.stringContaining("leaves its record")]);
  await zone.delete(await zone.update(record, { ...OURS, adopt: true }));
  expect(zone.lines()).toEqual([]);
});

test.each([
  ["only some sets are there", [LINE], { targets: ["192.0.2.10", "2001:db8::1"] }],
  ["the TTL differs", [`${LINE} [ttl=60]`], OURS],
])("a record is not unmanaged if %s", (_, records, args) =>
  expect(harness(records).create("www", args)).rejects.toThrow("nobody has marked it"),
);

test.each([
  ["pending", { targets: [] }, "same"],
  ["withdrawn", { targets: [], whenEmpty: "withdraw" }, "same"],
  ["withdrawn", { targets: [], whenEmpty: { cname: "a.example.net" } }, "drift"],
  ["blocked", { ...OURS, onConflict: "warn" }, "same"],
])("with nothing there, a record that is %s refreshes as expected: %j", async (status, args, finding) => {
  const zone = harness(status === "blocked" ? [OTHER] : []);
  const record = await zone.create("www", args);
  const there = [
    ...zone.lines().map((line) => line.split(" ", 2).join(" ")),
    ...zone.markers().map((name) => `${name} TXT`),
  ];
  if (there.length > 0) zone.edit(...there.map((set) => `delete ${set}`));
  expect([record.status, await zone.refresh(record)]).toEqual([status, finding]);
  await zone.delete(record);
});

test.each([
  ["damaged", '"pulumi-owner/1 1/1 {"', "cannot be read: its text is garbled"],
  ["newer", '"pulumi-owner/9 anything"', "Upgrade pulumi-kube-route53"],
])("a %s marker gets a refusal and no write", async (_, value, reason) => {
  const zone = harness();
  const record = await zone.create("www", OURS);
  zone.edit(`${MARKER} TXT ${value}`);
  await expect(zone.create("www", { ...OURS, adopt: true })).rejects.toThrow(reason);
  await expect(zone.update(record, { targets: ["192.0.2.11"] })).rejects.toThrow(reason);
  await expect(zone.delete(record)).rejects.toThrow(reason);
  expect([await zone.refresh(record), zone.calls.batches.length]).toEqual(["drift", 1]);
});

test("state of a newer format is refused", async () => {
  const zone = harness();
  const record = await zone.create("www", OURS);
  await expect(zone.delete({ ...record, __state: { ...record.__state, version: 2 } })).rejects.toThrow("Upgrade");
});

test("an owner from a marker is shown as text", async () => {
  const zone = harness();
  await zone.create("www", { ...OURS, owner: 'a",b\u001b[2J ü' });
  await expect(zone.create("www", OURS)).rejects.toThrow('its owner is "a",b\\u{1b}[2J ü"');
});
