import { expect, test, vi } from "vitest";
import { Accounts } from "../../provider/reconcile/account";
import { ChangeWaiter } from "../../provider/route53/change-waiter";
import { explain } from "../../provider/route53/errors";
import { harness } from "../lifecycle/harness";
import { virtualTime } from "../model/virtual-time";
import { emulate } from "../support/zones";

const awsError = (name) => Object.assign(new Error("No record is named here."), { name });

test.each(["NoSuchHealthCheck", "NoSuchCidrCollectionException", "NoSuchCidrLocationException", "MalformedInput"])(
  "a record that brings %s on its batch fails alone",
  async (code) => {
    const zone = harness();
    zone.intercept.write = (changes) => {
      if (changes.some(({ ResourceRecordSet: set }) => set.Name.startsWith("bad."))) throw awsError(code);
    };
    const results = await zone.together(({ create }) =>
      Promise.allSettled(
        ["a", "b", "bad", "c"].map((id) => create(id, { name: `${id}.example.com`, targets: ["192.0.2.1"] })),
      ),
    );
    expect(zone.calls.batches[0]).toHaveLength(8);
    expect(results.map(({ reason }) => reason?.message.includes(code))).toEqual([
      undefined,
      undefined,
      true,
      undefined,
    ]);
    expect(zone.lines()).toEqual(["a", "b", "c"].map((id) => `${id}.example.com A 192.0.2.1`));
  },
);

test.each([
  [3, "in sync"],
  [Infinity, expect.stringMatching(/accepted the change C1, but its status is unknown[^]*NoSuchChange/)],
])("a change that Route 53 denies knowing %d times", async (denials, outcome) => {
  const { clock, run } = virtualTime(1);
  const isInSync = async () => denials-- <= 0 || Promise.reject(explain("GetChange", awsError("NoSuchChange")));
  const waiting = new ChangeWaiter({ isInSync }, clock).wait("C1");
  expect(await run(waiting.then(() => "in sync", String))).toEqual(outcome);
  expect(clock.now()).toBeLessThan(10_000);
});

test("only a change of an earlier run may have been forgotten", async () => {
  const first = await emulate();
  for (const [name, value] of Object.entries(first.env)) vi.stubEnv(name, value);
  vi.stubEnv("KUBE_ROUTE53_SYNC_TIMEOUT", "0.1");
  const account = await new Accounts().get({});
  const set = { Name: "www.example.com", Type: "A", TTL: 60, ResourceRecords: [{ Value: "192.0.2.1" }] };
  const fresh = await account.api.changeRecordSets("ZTEST1", [{ Action: "CREATE", ResourceRecordSet: set }]);
  await first.close();
  await emulate({ port: Number(new URL(first.endpoint).port) });

  await expect(account.changes.wait("COLD")).resolves.toBeUndefined();
  await expect(account.changes.wait(fresh)).rejects.toThrow("NoSuchChange");
});
