import { existsSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkout, initStack, launch, sealedEnvironment, type Outcome, type PulumiCli } from "../toolchain";
import { backendFolder } from "../toolchain/backend";
import type { Figures, Operation, Rig } from "./measure";

export interface StackSettings {
  readonly program: string;
  readonly flags?: readonly string[];
  readonly checkpoints?: false;
}

export interface BenchStack {
  readonly project: string;
  /** For any other command on the stack. It has no memory probe, and writes checkpoints. */
  readonly env: NodeJS.ProcessEnv;
  /** The file backend's own folder. */
  readonly backend: string;
  readonly stateFile: string;
  run(operation: Operation): Promise<Outcome>;
  /** Of the last run. */
  sizes(): Pick<Figures, "providerMb" | "stateKb">;
}

const UNATTENDED = ["--yes", "--skip-preview"];
const COMMANDS: Record<Operation, readonly string[]> = {
  create: ["up", ...UNATTENDED],
  "first preview": ["preview"],
  preview: ["preview", "--expect-no-changes"],
  refresh: ["refresh", "--expect-no-changes", ...UNATTENDED],
  update: ["up", ...UNATTENDED],
  destroy: ["destroy", ...UNATTENDED],
};

/** The engine kills the provider when it is done, so the provider keeps its peak on file as it goes. */
const MEMORY_PROBE = `if (/pulumi-resource-pulumi-nodejs|dynamic-provider/.test(process.argv[1] ?? "")) {
  const note = () => require("fs").appendFileSync(process.env.PEAK_FILE, process.resourceUsage().maxRSS + "\\n");
  setInterval(note, 100).unref();
}`;

export function benchStack(
  rig: Rig,
  pulumi: PulumiCli,
  stack: string,
  { program, flags = [], checkpoints }: StackSettings,
): BenchStack {
  const folder = join(rig.folder, stack);
  const project = join(folder, "project");
  const [probe, peakFile] = [join(folder, "probe.cjs"), join(folder, "peak")];
  mkdirSync(join(project, "node_modules"), { recursive: true });
  symlinkSync(checkout, join(project, "node_modules/pulumi-kube-route53"), "junction");
  symlinkSync(join(checkout, "node_modules"), join(folder, "node_modules"), "junction");
  writeFileSync(
    join(project, "Pulumi.yaml"),
    "name: bench\nruntime:\n  name: nodejs\n  options:\n    typescript: false\n",
  );
  writeFileSync(join(project, "package.json"), '{ "name": "bench" }');
  writeFileSync(join(project, "index.js"), program);
  writeFileSync(probe, MEMORY_PROBE);
  initStack({ folder, project: "bench", stack, settingsFile: join(project, `Pulumi.${stack}.yaml`) });
  const backend = join(backendFolder(folder), ".pulumi");
  const stateFile = join(backend, "stacks/bench", `${stack}.json`);
  const env = sealedEnvironment({ folder, endpoint: rig.emulator.endpoint, pulumi });
  const measured = {
    NODE_OPTIONS: `--require ${JSON.stringify(probe)}`,
    PEAK_FILE: peakFile,
    ...(checkpoints === false && { PULUMI_EXPERIMENTAL: "true", PULUMI_SKIP_CHECKPOINTS: "true" }),
  };

  return {
    project,
    env,
    backend,
    stateFile,
    run(operation) {
      rmSync(peakFile, { force: true });
      const args = [...COMMANDS[operation], ...flags, "--stack", stack, "--non-interactive"];
      return launch(pulumi.command, args, {
        cwd: project,
        env: { ...env, ...measured, ADDRESS: operation === "update" ? "192.0.2.2" : "192.0.2.1" },
      });
    },
    sizes() {
      const peaksKb = existsSync(peakFile) ? readFileSync(peakFile, "utf8").split("\n").map(Number) : [];
      return { providerMb: Math.max(0, ...peaksKb) / 1024, stateKb: statSync(stateFile).size / 1024 };
    },
  };
}
