import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { signal } from "./launch";

/** Runs `task` when no other process of this user is running one. A lock whose process has ended counts for nothing. */
export async function oneAtATime<T>(task: () => Promise<T>): Promise<T> {
  const lock = join(tmpdir(), `kube-route53-${userInfo().uid}.lock`);
  while (isHeld(lock)) await setTimeout(500);
  // Two that get here in the same instant both run, which only costs time.
  writeFileSync(lock, String(process.pid));
  try {
    return await task();
  } finally {
    rmSync(lock, { force: true });
  }
}

function isHeld(lock: string): boolean {
  const holder = existsSync(lock) ? Number(readFileSync(lock, "utf8")) : 0;
  return holder > 0 && signal(holder, 0);
}
