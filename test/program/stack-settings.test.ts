// From the stack's configuration, through what a record registers, to the provider's check.
import * as pulumi from "@pulumi/pulumi";
import { afterEach, expect, test, vi } from "vitest";
import { StackAccounts } from "../../provider/lifecycle/stack-accounts";
import { recordInputs } from "../../provider/program/record/inputs";
import { holdsCredential } from "../../provider/program/sdk/default-providers";
import { peek } from "../../provider/program/sdk/internals";

afterEach(() => void vi.unstubAllEnvs());

/** The context that reaches `check`, and the provider's warnings. An old CLI hands `configure` nothing. */
async function checked(config, args, cli: "old" | "current") {
  const newResource = ({ inputs }) => ({ id: "id", state: inputs });
  await pulumi.runtime.setMocks({ newResource, call: () => ({}) }, "project", "stack", true);
  pulumi.runtime.setAllConfig(
    config,
    Object.keys(config).filter((key) => key !== "aws:profile"),
  );
  const { value: inputs } = await peek(recordInputs("record", { name: "www.example.com", ...args }, {}));
  expect(JSON.stringify(inputs)).not.toContain("VALUE");

  const warnings: string[] = [];
  const provider = new StackAccounts((line) => warnings.push(line)).serve({ check: async (_, news) => news });
  await provider.configure({ config: new Map(cli === "old" ? [] : Object.entries(config)) });
  await provider.check({}, inputs);
  const { __context: context } = await provider.check({}, inputs);
  expect(context).not.toHaveProperty("stackKeys");
  return { fault: context.accountFault, warnings };
}

const FINE = { fault: undefined, warnings: [] };
const [PROFILE, ROLE] = [{ aws: { profile: "dns" } }, { aws: { assumeRole: { roleArn: "x" } } }];

test.each([
  ["secretKey", "VALUE", {}, true],
  ["secretKey", "VALUE", { aws: { region: "eu-west-1" } }, true],
  ["secretKey", "VALUE", PROFILE, false],
  ["accessKey", "VALUE-OF-THE-VARIABLE", {}, false],
  ["assumeRoleWithWebIdentity", '{"webIdentityToken":"VALUE"}', {}, true],
  ["sharedCredentialsFiles", '["VALUE"]', PROFILE, true],
  ["sharedCredentialsFiles", '["VALUE"]', ROLE, false],
  ["useFipsEndpoint", "false", {}, false],
])("aws:%s = %s with %j is refused on an old CLI: %s", async (key, value, args, refused) => {
  vi.stubEnv("AWS_ACCESS_KEY_ID", "VALUE-OF-THE-VARIABLE");
  const config = { [`aws:${key}`]: value };
  expect(await checked(config, args, "current")).toEqual(FINE);
  const fault = refused ? expect.stringContaining(`aws:${key}, which Pulumi did not hand`) : undefined;
  expect(await checked(config, args, "old")).toEqual({ ...FINE, fault });
});

test("a setting that leaves the account as it is gets one warning on an old CLI", async () => {
  const warnings = [expect.stringMatching(/aws:httpsProxy.*set HTTPS_PROXY/)];
  expect(await checked({ "aws:httpsProxy": "http://VALUE" }, {}, "old")).toEqual({ ...FINE, warnings });
});

test("a stack with both a profile and keys must say which it means", async () => {
  const config = { "aws:profile": "work", "aws:accessKey": "VALUE" };
  expect((await checked(config, {}, "current")).fault).toContain("both aws:profile and aws:accessKey");
  expect(await checked(config, PROFILE, "current")).toEqual(FINE);
});

const kubeconfig = (user) => `clusters: []\nusers:\n- name: admin\n  user:\n    ${user}\n`;
const asJson = JSON.stringify({ clusters: [], users: [{ user: { token: "abc" } }] });

test.each([
  ["aws:secretKey", "abc", true],
  ["aws:accessKey", "AKIA", false],
  ["aws:assumeRoleWithWebIdentity", '{"webIdentityToken":"abc"}', true],
  ["aws:assumeRoleWithWebIdentity", '{"webIdentityTokenFile":"token"}', false],
  ["aws:httpsProxy", "http://ci:abc@proxy.example:3128", true],
  ["aws:httpsProxy", "http://proxy.example:3128", false],
  ["kubernetes:kubeconfig", kubeconfig("token: abc"), true],
  ["kubernetes:kubeconfig", kubeconfig("client-key-data: LS0t"), true],
  ["kubernetes:kubeconfig", kubeconfig("tokenFile: /token"), false],
  ["kubernetes:kubeconfig", kubeconfig("exec: { command: aws, args: [eks, get-token] }"), false],
  ["kubernetes:kubeconfig", "/home/ci/.kube/config", false],
  ["project:cluster", asJson, true],
  ["project:clusters", JSON.stringify({ blue: asJson, green: kubeconfig("token: abc") }), true],
])("%s = %j holds a credential: %s", (key, value, holds) => expect(holdsCredential(key, value)).toBe(holds));
