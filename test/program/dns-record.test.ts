// What a record registers, under Pulumi's mocks.
import * as pulumi from "@pulumi/pulumi";
import { beforeEach, expect, test } from "vitest";
import { DnsRecord } from "../../provider";
import { recordInputs } from "../../provider/program/record/inputs";
import { peek } from "../../provider/program/sdk/internals";

const registered = new Map();
const ARGS = { name: "www.example.com", targets: ["192.0.2.1"] };
const MOCKS = {
  newResource: ({ name, inputs }) => (registered.set(name, inputs), { id: name, state: inputs }),
  call: () => ({}),
};

beforeEach(async () => {
  pulumi.runtime.setAllConfig({});
  await pulumi.runtime.setMocks(MOCKS, "project", "stack", true, "acme");
});

async function inputsOf(args, opts = {}) {
  await peek(new DnsRecord("record", { ...ARGS, ...args }, opts).urn);
  return registered.get("record");
}

class AwsProvider extends pulumi.ProviderResource {
  constructor() {
    super("aws", "other-account");
  }
}

test("the default owner is the organization, project and stack", async () => {
  expect((await inputsOf({})).__context.defaultOwner).toBe("acme/project/stack");
  await pulumi.runtime.setMocks(MOCKS, "project", "stack");
  expect((await inputsOf({})).__context.defaultOwner).toBe("organization/project/stack");
});

test.each([
  ["given", () => ({ provider: new AwsProvider() })],
  [
    "inherited",
    () => ({
      parent: new pulumi.ComponentResource("test:index:Platform", "p", {}, { providers: [new AwsProvider()] }),
    }),
  ],
])("an AWS provider that is %s names the account, unless `aws` does", async (_, opts) => {
  pulumi.runtime.setAllConfig({ "aws:profile": "stack" });
  const accountOf = async (args) => (await inputsOf(args, opts())).__aws;
  expect(await accountOf({})).toEqual({ provider: {} });
  expect(await accountOf({ aws: { region: "eu-west-1" } })).toEqual({ provider: {} });
  expect(await accountOf({ aws: {} })).toEqual({ profile: "stack" });
  expect(await accountOf({ zone: { aws: { profile: "dns" } } })).toEqual({ profile: "stack" });
});

test("the stack's region, endpoints and role reach the provider", async () => {
  pulumi.runtime.setAllConfig({
    "aws:region": "us-gov-west-1",
    "aws:endpoints": '[{"s3":"http://127.0.0.1:1"},{"route53":"http://127.0.0.1:2","sts":"http://127.0.0.1:3"}]',
    "aws:assumeRole": '{"roleArn":"arn:aws:iam::222222222222:role/dns","duration":"1h30m","tags":{"team":"dns"}}',
  });
  expect((await inputsOf({})).__aws).toEqual({
    region: "us-gov-west-1",
    endpoint: "http://127.0.0.1:2",
    stsEndpoint: "http://127.0.0.1:3",
    roles: [{ roleArn: "arn:aws:iam::222222222222:role/dns", durationSeconds: 5400, tags: { team: "dns" } }],
  });
});

const lost = () => pulumi.output(undefined);
const faultOf = async (args) => (await recordInputs("record", { ...ARGS, ...args }, {}).__context).accountFault;

test.each([
  ["zone", () => ({ zone: lost() })],
  ["zone.id", () => ({ zone: { id: lost() } })],
  ["zone.aws.profile", () => ({ zone: { name: "example.com", aws: { profile: lost() } } })],
  ["aws", () => ({ aws: Promise.resolve(undefined) })],
  ["aws.assumeRole", () => ({ aws: { assumeRole: lost() } })],
])("an Output of undefined as `%s` does not mean the default zone or account", async (path, args) => {
  expect(await faultOf(args())).toContain(`\`${path}\` turned out to be undefined`);
});

test("a zone or an account that is plainly left out is no fault", async () => {
  for (const zone of [undefined, pulumi.output("Z1"), pulumi.output({ name: "example.com" })])
    expect(await faultOf({ zone, aws: { profile: undefined } })).toBeUndefined();
});
