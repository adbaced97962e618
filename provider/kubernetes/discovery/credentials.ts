// What a request carries to say who makes it, and whom it trusts.
import type { OutgoingHttpHeaders } from "node:http";
import type { RequestOptions } from "node:https";
import { unlessInvalid } from "../../base/errors";
import { at, listAt, textAt, textsOf } from "../objects/manifest";
import { runPlugin, type Credential } from "./credential-plugin";
import { DiscoveryError } from "./errors";
import { contentOf, flagAt, type Access, type ConfigEntry } from "./kubeconfig";

export type Authenticated = RequestOptions & { readonly headers: OutgoingHttpHeaders };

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
