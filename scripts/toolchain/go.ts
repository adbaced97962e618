// Programs that are built from the Go modules pinned in pins/.
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { findProgram, installOnce, toolName, toolsFolder } from "./folders";
import { oneAtATime } from "./lock";

const pinsOf = (tool: string): string => join(__dirname, "pins", tool);

const CLI_VERSION = /pulumi\/pkg\/v3 (\S+)/.exec(readFileSync(join(pinsOf("cli"), "go.mod"), "utf8"))?.[1];

const RECIPES = {
  cli: {
    program: "pulumi",
    main: "github.com/pulumi/pulumi/pkg/v3/cmd/pulumi",
    linkFlags: `-s -w -X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=${CLI_VERSION}`,
  },
  kubernetes: { program: "pulumi-resource-kubernetes", main: ".", linkFlags: "-s -w" },
  "external-dns": { program: "external-dns", main: "sigs.k8s.io/external-dns", linkFlags: "-s -w" },
};

export type GoTool = keyof typeof RECIPES;

function folderOf(tool: GoTool): string {
  const { program, linkFlags } = RECIPES[tool];
  const pins = readdirSync(pinsOf(tool)).map((file) => readFileSync(join(pinsOf(tool), file), "utf8"));
  return toolName(program, [...pins, linkFlags]);
}

/** The path of a program, if it has been built from its pins as they are now. */
export function builtGoTool(tool: GoTool): string | undefined {
  return findProgram(RECIPES[tool].program, [join(toolsFolder, folderOf(tool))]);
}

/** Builds a program among the tools, once for each state of its pins, and returns its path. Undefined without Go. */
export async function goTool(tool: GoTool): Promise<string | undefined> {
  const go = findProgram("go");
  if (go === undefined) return undefined;

  const { program, main, linkFlags } = RECIPES[tool];
  const cwd = pinsOf(tool);

  function build(folder: string): Promise<unknown> {
    console.error(`Building ${program} with Go. The first time takes 5 to 17 minutes on two cores...`);
    const output = join(folder, process.platform === "win32" ? `${program}.exe` : program);
    const args = ["build", "-trimpath", "-buildvcs=false", "-ldflags", linkFlags, "-o", output, main];
    return promisify(execFile)(go!, args, { cwd, env: { ...process.env, GOWORK: "off" } });
  }
  // A build takes every core and gigabytes of memory, and several test files may ask for the same one.
  if (builtGoTool(tool) === undefined) await oneAtATime(() => installOnce(folderOf(tool), build));
  return builtGoTool(tool);
}
