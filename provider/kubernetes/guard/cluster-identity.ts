// Tells one cluster from another, whatever its context is called and whoever logs in.

export interface ClusterIdentity {
  /** Of the namespace `kube-system`, if that may be read. */
  readonly uid?: string;
  /** A digest of the server's certificate authority, or of its URL if the kubeconfig names none. */
  readonly server: string;
}

export function sameCluster(a: ClusterIdentity, b: ClusterIdentity): boolean {
  return a.uid !== undefined && b.uid !== undefined ? a.uid === b.uid : a.server === b.server;
}
