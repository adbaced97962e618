// Which account `diff` reads, and how much it asks of it.
import { expect, test, vi } from "vitest";
import { createRecordProvider } from "../../provider/lifecycle/record-provider";
import { Accounts } from "../../provider/reconcile/account";
import { emulate } from "../support";
import { kubeRoute53, marked } from "./command";
import { A1, at, create, next, preview } from "./previews";
import { pointAt, zoneWith } from "./zone";

const FOREIGN = ["www.example.com A 192.0.2.9"];

test("1,000 records take at most 15 requests, all of them reads", async () => {
  const { emulator } = await zoneWith();
  const provider = createRecordProvider(new Accounts(), () => {});
  const steps = await Promise.all(
    Array.from({ length: 1000 }, async (_, index) => {
      const host = { name: `host-${(index * 7919) % 1000}.example.com`, resource: `host-${index}` };
      const { urn, inputs } = next({ ...host, ...at(1) });
      const { id, outs: outputs } = await provider.create(inputs);
      const oldState = { urn, id, inputs, outputs };
      return index % 2
        ? { op: "delete", urn, oldState }
        : { op: "update", urn, oldState, newState: next({ ...host, ...at(2) }) };
    }),
  );
  const earlier = emulator.requests.length;
  const { stdout } = await kubeRoute53(["diff"], preview(steps));
  const actions = emulator.requests.slice(earlier).map(({ action }) => action);
  expect(stdout).toContain("0 to create, 500 to change, 500 to delete.");
  expect(stdout).not.toContain("[");
  expect(actions.length).toBeLessThanOrEqual(15);
  expect(actions.filter((action) => !action.startsWith("List"))).toEqual([]);
});

test("a record is looked up in its own account, and in no other", async () => {
  const own = await emulate({ zones: [{ name: "example.com", records: FOREIGN }] });
  const { emulator: ambient } = await zoneWith();
  const { code } = await kubeRoute53(["diff"], preview([create({ ...at(1), aws: { endpoint: own.endpoint } })]));
  expect([code, ambient.requests.length]).toEqual([1, 0]);
});

test.each([
  ["hidden keys", { "aws:accessKey": "[secret]", "aws:secretKey": "[secret]" }, "The preview hides aws:accessKey"],
  [
    "the hidden secret of another key",
    { "aws:accessKey": "other", "aws:secretKey": "[secret]" },
    "hides aws:secretKey",
  ],
  [
    "a hidden web identity",
    { "aws:assumeRoleWithWebIdentity": '{"webIdentityToken":"[secret]"}' },
    "The preview hides aws:assumeRoleWithWebIdentity,",
  ],
])("the environment does not stand in for %s", async (_, config, cause) => {
  const { emulator } = await zoneWith(FOREIGN);
  const { code, stdout } = await kubeRoute53(["diff"], { ...preview([create(at(1))]), config });
  expect([code, emulator.requests.length, marked(stdout)]).toEqual([0, 0, [`+ ${A1}  [zone not read]`]]);
  expect(marked(stdout, "!")).toEqual([expect.stringContaining(cause)]);
});

test("the environment completes the stack's own key", async () => {
  await zoneWith(FOREIGN);
  const config = { "aws:accessKey": process.env.AWS_ACCESS_KEY_ID, "aws:secretKey": "[secret]" };
  expect((await kubeRoute53(["diff"], { ...preview([create(at(1))]), config })).code).toBe(1);
});

test("with no credentials, every change is uncertain and the cause is told once", async () => {
  pointAt(await emulate({ zones: [{ name: "example.com" }] }));
  vi.stubEnv("AWS_ACCESS_KEY_ID", undefined);
  const steps = ["a", "b"].map((label) => create({ ...at(1), name: `${label}.example.com` }));
  const { code, stdout } = await kubeRoute53(["diff", "--format=json"], preview(steps));
  const { zones, warnings } = JSON.parse(stdout);
  expect(code).toBe(0);
  expect(zones[0].changes).toMatchObject(
    steps.map(() => ({ action: "create", uncertain: true, note: "zone not read" })),
  );
  expect(warnings).toEqual([{ message: expect.stringMatching(/could not be read[^]*Provide valid AWS credentials/) }]);
});

test("a record keeps its zone when a second one of that name appears, and a new one is refused", async () => {
  const { emulator, deploy } = await zoneWith();
  const oldState = await deploy("o/test/dev", { name: "old.example.com", ...at(1) }, "old");
  emulator.createZone({ name: "example.com" });
  const update = {
    op: "update",
    urn: oldState.urn,
    oldState,
    newState: next({ name: "old.example.com", resource: "old", ...at(2) }),
  };
  const { stdout } = await kubeRoute53(["diff"], preview([update, create(at(1))]));
  expect(marked(stdout, "~x")).toEqual([
    "~ old.example.com A 192.0.2.1 (TTL 300) -> 192.0.2.2 (TTL 300)",
    `x ${A1}  [refused]`,
  ]);
});
