import { expect, test } from "vitest";
import { Accounts } from "../../provider/reconcile/account";
import { connectionWith } from "../../provider/route53/connection";
import { emulate } from "../support/zones";

const role = (name) => ({ roleArn: `arn:aws:iam::222222222222:role/${name}` });
const stack = { region: "eu-west-1", profile: "base", roles: [role("stack")], allowedAccountIds: ["222222222222"] };

test.each([
  [[undefined, { region: "us-east-1" }], { ...stack, region: "us-east-1" }],
  [[{ profile: "dns" }], { region: "eu-west-1", profile: "dns" }],
  [
    [{ assumeRole: role("record") }, { assumeRole: role("zone") }],
    { region: "eu-west-1", profile: "base", roles: [role("zone")] },
  ],
])("%j over the stack's settings", (layers, expected) => expect(connectionWith(stack, ...layers)).toEqual(expected));

test("after a call has waited out its deadline, the next does not wait again", async () => {
  const emulator = await emulate();
  Object.assign(process.env, emulator.env);
  emulator.addFault({ kind: "hang", times: Infinity });
  const account = await new Accounts(() => 1000).get({});
  const records = account.records({ id: "ZTEST1", name: "example.com", private: false });
  await expect(records.view("a.example.com")).rejects.toThrow("TimeoutError");
  emulator.clearRequests();
  await expect(records.view("b.example.com")).rejects.toThrow("TimeoutError");
  expect(emulator.requests).toEqual([]);
});
