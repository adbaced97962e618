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
  /** Makes a namespace whose Ingress `h<i>` has the host `h<i>` and the address 192.0.2.1. */
  fill(namespace: string, count: number): Promise<void>;
  setAddress(namespace: string, index: number, ip: string): Promise<unknown>;
}

const WRITERS = 8;

function ingress(name: string): object {
  const backend = { service: { name, port: { number: 80 } } };
  const http = { paths: [{ path: "/", pathType: "Prefix", backend }] };
  const applied = { metadata: { name }, spec: { rules: [{ host: `${name}.${ZONE.name}`, http }] } };
  const annotations = { "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify(applied) };
  return { ...applied, metadata: { name, annotations } };
}

export async function withCluster<T>(work: (cluster: BenchCluster) => Promise<T>): Promise<T> {
  const bin = await condaTool("kubernetes", CONTROL_PLANE_PACKAGES);
  if (bin === undefined) throw new Error("This benchmark needs micromamba, to install kube-apiserver and etcd.");
  const folder = mkdtempSync(join(tmpdir(), "kube-route53-bench-"));
  const plane = await controlPlane(bin, folder);
  const kubeconfig = join(folder, "kubeconfig");
  const ingresses = (namespace: string): string => `/apis/networking.k8s.io/v1/namespaces/${namespace}/ingresses`;
  const setAddress: BenchCluster["setAddress"] = (namespace, index, ip) =>
    plane.send("PATCH", `${ingresses(namespace)}/h${index}/status`, {
      status: { loadBalancer: { ingress: [{ ip }] } },
    });

  async function fill(namespace: string, count: number): Promise<void> {
    await plane.send("POST", "/api/v1/namespaces", { metadata: { name: namespace } });
    const write = async (_: unknown, first: number): Promise<void> => {
      for (let index = first; index < count; index += WRITERS) {
        await plane.send("POST", ingresses(namespace), ingress(`h${index}`));
        await setAddress(namespace, index, "192.0.2.1");
      }
    };
    await Promise.all(Array.from({ length: WRITERS }, write));
  }

  try {
    writeFileSync(kubeconfig, JSON.stringify(plane.kubeconfig()));
    await plane.start();
    return await work({ kubeconfig, fill, setAddress });
  } finally {
    await plane.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
