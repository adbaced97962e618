// What a request carries to say who makes it, and whom it trusts.
import { execFile } from "node:child_process";
import type { OutgoingHttpHeaders } from "node:http";
import type { RequestOptions } from "node:https";
import { unlessInvalid } from "../../base/errors";
import { jsonOf } from "../../base/json";
import { at, listAt, textAt, textsOf } from "../objects/manifest";
import { DiscoveryError } from "./errors";
import { contentOf, flagAt, type Access, type ConfigEntry } from "./kubeconfig";

export type Authenticated = RequestOptions & { readonly headers: OutgoingHttpHeaders };

interface Credential {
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

/**
 * Runs a kubeconfig's `exec` plugin, such as `aws eks get-token`, as kubectl does when it has no terminal. No error
 * repeats its command, its arguments or what it prints: any may hold a secret.
 */
async function runPlugin(exec: unknown, access: Access, signal: AbortSignal): Promise<Credential> {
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

/** The file is read for each request, since a pod's token is replaced while it runs. */
function tokenOf(user: ConfigEntry): string | undefined {
  const stated = textAt(user, "token");
  const fromFile = (): string | undefined => (contentOf(user, "tokenFile") ?? contentOf(user, "token-file"))?.trim();
  return stated === undefined ? fromFile() : unlessInvalid(fromFile) || stated;
}

function basicAuthentication(user: ConfigEntry): string | undefined {
  const name = textAt(user, "username");
  return name && `Basic ${Buffer.from(`${name}:${textAt(user, "password") ?? ""}`).toString("base64")}`;
}

function impersonation(user: ConfigEntry): OutgoingHttpHeaders {
  const fields = new Map([
    ["user", at(user, "as")],
    ["uid", at(user, "as-uid")],
    ["group", at(user, "as-groups")],
  ]);
  const extra = Object.entries(at(user, "as-user-extra") ?? {});
  for (const [key, values] of extra) fields.set(`extra-${encodeURIComponent(key)}`, values);
  const headers = [...fields].map(([name, values]) => [`impersonate-${name}`, textsOf(listAt(values))] as const);
  return Object.fromEntries(headers.filter(([, values]) => values.length > 0));
}

/** The forerunners of `exec`, such as `oidc`, are left to the Kubernetes client, an optional peer. */
async function fromAuthProvider(authProvider: unknown): Promise<Credential> {
  const { KubeConfig } = await import("@kubernetes/client-node").catch((error: unknown) => {
    if (!/MODULE_NOT_FOUND/.test(textAt(error, "code") ?? "")) throw error;
    throw new DiscoveryError("An `auth-provider` needs the Kubernetes client: npm install @kubernetes/client-node@1");
  });
  const config = new KubeConfig();
  config.loadFromClusterAndUser({ name: "", server: "https:", skipTLSVerify: false }, { name: "", authProvider });
  const options: RequestOptions = {};
  await config.applyToHTTPSOptions(options);
  return { token: textAt(options.headers, "Authorization")?.replace(/^Bearer /, ""), expires: 0 };
}

export class ClusterCredentials {
  private issued?: Promise<Credential>;

  constructor(private readonly access: Access) {}

  /** Call it when the cluster refuses them, so that the plugin is asked again. */
  forget(): void {
    this.issued = undefined;
  }

  /** Requests that run side by side share one run of the plugin. */
  private async issue(signal: AbortSignal): Promise<Credential> {
    const { exec, "auth-provider": authProvider } = this.access.user;
    if (!exec && !authProvider) return {};
    const earlier = this.issued;
    const credential = await earlier;
    if (credential && (credential.expires ?? Infinity) > Date.now()) return credential;
    if (this.issued === earlier || this.issued === undefined) {
      this.issued = exec ? runPlugin(exec, this.access, signal) : fromAuthProvider(authProvider);
      this.issued.catch(() => this.forget());
    }
    return this.issued;
  }

  async options(signal: AbortSignal): Promise<Authenticated> {
    const { server, cluster, user } = this.access;
    const headers = impersonation(user);
    // Like kubectl, it sends no credentials in the clear.
    if (server.startsWith("http:")) return { headers };
    const own = {
      token: tokenOf(user),
      cert: contentOf(user, "client-certificate"),
      key: contentOf(user, "client-key"),
    };
    const basic = basicAuthentication(user);
    const { token, cert, key } = own.token || own.cert || basic ? own : await this.issue(signal);
    const authorization = token ? `Bearer ${token}` : basic;
    const servername = textAt(cluster, "tls-server-name");
    return {
      headers: { ...headers, ...(authorization && { authorization }) },
      ca: contentOf(cluster, "certificate-authority"),
      cert,
      key,
      ...(servername && { servername }),
      ...(flagAt(cluster, "insecure-skip-tls-verify") && { rejectUnauthorized: false }),
    };
  }
}
