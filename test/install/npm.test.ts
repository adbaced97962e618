import { readdirSync } from "node:fs";
import { expect, inject, test } from "vitest";
import { version } from "../../package.json";
import { failed, succeeded } from "../support";
import { createProject, LOAD_BALANCER, SDK, WILDCARD, WILDCARD_LINES } from "./support/project";
import { filesOf } from "./support/tarball";

const { tarball, gitUrl } = inject("release");

const MAIN_JOB = `import { KubernetesDns } from "pulumi-kube-route53";
  const at = (address) => ({ loadBalancer: { ingress: [address] } });
  const annotations = { "external-dns.alpha.kubernetes.io/hostname": "api.example.com" };
  new KubernetesDns("edge", {
    zones: ["example.com"],
    services: [{ kind: "Service", metadata: { name: "api", annotations }, spec: { type: "LoadBalancer" },
      status: at({ ip: "192.0.2.1" }) }],
    ingresses: [{ kind: "Ingress", metadata: { name: "apps" }, spec: { rules: [{ host: "*.apps.example.com" }] },
      status: at({ hostname: "${LOAD_BALANCER}" }) }],
  });`;

test.each([
  ["the tarball", tarball],
  ["a git URL", gitUrl],
])("the main job in a plain ES module, with the package from %s", async (_, source) => {
  const project = await createProject({
    files: { "package.json": { name: "infra", type: "module", main: "index.js" }, "index.js": MAIN_JOB },
  });
  await project.npm("install", SDK, source);
  const command = async (...args: string[]) =>
    succeeded(await project.run(project.path("node_modules/.bin/kube-route53"), ...args)).stdout;

  // The same files as in the tarball, so every other layout holds for a git URL too.
  const installed = readdirSync(project.path("node_modules/pulumi-kube-route53"), { recursive: true }).map(String);
  const files = installed.filter((path) => !path.startsWith("node_modules") && /\.|LICENSE/.test(path));
  expect(files.sort()).toEqual(filesOf(tarball));
  expect(await command("--version")).toBe(`${version}\n`);

  project.write("preview.json", succeeded(await project.pulumi("preview", "--json", "--show-sames")).stdout);
  expect(await command("diff", "preview.json")).toMatch(/\+ \*\.apps\.example\.com [^]*\+ api\.example\.com /);
  await project.up([...WILDCARD_LINES, "api.example.com A 192.0.2.1"]);
  expect(await command("explain", "api.example.com")).toContain("organization/infra/dev");
  await project.refresh();
  await project.moveAndDestroy();
});

test("a workspace, where the package is uninstalled for a while", async () => {
  const project = await createProject({
    programFolder: "stacks/dns",
    files: {
      "package.json": { name: "company", private: true, workspaces: ["stacks/*"] },
      "stacks/dns/package.json": { name: "dns", version: "1.0.0" },
      "stacks/dns/index.js": `new (require("pulumi-kube-route53").DnsRecord)("apps", ${WILDCARD});`,
    },
  });
  await project.npm("install", "--workspace", "dns", SDK, tarball);
  await project.up();
  await project.refresh();

  const { stdout } = succeeded(await project.run(project.path("node_modules/.bin/kube-route53"), "--version"));
  expect(stdout).toMatch(/^\d+\.\d+\.\d+/);

  await project.npm("uninstall", "--workspace", "dns", "pulumi-kube-route53");
  const { output } = failed(await project.apply("destroy"));
  expect(output).toMatch(/pulumi-kube-route53, which is not installed\. Reinstall it/);
  expect(project.zone()).toEqual(WILDCARD_LINES);

  await project.npm("install", "--workspace", "dns", tarball);
  await project.moveAndDestroy();
});

test("an inline program of the Automation API, run twice in one process", async () => {
  const project = await createProject({
    files: {
      "deploy.js": `const { LocalWorkspace } = require("@pulumi/pulumi/automation");
        const { DnsRecord, KubernetesDns } = require("pulumi-kube-route53");

        // The same names with other values: nothing of the first run may be remembered in the second.
        const programFor = (ip) => async () => {
          new DnsRecord("apps", ${WILDCARD});
          new DnsRecord("www", { name: "www.example.com", targets: [ip] });
          const source = { kind: "Service", metadata: { name: "api" }, spec: { type: "LoadBalancer" },
            status: { loadBalancer: { ingress: [{ ip }] } } };
          new KubernetesDns("edge", { zones: ["example.com"], services: [{ source, hostnames: ["api.example.com"] }] });
        };

        (async () => {
          const stack = await LocalWorkspace.selectStack(
            { projectName: "infra", stackName: "dev", program: programFor("192.0.2.1") },
            { workDir: __dirname },
          );
          const first = await stack.up();
          const second = await stack.up({ program: programFor("192.0.2.2") });
          console.log(JSON.stringify([first, second].map(({ summary }) => summary.resourceChanges)));
        })();`,
    },
  });
  await project.npm("install", SDK, tarball);

  const { stdout } = succeeded(await project.run("node", "deploy.js"));
  expect(JSON.parse(stdout)).toEqual([{ create: 5 }, { same: 3, update: 2 }]);
  expect(project.zone()).toEqual([...WILDCARD_LINES, "api.example.com A 192.0.2.2", "www.example.com A 192.0.2.2"]);
  await project.refresh();
  await project.moveAndDestroy();
});
