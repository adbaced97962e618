import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { respond } from "./api/respond";
import type { EmulatorState } from "./state";

export async function serve(state: EmulatorState, port: number): Promise<Server> {
  async function travel(ms: number): Promise<void> {
    // Unreferenced, so that a request under way does not keep the process alive after `close()`.
    if (ms > 0) await sleep(ms, undefined, { ref: false });
  }

  async function exchange(message: IncomingMessage, response: ServerResponse): Promise<void> {
    const time = Date.now();
    const oneWayMs = state.settings.latencyMs / 2;
    const body = await text(message);
    await travel(oneWayMs);
    if (!server.listening) return;
    const reply = await respond(state, message, body, time);
    await travel(oneWayMs);
    if (reply === "drop") response.destroy();
    else if (reply !== "hang") response.writeHead(reply.status, reply.headers).end(reply.body);
  }

  // With no idle timeout, a connection drops only when a test asks for it.
  const server = createServer({ keepAliveTimeout: 0 }, (message, response) => {
    // It fails only if the client went away in mid-request.
    exchange(message, response).catch(() => response.destroy());
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return server;
}
