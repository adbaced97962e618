import { writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { join } from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { stringify } from "yaml";
import { discover } from "../../provider/kubernetes/discovery/discover";
import { DEFAULT_KINDS, kindWithId } from "../../provider/kubernetes/kinds";
import { customKind } from "../../provider/kubernetes/kinds/custom";
import { kubeObject } from "../../provider/kubernetes/objects/source";
import { endpoints, httpProxy, ingress, lb, LB1, object, service } from "../kubernetes/manifests";
import {
  cleanUpLater,
  createStack,
  emulate,
  failed,
  scenario,
  scratchFolder,
  succeeded,
  ADMIN_TOKEN,
  apiServerPrograms,
  freePort,
  GUEST_TOKEN,
  kubeconfigFor,
  startApiServer,
} from "../support";
import { aliasLines, code, example } from "./kubernetes-programs";

const bin = await apiServerPrograms();

const GATEWAY_API = "gateway.networking.k8s.io";
const namespace = (name: string, labels = {}) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name, labels } });
const labelled = (manifest) => ({ ...manifest, metadata: { ...manifest.metadata, labels: { dns: "yes" } } });
const named = (path: string, status, type = "LoadBalancer") =>
  service(path, { hostname: `${path.split("/")[1]}.example.com` }, status, { type, ports: [{ port: 80 }] });

const parentRef = { name: "gw", namespace: "infra" };
const accepted = { parents: [{ parentRef, conditions: [{ type: "Accepted", status: "True" }] }] };
const allowedRoutes = { namespaces: { from: "Selector", selector: { matchLabels: { tier: "web" } } } };
const listeners = ["HTTPS", "TLS"].map((protocol) => ({
  protocol,
  hostname: `${protocol}.example.com`,
  allowedRoutes,
}));
const api = labelled(named("shop/api", lb("192.0.2.10")));
const apps = ingress("shop/apps", ["*.apps.example.com"], lb(LB1));
const pending = named("infra/pending", null);
const OBJECTS = [
  namespace("shop", { tier: "web" }),
  namespace("infra"),
  api,
  apps,
  named("shop/port", null, "NodePort"),
  pending,
  {
    apiVersion: "v1",
    kind: "Node",
    metadata: { name: "n" },
    status: { addresses: [{ type: "ExternalIP", address: "192.0.2.50" }] },
  },
  object(`${GATEWAY_API}/v1`, "Gateway", "infra/gw", {}, { listeners }, { addresses: [{ value: "192.0.2.30" }] }),
  labelled(object(`${GATEWAY_API}/v1`, "HTTPRoute", "shop/web", {}, { parentRefs: [parentRef] }, accepted)),
  object(`${GATEWAY_API}/v1alpha2`, "TLSRoute", "shop/tls", {}, { parentRefs: [parentRef] }, accepted),
  endpoints("shop/apex", { dnsName: "example.com", recordType: "A", targets: ["192.0.2.60"] }),
];

describe.skipIf(bin === undefined)("with a real API server", () => {
  let cluster: Awaited<ReturnType<typeof startApiServer>>;
  beforeAll(async () => {
    cluster = await startApiServer(bin!);
    await cluster.install(...OBJECTS.filter(({ kind }) => /Gateway|Route|DNSEndpoint/.test(kind)));
    await cluster.create(...OBJECTS);
  });

  async function found(query, manifests = []) {
    const passed = manifests.map((manifest) => kubeObject(kindWithId(manifest.kind), manifest, "passed"));
    const { objects, referred, absent } = await discover(
      { kubeconfig: cluster.kubeconfig(), ...query, kinds: query?.kinds?.map(kindWithId) },
      passed,
    );
    const labels = (list) => list.filter(({ kind }) => kind.id !== "Namespace").map(({ label }) => label);
    return { objects: labels(objects), referred: labels(referred), absent: absent.map(({ id }) => id) };
  }

  test("lists are read page by page, and a missing CRD is no error", async () => {
    expect(await found({ pageSize: 1, namespaces: ["shop", "infra", "shop"], kinds: ["Service", "DNSEntry"] })).toEqual(
      {
        objects: ["Service shop/api", "Service shop/port", "Service infra/pending"],
        referred: ["Node default/n"],
        absent: ["DNSEntry"],
      },
    );
  });

  test("a route's Gateway is read although the query leaves it out", async () => {
    expect(await found({ namespaces: ["shop"], labelSelector: "dns in (yes)" })).toEqual({
      objects: ["Service shop/api", "HTTPRoute shop/web"],
      referred: ["Gateway infra/gw"],
      absent: [],
    });
  });

  test("what the program's own objects refer to is read too, unless the program has it", async () => {
    const route = object(`${GATEWAY_API}/v1`, "HTTPRoute", "shop/own", {}, { parentRefs: [parentRef] });
    const own = [route, named("shop/own", null, "NodePort")];
    const query = { kinds: ["Ingress"] };
    expect((await found(query, own)).referred).toEqual(["Gateway infra/gw", "Node default/n"]);
    const gateway = object(`${GATEWAY_API}/v1`, "Gateway", "infra/gw", {});
    expect((await found(query, [...own, gateway, object("v1", "Node", "mine", {})])).referred).toEqual([]);
  });

  test("a kubeconfig may be a path, YAML, JSON, or found as kubectl finds it", async () => {
    const file = join(scratchFolder(), "config");
    writeFileSync(file, stringify(cluster.kubeconfig()));
    vi.stubEnv("KUBECONFIG", file);
    for (const kubeconfig of [file, stringify(cluster.kubeconfig()), code(cluster.kubeconfig()), undefined]) {
      expect((await found({ kubeconfig, context: "test", kinds: ["Ingress"] })).objects).toEqual(["Ingress shop/apps"]);
    }
    vi.unstubAllEnvs();
  });

  test("a refusal names its cause", async () => {
    await expect(found({ kubeconfig: cluster.kubeconfig("expired") })).rejects.toThrow(/401.*Renew/);
    await expect(found({ labelSelector: "a b c" })).rejects.toThrow(/400.*unable to parse/);
  });

  test("the discovery example follows the cluster, and a failed listing deletes nothing", () => {
    const steady = [
      "example.com A 192.0.2.60",
      "https.example.com A 192.0.2.30",
      "port.example.com A 192.0.2.50",
      "tls.example.com A 192.0.2.30",
    ];
    const discovering = (options) =>
      `new KubernetesDns("cluster", { zones: ["example.com"], discover: ${code(options)} });`;
    return scenario({
      steps: [
        {
          program: example("discovery"),
          config: { "test:domain": "example.com", "test:kubeconfig": cluster.kubeconfigFile() },
          output:
            /^(?![^]*does not serve)[^]*Service infra\/pending: It has no address yet.*the next `pulumi up` publishes it/,
          zone: [...steady, "api.example.com A 192.0.2.10", ...aliasLines("*.apps.example.com", LB1)],
          settles: false,
        },
        {
          program: discovering({ kubeconfig: cluster.kubeconfig(GUEST_TOKEN) }),
          fails: /403.*forbidden.*Grant `list`/,
        },
        {
          program: discovering({ kubeconfig: cluster.kubeconfig(), namespaces: ["shpo"] }),
          fails: "discover.allowEmpty",
          after: async ({ stack }) =>
            expect(code(await stack.run(["stack", "export", "--show-secrets"]))).not.toContain(ADMIN_TOKEN),
        },
        {
          program: discovering({}),
          before: ({ stack }) =>
            Promise.all([
              stack.run(["config", "set", "--secret", "kubernetes:kubeconfig", code(cluster.kubeconfig())]),
              cluster.setStatus(api, lb("192.0.2.11")),
              cluster.setStatus(pending, lb("192.0.2.40")),
              cluster.remove(apps),
            ]),
          zone: [...steady, "api.example.com A 192.0.2.11", "pending.example.com A 192.0.2.40"],
        },
      ],
    });
  });

  test("an Ingress that a new Helm release makes is found after it, and is pending until it has an address", async () => {
    const emulator = await emulate();
    const stack = createStack(emulator);
    const program = `
      const { Release } = require("@pulumi/kubernetes/helm/v3/release");
      const gate = new DnsRecord("gate", { name: "gate.example.com", targets: ["192.0.2.1"] });
      const release = new Release("metrics", { chart: "metrics" }, { dependsOn: gate });
      const discover = { kubeconfig: ${code(cluster.kubeconfig())}, namespaces: ["default"] };
      new KubernetesDns("metrics", { zones: ["example.com"], discover }, { dependsOn: release });
      const kubeconfig = release.id.apply(() => discover.kubeconfig);
      new KubernetesDns("new-cluster", { zones: ["example.com"], discover: { kubeconfig, labelSelector: "none", allowEmpty: true } });`;
    const preview = succeeded(await stack.preview({ program }));
    expect(preview.output.match(/this preview is incomplete/g)).toHaveLength(2);

    // The stand-in provider makes nothing, so the Ingress appears with the record that the release waits for.
    const metrics = ingress("metrics", ["metrics.example.com"], null);
    const stop = emulator.onCommit(() => (stop(), void cluster.create(metrics)));
    expect(succeeded(await stack.up()).output).toContain("Ingress default/metrics: It has no address yet");
  });

  describe("with other kinds and fewer rights", () => {
    const site = object("example.com/v1", "Site", "global", {});
    const proxy = httpProxy("extra/proxy", "proxy.example.com", undefined);
    const set = object(`${GATEWAY_API}/v1`, "ListenerSet", "extra/set", {}, { parentRef });
    const parentRefs = [{ kind: "ListenerSet", name: "set" }];
    const route = object(`${GATEWAY_API}/v1`, "HTTPRoute", "extra/route", {}, { parentRefs });
    const HTTP_PROXY = kindWithId("HTTPProxy.projectcontour.io");
    const inExtra = (more = {}, token = ADMIN_TOKEN) =>
      discover({ kubeconfig: cluster.kubeconfig(token), namespaces: ["extra", "infra"], ...more });
    const labels = (objects) => objects.map(({ label }) => label);

    beforeAll(async () => {
      await cluster.install({ ...site, plural: "websites", scope: "Cluster" }, proxy, set);
      const rbac = { apiVersion: "rbac.authorization.k8s.io/v1", metadata: { name: "defaults" } };
      const rules = DEFAULT_KINDS.filter((kind) => kind !== HTTP_PROXY).map(({ group, plural }) => ({
        apiGroups: [group],
        resources: [plural],
        verbs: ["list"],
      }));
      const binding = {
        roleRef: { kind: "ClusterRole", name: "defaults" },
        subjects: [{ kind: "User", name: "guest" }],
      };
      await cluster.create(namespace("extra"), site, proxy, set, route);
      await cluster.create(
        { ...rbac, kind: "ClusterRole", rules },
        { ...rbac, kind: "ClusterRoleBinding", ...binding },
      );
    });

    test("a custom kind's plural and scope are looked up, and `discover.kinds` does not hide it", async () => {
      const [custom, mistyped] = ["Site", "Siet"].map((kind) => customKind({ ...site, kind, hostnames: () => [] }));
      const settings = { kinds: [kindWithId("Service"), HTTP_PROXY, custom, mistyped] };
      const { objects, absent } = await inExtra({ settings, kinds: [kindWithId("Ingress")] });
      expect(labels(objects)).toEqual([`${HTTP_PROXY.id} extra/proxy`, "Site.example.com default/global"]);
      expect(absent).toEqual([mistyped]);
    });

    test("an administrator sees every kind, the ListenerSet and the cluster's UID", async () => {
      const { objects, referred, identity } = await inExtra();
      expect(labels(objects)).toContain(`${HTTP_PROXY.id} extra/proxy`);
      expect(labels(referred)).toContain("ListenerSet extra/set");
      expect(identity.uid).toBe((await cluster.get(namespace("kube-system"))).metadata.uid);
    });

    test("a role that lacks some of that does not fail, and is told of the kind", async () => {
      const { identity } = await vi.waitFor(
        async () => {
          const { objects, forbidden, referred, identity } = await inExtra({ namespaces: ["extra"] }, GUEST_TOKEN);
          expect([labels(objects), forbidden, referred]).toEqual([["HTTPRoute extra/route"], [HTTP_PROXY], []]);
          return { identity };
        },
        { timeout: 60_000 },
      );
      expect(identity).toEqual({ server: (await inExtra()).identity.server });
    });
  });
});

describe("with no cluster", () => {
  test("a closed port and a server that never answers both end in an error", async () => {
    const at = (port: number) => kubeconfigFor(`https://127.0.0.1:${port}`, "token");
    await expect(discover({ kubeconfig: at(await freePort()) })).rejects.toThrow(/could not be reached.*ECONNREFUSED/);

    const silent = createServer((socket) => socket.on("error", () => {}));
    await new Promise<void>((resolve) => silent.listen(0, "127.0.0.1", resolve));
    cleanUpLater(() => silent.close());
    const kubeconfig = at((silent.address() as AddressInfo).port);
    await expect(discover({ kubeconfig, timeoutSeconds: 0.2 })).rejects.toThrow("no answer within 0.2 s");
  });

  test("a bad kubeconfig is an error that does not repeat it", async () => {
    const message = (connection) => discover(connection).catch((error) => error.message);
    expect(await message({ kubeconfig: "users:\n  - token: hush\n bad: [" })).toMatch(
      /^(?!.*hush).*kubeconfig is malformed/s,
    );
    expect(await message({ kubeconfig: join(scratchFolder(), "hush") })).toMatch(
      /^(?!.*hush).*cannot be read \(ENOENT\)/s,
    );
    const kubeconfig = kubeconfigFor(`https://127.0.0.1:${await freePort()}`, "token");
    expect(await message({ kubeconfig, context: "prod" })).toContain('has no context "prod"');
  });

  test("where the Kubernetes client is needed and missing, the error says what to install", async () => {
    const hide = `export function resolve(name, context, next) {
      return next(name === "@kubernetes/client-node" ? "@kubernetes/not-installed" : name, context);
    }`;
    const kubeconfig = kubeconfigFor(`https://127.0.0.1:${await freePort()}`, "token");
    kubeconfig.users[0].user = { "auth-provider": { name: "oidc" } };
    const program = `
      require("node:module").register("data:text/javascript," + encodeURIComponent(${code(hide)}));
      new KubernetesDns("cluster", { zones: [{ id: "Z1", name: "example.com" }], discover: ${code({ kubeconfig })} });`;
    expect(failed(await createStack(await emulate()).preview({ program })).output).toContain(
      "npm install @kubernetes/client-node",
    );
  });
});
