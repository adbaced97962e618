// What goes wrong around the watcher's runs. The tests share one stack, in order.
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { ingress, lb } from "../kubernetes/manifests";
import {
  apiServerPrograms,
  cliIsAtLeast,
  createStack,
  editZone,
  emulate,
  startApiServer,
  succeeded,
  zoneLines,
} from "../support";
import { holdNextWrite, startWatcher } from "./watcher";

const bin = await apiServerPrograms();
const hosts = [..."abcdefgh"].map((name) => ingress(name, [`${name}.example.com`], lb("192.0.2.1")));

const program = `
  const fs = require("fs");
  if (fs.existsSync("hang")) {
    fs.writeFileSync("hanging", "");
    await new Promise(() => setInterval(() => pulumi.log.info("Still waiting."), 500));
  }
  new KubernetesDns("edge", { zones: ["example.com"], discover: { kinds: ["Ingress"] }, maxDeletes: 8 });`;

describe.skipIf(!bin)("watch", () => {
  let cluster, emulator, stack;

  beforeAll(async () => {
    [cluster, emulator] = await Promise.all([startApiServer(bin!), emulate()]);
    await cluster.create(...hosts);
    stack = createStack(emulator, { env: { KUBECONFIG: cluster.kubeconfigFile() } });
    succeeded(await stack.up({ program }));
  });

  test("says once that Route 53 is down, with a count", async () => {
    emulator.addFault({ kind: "server-error", action: "ListResourceRecordSets", times: Infinity });
    const { exitCode, output } = await startWatcher(stack, ["--once"], { KUBE_ROUTE53_TIMEOUT: "3" }).running;
    emulator.clearFaults();
    expect(exitCode).toBe(2);
    expect(output.match(/error: .*ListResourceRecordSets/g), output).toEqual([
      expect.stringMatching(/^error: a.example.com: The call/),
    ]);
    expect(output).toMatch(/The same goes for 7 more: b.example.com, /);
  });

  test("Ctrl-C lets the run finish", async () => {
    const watcher = startWatcher(stack);
    await watcher.logged("The run succeeded");
    const release = await holdNextWrite(emulator, () => cluster.remove(hosts[0]));
    watcher.pressCtrlC();
    await watcher.logged("Stopping");
    release();
    expect(succeeded(await watcher.running).output).toMatch(/Stopping[^]*- a.example.com [^]*The run succeeded/);
  });

  test("cancels a run whose program hangs, is not ready then, and leaves no lock", async () => {
    const watcher = startWatcher(stack, ["--listen", "127.0.0.1:0"], { KUBE_ROUTE53_RUN_TIMEOUT: "20" });
    await watcher.logged("The run succeeded");
    writeFileSync(join(stack.folder, "hang"), "");
    await cluster.remove(hosts[1]);
    await watcher.logged(/error: The run finished no step for 20 s.*KUBE_ROUTE53_RUN_TIMEOUT[^]*The run failed/);
    expect(await watcher.get("/readyz")).toMatch(/^503 /);

    rmSync(join(stack.folder, "hang"));
    await watcher.eventually(async () => expect(await watcher.get("/readyz")).toBe("200 ok\n"));
    expect(zoneLines(emulator, "example.com")).toHaveLength(6);
    expect(watcher.count(/lock/)).toBe(0);

    rmSync(join(stack.folder, "hanging"));
    writeFileSync(join(stack.folder, "hang"), "");
    await cluster.remove(hosts[2]);
    await watcher.eventually(() => expect(existsSync(join(stack.folder, "hanging"))).toBe(true));
    watcher.pressCtrlC();
    await watcher.logged("Stopping");
    watcher.pressCtrlC();
    expect(succeeded(await watcher.running).output).toMatch(
      /Cancelling(?![^]*KUBE_ROUTE53_RUN_TIMEOUT)[^]*The run failed/,
    );
    rmSync(join(stack.folder, "hang"));
  });

  describe.skipIf(!cliIsAtLeast(169))("refreshes with the current keys", () => {
    async function signersOfRepair(env = {}) {
      editZone(emulator, "example.com", ["delete h.example.com A"]);
      emulator.clearRequests();
      succeeded(await startWatcher(stack, ["--once"], env).running);
      expect(zoneLines(emulator, "example.com")).toContain("h.example.com A 192.0.2.1");
      return [...new Set(emulator.requests.map(({ accessKeyId }) => accessKeyId))];
    }

    test("of the stack's configuration", async () => {
      const setKeys = (id: string) =>
        stack.run(["config", "set-all", "--secret", `aws:accessKey=${id}`, "--secret", `aws:secretKey=secret-${id}`]);
      succeeded(await setKeys("EXPIRED"));
      succeeded(await stack.up());
      succeeded(await setKeys("CURRENT"));
      expect(await signersOfRepair()).toEqual(["CURRENT"]);
      succeeded(await stack.run(["config", "rm-all", "aws:accessKey", "aws:secretKey"]));
    });

    test("of an AWS provider", async () => {
      const provider = 'new (require("@pulumi/aws").Provider)("dns", { accessKey: process.env.KEY, secretKey: "s" })';
      const withProvider = program.replace(/\);$/, `, { providers: [${provider}] });`);
      succeeded(await stack.up({ program: withProvider, env: { KEY: "EXPIRED" } }));
      expect(await signersOfRepair({ KEY: "CURRENT" })).toEqual(["CURRENT"]);
    });
  });
});
