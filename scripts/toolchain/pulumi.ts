import { join } from "node:path";
import { devDependencies } from "../../package.json";
import { condaTool } from "./conda";
import { findProgram, installOnce } from "./folders";
import { builtGoTool, goTool } from "./go";

/** A Pulumi CLI on this machine. */
export interface PulumiCli {
  /** The path of the `pulumi` program. */
  readonly command: string;
  /** A Node.js language host that came with it, but lies elsewhere on PATH. */
  readonly languageHost?: string | undefined;
}

type Source = () => Promise<PulumiCli | undefined>;

const OLDEST_VERSION = "3.125.0";

const cliAt = (command: string | undefined): PulumiCli | undefined => (command === undefined ? undefined : { command });
const cliIn = (bin: string | undefined): PulumiCli | undefined => cliAt(bin && findProgram("pulumi", [bin]));

async function onPath(): Promise<PulumiCli | undefined> {
  const cli = cliAt(findProgram("pulumi"));
  return cli && { ...cli, languageHost: findProgram("pulumi-language-nodejs") };
}

const alreadyBuilt: Source = async () => cliAt(builtGoTool("cli"));

const pinned: Source = async () => cliAt(await goTool("cli"));

const oldest: Source = async () => cliIn(await condaTool("pulumi", [`pulumi-core=${OLDEST_VERSION}`]));

async function official(): Promise<PulumiCli | undefined> {
  const folder = await installOnce(`pulumi-${devDependencies["@pulumi/pulumi"]}`, async (root) => {
    console.error("Installing the Pulumi CLI with Pulumi's installer...");
    const { PulumiCommand } = await import("@pulumi/pulumi/automation/index.js");
    await PulumiCommand.install({ root });
  }).catch((error: unknown) => void console.error(`Pulumi's installer failed: ${String(error)}`));
  return cliIn(folder && join(folder, "bin"));
}

/** Where to look, in order, for each value of KUBE_ROUTE53_PULUMI. */
const SOURCES = new Map([
  ["", [onPath, alreadyBuilt, oldest, official, pinned]],
  ["pinned", [pinned]],
  ["oldest", [oldest]],
]);

/** A CLI that is ready-made if there is one: a build of the pinned one takes minutes. */
export async function providePulumi(): Promise<PulumiCli> {
  const choice = process.env.KUBE_ROUTE53_PULUMI ?? "";
  for (const source of SOURCES.get(choice) ?? []) {
    const cli = await source();
    if (cli !== undefined) return cli;
  }
  throw new Error(
    `KUBE_ROUTE53_PULUMI=${choice} gives no Pulumi CLI. Unset it, or set it to "pinned", which needs Go, ` +
      `or to "oldest" (${OLDEST_VERSION}), which needs micromamba.`,
  );
}
