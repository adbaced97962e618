import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkout } from "../../scripts/toolchain";

const read = (path: string) => readFileSync(join(checkout, path), "utf8");
const layer = readdirSync(join(checkout, "provider/route53")).map((file) => read(`provider/route53/${file}`));

/** Only that folder may import the AWS SDK, which has a command class for each call. */
const calls = [
  ...new Set(layer.flatMap((code) => [...code.matchAll(/new (\w+)Command\(/g)].map(([, call]) => `route53:${call}`))),
  ...(layer.some((code) => code.includes("fromTemporaryCredentials")) ? ["sts:AssumeRole"] : []),
]
  // STS allows this one to everybody.
  .filter((call) => call !== "route53:GetCallerIdentity")
  .sort();

const [preview, up] = [...read("docs/credentials.md").matchAll(/```json\n([^]*?)```/g)].map(([, json]) =>
  JSON.parse(json!)
    .Statement.flatMap(({ Action }: { Action: string | string[] }) => Action)
    .sort(),
);

test("the policy for up names every call that the code makes, and no other", () => {
  expect(up).toEqual(calls);
  expect(up).toContain("sts:AssumeRole");
});

test("the policy for preview lacks only the calls about changes", () => {
  expect(preview).toEqual(calls.filter((call) => !call.includes("Change")));
});
