import { afterEach, expect, test, vi } from "vitest";
import { accountsFor, whyOtherAccount } from "../../provider/watch/credentials";
import { emulate } from "../support/zones";

afterEach(() => vi.unstubAllEnvs());

const keysOf = (id: string) => ({ AWS_ACCESS_KEY_ID: id, AWS_SECRET_ACCESS_KEY: "secret" });

test.each([
  ["the same variables", {}, undefined],
  ["other keys", keysOf("RUN"), undefined],
  ["another region", { AWS_REGION: "eu-west-3" }, undefined],
  ["another profile", { AWS_PROFILE: "prod" }, expect.stringContaining("another AWS_PROFILE")],
  ["no role, where the watcher has one", { AWS_ROLE_ARN: undefined }, expect.stringContaining("another AWS_ROLE_ARN")],
])("a run with %s", (_, variables, reason) => {
  vi.stubEnv("AWS_ROLE_ARN", "arn:aws:iam::123456789012:role/watcher");
  expect(whyOtherAccount({ variables: { ...process.env, ...variables } })).toEqual(reason);
});

test.each([
  ["its own keys, if the run has the same", {}, "OWN", "OWN"],
  ["the keys of the run's environment", {}, "RUN", "RUN"],
  [
    "those of the stack's configuration before both",
    { "aws:accessKey": "STACK", "aws:secretKey": "s" },
    "RUN",
    "STACK",
  ],
])("it signs with %s", async (_, settings, ofRun, signer) => {
  const emulator = await emulate();
  for (const [name, value] of Object.entries({ ...keysOf("OWN"), AWS_EC2_METADATA_DISABLED: "true" }))
    vi.stubEnv(name, value);
  const accounts = accountsFor({ settings, keys: {}, variables: keysOf(ofRun) });
  await (await accounts.get({ endpoint: emulator.endpoint, region: "us-east-1" })).listZones();
  expect(emulator.requests.map(({ accessKeyId }) => accessKeyId)).toEqual([signer]);
});
