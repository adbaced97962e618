import { expect, test } from "vitest";
import { lb, LB1, LB2, service } from "../kubernetes/manifests";
import { createStack, emulate, succeeded, zoneLines } from "../support";
import { aliasLines, code, example, resource } from "./kubernetes-programs";

test("it nests, repeats, orders, waits once, keeps secrets, and honours protect and retainOnDelete", async () => {
  const emulator = await emulate({ syncDelayMs: 1500 });
  const stack = createStack(emulator);
  const hosts = Array.from({ length: 20 }, (_, index) => `h${index}.example.com`);
  const one = (name: string) => code([service(name, { hostname: `${name}.example.com` })]);
  const program = `
    const zones = ["example.com"];
    const before = new DnsRecord("before", { name: "before.example.com", targets: ["192.0.2.1"] });
    const parent = new pulumi.ComponentResource("test:index:Platform", "platform");
    const services = [{ source: ${resource(service("many", {}))}, hostnames: ${code(hosts)} }];
    const many = new KubernetesDns("many", { zones, services, waitForSync: true }, { parent, dependsOn: before });
    new DnsRecord("after", { name: "after.example.com", targets: ["192.0.2.1"] }, { dependsOn: parent });

    new KubernetesDns("kept", { zones, services: ${one("kept")} }, { parent, retainOnDelete: true });
    new KubernetesDns("safe", { zones, services: ${one("safe")} }, { protect: true });

    const status = before.status.apply(() => ({ loadBalancer: { ingress: [{ ip: "198.51.100.77" }] } }));
    const annotations = { "external-dns.kubernetes.io/hostname": pulumi.secret("hush.example.com, hush.example.org") };
    const hidden = new KubernetesDns("hidden", { zones, services: [{ metadata: { annotations }, status: pulumi.secret(status) }] });
    Object.assign(exports, { hostnames: hidden.hostnames, skipped: hidden.skipped });`;

  const times = new Map<string, number>();
  emulator.onCommit(() => {
    for (const line of zoneLines(emulator, "example.com")) {
      const name = line.split(" ")[0];
      times.set(name, times.get(name) ?? Date.now());
    }
  });
  const { output } = succeeded(await stack.up({ program }));
  expect(times.size).toBe(hosts.length + 5);
  const hostTimes = hosts.map((host) => times.get(host)!);
  expect(times.get("before.example.com")).toBeLessThan(Math.min(...hostTimes));
  expect(times.get("after.example.com")).toBeGreaterThanOrEqual(Math.max(...hostTimes) + 1400);
  const actions = emulator.requests.map(({ action }) => action);
  const batchesAfterFirstPoll = emulator.requests
    .slice(actions.indexOf("GetChange"))
    .filter(({ action }) => action === "ChangeResourceRecordSets");
  expect(actions).toContain("GetChange");
  expect(JSON.stringify(batchesAfterFirstPoll)).not.toMatch(/h\d+\.example/);

  const state = await stack.state();
  expect(output + JSON.stringify(state)).not.toMatch(/hush|198\.51\.100\.77/);
  const hidden = state.deployment.resources.find(({ urn }) => urn.includes("::hidden/secret="));
  expect(hidden.dependencies).toEqual([expect.stringMatching(/::before$/)]);

  succeeded(await stack.destroy({ flags: ["--exclude-protected"] }));
  expect(zoneLines(emulator, "example.com")).toEqual([
    "kept.example.com A 192.0.2.10",
    "safe.example.com A 192.0.2.10",
  ]);
});

test("the split-horizon and two-clusters examples", async () => {
  const emulator = await emulate({
    zones: [{ name: "example.com" }, { name: "example.com", private: true }, { name: "example.org" }],
  });
  const statuses = {
    "shop-internal": lb("10.0.0.1"),
    "admin-internal": lb("10.0.0.2"),
    "shop-internet-facing": lb(LB1),
    "api-blue": lb(LB1),
    "api-green": lb(LB2),
  };
  const giveAddresses = `pulumi.runtime.registerStackTransformation(({ name, type, props, opts }) => {
    if (type !== "kubernetes:core/v1:Service") return undefined;
    const annotations = { ...props.metadata.annotations, "stand-in/status": JSON.stringify(${code(statuses)}[name]) };
    return { props: { ...props, metadata: { annotations } }, opts };
  });`;
  const config = { "test:domain": "example.com", "test:weights": { blue: 90, green: 10 } };
  const otherDomain = 'pulumi.runtime.setConfig("test:domain", "example.org");';
  const program = [giveAddresses, example("split-horizon"), otherDomain, example("two-clusters")].join("\n");
  succeeded(await createStack(emulator).up({ config, program }));
  expect(zoneLines(emulator, "ZTEST1")).toEqual(aliasLines("shop.example.com", LB1));
  expect(zoneLines(emulator, "ZTEST2")).toEqual(["admin.example.com A 10.0.0.2", "shop.example.com A 10.0.0.1"]);
  expect(zoneLines(emulator, "example.org")).toEqual(
    [
      ...aliasLines("api.example.org", LB1, " [id=blue weight=90]"),
      ...aliasLines("api.example.org", LB2, " [id=green weight=10]"),
    ].sort(),
  );
});
