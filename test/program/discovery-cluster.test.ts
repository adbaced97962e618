import * as pulumi from "@pulumi/pulumi";
import { afterEach, expect, test } from "vitest";
import { checkDiscovery } from "../../provider/program/kubernetes-dns/connection";
import { accountContext, stackConnection } from "../../provider/program/record/stack-account";
import { mockRun } from "./kubernetes-mocks";

afterEach(() => pulumi.runtime.setAllConfig({}));

const OFF = (...names: string[]) => ({ "pulumi:disable-default-providers": JSON.stringify(names) });

async function check(discover, config = {}, dependency = (_provider) => undefined) {
  await mockRun();
  pulumi.runtime.setAllConfig(config);
  const dependsOn = dependency(new pulumi.ProviderResource("kubernetes", "prod"));
  const checked = await checkDiscovery(discover, new pulumi.ComponentResource("test:index:Dns", "edge"), dependsOn);
  await pulumi.runtime.waitForRPCs();
  return { faults: [], ...checked };
}

const release = (opts) => new pulumi.CustomResource("kubernetes:helm.sh/v3:Release", "web", {}, opts);
const app = (provider) => new pulumi.ComponentResource("test:index:App", "app", {}, { providers: [provider] });
const holding = (parent, make) => (make({ parent }), parent);
const bucket = (opts) => new pulumi.CustomResource("aws:s3:Bucket", "logs", {}, opts);

test.each([
  ["a resource of a provider", {}, {}, (provider) => release({ provider }), true],
  ["the provider itself", {}, {}, (provider) => [provider], true],
  ["a component with such a resource", {}, {}, (provider) => holding(app(provider), release), true],
  ["a component with other resources", {}, {}, (provider) => holding(app(provider), bucket), false],
  ["a resource of the default provider", {}, {}, () => release({}), false],
  ["one, beside a context", { context: "prod" }, {}, (provider) => release({ provider }), false],
  ["one, beside the stack's", {}, { "kubernetes:context": "prod" }, (provider) => release({ provider }), false],
])("dependsOn %s", async (_, discover, config, dependency, refused) => {
  const { faults, query } = await check(discover, config, dependency);
  expect(faults.map(({ reason }) => /`dependsOn`.*`providers`/.test(reason))).toEqual(refused ? [true] : []);
  expect(query === undefined).toBe(refused);
});

test.each([
  [{}, OFF("*"), true],
  [{}, { ...OFF("aws", " kubernetes"), "kubernetes:kubeconfig": "config" }, true],
  [{}, OFF("aws"), false],
  [{}, { "pulumi:disable-default-providers": "" }, false],
  [{ context: "prod" }, OFF("*"), false],
  [{ kubeconfig: "config" }, OFF("*"), false],
])("discover: %j under %j is refused: %s", async (discover, config, refused) =>
  expect((await check(discover, config)).faults).toHaveLength(refused ? 1 : 0),
);

test("the origin is the input that gave the kubeconfig", async () => {
  const [kubeconfig, whole] = [pulumi.output("config"), pulumi.output({ kubeconfig: "config" })];
  expect((await check({ kubeconfig })).origin === kubeconfig).toBe(true);
  expect((await check(whole)).origin === whole).toBe(true);
  expect((await check({}, { "kubernetes:kubeconfig": "config" })).origin).toBeUndefined();
});

test.each([
  [undefined, OFF("aws"), true],
  [undefined, OFF("*"), true],
  [{ region: "eu-west-1" }, OFF("aws"), true],
  [{ profile: "dns" }, OFF("aws"), false],
  [{}, OFF("aws"), false],
  [undefined, OFF("kubernetes"), false],
])("aws: %j under %j is refused: %s", (aws, config, refused) => {
  pulumi.runtime.setAllConfig(config);
  expect(accountContext([aws, undefined], {}).accountFault !== undefined).toBe(refused);
});

function sessionSeconds(duration: unknown) {
  pulumi.runtime.setAllConfig({ "aws:assumeRole": JSON.stringify({ roleArn: "arn", duration }) });
  return stackConnection().connection.roles[0].durationSeconds;
}

test.each([
  ["900000ms", 900],
  ["1h30m", 5400],
  ["0.5h", 1800],
  ["900000000us", 900],
])("a role's duration of %s is %i seconds", (text, seconds) => expect(sessionSeconds(text)).toBe(seconds));

test.each(["1d", "an hour", 3600])("a role's duration of %j is refused", (text) =>
  expect(() => sessionSeconds(text)).toThrow(/`duration`.*1h30m/),
);
