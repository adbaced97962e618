// A real Kubernetes API server. No controller runs, so a test sets each status itself.
//
//   const bin = await apiServerPrograms();
//   test.skipIf(bin === undefined)("...", async () => {
//     const cluster = await startApiServer(bin!);                  // each call gives a cluster of its own
//     await cluster.install({ apiVersion: "gateway.networking.k8s.io/v1", kind: "Gateway" });
//     await cluster.create(gateway);                               // its `status` too
//   });
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { ADMIN_TOKEN, controlPlane } from "../../scripts/toolchain/control-plane";
import { cleanUpLater, scratchFolder } from "./cleanup";

export { ADMIN_TOKEN, freePort, GUEST_TOKEN, kubeconfigFor } from "../../scripts/toolchain/control-plane";

export type ApiServer = Awaited<ReturnType<typeof startApiServer>>;

interface CustomKind {
  apiVersion: string;
  kind: string;
  /** Default: the kind in lower case, with an English plural's ending. */
  plural?: string;
  scope?: "Namespaced" | "Cluster";
  /** More versions to serve. */
  alsoServed?: string[];
}

const PATIENCE = { timeout: 180_000, interval: 250 };

const pluralOf = (kind: string) =>
  `${kind
    .toLowerCase()
    .replace(/(?<![aeiou])y$/, "ie")
    .replace(/(s|x)$/, "$1e")}s`;

/** The definition of a kind that takes any fields. */
function definitionOf({
  apiVersion,
  kind,
  plural = pluralOf(kind),
  scope = "Namespaced",
  alsoServed = [],
}: CustomKind) {
  const [group, stored] = apiVersion.split("/");
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  const version = (name) => ({ name, served: true, storage: name === stored, schema, subresources: { status: {} } });
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}`, annotations: { "api-approved.kubernetes.io": "unapproved, a test" } },
    spec: { group, scope, names: { kind, plural }, versions: [stored, ...alsoServed].map(version) },
  };
}

/** Starts a cluster that ends after the file's last test. `flags` are kube-apiserver's, without the dashes. */
export async function startApiServer(bin: string, flags: Record<string, unknown> = {}) {
  const { url, kubeconfig, send, start, stop, close } = await controlPlane(bin, scratchFolder(), flags);
  cleanUpLater(close);

  async function collectionOf({ apiVersion, kind, metadata }) {
    const root = `/${apiVersion === "v1" ? "api" : "apis"}/${apiVersion}`;
    const { resources } = await send("GET", root);
    const served = resources.find((resource) => resource.kind === kind && !resource.name.includes("/"));
    if (served === undefined) throw new Error(`The API server does not serve ${apiVersion} ${kind}.`);
    const scope = served.namespaced && metadata ? `/namespaces/${metadata.namespace ?? "default"}` : "";
    return `${root}${scope}/${served.name}`;
  }
  const pathOf = async (manifest) => `${await collectionOf(manifest)}/${manifest.metadata.name}`;
  const list = async (apiVersion: string, kind: string) =>
    (await send("GET", await collectionOf({ apiVersion, kind }))).items.map((item) => ({ apiVersion, kind, ...item }));
  const setStatus = async (manifest, status: unknown) => send("PATCH", `${await pathOf(manifest)}/status`, { status });
  const remove = async (manifest) => send("DELETE", await pathOf(manifest));

  async function create(...manifests) {
    for (const { status, ...manifest } of manifests) {
      await send("POST", await collectionOf(manifest), manifest);
      if (status) await setStatus(manifest, status);
    }
  }

  await start();
  return {
    url,
    kubeconfig,
    /** The path of a new file that holds the kubeconfig. */
    kubeconfigFile(token = ADMIN_TOKEN) {
      const file = join(scratchFolder(), "kubeconfig");
      writeFileSync(file, JSON.stringify(kubeconfig(token)), { mode: 0o600 });
      return file;
    },
    send,
    create,
    get: async (manifest) => send("GET", await pathOf(manifest)),
    /** The objects of a kind, in all namespaces. */
    list,
    patch: async (manifest, changes: object) => send("PATCH", await pathOf(manifest), changes),
    setStatus,
    remove,
    /** Installs CRDs that take any fields, and waits until they are served. */
    async install(...kinds: CustomKind[]) {
      await create(...kinds.map(definitionOf));
      for (const { apiVersion, kind } of kinds) await vi.waitFor(() => list(apiVersion, kind), PATIENCE);
    },
    uninstall: (kind: CustomKind) => remove(definitionOf(kind)),
    stop,
    start,
    restart: () => stop().then(start),
  };
}
