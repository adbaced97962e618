import { execSync } from "node:child_process";
import type { TestProject } from "vitest/node";
import { checkout, providePulumi, type PulumiCli } from "../../scripts/toolchain";

declare module "vitest" {
  interface ProvidedContext {
    pulumi: PulumiCli;
  }
}

export default async function setup(project: TestProject) {
  // Programs under the engine load the built package, as a user's do.
  execSync("npm run --silent build", { cwd: checkout, stdio: "inherit" });
  project.provide("pulumi", await providePulumi());
}
