import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { messageOf, UserError } from "../base/errors";

export interface Address {
  /** Default: every interface. */
  readonly host?: string;
  readonly port: number;
}

export interface Status {
  /** Anyone who reaches the port can read it, so it repeats no error. */
  whyUnready(): string | undefined;
  metrics(): Promise<string>;
}

async function reply(path: string, status: Status): Promise<[number, string]> {
  if (path === "/healthz") return [200, "ok\n"];
  if (path === "/metrics") return [200, await status.metrics()];
  if (path !== "/readyz") return [404, "Ask for /healthz, /readyz or /metrics.\n"];
  const reason = status.whyUnready();
  return reason === undefined ? [200, "ok\n"] : [503, `${reason}\n`];
}

export async function serveStatus(address: Address, status: Status): Promise<Server> {
  const server = createServer(async ({ url = "" }, response) => {
    const [code, text] = await reply(url.replace(/\?.*/, ""), status);
    response.writeHead(code, { "content-type": "text/plain; version=0.0.4; charset=utf-8" }).end(text);
  });
  await once(server.listen(address), "listening").catch((error: unknown) => {
    throw new UserError(`Cannot listen: ${messageOf(error)}. Give --listen another address.`);
  });
  return server;
}
