// Hosts that vanish from what discovery reads. A real API server cannot be caught starting, so this one is canned.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkout, launch } from "../../scripts/toolchain";
import { httpProxy, ingress, lb, object, service } from "../kubernetes/manifests";
import { listen } from "../route53/aws-stand-in";
import { createStack, emulate, failed, kubeconfigFor, kubernetesProvider, succeeded, zoneLines } from "../support";
import { code } from "./kubernetes-programs";

const provider = await kubernetesProvider();
const [INGRESSES, PROXIES] = ["/apis/networking.k8s.io/v1/ingresses", "/apis/projectcontour.io/v1/httpproxies"];
const WATCH_ONCE = [join(checkout, "dist/cli/main.js"), "watch", "--once", "--stack", "dev"];
const list = (items: object[]) => ({ kind: "List", items });
const ingresses = (hosts: string) =>
  list([...hosts].map((host) => ingress(host, [`${host}.example.com`], lb("192.0.2.1"))));
const proxies = (hosts: string) =>
  list([...hosts].map((host) => httpProxy(host, `${host}.example.com`, lb("192.0.2.1"))));
const groups = (...names: string[]) => ({
  kind: "APIGroupList",
  groups: names.map((name) => ({ name, versions: [{ version: "v1" }] })),
});

/** Each letter is a host. A reply that is a number is a status. */
async function setUp(hosts: string, options = {}) {
  const replies: Record<string, unknown> = {
    "/apis": groups("networking.k8s.io", "projectcontour.io"),
    "/apis/projectcontour.io/v1": { resources: [{ kind: "HTTPProxy", name: "httpproxies" }] },
    "/api/v1/services": list([]),
    [INGRESSES]: ingresses(hosts),
    [PROXIES]: proxies(""),
  };
  const server = createServer(({ url }, response) => {
    const reply = replies[url.replace(/\?.*/, "")] ?? 404;
    response.writeHead(typeof reply === "number" ? reply : 200).end(code(reply));
  });
  const kubeconfig = kubeconfigFor(`http://127.0.0.1:${await listen(server)}`, "");
  const emulator = await emulate();
  const stack = createStack(emulator, options);
  const program = (more = {}) =>
    `new KubernetesDns("edge", ${code({ zones: ["example.com"], discover: { kubeconfig }, ...more })});`;
  const live = () =>
    zoneLines(emulator, "example.com")
      .map((line) => line[0])
      .join("");
  return { replies, emulator, stack, kubeconfig, program, live };
}

test("a host that moves to a kind which nothing reads stays, until no object of such a kind has it", async () => {
  const { replies, stack, program, live } = await setUp("abcdefgh");
  const own = (objects: object[]) => `new KubernetesDns("own", ${code({ zones: ["example.com"], objects })});`;
  const mapping = (host: string) => object("acme.example/v1", "Mapping", host, {}, { hostname: `${host}.example.com` });
  const verbs = ["list"];
  Object.assign(replies, {
    "/apis": groups("networking.k8s.io", "down.example", "acme.example"),
    "/apis/down.example/v1": 503,
    "/apis/acme.example/v1": {
      resources: ["Mapping", "Vault"].map((kind) => ({ kind, name: `${kind.toLowerCase()}s`, verbs })),
    },
    "/apis/acme.example/v1/mappings": list([mapping("h")]),
    "/apis/acme.example/v1/vaults": 403,
  });
  succeeded(await stack.up({ program: program() + own(ingresses("z").items) }));

  replies[INGRESSES] = ingresses("abcdef");
  const { output } = succeeded(await stack.up({ program: program() + own([mapping("z")]) }));
  expect(output).toMatch(/h.example.com of Mapping.acme.example default\/h \(not read\).*`customKinds`/);
  expect(live()).toBe("abcdefhz");

  replies["/apis/acme.example/v1/mappings"] = list([]);
  succeeded(await stack.up({ program: program() + own([]) }));
  expect(live()).toBe("abcdef");
});

test("neither a namespace's surplus nor a host on an internal network load balancer is published", async () => {
  const { replies, stack, program, live } = await setUp("abc");
  const nlb = lb("edge-1.elb.us-east-1.amazonaws.com");
  const scheme = { "service.beta.kubernetes.io/aws-load-balancer-scheme": "internal" };
  replies["/api/v1/services"] = list([service("nginx/edge", scheme, nlb)]);
  replies[INGRESSES] = list([...ingresses("abc").items, ingress("team/i", ["i.example.com"], nlb)]);
  const { output } = succeeded(await stack.up({ program: program({ kinds: ["Ingress"], maxRecordsPerNamespace: 2 }) }));
  expect(output).toMatch(/c.example.com of .*limit of 2 records/);
  expect(output).toMatch(/i.example.com of .*no internal load balancer in a public zone/);
  expect(live()).toBe("ab");
});

test("a host that moves to another kind stays, whether that is read, forbidden or left out", async () => {
  const { replies, stack, program, live } = await setUp("abcd");
  succeeded(await stack.up({ program: program() }));

  Object.assign(replies, { [INGRESSES]: ingresses("abc"), [PROXIES]: 403 });
  expect(succeeded(await stack.up()).output).toContain("may not list HTTPProxy");
  expect(live()).toBe("abcd");

  replies[PROXIES] = proxies("d");
  succeeded(await stack.up());
  expect(live()).toBe("abcd");

  replies[PROXIES] = 403;
  expect(failed(await stack.up()).output).toMatch(/403 for \S+httpproxies/);

  Object.assign(replies, { [INGRESSES]: ingresses("ab"), [PROXIES]: proxies("cde") });
  succeeded(await stack.up({ program: program({ kinds: ["Ingress"] }) }));
  // The program has given up the kind that d came from, whereas c has moved there.
  expect(live()).toBe("abc");
});

test("a server that is starting loses no kind's records", async () => {
  const { replies, stack, program, live } = await setUp("abc");
  replies[PROXIES] = proxies("d");
  succeeded(await stack.up({ program: program({ kinds: ["Ingress", "HTTPProxy"] }) }));

  Object.assign(replies, { "/apis": groups("networking.k8s.io"), [PROXIES]: 503 });
  const { output } = await stack.up();
  expect([live(), output]).toEqual(["abcd", expect.stringMatching(/503 for \S+httpproxies/)]);
});

test.skipIf(!provider)("the watcher reads its provider's cluster, and its deletions add up", async () => {
  const { replies, stack, kubeconfig, live } = await setUp("abcde", { kubernetes: { provider } });
  const program = `
    const provider = new (require("@pulumi/kubernetes/provider").Provider)("prod", { kubeconfig: pulumi.secret(${code(code(kubeconfig))}) });
    new KubernetesDns("edge", { zones: ["example.com"], discover: {}, maxDeletes: 1 }, { provider });`;
  succeeded(await stack.up({ program }));
  async function watchOnce(hosts: string) {
    replies[INGRESSES] = ingresses(hosts);
    return succeeded(await launch(process.execPath, WATCH_ONCE, { cwd: stack.folder, env: stack.env })).output;
  }

  await watchOnce("abcd");
  expect(live()).toBe("abcd");
  expect(await watchOnce("abc")).toMatch(/last hour.*withheld/);
  expect(live()).toBe("abcd");
});

test("a record that a watcher could not delete is withdrawn by the next watcher", async () => {
  const { replies, emulator, stack, program, live } = await setUp("abc");
  succeeded(
    await stack.up({ program: `const edge = ${program()} new Upstream("app", { value: 1 }, { dependsOn: edge });` }),
  );

  replies[INGRESSES] = ingresses("abd");
  const options = { cwd: stack.folder, env: stack.env };
  const first = spawn(process.execPath, WATCH_ONCE, { ...options, stdio: "ignore" });
  const stop = emulator.onCommit(() => (stop(), void first.kill("SIGTERM")));
  await once(first, "exit");
  expect(live()).toBe("abcd");

  succeeded(await launch(process.execPath, WATCH_ONCE, options));
  expect(live()).toBe("abd");
});
