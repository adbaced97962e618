// The real Kubernetes provider against a real API server, where each status arrives late.
import { describe, expect, test } from "vitest";
import { ENGINE_UNKNOWN } from "../../provider/dns/unknown";
import { lb, LB1, LB2 } from "../kubernetes/manifests";
import { createStack, failed, succeeded, UPSTREAM_FAILURE, zoneLines, type Stack } from "../support";
import { aliasLines, code, resource } from "./kubernetes-programs";
import {
  chartFolder,
  declared,
  gatewayWithRoute,
  lacksRealCluster,
  realIngress,
  realService,
  realStack,
  yamlFile,
} from "./real-cluster";

const NOT_KNOWN = "not known";

/** What a preview would write: the first label of each record that it creates or updates, with its targets. */
async function previewed(stack: Stack, program?: string) {
  const { steps = [], diagnostics = [] } = await stack.previewJson({ program });
  const writes = steps.filter(({ op, urn }) => op !== "same" && urn.includes("route53:Record::"));
  const shown = (targets) => (code(targets ?? null).includes(ENGINE_UNKNOWN) ? NOT_KNOWN : targets);
  const entries = writes.map(({ op, urn, newState }) => [
    /::\w+\/([^.]+)/.exec(urn)![1],
    shown(newState?.inputs.targets) ?? op,
  ]);
  const warnings = diagnostics.filter(({ severity }) => severity === "warning").map(({ message }) => message);
  return { records: Object.fromEntries(entries), warnings };
}

const notKnown = (...labels: string[]) => Object.fromEntries(labels.map((label) => [label, NOT_KNOWN]));

describe.skipIf(lacksRealCluster)("with the real provider", () => {
  test("every way to declare an object, from the first preview to destroy", async () => {
    const labels = ["web", "gateway", "file", "filed", "chart", "charted", "older", "newer", "released"];
    const addresses = Object.fromEntries(labels.map((label, index) => [label, `192.0.2.${index + 1}`]));
    const { emulator, cluster, stack } = await realStack({ ...addresses, apps: LB1 });
    const [web, apps] = [realService("web"), realIngress("apps", "*.apps.example.com", "web")];
    const direct = [web, apps, ...gatewayWithRoute("gateway")];
    const file = yamlFile([realService("file"), ...gatewayWithRoute("filed")]);
    const chart = chartFolder([realService("chart"), ...gatewayWithRoute("charted")]);
    const program = (fails = false) => `
      const zones = ["example.com"];
      const opts = { dependsOn: [new Upstream("network", { value: 1, fails: ${fails} })] };
      const file = new k8s.yaml.ConfigFile("file", { file: ${code(file)} }, opts);
      const newer = new k8s.yaml.v2.ConfigFile("newer", { file: ${code(yamlFile(gatewayWithRoute("newer")))} }, opts);
      const chart = new k8s.helm.v4.Chart("chart", { chart: ${code(chart)} }, opts);
      const older = new k8s.helm.v3.Chart("older", { path: ${code(chartFolder(gatewayWithRoute("older")))} }, opts);
      const objects = [${direct.map((manifest) => declared(manifest, "opts"))}, ...[file, newer, chart, older].map((group) => group.resources)];
      new KubernetesDns("edge", { zones, objects, strict: true });

      const release = new k8s.helm.v3.Release("metrics", {
        chart: ${code(chartFolder([realService("released")]))}, namespace: "metrics", createNamespace: true,
      }, opts);
      new KubernetesDns("metrics", { zones, discover: { namespaces: ["metrics"] } }, { dependsOn: release });`;
    const expectZone = (wildcardTarget: string) =>
      expect(zoneLines(emulator, "example.com")).toEqual(
        [
          ...aliasLines("*.apps.example.com", wildcardTarget),
          ...labels.map((label) => `${label}.example.com A ${addresses[label]}`),
        ].sort(),
      );

    expect(await previewed(stack, program())).toEqual({
      records: notKnown("*", ...labels.filter((label) => label !== "released")),
      warnings: [expect.stringContaining("incomplete")],
    });
    succeeded(await stack.up());
    expectZone(LB1);
    expect(await previewed(stack)).toEqual({ records: {}, warnings: [] });

    // The cloud moves four load balancers. Discovery sees that at once; the provider, after a refresh.
    Object.assign(addresses, {
      web: "198.51.100.1",
      filed: "198.51.100.2",
      charted: "198.51.100.3",
      released: "198.51.100.4",
    });
    await cluster.setStatus(web, lb(addresses.web));
    await cluster.setStatus(apps, lb(LB2));
    await cluster.setStatus(realService("metrics/released"), lb(addresses.released));
    for (const name of ["filed", "charted"]) {
      await cluster.setStatus(gatewayWithRoute(name)[0], { addresses: [{ value: addresses[name] }] });
    }
    succeeded(await stack.refresh());
    const moved = ["web", "filed", "charted", "released"].map((label) => [label, [addresses[label]]]);
    expect(await previewed(stack)).toEqual({ records: { "*": [LB2], ...Object.fromEntries(moved) }, warnings: [] });
    succeeded(await stack.up());
    expectZone(LB2);

    const failing = await stack.up({ program: program(true), flags: ["--continue-on-error"] });
    expect(failed(failing).output).toContain(UPSTREAM_FAILURE);
    expectZone(LB2);

    succeeded(await stack.destroy());
    expect(
      emulator
        .recordSets("example.com")
        .map(({ Type }) => Type)
        .sort(),
    ).toEqual(["NS", "SOA"]);
    expect(await cluster.list("gateway.networking.k8s.io/v1", "Gateway")).toEqual([]);
  });

  test("a failure inside a chart, which another process makes, deletes no record", async () => {
    const { emulator, stack } = await realStack({});
    const record = (id: string) => `new DnsRecord("${id}", { name: "${id}.example.com", targets: ["192.0.2.9"] });`;
    const program = (key: string) => {
      const chart = chartFolder([
        { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "m" }, data: { [key]: "x" } },
      ]);
      return `const { resources } = new k8s.helm.v4.Chart("chart", { chart: ${code(chart)} });
        resources.apply((all) => pulumi.all(all.map(({ id }) => id)).apply(() => { ${record("inside")} }));`;
    };
    succeeded(await stack.up({ program: program("k") + record("old") }));
    failed(await stack.up({ program: program("not a key!"), flags: ["--continue-on-error"] }));
    expect(zoneLines(emulator, "example.com")).toHaveLength(2);
    succeeded(await stack.up({ program: program("k") }));
    expect(zoneLines(emulator, "example.com")).toEqual(["inside.example.com A 192.0.2.9"]);
  });

  test("a preview takes nothing that a dry run makes up, and the stand-in agrees", async () => {
    const addresses = { later: "192.0.2.1", steady: "192.0.2.2" };
    const { emulator, cluster, stack } = await realStack(addresses);
    // The provider's wait for a ClusterIP Service ends at any event, which may hold the object as it was before.
    const noWait = { "pulumi.com/skipAwait": "true" };
    const internal = (name: string) =>
      realService(name, { type: "ClusterIP" }, { "internal-hostname": `${name}.example.com`, ...noWait });
    const external = (name: string) => realService(name, { type: "ExternalName", externalName: "db.example.net" });
    const unchanging = [internal("inner"), realService("steady")];
    const before = [...unchanging, realService("later", { type: "ClusterIP" }, {}), external("moved")];
    const after = [...unchanging, realService("later"), internal("moved")];
    const component = (services: string[]) =>
      `new KubernetesDns("edge", { zones: ["example.com"], services: [${services}], strict: true });`;
    const program = (services) => component(services.map((manifest) => declared(manifest)));

    const first = { ...notKnown("inner", "steady"), moved: ["db.example.net"] };
    expect(await previewed(stack, program(before))).toEqual({ records: first, warnings: [] });
    succeeded(await stack.up());
    expect(await previewed(stack, program(after))).toEqual({ records: notKnown("later", "moved"), warnings: [] });
    succeeded(await stack.up());
    const clusterIp = async (name: string) => (await cluster.get(internal(name))).spec.clusterIP;
    const zone = [
      `inner.example.com A ${await clusterIp("inner")}`,
      "later.example.com A 192.0.2.1",
      `moved.example.com A ${await clusterIp("moved")}`,
      "steady.example.com A 192.0.2.2",
    ];
    expect(zoneLines(emulator, "example.com")).toEqual(zone);

    // After a refresh that finds an address gone, `up` waits for a new one.
    delete addresses.steady;
    await cluster.setStatus(realService("steady"), { loadBalancer: { ingress: null } });
    succeeded(await stack.refresh());
    expect(await previewed(stack)).toEqual({ records: notKnown("steady"), warnings: [] });
    addresses.steady = "192.0.2.3";
    succeeded(await stack.up());
    expect(zoneLines(emulator, "example.com")).toEqual(zone.with(-1, "steady.example.com A 192.0.2.3"));

    const standIn = createStack(emulator, { name: "stand-in" });
    const echoed = (services) =>
      component(services.map((manifest) => resource({ ...manifest, status: lb("192.0.2.1") })));
    succeeded(await stack.destroy());
    expect((await previewed(standIn, echoed(before))).records).toEqual(first);
    succeeded(await standIn.up({ program: echoed(before.slice(1)) }));
    expect((await previewed(standIn, echoed(after.slice(1)))).records).toEqual(notKnown("later", "moved"));
  });
});
