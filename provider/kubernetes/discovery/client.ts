// GET requests to a cluster. The Kubernetes client supplies the address and the credentials; its typed API is left
// out, because it covers no CRD and drops the fields that are newer than itself.
import { spawn, type SpawnOptions } from "node:child_process";
import { get as httpGet, type IncomingMessage } from "node:http";
import { get as httpsGet, type RequestOptions } from "node:https";
import { homedir } from "node:os";
import { text } from "node:stream/consumers";
import type { KubeConfig } from "@kubernetes/client-node" with { "resolution-mode": "import" };
import { messageOf, printable, quoted, UserError } from "../../base/errors";
import { textAt } from "../manifest";

export interface Connection {
  /** A path, the text of a kubeconfig, or its parsed form. Default: where kubectl looks. */
  readonly kubeconfig?: string | object;
  readonly context?: string;
  /** For each request, credentials included. */
  readonly timeoutSeconds?: number;
}

/** The JSON at a path, or undefined for 404. Any other failure throws. */
export type Get = (path: string) => Promise<unknown>;

const DEFAULT_TIMEOUT_SECONDS = 30;

export function discoveryError(cause: string): UserError {
  return new UserError(`Discovery failed, so no record was changed or deleted. ${cause}`);
}

async function emptyConfig(): Promise<KubeConfig> {
  try {
    return new (await import("@kubernetes/client-node")).KubeConfig();
  } catch (error) {
    if (!/MODULE_NOT_FOUND/.test(textAt(error, "code") ?? "")) throw error;
    throw discoveryError("`discover` needs the Kubernetes client. Install it: npm install @kubernetes/client-node@1");
  }
}

function load(config: KubeConfig, kubeconfig: Connection["kubeconfig"]): void {
  try {
    if (kubeconfig === undefined) config.loadFromDefault();
    else if (typeof kubeconfig === "object") config.loadFromString(JSON.stringify(kubeconfig));
    else if (/^\s*\{|\n/.test(kubeconfig)) config.loadFromString(kubeconfig);
    else config.loadFromFile(kubeconfig.replace(/^~(?=[/\\])/, homedir));
  } catch (error) {
    // A parser's message quotes the text, which holds credentials.
    const cause = textAt(error, "syscall") === undefined ? "is malformed" : `cannot be read (${textAt(error, "code")})`;
    throw discoveryError(`The kubeconfig ${cause}. Set \`discover.kubeconfig\` to its path, its text or its object.`);
  }
}

function serverOf(config: KubeConfig, { kubeconfig, context }: Connection): string {
  if (context !== undefined) config.setCurrentContext(context);
  // With no kubeconfig at all, the client makes up this context, for whatever listens on localhost:8080.
  const madeUp = kubeconfig === undefined && config.getCurrentContext() === "loaded-context";
  const server = config.getCurrentCluster()?.server;
  if (server !== undefined && !madeUp) return server.replace(/\/$/, "");
  const missing =
    context === undefined
      ? "No kubeconfig names a current cluster"
      : `The kubeconfig has no context ${quoted(context)}`;
  throw discoveryError(`${missing}. Check \`discover.kubeconfig\` and \`discover.context\`.`);
}

/** The client has no way to end a credential plugin, and one that hangs would keep the program from exiting. */
function limitPlugins(config: KubeConfig, seconds: number): void {
  const { authenticators = [] } = config as unknown as { authenticators?: { execFn?: unknown }[] };
  for (const authenticator of authenticators.filter(({ execFn }) => execFn !== undefined)) {
    authenticator.execFn = (command: string, args: string[] | undefined, options: SpawnOptions): unknown =>
      spawn(command, args ?? [], { ...options, timeout: seconds * 1000, killSignal: "SIGKILL" });
  }
}

async function request(config: KubeConfig, url: string, signal: AbortSignal): Promise<[number, string]> {
  const options: RequestOptions = { signal, headers: { accept: "application/json" } };
  await config.applyToHTTPSOptions(options).catch((error: unknown) => {
    // The parser's message quotes what the plugin printed, which may be a token.
    throw error instanceof SyntaxError ? new Error("its credential plugin printed something other than JSON") : error;
  });
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    (url.startsWith("http:") ? httpGet : httpsGet)(url, options, resolve).on("error", reject);
  });
  return [response.statusCode ?? 0, await text(response)];
}

/** A credential plugin can hang too, and takes no signal. */
async function within<T>(seconds: number, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise<never>((_, reject) => {
    timer = setTimeout(() => {
      reject(new Error(`no answer within ${seconds} s`));
      controller.abort();
    }, seconds * 1000);
  });
  return Promise.race([deadline, work(controller.signal)]).finally(() => clearTimeout(timer));
}

function jsonOf(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

const FIXES: Readonly<Record<number, string>> = {
  401: "Renew the kubeconfig's credentials.",
  403: "Grant `list` on it, or narrow `discover.kinds` or `discover.namespaces`.",
};

export async function connect(connection: Connection): Promise<Get> {
  const config = await emptyConfig();
  load(config, connection.kubeconfig);
  const server = serverOf(config, connection);
  const { timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = connection;
  limitPlugins(config, timeoutSeconds);
  return async (path) => {
    const what = path.replace(/\?.*/, "");
    const [status, body] = await within(timeoutSeconds, (signal) => request(config, server + path, signal)).catch(
      (error: unknown) => {
        const cause = printable(messageOf(error) || (textAt(error, "code") ?? ""));
        throw discoveryError(
          `The cluster could not be reached for ${what}: ${cause}. Check the kubeconfig and the network.`,
        );
      },
    );
    const json = jsonOf(body);
    if (status === 404 || (status === 200 && json !== undefined)) return status === 404 ? undefined : json;
    const message = printable(textAt(json, "message") ?? "that is not a Kubernetes reply");
    throw discoveryError(
      `The cluster answered ${status} for ${what}: ${message}. ${FIXES[status] ?? "Correct that, or try again."}`,
    );
  };
}
