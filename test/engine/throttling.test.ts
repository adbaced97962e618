// Two provider processes, each with a pace of its own, on one account with AWS's rate limits. No CLI is needed.
import { expect, test } from "vitest";
import { createRecordProvider } from "../../provider/lifecycle/record-provider";
import { Account } from "../../provider/reconcile/account";
import { systemClock } from "../../provider/base/clock";
import { Pace } from "../../provider/route53/pace";
import { connect } from "../../provider/route53/sdk-api";
import { StackSettings } from "../../provider/route53/stack-settings";
import { emulate, markerNames } from "../support";

test("two stacks write 1,000 records into a nearly full zone, through throttling and a busy zone", async () => {
  const records = Array.from({ length: 7990 }, (_, index) => `f${index}.example.com A 198.51.100.1`);
  const emulator = await emulate({ zones: [{ name: "example.com", records }], rateLimits: true, zoneLockMs: 100 });
  Object.assign(process.env, emulator.env);

  async function deploy(stack) {
    const account = new Account(
      await connect({}, new StackSettings(), new Pace(systemClock), 120_000),
      systemClock,
      120_000,
    );
    const provider = createRecordProvider({ get: async () => account }, () => undefined);
    const create = (_, index) =>
      provider.create({
        name: `f${(index * 7919) % 7990}${stack}.example.com`,
        targets: ["192.0.2.1"],
        __context: { urn: `${stack}${index}`, defaultOwner: stack },
      });
    await Promise.all(Array.from({ length: 500 }, create));
  }

  await Promise.all([deploy("a"), deploy("b")]);
  expect(markerNames(emulator, "ZTEST1")).toHaveLength(1000);
  expect(
    emulator.requests.filter(({ action, error }) => action === "ListResourceRecordSets" && !error).length,
  ).toBeLessThan(150);
});
