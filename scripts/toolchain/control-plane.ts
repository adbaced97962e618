// A real kube-apiserver and its etcd, on loopback. No controller runs.
import { generateKeyPairSync } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { Agent, request } from "node:https";
import { createServer, type AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { launch, type Launched } from "./launch";

/** The conda-forge packages that have the two programs. */
export const CONTROL_PLANE_PACKAGES = ["kubernetes-server=1.34", "etcd"];
export const ADMIN_TOKEN = "admin-token-1f0c";
/** Of the user "guest", who may list nothing until a role is bound to that name. */
export const GUEST_TOKEN = "guest-token-77ab";

const START_MS = 180_000;

export interface ControlPlane {
  readonly url: string;
  kubeconfig(token?: string): object;
  /** Any request, as the administrator. It must succeed. A PATCH is a merge patch. */
  send(method: string, path: string, body?: object): Promise<unknown>;
  /** Starts the API server, and waits until it is ready. */
  start(): Promise<void>;
  /** Kills the API server. etcd keeps the objects, and `start` serves them again at the same address. */
  stop(): Promise<void>;
  /** Ends etcd too. */
  close(): Promise<void>;
}

export async function freePort(): Promise<number> {
  const server = createServer();
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

export function kubeconfigFor(server: string, token: string, cluster = {}): object {
  return {
    apiVersion: "v1",
    kind: "Config",
    clusters: [{ name: "test", cluster: { server, ...cluster } }],
    users: [{ name: "test", user: { token } }],
    contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
    "current-context": "test",
  };
}

function sender(url: string, certificate: string, agent: Agent): ControlPlane["send"] {
  return async (method, path, body) => {
    const type = method === "PATCH" ? "application/merge-patch+json" : "application/json";
    const headers = { authorization: `Bearer ${ADMIN_TOKEN}`, "content-type": type };
    const response = await new Promise<IncomingMessage>((resolve, reject) =>
      request(url + path, { method, headers, ca: readFileSync(certificate), agent }, resolve)
        .on("error", reject)
        .end(JSON.stringify(body)),
    );
    const reply = await text(response);
    if ((response.statusCode ?? 0) >= 300) throw new Error(`${method} ${path}: ${reply}`);
    return response.headers["content-type"]?.includes("json") ? (JSON.parse(reply) as unknown) : reply;
  };
}

/** Starts etcd in an empty folder. `serverFlags` are kube-apiserver's, without the dashes. */
export async function controlPlane(bin: string, folder: string, serverFlags: object = {}): Promise<ControlPlane> {
  const [port, ...etcdPorts] = await Promise.all([freePort(), freePort(), freePort()]);
  const [clients, peers] = etcdPorts.map((etcdPort) => `http://127.0.0.1:${etcdPort}`);
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  writeFileSync(join(folder, "key.pem"), privateKey.export({ type: "sec1", format: "pem" }));
  writeFileSync(join(folder, "tokens.csv"), `${ADMIN_TOKEN},admin,1,system:masters\n${GUEST_TOKEN},guest,2\n`);
  const [url, certificate] = [`https://127.0.0.1:${port}`, join(folder, "certs/apiserver.crt")];
  const agent = new Agent({ keepAlive: true, timeout: 5000 });
  const send = sender(url, certificate, agent);

  function run(program: string, flags: object): Launched {
    const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    return launch(join(bin, program), args, { cwd: folder, env: {} });
  }
  const etcd = run("etcd", {
    "data-dir": "etcd",
    "listen-client-urls": clients,
    "advertise-client-urls": clients,
    "listen-peer-urls": peers,
    "initial-advertise-peer-urls": peers,
    "initial-cluster": `default=${peers}`,
    "unsafe-no-fsync": true,
  });
  let server: Launched | undefined;

  async function start(): Promise<void> {
    server = run("kube-apiserver", {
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
      // No controller would lift the finalizer of a foreground deletion, which is what Pulumi's provider asks for.
      "enable-garbage-collector": false,
      ...serverFlags,
    });
    for (const deadline = Date.now() + START_MS; Date.now() < deadline;) {
      const ended = await Promise.race([server, etcd, setTimeout(250)]);
      if (ended) throw new Error(`The API server did not start:\n${ended.output}`);
      const answers = await Promise.allSettled(
        ["/readyz", "/api/v1/namespaces/default"].map((path) => send("GET", path)),
      );
      if (answers.every(({ status }) => status === "fulfilled")) return;
    }
    throw new Error(`The API server did not get ready:\n${server.soFar()}`);
  }

  async function end(program: Launched | undefined): Promise<void> {
    program?.kill();
    await program;
    agent.destroy();
  }

  return {
    url,
    kubeconfig: (token = ADMIN_TOKEN) => kubeconfigFor(url, token, { "certificate-authority": certificate }),
    send,
    start,
    stop: () => end(server),
    close: () => end(server).then(() => end(etcd)),
  };
}
