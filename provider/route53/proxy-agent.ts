// Sends each request through the proxy, or past it, by the rules of the AWS provider. Loaded only where one is set.
import { Agent, type AgentConnectOpts } from "agent-base";
import { HttpProxyAgent } from "http-proxy-agent";
import { HttpsProxyAgent } from "https-proxy-agent";
import * as http from "node:http";
import * as https from "node:https";
import { UserError } from "../base/errors";
import { isExempt } from "../base/no-proxy";

export interface Proxies {
  readonly http?: string;
  readonly https?: string;
  /** As NO_PROXY. */
  readonly except?: string;
}

function proxyUrl(text: string): URL {
  const url = text.includes("://") ? text : `http://${text}`;
  if (/^https?:/i.test(url) && URL.canParse(url)) return new URL(url);
  // The text may hold a password, so it is not quoted.
  throw new UserError(
    "The proxy is not an http:// or https:// URL. Correct HTTPS_PROXY or aws:httpsProxy, or list the host in NO_PROXY.",
  );
}

export class ProxyAgent extends Agent {
  private readonly agents = new Map<string, http.Agent>();
  private readonly connections: https.AgentOptions;

  constructor(
    private readonly proxies: Proxies,
    ca: string | undefined,
  ) {
    const connections = { keepAlive: true, ca };
    // Those of this agent reach the connection to AWS, and those of the one it picks the connection to the proxy.
    super(connections);
    this.connections = connections;
  }

  override connect(_: http.ClientRequest, { host, port, secureEndpoint }: AgentConnectOpts): http.Agent {
    const exempt = isExempt(host ?? "", port, this.proxies.except);
    const proxy = exempt ? undefined : this.proxies[secureEndpoint ? "https" : "http"];
    const key = `${secureEndpoint} ${proxy}`;
    const agent = this.agents.get(key) ?? this.open(secureEndpoint, proxy);
    this.agents.set(key, agent);
    return agent;
  }

  private open(secure: boolean, proxy: string | undefined): http.Agent {
    if (proxy === undefined) return new (secure ? https : http).Agent(this.connections);
    const url = proxyUrl(proxy);
    return secure ? new HttpsProxyAgent(url, this.connections) : new HttpProxyAgent(url, this.connections);
  }
}
