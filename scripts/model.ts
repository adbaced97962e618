// Runs the model test for many more histories than the suite does: npm run test:model -- [histories] [seed]
// Two thirds of them are of single records, and one third are of a component.
// It adds a sixth as many for health checks, and for the watcher.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { checkout } from "./toolchain";

const [histories = "100000", seed = "1"] = process.argv.slice(2);
if (![histories, seed].every((text) => /^\d+$/.test(text))) {
  console.error("Usage: npm run test:model -- [histories] [seed], both whole numbers.");
  process.exit(2);
}

const vitest = join(checkout, "node_modules/vitest/vitest.mjs");
const { status } = spawnSync(process.execPath, [vitest, "run", "--project", "model"], {
  cwd: checkout,
  env: { ...process.env, MODEL_HISTORIES: histories, MODEL_SEED: seed },
  stdio: "inherit",
});
process.exitCode = status ?? 1;
