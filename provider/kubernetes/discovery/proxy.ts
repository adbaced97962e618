// The proxy that kubectl would use: the kubeconfig's `proxy-url`, else the environment's by Go's rules.
import type { Agent } from "node:http";
import { BlockList, isIP } from "node:net";
import { textAt } from "../manifest";
import { DiscoveryError } from "./errors";
import type { Access } from "./kubeconfig";
import { kubernetesLibrary } from "./library";

const NEVER_PROXIED = ["localhost", "127.0.0.0/8", "::1"];

function inRange(host: string, range: string): boolean {
  const [address = "", bits] = range.split("/");
  const [family, most] = isIP(address) === 6 ? (["ipv6", 128] as const) : (["ipv4", 32] as const);
  const prefix = Number(bits ?? most);
  if (isIP(host) !== isIP(address) || !Number.isInteger(prefix) || prefix < 0 || prefix > most) return false;
  const list = new BlockList();
  list.addSubnet(address, prefix, family);
  return list.check(host, family);
}

/** @param entry Of NO_PROXY: `*`, a range, or an address or domain with an optional port. */
function covers(entry: string, url: URL): boolean {
  const bare = (host: string): string => host.replace(/^\[|\]$/g, "");
  const [, name = entry, port] = /^([^:]*|\[.*\]):(\d+)$/.exec(entry) ?? [];
  if (port !== undefined && port !== (url.port || (url.protocol === "https:" ? "443" : "80"))) return false;
  if (isIP(bare(name).replace(/\/.*/, ""))) return inRange(bare(url.hostname), bare(name));
  const domain = name.replace(/^\*(?=\.)/, "");
  return name === "*" || url.hostname === domain || url.hostname.endsWith(domain.replace(/^\.?/, "."));
}

export function proxyOf({ server, cluster, env }: Access): string | undefined {
  const stated = textAt(cluster, "proxy-url");
  if (stated !== undefined) return stated;
  const variable = (name: string): string => env[name] || env[name.toLowerCase()] || "";
  const url = new URL(server);
  const proxy = variable(url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY");
  const exceptions =
    variable("NO_PROXY")
      .toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  if (proxy === "" || [...NEVER_PROXIED, ...exceptions].some((entry) => covers(entry, url))) return undefined;
  return proxy.includes("://") ? proxy : `http://${proxy}`;
}

async function socksAgent(server: string, proxyUrl: string): Promise<Agent> {
  const config = new (await kubernetesLibrary("A SOCKS proxy")).KubeConfig();
  // Go has the proxy resolve the name, which the library does only under this scheme.
  const cluster = { name: "", server, skipTLSVerify: false, proxyUrl: proxyUrl.replace(/^socks5:/, "socks5h:") };
  config.loadFromClusterAndUser(cluster, { name: "" });
  const options: { agent?: Agent } = {};
  await config.applyToHTTPSOptions(options);
  return options.agent as Agent;
}

export async function proxyAgent(access: Access): Promise<Agent | undefined> {
  const proxy = proxyOf(access);
  if (proxy === undefined) return undefined;
  if (!URL.canParse(proxy)) {
    throw new DiscoveryError("The proxy is not a URL. Correct the kubeconfig's `proxy-url`, or HTTPS_PROXY.");
  }
  if (proxy.startsWith("socks")) return socksAgent(access.server, proxy);
  return access.server.startsWith("https:")
    ? new (await import("https-proxy-agent")).HttpsProxyAgent(proxy)
    : new (await import("http-proxy-agent")).HttpProxyAgent(proxy);
}
