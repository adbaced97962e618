// A Helm v4 chart is made by the Kubernetes provider's process, so the program sees none of its steps.
import { describe, expect, test } from "vitest";
import { failed, succeeded, zoneLines } from "../support";
import { code } from "./kubernetes-programs";
import { chartFolder, lacksRealCluster, realService, realStack } from "./real-cluster";

const record = (id: string) => `new DnsRecord("${id}", { name: "${id}.example.com", targets: ["192.0.2.9"] });`;
const chart = (...objects: object[]) =>
  `const { resources } = new k8s.helm.v4.Chart("chart", { chart: ${code(chartFolder(objects))} });`;

describe.skipIf(lacksRealCluster)("in a chart", () => {
  test("an object that is made or changed, and never gets ready, holds back the deletions", async () => {
    const { emulator, stack } = await realStack({});
    const steady = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "m" } };
    const late = (port: number) => realService("late", { ports: [{ port }] }, { "pulumi.com/timeoutSeconds": "1" });
    succeeded(await stack.up({ program: chart(steady) + record("old") + record("www") }));
    for (const port of [80, 81]) {
      const run = await stack.up({
        program: chart(steady, late(port)) + record("www"),
        flags: ["--continue-on-error"],
      });
      expect(failed(run).output).toContain("because something has failed in this run");
      expect(zoneLines(emulator, "example.com")).toHaveLength(2);
    }
    succeeded(await stack.up({ program: chart(steady) + record("www") }));
    expect(zoneLines(emulator, "example.com")).toEqual(["www.example.com A 192.0.2.9"]);
  });

  test("an object of any kind is read, or keeps its host", async () => {
    const { emulator, cluster, stack } = await realStack({});
    const apiVersion = "acme.example/v1";
    await cluster.install({ apiVersion, kind: "Site" });
    const site = { apiVersion, kind: "Site", metadata: { name: "web" }, spec: { host: "web.example.com" } };
    const edge = (more: string) =>
      `${chart(site)} new KubernetesDns("edge", { zones: ["example.com"], objects: resources, ${more} });`;
    const kind = `{ apiVersion: "${apiVersion}", kind: "Site", hostnames: ({ spec }) => [spec.host], targets: () => ["192.0.2.1"] }`;
    succeeded(await stack.up({ program: edge(`customKinds: [${kind}], strict: true`) }));
    expect(zoneLines(emulator, "example.com")).toEqual(["web.example.com A 192.0.2.1"]);

    site.metadata.name = "successor";
    expect(succeeded(await stack.up({ program: edge("") })).output).toContain("successor (not read)");
    expect(zoneLines(emulator, "example.com")).toEqual(["web.example.com A 192.0.2.1"]);
  });
});
