// What reads a whole zone, or several: the listing, a release, and the explanation of a name.
import { describe, expect, test } from "vitest";
import { markerName } from "../../provider/ownership/marker";
import { auditZone } from "../../provider/inspect/audit";
import { findDelegation } from "../../provider/reconcile/delegation";
import { explain } from "../../provider/inspect/explain";
import { claimsInZone } from "../../provider/reconcile/listing";
import { releaseClaims, unreadableMarkers } from "../../provider/inspect/release";
import { HostedZone } from "../../provider/testing/hosted-zone";
import { LONG_NAME } from "../cli/zone";
import { harness } from "../lifecycle/harness";
import { a, set, WWW, ZONE } from "../ownership/names";
import { parseLine } from "../support/record-lines";
import { accountOf } from "./accounts";

const HASHED = markerName(LONG_NAME, ZONE.name);
const at = (name, more = {}) => ({ name, targets: ["192.0.2.1"], ...more });
const isBlue = ({ owner }) => owner === "blue";
const FOR_REAL = { deleteRecords: true, dryRun: false };

/** A marker that is named by a hash, and whose record was deleted by hand. */
async function withNamelessMarker(stack = "blue") {
  const zone = harness();
  const record = await zone.create("long", at(LONG_NAME, { stack }));
  zone.edit(`delete ${LONG_NAME} A`);
  return { zone, record, ...accountOf({ Z1: zone.zone }) };
}

describe("a marker whose name cannot be told", () => {
  test("is reported with its owner, and its claim counts", async () => {
    const { list, run } = await withNamelessMarker();
    const listed = await run(list());
    expect(claimsInZone(listed)).toMatchObject([{ owner: "blue" }]);
    expect((await run(auditZone(listed, isBlue))).findings).toMatchObject([
      { kind: "lone-marker", name: HASHED, owners: ["blue"] },
      { kind: "orphaned-claim", name: HASHED, owners: ["blue"] },
    ]);
    expect((await run(auditZone(listed, () => false))).findings).toHaveLength(1);
  });

  test("is reported, and never released, if it cannot be read", async () => {
    const zone = harness([`${HASHED} TXT "x"`]);
    const { list, run } = accountOf({ Z1: zone.zone });
    const listed = await run(list());
    expect([unreadableMarkers(listed), claimsInZone(listed)]).toEqual([[HASHED], []]);
    expect((await run(auditZone(listed, isBlue))).findings).toEqual([
      { kind: "unreadable-marker", name: HASHED, owners: [], message: expect.stringContaining("cannot be read") },
    ]);
    expect(await run(releaseClaims(listed, () => true, FOR_REAL))).toEqual([]);
  });

  test.each([
    ["its record is back in a second listing", 2, `${LONG_NAME} A 192.0.2.1`],
    ["it is rewritten during the listings", 3, `${HASHED} TXT "x"`],
  ])("is not taken to be alone if %s", async (_, read, edit) => {
    const { zone, list, run, hooks } = await withNamelessMarker();
    hooks.read = (count) => count === read && zone.edit(edit);
    expect((await run(list())).nameless.size).toBe(0);
  });

  test("is not released for another owner", async () => {
    const { zone, list, run } = await withNamelessMarker("green");
    expect(await run(releaseClaims(await run(list()), isBlue, FOR_REAL))).toEqual([]);
    expect(zone.markers()).toEqual([HASHED]);
  });

  test("is released as no change of a record", async () => {
    const { zone, list, run } = await withNamelessMarker();
    const released = await run(releaseClaims(await run(list()), isBlue, FOR_REAL));
    expect([released, zone.markers()]).toMatchObject([[{ changes: [], failure: undefined }], []]);
  });

  test.each([
    [
      "stays if its stack has written it since",
      (zone, record) => zone.update(record, at(LONG_NAME)),
      [HASHED],
      expect.stringContaining("has just been written"),
    ],
    ["is no failure if it has gone since", (zone) => zone.edit(`delete ${HASHED} TXT`), [], undefined],
  ])("%s", async (_, meanwhile, markers, failure) => {
    const { zone, record, list, run } = await withNamelessMarker();
    const listed = await run(list());
    await meanwhile(zone, record);
    expect([await run(releaseClaims(listed, isBlue, FOR_REAL)), zone.markers()]).toMatchObject([
      [{ failure }],
      markers,
    ]);
  });
});

test("a sound zone is listed once, and only a name with a claim to release is read again", async () => {
  const zone = harness([`_pulumi-owner-${"0".repeat(33)}.example.com TXT "mine"`]);
  await zone.create("long", at(LONG_NAME));
  await zone.create("www", at(WWW, { stack: "green" }));
  const { list, run, calls } = accountOf({ Z1: zone.zone });
  const listed = await run(list());
  expect(claimsInZone(listed).map(({ owner }) => owner)).toEqual(["blue", "green"]);
  const { recordSets, findings } = await run(auditZone(listed, () => false));
  expect([recordSets.length, findings, unreadableMarkers(listed)]).toEqual([5, [], []]);
  expect([await run(releaseClaims(listed, () => false, FOR_REAL)), calls.reads]).toEqual([[], 1]);
});

test("a release reports the records that it deleted, though the reply was lost", async () => {
  const zone = harness();
  await zone.create("www", at(WWW));
  const { list, run, hooks } = accountOf({ Z1: zone.zone });
  hooks.write = (count, changes) => count === 1 && zone.zone.apply(changes);
  expect(await run(releaseClaims(await run(list()), isBlue, FOR_REAL))).toMatchObject([
    { changes: [{ action: "delete", before: a(1) }], failure: undefined },
  ]);
});

test("a listing reports its progress by the page", async () => {
  const { records, run } = accountOf(
    { Z1: harness(["a", "b", "c"].map((label) => `${label}.example.com A 192.0.2.1`)).zone },
    3,
  );
  const counts = [];
  await run(records.listAll((count) => counts.push(count)));
  expect([counts.length > 1, counts.at(-1)]).toEqual([true, 5]);
});

const DELEGATED = [
  "dev.example.com NS ns.dev.example.com",
  "dev.example.com DS 1 13 2 AB",
  "www.example.com A 192.0.2.1",
];

test.each([
  ["a name below it", "api.dev.example.com", [a(1)], "dev.example.com"],
  ["one of two sets at its own name", "dev.example.com", [set("NS"), a(1)], "dev.example.com"],
  ["no glue", "ns.dev.example.com", [a(1)], undefined],
  ["nothing below another type", "api.www.example.com", [a(1)], undefined],
])("a delegation hides %s", async (_, name, sets, delegation) => {
  const { records, run } = accountOf({ Z1: harness(DELEGATED).zone });
  expect(await run(findDelegation(records, name, sets))).toBe(delegation);
});

/** Each zone is its id, which starts with P if it is private, its name and its records. The first is asked. */
function explaining(name, ...rows) {
  const zones = rows.map(([id, zoneName]) => ({ id, name: zoneName, private: id.startsWith("P") }));
  const hosted = rows.map(([id, zoneName, ...lines]) => {
    const zone = new HostedZone({ id, name: zoneName });
    for (const line of lines) zone.apply([{ Action: "CREATE", ResourceRecordSet: parseLine(line, id) }]);
    return [id, zone];
  });
  const { account, run } = accountOf(Object.fromEntries(hosted));
  return run(explain(account, { zone: zones[0], name }, zones));
}

const API = "api.dev.example.com";
const [TOP, DEV] = [
  ["Z1", "example.com"],
  ["Z2", "dev.example.com"],
];
const WILDCARD = "*.example.com A 192.0.2.1";

// prettier-ignore
test.each([
  ["any private zone, for a public one", [DEV, ["P1", "example.com"]], ["private-zone P1"]],
  ["a closer private zone, and the closest public one", [["P1", "example.com"], ["P2", "dev.example.com"], TOP, DEV], ["private-zone P2", "public-zone Z2"]],
  ["no private zone further up", [["P2", "dev.example.com"], ["P1", "example.com"]], []],
  ["a parent that delegates only a name below the zone", [DEV, [...TOP, `${API} NS ns.example.net`]], ["parent-zone Z1 NS"]],
  ["no parent that delegates the zone", [DEV, [...TOP, ...DELEGATED]], []],
  ["no zone below that is not delegated to", [TOP, DEV], []],
  ["the delegation, and no wildcard below it", [[...TOP, ...DELEGATED, "*.dev.example.com A 192.0.2.1"]], ["delegation dev.example.com NS"]],
  ["the wildcard, before other zones", [[...TOP, WILDCARD], ["P1", "example.com"]], ["wildcard *.example.com A", "private-zone P1"]],
])("what else answers for a name: %s", async (_, zones, answers) => {
  const { answeredBy, hiddenWildcard } = await explaining(API, ...zones);
  const words = ({ kind, name, zone, recordSets = [] }) => [kind, name ?? zone.id, ...recordSets.map(({ type }) => type)];
  expect([answeredBy.map((answer) => words(answer).join(" ")), hiddenWildcard]).toEqual([answers, undefined]);
});

test.each([
  ["the public zones at or below it", DELEGATED, ["Z2"]],
  ["none without one", [], []],
])("a delegation may lead to %s", async (_, records, ids) => {
  const { childZones } = await explaining(API, [...TOP, ...records], DEV, ["P2", "dev.example.com"]);
  expect(childZones.map(({ id }) => id)).toEqual(ids);
});

test("a name with a record hides no wildcard, and its target is looked up", async () => {
  const records = [WILDCARD, `${WWW} CNAME lb.apps.example.com`, "lb.apps.example.com A 192.0.2.2"];
  expect(await explaining(WWW, ["Z1", "example.com", ...records])).toMatchObject({
    hiddenWildcard: undefined,
    findings: [],
  });
});
