import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { devDependencies } from "../../package.json";
import type { PulumiCli } from "./pulumi";

const standIn = (plugin: string): string => join(__dirname, "stand-ins", `${plugin}.cjs`);

/**
 * Fills the plugin cache of a Pulumi home folder. Pulumi looks beside its own program first, so a CLI that brings
 * its Node.js plugins, as every official install does, uses those.
 */
export function installPlugins(home: string, cli: PulumiCli, kubernetesProvider?: string): void {
  const plugins = [
    ["language-nodejs", "0.0.1", cli.languageHost],
    ["resource-pulumi-nodejs", "0.0.1", undefined],
    ["resource-kubernetes", devDependencies["@pulumi/kubernetes"], kubernetesProvider],
    ["resource-aws", devDependencies["@pulumi/aws"], undefined],
  ] as const;
  for (const [plugin, version, real] of plugins) {
    const file = join(home, "plugins", `${plugin}-v${version}`, `pulumi-${plugin}`);
    mkdirSync(dirname(file), { recursive: true });
    rmSync(file, { force: true });
    symlinkSync(real ?? standIn(plugin), file);
  }
}
