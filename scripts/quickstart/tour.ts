import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { styleText } from "node:util";
import { startEmulator } from "../../provider/testing";
import { checkout, initStack, providePulumi, sealedEnvironment } from "../toolchain";
import type { Manifest } from "./dump";
import { zoneTable } from "./zone-table";

/** What the quickstart program runs on. */
export type Settings = {
  readonly zones: readonly string[];
  /** Default: the example's own. */
  readonly objects?: readonly Manifest[];
};

const STACK = "demo";

function heading(text: string): void {
  console.log(`\n${styleText("bold", `== ${text}`)}\n`);
}

/** Runs the root Pulumi project from its first preview to its destroy, on an emulator and a temporary backend. */
export async function tour({ zones, objects }: Settings): Promise<void> {
  const cli = await providePulumi();
  const emulator = await startEmulator({ zones: zones.map((name) => ({ name })) });
  const folder = mkdtempSync(join(tmpdir(), "kube-route53-"));
  const settingsFile = join(folder, "settings.yaml");
  const env = {
    ...sealedEnvironment({ folder, endpoint: emulator.endpoint, pulumi: cli }),
    // `npm run typecheck` checks the example; doing it again for each command would double the wait.
    PULUMI_NODEJS_TRANSPILE_ONLY: "true",
  };

  async function pulumi(command: string, ...flags: string[]): Promise<void> {
    const args = [command, ...flags, "--stack", STACK, "--config-file", settingsFile];
    const [exitCode] = await once(spawn(cli.command, args, { cwd: checkout, env, stdio: "inherit" }), "exit");
    if (exitCode !== 0) throw new Error(`pulumi ${command} did not succeed; its messages are above.`);
  }

  function showZones(): void {
    console.log(zones.map((zone) => zoneTable(zone, emulator.recordSets(zone))).join("\n\n"));
  }

  // Ctrl-C reaches Pulumi too. Outliving it lets the emulator answer its last calls, and the folder be removed.
  process.on("SIGINT", () => {});
  try {
    // However the dump was saved, the example gets the one form that it reads.
    const dump = objects && join(folder, "dump.json");
    if (dump) writeFileSync(dump, JSON.stringify({ kind: "List", items: objects }));
    const config = { "quickstart:zones": zones, "quickstart:dump": dump };
    initStack({ folder, project: "quickstart", stack: STACK, settingsFile, config });

    heading("pulumi preview");
    await pulumi("preview", "--diff");
    heading("pulumi up");
    await pulumi("up", "--yes", "--skip-preview");
    heading("What Route 53 now holds");
    showZones();
    heading("pulumi preview, again: nothing to do");
    await pulumi("preview", "--expect-no-changes");
    heading("pulumi destroy");
    await pulumi("destroy", "--yes", "--skip-preview");
    heading("What Route 53 holds after the destroy");
    showZones();
  } finally {
    await emulator.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
