import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { TestProject } from "vitest/node";
import { checkout, installOnce } from "../../../scripts/toolchain";

declare module "vitest" {
  interface ProvidedContext {
    /** The working tree as users can get it, and a later release of the same code. */
    release: { tarball: string; gitUrl: string; laterTarball: string };
    pnpm: string;
  }
}

/** The last major version that runs on Node 20. */
const PNPM = "pnpm@10";

const run = (cwd: string, command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" }).trim();

export default async function setup(project: TestProject) {
  const folder = mkdtempSync(join(tmpdir(), "kube-route53-release-"));
  const repository = join(folder, "repository");

  // A copy, because packing rebuilds dist/, and so that edits count before they are committed.
  const files = run(checkout, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files.filter((file) => file !== "" && existsSync(join(checkout, file)))) {
    cpSync(join(checkout, file), join(repository, file));
  }
  const settings = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"];
  run(repository, "git", "init");
  run(repository, "git", "add", ".");
  run(repository, "git", ...settings.flatMap((setting) => ["-c", setting]), "commit", "--message", "Release");
  symlinkSync(join(checkout, "node_modules"), join(repository, "node_modules"), "junction");

  const pack = () => join(folder, run(repository, "npm", "pack", "--silent", "--pack-destination", folder));
  const tarball = pack();
  run(repository, "npm", "version", "minor", "--no-git-tag-version");
  // Without these two scripts, the second tarball reuses the build of the first.
  run(repository, "npm", "pkg", "delete", "scripts.prepack", "scripts.prepare");
  project.provide("release", { tarball, laterTarball: pack(), gitUrl: `git+${pathToFileURL(repository)}` });

  const pnpm = await installOnce(PNPM, async (prefix) => run(folder, "npm", "install", "--prefix", prefix, PNPM));
  project.provide("pnpm", join(pnpm, "node_modules/.bin/pnpm"));

  return () => rmSync(folder, { recursive: true, force: true });
}
