import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkout, launch, sealedEnvironment } from "../../scripts/toolchain";
import { kubeRoute53 } from "../cli/command";
import { cleanUpLater, emulate, scratchFolder } from "../support";

const MAIN = join(checkout, "dist/cli/main.js");

test.each(["SIGINT", "SIGTERM"] as const)("a shell reaches it by what it prints, and %s ends it", async (signal) => {
  const folder = scratchFolder();
  const elsewhere = await emulate({ zones: [] });
  const env = { ...sealedEnvironment({ folder, endpoint: elsewhere.endpoint }), AWS_PROFILE: "production" };
  const zones = ["--zone", "Example.com.", "bücher.example", "--zone", "example.com"];
  const server = spawn(process.execPath, [MAIN, "emulator", ...zones], { env, stdio: ["ignore", "pipe", "ignore"] });
  cleanUpLater(() => server.kill("SIGKILL"));
  const [variables] = await once(server.stdout, "data");

  const audits = ["example.com", "xn--bcher-kva.example"].map((zone) => `"$0" "$1" audit --zone ${zone}`);
  const script = `${variables} test -z "$AWS_PROFILE" && ${audits.join(" && ")}`;
  const { exitCode, output } = await launch("sh", ["-c", script, process.execPath, MAIN], { cwd: folder, env });
  expect([exitCode, elsewhere.requests], output).toEqual([0, []]);

  server.kill(signal);
  expect(await once(server, "exit")).toEqual([0, null]);
});

test.each([
  [[], "The emulator needs a zone"],
  [["--zone", "*.example.com"], "*.example.com"],
  [["--zone", "example.com", "--port", "70000"], "Give a port from 1 to 65535"],
  [["--zone", "example.com", "--port", "TAKEN"], "Give another --port"],
])("emulator %j is an error", async (args, message) => {
  const { port } = new URL((await emulate()).endpoint);
  const outcome = await kubeRoute53(["emulator", ...args.map((arg) => arg.replace("TAKEN", port))]);
  expect(outcome).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
});
