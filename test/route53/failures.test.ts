import { expect, test, vi } from "vitest";
import { Accounts } from "../../provider/reconcile/account";
import { ChangeWaiter } from "../../provider/route53/change-waiter";
import { explain } from "../../provider/route53/errors";
import { StackSettings } from "../../provider/route53/stack-settings";
import { harness } from "../lifecycle/harness";
import { virtualTime } from "../model/virtual-time";
import { emulate } from "../support/zones";
import { role } from "./aws-stand-in";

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

test("a wrong secret key does not make the session token show", () => {
  const message =
    "The request signature we calculated does not match the signature you provided.\n\n" +
    "The Canonical String for this request should have been\n'GET\n/2013-04-01/hostedzone\n\nx-amz-security-token:hunter2\n'";
  const error = explain("ListHostedZones", Object.assign(new Error(message), { name: "SignatureDoesNotMatch" }));
  expect(error.message).toContain("the signature you provided.\nProvide valid AWS credentials");
  expect(error.message + error.detail).not.toContain("hunter2");
});

test("nor does a secret key that was given as the key's id", () => {
  const message = "Credential must have exactly 5 slash-delimited elements, got 'hunter2/x/20270101/us-east-1'";
  const error = explain("ListHostedZones", Object.assign(new Error(message), { name: "IncompleteSignature" }));
  expect(error.message).toContain("5 slash-delimited elements");
  expect(error.message + error.detail).not.toContain("hunter2");
});

test.each([[`["${role("dns")}"]`], [`[{"role_arn":"${role("dns")}"}]`], [`{"rolearn":"${role("dns")}"}`]])(
  "the roles %s are not passed over",
  (text) => {
    const settings = new StackSettings((key) => (key === "aws:assumeRoles" ? text : undefined));
    expect(() => settings.roles()).toThrow("aws:assumeRoles names a role, but not as `roleArn`");
  },
);

test("a role that is switched off is passed over, and an empty list of roles hides no other", () => {
  const rolesIn = (config) => new StackSettings((key) => JSON.stringify(config[key])).roles();
  const dns = { roleArn: role("dns") };
  expect(rolesIn({ "aws:assumeRoles": [{ roleArn: "", sessionName: "ci" }] })).toEqual([]);
  expect(rolesIn({ "aws:assumeRoles": [], "aws:assumeRole": dns })).toEqual([dns]);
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
