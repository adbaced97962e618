import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { findProgram, installOnce, toolName } from "./folders";

/**
 * Installs conda-forge packages among the tools, once, and returns the `bin` folder that holds their programs.
 * Returns undefined on a machine without micromamba.
 */
export async function condaTool(name: string, packages: readonly string[]): Promise<string | undefined> {
  const micromamba = findProgram("micromamba");
  if (micromamba === undefined) return undefined;

  const prefix = await installOnce(toolName(name, packages), (folder) => {
    console.error(`Installing ${packages.join(", ")} from conda-forge...`);
    const flags = ["--quiet", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix", folder];
    return promisify(execFile)(micromamba, ["create", ...flags, ...packages]);
  });
  return join(prefix, "bin");
}
