import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { messageOf, UserError } from "../base/errors";
import { inertJson } from "../base/json";
import type { ComponentHosts } from "./hosts";
import { nameIn } from "./targets";

export interface Address {
  /** Default: every interface. */
  readonly host?: string;
  readonly port: number;
}

export interface Status {
  /** Anyone who reaches the port can read it, so it repeats no error. */
  whyUnready(): string | undefined;
  metrics(): Promise<string>;
  hosts(): readonly ComponentHosts[];
}

const TEXT = "text/plain; version=0.0.4; charset=utf-8";

function hostsJson(all: readonly ComponentHosts[]): string {
  const rows = all.flatMap(({ component, hosts }) =>
    hosts.map(({ hostname, source, status, reason }) => ({
      hostname,
      source,
      status,
      reason,
      component: nameIn(component),
    })),
  );
  return `${inertJson(rows, 2)}\n`;
}

async function reply(path: string, status: Status): Promise<[code: number, text: string, type?: string]> {
  if (path === "/healthz") return [200, "ok\n"];
  if (path === "/metrics") return [200, await status.metrics()];
  if (path === "/hosts") return [200, hostsJson(status.hosts()), "application/json"];
  if (path !== "/readyz") return [404, "Ask for /healthz, /readyz, /metrics or /hosts.\n"];
  const reason = status.whyUnready();
  return reason === undefined ? [200, "ok\n"] : [503, `${reason}\n`];
}

export async function serveStatus(address: Address, status: Status): Promise<Server> {
  const server = createServer(async ({ url = "" }, response) => {
    const [code, text, type = TEXT] = await reply(url.replace(/\?.*/, ""), status);
    response.writeHead(code, { "content-type": type }).end(text);
  });
  await once(server.listen(address), "listening").catch((error: unknown) => {
    throw new UserError(`Cannot listen: ${messageOf(error)}. Give --listen another address.`);
  });
  return server;
}
