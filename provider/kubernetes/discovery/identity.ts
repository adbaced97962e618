// Tells one cluster from another, whatever its context is called and whoever logs in.
import { createHash } from "node:crypto";
import { textAt } from "../manifest";
import type { ClusterClient } from "./client";
import { ClusterUnreachable } from "./errors";
import { contentOf, type Access } from "./kubeconfig";

export interface ClusterIdentity {
  /** Of the namespace `kube-system`, if that may be read. */
  readonly uid?: string;
  /** A digest of the server's certificate authority, or of its URL if the kubeconfig names none. */
  readonly server: string;
}

export function sameCluster(a: ClusterIdentity, b: ClusterIdentity): boolean {
  return a.uid !== undefined && b.uid !== undefined ? a.uid === b.uid : a.server === b.server;
}

/** A pod reaches its cluster at another URL than a laptop does. Clusters behind one gateway differ in the path. */
export function serverDigest({ server, cluster }: Access): string {
  const [, authority] = /BEGIN CERTIFICATE-+([^-]*)/.exec(contentOf(cluster, "certificate-authority") ?? "") ?? [];
  const identity = authority === undefined ? server : authority.replace(/\s/g, "") + new URL(server).pathname;
  return createHash("sha256").update(identity).digest("hex").slice(0, 32);
}

export async function identityOf(client: ClusterClient): Promise<ClusterIdentity> {
  const namespace = await client.get("/api/v1/namespaces/kube-system").catch((error: unknown) => {
    if (error instanceof ClusterUnreachable) throw error;
  });
  const uid = textAt(namespace, "metadata", "uid");
  return { ...(uid && { uid }), server: serverDigest(client.access) };
}
