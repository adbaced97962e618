// What a component keeps, given what it remembers. The engine tests show that a kept child stays.
import * as pulumi from "@pulumi/pulumi";
import { afterEach, expect, test, vi } from "vitest";
import { KubernetesDns } from "../../provider";
import { ClusterClient } from "../../provider/kubernetes/discovery/client";
import * as claims from "../../provider/resources/component/claimed";
import * as memories from "../../provider/resources/component/memory";
import { ingress, lb, LB1 } from "../kubernetes/manifests";
import { kubeconfigFor } from "../support/api-server";
import { mockRun } from "./kubernetes-mocks";

afterEach(() => void vi.unstubAllEnvs());

const zone = { id: "Z1", name: "example.com", private: false };
const fqdn = (host: string) => `${host}.example.com`;
const childOf = (host: string) => `${fqdn(host)}/public`;
const web = (host: string, address = "192.0.2.1", path = `shop/${host}`) => ingress(path, [fqdn(host)], lb(address));
const remembered = (host: string, fields = {}) => ({ child: childOf(host), hostname: fqdn(host), zone, ...fields });
const claim = (host: string, set: object = { values: ["192.0.2.1"] }) => remembered(host, { sets: [set] });
const recorded = (records: object[], fields = {}) => ({
  kind: "recorded",
  hostnames: [],
  memory: { records, cluster: { uid: "prod", server: "a" }, ...fields },
});
const unrecorded = (...hosts: string[]) => ({ kind: "unrecorded", hostnames: hosts.map(fqdn) });
const unknown = () => pulumi.output(pulumi.unknown);

interface Case {
  past: object;
  /** What a search of the zones finds. */
  claimed?: object[];
  cluster?: object[];
  uid?: string;
  args?: (discover: object) => object;
  name?: string;
  preview?: boolean;
}

async function run({ past, claimed = [], cluster = [], uid = "prod", args, name = "edge", preview }: Case) {
  const { records, warnings } = await mockRun({ preview });
  vi.spyOn(memories, "pastOf").mockResolvedValue(past as memories.Past);
  const stored = vi.spyOn(memories, "memoryOutput").mockClear();
  const search = vi.spyOn(claims, "claimedChildren").mockClear();
  search.mockResolvedValue(claimed as claims.Claimed[]);
  vi.spyOn(ClusterClient.prototype, "get").mockImplementation(async (url) => {
    if (url.includes("kube-system")) return { metadata: { uid } };
    if (url.includes("/ingresses")) return { kind: "IngressList", items: cluster };
    return { kind: "APIGroupList", groups: [{ name: "networking.k8s.io", versions: [{ version: "v1" }] }] };
  });
  const discover = { kubeconfig: kubeconfigFor("https://127.0.0.1:1", "token"), kinds: ["Ingress"] };
  const dns = new KubernetesDns(name, { zones: [zone], discover, ...args?.(discover) });
  const children = Object.entries(await records(dns)).map(([child, inputs]) => [
    child.slice(name.length + 1).replace(".example.com/public", ""),
    inputs.__keep ? "kept" : String(inputs.targets),
  ]);
  const memory = stored.mock.calls[0]![0];
  return {
    children: Object.fromEntries(children),
    said: warnings.join("\n"),
    memory,
    searches: search.mock.calls.length,
  };
}

test.each<[string, object[], object[], boolean]>([
  ["serves a host at its live address", [web("a")], [], false],
  ["has a host of the same name at another address", [web("a", "192.0.2.2")], [], true],
  ["has none of the hosts", [web("c")], [], true],
  ["has none but those that the program passes", [web("c")], [web("a")], true],
])("after an upgrade, a cluster that %s", async (_, cluster, objects, isAnother) => {
  const claimed = [claim("a"), claim("b")];
  const { children, said } = await run({ past: unrecorded("a", "b"), claimed, cluster, args: () => ({ objects }) });
  expect([children.b, said.includes("another cluster")]).toEqual([isAnother ? "kept" : undefined, isAnother]);
});

test("an alias tells the cluster and the namespace too, even if an incomplete run came first", async () => {
  const claimed = [claim("a", { alias: { dnsName: LB1 } }), claim("b")];
  const first = await run({ past: unrecorded("a", "b"), claimed, args: () => ({ discover: unknown() }) });
  expect(first.children).toEqual({ a: "kept", b: "kept" });
  const thief = ingress("intruder/thief", [], lb("192.0.2.66"), { hostname: fqdn("a") });
  const past = { kind: "recorded", hostnames: [], memory: first.memory };
  const { children, memory } = await run({ past, claimed, cluster: [web("a", LB1), thief] });
  expect(children).toEqual({ a: LB1 });
  expect(memory).toMatchObject({ cluster: { uid: "prod" }, records: [{ namespace: "shop" }] });
});

test.each([true, false])("after an upgrade, hosts with no claim to be found count (preview: %s)", async (preview) => {
  const past = unrecorded("a", "b", "c");
  const { children, said } = await run({ past, cluster: [web("a")], args: () => ({ maxDeletes: 1 }), preview });
  expect(children).toEqual({ a: "192.0.2.1", b: "kept", c: "kept" });
  expect(said).toContain("2 of 3 hosts");
});

test("after an upgrade, a preview with unknown zones deletes nothing", async () => {
  const args = () => ({ zones: unknown() });
  const { children } = await run({ past: unrecorded("a", "b"), cluster: [web("a")], args, preview: true });
  expect(children).toEqual({ a: "kept", b: "kept" });
});

test("after an upgrade, no child is named after a host that may be a secret", async () => {
  const past = { ...unrecorded("a", "hidden"), hasSecrets: true };
  const args = () => ({ maxDeletes: 0 });
  const result = await run({ past, claimed: [claim("a")], cluster: [web("a")], args, preview: true });
  expect(JSON.stringify(result)).not.toContain("hidden");
});

test("a component that is replaced has no outputs, but still its children", async () => {
  const past = { kind: "new", hostnames: [] };
  const { children } = await run({ past, claimed: [claim("a"), claim("b")], cluster: [web("a", "192.0.2.2")] });
  expect(children).toEqual({ a: "192.0.2.2", b: "kept" });
});

test.each<[string, object, object]>([
  ["discovery is paused", recorded([remembered("a", { sources: ["Ingress shop/a"] })]), { paused: true }],
  ["the kubeconfig is missing after an upgrade", unrecorded("a"), { kubeconfig: pulumi.unknown }],
])("a host does not pass to another source while %s", async (_, past, query) => {
  const args = (discover) => ({ discover: { ...discover, ...query }, objects: [web("a", "192.0.2.9", "other/a")] });
  expect((await run({ past, claimed: [claim("a")], args })).children).toEqual({ a: "kept" });
});

test("a record that a targeted or failed run let go, but did not delete, is withheld with the others", async () => {
  const past = recorded([remembered("a"), remembered("b")]);
  const staging = { claimed: ["a", "b", "left"].map((host) => claim(host)), cluster: [web("a")], uid: "staging" };
  const first = await run({ past, ...staging });
  expect(first.children).toEqual({ a: "192.0.2.1", b: "kept", left: "kept" });
  // The zone is listed for that once, and not in a run that withholds nothing.
  const second = await run({ past: { ...past, memory: first.memory }, ...staging });
  expect([second.children, second.searches]).toEqual([first.children, 0]);
  expect((await run({ past, cluster: [web("a")] })).searches).toBe(0);
});

test.each<[string, string, boolean]>([
  ["edge", " other , edge ", true],
  ["edge, east", "edge, east", true],
  ["edge", "egde", false],
  ["edge", "true", false],
  ["edge", "edge-east", false],
])("%j with KUBE_ROUTE53_ALLOW_DELETES=%j", async (name, value, confirms) => {
  vi.stubEnv("KUBE_ROUTE53_ALLOW_DELETES", value);
  const past = recorded([remembered("a"), remembered("b")]);
  const { children, said } = await run({ past, cluster: [web("a")], uid: "staging", name });
  expect(["b" in children, said.includes("does not name this component")]).toEqual([!confirms, !confirms]);
});

test("a search that finds no claim for any of the last run's hosts has not told the children", async () => {
  const past = unrecorded("a") as memories.Past;
  expect(await memories.recall(past, async () => [], true)).toBeUndefined();
});
