import { execFileSync, execSync } from "node:child_process";
import type { TestProject } from "vitest/node";
import { checkout, newestSdk, providePulumi, type PulumiCli, type Sdk } from "../../scripts/toolchain";

declare module "vitest" {
  interface ProvidedContext {
    pulumi: PulumiCli;
    pulumiMinorVersion: number;
    /** Undefined for the checkout's own. */
    sdk: Sdk | undefined;
  }
}

export default async function setup(project: TestProject) {
  // Programs under the engine load the built package, as a user's do.
  execSync("npm run --silent build", { cwd: checkout, stdio: "inherit" });
  const pulumi = await providePulumi();
  const env = { ...process.env, PULUMI_SKIP_UPDATE_CHECK: "true" };
  const version = execFileSync(pulumi.command, ["version"], { env, encoding: "utf8" }).trim();
  console.log(`Pulumi CLI ${version}: ${pulumi.command}`);
  project.provide("pulumi", pulumi);
  project.provide("pulumiMinorVersion", Number(version.split(".")[1]));

  const sdk = process.env.KUBE_ROUTE53_NEWEST_SDK ? await newestSdk() : undefined;
  if (sdk) console.log(`Pulumi SDK ${sdk.version}, on Node 24`);
  project.provide("sdk", sdk);
}
