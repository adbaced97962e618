// A thin driver for the real Pulumi CLI.
//
//   const stack = createStack(emulator, { name: "blue" });        // its owner is organization/test/blue
//   succeeded(await stack.up({ program: `exports.fqdn = new DnsRecord("a", { ... }).fqdn;` }));
//   await stack.outputs();                                        // { fqdn: "a.example.com" }
//   const run = stack.up({ flags: ["--refresh"] });               // the same program again
//   emulator.onCommit(() => run.kill());
//   const { exitCode, output } = await run;
//
// A program is plain JavaScript, the body of an async function, with `pulumi`, `DnsRecord`, `KubernetesDns`,
// `FederatedDns`, `k8s`, `Upstream` (see upstream.ts) and `require` in scope. What it puts on `exports` are the
// stack's outputs.
// To fail on purpose, throw a string: preloads/hang-guard.cjs says why.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, inject } from "vitest";
import { parse, stringify } from "yaml";
import { checkout, initStack, launch, sealedEnvironment, type Outcome } from "../../scripts/toolchain";
import { cleanUpLater, scratchFolder } from "./cleanup";
import { UPSTREAM_CLASS } from "./upstream";

export interface StackOptions {
  /** Default "dev". */
  name?: string;
  /** Default "test". */
  project?: string;
  /** Variables for every command. Undefined removes one. */
  env?: NodeJS.ProcessEnv;
  /** The path of the real Kubernetes provider, and the file of its default kubeconfig. Default: the stand-in. */
  kubernetes?: { provider: string; kubeconfig: string };
}

export interface CommandOptions {
  /** Replaces the program, for later commands too. */
  program?: string;
  /** Merged into the stack's configuration, for later commands too. Keys are whole, as in "aws:region". */
  config?: Record<string, unknown>;
  flags?: string[];
  /** Variables for this command. Undefined removes one. */
  env?: NodeJS.ProcessEnv;
}

export type Stack = ReturnType<typeof createStack>;

const wrapProgram = (program: string) => `const pulumi = require("@pulumi/pulumi");
const { DnsRecord, KubernetesDns, FederatedDns } = require("pulumi-kube-route53");
Object.defineProperty(globalThis, "k8s", { get: () => require("@pulumi/kubernetes") });
${UPSTREAM_CLASS}
module.exports = async (exports = {}) => {
${program}
return exports;
};
`;

/** The variables that choose the Node and the SDK of a command, and what each Node process loads first. */
function nodeSettings(path: string) {
  const sdk = inject("sdk");
  const preloads = ["compile-cache", "hang-guard", "lazy-serializer", ...(sdk ? ["other-sdk"] : [])];
  const files = preloads.map((name) => join(__dirname, "preloads", `${name}.cjs`));
  return {
    NODE_OPTIONS: files.map((file) => `--require ${JSON.stringify(file)}`).join(" "),
    ...(sdk && { TEST_SDK_FOLDER: sdk.folder, PATH: sdk.nodeBin + delimiter + path }),
  };
}

function write(file: string, text: string) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

/** Whether the CLI under test is version 3.`minor` or newer. */
export const cliIsAtLeast = (minor: number) => inject("pulumiMinorVersion") >= minor;

/** How a preview shows an unknown, on any CLI, as the source of a regular expression. */
export const UNKNOWN_SHOWN = String.raw`(?:\[unknown\]|output<string>)`;

/** Asserts that a command succeeded, showing its output if not. */
export function succeeded(outcome: Outcome) {
  expect(outcome.exitCode, outcome.output).toBe(0);
  return outcome;
}

/** Asserts that a command failed, showing its output if not. */
export function failed(outcome: Outcome) {
  expect(outcome.exitCode, outcome.output).not.toBe(0);
  return outcome;
}

/** An empty stack with a project and a file backend of its own. Making one runs no command. */
export function createStack({ endpoint }: { endpoint: string }, options: StackOptions = {}) {
  const { name = "dev", project = "test", kubernetes } = options;
  const scratch = scratchFolder();
  const folder = join(scratch, "project");
  const settingsFile = join(folder, `Pulumi.${name}.yaml`);
  const pulumi = inject("pulumi");
  const sealed = sealedEnvironment({ folder: scratch, endpoint, pulumi, kubernetesProvider: kubernetes?.provider });
  const env: NodeJS.ProcessEnv = {
    ...sealed,
    ...nodeSettings(sealed.PATH!),
    ...(kubernetes && { KUBECONFIG: kubernetes.kubeconfig }),
    FORCE_COLOR: undefined,
    ...options.env,
  };

  const runtime = { name: "nodejs", options: { typescript: false } };
  write(join(folder, "Pulumi.yaml"), stringify({ name: project, runtime }));
  write(join(folder, "package.json"), JSON.stringify({ name: project, dependencies: { "pulumi-kube-route53": "*" } }));
  write(join(folder, "index.js"), wrapProgram(""));
  initStack({ folder: scratch, project, stack: name, settingsFile });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(checkout, join(folder, "node_modules/pulumi-kube-route53"), "junction");
  symlinkSync(join(checkout, "node_modules"), join(scratch, "node_modules"), "junction");

  /** Runs any `pulumi` command on this stack. Await the result, or `kill()` the CLI and its children through it. */
  function run(args: string[], { program, config, flags = [], env: extraEnv }: CommandOptions = {}) {
    if (program !== undefined) write(join(folder, "index.js"), wrapProgram(program));
    if (config !== undefined) {
      const settings = parse(readFileSync(settingsFile, "utf8"));
      write(settingsFile, stringify({ ...settings, config: { ...settings.config, ...config } }));
    }
    const common = ["--stack", name, "--non-interactive", "--color", "never"];
    const command = launch(pulumi.command, [...args, ...common, ...flags], {
      cwd: folder,
      env: { ...env, ...extraEnv },
    });
    cleanUpLater(command.kill);
    const outcome = command.then((ended) => {
      if (ended.output.includes("THIS ERROR HANGS PULUMI")) throw new Error(ended.output);
      return ended;
    });
    return Object.assign(outcome, { kill: command.kill });
  }

  const json = async (args: string[], options?: CommandOptions) =>
    JSON.parse(succeeded(await run(args, options)).stdout);
  const unattended = ["--yes", "--skip-preview"];

  return {
    /** The default owner of its records. */
    owner: `organization/${project}/${name}`,
    /** The project's folder. */
    folder,
    /** The environment of its commands, for other programs that should see the same emulator. */
    env,
    run,
    up: (options?: CommandOptions) => run(["up", ...unattended], options),
    preview: (options?: CommandOptions) => run(["preview", "--diff"], options),
    refresh: (options?: CommandOptions) => run(["refresh", "--diff", ...unattended], options),
    destroy: (options?: CommandOptions) => run(["destroy", ...unattended], options),
    /** The parsed `pulumi preview --json`, which must succeed. */
    previewJson: (options?: CommandOptions) => json(["preview", "--json"], options),
    /** The stack's outputs, with secrets in the clear. */
    outputs: () => json(["stack", "output", "--json", "--show-secrets"]),
    /** The parsed `pulumi stack export`, with secrets encrypted. The resources are in `deployment.resources`. */
    state: () => json(["stack", "export"]),
    /** The URN of the one resource with this name, for flags such as `--replace`. */
    async urn(resourceName: string): Promise<string> {
      const resources: { urn: string }[] = (await json(["stack", "export"])).deployment.resources;
      const urns = resources.map(({ urn }) => urn).filter((urn) => urn.endsWith(`::${resourceName}`));
      expect(urns).toHaveLength(1);
      return urns[0]!;
    },
  };
}
