import { chmodSync, copyFileSync, existsSync, mkdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { devDependencies } from "../../package.json";
import { condaTool } from "./conda";
import { findProgram, installOnce } from "./folders";

/** A Pulumi CLI on this machine. */
export interface PulumiCli {
  /** The path of the `pulumi` program. */
  readonly command: string;
  /** Whether it has its own Node.js plugins, as every official install does. */
  readonly hasNodePlugins: boolean;
}

/** The `pulumi` on PATH; else conda-forge's, where micromamba exists; else one from Pulumi's own installer. */
export async function providePulumi(): Promise<PulumiCli> {
  const onPath = findProgram("pulumi");
  if (onPath !== undefined) {
    // A version manager's shim has no plugins beside it either, so look for conda's own mark.
    const bin = dirname(realpathSync(onPath));
    return { command: onPath, hasNodePlugins: !isCondaBin(bin) || hasLanguageHost(bin) };
  }
  const bin = (await condaTool("pulumi", ["pulumi-core"])) ?? (await officialInstall());
  const command = findProgram("pulumi", [bin]);
  if (command === undefined) throw new Error(`${bin} holds no pulumi program. Delete ${dirname(bin)} and run again.`);
  return { command, hasNodePlugins: hasLanguageHost(bin) };
}

function isCondaBin(bin: string): boolean {
  return existsSync(join(bin, "../conda-meta"));
}

function hasLanguageHost(bin: string): boolean {
  return findProgram("pulumi-language-nodejs", [bin]) !== undefined;
}

async function officialInstall(): Promise<string> {
  const folder = await installOnce(`pulumi-${devDependencies["@pulumi/pulumi"]}`, async (root) => {
    console.error("Installing the Pulumi CLI with Pulumi's installer...");
    const { PulumiCommand } = await import("@pulumi/pulumi/automation/index.js");
    await PulumiCommand.install({ root });
  });
  return join(folder, "bin");
}

/** Puts the stand-ins that this CLI needs into the plugin cache of a Pulumi home folder. */
export function installStandIns(cli: PulumiCli, home: string): void {
  const plugins: Record<string, string> = {
    "resource-kubernetes": devDependencies["@pulumi/kubernetes"],
    ...(cli.hasNodePlugins ? {} : { "language-nodejs": "0.0.1", "resource-pulumi-nodejs": "0.0.1" }),
  };
  for (const [plugin, version] of Object.entries(plugins)) {
    const file = join(home, "plugins", `${plugin}-v${version}`, `pulumi-${plugin}`);
    mkdirSync(dirname(file), { recursive: true });
    copyFileSync(join(__dirname, "plugins", `${plugin}.cjs`), file);
    chmodSync(file, 0o755);
  }
}
