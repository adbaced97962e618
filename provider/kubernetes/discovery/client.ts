// Requests to a cluster. The Kubernetes client's typed API covers no CRD, and drops fields newer than itself.
import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { createInterface } from "node:readline";
import { buffer } from "node:stream/consumers";
import { checkServerIdentity } from "node:tls";
import { urlToHttpOptions } from "node:url";
import { gunzipSync } from "node:zlib";
import { systemClock, type Clock } from "../../base/clock";
import { within } from "../../base/deadlines";
import { printable } from "../../base/errors";
import { jsonOf } from "../../base/json";
import { at, listAt, textAt } from "../objects/manifest";
import { ClusterCredentials, type Authenticated } from "./credentials";
import { ClusterUnreachable, DiscoveryError } from "./errors";
import { flagAt, type Access } from "./kubeconfig";
import { proxyAgent } from "./proxy";

interface Reply {
  readonly status: number;
  readonly json: unknown;
  /** The seconds after which to ask again, if the cluster invites that. */
  readonly retryAfter?: number;
}

const JSON_TYPE = "application/json";
const MOST_RETRIES = 10;
const MOST_WAITING_SECONDS = 60;

const FIXES: Readonly<Record<number, string>> = {
  401: "Renew the kubeconfig's credentials.",
  403: "Grant `list` on it, or narrow `kinds`, `discover.kinds` or `discover.namespaces`.",
  429: "It stayed too busy. Try again.",
};

const withoutQuery = (path: string): string => path.replace(/\?.*/, "");

function retryAfter({ statusCode = 0, headers }: IncomingMessage): number | undefined {
  const told = /^\d+$/.test(headers["retry-after"] ?? "") ? Number(headers["retry-after"]) : undefined;
  if (statusCode === 429) return told ?? 1;
  return statusCode >= 500 ? told : undefined;
}

async function replyOf(response: IncomingMessage): Promise<Reply> {
  const bytes = await buffer(response);
  const body = response.headers["content-encoding"] === "gzip" ? gunzipSync(bytes) : bytes;
  return { status: response.statusCode ?? 0, json: jsonOf(body.toString()), retryAfter: retryAfter(response) };
}

async function* jsonLines(input: IncomingMessage): AsyncGenerator<unknown> {
  const lines = createInterface({ input });
  try {
    for await (const line of lines) yield jsonOf(line);
  } finally {
    // Left open, it would throw the connection's next error where nothing can catch it.
    lines.close();
  }
}

function refusal(path: string, { status, json }: Reply, fixes = FIXES): DiscoveryError {
  const message = printable(textAt(json, "message") ?? "that is not a Kubernetes reply");
  const reason = `The cluster answered ${status} for ${withoutQuery(path)}: ${message}. ${fixes[status] ?? "Correct that, or try again."}`;
  return new (status === 429 || status >= 500 ? ClusterUnreachable : DiscoveryError)(reason, status);
}

export class ClusterClient {
  private readonly credentials: ClusterCredentials;

  /** @param timeoutSeconds For each request, credentials included. */
  constructor(
    readonly access: Access,
    private readonly timeoutSeconds = 30,
    private readonly clock: Clock = systemClock,
  ) {
    this.credentials = new ClusterCredentials(access);
  }

  /** The JSON at a path, or undefined for 404. Any other failure throws a `DiscoveryError`. */
  async get(path: string): Promise<unknown> {
    const encoding = flagAt(this.access.cluster, "disable-compression") ? "identity" : "gzip";
    for (let retries = 0, waited = 0; ; retries++) {
      const reply = await this.bounded(path, (signal) => this.open(path, encoding, signal).then(replyOf));
      if (reply.status === 404) return undefined;
      if (reply.status === 200 && reply.json !== undefined) return reply.json;
      const seconds = reply.retryAfter ?? Infinity;
      waited += seconds;
      if (retries === MOST_RETRIES || waited > MOST_WAITING_SECONDS) throw refusal(path, reply);
      await this.clock.sleep(seconds * 1000);
    }
  }

  /** The events of a watch, once the cluster has accepted it. Undefined stands for a line that is not JSON. */
  async watch(path: string, stop: AbortSignal): Promise<AsyncIterable<unknown>> {
    return this.bounded(path, async (signal) => {
      const response = await this.open(path, "identity", AbortSignal.any([signal, stop]));
      if (response.statusCode === 200) return jsonLines(response);
      throw refusal(path, await replyOf(response), { ...FIXES, 403: "Grant `watch` on it." });
    });
  }

  /** Adds an object to a collection. Nothing is added, and nothing thrown, where its namespace is gone or going. */
  async create(path: string, object: object): Promise<void> {
    const reply = await this.bounded(path, (signal) => this.open(path, "identity", signal, object).then(replyOf));
    const isGoing = listAt(reply.json, "details", "causes").some((one) => at(one, "reason") === "NamespaceTerminating");
    // An object that is there already was sent twice, over a connection that broke.
    if ([201, 404, 409].includes(reply.status) || isGoing) return;
    throw refusal(path, reply, { ...FIXES, 403: "Grant `create` on it." });
  }

  private async options(signal: AbortSignal): Promise<Authenticated> {
    const [options, agent] = await Promise.all([this.credentials.options(signal), proxyAgent(this.access)]);
    if (agent === undefined) return options;
    // Through a tunnel to an IP address, Node would check the certificate against "localhost".
    const name = options.servername ?? urlToHttpOptions(new URL(this.access.server)).hostname ?? "";
    return { ...options, agent, checkServerIdentity: (_, certificate) => checkServerIdentity(name, certificate) };
  }

  private async bounded<T>(path: string, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const seconds = this.timeoutSeconds;
    const unreachable = (cause: string): Error =>
      new ClusterUnreachable(
        `The cluster could not be reached for ${withoutQuery(path)}: ${cause}. Check the kubeconfig and the network.`,
      );
    try {
      return await within(seconds * 1000, work, () => unreachable(`no answer within ${seconds} s`));
    } catch (error) {
      // Node's and other libraries' messages quote what they were given, which is the kubeconfig's.
      throw error instanceof DiscoveryError ? error : unreachable(textAt(error, "code") ?? "the connection failed");
    }
  }

  private async open(path: string, encoding: string, signal: AbortSignal, body?: object): Promise<IncomingMessage> {
    const { server } = this.access;
    const options = await this.options(signal);
    const headers = {
      ...options.headers,
      accept: JSON_TYPE,
      "accept-encoding": encoding,
      ...(body && { "content-type": JSON_TYPE }),
    };
    const method = body ? "POST" : "GET";
    const send = server.startsWith("http:") ? httpRequest : httpsRequest;
    const response = await new Promise<IncomingMessage | undefined>((resolve, reject) => {
      const request = send(server + path, { ...options, method, headers, signal }, resolve).end(JSON.stringify(body));
      // The server may have closed a kept connection just as it was used again.
      request.on("error", (error) => (request.reusedSocket && !signal.aborted ? resolve(undefined) : reject(error)));
    });
    if (response?.statusCode === 401) this.credentials.forget();
    return response ?? this.open(path, encoding, signal, body);
  }
}
