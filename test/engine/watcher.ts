// `kube-route53 watch` as a process of its own, and the cluster of examples/watch.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, vi } from "vitest";
import { checkout, launch } from "../../scripts/toolchain";
import { cleanUpLater, scratchFolder, succeeded } from "../support";

export function startWatcher(stack, flags: string[] = [], env = {}) {
  const args = [join(checkout, "dist/cli/main.js"), "watch", "--stack", "dev", "--cwd", stack.folder, ...flags];
  const running = launch(process.execPath, args, { cwd: checkout, env: { ...stack.env, ...env }, detached: true });
  cleanUpLater(running.kill);
  const count = (pattern: RegExp) => running.soFar().match(new RegExp(pattern, "g"))?.length ?? 0;

  /** The watcher's log is part of the failure, and its end cuts the wait short. */
  async function eventually(check) {
    const waiting = vi.waitFor(check, { timeout: 120_000, interval: 100 });
    await Promise.race([waiting, running.then(check)]).catch((error) => {
      throw new Error(`${error.message}\n${running.soFar()}`);
    });
  }

  return {
    running,
    count,
    eventually,
    logged: (pattern) => eventually(() => expect(running.soFar()).toMatch(pattern)),
    signal: () => process.kill(running.pid, "SIGTERM"),
    /** A terminal signals the whole process group. */
    pressCtrlC: () => process.kill(-running.pid, "SIGINT"),
    /** Waits until no run is in progress or about to start. */
    async calm() {
      for (let before = -1; before !== count(/Running/); await sleep(1500)) {
        await eventually(() => expect(count(/after [\d.]+ s\./)).toBe(count(/Running/)));
        before = count(/Running/);
      }
    },
    async get(path: string) {
      const response = await fetch(`http://127.0.0.1:${/port (\d+)/.exec(running.soFar())[1]}${path}`);
      return `${response.status} ${await response.text()}`;
    },
  };
}

/** Keeps Route 53 from answering the next write until the result is called. */
export async function holdNextWrite(emulator, cause: () => unknown) {
  let release;
  const held = new Promise((reached) => {
    const stop = emulator.onCommit(() => (stop(), reached(undefined), new Promise((resolve) => (release = resolve))));
  });
  await cause();
  await held;
  return release;
}

/** Applies the example's manifests, and gives a token of their service account. */
export async function applyExample(cluster, kubectl: string): Promise<string> {
  const example = join(checkout, "examples/watch/kubernetes.yaml");
  const apply = ["apply", "--kubeconfig", cluster.kubeconfigFile(), "--warnings-as-errors", "--filename", example];
  const home = scratchFolder();
  succeeded(await launch(kubectl, apply, { cwd: home, env: { HOME: home } }));
  const account = "/api/v1/namespaces/kube-route53/serviceaccounts/watcher";
  return (await cluster.send("POST", `${account}/token`, { spec: {} })).status.token;
}
