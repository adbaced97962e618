import { existsSync, realpathSync } from "node:fs";
import { expect, inject, test } from "vitest";
import { createProject, SDK, WILDCARD } from "./support/project";

const { tarball, laterTarball } = inject("release");

test("pnpm, with an upgrade that no `up` follows", async () => {
  const project = await createProject({
    files: { "index.js": `new (require("pulumi-kube-route53").DnsRecord)("apps", ${WILDCARD});` },
  });
  await project.pnpm("add", SDK, tarball);
  await project.up();

  const oldVersion = realpathSync(project.path("node_modules/pulumi-kube-route53"));
  await project.pnpm("add", laterTarball);
  await project.pnpm("prune");
  expect(existsSync(oldVersion)).toBe(false);

  await project.refresh();
  await project.moveAndDestroy();
});

test.each([
  ["with its default hoisting", ""],
  ["with no hoisting at all", "hoist=false"],
])("pnpm %s, where only a platform library depends on the package", async (_, npmrc) => {
  const project = await createProject({
    files: {
      ".npmrc": npmrc,
      "index.js": `require("platform").publishApps();`,
      "platform/package.json": {
        name: "platform",
        version: "1.0.0",
        dependencies: { "pulumi-kube-route53": `file:${tarball}` },
        peerDependencies: { "@pulumi/pulumi": "^3" },
      },
      "platform/index.js": `const { DnsRecord } = require("pulumi-kube-route53");
        exports.publishApps = () => new DnsRecord("apps", ${WILDCARD});`,
    },
  });
  await project.npm("pack", "./platform");
  await project.pnpm("add", SDK, "./platform-1.0.0.tgz");
  expect(existsSync(project.path("node_modules/pulumi-kube-route53"))).toBe(false);

  await project.up();
  await project.refresh();
  await project.moveAndDestroy();
});
