// Which cluster discovery reads. Each cluster here is a path of one small server, and has one host that names it.
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { lb, service } from "../kubernetes/manifests";
import { listen } from "../route53/aws-stand-in";
import { createStack, emulate, failed, kubernetesProvider, scratchFolder, succeeded } from "../support";
import { code } from "./kubernetes-programs";

const provider = await kubernetesProvider();
const asked = new Set<string>();
const port = await listen(
  createServer(({ url }, response) => {
    const [, cluster, path] = /^\/([^/?]*)([^?]*)/.exec(url);
    const items = [service("web", { hostname: `${cluster}.example.com` }, lb("192.0.2.1"))];
    if (path === "/api/v1/services") asked.add(cluster);
    const reply = { "/apis": { kind: "APIGroupList" }, "/api/v1/services": { kind: "ServiceList", items } }[path];
    response.writeHead(reply ? 200 : 404).end(code(reply ?? {}));
  }),
);

/** Its contexts and clusters have these names, and the first is current. */
const kubeconfig = (...names: string[]) =>
  code({
    clusters: names.map((name) => ({ name, cluster: { server: `http://127.0.0.1:${port}/${name}` } })),
    contexts: names.map((name) => ({ name, context: { cluster: name } })),
    "current-context": names[0],
  });

async function newStack() {
  const file = join(scratchFolder(), "config");
  writeFileSync(file, kubeconfig("ambient", "ambient-other"));
  asked.clear();
  return createStack(await emulate(), { kubernetes: { provider, kubeconfig: file } });
}

const PRELUDE = `
  const { Provider } = require("@pulumi/kubernetes/provider");
  const dns = (name, discover, opts) =>
    (exports[name] = new KubernetesDns(name, { zones: ["example.com"], discover: { kinds: ["Service"], ...discover } }, opts).hostnames);`;

test.skipIf(!provider)("a provider's kubeconfig, context and cluster are followed, and `discover` wins", async () => {
  const stack = await newStack();
  const program = `${PRELUDE}
    const kubeconfig = pulumi.secret(${code(kubeconfig("a", "b", "c", "d"))});
    const parent = new pulumi.ComponentResource("test:index:App", "app", {}, { providers: [new Provider("b", { kubeconfig, context: "b" })] });
    const c = new Provider("c", { kubeconfig, context: "b", cluster: "c" });
    const late = new Upstream("cluster", { value: ${code(kubeconfig("late"))} }).value;
    dns("given", {}, { provider: new Provider("a", { kubeconfig }) });
    dns("inherited", {}, { parent });
    dns("cluster", {}, { providers: [c] });
    dns("context", { context: "d" }, { provider: c });
    dns("kubeconfig", { kubeconfig: ${code(kubeconfig("own"))} }, { provider: c });
    dns("environment", {}, { provider: new Provider("env", { context: "ambient-other" }) });
    dns("late", {}, { provider: new Provider("late", { kubeconfig: late }) });
    dns("configured", {});`;
  const config = { "kubernetes:kubeconfig": kubeconfig("unread", "stack"), "kubernetes:cluster": "stack" };
  const preview = succeeded(await stack.preview({ program, config }));
  expect(preview.output.match(/this preview is incomplete/g)).toHaveLength(1);
  expect([...asked].sort()).toEqual(["a", "ambient-other", "b", "c", "d", "own", "stack"]);

  succeeded(await stack.up());
  const clusters = Object.entries(await stack.outputs()).map(([name, [host]]) => [name, host.split(".")[0]]);
  expect(Object.fromEntries(clusters)).toEqual({
    ...{ given: "a", inherited: "b", cluster: "c", context: "d", kubeconfig: "own" },
    ...{ environment: "ambient-other", late: "late", configured: "stack" },
  });

  // The provider's state still has the old kubeconfig, which the preview must not read.
  asked.clear();
  succeeded(await stack.preview({ program: program.replaceAll("/late\\", "/rebuilt\\") }));
  expect([...asked].sort()).toEqual(["a", "ambient-other", "b", "c", "d", "own", "stack"]);
});

test.skipIf(!provider)("the environment's cluster and keys are refused where they may be the wrong ones", async () => {
  const stack = await newStack();
  const awaiting = `${PRELUDE} dns("edge", {}, { dependsOn: new Provider("a", { kubeconfig: ${code(kubeconfig("a"))} }) });`;
  expect(failed(await stack.preview({ program: awaiting })).output).toMatch(/`dependsOn`.*`providers`/);

  const off = (name: string) => ({ "pulumi:disable-default-providers": [name] });
  const discovering = { program: `${PRELUDE} dns("edge", {});`, config: off("kubernetes") };
  expect(failed(await stack.preview(discovering)).output).toMatch(/disable-default-providers.*`providers`/);
  expect(asked.size).toBe(0);

  const program = `new DnsRecord("www", { name: "www.example.com", targets: ["192.0.2.1"] });`;
  expect(failed(await stack.preview({ program, config: off("aws") })).output).toMatch(/disable-default.*`aws: {}`/);
});
