import { createHash } from "node:crypto";
import { accessSync, constants, existsSync, mkdirSync, mkdtempSync, rmSync, statSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";

/** The root of this repository. */
export const checkout = resolve(__dirname, "../..");

const cacheFolder = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");

/** Where programs that the machine lacks are installed. Every checkout shares them. */
export const toolsFolder = resolve(
  checkout,
  process.env.KUBE_ROUTE53_TOOLS || join(cacheFolder, "pulumi-kube-route53"),
);

/** A name for a tool's folder that changes with what the tool is made from. */
export function toolName(name: string, pins: readonly string[]): string {
  return `${name}-${createHash("sha256").update(pins.join(" ")).digest("hex").slice(0, 8)}`;
}

/** The path of a program in one of the given folders, by default those of PATH. */
export function findProgram(name: string, folders = (process.env.PATH ?? "").split(delimiter)): string | undefined {
  const file = process.platform === "win32" ? `${name}.exe` : name;
  return folders
    .filter((folder) => folder !== "")
    .map((folder) => resolve(folder, file))
    .find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/**
 * The folder `name` among the tools, filled by `install` if it isn't there yet.
 *
 * Each attempt gets a folder of its own and is published by creating a link, which is atomic. So two processes
 * may install at once, and one that is killed leaves neither a lock nor a half-installed tool.
 */
export async function installOnce(name: string, install: (folder: string) => Promise<unknown>): Promise<string> {
  const link = join(toolsFolder, name);
  if (existsSync(link)) return link;

  // A link that leads nowhere is left from a tools folder that has moved.
  rmSync(link, { force: true });
  mkdirSync(toolsFolder, { recursive: true });
  const attempt = mkdtempSync(`${link}.`);
  const folder = join(attempt, "root");
  try {
    await install(folder);
    symlinkSync(folder, link, "junction");
  } catch (error) {
    rmSync(attempt, { recursive: true, force: true });
    if (!existsSync(link)) throw error;
  }
  return link;
}
