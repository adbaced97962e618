import { expect, test } from "vitest";
import { WILL_REFUSE } from "../../provider/lifecycle/phrases";
import { ingress, lb, service } from "../kubernetes/manifests";
import { createStack, emulate, failed, markerNames, succeeded } from "../support";
import { checkedLines, probes } from "../support/health-checks";
import { code } from "./kubernetes-programs";

test("a record's check survives a lost reply, a kill and a deletion by hand, and shows no secret", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  const program = (address) => `new DnsRecord("www", {
    name: "www.example.com",
    targets: [new Upstream("lb", { value: "${address}" }).value],
    routing: { setIdentifier: "east", failover: "PRIMARY" },
    healthCheck: { path: pulumi.secret("/hunter2") },
  });`;
  const expectLive = (address) =>
    expect([checkedLines(emulator, "example.com"), probes(emulator)]).toEqual([
      [`www.example.com A ${address} [id=east failover=PRIMARY check=${address}]`],
      [address],
    ]);

  emulator.addFault({ kind: "lost-reply", action: "CreateHealthCheck" });
  succeeded(await stack.up({ program: program("1.2.3.1") }));
  expectLive("1.2.3.1");
  expect(JSON.stringify(await stack.state())).not.toContain("hunter2");

  const killed = stack.up({ program: program("1.2.3.2") });
  const unsubscribe = emulator.onCommit(() => killed.kill());
  failed(await killed);
  unsubscribe();
  expect(probes(emulator)).toEqual(["1.2.3.1", "1.2.3.2"]);
  succeeded(await stack.run(["cancel", "--yes"]));
  succeeded(await stack.up());
  expectLive("1.2.3.2");

  emulator.deleteHealthCheck(emulator.healthChecks()[0].Id);
  succeeded(await stack.up());
  expectLive("1.2.3.2");

  succeeded(await stack.destroy());
  expect(emulator.healthChecks()).toEqual([]);
});

test("a component's hosts share a check across zones, and one that cannot be probed fails alone", async () => {
  const emulator = await emulate({ zones: [{ name: "example.com" }, { name: "example.org" }] });
  const stack = createStack(emulator);
  const program = (com, org, weight = 1) => {
    const objects = [
      ingress("com", ["a.example.com", "b.example.com"], lb(com)),
      ingress("org", ["a.example.org"], lb(...org)),
      service("inside", { hostname: "inside.example.com" }, lb("10.0.0.1")),
    ];
    return `new KubernetesDns("edge", {
      zones: ["example.com", "example.org"],
      objects: ${code(objects)},
      routing: { setIdentifier: "east", weight: ${weight} },
      healthCheck: {},
    });`;
  };
  const lines = () => ["example.com", "example.org"].flatMap((zone) => checkedLines(emulator, zone));
  const line = (name, address, weight = 1) => `${name} A ${address} [id=east weight=${weight} check=${address}]`;
  const [OLD, NEW] = ["1.2.3.1", "1.2.3.2"];

  const { output } = succeeded(await stack.up({ program: program(OLD, [OLD]) }));
  expect(output).toMatch(/inside\.example\.com.*cannot reach this target/);
  expect(lines()).toEqual(["a.example.com", "b.example.com", "a.example.org"].map((name) => line(name, OLD)));
  expect(probes(emulator)).toEqual([OLD]);
  succeeded(await stack.preview({ flags: ["--refresh", "--expect-no-changes"] }));

  // The other zone's host is pending, and is all that names the old check.
  succeeded(await stack.up({ program: program(NEW, [], 0) }));
  expect(lines()).toEqual([
    line("a.example.com", NEW, 0),
    line("b.example.com", NEW, 0),
    line("a.example.org", OLD, 0),
  ]);

  succeeded(await stack.destroy());
  expect([lines(), emulator.healthChecks()]).toEqual([[], []]);
});

test("the preview refuses what cannot be probed, and an equal record with no check as `up` would", async () => {
  const emulator = await emulate({
    zones: [{ name: "example.com", records: ["www.example.com A 1.2.3.1 [id=a weight=1]"] }],
  });
  const stack = createStack(emulator);
  const record = (address) => `new DnsRecord("www", {
    name: "www.example.com", targets: ["${address}"], routing: { setIdentifier: "a", weight: 1 }, healthCheck: {},
  });`;
  expect(failed(await stack.preview({ program: record("10.0.0.1") })).output).toContain("cannot reach this target");
  expect(succeeded(await stack.preview({ program: record("1.2.3.1") })).output).toContain(WILL_REFUSE);
  const federation = `new FederatedDns("web", {
    zone: "example.com", domain: "example.com", service: "web", namespace: "shop", federation: "prod", clusters: [],
    healthCheck: { path: pulumi.secret("hunter2") },
  });`;
  const { output } = failed(await stack.preview({ program: federation }));
  expect([output.includes("healthCheck.path"), output.includes("hunter2")], output).toEqual([true, false]);
});

test("the stacks of a federation of addresses gain health checks with no gap", async () => {
  const emulator = await emulate();
  const stacks = [createStack(emulator, { name: "a" }), createStack(emulator, { name: "b" })];
  const deploy = async (index, more, address = `1.2.3.${index + 1}`) => {
    const program = `new FederatedDns("web", {
      zone: "example.com", domain: "example.com", service: "web", namespace: "shop", federation: "prod", ${more}
      clusters: [{ name: pulumi.getStack(), region: "east", availabilityZone: pulumi.getStack(), targets: ["${address}"] }],
    });`;
    return succeeded(await stacks[index].up({ program }));
  };
  const global = () => checkedLines(emulator, "example.com").filter((line) => line.includes("svc.example.com A"));
  await Promise.all([deploy(0, ""), deploy(1, "")]);
  const answers = new Set();
  const unsubscribe = emulator.onCommit(() => answers.add(global().join("; ")));
  const union = global().join();

  const checked = "healthCheck: { port: 80 },";
  await deploy(0, checked);
  await deploy(1, checked);
  const weighted = ["a", "b"].map(
    (id, index) =>
      `web.shop.prod.svc.example.com A 1.2.3.${index + 1} [ttl=180 id=${id} weight=1 check=1.2.3.${index + 1}]`,
  );
  expect([global(), probes(emulator)]).toEqual([weighted, ["1.2.3.1", "1.2.3.2"]]);

  const { output } = await deploy(1, checked, "10.0.0.2");
  expect(output).toContain('The cluster "b" stays as it is. Route 53 probes from the internet');
  expect([...answers]).toEqual([union, weighted.join("; ")]);

  unsubscribe();
  (await Promise.all(stacks.map((stack) => stack.destroy()))).forEach(succeeded);
  expect([emulator.healthChecks(), markerNames(emulator, "example.com")]).toEqual([[], []]);
});
