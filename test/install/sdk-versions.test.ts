// The package reads internals of Pulumi's SDK, so both ends of its peer range run what depends on them.
import { expect, inject, test } from "vitest";
import { peerDependencies } from "../../package.json";
import { newestNode } from "../../scripts/toolchain";
import { editZone, succeeded } from "../support";
import { createProject, WILDCARD, WILDCARD_LINES } from "./support/project";

const OLDEST = peerDependencies["@pulumi/pulumi"].replace("^", "");

const program = (wwwName: string) => `const pulumi = require("@pulumi/pulumi");
  const { DnsRecord, KubernetesDns } = require("pulumi-kube-route53");

  // Its address is unknown in the first preview.
  const create = async () => ({ id: "server", outs: { address: "192.0.2.1" } });
  const server = new (class extends pulumi.dynamic.Resource {})({ create }, "server", { address: undefined });

  new DnsRecord("apps", ${WILDCARD});
  new DnsRecord("${wwwName}", { name: "www.example.com", targets: [server.address] });
  new DnsRecord("value", { name: "token.example.com", type: "TXT", values: [pulumi.secret("hunter2")] });
  new DnsRecord("name", { name: pulumi.secret("unannounced.example.com"), targets: ["192.0.2.3"] });

  const service = {
    kind: "Service",
    metadata: { name: "api", annotations: { "external-dns.alpha.kubernetes.io/hostname": "api.example.com" } },
    spec: { type: "LoadBalancer" },
    status: server.address.apply((ip) => ({ loadBalancer: { ingress: [{ ip }] } })),
  };
  exports.node = process.version;
  exports.hostnames = new KubernetesDns("edge", { zones: ["example.com"], services: [service] }).hostnames;`;

const ZONE = [
  ...WILDCARD_LINES,
  "api.example.com A 192.0.2.1",
  'token.example.com TXT "hunter2"',
  "unannounced.example.com A 192.0.2.3",
  "www.example.com A 192.0.2.1",
];

async function runOn(sdkVersion: string, nodeBin?: string) {
  const project = await createProject({ files: { "index.js": program("www") }, nodeBin });
  await project.npm("install", `@pulumi/pulumi@${sdkVersion}`, inject("release").tarball);
  const print = async (code: string) => succeeded(await project.run("node", "--print", code)).stdout.trim();
  const node = await print("process.version");
  console.log(`Node ${node}, SDK ${await print('require("@pulumi/pulumi/package.json").version')}`);

  const expectNoSecretInState = async () => {
    const { stdout } = succeeded(await project.pulumi("stack", "export"));
    expect(stdout).toContain("token.example.com");
    expect(stdout).not.toMatch(/hunter2|unannounced/);
  };

  const preview = succeeded(await project.pulumi("preview", "--diff")).output;
  expect(preview).toContain('"www.example.com"');
  expect(preview).toContain('"api.example.com"');
  expect(preview).not.toMatch(/hunter2|unannounced/);
  expect(project.zone()).toEqual([]);

  await project.up(ZONE);
  await expectNoSecretInState();
  expect(JSON.parse(succeeded(await project.pulumi("stack", "output", "--json")).stdout)).toEqual({
    hostnames: ["api.example.com"],
    node,
  });

  editZone(project.emulator, "example.com", ["www.example.com A 198.51.100.7", 'token.example.com TXT "hunter2 too"']);
  succeeded(await project.apply("refresh"));
  await expectNoSecretInState();
  const drift = succeeded(await project.pulumi("preview", "--diff")).output;
  expect(drift).toContain("198.51.100.7");
  expect(drift).not.toContain("hunter2");
  await project.up(ZONE);

  project.write("index.js", program("renamed"));
  await project.up(ZONE);
  succeeded(await project.pulumi("preview", "--expect-no-changes"));
  await project.moveAndDestroy();
}

test(`the oldest SDK, ${OLDEST}`, () => runOn(OLDEST));

test("the newest SDK, on Node 24", async ({ skip }) => {
  const nodeBin = await newestNode();
  skip(nodeBin === undefined && !process.env.CI, "Node 24 comes from conda-forge, and micromamba is not on PATH.");
  expect(nodeBin).toBeDefined();
  await runOn("latest", nodeBin);
});
