import { expect, test } from "vitest";
import { ENGINE_UNKNOWN } from "../../provider/dns/unknown";
import { createDeploymentProvider } from "../../provider/watch/deployment-provider";

const scope = (id: string, urn = "edge/") => ({ zone: { id }, __context: { urn } });
const DEPLOYED = { version: 1, arguments: "a", cluster: { uid: "u", server: "s" }, scopes: [scope("Z1")] };
const deploying = (more: object) => ({ __deployment: { ...DEPLOYED, ...more } });

test.each([
  ["the same", deploying({}), "same"],
  ["no deployment", { __deployment: {} }, "same"],
  ["the same cluster at another address", deploying({ cluster: { uid: "u", server: "t" } }), "same"],
  ["the same cluster, with no right to read its id", deploying({ cluster: { server: "s" } }), "same"],
  ["another cluster", deploying({ cluster: { uid: "v", server: "s" } }), "update"],
  ["other arguments", deploying({ arguments: "b" }), "update"],
  ["one more zone", deploying({ scopes: [scope("Z1"), scope("Z2")] }), "update"],
  ["what a preview does not know", { __deployment: ENGINE_UNKNOWN }, "update"],
  ["another zone", deploying({ scopes: [scope("Z2")] }), "replace"],
  ["another name", deploying({ scopes: [scope("Z1", "front/")] }), "replace"],
  ["a host to remove", { ...deploying({}), remove: ["a.example.com/public"] }, "replace"],
])("the step for %s", async (_, news, step) => {
  const [provider, olds] = [createDeploymentProvider({}, {}), deploying({})];
  const { changes, replaces } = await provider.diff("id", olds, (await provider.check(olds, news)).inputs);
  expect(replaces.length > 0 ? "replace" : changes ? "update" : "same").toBe(step);
});

test("the state of a later version is refused", async () => {
  const checking = createDeploymentProvider({}, {}).check(deploying({ version: 2 }), deploying({}));
  await expect(checking).rejects.toThrow("Upgrade pulumi-kube-route53");
});
