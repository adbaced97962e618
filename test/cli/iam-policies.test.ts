import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkout } from "../../scripts/toolchain";
import { harness } from "../lifecycle/harness";

const read = (path: string) => readFileSync(join(checkout, path), "utf8");
const layer = readdirSync(join(checkout, "provider/route53")).map((file) => read(`provider/route53/${file}`));

/** Only that folder may import the AWS SDK, which has a command class for each call. */
const allCalls = [
  ...new Set(layer.flatMap((code) => [...code.matchAll(/new (\w+)Command\(/g)].map(([, call]) => `route53:${call}`))),
  ...(layer.some((code) => code.includes("fromTemporaryCredentials")) ? ["sts:AssumeRole"] : []),
]
  // STS allows this one to everybody.
  .filter((call) => call !== "route53:GetCallerIdentity")
  .sort();
const calls = allCalls.filter((call) => !call.includes("HealthCheck"));

const policies = [...read("docs/credentials.md").matchAll(/```json\n([^]*?)```/g)].map(([, json]) => JSON.parse(json!));
const [preview, up, limited] = policies.map(({ Statement }) => Statement.flatMap(({ Action }) => Action).sort());

test("the policy for up names every call that the code makes about records and zones, and no other", () => {
  expect(up).toEqual(calls);
  expect(up).toContain("sts:AssumeRole");
});

test("the statement for health checks names the calls that remain", () => {
  const { Action } = JSON.parse(/```json\n([^]*?)```/.exec(read("docs/shared-hosts.md"))![1]!);
  expect(Action).toEqual(allCalls.filter((call) => !calls.includes(call)));
});

test("the policy for preview lacks only the calls about changes", () => {
  expect(preview).toEqual(calls.filter((call) => !call.includes("Change")));
});

test("the limited policy names every call to Route 53", () => {
  expect(limited).toEqual(calls.filter((call) => call.startsWith("route53:")));
});

/** The values that one change gives each of Route 53's condition keys. */
const conditionKeys = ({ Action, ResourceRecordSet: { Name, Type } }) => ({
  "route53:ChangeResourceRecordSetsNormalizedRecordNames": Name.replace(/\.$/, "").replace("*", "\\052"),
  "route53:ChangeResourceRecordSetsRecordTypes": Type,
  "route53:ChangeResourceRecordSetsActions": Action,
});

const OPERATORS = {
  "ForAllValues:StringEquals": (value, allowed) => value === allowed,
  "ForAllValues:StringLike": (value, allowed) =>
    new RegExp(`^${allowed.replaceAll(".", "\\.").replaceAll("*", ".*")}$`).test(value),
};

/** A zone that denies each batch which the limited policy does not allow. */
function limitedZone(records: string[] = []) {
  const zone = harness(records);
  const allows = (change) =>
    Object.entries(policies[2].Statement[0].Condition).every(([operator, keys]) =>
      Object.entries(keys).every(([key, list]) =>
        list.some((it) => OPERATORS[operator](conditionKeys(change)[key], it)),
      ),
    );
  zone.intercept.write = (changes) => {
    if (!changes.every(allows)) throw Object.assign(new Error("not authorized"), { name: "AccessDenied" });
  };
  return zone;
}

test.each(["apps.example.com", "*.apps.example.com", "a.b.apps.example.com", "Shop.example.com."])(
  "the limited policy allows the whole life of %s",
  async (name) => {
    const zone = limitedZone([`${name.toLowerCase().replace(/\.$/, "")} A 192.0.2.9`]);
    let record = await zone.create("a", { name, targets: ["192.0.2.1", "2001:db8::1"], adopt: true });
    record = await zone.update(record, { name, targets: ["lb.example.net"] });
    const routing = { setIdentifier: "blue", weight: 1 };
    record = await zone.update(record, { name, targets: ["web-1.us-east-1.elb.amazonaws.com"], routing });
    await zone.delete(record);
    expect([zone.calls.batches.length, zone.lines(), zone.markers()]).toEqual([4, [], []]);
  },
);

test("the limited policy stops other names and types, and each fails alone", async () => {
  const zone = limitedZone();
  const results = await zone.together(({ create }) =>
    Promise.allSettled([
      create("allowed", { name: "shop.example.com", targets: ["192.0.2.1"] }),
      create("name", { name: "myapps.example.com", targets: ["192.0.2.1"] }),
      create("type", { name: "apps.example.com", type: "MX", values: ["10 mail.example.com"] }),
    ]),
  );
  expect(results.map(({ reason }) => reason?.message.includes("AccessDenied"))).toEqual([undefined, true, true]);
  expect(zone.lines()).toEqual(["shop.example.com A 192.0.2.1"]);
});
