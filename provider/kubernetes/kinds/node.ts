import { UNKNOWN, type Written } from "../../dns/unknown";
import type { Cluster } from "../objects/cluster";
import { at, listAt, writtenAt, writtenIn } from "../objects/manifest";
import type { KubeObject } from "../objects/source";
import type { Targets } from "../read/endpoint";
import type { Kind } from "./descriptor";

export const NODE: Kind = { id: "Node", name: "Node", group: "", plural: "nodes", clusterWide: true };

const CONTROL_PLANE_ROLES = ["control-plane", "master", "api-server"];

function isWorker({ manifest }: KubeObject): boolean {
  const label = (key: string): unknown => at(manifest, "metadata", "labels", key);
  return !CONTROL_PLANE_ROLES.some(
    (role) => label(`node-role.kubernetes.io/${role}`) !== undefined || label("kubernetes.io/role") === role,
  );
}

function addresses(nodes: readonly KubeObject[], type: string): Written[] {
  const entries = nodes.flatMap((node) => listAt(node.manifest, "status", "addresses"));
  return writtenIn(
    entries.filter((entry) => [type, UNKNOWN].includes(writtenAt(entry, "type") ?? "")),
    "address",
  );
}

const NO_NODES = {
  reason:
    "No schedulable Node has an address of the kind that this NodePort Service needs, so its record stays as it is. " +
    "Pass the Nodes in `objects`, use `discover`, or check the `access` annotation.",
};

/** The nodes' addresses: public, private, or by default the public ones if there are any. */
export function nodeTargets(cluster: Cluster, access: Written | undefined, workersOnly: boolean): Targets {
  if (access === UNKNOWN || cluster.incomplete) return { targets: [UNKNOWN] };
  return cluster.once(`nodes ${access} ${workersOnly}`, () => {
    const nodes = cluster
      .ofKind(NODE.id)
      .filter((node) => at(node.manifest, "spec", "unschedulable") !== true && (!workersOnly || isWorker(node)));
    const external = access === "private" ? [] : addresses(nodes, "ExternalIP");
    return {
      targets: external.length > 0 || access === "public" ? external : addresses(nodes, "InternalIP"),
      origin: "cluster",
      pending: NO_NODES,
      // A record outlives any one node, so only secrecy is of interest.
      via: nodes.filter((node) => node.secretValues).slice(0, 1),
    };
  });
}
