import { describe, expect, test } from "vitest";
import { zoneMark } from "../../provider/ownership/check-reference";
import { harness } from "./harness";

const routing = { setIdentifier: "east", weight: 1 };
const at = (targets, more = {}) => ({ targets, routing, healthCheck: {}, ...more });
const HOSTS = ["a", "b", "c"];
const host = (name, targets, more = {}) => at(targets, { name: `${name}.example.com`, ...more });
const failure = (name) => Object.assign(new Error("Not now."), { name });

/** What each check probes, and the sets with what theirs does in place of its id. */
function checked(records = []) {
  const zone = harness(records);
  const probed = (id) => {
    if (!zone.checks.has(id)) return "deleted";
    const { IPAddress, FullyQualifiedDomainName, ChildHealthChecks } = zone.checks.get(id).HealthCheckConfig;
    return ChildHealthChecks?.map(probed).sort().join("|") ?? IPAddress ?? FullyQualifiedDomainName;
  };
  const ids = () => zone.checks.list().map(({ Id }) => Id);
  const sets = () => zone.lines().map((line) => line.replace(/ \[.*check=(.*)\]/, (_, id) => ` -> ${probed(id)}`));
  return { ...zone, ids, sets, probes: () => ids().map(probed).sort() };
}

test.each([
  [{}, "1.2.3.1", { Type: "TCP", IPAddress: "1.2.3.1", Port: 443, RequestInterval: 30, FailureThreshold: 3 }],
  [{ path: "/up" }, "2000::1", { Type: "HTTPS", IPAddress: "2000::1", Port: 443, ResourcePath: "/up" }],
  [{ path: "/", port: 80 }, "1.2.3.1", { Type: "HTTP", Port: 80 }],
  [{ path: "/", protocol: "http", interval: 10, threshold: 1 }, "1.2.3.1", { Port: 80, RequestInterval: 10 }],
  [
    { path: "/", host: "Shop.example.com" },
    "1.2.3.1",
    { FullyQualifiedDomainName: "shop.example.com", EnableSNI: true },
  ],
  [{ path: "/" }, "lb.example.net", { FullyQualifiedDomainName: "lb.example.net", EnableSNI: true }],
  [{}, "web-1.us-east-1.elb.amazonaws.com", { FullyQualifiedDomainName: "web-1.us-east-1.elb.amazonaws.com" }],
])("%j of %s makes one check, which a refresh finds as it should be", async (healthCheck, target, config) => {
  const zone = checked();
  const record = await zone.create("www", at([target], { healthCheck }));
  expect(zone.checks.list()).toMatchObject([{ HealthCheckConfig: config }]);
  expect(zone.sets().filter((line) => !line.endsWith(`-> ${target}`))).toEqual([]);
  expect(await zone.refresh(record)).toBe("same");
});

test.each([
  [at(["10.0.0.1"]), "www.example.com cannot have a health check. Route 53 probes from the internet"],
  ...["127.0.0.1", "169.254.0.9", "224.0.0.1", "fe80::1", "db.svc.cluster.local"].map((one) => [at([one]), "reach"]),
  ...["192.0.2.1", "198.51.100.1", "203.0.113.1", "192.88.99.1"].map((one) => [at([one]), "reach"]),
  ...["2001:db8::1", "3fff::1", "2001::1", "2001:10::1", "2002::1", "3ffe::1"].map((one) => [at([one]), "reach"]),
  [at(["internal-web-1.us-east-1.elb.amazonaws.com"]), "cannot reach"],
  [at(["lb.example.net"], { healthCheck: { path: "/", host: "a.example.com" } }), "Remove `healthCheck.host`"],
  [at(["1.2.3.1"], { routing: undefined }), "Add `routing`"],
  [at(["1.2.3.1"], { routing: { ...routing, healthCheckId: "abc" } }), "Give either this or"],
  [at(["1.2.3.1"], { shared: true }), "cannot be `shared`"],
  [at(undefined, { type: "TXT", values: ["a"] }), "A TXT record points to nothing"],
  [at(["1.2.3.1"], { healthCheck: { protocol: "HTTPS" } }), "needs a `path`"],
  [at(["1.2.3.1"], { healthCheck: { protocol: "TCP", path: "/" } }), "has no `path`"],
  [at(["1.2.3.1"], { healthCheck: { path: "healthz" } }), 'healthCheck.path: "healthz" is not a path'],
  [at(["1.2.3.1"], { healthCheck: { interval: 20 } }), "10 or 30"],
  [at(["1.2.3.1"], { healthCheck: true }), "must be an object"],
  [at(Array.from({ length: 256 }, (_, last) => `1.2.3.${last}`)), "up to 255 addresses"],
])("the preview refuses case %#", async (args, message) => {
  await expect(harness().together(({ check }) => check("www", args))).rejects.toThrow(message);
});

test("each set is healthy while any of its own addresses is, and a check follows its address", async () => {
  const zone = checked();
  let record = await zone.create("www", at(["1.2.3.1", "1.2.3.2", "2000::1"]));
  expect(zone.sets()).toEqual([
    "www.example.com A 1.2.3.1, 1.2.3.2 -> 1.2.3.1|1.2.3.2",
    "www.example.com AAAA 2000::1 -> 2000::1",
  ]);
  const [first] = zone.ids();
  record = await zone.update(record, at(["1.2.3.1", "1.2.3.3"]));
  expect(zone.probes()).toEqual(["1.2.3.1", "1.2.3.1|1.2.3.3", "1.2.3.3"]);
  record = await zone.update(record, at(["1.2.3.1"]));
  expect(zone.ids()).toEqual([first]);
  record = await zone.update(record, at(["1.2.3.1"], { healthCheck: undefined }));
  expect([zone.lines(), zone.ids()]).toEqual([["www.example.com A 1.2.3.1 [id=east weight=1]"], []]);
  expect(record.__state.checks).toBeUndefined();
});

test("hosts share a check, which goes with the last of them", async () => {
  const zone = checked();
  const [a, b, c] = await zone.together(({ create }) =>
    Promise.all(HOSTS.map((name) => create(name, host(name, ["1.2.3.1"])))),
  );
  expect(zone.calls.checks).toEqual(["ListHealthChecks", "CreateHealthCheck", "ListHealthChecks"]);
  const moved = await zone.update(a, host("a", ["1.2.3.2"]));
  await zone.delete(b);
  expect(zone.sets()).toEqual(["a.example.com A 1.2.3.2 -> 1.2.3.2", "c.example.com A 1.2.3.1 -> 1.2.3.1"]);
  await zone.together((run) => Promise.all([moved, c].map(run.delete)));
  expect(zone.ids()).toEqual([]);
});

test("an address that comes back gets a check again, although its first reference is used up", async () => {
  const zone = checked();
  let record = await zone.create("www", at(["1.2.3.1"]));
  for (const address of ["1.2.3.2", "1.2.3.1", "1.2.3.2"]) {
    record = await zone.update(record, at([address]));
    expect(zone.probes()).toEqual([address]);
  }
});

test.each([
  ["deleted", ({ checks }, id) => checks.delete(id)],
  ["pointed elsewhere", ({ checks }, id) => checks.update(id, { IPAddress: "1.2.3.9" })],
])("a check that was %s by hand is drift, and the next update replaces it", async (_, edit) => {
  const zone = checked();
  const record = await zone.create("www", at(["1.2.3.1"]));
  edit(zone, zone.ids()[0]);
  expect(await zone.refresh(record)).toBe("drift");
  expect(await zone.together(({ keep }) => keep(record, at(["1.2.3.1"])))).toMatchObject({ changes: true });
  await zone.update(record, at(["1.2.3.1"]));
  expect([zone.sets(), zone.probes()]).toEqual([["www.example.com A 1.2.3.1 -> 1.2.3.1"], ["1.2.3.1"]]);
});

test("a check that an operator has inverted stays so", async () => {
  const zone = checked();
  const record = await zone.create("www", at(["1.2.3.1"]));
  zone.checks.update(zone.ids()[0], { Inverted: true });
  expect(await zone.refresh(record)).toBe("same");
});

test.each([
  ["pending", { targets: [] }],
  ["held", { targets: undefined, healthCheck: undefined, hidden: { __hold: { setIdentifier: "east" } } }],
])(
  "a record that is %s keeps its checks under a new weight, and gets them back if they are deleted",
  async (_, waiting) => {
    const zone = checked();
    const record = await zone.create("www", at(["1.2.3.1", "2000::1"]));
    const [lines, ids, sets] = [zone.lines(), zone.ids(), zone.sets()];
    const drained = await zone.update(record, at([], { ...waiting, routing: { ...routing, weight: 0 } }));
    expect([zone.lines(), zone.ids()]).toEqual([lines.map((line) => line.replace("weight=1", "weight=0")), ids]);
    expect(await zone.refresh(drained)).toBe("same");

    for (const id of ids) zone.checks.delete(id);
    expect(await zone.refresh(drained)).toBe("drift");
    const restored = await zone.update(drained, at([], { ...waiting, routing }));
    expect([zone.sets(), restored.status]).toEqual([sets, "pending"]);
    expect(await zone.refresh(restored)).toBe("same");
    await zone.delete(restored);
    expect(zone.ids()).toEqual([]);
  },
);

test.each([
  ["had no check", { healthCheck: undefined }, () => {}],
  ["had other settings", { healthCheck: { port: 80 } }, () => {}],
  ["had its check pointed elsewhere", {}, ({ checks, ids }) => checks.update(ids()[0], { IPAddress: "1.2.3.9" })],
])("a pending record that %s gets the declared check of the address that it keeps", async (_, before, edit) => {
  const zone = checked();
  const record = await zone.create("www", at(["1.2.3.1"], before));
  edit(zone);
  const pending = await zone.update(record, at([]));
  expect(zone.sets()).toEqual(["www.example.com A 1.2.3.1 -> 1.2.3.1"]);
  expect(zone.checks.list()).toMatchObject([{ HealthCheckConfig: { Port: 443 } }]);
  expect(await zone.refresh(pending)).toBe("same");
});

test("a held record keeps the very check that it has, since a new one would pass at first", async () => {
  const zone = checked();
  const record = await zone.create("www", at(["1.2.3.1"], { hidden: { __checkZones: [zoneMark("Z2")] } }));
  const ids = zone.ids();
  await zone.update(record, { routing, hidden: { __hold: { setIdentifier: "east" } } });
  expect(zone.ids()).toEqual(ids);
});

test("a check that a renamed record has inherited goes with it", async () => {
  const zone = checked();
  const old = await zone.create("old", at(["1.2.3.1"]));
  const heir = await zone.together(async (run) => {
    const created = await run.create("new", { hidden: { __hold: { setIdentifier: "east" } } });
    await run.delete(old);
    return created;
  });
  expect(zone.sets()).toEqual(["www.example.com A 1.2.3.1 -> 1.2.3.1"]);
  await zone.delete(heir);
  expect(zone.ids()).toEqual([]);
});

test("a record that was deleted by hand with its marker stays in state, so that its check can go", async () => {
  const zone = checked();
  const record = await zone.create("www", at(["1.2.3.1"]));
  const going = zone.zone.recordSets().slice(2);
  zone.zone.apply(going.map((ResourceRecordSet) => ({ Action: "DELETE", ResourceRecordSet })));
  expect(await zone.refresh(record)).toBe("drift");
  await zone.delete(record);
  expect(zone.ids()).toEqual([]);
});

test("equal checks of another stack, of a namesake and of another tool are neither used nor deleted", async () => {
  const zone = checked();
  zone.checks.create("", "by hand", { Type: "TCP", IPAddress: "1.2.3.1", Port: 443 });
  await zone.create("a", host("a", ["1.2.3.1"], { stack: "green" }));
  await zone.create("b", host("b", ["1.2.3.1"], { run: { stackId: "22222222" } }));
  zone.zone.apply(
    zone.zone
      .recordSets()
      .slice(2)
      .map((ResourceRecordSet) => ({ Action: "DELETE", ResourceRecordSet })),
  );
  const others = zone.checks.list();
  const record = await zone.create("www", at(["1.2.3.1"], { run: { stackId: "11111111" } }));
  expect(zone.ids()).toHaveLength(4);
  await zone.delete(record);
  expect(zone.checks.list()).toEqual(others);
});

test("a check stays while somebody else's record names it", async () => {
  const zone = checked();
  const record = await zone.create("www", at(["1.2.3.1"]));
  zone.edit(`theirs.example.com A 1.2.3.1 [id=x weight=1 check=${zone.ids()[0]}]`);
  await zone.delete(record);
  expect(zone.sets()).toEqual(["theirs.example.com A 1.2.3.1 -> 1.2.3.1"]);
});

test("a sweep spares a check that the stack's other process has made and is about to name", async () => {
  const zone = checked();
  const record = await zone.create("a", host("a", ["1.2.3.1"]));
  zone.intercept.latency = (request) => (JSON.stringify([request]).includes('"Name":"b.example.com') ? 3000 : 100);
  await zone.together(({ update }) =>
    Promise.all([update(record, host("a", ["1.2.3.2"])), zone.another().create("b", host("b", ["1.2.3.3"]))]),
  );
  expect(zone.probes()).toEqual(["1.2.3.2", "1.2.3.3"]);
});

test.each([
  ["a new address", (run, record) => run.update(record, at(["1.2.3.2"]))],
  ["a deletion", (run, record) => run.delete(record)],
])("after %s, the old check stays until every name server has stopped naming it", async (_, change) => {
  const zone = checked();
  const record = await zone.create("www", at(["1.2.3.1"]));
  const meanwhile = [];
  zone.intercept.isInSync = () => meanwhile.push(zone.probes().includes("1.2.3.1")) > 15;
  await zone.together((run) => change(run, record));
  expect([meanwhile, zone.probes().includes("1.2.3.1")]).toEqual([Array(16).fill(true), false]);
});

test("only a write that ends a check waits for the name servers, and it holds up no other", async () => {
  const zone = checked();
  const [a, b] = [await zone.create("a", host("a", ["1.2.3.1"])), await zone.create("b", host("b", ["1.2.3.1"]))];
  let isInSync = false;
  zone.intercept.isInSync = () => isInSync;
  await zone.update(a, host("a", ["1.2.3.2"]));
  await zone.together(async ({ update, create }, clock) => {
    const last = update(b, host("b", ["1.2.3.2"]));
    await clock.sleep(10_000);
    await create("c", host("c", ["1.2.3.1"]));
    isInSync = true;
    await last;
  });
  expect(zone.sets().at(-1)).toBe("c.example.com A 1.2.3.1 -> 1.2.3.1");
});

test("a caller reference fits, and holds no argument", async () => {
  const zone = checked();
  const __checkZones = Array.from({ length: 20 }, (_, index) => zoneMark(`Z${index}`));
  await zone.create("www", at(["1.2.3.1"], { owner: "hunter2", hidden: { __checkZones } }));
  expect(zone.checks.list()[0].CallerReference).toMatch(/^kube-route53\.[\w-]{12}\.[\w-]{24,28}\.[\w-]{8}$/);
});

describe("where something fails", () => {
  const failing = (zone, action, code) =>
    (zone.intercept.checks = (called) => {
      if (called === action) throw failure(code);
    });

  test("a record that is refused makes no check", async () => {
    const zone = checked(["www.example.com A 1.2.3.9"]);
    await expect(zone.create("www", at(["1.2.3.1"]))).rejects.toThrow("nobody has marked it");
    expect(await zone.create("www", at(["1.2.3.1"], { onConflict: "warn" }))).toMatchObject({ status: "blocked" });
    expect(zone.calls.checks).not.toContain("CreateHealthCheck");
  });

  test("a record that Route 53 refuses leaves no check", async () => {
    const zone = checked();
    zone.intercept.write = () => {
      throw failure("InvalidChangeBatch");
    };
    await expect(zone.create("www", at(["1.2.3.1"]))).rejects.toThrow("Not now.");
    expect(zone.ids()).toEqual([]);
  });

  test("a record whose check is over the quota keeps its old address and check", async () => {
    const zone = checked();
    const record = await zone.create("www", at(["1.2.3.1"]));
    failing(zone, "CreateHealthCheck", "TooManyHealthChecks");
    await expect(zone.update(record, at(["1.2.3.2"]))).rejects.toThrow("higher quota");
    expect(await zone.update(record, at(["1.2.3.2"], { onConflict: "warn" }))).toMatchObject({ status: "blocked" });
    expect(zone.sets()).toEqual(["www.example.com A 1.2.3.1 -> 1.2.3.1"]);
  });

  test("a check that cannot be deleted fails the update, whose next try deletes it", async () => {
    const zone = checked();
    const record = await zone.create("www", at(["1.2.3.1"]));
    failing(zone, "DeleteHealthCheck", "AccessDenied");
    const plain = at(["1.2.3.1"], { healthCheck: undefined });
    const error = await zone.update(record, plain).catch((thrown) => thrown);
    expect(error.message).toMatch(/may be left over.*Allow route53:DeleteHealthCheck/s);
    delete zone.intercept.checks;
    await zone.update({ id: "www", ...error.properties }, plain);
    expect(zone.ids()).toEqual([]);
  });

  test("a stack that makes no checks needs no right to them", async () => {
    const zone = checked(["old.example.com A 1.2.3.9 [id=east weight=1 check=theirs]"]);
    const stated = (healthCheckId) => ({ targets: ["1.2.3.1"], routing: { ...routing, healthCheckId } });
    await zone.delete(await zone.update(await zone.create("www", stated("one")), stated("two")));
    expect(zone.calls.checks).toEqual([]);
    failing(zone, "ListHealthChecks", "AccessDenied");
    const adopted = await zone.create("old", { ...stated(undefined), name: "old.example.com", adopt: true });
    expect(adopted.status).toBe("published");
  });
});
