import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

const tasks: (() => unknown)[] = [];

afterAll(async () => {
  for (const task of tasks.splice(0).reverse()) await task();
});

/** Runs `task` after the file's last test, so that it serves `beforeAll` and concurrent tests alike. */
export function cleanUpLater(task: () => unknown) {
  tasks.push(task);
}

/** An empty folder outside the checkout, removed after the file's last test. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "kube-route53-")));
  cleanUpLater(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}
