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

export const GO_TOOLS = Object.keys(RECIPES) as GoTool[];

/** Builds a program among the tools, once for each state of its pins, and returns its path. Undefined without Go. */
export async function goTool(tool: GoTool): Promise<string | undefined> {
  const go = findProgram("go");
  if (go === undefined) return undefined;

  const { program, main, linkFlags } = RECIPES[tool];
  const cwd = pinsOf(tool);
  const pins = readdirSync(cwd).map((file) => readFileSync(join(cwd, file), "utf8"));
  const name = toolName(program, [...pins, linkFlags]);

  function build(folder: string): Promise<unknown> {
    console.error(`Building ${program} with Go. The first time takes 5 to 17 minutes on two cores...`);
    const output = join(folder, process.platform === "win32" ? `${program}.exe` : program);
    const args = ["build", "-trimpath", "-buildvcs=false", "-ldflags", linkFlags, "-o", output, main];
    return promisify(execFile)(go!, args, { cwd, env: { ...process.env, GOWORK: "off" } });
  }
  // A build takes every core and gigabytes of memory, and several test files may ask for the same one.
  const built = (): string | undefined => findProgram(program, [join(toolsFolder, name)]);
  if (built() === undefined) await oneAtATime(() => installOnce(name, build));
  return built();
}
