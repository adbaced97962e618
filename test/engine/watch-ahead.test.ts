// What the watcher publishes ahead of its runs, and what becomes of that. The tests of a group share a stack, in order.
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { ingress, lb, service } from "../kubernetes/manifests";
import {
  ADMIN_TOKEN,
  apiServerPrograms,
  cliIsAtLeast,
  createStack,
  editZone,
  emulate,
  markerNames,
  startApiServer,
  succeeded,
  zoneLines,
} from "../support";
import { startWatcher } from "./watcher";

const bin = await apiServerPrograms();

/** A stack with a zone and a namespace of its own, and the watcher that was started last. */
async function watchedStack(cluster, namespace: string, program: string) {
  const emulator = await emulate();
  await cluster.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } });
  const stack = createStack(emulator, { env: { KUBECONFIG: cluster.kubeconfigFile() } });
  const locks = join(fileURLToPath(stack.env.PULUMI_BACKEND_URL), ".pulumi/locks/organization/test/dev");
  const inFolder = (name: string) => join(stack.folder, name);
  const scene = {
    emulator,
    stack,
    watcher: undefined,
    host: (name: string, last = 1) => ingress(`${namespace}/${name}`, [`${name}.example.com`], lb(`192.0.2.${last}`)),
    move: (name: string, last: number) => cluster.setStatus(scene.host(name), lb(`192.0.2.${last}`)),
    /** Such as "web 1" for web.example.com at 192.0.2.1. */
    zone: () => zoneLines(emulator, "example.com").map((line) => line.replace(".example.com A 192.0.2.", " ")),
    has: (...lines) => scene.watcher.eventually(() => expect(scene.zone()).toEqual(expect.arrayContaining(lines))),
    lacks: (name) => scene.watcher.eventually(() => expect(scene.zone().join()).not.toContain(name)),
    deploy: (options = {}) =>
      stack
        .up({ program: `const namespaces = [${JSON.stringify(namespace)}];\n${program}`, ...options })
        .then(succeeded),
    async start(env = {}, until: string | RegExp = "The run succeeded") {
      scene.watcher = startWatcher(stack, ["--listen", "127.0.0.1:0"], env);
      await scene.watcher.logged(until);
    },
    kill: () => (scene.watcher.running.kill(), scene.watcher.running),
    lock() {
      mkdirSync(locks, { recursive: true });
      writeFileSync(join(locks, "other.json"), JSON.stringify({ pid: 1, username: "ci", hostname: "ci" }));
    },
    unlock: () => rmSync(join(locks, "other.json")),
    async recorded() {
      const { resources = [] } = (await stack.state()).deployment;
      const records = resources.filter(({ urn }) => urn.includes("::edge/"));
      return records.map(({ outputs }) => `${outputs.name.split(".")[0]} ${outputs.targets[0]?.split(".")[3]}`).sort();
    },
    /** Stops the next run once it has listed the cluster, until the result is called. */
    async pauseRun(cause: () => unknown) {
      writeFileSync(inFolder("pause"), "");
      await cause();
      await scene.watcher.eventually(() => expect(existsSync(inFolder("paused"))).toBe(true));
      return () => ["pause", "paused"].forEach((name) => rmSync(inFolder(name)));
    },
  };
  return scene;
}

/** Another address of a server. */
async function relayTo(url: string) {
  const sockets = [];
  const server = createServer((near) => {
    const far = connect(Number(new URL(url).port), "127.0.0.1");
    near.pipe(far).pipe(near);
    sockets.push(...[near, far].map((socket) => socket.on("error", () => {})));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => (server.close(), sockets.forEach((socket) => socket.destroy()));
  return { url: url.replace(/\d+$/, server.address().port), close };
}

/** Keeps the records from the engine while the file `pause` exists. */
const PAUSABLE = `
  const fs = require("fs");
  const { registerResource } = pulumi.runtime.getMonitor().constructor.prototype;
  pulumi.runtime.getMonitor().registerResource = async function (request, ...rest) {
    if (request.getName().startsWith("edge/") && !pulumi.runtime.isDryRun() && fs.existsSync("pause")) {
      fs.writeFileSync("paused", "");
      while (fs.existsSync("pause")) await new Promise((wake) => setTimeout(wake, 50));
    }
    registerResource.call(this, request, ...rest);
  };`;

describe.skipIf(!bin)("the watcher", () => {
  let cluster;
  beforeAll(async () => void (cluster = await startApiServer(bin!)));

  describe("beside other runs", () => {
    const program = `${PAUSABLE}
      const { HIDDEN = "hidden" } = process.env;
      const filter = ({ name }) => name !== HIDDEN;
      const mapHostnames = ({ metadata }, found) => (metadata.name === "mapped" ? ["renamed.example.com"] : found);
      const discover = { kinds: ["Ingress", "Service"], namespaces };
      new KubernetesDns("edge", { zones: ["example.com"], discover, filter, mapHostnames, maxDeletes: 10 });
      new DnsRecord("own", { name: "own.example.com", targets: [] });
      new Upstream("other", { value: HIDDEN });`;
    let scene;
    const runs = () => scene.watcher.count(/Running[.,]/);

    beforeAll(async () => {
      scene = await watchedStack(cluster, "beside", program);
      await cluster.create(scene.host("web"), scene.host("a"), scene.host("b"), scene.host("c"));
      await scene.deploy();
    });

    test("a run from changed code that does not deploy the component is no deployment", async () => {
      const env = { HIDDEN: "web" };
      await scene.deploy({ env, flags: ["--target", await scene.stack.urn("other")] });
      if (cliIsAtLeast(160)) succeeded(await scene.stack.refresh({ env, flags: ["--run-program"] }));
      expect((await startWatcher(scene.stack, ["--once"], env).running).output).toContain("with other arguments");
    });

    test("one that starts under a lock publishes, by the program's functions, and takes nothing back", async () => {
      scene.lock();
      await Promise.all([scene.move("web", 2), cluster.create(scene.host("early"))]);
      await scene.start({}, "holds the stack's lock");
      await cluster.create(scene.host("hidden"), scene.host("own"), scene.host("mapped"), scene.host("brief"));
      await scene.has("brief 1", "renamed 1");
      await Promise.all([cluster.remove(scene.host("brief")), cluster.remove(scene.host("a")), scene.move("web", 3)]);
      await scene.has("web 3");
      expect(scene.zone()).toEqual(["a 1", "b 1", "brief 1", "c 1", "early 1", "renamed 1", "web 3"]);
      expect(await scene.recorded()).toEqual(["a 1", "b 1", "c 1", "web 1"]);
    });

    test("the run records that, and a host that it no longer declares goes, each logged once", async () => {
      scene.unlock();
      await scene.watcher.logged("The run succeeded");
      expect(scene.zone()).toEqual(["b 1", "c 1", "early 1", "renamed 1", "web 3"]);
      expect(await scene.recorded()).toEqual(["b 1", "c 1", "early 1", "own undefined", "renamed 1", "web 3"]);
      expect([/\+ early/, /-> 192.0.2.3 /, /- brief/, /- a\./].map(scene.watcher.count)).toEqual([1, 1, 1, 1]);
      const { resources } = (await scene.stack.state()).deployment;
      const { inputs, outputs } = resources.find(({ urn }) => urn.endsWith("::edge-deployment"));
      expect(JSON.stringify([inputs, outputs])).not.toContain("scopes");
      expect(await scene.watcher.get("/hosts")).toMatch(/own.example.com[^}]*skipped[^}]*Another resource/);
    });

    test("a Service with no host starts no run, and a blocked host is read again and never logged as added", async () => {
      await scene.watcher.calm();
      const [before, db] = [runs(), service("beside/db", {}, null, { type: "ClusterIP", ports: [{ port: 5432 }] })];
      scene.emulator.clearRequests();
      await cluster.create(db);
      for (const version of ["1", "2", "3"]) await cluster.patch(db, { metadata: { labels: { version } } });
      await scene.watcher.calm();
      expect([runs(), scene.emulator.requests]).toEqual([before, []]);

      editZone(scene.emulator, "example.com", ["taken.example.com A 192.0.2.99"]);
      await cluster.create(scene.host("taken"));
      await scene.watcher.logged(/warning: .*taken.example.com/);
      await cluster.remove(scene.host("b"));
      await scene.watcher.logged(/- b\.example[^]*The run succeeded/);
      expect(scene.watcher.count(/\+ taken/)).toBe(0);
      editZone(scene.emulator, "example.com", ["delete taken.example.com A"]);
      await scene.has("taken 1");
      await scene.watcher.calm();
    });

    test("its own run, which listed the cluster earlier, writes no older address and deletes no host that is back", async () => {
      const seen = new Set();
      await scene.move("web", 4);
      await scene.has("web 4");
      const resume = await scene.pauseRun(() => cluster.remove(scene.host("c")));
      await cluster.create(scene.host("c"));
      await scene.move("web", 5);
      await scene.has("web 5");
      const stop = scene.emulator.onCommit(() => void seen.add(scene.zone().join()));
      resume();
      await scene.watcher.logged(/has come back[^]*The run succeeded/);
      stop();
      expect([...seen]).toEqual(["c 1,early 1,renamed 1,taken 1,web 5"]);
      await scene.watcher.calm();
    });

    test("a deployment that listed the cluster earlier does not leave its older address", async () => {
      let deploying;
      await scene.move("web", 6);
      await scene.has("web 6");
      const resume = await scene.pauseRun(() => void (deploying = scene.deploy()));
      await Promise.all([scene.move("web", 7), cluster.create(scene.host("during"))]);
      await scene.has("web 7", "during 1");
      resume();
      await deploying;
      await scene.watcher.logged(/-> 192.0.2.7 [^]*-> 192.0.2.7 /);
      await scene.has("web 7", "during 1");
      await scene.watcher.calm();
    });

    /** Kills it between two writes and their run. One of the two hosts then leaves the cluster. */
    async function killAfter(staying: string, leaving: string) {
      await scene.watcher.calm();
      scene.lock();
      await cluster.create(scene.host(staying), scene.host(leaving));
      await scene.has(`${staying} 1`, `${leaving} 1`);
      await scene.kill();
      await cluster.remove(scene.host(leaving));
      scene.unlock();
    }

    test("after a kill, the next start records or removes what state lacks", async () => {
      await killAfter("d", "gone");
      await scene.start();
      expect(scene.zone()).toEqual(["c 1", "d 1", "during 1", "early 1", "renamed 1", "taken 1", "web 7"]);
      expect((await scene.recorded()).filter((line) => !line.startsWith("own"))).toEqual(scene.zone());
    });

    test("so does a deployment, whose preview says so", async () => {
      await killAfter("e", "lost");
      expect(succeeded(await scene.stack.preview()).output).toMatch(/remove[^]*lost.example.com/);
      await scene.deploy();
      expect(scene.zone()).toEqual(["c 1", "d 1", "during 1", "e 1", "early 1", "renamed 1", "taken 1", "web 7"]);
      succeeded(await scene.stack.preview({ flags: ["--expect-no-changes"] }));
    });

    test("after a newer deployment it publishes nothing, not even where no claim has changed", async () => {
      await scene.start();
      await scene.deploy({ env: { HIDDEN: "f" } });
      const before = scene.zone();
      await Promise.all([cluster.create(scene.host("f")), scene.move("web", 8)]);
      await scene.watcher.logged("outdated and applies nothing");
      expect(scene.zone()).toEqual(before);
      await scene.kill();
    });

    test("a destroy takes along what is unrecorded, and the watcher puts nothing back", async () => {
      await scene.start({ HIDDEN: "f" });
      await cluster.create(scene.host("g"));
      await scene.has("g 1");
      succeeded(await scene.stack.destroy());
      expect(scene.zone()).toEqual([]);
      await Promise.all([cluster.create(scene.host("h")), scene.move("web", 9)]);
      await scene.watcher.logged(/"edge" is not in the stack/);
      expect([scene.zone(), markerNames(scene.emulator, "example.com")]).toEqual([[], []]);
      expect((await scene.stack.state()).deployment.resources ?? []).toEqual([]);
      await scene.kill();
    });
  });

  describe("where a change takes a run", () => {
    const program = `
      const pass = () => undefined;
      const of = (name) => ({ zones: ["example.com"], discover: { kinds: ["Ingress"], namespaces }, domains: { include: [name + ".example.com"] } });
      const hidden = new Set(["hidden"]);
      new KubernetesDns("old", of("old"), { transformations: [pass] });
      const parent = new pulumi.ComponentResource("test:index:Parent", "parent", {}, { transforms: [pass] });
      new KubernetesDns("new", of("new"), { parent });
      new KubernetesDns("set", { ...of("set"), filter: ({ name }) => !hidden.has(name) });
      new KubernetesDns("edge", { ...of("edge"), adopt: true, maxDeletes: 2 });`;
    let scene;
    const names = ["old", "new", "set", "edge"];
    const edge = (name: string, last = 1) =>
      ingress(`waiting/${name}`, [`${name}.edge.example.com`], lb(`192.0.2.${last}`));

    beforeAll(async () => {
      scene = await watchedStack(cluster, "waiting", program);
      await cluster.create(...names.map((name) => scene.host(name)), ...["x", "y", "z"].map((name) => edge(name)));
      await scene.deploy();
      await scene.start();
    });

    test("under a transformation, with a function that it cannot carry, and for an adoption, and it says why", async () => {
      await scene.watcher.logged(/"old" takes a run. A transformation/);
      await scene.watcher.logged(/"new" takes a run. A transformation/);
      await scene.watcher.logged(/"set" takes a run. Its `filter`/);
      await scene.watcher.calm();
      scene.lock();
      editZone(scene.emulator, "example.com", ["taken.edge.example.com A 192.0.2.99"]);
      await cluster.create(edge("taken"));
      for (const name of names) await scene.move(name, 2);
      await scene.has("edge 2");
      await scene.watcher.logged("holds the stack's lock");
      await scene.has("old 1", "new 1", "set 1", "taken.edge 99");
      scene.unlock();
      await scene.has("old 2", "new 2", "set 2", "taken.edge 1");
    });

    test("deletions add up over an hour, less those of hosts that came within it, and no addition offsets one", async () => {
      await cluster.create(edge("review"), edge("more"));
      await scene.has("review.edge 1", "more.edge 1");
      for (const name of ["review", "x", "y"]) {
        await cluster.remove(edge(name));
        await scene.lacks(`${name}.edge`);
      }
      await cluster.remove(edge("z"));
      await scene.watcher.logged(/With those of the last hour.*withheld.*z.edge.example.com/);
      await scene.has("z.edge 1");
      await scene.kill();
    });
  });

  test("a deployment removes the host of a stack's first watcher, which was killed before any run", async () => {
    const program = `new KubernetesDns("edge", { zones: ["example.com"], discover: { kinds: ["Ingress"], namespaces } });`;
    const scene = await watchedStack(cluster, "first", program);
    await cluster.create(scene.host("web"));
    await scene.deploy();
    scene.lock();
    await scene.start({}, "holds the stack's lock");
    await cluster.create(scene.host("brief"));
    await scene.has("brief 1");
    await scene.kill();
    await cluster.remove(scene.host("brief"));
    scene.unlock();
    await scene.deploy();
    expect([scene.zone(), markerNames(scene.emulator, "example.com").length]).toEqual([["web 1"], 1]);
  });

  test("it tells a private zone's change from the public one's, and asks the program again when the kubeconfig names another address", async () => {
    const program = `new KubernetesDns("edge", { zones: ["ZTEST1", "ZINNER"], discover: { kinds: ["Ingress"], namespaces } });`;
    const scene = await watchedStack(cluster, "moving", program);
    scene.emulator.createZone({ id: "ZINNER", name: "example.com", private: true });
    await cluster.create(scene.host("web"));
    await scene.deploy();
    const [file, config] = [join(scene.stack.folder, "kubeconfig"), JSON.stringify(cluster.kubeconfig(ADMIN_TOKEN))];
    const relay = await relayTo(cluster.url);
    writeFileSync(file, config.replace(cluster.url, relay.url));
    await scene.start({ KUBECONFIG: file });
    writeFileSync(file, config);
    relay.close();
    await scene.watcher.logged("Lost the watch");
    await scene.move("web", 2);
    await scene.watcher.logged(/-> 192.0.2.2 \(TTL 300\)\n/);
    await scene.watcher.logged(/-> 192.0.2.2 \(TTL 300\) +\[private zone\]/);
    await scene.watcher.eventually(async () => expect(await scene.watcher.get("/readyz")).toBe("200 ok\n"));
    await scene.kill();
  });
});
