import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { scratchFolder } from "../support/cleanup";

afterEach(() => vi.unstubAllEnvs());

/** The toolchain on a machine that has only these files, with `bin` as its PATH. */
async function onMachine(files: string[] = []) {
  const root = scratchFolder();
  for (const file of files) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), "", { mode: 0o755 });
  }
  vi.stubEnv("PATH", join(root, "bin"));
  vi.stubEnv("KUBE_ROUTE53_TOOLS", join(root, "tools"));
  vi.resetModules();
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

test.each([
  ["an official install", ["bin/pulumi-language-nodejs"], ["resource-kubernetes"]],
  ["a version manager's shim", [], ["resource-kubernetes"]],
  ["conda-forge's CLI", ["conda-meta/history"], ["language-nodejs", "resource-kubernetes", "resource-pulumi-nodejs"]],
])("%s on PATH gets the stand-ins that it needs", async (_, files, standIns) => {
  const { root, providePulumi, sealedEnvironment } = await onMachine(["bin/pulumi", ...files]);
  const pulumi = await providePulumi();
  expect(pulumi.command).toBe(join(root, "bin/pulumi"));
  const { PULUMI_HOME } = sealedEnvironment({ folder: root, endpoint: "http://127.0.0.1:1", pulumi });
  expect(readdirSync(join(PULUMI_HOME!, "plugins")).map((name) => name.replace(/-v[\d.]+$/, ""))).toEqual(standIns);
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
