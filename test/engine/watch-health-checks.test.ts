import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { ingress, lb } from "../kubernetes/manifests";
import { apiServerPrograms, createStack, emulate, startApiServer, succeeded } from "../support";
import { checkedLines, probes } from "../support/health-checks";
import { startWatcher } from "./watcher";

const bin = await apiServerPrograms();

const program = `new KubernetesDns("edge", {
  zones: ["example.com", "example.org"],
  discover: { kinds: ["Ingress"] },
  routing: { setIdentifier: "east", weight: 1 },
  healthCheck: { path: "/healthz" },
});`;

test.skipIf(!bin)("a check follows its address under the watcher, ahead of any run", async () => {
  const cluster = await startApiServer(bin!);
  const emulator = await emulate({ zones: [{ name: "example.com" }, { name: "example.org" }] });
  const stack = createStack(emulator, { env: { KUBECONFIG: cluster.kubeconfigFile() } });
  const web = ingress("default/web", ["web.example.com", "web.example.org"], lb("1.2.3.1"));
  const lines = () => ["example.com", "example.org"].flatMap((zone) => checkedLines(emulator, zone));
  const line = (name, address) => `${name} A ${address} [id=east weight=1 check=${address}]`;
  const webAt = (address) => [line("web.example.com", address), line("web.example.org", address)];
  const seen = new Set();
  emulator.onCommit(() => lines().forEach((one) => seen.add(one)));
  await cluster.create(web);
  succeeded(await stack.up({ program }));
  const watcher = startWatcher(stack);
  await watcher.logged("The run succeeded");

  // While another update holds the lock, only the watcher itself can write.
  const locks = join(fileURLToPath(stack.env.PULUMI_BACKEND_URL), ".pulumi/locks/organization/test/dev");
  async function locked(work) {
    await watcher.calm();
    mkdirSync(locks, { recursive: true });
    writeFileSync(join(locks, "other.json"), JSON.stringify({ pid: 1, username: "ci", hostname: "ci" }));
    await work();
    rmSync(join(locks, "other.json"));
  }
  // The old checks stay until the name servers have the change, and hold up neither the next address nor a run.
  emulator.configure({ syncDelayMs: Infinity });
  await locked(async () => {
    for (const address of ["1.2.3.4", "1.2.3.2"]) {
      await cluster.setStatus(web, lb(address));
      await watcher.eventually(() => expect(lines()).toEqual(webAt(address)));
    }
  });
  await watcher.eventually(() => expect(watcher.count(/The run succeeded/)).toBeGreaterThan(1));
  expect([lines(), probes(emulator)]).toEqual([webAt("1.2.3.2"), ["1.2.3.1", "1.2.3.2", "1.2.3.4"]]);
  emulator.configure({ syncDelayMs: 0 });
  await watcher.eventually(() => expect(probes(emulator)).toEqual(["1.2.3.2"]));

  // A destroy takes along the checks that no run has recorded.
  await locked(async () => {
    await cluster.create(ingress("default/new", ["new.example.com"], lb("1.2.3.9")));
    await cluster.setStatus(web, lb("1.2.3.3"));
    await watcher.eventually(() => expect(probes(emulator)).toEqual(["1.2.3.3", "1.2.3.9"]));
    await watcher.eventually(() => expect(lines()).toEqual([line("new.example.com", "1.2.3.9"), ...webAt("1.2.3.3")]));
    watcher.running.kill();
    await watcher.running;
  });
  succeeded(await stack.destroy());
  expect([lines(), emulator.healthChecks()]).toEqual([[], []]);
  expect([...seen].filter((one) => one.includes("deleted"))).toEqual([]);
});
