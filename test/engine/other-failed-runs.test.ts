// Failures outside a plain `pulumi up`: in an inline program, in a refresh and in a destroy.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { launch } from "../../scripts/toolchain";
import { cliIsAtLeast, createStack, emulate, failed, succeeded, zoneLines } from "../support";
import { UPSTREAM_CLASS } from "../support/upstream";
import { code } from "./kubernetes-programs";

const record = (label) => `new DnsRecord("${label}", { name: "${label}.example.com", targets: ["192.0.2.1"] });`;
const lines = (...labels) => labels.map((label) => `${label}.example.com A 192.0.2.1`);

test("an inline program deletes nothing in a run that fails, and forgets that in its next run", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  const script = `
    const pulumi = require("@pulumi/pulumi");
    const { LocalWorkspace } = require("@pulumi/pulumi/automation");
    const { DnsRecord } = require("pulumi-kube-route53");
    ${UPSTREAM_CLASS}
    const programFor = (run) => async () => {
      if (run === 1) ${record("old")}
      const { value } = new Upstream("cluster", { value: run, fails: run === 2 });
      return { made: value.apply(() => { ${record("www")} return true; }) };
    };
    (async () => {
      const stack = await LocalWorkspace.selectStack({ projectName: "test", stackName: "dev", program: programFor(1) }, { workDir: __dirname });
      const left = [];
      for (const run of [1, 2, 3]) {
        const ended = await stack.up({ program: programFor(run), continueOnError: true }).then(() => "succeeded", () => "failed");
        const records = (await stack.exportStack()).deployment.resources.filter(({ type }) => type.endsWith(":Record"));
        left.push([ended, ...records.map(({ outputs }) => outputs.fqdn).sort()].join(" "));
      }
      require("fs").writeSync(1, JSON.stringify(left));
    })();`;
  writeFileSync(join(stack.folder, "deploy.js"), script);
  const { stdout } = succeeded(await launch(process.execPath, ["deploy.js"], { cwd: stack.folder, env: stack.env }));
  expect(JSON.parse(stdout)).toEqual([
    "succeeded old.example.com www.example.com",
    "failed old.example.com www.example.com",
    "succeeded www.example.com",
  ]);
  expect(zoneLines(emulator, "example.com")).toEqual(lines("www"));
});

test.skipIf(!cliIsAtLeast(182))(
  "a read that fails holds back the deletions of a refreshing `up`, and not those of a destroy",
  async () => {
    const emulator = await emulate();
    const stack = createStack(emulator);
    const provider = `exports.handler = () => ({ create: async () => ({ id: "made", outs: {} }), read: async () => { throw new Error("no such thing"); } });`;
    const unreadable = (name, opts = "{}") =>
      `new pulumi.CustomResource("pulumi-nodejs:dynamic:Resource", "${name}", { __provider: ${code(provider)} }, ${opts});`;
    succeeded(await stack.up({ program: unreadable("made") + record("old") + record("www") }));

    const refreshing = { program: unreadable("made") + record("www"), flags: ["--continue-on-error", "--refresh"] };
    expect(failed(await stack.up(refreshing)).output).toContain("no such thing");
    expect(zoneLines(emulator, "example.com")).toEqual(lines("old", "www"));

    const program = unreadable("read", `{ id: "missing" }`) + record("www");
    const { output } = await stack.destroy({ program, flags: ["--continue-on-error", "--run-program"] });
    expect(output).toContain("no such thing");
    expect(zoneLines(emulator, "example.com")).toEqual([]);
  },
);
