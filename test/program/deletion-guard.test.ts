// What a component keeps, given what it remembers and what the zone's claims say. The engine tests show that a kept
// child stays, and that an heir gets its record.
import * as pulumi from "@pulumi/pulumi";
import { afterEach, describe, expect, test, vi } from "vitest";
import { DnsRecord, KubernetesDns } from "../../provider";
import { ClusterClient } from "../../provider/kubernetes/discovery/client";
import { resourceHash } from "../../provider/lifecycle/inputs";
import * as claims from "../../provider/program/component/claimed";
import * as memories from "../../provider/program/component/memory";
import * as origins from "../../provider/program/component/upstream";
import { ingress, lb, LB1, service } from "../kubernetes/manifests";
import { kubeconfigFor } from "../support/api-server";
import { mockRun } from "./kubernetes-mocks";

afterEach(() => void vi.unstubAllEnvs());

const zone = { id: "Z1", name: "example.com", private: false };
const fqdn = (host: string) => `${host}.example.com`;
const childOf = (host: string) => `${fqdn(host)}/public`;
const web = (host: string, address: string | null = "192.0.2.1", path = `shop/${host.replace("*", "any")}`) =>
  ingress(path, [fqdn(host)], address && lb(address));
const remembered = (host: string, fields = {}) => ({ child: childOf(host), hostname: fqdn(host), zone, ...fields });
const recorded = (hosts: (string | object)[]) => ({
  kind: "recorded",
  memory: {
    records: hosts.map((host) => (typeof host === "string" ? remembered(host, { namespace: "shop" }) : host)),
    cluster: { uid: "prod", server: "a" },
  },
});
const [UNRECORDED, NEW] = [{ kind: "unrecorded" }, { kind: "new" }];
const unknown = () => pulumi.output(pulumi.unknown);

const TYPE = "pulumi-nodejs:dynamic/route53:Record";
const childUrn = (component: string, host: string) =>
  `urn:pulumi:stack::project::kube-route53:index:KubernetesDns$${TYPE}::${component}/${childOf(host)}`;
function claim(host: string, urn = childUrn("edge", host), set: object = { values: ["192.0.2.1"] }) {
  return {
    hostname: fqdn(host),
    zone,
    claim: { resource: resourceHash(urn), token: "t", family: "A", sets: [{ type: "A", ...set }] },
  };
}
const claimsOf = (component: string, ...hosts: string[]) => hosts.map((host) => claim(host, childUrn(component, host)));

interface Case {
  past: object;
  /** What a search of the zones finds. */
  claimed?: object[];
  cluster?: object[];
  uid?: string;
  managed?: boolean;
  args?: (discover: object) => object;
  /** Makes the program's other resources. A component among them is new. */
  beside?: () => unknown;
  name?: string;
  preview?: boolean;
}

async function run({ past, claimed = [], cluster = [], uid = "prod", args, name = "edge", ...more }: Case) {
  const { records, warnings } = await mockRun({ preview: more.preview });
  vi.spyOn(memories, "pastOf").mockImplementation(async (_, asked) => (asked === name ? past : NEW) as memories.Past);
  vi.spyOn(origins, "isManagedOrigin").mockResolvedValue(more.managed ?? false);
  const stored = vi.spyOn(memories, "memoryOutput").mockClear();
  const search = vi.spyOn(claims, "claimsIn").mockClear();
  search.mockResolvedValue(claimed as never);
  vi.spyOn(ClusterClient.prototype, "get").mockImplementation(async (url) => {
    if (url.includes("kube-system")) return { metadata: { uid } };
    if (url.includes("/ingresses")) return { kind: "IngressList", items: cluster };
    return { kind: "APIGroupList", groups: [{ name: "networking.k8s.io", versions: [{ version: "v1" }] }] };
  });
  const discover = { kubeconfig: kubeconfigFor("https://127.0.0.1:1", "token"), kinds: ["Ingress"] };
  const dns = new KubernetesDns(name, { zones: [zone], discover, ...args?.(discover) });
  more.beside?.();
  const children = Object.values(await records(dns)).map(({ name: host, __keep, __hold, targets }) => [
    (host.value ?? host).replace(".example.com", ""),
    __keep ? "kept" : __hold ? "heir" : String(targets),
  ]);
  const memory = stored.mock.calls.map(([one]) => one).find((one) => one?.deployment) ?? stored.mock.calls[0]![0];
  return {
    children: Object.fromEntries(children),
    said: warnings.join("\n"),
    memory,
    searches: search.mock.calls.filter(([, , hostnames]) => !hostnames).length,
  };
}

const [OLD, NEXT] = ["192.0.2.1", "192.0.2.2"];

describe("another cluster", () => {
  const reading = (cluster: object[], more = {}) =>
    run({ past: recorded(["a", "*.w"]), claimed: claimsOf("edge", "a", "*.w"), uid: "staging", cluster, ...more });
  const KEPT = { a: "kept", "*.w": "kept" };

  test.each<[string, object[], object]>([
    ["has other addresses", [web("a", NEXT), web("*.w", NEXT)], KEPT],
    ["has one other address", [web("a"), web("*.w", NEXT)], KEPT],
    ["has no address yet", [web("a", null), web("*.w")], KEPT],
    ["lacks a host", [web("a")], KEPT],
    ["has a host of its own", [web("a"), web("new", NEXT)], { ...KEPT, new: NEXT }],
    ["has one that would hide the wildcard", [web("a"), web("*.w", NEXT), web("x.w", NEXT)], KEPT],
    [
      "has a weighted set at a live name",
      [web("*.w"), ingress("shop/a", [fqdn("a")], lb(NEXT), { "set-identifier": "b", "aws-weight": "9" })],
      KEPT,
    ],
  ])("that %s moves nothing, and is not remembered", async (_, cluster, children) => {
    const result = await reading(cluster);
    expect(result).toMatchObject({ children, memory: { cluster: { uid: "prod" } } });
    expect(Object.keys(result.children).sort()).toEqual(Object.keys(children).sort());
    expect(result.said).toMatch(/another cluster.*KUBE_ROUTE53_ALLOW_DELETES=edge/);
  });

  test("that serves every record as it is becomes the component's own", async () => {
    const result = await reading([web("a"), web("*.w")]);
    expect(result).toMatchObject({
      children: { a: OLD, "*.w": OLD },
      said: "",
      memory: { cluster: { uid: "staging" } },
    });
  });

  test("does not hold up what the program passes", async () => {
    const { children } = await reading([web("*.w", NEXT)], { args: () => ({ objects: [web("a", NEXT)] }) });
    expect(children).toEqual({ a: NEXT, "*.w": "kept" });
  });

  test("that the stack has made moves addresses, and deletes nothing", async () => {
    const partly = await reading([web("a", NEXT)], { managed: true });
    expect(partly).toMatchObject({ children: { a: NEXT, "*.w": "kept" }, memory: { cluster: { uid: "prod" } } });
    const wholly = await reading([web("a", NEXT), web("*.w", NEXT)], { managed: true });
    expect(wholly).toMatchObject({ children: { a: NEXT }, said: "", memory: { cluster: { uid: "staging" } } });
  });

  test("moves nothing in an incomplete run either", async () => {
    const { children } = await reading([web("a", NEXT)], { args: () => ({ objects: unknown() }) });
    expect(children).toEqual(KEPT);
  });

  test("is followed with maxDeletes at 100%", async () => {
    const { children } = await reading([web("a", NEXT)], { args: () => ({ maxDeletes: "100%" }) });
    expect(children).toEqual({ a: NEXT });
  });

  test.each<[string, string, boolean]>([
    ["edge", " other , edge ", true],
    ["edge, east", "edge, east", true],
    ["edge", "egde", false],
    ["edge", "true", false],
    ["edge", "edge-east", false],
  ])("for %j with KUBE_ROUTE53_ALLOW_DELETES=%j", async (name, value, confirms) => {
    vi.stubEnv("KUBE_ROUTE53_ALLOW_DELETES", value);
    const { children, said } = await reading([web("a", NEXT)], { name });
    expect(children).toEqual(confirms ? { a: NEXT } : KEPT);
    expect(said.includes("does not name this component")).toBe(!confirms);
  });
});

describe.each([
  ["after an upgrade", UNRECORDED, "edge", "kept"],
  ["once it is replaced", NEW, "edge", "kept"],
  ["under a new name", NEW, "former", "heir"],
])("%s", (_, past, holder, stays) => {
  const claimed = claimsOf(holder, "a", "b");

  test.each<[string, object[], object[], object]>([
    ["serves every host as it is", [web("a"), web("b")], [], { a: OLD, b: OLD }],
    ["lacks a host", [web("a")], [], { a: stays, b: stays }],
    ["has a host at another address", [web("a", NEXT), web("b")], [], { a: stays, b: stays }],
    ["has none of the hosts", [web("c")], [], { a: stays, b: stays, c: OLD }],
    ["has none but those that the program passes", [web("c")], [web("a")], { a: OLD, b: stays, c: OLD }],
  ])("a cluster that %s", async (_, cluster, objects, expected) => {
    const { children, said, memory } = await run({ past, claimed, cluster, args: () => ({ objects }) });
    const isWithheld = Object.values(expected).includes(stays);
    expect([children, said.includes("withheld"), !memory!.cluster]).toEqual([expected, isWithheld, isWithheld]);
  });

  test("a preview tells withheld deletions from changes", async () => {
    const { said } = await run({ past, claimed, cluster: [web("a", NEXT)], preview: true });
    // The name of another component's record may have been a secret.
    const deleted = holder === "edge" ? "b.example.com" : "[secret]";
    expect(said).toContain(`- deletions in zone example.com (Z1): ${deleted} A`);
    expect(said).toContain("~ changes in zone example.com (Z1): a.example.com A");
  });

  test("maxDeletes counts what the claims tell", async () => {
    const args = () => ({ discover: undefined, objects: [], maxDeletes: 1 });
    const { children, said } = await run({ past, claimed, args });
    expect([children, said]).toEqual([{ a: stays, b: stays }, expect.stringContaining("2 of 2 hosts")]);
  });
});

test("a name that only a claim of another resource tells may be a secret, and is not shown", async () => {
  const { said, memory } = await run({ past: NEW, claimed: claimsOf("former", "hidden"), cluster: [web("a")] });
  expect(said).toContain("1 host not named here");
  expect(said + memory!.records.map(({ child }) => child)).not.toContain("hidden");
});

test("a new component leaves alone what the program's other resources hold", async () => {
  const claimed = [claim("plain", `urn:pulumi:stack::project::${TYPE}::plain`), ...claimsOf("other", "b")];
  const beside = () => [
    new DnsRecord("plain", { name: fqdn("plain"), zone, targets: [OLD] }),
    new KubernetesDns("other", { zones: [zone], objects: [web("b")] }),
  ];
  const { children, said } = await run({ past: NEW, claimed, cluster: [web("a")], beside });
  expect([children, said]).toEqual([{ a: OLD }, ""]);
});

test("an alias tells the cluster and the namespace too, even if an incomplete run came first", async () => {
  const claimed = [claim("a", undefined, { alias: { dnsName: LB1 } })];
  const first = await run({ past: UNRECORDED, claimed, args: () => ({ discover: unknown() }) });
  expect(first.children).toEqual({ a: "kept" });
  const thief = ingress("intruder/thief", [], lb("192.0.2.66"), { hostname: fqdn("a") });
  const past = { kind: "recorded", memory: first.memory };
  const { children, memory } = await run({ past, claimed, cluster: [web("a", LB1), thief] });
  expect(children).toEqual({ a: LB1 });
  expect(memory).toMatchObject({ cluster: { uid: "prod" }, records: [{ namespace: "shop" }] });
});

test.each<[string, object, object]>([
  ["discovery is paused", recorded([remembered("a", { sources: ["Ingress shop/a"] })]), { paused: true }],
  ["the kubeconfig is missing after an upgrade", UNRECORDED, { kubeconfig: pulumi.unknown }],
])("a host does not pass to another source while %s", async (_, past, query) => {
  const args = (discover) => ({ discover: { ...discover, ...query }, objects: [web("a", "192.0.2.9", "other/a")] });
  expect((await run({ past, claimed: [claim("a")], args })).children).toEqual({ a: "kept" });
});

test("a record that a targeted or failed run let go, but did not delete, is withheld with the others", async () => {
  const [past, claimed] = [recorded(["a", "b", "c", "d"]), claimsOf("edge", "a", "b", "c", "d", "left")];
  const { children } = await run({ past, claimed, cluster: [web("a")] });
  expect(children).toEqual({ a: OLD, b: "kept", c: "kept", d: "kept", left: "kept" });
  // Where nothing is withheld, a preview does not list the zone. An `up` does so once, for what a watcher has left.
  const cluster = ["a", "b"].map((host) => web(host));
  expect((await run({ past, cluster, preview: true })).searches).toBe(0);
  expect((await run({ past, cluster })).searches).toBe(1);
});

test("a host stays while a chart has an object that Pulumi gives only by its id, since it may have moved there", async () => {
  const args = () => ({ discover: undefined, objects: pulumi.output([web("a"), "shop/route"]) });
  const { children, said } = await run({ past: recorded(["a", "b"]), args });
  expect(children).toEqual({ a: OLD, b: "kept" });
  expect(said).toMatch(/only the ids of some objects.*withheld.*b.example.com/);
});

describe("a host that another resource of the run has", () => {
  const HOSTS = ["a", "b", "c", "d"];
  const record = (host: string, args: object = { targets: [NEXT] }) =>
    new DnsRecord(host, { name: fqdn(host), zone, ...args } as never);
  const other = (hosts: string[], args = {}) =>
    new KubernetesDns("other", { zones: [zone], objects: hosts.map((host) => web(host)), ...args });

  test.each<[string, () => unknown, boolean]>([
    ["a component", () => other(["b", "c", "d"]), false],
    ["records", () => ["b", "c", "d"].map((host) => record(host)), false],
    [
      "records of another type",
      () => ["b", "c", "d"].map((host) => record(host, { type: "TXT", values: ["x"] })),
      true,
    ],
    ["a component in another zone", () => other(["b", "c", "d"], { zones: [{ ...zone, id: "Z2" }] }), true],
    [
      "weighted sets of another component",
      () => other(["b", "c", "d"], { routing: { setIdentifier: "x", weight: 1 } }),
      true,
    ],
  ])("is no deletion, or is withheld, with %s", async (_, beside, withheld) => {
    const { children } = await run({ past: recorded(HOSTS), cluster: [web("a")], beside });
    expect(Object.keys(children)).toEqual(withheld ? HOSTS : ["a"]);
  });

  test("passes from a component that only keeps it, as its object is of a kind that is not read", async () => {
    const args = () => ({ kinds: ["Ingress"], objects: [service("shop/b", { hostname: fqdn("b") }, lb(OLD))] });
    const moved = { past: recorded(["a", "b"]), cluster: [web("a")], args };
    expect(Object.keys((await run(moved)).children)).toEqual(["a", "b"]);
    expect(Object.keys((await run({ ...moved, beside: () => other(["b"]) })).children)).toEqual(["a"]);
  });

  test.each<[string, object, () => unknown]>([
    ["a record", web("b"), () => record("b")],
    ["a component", web("b", NEXT), () => other(["b"])],
    [
      "a record of a type that a CNAME rules out",
      web("b", "lb.example.net"),
      () => record("b", { type: "TXT", values: ["x"] }),
    ],
  ])("is not for a discovered object to take from %s", async (_, newcomer, beside) => {
    const { children, said } = await run({ past: recorded(["a"]), cluster: [web("a"), newcomer], beside });
    expect([children, said]).toEqual([
      { a: OLD, b: "heir" },
      expect.stringContaining("Another resource of this stack has that name"),
    ]);
  });
});
