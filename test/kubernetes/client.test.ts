// Credential plugins, with no process behind them. None yields credentials, so no request is sent.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { Readable } from "node:stream";
import { expect, test, vi } from "vitest";
import { connect } from "../../provider/kubernetes/discovery/client";

vi.mock("node:child_process", async (original) => ({ ...(await original()), spawn: vi.fn() }));

const kubeconfig = {
  "current-context": "test",
  contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
  clusters: [{ name: "test", cluster: { server: "https://127.0.0.1:1" } }],
  users: [{ name: "test", user: { exec: { command: "no-such-plugin" } } }],
};

test("a credential plugin has a deadline, and what it prints stays out of the error", { timeout: 60_000 }, async () => {
  vi.mocked(spawn).mockImplementation(() => {
    const plugin = Object.assign(new EventEmitter(), { stdout: Readable.from(["hush"]), stderr: Readable.from([]) });
    void once(plugin.stdout, "end").then(() => plugin.emit("close", 0));
    return plugin;
  });
  const get = await connect({ kubeconfig });
  await expect(get("/apis")).rejects.toThrow(/^(?!.*hush).*credential plugin printed something other than JSON/);
  expect(spawn).toHaveBeenCalledWith("no-such-plugin", [], expect.objectContaining({ timeout: 30_000 }));
});
