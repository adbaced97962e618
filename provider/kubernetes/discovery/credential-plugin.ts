// Runs a kubeconfig's `exec` plugin, such as `aws eks get-token`, as kubectl does when it has no terminal.
import { execFile } from "node:child_process";
import { jsonOf } from "../../base/json";
import { at, listAt, textAt } from "../objects/manifest";
import { DiscoveryError } from "./errors";
import { contentOf, flagAt, type Access, type ConfigEntry } from "./kubeconfig";

export interface Credential {
  readonly token?: string;
  readonly cert?: string;
  readonly key?: string;
  /** In milliseconds since the epoch. Default: once the cluster refuses it. */
  readonly expires?: number;
}

const EXTENSION = "client.authentication.k8s.io/exec";

function clusterInfo(cluster: ConfigEntry): object {
  const authority = contentOf(cluster, "certificate-authority");
  const extension = listAt(cluster, "extensions").find((item) => at(item, "name") === EXTENSION);
  return {
    server: cluster.server,
    "tls-server-name": textAt(cluster, "tls-server-name"),
    "insecure-skip-tls-verify": flagAt(cluster, "insecure-skip-tls-verify") || undefined,
    "certificate-authority-data": authority && Buffer.from(authority).toString("base64"),
    "proxy-url": textAt(cluster, "proxy-url"),
    "disable-compression": flagAt(cluster, "disable-compression") || undefined,
    config: at(extension, "extension") ?? null,
  };
}

function environment(exec: unknown, { cluster, env }: Access): NodeJS.ProcessEnv {
  const spec = { cluster: flagAt(exec, "provideClusterInfo") ? clusterInfo(cluster) : undefined, interactive: false };
  const own = listAt(exec, "env").map((item) => [textAt(item, "name"), textAt(item, "value") ?? ""]);
  return {
    ...env,
    ...Object.fromEntries(own),
    KUBERNETES_EXEC_INFO: JSON.stringify({ kind: "ExecCredential", apiVersion: at(exec, "apiVersion"), spec }),
  };
}

/** No error repeats the plugin's command, its arguments or what it prints: any may hold a secret. */
export async function runPlugin(exec: unknown, access: Access, signal: AbortSignal): Promise<Credential> {
  const command = textAt(exec, "command");
  if (command === undefined) throw new DiscoveryError("The kubeconfig's `exec` has no `command`. Give it one.");
  const failure = (what: string): DiscoveryError =>
    new DiscoveryError(`The kubeconfig's credential plugin ${what}. Use the kubeconfig with kubectl to see why.`);

  const stdout = await new Promise<string>((resolve, reject) => {
    const options = { env: environment(exec, access) };
    const plugin = execFile(command, listAt(exec, "args").map(String), options, (error, output) => {
      signal.removeEventListener("abort", end);
      if (error === null) resolve(output);
      else if (error.code === "ENOENT") reject(failure("is missing"));
      else reject(failure(`failed (${error.code ?? error.signal})`));
    });
    // A child of the plugin may hold the pipes, and they would keep this process alive.
    function end(): void {
      plugin.kill("SIGKILL");
      for (const pipe of plugin.stdio) pipe?.destroy();
    }
    signal.addEventListener("abort", end);
    plugin.stdin?.end();
  });

  const status = at(jsonOf(stdout), "status");
  const [token, cert, key] = ["token", "clientCertificateData", "clientKeyData"].map((name) => textAt(status, name));
  if (token === undefined && cert === undefined) throw failure("printed no ExecCredential in JSON");
  return { token, cert, key, expires: Date.parse(textAt(status, "expirationTimestamp") ?? "") || undefined };
}
