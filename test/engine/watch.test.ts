// `kube-route53 watch` with the real CLI and a real API server. The tests of a group share one watcher, in order.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { checkout } from "../../scripts/toolchain";
import { ingress, lb, service } from "../kubernetes/manifests";
import {
  apiServerPrograms,
  createStack,
  editZone,
  emulate,
  kubectlProgram,
  markerNames,
  scratchFolder,
  startApiServer,
  succeeded,
  zoneLines,
} from "../support";
import { applyExample, holdNextWrite, startWatcher } from "./watcher";

const [bin, kubectl] = [await apiServerPrograms(), await kubectlProgram()];
/** The watcher that was started last. */
let latest;

const eventually = (check) => latest.eventually(check);
const watch = (stack, flags: string[], env = {}) => (latest = startWatcher(stack, flags, env));
const host = (name: string, address = "192.0.2.1") => ingress(name, [`${name}.example.com`], lb(address));

describe.skipIf(!bin || !kubectl)("watch", () => {
  let cluster, emulator, asPod: string, podToken: string;
  const has = (line: string) => eventually(() => expect(zoneLines(emulator, "example.com")).toContain(line));

  const holdWrite = (cause: () => unknown) => holdNextWrite(emulator, cause);

  beforeAll(async () => {
    [cluster, emulator] = await Promise.all([startApiServer(bin!), emulate()]);
    podToken = await applyExample(cluster, kubectl!);
    asPod = cluster.kubeconfigFile(podToken);
  });

  describe("with the example's rights, and changes waiting for every other resource", () => {
    const program = `
      const { TTL = 300, VERSION = "192.0.2.101" } = process.env;
      const zones = ["example.com"];
      const discover = { kinds: ["Ingress", "Service"], namespaces: ["default"] };
      const edge = new KubernetesDns("edge", { zones, discover, ttl: Number(TTL), maxDeletes: 1 });
      new Upstream("dependent", { value: VERSION }, { dependsOn: edge });
      new Upstream("only-in-" + VERSION, { value: 1 });
      new DnsRecord("child", { name: "child.example.com", targets: [VERSION] }, { parent: edge });
      const status = { loadBalancer: { ingress: [{ ip: VERSION }] } };
      const fixed = { metadata: { name: "fixed" }, spec: { rules: [{ host: "fixed.example.com" }] }, status };
      new KubernetesDns("edge-2", { zones, ingresses: [fixed] });
      exports[VERSION] = VERSION;`;
    const node = { apiVersion: "v1", kind: "Node", metadata: { name: "n" } };
    const nodeAt = (address: string) => ({ addresses: [{ type: "ExternalIP", address }] });
    const weighted = { "set-identifier": "blue", "aws-weight": "5" };
    const old = ingress("old", ["old.example.com"], lb("192.0.2.1"), weighted);
    let stack, watcher, others;
    const resourcesOfOthers = async () =>
      // A secret is encrypted anew whenever state is saved.
      JSON.parse(succeeded(await stack.run(["stack", "export", "--show-secrets"])).stdout)
        .deployment.resources.filter(({ urn }) => !/::edge(\/|-deployment|$)|:providers:/.test(urn))
        .map(({ urn, inputs, outputs }) => ({ urn, inputs, outputs }))
        .sort((a, b) => a.urn.localeCompare(b.urn));

    beforeAll(async () => {
      const port = service("port", { hostname: "port.example.com" }, null, { type: "NodePort", ports: [{ port: 80 }] });
      await cluster.create(host("web"), old, port, { ...node, status: nodeAt("192.0.2.50") });
      stack = createStack(emulator, { env: { KUBECONFIG: cluster.kubeconfigFile() } });
      succeeded(await stack.up({ program }));
      others = await resourcesOfOthers();
      editZone(emulator, "example.com", ["web.example.com A 203.0.113.9"]);
      watcher = watch(stack, ["--listen", "127.0.0.1:0"], { KUBECONFIG: asPod, VERSION: "192.0.2.102" });
    });

    test("its first run repairs drift, and only then is it ready", async () => {
      await watcher.logged("Listening");
      expect([await watcher.get("/healthz"), await watcher.get("/readyz")]).toEqual([
        "200 ok\n",
        "503 No run has succeeded yet.\n",
      ]);
      await eventually(async () => expect(await watcher.get("/readyz")).toBe("200 ok\n"));
      expect(zoneLines(emulator, "example.com")).toContain("web.example.com A 192.0.2.1");
    });

    test("what derivation does not read starts no run and no request", async () => {
      emulator.clearRequests();
      await cluster.setStatus(node, { conditions: [{ type: "Ready", lastHeartbeatTime: "2030-01-01T00:00:00Z" }] });
      await cluster.patch(host("web"), { metadata: { annotations: { "example.com/owner": "shop" } } });
      await cluster.create(service("db", {}, null, { type: "ClusterIP", ports: [{ port: 5432 }] }));
      await watcher.calm();
      expect([watcher.count(/Running/), emulator.requests]).toEqual([1, []]);
    });

    test("a new, a changed and a removed host are followed, and so is a Node, in diff's words", async () => {
      await cluster.create(host("new"));
      await cluster.remove(old);
      await cluster.setStatus(node, nodeAt("192.0.2.51"));
      await watcher.logged(/Z \+ new.example.com A 192.0.2.1 /);
      await watcher.logged(/Z ~ port.example.com A 192.0.2.50 .*-> 192.0.2.51 /);
      await watcher.logged(/Z - old.example.com A .*192.0.2.1 /);
      expect(zoneLines(emulator, "example.com")).toEqual([
        "child.example.com A 192.0.2.101",
        "fixed.example.com A 192.0.2.101",
        "new.example.com A 192.0.2.1",
        "port.example.com A 192.0.2.51",
        "web.example.com A 192.0.2.1",
      ]);
    });

    test("no other resource was touched, nor the stack's outputs, and no credential was stored", async () => {
      await watcher.calm();
      expect(await resourcesOfOthers()).toEqual(others);
      const state = succeeded(await stack.run(["stack", "export", "--show-secrets"])).stdout;
      expect(state + watcher.running.soFar()).not.toContain(podToken);
    });

    test("200 changes during a write cause one more, and no run", async () => {
      const before = watcher.count(/Running/);
      const release = await holdWrite(() => cluster.setStatus(host("web"), lb("198.51.100.0")));
      const path = "/apis/networking.k8s.io/v1/namespaces/default/ingresses/web/status";
      for (let last = 1; last <= 200; last++) await cluster.send("PATCH", path, { status: lb(`198.51.100.${last}`) });
      release();
      await watcher.logged("-> 198.51.100.200 ");
      // The last events may still have been on their way, and the minute since the last run may be over.
      expect(watcher.count(/-> 198.51.100/)).toBeLessThanOrEqual(3);
      expect(watcher.count(/Running/) - before).toBeLessThanOrEqual(1);
      await watcher.calm();
    });

    test("a deletion waits for somebody's lock, which it names and leaves alone, and addresses do not", async () => {
      await cluster.create(host("brief"));
      await has("brief.example.com A 192.0.2.1");
      await watcher.calm();
      const locks = join(fileURLToPath(stack.env.PULUMI_BACKEND_URL), ".pulumi/locks/organization/test/dev");
      mkdirSync(locks, { recursive: true });
      writeFileSync(join(locks, "other.json"), JSON.stringify({ pid: 1, username: "ci", hostname: "ci" }));
      await cluster.remove(host("brief"));
      await watcher.logged(/created by ci@ci.*pulumi cancel[^]*Another update holds the stack's lock/);
      await cluster.setStatus(host("web"), lb("192.0.2.2"));
      await has("web.example.com A 192.0.2.2");
      expect(zoneLines(emulator, "example.com")).toContain("brief.example.com A 192.0.2.1");
      rmSync(join(locks, "other.json"));
      await watcher.logged(/Z - brief.example.com A 192.0.2.1 /);
      await watcher.calm();
    });

    test("while Route 53 fails it says why and is not ready, and then it catches up", async () => {
      emulator.addFault({ kind: "denied", action: "ChangeResourceRecordSets", times: Infinity });
      await cluster.setStatus(host("web"), lb("192.0.2.3"));
      await watcher.logged(/error: .*web.example.com.*ChangeResourceRecordSets[^]*The run failed/);
      expect(await watcher.get("/readyz")).toBe("503 The last run failed. See the log.\n");
      emulator.clearFaults();
      await has("web.example.com A 192.0.2.3");
      await watcher.calm();
    });

    test("it finds a restarted API server again, and withholds too many deletions", async () => {
      await cluster.stop();
      await watcher.logged(/Lost the watch on \S+ingresses/);
      expect(await watcher.get("/readyz")).toMatch("503 A watch on the cluster is down");
      await cluster.start();
      // In one step, or each run could delete one.
      const release = await holdWrite(() => cluster.setStatus(host("web"), lb("192.0.2.4")));
      await Promise.all([cluster.remove(host("new")), cluster.remove(service("port", {}))]);
      release();
      await watcher.logged(/warning: .*are withheld.*new.example.com, port.example.com/);
      await eventually(async () => expect(await watcher.get("/readyz")).toBe("200 ok\n"));
      expect(zoneLines(emulator, "example.com")).toHaveLength(5);
      await watcher.calm();
    });

    test("it does not undo a newer deployment, and goes on once that is rolled back", async () => {
      succeeded(await stack.up({ env: { TTL: "60" } }));
      await cluster.setStatus(host("web"), lb("192.0.2.5"));
      await watcher.logged(/"edge" was last deployed with other arguments[^]*outdated and applies nothing/);
      expect(await watcher.get("/readyz")).toMatch(/^503 The watcher is outdated.*other arguments/);
      expect(zoneLines(emulator, "example.com")).toContain("web.example.com A 192.0.2.4 [ttl=60]");

      succeeded(await stack.up());
      await cluster.setStatus(host("web"), lb("192.0.2.6"));
      await has("web.example.com A 192.0.2.6");
      await watcher.calm();
    });

    test("its metrics count all this", async () => {
      const metrics = await watcher.get("/metrics");
      const value = (name: string) => Number(metrics.split(`\nkube_route53_${name} `)[1].split("\n")[0]);
      expect(value('runs_total{result="succeeded"}')).toBe(watcher.count(/The run succeeded/));
      for (const result of ["failed", "locked", "outdated"]) {
        expect(value(`runs_total{result="${result}"}`)).toBeGreaterThan(0);
      }
      expect(value("last_success_timestamp_seconds")).toBeCloseTo(Date.now() / 1000, -3);
      expect(value('records{status="published"}')).toBe(3);
      expect(value("delay_seconds_count")).toBeGreaterThanOrEqual(7);
      expect(value("delay_seconds_sum")).toBeGreaterThan(0);
    });

    test("SIGTERM lets the run finish", async () => {
      // The one's deletion starts a run, which records the other.
      await cluster.create(host("brief"), host("last"));
      await Promise.all(["brief", "last"].map((name) => has(`${name}.example.com A 192.0.2.1`)));
      const release = await holdWrite(() => cluster.remove(host("brief")));
      watcher.signal();
      await watcher.logged("Stopping");
      release();
      expect(succeeded(await watcher.running).output).toMatch(/Stopping[^]*The run succeeded/);
    });
  });

  describe("with a filter and a secret", () => {
    const program = `
      const zones = [{ id: "ZWATCH", name: "example.org" }];
      const discover = { kinds: ["Ingress"], namespaces: ["kube-public"] };
      const filter = ({ hostname }) => hostname !== "hidden.example.org";
      if (!require("fs").existsSync("removed")) {
        new KubernetesDns("org", { zones, discover, filter, ttl: pulumi.secret(4321) });
      }`;
    const site = ingress("kube-public/site", ["www.example.org", "hidden.example.org"], lb("192.0.2.1"));
    const shop = ingress("kube-public/shop", ["shop.example.org"]);
    const published = (address: string) => [`www.example.org A ${address} [ttl=4321]`];
    let stack;

    beforeAll(async () => {
      emulator.createZone({ id: "ZWATCH", name: "example.org" });
      await cluster.create(site, shop);
      stack = createStack(emulator, { env: { KUBECONFIG: asPod } });
      await stack.run(["stack", "export"], { program });
    });
    const once = async (...flags) => watch(stack, ["--once", ...flags]).running;
    const failure = (pattern) => ({ exitCode: 2, output: expect.stringMatching(pattern) });

    test("--once fails without a project, a stack, or a first deployment", async () => {
      expect(await once("--cwd", scratchFolder())).toMatchObject(failure("has no Pulumi.yaml"));
      expect(await once("--stack", "gone")).toMatchObject(failure('There is no stack "gone"'));
      expect(await once()).toMatchObject(failure(/"org" is not in the stack.*run `pulumi up` once/));
      expect(zoneLines(emulator, "example.org")).toEqual([]);
    });

    test("--once makes one run, with the example's policy, and prints no secret", async () => {
      succeeded(await stack.up());
      await Promise.all([cluster.setStatus(site, lb("192.0.2.2")), cluster.remove(shop)]);
      emulator.clearRequests();
      const { output } = succeeded(await once());
      expect(output).toMatch(/^(?![^]*4321)[^]*- shop.example.org [^]*~ www.example.org /);
      expect(markerNames(emulator, "example.org")).toHaveLength(1);
      expect(zoneLines(emulator, "example.org")).toEqual(published("192.0.2.2"));
      const [{ Action }] = JSON.parse(readFileSync(join(checkout, "examples/watch/iam-policy.json"), "utf8")).Statement;
      expect(new Set(emulator.requests.map(({ action }) => `route53:${action}`))).toEqual(new Set(Action));
    });

    test("a second signal cancels the run, and leaves no lock and no pending step", async () => {
      let watcher;
      editZone(emulator, "example.org", ["www.example.org A 192.0.2.3"]);
      const release = await holdWrite(() => (watcher = watch(stack, [])));
      watcher.signal();
      await watcher.logged("Stopping");
      watcher.signal();
      await watcher.logged("Cancelling");
      release();
      expect(succeeded(await watcher.running).output).toMatch(/Cancelling[^]*error: .*cancel[^]*The run failed/);
      expect((await stack.state()).deployment.pending_operations).toBeUndefined();
    });

    test("--interval repairs drift, and a checkout that loses the component deletes nothing", async () => {
      const watcher = watch(stack, ["--interval", "1s"]);
      await watcher.logged("The run succeeded");
      expect(watcher.count(/lock/)).toBe(0);
      editZone(emulator, "example.org", ["delete www.example.org A"]);
      await eventually(() => expect(zoneLines(emulator, "example.org")).toEqual(published("192.0.2.2")));

      writeFileSync(join(stack.folder, "removed"), "");
      expect(await watcher.running).toMatchObject(
        failure(/has lost KubernetesDns "org"[^]*has no KubernetesDns with `discover`, so there is nothing to watch/),
      );
      expect(zoneLines(emulator, "example.org")).toEqual(published("192.0.2.2"));
    });
  });
});
