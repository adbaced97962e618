// Sends each request through the proxy, or past it, by the rules of the AWS provider. Loaded only where one is set.
import { Agent, type AgentConnectOpts } from "agent-base";
import { HttpProxyAgent } from "http-proxy-agent";
import { HttpsProxyAgent } from "https-proxy-agent";
import * as http from "node:http";
import * as https from "node:https";
import { BlockList, isIP, isIPv6 } from "node:net";
import { UserError } from "../base/errors";

export interface Proxies {
  readonly http?: string;
  readonly https?: string;
  /** As NO_PROXY. */
  readonly except?: string;
}

const LOOPBACK = ["localhost", "127.0.0.0/8", "::1"];

function isInRange(host: string, address: string, bits: string | undefined): boolean {
  const [family, width] = isIPv6(address) ? (["ipv6", 128] as const) : (["ipv4", 32] as const);
  const prefix = Number(bits ?? width);
  if (isIP(host) !== isIP(address) || !(Number.isInteger(prefix) && prefix >= 0 && prefix <= width)) return false;
  const range = new BlockList();
  range.addSubnet(address, prefix, family);
  return range.check(host, family);
}

/** An entry is `*`, an address, a range, or a domain with those below it. A dot in front leaves out the domain itself. */
function matches(entry: string, host: string, port: number): boolean {
  const pattern = entry.endsWith(`:${port}`) && !isIP(entry) ? entry.slice(0, entry.lastIndexOf(":")) : entry;
  const [address = "", bits] = pattern.replace(/[[\]]/g, "").split("/");
  if (isIP(address)) return isInRange(host, address, bits);
  return pattern === "*" || pattern === host || host.endsWith(`.${pattern.replace(/^\*?\./, "")}`);
}

export function isExempt(host: string, port: number, except = ""): boolean {
  const entries = [...LOOPBACK, ...except.toLowerCase().split(/[\s,]+/)];
  return entries.some((entry) => entry !== "" && matches(entry, host, port));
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
