import { existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { scratchFolder } from "../support/cleanup";

afterEach(() => vi.unstubAllEnvs());

/** The toolchain on a machine that has only these files, with `bin` as its PATH. */
async function onMachine(files: Record<string, string> = {}) {
  const root = scratchFolder();
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), text, { mode: 0o755 });
  }
  vi.stubEnv("PATH", join(root, "bin"));
  vi.stubEnv("KUBE_ROUTE53_TOOLS", join(root, "tools"));
  vi.stubEnv("KUBE_ROUTE53_PULUMI", undefined);
  vi.stubEnv("TMPDIR", root);
  vi.resetModules();
  const install = () => Promise.reject(new Error("no network"));
  vi.doMock("@pulumi/pulumi/automation/index.js", () => ({ PulumiCommand: { install } }));
  return { root, ...(await import("../../scripts/toolchain")) };
}

describe("installing a tool", () => {
  const installer = (text: string) => async (folder: string) => {
    mkdirSync(folder);
    writeFileSync(join(folder, "first"), text);
    await Promise.resolve();
    writeFileSync(join(folder, "second"), text);
  };

  test("twice at once gives both the same whole install, and keeps only that", async () => {
    const { root, installOnce } = await onMachine();
    const [a, b] = await Promise.all([installOnce("tool", installer("a")), installOnce("tool", installer("b"))]);
    expect(b).toBe(a);
    expect(["first", "second"].map((file) => readFileSync(join(a, file), "utf8"))).toEqual(["a", "a"]);
    expect(readdirSync(join(root, "tools"))).toHaveLength(2);
  });

  test("leaves nothing when it fails, and is not repeated once it has worked", async () => {
    const { root, installOnce } = await onMachine();
    const offline = () => Promise.reject(new Error("offline"));
    await expect(installOnce("tool", offline)).rejects.toThrow("offline");
    expect(readdirSync(join(root, "tools"))).toEqual([]);
    await installOnce("tool", installer("a"));
    expect(existsSync(join(await installOnce("tool", offline), "second"))).toBe(true);
  });

  test("from conda-forge gives nothing without micromamba", async () => {
    const { condaTool } = await onMachine();
    expect(await condaTool("etcd", ["etcd"])).toBeUndefined();
  });
});

/** A `go` that makes an empty program, and notes when each build starts and ends. */
const GO = `#!${process.execPath}
  const fs = require("node:fs");
  const output = process.argv[process.argv.indexOf("-o") + 1];
  fs.appendFileSync(__dirname + "/builds", "start ");
  fs.mkdirSync(require("node:path").dirname(output));
  fs.writeFileSync(output, "", { mode: 0o755 });
  setTimeout(() => fs.appendFileSync(__dirname + "/builds", "end "), 100);`;

test("Go builds run one at a time, and once each", async () => {
  const { root, goTool } = await onMachine({ "bin/go": GO });
  const [cli, again, peer] = await Promise.all([goTool("cli"), goTool("cli"), goTool("external-dns")]);
  expect([basename(cli!), again, basename(peer!)]).toEqual(["pulumi", cli, "external-dns"]);
  expect(readFileSync(join(root, "bin/builds"), "utf8")).toBe("start end start end ");
});

const MICROMAMBA = `#!${process.execPath}
  const fs = require("fs"), bin = process.argv[process.argv.indexOf("--prefix") + 1] + "/bin";
  fs.mkdirSync(bin, { recursive: true });
  fs.writeFileSync(bin + "/pulumi", "", { mode: 0o755 });`;

describe("the Pulumi CLI", () => {
  test("is a ready-made one before one that must be built, unless that is built already", async () => {
    const { providePulumi, goTool } = await onMachine({ "bin/go": GO, "bin/micromamba": MICROMAMBA });
    expect((await providePulumi()).command).toMatch(/tools\/pulumi-\w+\/bin\/pulumi$/);
    const built = await goTool("cli");
    expect((await providePulumi()).command).toBe(built);
  });

  test.each([
    ["is the one on PATH", { "bin/pulumi": "", "bin/go": GO }, undefined, /bin\/pulumi$/],
    ["is built where none is ready-made", { "bin/go": GO }, undefined, /tools\/pulumi-\w+\/pulumi$/],
    ["is built on request", { "bin/pulumi": "", "bin/go": GO }, "pinned", /tools\/pulumi-\w+\/pulumi$/],
  ])("%s", async (_, files, choice, expected) => {
    const { providePulumi } = await onMachine(files);
    vi.stubEnv("KUBE_ROUTE53_PULUMI", choice);
    expect((await providePulumi()).command).toMatch(expected);
  });

  test.each(["pinned", "oldest", "newest"])("is no other when %s cannot be had", async (choice) => {
    const { providePulumi } = await onMachine({ "bin/pulumi": "" });
    vi.stubEnv("KUBE_ROUTE53_PULUMI", choice);
    await expect(providePulumi()).rejects.toThrow(`KUBE_ROUTE53_PULUMI=${choice} gives no Pulumi CLI`);
  });

  test.each([
    [{ "bin/pulumi": "", "bin/pulumi-language-nodejs": "" }, /bin\/pulumi-language-nodejs$/],
    [{ "bin/pulumi": "" }, /stand-ins\/language-nodejs.cjs$/],
  ])("keeps a language host of its own: %j", async (files, expected) => {
    const { root, providePulumi, sealedEnvironment } = await onMachine(files);
    const env = sealedEnvironment({ folder: root, endpoint: "http://127.0.0.1:1", pulumi: await providePulumi() });
    const host = join(env.PULUMI_HOME!, "plugins/language-nodejs-v0.0.1/pulumi-language-nodejs");
    expect(readlinkSync(host)).toMatch(expected);
  });
});

test("the sealed environment holds none of the user's accounts, backends, clusters or proxies", async () => {
  const { root, sealedEnvironment } = await onMachine();
  const names = [
    ...["AWS_PROFILE", "AWS_SESSION_TOKEN", "AWS_ENDPOINT_URL_ROUTE_53", "AWS_WEB_IDENTITY_TOKEN_FILE"],
    ...["AWS_CONFIG_FILE", "PULUMI_ACCESS_TOKEN", "PULUMI_BACKEND_URL", "PULUMI_HOME"],
    ...["KUBECONFIG", "KUBERNETES_SERVICE_HOST", "https_proxy", "HTTP_PROXY"],
  ];
  for (const name of [...names, "EDITOR"]) vi.stubEnv(name, "the user's");

  const env = sealedEnvironment({ folder: root, endpoint: "http://127.0.0.1:1" });

  expect(Object.keys(env).filter((name) => env[name] === "the user's")).toEqual(["EDITOR"]);
  for (const name of ["AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "KUBECONFIG"]) {
    expect(readFileSync(env[name]!, "utf8")).toBe("");
  }
});
