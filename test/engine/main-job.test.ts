// The package's main job, on the real CLI, Kubernetes provider and API server. Only Route 53 is emulated.
import { join } from "node:path";
import { expect, test } from "vitest";
import { bin } from "../../package.json";
import { checkout, launch } from "../../scripts/toolchain";
import { marked } from "../cli/command";
import { LB1 } from "../kubernetes/manifests";
import { editZone, failed, markerNames, succeeded, UPSTREAM_FAILURE, zoneLines } from "../support";
import { aliasLines, code } from "./kubernetes-programs";
import { lacksRealCluster, realIngress, realService, realStack } from "./real-cluster";

const FOREIGN = "mail.example.com A 192.0.2.25";

/** Both objects take an annotation from an upstream resource, as they would a certificate's ARN. */
const program = (certificate: object) => `
  const certificate = new Upstream("certificate", ${code(certificate)});
  const secured = ({ metadata, spec }) =>
    ({ metadata: { ...metadata, annotations: { ...metadata.annotations, certificate: certificate.value } }, spec });
  const api = new k8s.core.v1.Service("api", secured(${code(realService("api"))}));
  const apps = new k8s.networking.v1.Ingress("apps", secured(${code(realIngress("apps", "*.apps.example.com", "api"))}));
  new KubernetesDns("edge", { zones: ["example.com"], services: [api], ingresses: [apps] });`;

test.skipIf(lacksRealCluster)("preview, review, deploy, survive a failing upstream, destroy", async () => {
  const { emulator, stack } = await realStack({ api: "192.0.2.10", apps: LB1 });
  editZone(emulator, "example.com", [FOREIGN]);
  async function review(source: string) {
    const { stdout: input } = succeeded(await stack.run(["preview", "--json", "--show-sames"], { program: source }));
    const command = [join(checkout, bin["kube-route53"]), "diff"];
    return succeeded(await launch(process.execPath, command, { cwd: stack.folder, env: stack.env, input })).stdout;
  }

  expect(marked(await review(program({ value: "first" })))).toEqual([
    expect.stringMatching(/^\+ \*\.apps\.example\.com /),
    expect.stringMatching(/^\+ api\.example\.com /),
  ]);
  expect(zoneLines(emulator, "example.com")).toEqual([FOREIGN]);

  succeeded(await stack.up());
  const zone = [...aliasLines("*.apps.example.com", LB1), "api.example.com A 192.0.2.10", FOREIGN];
  expect(zoneLines(emulator, "example.com")).toEqual(zone);

  const commits: unknown[] = [];
  const stopWatching = emulator.onCommit((commit) => commits.push(commit));
  const failing = { program: program({ value: "second", fails: true }), flags: ["--continue-on-error"] };
  expect(failed(await stack.up(failing)).output).toContain(UPSTREAM_FAILURE);
  expect(await review(program({ value: "first" }))).toContain("No DNS changes");
  succeeded(await stack.up({ program: program({ value: "second" }) }));
  expect(commits).toEqual([]);
  expect(zoneLines(emulator, "example.com")).toEqual(zone);
  stopWatching();

  succeeded(await stack.destroy());
  expect([...zoneLines(emulator, "example.com"), ...markerNames(emulator, "example.com")]).toEqual([FOREIGN]);
});
