import { createServer } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkout, launch } from "../../scripts/toolchain";
import { ingress, lb } from "../kubernetes/manifests";
import { listen } from "../route53/aws-stand-in";
import { createStack, emulate, kubeconfigFor, succeeded, zoneLines } from "../support";

const host = (name, address) => ingress(name, [`${name}.example.com`], lb(address));

test("a watcher whose filter captures an older list undoes nothing, and one that only fills a cache goes on", async () => {
  let items = [host("a", "192.0.2.1"), host("b", "192.0.2.1")];
  const server = createServer(({ url }, response) => {
    const reply = {
      "/apis": { kind: "APIGroupList" },
      "/apis/networking.k8s.io/v1/ingresses": { kind: "List", items },
    }[url.replace(/\?.*/, "")];
    response.writeHead(reply ? 200 : 404).end(JSON.stringify(reply));
  });
  const kubeconfig = kubeconfigFor(`http://127.0.0.1:${await listen(server)}`, "");
  const emulator = await emulate();
  const stack = createStack(emulator);
  const program = `
    const [allowed, seen] = [new Set(process.env.HOSTS), new Set()];
    function filter({ hostname }) {
      if (!seen.has(hostname)) pulumi.log.info(hostname + " is in " + pulumi.getStack());
      seen.add(hostname);
      return allowed.has(hostname[0]);
    }
    const discover = { kinds: ["Ingress"], kubeconfig: ${JSON.stringify(kubeconfig)} };
    new KubernetesDns("edge", { zones: ["example.com"], discover, filter });`;
  const args = [join(checkout, "dist/cli/main.js"), "watch", "--once", "--stack", "dev"];
  const watchOnce = (HOSTS) => launch(process.execPath, args, { cwd: stack.folder, env: { ...stack.env, HOSTS } });
  succeeded(await stack.up({ program, env: { HOSTS: "abc" } }));

  expect(await watchOnce("a")).toMatchObject({ exitCode: 2, output: expect.stringContaining("other arguments") });
  expect(zoneLines(emulator, "example.com")).toHaveLength(2);

  items = [...items, host("c", "192.0.2.3")];
  succeeded(await watchOnce("abc"));
  expect(zoneLines(emulator, "example.com")).toContain("c.example.com A 192.0.2.3");
});
