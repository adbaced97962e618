import fc from "fast-check";
import { expect, test } from "vitest";
import { deletions, hostsOf } from "../../provider/kubernetes/guard/deletions";
import type { Remembered } from "../../provider/kubernetes/guard/remembered";
import { guard, type Situation } from "../../provider/kubernetes/guard/guard";

const zone = { id: "Z1", name: "example.com", private: false };
const record = (hostname: string, fields: Partial<Remembered> = {}): Remembered => ({
  child: `${hostname}/${JSON.stringify(fields)}`,
  hostname,
  zone,
  ...fields,
});
const hosts = (from: number, to: number) => Array.from({ length: to - from }, (_, index) => record(`h${from + index}`));
const [prod, staging] = [
  { uid: "prod", server: "a" },
  { uid: "staging", server: "b" },
];
const discovered = { cluster: prod, formerCluster: prod };

function withholding({ remembered, wanted, ...situation }) {
  const asked = wanted.map((one) => ({ remembered: one, endpoints: [] }));
  return guard({ recalled: remembered, wanted: asked, ...situation }).withheld;
}

test.each<[string, number, Remembered[], Partial<Situation>, string | undefined]>([
  ["without discovery there is no limit", 20, [], {}, undefined],
  ["five of ten hosts may go", 10, hosts(5, 10), discovered, undefined],
  ["six of twelve may not", 12, hosts(6, 12), discovered, "limit 6/5"],
  ["nor five of six", 6, hosts(5, 6), discovered, "limit 5/3"],
  ["half may", 6, hosts(3, 6), discovered, undefined],
  ["the last one may", 1, [], discovered, undefined],
  ["both of two may not", 2, [], discovered, "limit 2/1"],
  [
    "none may while a kind cannot be listed",
    10,
    hosts(1, 10),
    { ...discovered, hasUnreadKinds: true },
    "unread kinds 1",
  ],
  ["30% may go", 100, hosts(30, 100), discovered, undefined],
  ["31% may not", 100, hosts(31, 100), discovered, "limit 31/30"],
  ["a number", 10, hosts(2, 10), { maxDeletes: { hosts: 2 } }, undefined],
  ["past a number", 10, hosts(3, 10), { maxDeletes: { hosts: 2 } }, "limit 3/2"],
  ["a number replaces the default", 10, hosts(9, 10), { ...discovered, maxDeletes: { hosts: 9 } }, undefined],
  ["zero", 10, hosts(1, 10), { maxDeletes: { hosts: 0 } }, "limit 1/0"],
  ["a percentage rounds down", 10, hosts(2, 10), { maxDeletes: { percent: 19 } }, "limit 2/1"],
  ["new hosts do not offset deletions", 10, hosts(10, 50), discovered, "limit 10/5"],
  ["nor do they raise the limit later", 110, hosts(10, 110), { ...discovered, hostsBefore: 10 }, "limit 10/5"],
  ["another cluster", 10, hosts(1, 10), { cluster: staging, formerCluster: prod }, "another cluster 1"],
  [
    "and with a limit",
    10,
    hosts(1, 10),
    { cluster: staging, formerCluster: prod, maxDeletes: { hosts: 9 } },
    "another cluster 1",
  ],
  ["but not with none", 10, [], { cluster: staging, formerCluster: prod, maxDeletes: { percent: 100 } }, undefined],
  ["another cluster with the same hosts", 10, hosts(0, 10), { cluster: staging, formerCluster: prod }, undefined],
  [
    "a new address of one cluster",
    10,
    hosts(1, 10),
    { cluster: { ...prod, server: "c" }, formerCluster: prod },
    undefined,
  ],
  [
    "with no UID the server counts",
    10,
    hosts(1, 10),
    { cluster: { server: "b" }, formerCluster: prod },
    "another cluster 1",
  ],
  ["and may be the same", 10, hosts(1, 10), { cluster: { server: "a" }, formerCluster: prod }, undefined],
])("%s", (_, count, wanted, situation, expected) => {
  const found = withholding({ remembered: hosts(0, count), wanted, ...situation });
  expect(
    found && `${found.cause} ${hostsOf(found.records).length}${found.cause === "limit" ? `/${found.limit}` : ""}`,
  ).toBe(expected);
});

const inPrivate = { zone: { ...zone, private: true } };
test.each<[string, Partial<Remembered>, Partial<Remembered>, boolean]>([
  ["a simple record becomes routed", {}, { setIdentifier: "blue" }, false],
  ["a routed record becomes simple", { setIdentifier: "blue" }, {}, false],
  ["the name becomes a secret", {}, { secret: true }, false],
  ["another set identifier", { setIdentifier: "blue" }, { setIdentifier: "green" }, true],
  ["another type stays", { type: "TXT" }, {}, true],
  ["the other zone's stays", inPrivate, {}, true],
  ["the record outlives its resource", { type: "TXT", retain: true }, {}, false],
])("is it a deletion when %s?", (_, old, next, expected) => {
  expect(deletions([record("a", old)], [record("a", next)])).toHaveLength(Number(expected));
});

test("a host counts once, however many records it has", () => {
  const remembered = [record("a"), record("a", inPrivate), record("a", { type: "TXT" })];
  expect(withholding({ remembered, wanted: [], maxDeletes: { hosts: 1 } })).toBeUndefined();
});

test("a run deletes no more than its limit, and withholds all or nothing", () => {
  const some = fc.subarray(hosts(0, 30));
  const property = fc.property(some, some, fc.nat(12), (remembered, wanted, maxDeletes) => {
    const gone = remembered.filter((one) => !wanted.includes(one));
    const withheld = withholding({ remembered, wanted, maxDeletes: { hosts: maxDeletes } })?.records ?? [];
    expect(withheld).toEqual(gone.length > maxDeletes ? gone : []);
  });
  fc.assert(property, { seed: 53 });
});
