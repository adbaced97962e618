import { expect, test } from "vitest";
import { service } from "../kubernetes/manifests";
import { createStack, emulate, failed, succeeded } from "../support";
import { code } from "./kubernetes-programs";

const KUBECONFIG = "clusters: []\nusers: [{ name: ci, user: { token: PLAIN-TOKEN } }]";
const RECORD = `new DnsRecord("www", { name: "www.example.com", targets: ["192.0.2.1"] });`;
const COMPONENT = `new KubernetesDns("edge", { zones: ["example.com"], objects: [${code(service("web", { hostname: "web.example.com" }))}] });`;

test("a credential that the configuration holds in the clear stops the run before it enters state", async () => {
  const stack = createStack(await emulate());
  for (const program of [RECORD, COMPONENT]) {
    const { output } = failed(await stack.up({ program, config: { "kubernetes:kubeconfig": KUBECONFIG } }));
    expect(output).toContain("credentials in the clear: kubernetes:kubeconfig.");
    expect(output + JSON.stringify(await stack.state())).not.toContain("PLAIN-TOKEN");
  }
  succeeded(await stack.run(["config", "set", "--secret", "kubernetes:kubeconfig", KUBECONFIG]));
  succeeded(await stack.up());
});
