import { expect, test } from "vitest";
import { diffOf } from "../cli/command";
import { createStack, emulate, succeeded } from "../support";

const withdrawn = (cname) =>
  `new DnsRecord("www", { name: "www.example.com", targets: [], shared: true, owner: "${cname.length}", whenEmpty: { cname: "${cname}" } });`;

test("neither a preview nor its diff names another stack's fallback", async () => {
  const emulator = await emulate();
  const [theirs, ours] = [createStack(emulator), createStack(emulator)];
  succeeded(await theirs.up({ program: withdrawn("hush.example.net") }));
  const program = withdrawn("own.example.net");
  async function review() {
    const { stdout: preview } = succeeded(await ours.run(["preview", "--json"], { program }));
    const { stdout } = await diffOf(ours, preview);
    expect(stdout).toMatch(/fall back to different CNAMEs. Give them all the same `whenEmpty.cname`/);
    expect(stdout + JSON.stringify(JSON.parse(preview).diagnostics)).not.toContain("hush");
  }

  await review();
  // From now on the warning comes from state.
  succeeded(await ours.up({ program }));
  await review();
});
