// The processes of a real kube-apiserver and its etcd, on loopback.
import { generateKeyPairSync } from "node:crypto";
import { writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { join } from "node:path";
import { launch } from "../../scripts/toolchain";
import { cleanUpLater, scratchFolder } from "./cleanup";

export const ADMIN_TOKEN = "admin-token-1f0c";
/** Of the user "guest", who may list nothing until a test binds a role to that name. */
export const GUEST_TOKEN = "guest-token-77ab";

export async function freePort() {
  const server = createServer();
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Starts etcd. The API server is left to the caller, who may start it more than once. */
export async function controlPlane(bin: string, serverFlags: Record<string, unknown>) {
  const folder = scratchFolder();
  const [port, ...etcdPorts] = await Promise.all([freePort(), freePort(), freePort()]);
  const [clients, peers] = etcdPorts.map((etcdPort) => `http://127.0.0.1:${etcdPort}`);
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  writeFileSync(join(folder, "key.pem"), privateKey.export({ type: "sec1", format: "pem" }));
  writeFileSync(join(folder, "tokens.csv"), `${ADMIN_TOKEN},admin,1,system:masters\n${GUEST_TOKEN},guest,2\n`);

  function start(program: string, flags: Record<string, unknown>) {
    const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    const running = launch(join(bin, program), args, { cwd: folder, env: {} });
    cleanUpLater(() => (running.kill(), running));
    return running;
  }

  return {
    url: `https://127.0.0.1:${port}`,
    certificate: join(folder, "certs/apiserver.crt"),
    etcd: start("etcd", {
      "data-dir": "etcd",
      "listen-client-urls": clients,
      "advertise-client-urls": clients,
      "listen-peer-urls": peers,
      "initial-advertise-peer-urls": peers,
      "initial-cluster": `default=${peers}`,
      "unsafe-no-fsync": true,
    }),
    launchServer: () =>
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
        // No controller would lift the finalizer of a foreground deletion, which is what Pulumi's provider asks for.
        "enable-garbage-collector": false,
        ...serverFlags,
      }),
  };
}
