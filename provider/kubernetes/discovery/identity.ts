// Finds out which cluster a client talks to.
import { createHash } from "node:crypto";
import type { ClusterIdentity } from "../guard/cluster-identity";
import { textAt } from "../objects/manifest";
import type { ClusterClient } from "./client";
import { ClusterUnreachable } from "./errors";
import { contentOf, type Access } from "./kubeconfig";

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
