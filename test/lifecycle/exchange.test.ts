// Sets that pass between resources, and routing that changes while the values wait.
import { describe, expect, test } from "vitest";
import { harness } from "./harness";

const CHECK = "abcdef11-2222-3333-4444-555555fedcba";
const www = (...lines) => lines.map((line) => `www.example.com ${line}`).sort();
const at = (host, routing) => ({ targets: host ? [`192.0.2.${host}`] : [], routing });
const weighted = (setIdentifier, weight = 1) => ({ setIdentifier, weight });
const role = (setIdentifier, failover) => ({ setIdentifier, failover, healthCheckId: CHECK });
const region = (setIdentifier, name) => ({ setIdentifier, region: name });
const TEXT = { type: "TXT", values: ["hello"] };
const MAIL = { type: "MX", values: ["10 mail.example.net"] };

/** The types, set identifiers, roles and regions that a listing answers for. */
const answers = (lines) => lines.flatMap((line) => line.match(/ (A|TXT|MX) |(id|failover|region)=[\w-]+/g)).sort();

describe.each([
  ["types", [TEXT, MAIL], [MAIL, TEXT]],
  ["three types", [TEXT, MAIL, at(1)], [MAIL, at(1), TEXT]],
  ["set identifiers", [at(1, weighted("x")), at(2, weighted("y"))], [at(1, weighted("y")), at(2, weighted("x"))]],
  [
    "roles",
    [at(1, role("x", "PRIMARY")), at(2, role("y", "SECONDARY"))],
    [at(1, role("x", "SECONDARY")), at(2, role("y", "PRIMARY"))],
  ],
  [
    "the identifiers of roles",
    [at(1, role("x", "PRIMARY")), at(2, role("y", "SECONDARY"))],
    [at(1, role("y", "PRIMARY")), at(2, role("x", "SECONDARY"))],
  ],
  [
    "regions",
    [at(1, region("x", "us-east-1")), at(2, region("y", "eu-west-1"))],
    [at(1, region("x", "eu-west-1")), at(2, region("y", "us-east-1"))],
  ],
])("resources that exchange %s", (_, before, after) => {
  async function deploy(program) {
    const zone = harness();
    const records = [];
    for (const [index, args] of program.entries()) records.push(await zone.create(`r${index}`, args));
    zone.history.length = 0;
    return { zone, records, lines: zone.lines() };
  }

  test.each(["one by one", "together"])("%s leave no gap, and nothing over", async (order) => {
    const { zone, records, lines } = await deploy(before);
    if (order === "together") {
      records.splice(
        0,
        3,
        ...(await zone.together((run) => Promise.all(records.map((old, i) => run.update(old, after[i]))))),
      );
    } else for (const [i, old] of records.entries()) records[i] = await zone.update(old, after[i]);
    for (const listing of zone.history) expect(answers(listing)).toEqual(answers(lines));
    expect(zone.lines()).toEqual((await deploy(after)).lines);
    for (const record of records) expect(await zone.refresh(record)).toBe("same");
  });

  test("can be reverted half way", async () => {
    const { zone, records, lines } = await deploy(before);
    records[0] = await zone.update(await zone.update(records[0], after[0]), before[0]);
    expect(zone.lines()).toEqual(lines);
    for (const record of records) expect(await zone.refresh(record)).toBe("same");
  });

  test("can be destroyed half way", async () => {
    const { zone, records } = await deploy(before);
    records[0] = await zone.update(records[0], after[0]);
    for (const record of records) await zone.delete(record);
    expect([zone.lines(), zone.markers()]).toEqual([[], []]);
  });
});

test("a set that passes to a new resource waits for it", async () => {
  const zone = harness();
  const first = await zone.create("r0", at(1, weighted("x")));
  await zone.together(async (run, clock) => {
    const updated = run.update(first, at(2, weighted("y")));
    await clock.sleep(50);
    await run.check("r1", at(1, weighted("x")));
    await updated;
  });
  expect(zone.lines()).toEqual(www("A 192.0.2.1 [id=x weight=1]", "A 192.0.2.2 [id=y weight=1]"));
  await zone.delete(await zone.create("r1", at(1, weighted("x"))));
  expect(zone.lines()).toEqual(www("A 192.0.2.2 [id=y weight=1]"));
});

test("a set that waits in vain goes with the replacement of the resource that left it", async () => {
  const zone = harness();
  const first = await zone.create("r0", at(1, weighted("x")));
  await zone.together(async (run) => {
    await run.check("r1", at(1, weighted("x")));
    await run.update(first, at(2, weighted("y")));
  });
  expect(zone.lines()).toHaveLength(2);
  // A refresh has dropped the first from state, so it is never deleted.
  await zone.delete(await zone.create("r0", at(2, weighted("y"))));
  expect([...zone.lines(), ...zone.markers()]).toEqual([]);
});

test("twins that change their type together leave nothing of the old one", async () => {
  const zone = harness();
  const twins = [await zone.create("a", MAIL), await zone.create("b", MAIL)];
  await zone.together((run) => Promise.all(twins.map((twin) => run.update(twin, TEXT))));
  expect(zone.lines()).toEqual(www('TXT "hello"'));
});

describe("two stacks that exchange PRIMARY and SECONDARY", () => {
  const blue = (failover, more) => ({ stack: "blue", ...at(1, role("blue", failover)), ...more });
  const green = (failover, more) => ({ stack: "green", ...at(2, role("green", failover)), ...more });

  test("are told a way, which swaps both in one batch", async () => {
    const zone = harness();
    const [first, second] = [await zone.create("r", blue("PRIMARY")), await zone.create("r", green("SECONDARY"))];
    await expect(zone.update(second, green("PRIMARY"))).rejects.toThrow(/becomes PRIMARY.*from: "blue"/);
    zone.history.length = 0;
    await zone.update(second, green("PRIMARY", { adopt: { from: "blue" } }));
    const swapped = www(
      `A 192.0.2.1 [id=blue failover=SECONDARY check=${CHECK}]`,
      `A 192.0.2.2 [id=green failover=PRIMARY check=${CHECK}]`,
    );
    expect(await zone.refresh(await zone.update(first, blue("SECONDARY")))).toBe("same");
    expect(zone.history).toEqual([swapped]);
  });

  test("cannot make a PRIMARY of a set with no health check", async () => {
    const zone = harness();
    const first = await zone.create("r", blue("PRIMARY"));
    await zone.create("r", green("SECONDARY", { routing: { setIdentifier: "green", failover: "SECONDARY" } }));
    await expect(zone.update(first, blue("SECONDARY", { adopt: { from: "green" } }))).rejects.toThrow(
      "becomes PRIMARY",
    );
  });
});

describe.each([
  ["pending", (routing) => at(undefined, routing)],
  ["held", (routing) => ({ routing, hidden: { __hold: { setIdentifier: "x" } } })],
])("a record that is %s", (_, waiting) => {
  test("gives what it keeps a new weight", async () => {
    const zone = harness();
    const drained = await zone.update(await zone.create("a", at(1, weighted("x", 10))), waiting(weighted("x", 0)));
    expect([zone.lines(), await zone.refresh(drained)]).toEqual([www("A 192.0.2.1 [id=x weight=0]"), "same"]);
  });

  test("gives what it inherits in a rename its weight", async () => {
    const zone = harness();
    const old = await zone.create("old", at(1, weighted("x", 10)));
    await zone.together((run) => run.create("new", waiting(weighted("x", 0))).then(() => run.delete(old)));
    expect(zone.lines()).toEqual(www("A 192.0.2.1 [id=x weight=0]"));
  });

  test.each([
    ["beside the other sets", [at(2, weighted("y"))], region("x", "us-east-1")],
    ["with no health check", [], { setIdentifier: "x", failover: "PRIMARY" }],
  ])("keeps its routing, with a warning, where the new one cannot stand %s", async (_, others, routing) => {
    const zone = harness();
    const record = await zone.create("a", at(1, weighted("x")));
    for (const other of others) await zone.create("b", other);
    const lines = zone.lines();
    expect((await zone.update(record, waiting(routing))).__state.notice).toContain("keeps the old routing");
    expect(zone.lines()).toEqual(lines);
  });
});

test("a pending record takes the role that its sibling leaves", async () => {
  const zone = harness();
  const records = [
    await zone.create("a", at(1, role("x", "PRIMARY"))),
    await zone.create("b", at(2, role("y", "SECONDARY"))),
  ];
  await zone.update(records[1], at(2, role("y", "PRIMARY")));
  const dead = await zone.update(records[0], at(undefined, role("x", "SECONDARY")));
  expect(zone.lines()).toEqual(
    www(`A 192.0.2.1 [id=x failover=SECONDARY check=${CHECK}]`, `A 192.0.2.2 [id=y failover=PRIMARY check=${CHECK}]`),
  );
  expect([dead.__state.notice, await zone.refresh(dead)]).toEqual([undefined, "same"]);
});

test("a set that only stands in a fallback's way is not kept for it", async () => {
  const zone = harness();
  const text = await zone.create("a", TEXT);
  await zone.together(async (run) => {
    await run.create("b", { targets: [], whenEmpty: { cname: "sorry.example.net" }, shared: true });
    await run.update(text, { ...at(1), shared: true });
  });
  expect(zone.lines()).toEqual(www("A 192.0.2.1"));
});
