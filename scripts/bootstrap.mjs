// Installs the dependencies when they are missing or older than the lockfile.
// It is plain JavaScript because it runs before the tools that read TypeScript exist.
import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, readFileSync } from "node:fs";

const packagesIn = (lockfile) => (existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, "utf8")).packages : {});

const installed = packagesIn("node_modules/.package-lock.json");
const stale = Object.entries(packagesIn("package-lock.json")).some(
  ([path, { version, optional }]) => path !== "" && !optional && installed[path]?.version !== version,
);

if (stale) {
  if (lstatSync("node_modules", { throwIfNoEntry: false })?.isSymbolicLink()) {
    console.error("node_modules links to an install that differs from package-lock.json. Update that install.");
    process.exit(1);
  }
  console.error("Installing dependencies...");
  const npm = spawnSync("npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error", {
    shell: true,
    stdio: "inherit",
  });
  process.exit(npm.status ?? 1);
}
