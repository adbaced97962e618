// A real API server, filled with Ingresses.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { condaTool } from "../toolchain";
import { CONTROL_PLANE_PACKAGES, controlPlane } from "../toolchain/control-plane";
import { ZONE } from "./measure";

export interface BenchCluster {
  /** The path of a file. */
  readonly kubeconfig: string;
  /** Makes an Ingress whose host is its name in the benchmark's zone. */
  add(name: string, ip: string): Promise<unknown>;
  setAddress(name: string, ip: string): Promise<unknown>;
  remove(name: string): Promise<unknown>;
  /** A line `HOST ADDRESS` for each Ingress. */
  hosts(): Promise<string[]>;
  /** Kills the API server, and starts it again. */
  restart(): Promise<void>;
}

interface Listed {
  readonly metadata: { readonly name: string };
  readonly status: { readonly loadBalancer: { readonly ingress: readonly { readonly ip: string }[] } };
}

const API = "/apis/networking.k8s.io/v1";
/** One namespace may have only 1,000 records. */
const NAMESPACES = 20;
const WRITERS = 8;

/** The collection of an Ingress, by the number in its name. */
const ingressesFor = (name: string): string =>
  `${API}/namespaces/team-${parseInt(name.slice(1)) % NAMESPACES}/ingresses`;

function ingress(name: string): object {
  const backend = { service: { name, port: { number: 80 } } };
  const http = { paths: [{ path: "/", pathType: "Prefix", backend }] };
  const applied = { metadata: { name }, spec: { rules: [{ host: `${name}.${ZONE.name}`, http }] } };
  const annotations = { "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify(applied) };
  return { ...applied, metadata: { name, annotations } };
}

/** The Ingresses are `h0`, `h1` and so on. */
export async function withCluster<T>(count: number, work: (cluster: BenchCluster) => Promise<T>): Promise<T> {
  const bin = await condaTool("kubernetes", CONTROL_PLANE_PACKAGES);
  if (bin === undefined) throw new Error("This benchmark needs micromamba, to install kube-apiserver and etcd.");
  const folder = mkdtempSync(join(tmpdir(), "kube-route53-bench-"));
  const plane = await controlPlane(bin, folder);
  const kubeconfig = join(folder, "kubeconfig");
  const cluster: BenchCluster = {
    kubeconfig,
    add: (name, ip) => plane.send("POST", ingressesFor(name), ingress(name)).then(() => cluster.setAddress(name, ip)),
    setAddress: (name, ip) =>
      plane.send("PATCH", `${ingressesFor(name)}/${name}/status`, { status: { loadBalancer: { ingress: [{ ip }] } } }),
    remove: (name) => plane.send("DELETE", `${ingressesFor(name)}/${name}`),
    async hosts() {
      const { items } = (await plane.send("GET", `${API}/ingresses`)) as { items: Listed[] };
      return items.map(({ metadata, status }) => `${metadata.name}.${ZONE.name} ${status.loadBalancer.ingress[0]?.ip}`);
    },
    restart: () => plane.stop().then(plane.start),
  };

  async function fill(_: unknown, first: number): Promise<void> {
    for (let index = first; index < count; index += WRITERS) await cluster.add(`h${index}`, "192.0.2.1");
  }

  try {
    writeFileSync(kubeconfig, JSON.stringify(plane.kubeconfig()));
    await plane.start();
    for (let index = 0; index < NAMESPACES; index++)
      await plane.send("POST", "/api/v1/namespaces", { metadata: { name: `team-${index}` } });
    await Promise.all(Array.from({ length: WRITERS }, fill));
    return await work(cluster);
  } finally {
    await plane.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
