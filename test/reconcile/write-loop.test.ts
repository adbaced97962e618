// Requests and failures at the level of the write loop. Counts are exact here, since time is virtual.
import { describe, expect, test } from "vitest";
import { harness } from "../lifecycle/harness";

const host = (index) => ({ name: `h${index}.example.com`, targets: ["192.0.2.1"] });
const range = (count) => Array.from({ length: count }, (_, index) => index);
const filler = (count) => range(count).map((index) => `f${index}.example.com A 198.51.100.1`);
const awsError = (name, message) => Object.assign(new Error(message), { name });

/** Like the engine: so many at a time, each a few milliseconds after the last. Gives the results and the requests. */
async function inParallel(zone, parallel, items, operation) {
  zone.calls.reads = zone.calls.batches.length = 0;
  const results = [];
  await zone.together(async (operations, clock) => {
    const queue = [...items.entries()];
    const worker = async () => {
      for (let next; (next = queue.shift());) {
        await clock.sleep(clock.random() * 30);
        results[next[0]] = await operation(operations, next[1]).catch((error) => error);
      }
    };
    await Promise.all(range(parallel).map(worker));
  });
  return { results, requests: zone.calls.reads + zone.calls.batches.length };
}

const create = ({ create }, index) => create(`r${index}`, host(index));

describe.each([
  [100, 8, 20, 4],
  [1000, 8, 150, 24],
  [1000, 256, 30, 24],
])("%i records, %i at a time", (count, parallel, toWrite, toRefresh) => {
  test(`take at most ${toWrite} requests to create or destroy, and ${toRefresh} to refresh`, async () => {
    const zone = harness();
    const created = await inParallel(zone, parallel, range(count), create);
    expect(zone.lines()).toHaveLength(count);
    const refreshed = await inParallel(zone, parallel, created.results, ({ refresh }, record) => refresh(record));
    expect(new Set(refreshed.results)).toEqual(new Set(["same"]));
    const destroyed = await inParallel(zone, parallel, created.results, (operations, record) =>
      operations.delete(record),
    );
    expect([zone.lines(), zone.markers()]).toEqual([[], []]);
    expect(Math.max(created.requests, destroyed.requests)).toBeLessThanOrEqual(toWrite);
    expect(refreshed.requests).toBeLessThanOrEqual(toRefresh);
  });
});

test("one record in a zone of 9,000 takes one read and one write", async () => {
  const zone = harness(filler(9000));
  const { results, requests } = await inParallel(zone, 1, [1], ({ create }) =>
    create("r", { ...host(1), name: "f4500x.example.com" }),
  );
  expect([requests, (await inParallel(zone, 1, results, ({ refresh }, record) => refresh(record))).requests]).toEqual([
    2, 1,
  ]);
});

test("500 records spread over a nearly full zone cost at most two listings", async () => {
  const zone = harness(filler(8990));
  await inParallel(zone, 8, range(500), ({ create }, index) =>
    create(`r${index}`, { ...host(1), name: `f${(index * 7919) % 9000}x.example.com` }),
  );
  expect(zone.lines()).toHaveLength(9490);
  expect(zone.calls.reads).toBeLessThanOrEqual(2 * 34);
});

describe.each(["escaped", "literal"])("with wildcards in %s order", (wildcardOrder) => {
  test.each([1, 2, 3, 7])("pages of %i sets never hide a record or a marker", async (pageSize) => {
    const zone = harness(
      ["-a", "0", "9", "_z", "a-b"].map((label) => `${label}.w.example.com A 198.51.100.1`),
      { pageSize, wildcardOrder },
    );
    const names = [
      "example.com",
      "w.example.com",
      "*.w.example.com",
      "1.w.example.com",
      "a.w.example.com",
      `${"a.".repeat(120)}example.com`,
    ];
    const declared = names.flatMap((name) =>
      ["x", "y"].map((id) => ({
        name,
        targets: ["192.0.2.1", "2001:db8::1"],
        routing: { setIdentifier: id, weight: 1 },
      })),
    );
    const { results } = await inParallel(zone, 4, declared, ({ create }, args) =>
      create(args.routing.setIdentifier + args.name, args),
    );
    const refreshed = await inParallel(zone, 4, results, ({ refresh }, record) => refresh(record));
    expect(refreshed.results).toEqual(declared.map(() => "same"));
    await inParallel(zone, 4, results, (operations, record) => operations.delete(record));
    expect([zone.lines().length, zone.markers()]).toEqual([5, []]);
  });
});

test.each([
  ["names it", awsError("InvalidChangeBatch", "[The record set h7.example.com. A is protected]"), "is protected"],
  ["does not name it", awsError("InvalidChangeBatch", "[A guardrail refuses this]"), "A guardrail refuses this"],
  ["denies access", awsError("AccessDenied", "not authorized"), "Allow route53:ChangeResourceRecordSets"],
])("a bad record fails alone where Route 53 %s", async (_, error, reason) => {
  const zone = harness(["h3.example.com CNAME theirs.example.net"]);
  zone.intercept.write = (changes) => {
    if (changes.some(({ ResourceRecordSet }) => ResourceRecordSet.Name === "h7.example.com.")) throw error;
  };
  const { results, requests } = await inParallel(zone, 40, range(40), create);
  const messages = results.filter((result) => result instanceof Error).map(({ message }) => message);
  expect(messages).toEqual([
    expect.stringMatching(/^h3.example.com CNAME already exists/),
    expect.stringMatching(/^h7.example.com: /),
  ]);
  expect(messages[1]).toContain(reason);
  expect(zone.markers()).toHaveLength(38);
  expect(requests).toBeLessThanOrEqual(20);
});

test("a guardrail's refusal is reported after one attempt", async () => {
  const zone = harness();
  zone.intercept.write = () => {
    throw awsError("InvalidChangeBatch", "[ACTIVE_RECORD_CHECK refuses this]");
  };
  await expect(zone.create("r", host(1))).rejects.toThrow("ACTIVE_RECORD_CHECK");
  expect(zone.calls.batches).toHaveLength(1);
});

test("a merged batch whose reply was lost is not written again", async () => {
  const zone = harness();
  zone.intercept.write = (changes) => zone.calls.batches.length === 1 && zone.zone.apply(changes);
  const results = await zone.together((operations) => Promise.all(range(8).map((index) => create(operations, index))));
  expect([results.map(({ status }) => status), zone.calls.batches.length]).toEqual([Array(8).fill("published"), 1]);
});

test("a writer that loses every race stops at its deadline", async () => {
  const zone = harness();
  const record = await zone.create("r", host(1));
  zone.intercept.write = () => zone.edit(`h1.example.com A 192.0.2.1 [ttl=${zone.calls.batches.length}]`);
  await expect(zone.update(record, { ...host(1), ttl: 9999 })).rejects.toThrow(
    "h1.example.com kept changing for 120 s",
  );
});

test("a record that is deleted while it is being adopted is written again", async () => {
  const zone = harness(["h1.example.com A 192.0.2.1"]);
  zone.intercept.write = () => zone.calls.batches.length === 1 && zone.edit("delete h1.example.com A");
  await zone.create("r", { ...host(1), adopt: true });
  expect(zone.lines()).toEqual(["h1.example.com A 192.0.2.1"]);
});

test("a record is not marked again on the word of an old page", async () => {
  const zone = harness();
  const record = await zone.create("r", host(1));
  zone.edit("delete _pulumi-owner.h1.example.com TXT");
  const refreshThenUpdate = zone.together(async ({ refresh, update }) => {
    await refresh(record);
    zone.edit("h1.example.com A 198.51.100.7");
    await update(record, host(1));
  });
  await expect(refreshThenUpdate).rejects.toThrow("nobody has marked it");
});

describe("an alias within the zone", () => {
  const alias = (from, to) => ({ name: host(from).name, type: "A", alias: { dnsName: host(to).name } });

  test("follows its target in one batch", async () => {
    const zone = harness();
    await zone.together(({ create }) =>
      Promise.all([create("a", alias(1, 2)), create("b", alias(2, 3)), create("c", host(3))]),
    );
    expect([zone.lines().length, zone.calls.batches.length]).toEqual([3, 1]);
  });

  test("waits a while for a target that the run declares, and no longer", async () => {
    const zone = harness();
    await zone.together(async ({ check, create }, clock) => {
      await Promise.all([check("b", host(2)), check("d", host(4))]);
      await Promise.all([create("a", alias(1, 2)), clock.sleep(5000).then(() => create("b", host(2)))]);
      await expect(create("c", alias(3, 4))).rejects.toThrow("Check the alias target");
    });
    expect(zone.lines()).toHaveLength(2);
  });

  test("does not wait for a target that nothing declares", async () => {
    const zone = harness();
    await expect(zone.create("a", alias(1, 2))).rejects.toThrow("Check the alias target");
    expect([zone.calls.batches.length, zone.calls.reads]).toEqual([1, 2]);
  });
});

describe("a name that IAM denies", () => {
  const blockable = (index) => ({ ...host(index), onConflict: "warn" });
  const allowOnly = (zone, ...indexes) => {
    zone.intercept.write = (changes) => {
      const isAllowed = ({ ResourceRecordSet: { Name } }) =>
        indexes.some((index) => Name.endsWith(`${host(index).name}.`));
      if (!changes.every(isAllowed)) throw awsError("AccessDenied", "not authorized");
    };
  };

  test("is blocked beside a host that the same run publishes", async () => {
    const zone = harness();
    allowOnly(zone, 2);
    const { results } = await inParallel(zone, 2, [1, 2], ({ create }, index) => create(`r${index}`, blockable(index)));
    expect(results.map(({ status }) => status)).toEqual(["blocked", "published"]);
    expect(results[0].__state.notice).toContain("Allow route53:ChangeResourceRecordSets");
  });

  test("is blocked among many such, beside a host of an earlier run", async () => {
    const zone = harness();
    await zone.create("old", host(99));
    allowOnly(zone, 99);
    const { results } = await inParallel(zone, 40, range(40), ({ create }, index) =>
      create(`r${index}`, blockable(index)),
    );
    expect(new Set(results.map(({ status }) => status))).toEqual(new Set(["blocked"]));
    expect([zone.lines(), zone.markers().length]).toEqual([["h99.example.com A 192.0.2.1"], 1]);
  });

  test("fails a record that may not be blocked, and any record where the whole zone is denied", async () => {
    const zone = harness();
    await zone.create("old", host(2));
    allowOnly(zone, 2);
    await expect(zone.create("a", host(1))).rejects.toThrow("AccessDenied");
    allowOnly(zone);
    await expect(zone.create("a", blockable(1))).rejects.toThrow("AccessDenied");
  });
});
