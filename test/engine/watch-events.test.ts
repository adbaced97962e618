// What the team that owns an object learns from the watcher, which has only the rights of examples/watch.
import { beforeAll, describe, expect, test } from "vitest";
import { launch } from "../../scripts/toolchain";
import { ingress, lb } from "../kubernetes/manifests";
import {
  apiServerPrograms,
  createStack,
  editZone,
  emulate,
  kubectlProgram,
  scratchFolder,
  startApiServer,
  succeeded,
  zoneLines,
} from "../support";
import { applyExample, startWatcher } from "./watcher";

const [bin, kubectl] = [await apiServerPrograms(), await kubectlProgram()];

const program = `
  const filter = ({ hostname }) => hostname !== "quiet.example.com";
  const discover = { kinds: ["Ingress", "Service"] };
  new KubernetesDns("edge", { zones: ["example.com"], discover, filter, ttl: pulumi.secret(4321) });`;

const site = (name: string, host: string, address = "192.0.2.1", annotations = {}) =>
  ingress(name, [host], lb(address), annotations);

describe.skipIf(!bin || !kubectl)("watch", () => {
  let cluster, emulator, watcher;
  const late = ingress("shop/late", ["late.example.com"], null);
  const secure = site("shop/secure", "secure.example.com");
  secure.spec.tls = [{ hosts: ["tls-only.example.com"] }];

  const events = async () =>
    (await cluster.list("v1", "Event")).filter(({ source }) => source.component === "kube-route53");
  const told = async () =>
    (await events())
      .map(({ involvedObject: on, type, reason }) => `${on.namespace}/${on.name} ${type} ${reason}`)
      .sort();

  beforeAll(async () => {
    [cluster, emulator] = await Promise.all([startApiServer(bin!), emulate()]);
    const token = await applyExample(cluster, kubectl!);
    await cluster.create(
      ...["shop", "blog"].map((name) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name } })),
      site("shop/web", "web.example.com", "192.0.2.77"),
      site("shop/taken", "taken.example.com"),
      site("shop/quiet", "quiet.example.com"),
      site("shop/theirs", "theirs.example.com", "192.0.2.1", { controller: "other" }),
      secure,
      late,
    );
    editZone(emulator, "example.com", ["taken.example.com A 203.0.113.9"]);
    const stack = createStack(emulator, { env: { KUBECONFIG: cluster.kubeconfigFile() } });
    succeeded(await stack.up({ program }));
    watcher = startWatcher(stack, ["--listen", "127.0.0.1:0"], { KUBECONFIG: cluster.kubeconfigFile(token) });
  });

  const standing = [
    "shop/late Warning DnsPending",
    "shop/secure Warning DnsSkipped",
    "shop/taken Warning DnsBlocked",
    "shop/theirs Warning DnsSkipped",
  ];

  test("warns of each host that has no record, where kubectl shows it", async () => {
    await watcher.eventually(async () => expect(await told()).toEqual(standing));
    const home = scratchFolder();
    const args = ["describe", "ingress/taken", "--namespace=shop", `--kubeconfig=${cluster.kubeconfigFile()}`];
    expect(succeeded(await launch(kubectl!, args, { cwd: home, env: { HOME: home } })).stdout).toMatch(
      /Warning +DnsBlocked .* kube-route53 +KubernetesDns "edge" reports taken.example.com as blocked.*Use another host/,
    );
  });

  test("tells of each change of an outcome, and of nothing that is secret or another tenant's", async () => {
    await watcher.logged("The run succeeded");
    await cluster.setStatus(late, lb("192.0.2.2"));
    await cluster.create(site("blog/copy", "web.example.com", "192.0.2.88"));
    const news = ["blog/copy Warning DnsSkipped", "shop/late Normal DnsPublished"];
    await watcher.eventually(async () => expect(await told()).toEqual([...news, ...standing]));

    const all = await events();
    const textIn = (namespace) =>
      all.flatMap(({ metadata, message }) => (metadata.namespace === namespace ? message : [])).join("\n");
    expect(textIn("blog")).not.toMatch(/shop|192.0.2.77|4321/);
    expect(textIn("shop")).not.toMatch(/blog|192.0.2.88|203.0.113.9|4321/);
  });

  test("lists each host at /hosts", async () => {
    const hosts = JSON.parse((await watcher.get("/hosts")).replace(/^200 /, ""));
    expect(hosts.map(({ hostname, source, status }) => `${source} ${hostname} ${status}`).sort()).toEqual([
      "Ingress blog/copy web.example.com skipped",
      "Ingress shop/late late.example.com published",
      "Ingress shop/secure secure.example.com published",
      "Ingress shop/secure tls-only.example.com skipped",
      "Ingress shop/taken taken.example.com blocked",
      "Ingress shop/theirs theirs.example.com skipped",
      "Ingress shop/web web.example.com published",
    ]);
    expect(hosts.filter(({ status, reason }) => status !== "published" && !reason)).toEqual([]);
  });

  test("without the right to write Events, says so once and goes on", async () => {
    const role = {
      apiVersion: "rbac.authorization.k8s.io/v1",
      kind: "ClusterRole",
      metadata: { name: "kube-route53" },
    };
    const { rules } = await cluster.get(role);
    await cluster.patch(role, { rules: rules.filter(({ resources }) => !resources.includes("events")) });
    const refused = async () => {
      const counts = (await cluster.send("GET", "/metrics")).match(
        /(?<=^authorization_attempts_total\{result="no-opinion"\} )\d+/m,
      );
      return Number(counts?.[0] ?? 0);
    };
    const before = await refused();
    await cluster.create(site("shop/one", "one.example.com"), site("blog/two", "two.example.com"));
    await watcher.logged(/warning: An Event could not be written.*403.*Grant `create`/);
    await watcher.eventually(async () => expect(await refused()).toBeGreaterThanOrEqual(before + 2));

    await cluster.setStatus(late, lb("192.0.2.3"));
    await watcher.eventually(() =>
      expect(zoneLines(emulator, "example.com").join()).toContain("late.example.com A 192.0.2.3"),
    );
    expect([watcher.count(/An Event/), await watcher.get("/readyz")]).toEqual([1, "200 ok\n"]);
    watcher.signal();
    succeeded(await watcher.running);
  });
});
