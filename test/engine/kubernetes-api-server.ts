// A real kube-apiserver and etcd on loopback. No controller runs, so a test sets each status itself.
import { generateKeyPairSync } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:https";
import { createServer, type AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, vi } from "vitest";
import { APIS } from "../../provider/kubernetes/api";
import { condaTool, launch } from "../../scripts/toolchain";
import { cleanUpLater, scratchFolder } from "../support";

/** The folder of both programs. Without micromamba it is undefined, except in CI, where that is an error. */
export async function apiServerPrograms() {
  const bin = await condaTool("kubernetes", ["kubernetes-server=1.34", "etcd"]);
  if (bin !== undefined) return bin;
  if (process.env.CI) throw new Error("The discovery tests need micromamba, to install kube-apiserver and etcd.");
  console.warn("Skipping the discovery tests: they need micromamba, to install kube-apiserver and etcd.");
  return undefined;
}

export async function freePort() {
  const server = createServer();
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

export function kubeconfigFor(server: string, token: string, cluster = {}) {
  return {
    apiVersion: "v1",
    kind: "Config",
    clusters: [{ name: "test", cluster: { server, ...cluster } }],
    users: [{ name: "test", user: { token } }],
    contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
    "current-context": "test",
  };
}

export const ADMIN_TOKEN = "admin-token-1f0c";
/** Of a user who may list nothing. */
export const GUEST_TOKEN = "guest-token-77ab";

function startPrograms(bin: string, folder: string, [port, clientPort, peerPort]: number[]) {
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  writeFileSync(join(folder, "key.pem"), privateKey.export({ type: "sec1", format: "pem" }));
  writeFileSync(join(folder, "tokens.csv"), `${ADMIN_TOKEN},admin,1,system:masters\n${GUEST_TOKEN},guest,2\n`);
  const [clients, peers] = [clientPort, peerPort].map((etcdPort) => `http://127.0.0.1:${etcdPort}`);
  const start = (program: string, flags: Record<string, unknown>) => {
    const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    const running = launch(join(bin, program), args, { cwd: folder, env: {} });
    cleanUpLater(() => (running.kill(), running));
    return running;
  };
  return [
    start("etcd", {
      "data-dir": "etcd",
      "listen-client-urls": clients,
      "advertise-client-urls": clients,
      "listen-peer-urls": peers,
      "initial-advertise-peer-urls": peers,
      "initial-cluster": `default=${peers}`,
      "unsafe-no-fsync": true,
    }),
    start("kube-apiserver", {
      "etcd-servers": clients,
      "bind-address": "127.0.0.1",
      "advertise-address": "127.0.0.1",
      "secure-port": port,
      "endpoint-reconciler-type": "none",
      "cert-dir": "certs",
      "service-cluster-ip-range": "10.96.0.0/16",
      "service-account-issuer": "https://127.0.0.1",
      "service-account-key-file": "key.pem",
      "service-account-signing-key-file": "key.pem",
      "token-auth-file": "tokens.csv",
      "authorization-mode": "RBAC",
    }),
  ];
}

export async function startApiServer(bin: string) {
  const folder = scratchFolder();
  const ports = await Promise.all([freePort(), freePort(), freePort()]);
  const server = `https://127.0.0.1:${ports[0]}`;
  const certificate = join(folder, "certs/apiserver.crt");

  async function send(method: string, path: string, body?: object) {
    const type = method === "PATCH" ? "application/merge-patch+json" : "application/json";
    const options = {
      method,
      ca: readFileSync(certificate),
      headers: { authorization: `Bearer ${ADMIN_TOKEN}`, "content-type": type },
    };
    const response = await new Promise((resolve, reject) =>
      request(server + path, options, resolve)
        .on("error", reject)
        .end(JSON.stringify(body)),
    );
    const reply = await json(response);
    expect(response.statusCode, JSON.stringify(reply)).toBeLessThan(300);
  }
  const untilServed = (path: string) => vi.waitFor(() => send("GET", path), { timeout: 120_000, interval: 250 });

  const ended = startPrograms(bin, folder, ports).map((program) => program.then(({ output }) => output));
  const failure = await Promise.race([untilServed("/api/v1/namespaces/default"), ...ended]);
  if (failure !== undefined) throw new Error(`The API server did not start:\n${failure}`);

  function collectionOf({ apiVersion, kind, metadata }) {
    const scope = ["Node", "Namespace"].includes(kind) ? "" : `/namespaces/${metadata.namespace ?? "default"}`;
    return `/${apiVersion === "v1" ? "api" : "apis"}/${apiVersion}${scope}/${APIS[kind].plural}`;
  }
  const pathOf = (manifest) => `${collectionOf(manifest)}/${manifest.metadata.name}`;
  const setStatus = (manifest, status: unknown) => send("PATCH", `${pathOf(manifest)}/status`, { status });

  return {
    kubeconfig: (token = ADMIN_TOKEN) => kubeconfigFor(server, token, { "certificate-authority": certificate }),
    setStatus,
    remove: (manifest) => send("DELETE", pathOf(manifest)),
    async create(...manifests) {
      for (const { status, ...manifest } of manifests) {
        await send("POST", collectionOf(manifest), manifest);
        if (status) await setStatus(manifest, status);
      }
    },
    /** Installs a CRD that takes any fields. */
    async install(kind: string, version: string) {
      const { group, plural } = APIS[kind];
      const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
      await send("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", {
        metadata: { name: `${plural}.${group}`, annotations: { "api-approved.kubernetes.io": "unapproved, a test" } },
        spec: {
          group,
          scope: "Namespaced",
          names: { kind, plural },
          versions: [{ name: version, served: true, storage: true, schema, subresources: { status: {} } }],
        },
      });
      await untilServed(`/apis/${group}/${version}/${plural}`);
    },
  };
}
