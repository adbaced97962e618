import { expect, onTestFinished, test, vi } from "vitest";

vi.mock("../../provider/cli/program", () => ({ run: () => new Promise(() => {}) }));

test("a reader that leaves early, on either stream, stops nothing", async () => {
  const streams = [process.stdout, process.stderr];
  const spies = streams.map((stream) => vi.spyOn(stream, "on").mockReturnThis());
  onTestFinished(() => spies.forEach((spy) => spy.mockRestore()));
  await import("../../provider/cli/main");

  for (const spy of spies) {
    const [, listener] = spy.mock.calls.find(([event]) => event === "error")!;
    expect(() => listener(Object.assign(new Error("write EPIPE"), { code: "EPIPE" }))).not.toThrow();
  }
});
