import { execFileSync } from "node:child_process";
import { condaTool } from "./conda";
import { installOnce } from "./folders";

/** An SDK other than the checkout's, and the Node that it needs. */
export interface Sdk {
  readonly version: string;
  /** The folder whose `node_modules` holds it. */
  readonly folder: string;
  /** The folder of the `node` program. */
  readonly nodeBin: string;
}

const npm = (...args: string[]): string => execFileSync("npm", args, { encoding: "utf8", stdio: "pipe" }).trim();

/** The folder of Node 24. Undefined without micromamba. */
export function newestNode(): Promise<string | undefined> {
  return condaTool("node", ["nodejs=24"]);
}

/** Installs the latest `@pulumi/pulumi` among the tools, once for each version. */
export async function newestSdk(): Promise<Sdk> {
  const nodeBin = await newestNode();
  if (nodeBin === undefined) throw new Error("The newest SDK needs micromamba on PATH, to install Node 24.");
  const version = npm("view", "@pulumi/pulumi", "dist-tags.latest");
  const folder = await installOnce(`sdk-${version}`, async (prefix) =>
    npm("install", "--prefix", prefix, "--ignore-scripts", "--no-audit", `@pulumi/pulumi@${version}`),
  );
  return { version, folder, nodeBin };
}
