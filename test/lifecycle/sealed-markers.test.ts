import { expect, test } from "vitest";
import { decodeMarker, sealMarker } from "../../provider/ownership/marker";
import { a, claim, weighted } from "../ownership/names";
import { harness } from "./harness";

const LB = "hunter-1.us-east-1.elb.amazonaws.com";
const targets = ["192.0.2.1"];
const routing = { setIdentifier: "hunter", weight: 1 };

const markerOf = (zone) => zone.zone.recordSets().find(({ Name }) => Name.startsWith("_pulumi-owner"));
/** What a query for the marker gives. */
const answerOf = (zone) => markerOf(zone).ResourceRecords.map(({ Value }) => Value.replaceAll(/^"|" "|"$/g, ""))[0];
const formatOf = (zone) => Number(/^pulumi-owner\/(\d+)/.exec(answerOf(zone))[1]);

test.each([
  ["owner", { targets, owner: "hunter" }, 3],
  ["targets", { targets: [LB] }, 3],
  ["alias", { type: "A", alias: { dnsName: LB } }, 3],
  ["routing", { targets, routing }, 3],
  ["values", { type: "CNAME", values: ["hunter.example.net"], routing: { setIdentifier: "a", weight: 0 } }, 3],
  ["targets", { targets }, 1],
  ["values", { type: "TXT", values: ["public"] }, 1],
  ["routing", { targets }, 1],
  ["zone", { targets: [LB] }, 1],
])("a secret %s in %j gives format %i", async (key, args, format) => {
  const zone = harness();
  const record = await zone.create("a", { ...args, secrets: [key] });
  expect([formatOf(zone), await zone.refresh(record)]).toEqual([format, "same"]);
  if (format === 3) {
    const body = Buffer.from(answerOf(zone).split(" ")[2], "base64");
    expect(answerOf(zone) + body.toString("latin1")).not.toMatch(new RegExp(`hunter|${markerOf(zone).SetIdentifier}`));
  }
  await zone.delete(record);
  expect([zone.lines(), zone.markers()]).toEqual([[], []]);
});

test("a sealed marker opens with its own key only", () => {
  const marker = { revision: "1", claims: [claim("hunter/web", [weighted("hunter", a(1))])] };
  const [first, second] = [sealMarker(marker), sealMarker(marker)];
  expect(decodeMarker([first])).toEqual({ kind: "valid", marker });
  expect(first.values).not.toEqual(second.values);
  for (const routing of [second.routing, undefined]) expect(decodeMarker([{ ...first, routing }]).kind).toBe("damaged");
  expect(decodeMarker([{ ...first, routing: undefined, values: [first.values[0].replace("/3", "/2")] }]).kind).toBe(
    "damaged",
  );
});

test("a marker stays sealed while others write, and after its secret has passed to an heir", async () => {
  const zone = harness();
  const secret = await zone.create("a", { targets: [LB], secrets: ["targets"] });
  await zone.delete(await zone.create("text", { stack: "green", type: "TXT", values: ["x"] }));
  await zone.create("b", { targets: [] });
  await zone.delete(secret);
  expect([formatOf(zone), zone.lines()]).toEqual([3, [expect.stringContaining(LB), expect.stringContaining(LB)]]);
});

test("a secret that an older version left readable is sealed by the next run, once", async () => {
  const zone = harness();
  const args = { targets: [LB], secrets: ["targets"] };
  const plain = await zone.create("a", { targets: [LB] });
  const old = { ...plain, __context: { ...plain.__context, secrets: args.secrets } };
  const changes = async (record) => (await zone.together(({ keep }) => keep(record, args))).changes;
  expect([formatOf(zone), await changes(old)]).toEqual([1, true]);
  const updated = await zone.update(old, args);
  expect([formatOf(zone), await changes(updated)]).toEqual([3, false]);
});

test.each([[["routing"]], [undefined]])(
  "of two first writers one loses the swap, and tries again (%j)",
  async (secrets) => {
    const zone = harness();
    const share = (stack, secrets) => ({ stack, targets, routing: { setIdentifier: stack, weight: 1 }, secrets });
    // Each has a process of its own, so both find the name empty.
    const records = await zone.together((one) =>
      Promise.all([one.create("a", share("blue", ["routing"])), zone.another().create("a", share("green", secrets))]),
    );
    expect([zone.calls.batches.length, zone.markers().length, zone.lines().length, formatOf(zone)]).toEqual([
      3, 1, 2, 3,
    ]);
    for (const record of records) expect(await zone.refresh(record)).toBe("same");
  },
);

test("a secret set identifier is sealed when its resource inherits a record", async () => {
  const zone = harness();
  const old = await zone.create("a", { targets, routing: { ...routing, setIdentifier: "old" } });
  await zone.together(async (run) => {
    await run.create("b", { targets: [], routing, secrets: ["routing"] });
    await run.delete(old);
  });
  expect([formatOf(zone), zone.lines().length]).toEqual([3, 1]);
});

test.each([
  ["another owner's sealed alias", { targets: [LB], secrets: ["targets"] }, { targets }],
  ["text in a CNAME's way", { type: "TXT", values: ["hunter"], secrets: ["values"] }, { targets: ["example.net"] }],
])("a refusal does not show %s", async (_, theirs, ours) => {
  const zone = harness();
  await zone.create("a", { ...theirs, stack: "green" });
  await expect(zone.create("b", ours)).rejects.toThrow(/^(?!.*hunter).*already exists/s);
});

test("another stack's refusal does not name an owner that may be the secret", async () => {
  const zone = harness();
  await zone.create("a", { targets: ["192.0.2.1"], owner: "hunter", secrets: ["owner"] });
  const { message } = await zone.create("b", { stack: "green", targets: ["192.0.2.2"] }).catch((error) => error);
  expect([message.includes('its owner is "[secret]"'), message.includes("hunter")]).toEqual([true, false]);
});
