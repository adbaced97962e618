// Types the README's first screen into a project like the one that `pulumi new typescript` makes.
import { cpSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, inject, test, vi } from "vitest";
import { checkout } from "../../scripts/toolchain";
import { cleanUpLater, succeeded } from "../support";
import { createProject } from "./support/project";

const [install, program, deploy] = [
  ...readFileSync(join(checkout, "README.md"), "utf8").matchAll(/```\w+\n([^]*?)```/g),
].map(([, code]) => code);
const linesOf = (code) => code.replace(/ *#.*/g, "").trim().split("\n");

test("the README's first screen deploys a record", async () => {
  const project = await createProject({
    typescript: true,
    files: {
      "package.json": {
        name: "infra",
        main: "index.ts",
        dependencies: { "@pulumi/pulumi": "^3" },
        devDependencies: { "@types/node": "^20", typescript: "^5" },
      },
      "tsconfig.json": {
        compilerOptions: { strict: true, target: "es2020", module: "commonjs", moduleResolution: "node" },
        files: ["index.ts"],
      },
      "index.ts": program,
    },
  });
  const { tarball } = inject("release");
  cpSync(tarball, project.path(basename(tarball)));
  for (const line of linesOf(install)) await project.npm(...line.split(" ").slice(1));
  succeeded(await project.pulumi("stack", "select"));

  const [serve, ...rest] = linesOf(deploy);
  const server = project.run("bash", "-c", serve);
  cleanUpLater(server.kill);
  await vi.waitFor(() => expect(server.soFar()).toContain("Route 53 is at"), { timeout: 120_000, interval: 200 });
  const script = ["export PULUMI_SKIP_CONFIRMATIONS=true", ...rest].join("\n");
  const { stdout } = succeeded(await project.run("bash", "-ec", script));

  expect(stdout).toContain('A 192.0.2.1 (TTL 300), owned by "organization/infra/dev"');
  expect(stdout).toMatch(/\d deleted/);
  // The account that the shell pointed to before stands for the user's real one.
  expect(project.emulator.requests).toEqual([]);
});
