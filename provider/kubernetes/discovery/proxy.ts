// The proxy that kubectl would use: the kubeconfig's `proxy-url`, else the environment's by Go's rules.
import type { Agent } from "node:http";
import { urlToHttpOptions } from "node:url";
import { isExempt } from "../../base/no-proxy";
import { textAt } from "../objects/manifest";
import { DiscoveryError } from "./errors";
import type { Access } from "./kubeconfig";

export function proxyOf({ server, cluster, env }: Access): string | undefined {
  const stated = textAt(cluster, "proxy-url");
  if (stated !== undefined) return stated;
  const variable = (name: string): string => env[name] || env[name.toLowerCase()] || "";
  const url = new URL(server);
  const proxy = variable(url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY");
  const port = Number(url.port || (url.protocol === "https:" ? 443 : 80));
  if (proxy === "" || isExempt(urlToHttpOptions(url).hostname ?? "", port, variable("NO_PROXY"))) return undefined;
  return proxy.includes("://") ? proxy : `http://${proxy}`;
}

export async function proxyAgent(access: Access): Promise<Agent | undefined> {
  const proxy = proxyOf(access);
  if (proxy === undefined) return undefined;
  if (!URL.canParse(proxy)) {
    throw new DiscoveryError("The proxy is not a URL. Correct the kubeconfig's `proxy-url`, or HTTPS_PROXY.");
  }
  if (proxy.startsWith("socks")) {
    // Go has the proxy resolve the name, which this agent does only under the second scheme.
    return new (await import("socks-proxy-agent")).SocksProxyAgent(proxy.replace(/^socks5:/, "socks5h:"));
  }
  return access.server.startsWith("https:")
    ? new (await import("https-proxy-agent")).HttpsProxyAgent(proxy)
    : new (await import("http-proxy-agent")).HttpProxyAgent(proxy);
}
