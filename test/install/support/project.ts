// A user's project outside the checkout, with packages that a real package manager installs.
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, inject } from "vitest";
import { stringify } from "yaml";
import { devDependencies } from "../../../package.json";
import { initStack, launch, sealedEnvironment } from "../../../scripts/toolchain";
import { emulate, markerNames, scratchFolder, succeeded, zoneLines } from "../../support";

export const SDK = `@pulumi/pulumi@${devDependencies["@pulumi/pulumi"]}`;

export const LOAD_BALANCER = "router-0123456789abcdef.elb.us-east-1.amazonaws.com";

/** The arguments of the record that most projects publish, as code, and the zone that they give. */
export const WILDCARD = `{ name: "*.apps.example.com", targets: ["${LOAD_BALANCER}"] }`;
export const WILDCARD_LINES = ["A", "AAAA"].map((type) => `*.apps.example.com ${type} alias ${LOAD_BALANCER}`);

interface ProjectOptions {
  /** By path. An object is written as JSON. */
  files: Record<string, string | object>;
  /** The folder of the Pulumi program. Default: the root. */
  programFolder?: string;
  /** Whether Pulumi compiles the program. Default: false. */
  typescript?: boolean;
  /** The folder of the Node that runs the program. Default: the one on PATH. */
  nodeBin?: string;
}

export async function createProject({ files, programFolder = ".", typescript = false, nodeBin }: ProjectOptions) {
  const emulator = await emulate();
  const scratch = scratchFolder();
  const cli = inject("pulumi");
  const sealed = sealedEnvironment({ folder: scratch, endpoint: emulator.endpoint, pulumi: cli });
  const env = { ...sealed, FORCE_COLOR: undefined, PATH: [nodeBin ?? [], sealed.PATH].flat().join(delimiter) };
  let root = join(scratch, "project");

  function write(path: string, content: string | object) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), typeof content === "string" ? content : JSON.stringify(content));
  }

  const runtime = { name: "nodejs", options: { typescript } };
  write("package.json", { name: "infra", private: true });
  write(join(programFolder, "Pulumi.yaml"), stringify({ name: "infra", runtime }));
  for (const [path, content] of Object.entries(files)) write(path, content);
  const settingsFile = join(root, programFolder, "Pulumi.dev.yaml");
  initStack({ folder: scratch, project: "infra", stack: "dev", settingsFile });

  // Package managers get the user's own environment, which knows the way to the registry.
  const manage = async (command: string, args: string[]) =>
    succeeded(await launch(command, args, { cwd: root, env: process.env }));
  const run = (command: string, ...args: string[]) => launch(command, args, { cwd: join(root, programFolder), env });
  const pulumi = (...args: string[]) => run(cli.command, ...args, "--stack", "dev", "--non-interactive");
  const apply = (...args: string[]) => pulumi(...args, "--yes", "--skip-preview");
  const zone = () => zoneLines(emulator, "example.com");

  return {
    emulator,
    zone,
    write,
    path: (...parts: string[]) => join(root, ...parts),
    npm: (...args: string[]) => manage("npm", [...args, "--no-audit", "--no-fund"]),
    pnpm: (...args: string[]) => manage(inject("pnpm"), args),
    /** Runs a program in the sealed environment. */
    run,
    pulumi,
    /** Runs a Pulumi command that would otherwise ask first. */
    apply,

    async up(lines = WILDCARD_LINES) {
      succeeded(await apply("up"));
      expect(zone()).toEqual(lines);
    },

    async refresh() {
      emulator.clearRequests();
      succeeded(await apply("refresh", "--expect-no-changes"));
      expect(emulator.requests.map(({ action }) => action)).toContain("ListResourceRecordSets");
    },

    /** Moves the project first, so that any path kept in state would lead nowhere. */
    async moveAndDestroy() {
      renameSync(root, (root = join(scratch, "moved elsewhere")));
      succeeded(await apply("destroy"));
      expect([...zone(), ...markerNames(emulator, "example.com")]).toEqual([]);
    },
  };
}
