import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bin } from "../../package.json";
import { checkout, launch } from "../../scripts/toolchain";
import { diffOf, marked } from "../cli/command";
import { createStack, editZone, emulate, failed, succeeded, zoneLines } from "../support";

const HELPERS = `const at = (...hosts) => ({ targets: hosts.map((host) => "192.0.2." + host) });
const record = (name, args, opts) => new DnsRecord(name, { name: name.replace(/-.*/, "") + ".example.com", ...args }, opts);`;

test("the manual shows real output, from a command that loads no Pulumi SDK", async () => {
  const zones = [{ id: "Z0123456789ABC", name: "example.com", records: ["mail.example.com A 192.0.2.25"] }];
  const stack = createStack(await emulate({ zones }));
  succeeded(
    await stack.up({ program: `${HELPERS} record("www", at(1)); record("shop", at(10)); record("old", at(4));` }),
  );
  const program = `${HELPERS}
    record("www", { ...at(1, 2), ttl: 60 });
    record("shop-renamed", { targets: ["shops.example.net"] });
    record("_token", { type: "TXT", values: [pulumi.secret("hush")] });
    record("mail", at(26));`;
  const { stdout: input } = succeeded(await stack.run(["preview", "--json", "--show-sames"], { program }));

  const spy = join(stack.folder, "spy.cjs");
  writeFileSync(spy, `process.on("exit", () => console.error(Object.keys(require.cache).join("\\n")));`);
  const args = ["--require", spy, join(checkout, bin["kube-route53"]), "diff"];
  const { exitCode, stdout, output } = await launch(process.execPath, args, {
    cwd: stack.folder,
    env: stack.env,
    input,
  });
  expect(exitCode, output).toBe(1);
  expect(readFileSync(join(checkout, "docs/pull-requests.md"), "utf8")).toContain(`\`\`\`text\n${stdout}\`\`\``);
  expect(output).toMatch(/node_modules.commander/);
  expect(output).not.toMatch(/node_modules.@pulumi/);

  const broken = failed(await stack.run(["preview", "--json"], { program: `throw "boom";` }));
  expect(await diffOf(stack, broken.stdout)).toEqual({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining("boom"),
  });

  // A preview shows that the stack has keys of its own, so the environment's are not tried.
  succeeded(
    await stack.run(["config", "set-all", "--secret", "aws:accessKey=stack-id", "--secret", "aws:secretKey=stack-key"]),
  );
  const keyed = succeeded(await stack.run(["destroy", "--preview-only", "--json"], { program }));
  expect((await diffOf(stack, keyed.stdout)).stdout).toMatch(/\[zone not read][^]*The preview hides aws:accessKey/);
});

test("diff says what up then does", async () => {
  const foreign = ["unmanaged", "equal", "blocked", "adopted", "overwritten"].map(
    (label) => `${label}.example.com A 192.0.2.7`,
  );
  const emulator = await emulate({ zones: [{ name: "example.com", records: foreign }] });
  const stack = createStack(emulator);
  const service = (
    ttl: string,
    annotations = "",
  ) => `new KubernetesDns("edge", { zones: ["example.com"], waitForSync: true, services: [{
    apiVersion: "v1", kind: "Service", spec: { type: "LoadBalancer" }, status: { loadBalancer: { ingress: [{ ip: "192.0.2.1" }] } },
    metadata: { name: "web", annotations: { "external-dns.alpha.kubernetes.io/hostname": "held.example.com${annotations}", "external-dns.alpha.kubernetes.io/ttl": "${ttl}" } },
  }] });`;
  const both = `${HELPERS} record("drifted", at(1)); record("gone", at(1)); record("twin-a", at(1)); record("pool-a", { ...at(1), shared: true });
       record("token", { type: "TXT", values: [pulumi.secret("hush")] });`;
  succeeded(
    await stack.up({
      program: `${both} ${service("60")}
        for (const name of ["renamed", "aliased", "pending", "owned", "withdrawn", "moved", "twin-b"]) record(name, at(1));
        record("pool-b", { ...at(2), shared: true });
        record("retained", at(1), { retainOnDelete: true });
        record("theirs", { ...at(1), owner: "team" }, { retainOnDelete: true });
        record("unmarked", { ...at(1), onConflict: "warn" });
        record("unmanaged", at(7));
        record("taken", at(1));
        record("secret", { type: "TXT", values: [pulumi.secret("hush")] });
        record("blocked", { ...at(1), onConflict: "warn" });
        record("hidden", { ...at(1), name: pulumi.secret("hidden.example.com") });`,
    }),
  );
  const other = createStack(emulator, { name: "other" });
  succeeded(
    await other.up({ program: `${HELPERS} record("taken", { ...at(5), adopt: { from: "${stack.owner}" } });` }),
  );
  editZone(emulator, "ZTEST1", [
    "drifted.example.com A 192.0.2.9",
    "delete _pulumi-owner.unmarked.example.com TXT",
    "delete gone.example.com A",
    "delete _pulumi-owner.gone.example.com TXT",
  ]);
  const program = `${both} ${service("soon", ",x.example.org")}
    record("renamed-again", at(1));
    record("aliased-again", at(1), { aliases: [{ name: "aliased" }] });
    record("pending-again", at());
    record("owned", { ...at(1), owner: "team" });
    record("withdrawn", { ...at(), whenEmpty: "withdraw" });
    record("moved", { ...at(1), name: "elsewhere.example.com" });
    record("blocked-again", { ...at(1), onConflict: "warn" });
    record("theirs-taken", { ...at(), whenEmpty: "withdraw", adopt: { from: "team" } });
    record("unmarked", { ...at(2), onConflict: "warn" });
    record("equal", at(7));
    record("adopted", { ...at(7), adopt: true });
    const later = record("overwritten", { ...at(1), adopt: true });
    record("unknown", { type: "TXT", values: [later.zoneId] });`;
  // The engine blanks a secret of the configuration out of every message.
  succeeded(await stack.run(["config", "set", "--secret", "word", "pulumi"]));
  const diff = async (...args: string[]) =>
    (await diffOf(stack, succeeded(await stack.run([...args, "--json"], { program })).stdout)).stdout;

  const deletions = [
    '[secret] A 192.0.2.1 (TTL 300)  [secret name; resource "hidden"]',
    "moved.example.com A 192.0.2.1 (TTL 300)",
    "pool.example.com A 192.0.2.2 (TTL 300)  [shared]",
    "secret.example.com TXT [secret] (TTL 300)",
    "theirs.example.com A 192.0.2.1 (TTL 300)",
    "withdrawn.example.com A 192.0.2.1 (TTL 300)",
  ].map((line) => `- ${line}`);
  const overwritten = "~ overwritten.example.com A 192.0.2.7 (TTL 300) -> 192.0.2.1 (TTL 300)";
  const unmarked = "~ unmarked.example.com A 192.0.2.1 (TTL 300) -> 192.0.2.2 (TTL 300)";
  const [moved, unknown] = [
    "+ elsewhere.example.com A 192.0.2.1 (TTL 300)",
    "+ unknown.example.com TXT (known after apply) (TTL 300)",
  ];
  const plain = await diff("preview", "--show-sames", "--show-replacement-steps");
  expect(marked(plain)).toEqual([...deletions, overwritten, unmarked, moved, unknown]);
  expect(plain).not.toContain("hush");
  // The preview that people read has only sentences.
  expect(succeeded(await stack.run(["preview"], { program })).output).not.toContain("[kr/");
  expect(marked(plain, "!").join("\n")).toMatch(/x\.example\.org/);
  expect(marked(await diff("preview", "--refresh"))).toEqual([
    ...deletions,
    "~ drifted.example.com A 192.0.2.9 (TTL 300) -> 192.0.2.1 (TTL 300)  [repairs drift]",
    overwritten,
    `${unmarked}  [repairs drift]`,
    moved,
    "+ gone.example.com A 192.0.2.1 (TTL 300)",
    unknown,
  ]);

  const namesChangedBy = async (command: () => Promise<unknown>) => {
    const before = zoneLines(emulator, "ZTEST1");
    await command();
    const after = zoneLines(emulator, "ZTEST1");
    const changed = [...before, ...after].filter((line) => before.includes(line) !== after.includes(line));
    return [...new Set(changed.map((line) => line.split(".")[0]))].sort();
  };
  expect(await namesChangedBy(async () => succeeded(await stack.up({ flags: ["--refresh"] })))).toEqual(
    "drifted elsewhere gone hidden moved overwritten pool secret theirs unknown unmarked withdrawn".split(" "),
  );
  const destroyed = marked(await diff("destroy", "--preview-only")).map((line) => /^- (\w+)/.exec(line)?.[1]);
  expect(await namesChangedBy(async () => succeeded(await stack.destroy()))).toEqual(destroyed);
});
