// Tenants of one cluster, internal addresses and released ones, through the engine and a real API server.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { ENGINE_UNKNOWN } from "../../provider/dns/unknown";
import { endpoints, httpProxy, ingress, lb, LB1, service } from "../kubernetes/manifests";
import { apiServerPrograms, createStack, emulate, startApiServer, succeeded, zoneLines } from "../support";
import type { ApiServer, Stack } from "../support";
import { forgetMemory, review } from "./component-programs";
import { code } from "./kubernetes-programs";

const bin = await apiServerPrograms();

const [IP, EVIL, INSIDE] = ["192.0.2.1", "192.0.2.66", "10.0.0.1"];
const host = (name: string) => `${name}.example.com`;
const line = (name: string, address = IP) => `${host(name)} A ${address}`;
const namespace = (name: string) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name } });
const web = (path: string, name: string, address = IP, annotations = {}) =>
  ingress(path, [host(name)], lb(address), annotations);
const named = (path: string, hostname: string, address = IP, annotations = {}) =>
  service(path, { hostname, ...annotations }, lb(address), { ports: [{ port: 80 }] });
const crd = (path: string, name: string, recordType: string, target: string) =>
  endpoints(path, { dnsName: host(name), recordType, targets: [target] });
const set = (id: string) => ({ "set-identifier": id, "aws-weight": "1" });
const ZONES = [
  { id: "ZPUBLIC", name: "example.com", private: false },
  { id: "ZPRIVATE", name: "example.com", private: true },
];

/** Makes the memory one that version 0.2 could have stored. */
async function forgetRules(stack: Stack) {
  const { stdout } = succeeded(await stack.run(["stack", "export", "--show-secrets"]));
  const earlier = stdout.replaceAll(/\\"published\\":(true|false),?/g, "").replaceAll(",}", "}");
  expect(earlier).not.toBe(stdout);
  const file = join(stack.folder, "state.json");
  writeFileSync(file, earlier);
  succeeded(await stack.run(["stack", "import", "--file", file]));
}

test("a passed Service gives each zone its own, and its record goes when its address is released", async () => {
  const emulator = await emulate({ zones: ZONES });
  const stack = createStack(emulator);
  const program = (spec: object) => {
    const source = (...addresses: string[]) => service("s", {}, lb(...addresses), spec);
    const services = [
      { source: source(IP, INSIDE), hostnames: [host("both")] },
      { source: source(INSIDE), hostnames: [host("inside")] },
      service("api", { hostname: host("api") }, lb(IP), spec),
    ];
    return `new KubernetesDns("edge", { zones: ${code(ZONES)}, services: ${code(services)} });`;
  };
  const zones = () => ZONES.map(({ id }) => zoneLines(emulator, id));
  succeeded(await stack.up({ program: program({}) }));
  expect(zones()).toEqual([
    [line("api"), line("both")],
    [line("api"), line("both", INSIDE), line("inside", INSIDE)],
  ]);
  expect((await review(stack)).steps).toEqual([]);
  succeeded(await stack.up({ program: program({ type: "ClusterIP" }) }));
  expect(zones()).toEqual([[], []]);
});

describe.skipIf(bin === undefined)("with a real API server", () => {
  let cluster: ApiServer;
  beforeAll(async () => {
    cluster = await startApiServer(bin!);
    await cluster.install(endpoints("e"), httpProxy("p", "", {}));
    await cluster.create(...["shop", "evil", "old", "other"].map(namespace));
  });
  const edge = (zones: object[], namespaces: string[], more = "") =>
    `exports.skipped = new KubernetesDns("edge", { zones: ${code(zones)}, discover: ${code({ kubeconfig: cluster.kubeconfig(), namespaces })}, ${more} }).skipped;`;

  test("one tenant takes nothing, floods nothing and stops nothing, and only evidence deletes", async () => {
    const emulator = await emulate({ zones: ZONES });
    const stack = createStack(emulator);
    const [gone, moved] = [web("shop/gone", "gone"), web("shop/moved", "moved")];
    const [typo, closed] = ["typo", "closed"].map((name) => named(`shop/${name}`, host(name)));
    await cluster.create(web("shop/web", "shop", IP, set("blue")), gone, moved, typo, closed);
    const more = 'kinds: ["Service", "Ingress", "DNSEndpoint"], maxDeletes: 2';
    succeeded(await stack.up({ program: edge([ZONES[0]], ["shop", "evil"], more) }));
    const before = zoneLines(emulator, "ZPUBLIC");
    expect(before).toHaveLength(5);

    const names = (count: number) => Array.from({ length: count }, (_, index) => host(`h${index}`)).join();
    const policy = (id: string) => ({
      "dns.gardener.cloud/routing-policy": `{"type":"weighted","setIdentifier":"${id}","parameters":{"weight":"1"}}`,
    });
    await cluster.create(
      web("evil/set", "shop", EVIL, set("green")),
      crd("evil/ns", "shop", "NS", "ns.example.net"),
      crd("evil/acme", "_acme-challenge.shop", "CNAME", "acme.example.net"),
      crd("evil/mx", "mail", "MX", "10 mail.example.net"),
      named("evil/many", names(5000)),
      named("evil/long", names(5), EVIL, { ttl: "x".repeat(250_000) }),
      named("evil/unknown", ENGINE_UNKNOWN),
      named("evil/id", host("id"), EVIL, set("x".repeat(200_000))),
      ...["\\ud800", "\\ud801"].map((id, index) => named(`evil/twin${index}`, host("twin"), EVIL, policy(id))),
      named("evil/check", host("check"), EVIL, { ...set("a"), "aws-health-check-id": "none" }),
      named("evil/zone", host("zone"), EVIL, { target: "x.example.net", "aws-target-hosted-zone": "ZNONE" }),
      httpProxy("shop/moved", host("moved"), lb(LB1)),
    );
    await Promise.all([
      cluster.remove(gone),
      cluster.remove(moved),
      cluster.patch(typo, named("shop/typo", `${host("typo")};${host("www")}`)),
      cluster.patch(closed, { spec: { type: "ClusterIP" } }),
    ]);
    const { output } = succeeded(await stack.up());
    const ours = zoneLines(emulator, "ZPUBLIC").filter((text) => !/^(check|zone)\./.test(text));
    expect(ours).toEqual(before.filter((text) => !/^(gone|closed)\./.test(text)));
    expect(output).toContain("The namespace shop holds this name");
    expect([output.length, JSON.stringify(await stack.state()).length].map((size) => size < 200_000)).toEqual([
      true,
      true,
    ]);
  });

  test("what earlier releases published stays and follows, while nothing new is let through", async () => {
    const emulator = await emulate({ zones: ZONES });
    const stack = createStack(emulator);
    const [inside, green] = [named("old/inside", host("inside"), INSIDE), web("other/web", "app", EVIL, set("green"))];
    await cluster.create(inside, green, web("old/web", "app", IP, set("blue")), crd("old/text", "text", "TXT", "x"));
    const asBefore = 'allowPrivateTargets: true, namespacesMayShare: true, recordTypes: ["TXT"]';
    succeeded(await stack.up({ program: edge(ZONES, ["old", "other"], asBefore) }));
    let expected = zoneLines(emulator, "ZPUBLIC");
    expect(expected).toHaveLength(4);

    await cluster.create(named("old/new", host("new"), INSIDE), crd("old/more", "more", "TXT", "x"));
    await forgetRules(stack);
    expect(succeeded(await stack.up({ program: edge(ZONES, ["old", "other"]) })).output).toContain("as it is live");
    expect(zoneLines(emulator, "ZPUBLIC")).toEqual(expected);
    expect(zoneLines(emulator, "ZPRIVATE")).toContain(line("new", INSIDE));

    await forgetMemory(stack);
    succeeded(await stack.up());
    await cluster.setStatus(inside, lb("10.0.0.2"));
    await cluster.setStatus(green, lb("192.0.2.7"));
    succeeded(await stack.up());
    expected = expected.map((text) => text.replace(INSIDE, "10.0.0.2").replace(EVIL, "192.0.2.7"));
    expect(zoneLines(emulator, "ZPUBLIC")).toEqual(expected);
  });
});
