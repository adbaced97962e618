// Watches that end in ways that a real API server does not show on demand.
import { createServer } from "node:http";
import { expect, test, vi } from "vitest";
import { Informer } from "../../provider/watch/informer";
import { ClusterClient } from "../../provider/kubernetes/discovery/client";
import { cleanUpLater } from "../support/cleanup";

const event = (type: string, object: object) => `${JSON.stringify({ type, object })}\n`;

test.each([
  ["has expired", (response) => response.write(event("ERROR", { code: 410, message: "too old" })), "too old"],
  ["ends at once", (response) => response.end(), "ended it at once"],
  ["breaks off", (response) => response.write("{", () => response.destroy()), "aborted"],
  ["is no JSON", (response) => response.write("<html>\n"), "malformed"],
  ["is forbidden", (response) => response.writeHead(403).end(), /403.*Grant `watch` on it/],
])("after a watch that %s, it lists again and misses nothing", async (_, end, reason) => {
  const watched: string[] = [];
  const server = createServer(({ url }, response) => {
    const query = new URL(url, "http://server").searchParams;
    const metadata = { name: watched.length === 0 ? "before" : "after", resourceVersion: String(watched.length + 1) };
    if (!query.has("watch")) response.end(JSON.stringify({ kind: "NodeList", metadata, items: [{ metadata }] }));
    else if (watched.push(query.get("resourceVersion")) === 1) end(response);
    else response.write(event("ADDED", { metadata: { name: "live", resourceVersion: "3", managedFields: [{}] } }));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const access = { server: `http://127.0.0.1:${server.address().port}`, cluster: {}, user: {}, env: {} };
  const log = [];
  const say = (line) => log.push(line);
  const informer = new Informer(() => new ClusterClient(access), { path: "/api/v1/nodes" }, vi.fn(), say);
  cleanUpLater(() => (informer.stop(), server.close()));

  const items = [
    { name: "after", resourceVersion: "2" },
    { name: "live", resourceVersion: "3" },
  ];
  await expect
    .poll(() => informer.itemsAfter([]), { timeout: 60_000 })
    .toEqual(items.map((metadata) => ({ metadata })));
  expect(informer.itemsAfter([{ metadata: { resourceVersion: "4" } }])).toBeUndefined();
  expect(watched).toEqual(["1", "2"]);
  expect(log).toEqual([expect.stringMatching(reason), "Watching /api/v1/nodes again."]);
  expect(log[0]).toMatch("Lost the watch on /api/v1/nodes: ");
});
