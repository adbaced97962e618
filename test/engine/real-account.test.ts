// `npm run real-account`, with an emulator in the place of the user's account.
import { spawn } from "node:child_process";
import { text } from "node:stream/consumers";
import { expect, inject, test } from "vitest";
import { scripts } from "../../package.json";
import { checkout, launch, sealedEnvironment } from "../../scripts/toolchain";
import { emulate, scratchFolder, succeeded } from "../support";

const [, ...SCRIPT] = scripts["real-account"].split(" ");
const ZONE = ["--zone", "ZSPARE123"];

async function account() {
  const records = ["spare.test MX 10 mail.spare.test", "*.spare.test A 192.0.2.7"];
  const emulator = await emulate({ zones: [{ name: "spare.test", id: "ZSPARE123", records }] });
  const sealed = sealedEnvironment({ folder: scratchFolder(), endpoint: emulator.endpoint, pulumi: inject("pulumi") });
  const options = { cwd: checkout, env: { ...sealed, ...emulator.env } };
  const contents = () => [emulator.recordSets("ZSPARE123"), emulator.healthChecks()];
  const trial = (...args: string[]) => launch(process.execPath, [...SCRIPT, ...args], options);
  return { emulator, options, trial, contents, original: contents() };
}

test("a whole trial passes, writes only below its own name, and reports nothing private", async () => {
  const { emulator, trial, contents, original } = await account();
  emulator.addFault({ kind: "denied", action: "CreateHealthCheck" });
  const { stdout: report, output } = succeeded(await trial(...ZONE, "--yes"));

  const root = /all below (\S+)/.exec(output)[1];
  const names = emulator.requests.flatMap(({ changes = [] }) => changes.map((it) => it.ResourceRecordSet.Name));
  expect(names.filter((name) => !`${name.replace(/\.$/, "")}.`.endsWith(`.${root}`))).toEqual([]);
  expect(contents()).toEqual(original);
  expect(report).toMatch(/says nothing about AWS[^]*racing swaps.*\n +Passed[^]*`destroy`.*\n +Passed/);
  expect(report).toMatch(/Not answered. It failed with AccessDenied.*<arn>/);
  expect(report).not.toMatch(/Failed:|spare\.test|ZSPARE123|123456789012|AKIAEMULATOR|emulator-secret-key/i);
});

test("Ctrl-C in the middle of `pulumi up` ends with a clean zone and a report", async () => {
  const { emulator, options, contents, original } = await account();
  // As in a terminal, npm and everything below it get the signal.
  const args = ["run", "--silent", "--ignore-scripts", "real-account", "--", ...ZONE, "--yes"];
  const npm = spawn("npm", args, { ...options, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  let signals = 0;
  emulator.onCommit(({ changes }) => {
    const isOfProgram = changes.some(({ ResourceRecordSet }) => ResourceRecordSet.Name.startsWith("_pulumi-owner"));
    // The second one comes during the clean-up, if not before.
    if (isOfProgram && signals++ < 5) process.kill(-npm.pid, "SIGINT");
  });
  const contentsAtExit = new Promise((resolve) => npm.on("exit", () => resolve(contents())));
  expect(await text(npm.stdout)).toMatch(/It was interrupted[^]*nothing is left\n +Passed/);
  expect(signals).toBeGreaterThan(1);
  expect(await contentsAtExit).toEqual(original);
});

test("a failure is reported, and what the clean-up could not delete goes with the command that it names", async () => {
  const { emulator, trial, contents, original } = await account();
  const stop = emulator.onCommit(() => {
    stop();
    emulator.addFault({ kind: "denied", action: "ChangeResourceRecordSets", times: Infinity });
  });
  const { exitCode, stdout: report, output } = await trial(...ZONE, "--yes");
  expect(exitCode, output).toBe(2);
  expect(report).toMatch(/racing swaps.*\n +Failed: .*<arn>[^]*Main job\n.*\n +Failed[^]*are left: 1\./);
  expect(report).not.toMatch(/spare\.test|ZSPARE123|123456789012/i);

  emulator.clearFaults();
  succeeded(await trial(.../To try again, run: .* -- (.*)/.exec(output)[1].split(" ")));
  expect(contents()).toEqual(original);
});

test.each([
  [[], "Give either --zone"],
  [["--yes"], "Give either --zone"],
  [ZONE, "There is no terminal to ask on, so add --yes."],
  [["--zone", "spare.test", "--yes"], "Give the hosted zone's id"],
  [["--zone", "ZMISSING", "--yes"], "The zone ZMISSING cannot be read"],
  [[...ZONE, "--clean-up", "www"], "Give the name that the trial printed"],
])("%j changes nothing", async (args, message) => {
  const { emulator, trial } = await account();
  expect(await trial(...args)).toEqual({ exitCode: 2, stdout: "", output: expect.stringContaining(message) });
  expect(emulator.requests.filter(({ action }) => action !== "GetHostedZone")).toEqual([]);
});
