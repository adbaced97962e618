// Finds where a cluster serves each kind, lists it, and keeps a note of every list.
import { printable } from "../../base/errors";
import type { Kind } from "../kinds/descriptor";
import { at, listAt, textAt, textsOf } from "../objects/manifest";
import type { ClusterClient } from "./client";
import { DiscoveryError } from "./errors";
import { readCollection } from "./pages";
import { scopeKey, type Scope } from "./select";

export interface ClusterList {
  /** Its `scopeKey`. */
  readonly key: string;
  /** Undefined if the cluster does not serve the kind, or does not let it be listed. */
  readonly path?: string;
  readonly labelSelector?: string;
  readonly items: readonly unknown[];
}

export interface Listed {
  readonly items: readonly unknown[];
  /** Set if the list is forbidden, together with whether the cluster announces the kind. */
  readonly refusal?: DiscoveryError;
  readonly isServed?: boolean;
}

type Resource = Pick<Kind, "plural" | "clusterWide">;

/** Where the built-in kinds have been served, for each group that has more than v1. */
const KNOWN_VERSIONS: Readonly<Record<string, readonly string[]>> = {
  "gateway.networking.k8s.io": ["v1", "v1beta1", "v1alpha3", "v1alpha2"],
  "gateway.networking.x-k8s.io": ["v1alpha1"],
  "networking.istio.io": ["v1", "v1beta1", "v1alpha3"],
  "externaldns.k8s.io": ["v1alpha1"],
  "dns.gardener.cloud": ["v1alpha1"],
  "traefik.io": ["v1alpha1"],
  "traefik.containo.us": ["v1alpha1"],
};

const rootOf = ({ group }: Kind, version: string): string =>
  group === "" ? `/api/${version}` : `/apis/${group}/${version}`;

export class Lister {
  readonly listings: ClusterList[] = [];
  readonly absent = new Set<Kind>();
  private readonly lists = new Map<string, Promise<Listed>>();

  private constructor(
    private readonly client: ClusterClient,
    private readonly groups: readonly unknown[],
    private readonly pageSize: number | undefined,
  ) {}

  static async of(client: ClusterClient, pageSize?: number): Promise<Lister> {
    const groups = await client.get("/apis");
    if (at(groups, "kind") === "APIGroupList") return new Lister(client, listAt(groups, "groups"), pageSize);
    throw new DiscoveryError("The kubeconfig's server is not a Kubernetes API. Check it.");
  }

  /** Those that the cluster announces. */
  private roots(kind: Kind): string[] {
    const { group, versions } = kind;
    if (group === "") return ["/api/v1"];
    const served = this.groups.find((candidate) => at(candidate, "name") === group);
    return textsOf(listAt(served, "versions"), "version")
      .filter((version) => versions?.includes(version) ?? true)
      .map((version) => rootOf(kind, version));
  }

  private async resourceIn(root: string, kind: Kind): Promise<Resource | undefined> {
    const resource = listAt(await this.client.get(root), "resources").find(
      (candidate) => at(candidate, "kind") === kind.name && !textAt(candidate, "name")?.includes("/"),
    );
    const plural = textAt(resource, "name");
    return plural === undefined ? undefined : { plural, clusterWide: at(resource, "namespaced") === false };
  }

  /** A group's kinds are not all served at the same version, so each is a candidate, the preferred one first. */
  private async *paths({ kind, namespace }: Scope): AsyncGenerator<string> {
    // A server that is starting announces only some of what it has, so only the kind's own paths can tell.
    const known = kind.plural === "" ? [] : (KNOWN_VERSIONS[kind.group] ?? ["v1"]);
    for (const root of new Set([...this.roots(kind), ...known.map((version) => rootOf(kind, version))])) {
      // A custom kind comes without its plural, and does not say whether it has namespaces.
      const resource = kind.plural === "" ? await this.resourceIn(root, kind) : kind;
      if (resource === undefined) continue;
      const everywhere = namespace === undefined || resource.clusterWide;
      yield `${root}${everywhere ? "" : `/namespaces/${encodeURIComponent(namespace)}`}/${resource.plural}`;
    }
  }

  /** A CRD that has dropped a version still has its objects, and their records must not go. */
  private async refuseOtherVersion(kind: Kind): Promise<void> {
    for (const root of kind.versions ? this.roots({ ...kind, versions: undefined }) : []) {
      if ((await this.resourceIn(root, kind)) === undefined) continue;
      const served = printable(root.replace(/^\/apis?\//, ""));
      throw new DiscoveryError(
        `The cluster serves ${kind.name} as ${served}. Give that apiVersion in \`customKinds\`.`,
      );
    }
  }

  private async read(scope: Scope): Promise<Omit<ClusterList, "key">> {
    const { kind, labelSelector } = scope;
    if (this.absent.has(kind)) return { items: [] };
    for await (const path of this.paths(scope)) {
      const found = await readCollection(this.client, { path, labelSelector }, this.pageSize);
      if (found) return { path, labelSelector, items: found.items };
    }
    if (kind.id === "Ingress" || (kind.group === "" && kind.plural !== "")) {
      throw new DiscoveryError(`The cluster does not serve ${kind.plural}. Check the kubeconfig's server.`);
    }
    await this.refuseOtherVersion(kind);
    this.absent.add(kind);
    return { items: [] };
  }

  private async isServed(kind: Kind): Promise<boolean> {
    if (kind.group === "" || kind.id === "Ingress") return true;
    const resources = await Promise.all(this.roots(kind).map((root) => this.resourceIn(root, kind)));
    return resources.some(Boolean);
  }

  /** Reads each list once. */
  list(scope: Scope): Promise<Listed> {
    const key = scopeKey(scope);
    const list = this.lists.get(key) ?? this.readUnlessForbidden(scope, key);
    this.lists.set(key, list);
    return list;
  }

  private async readUnlessForbidden(scope: Scope, key: string): Promise<Listed> {
    try {
      const listing = await this.read(scope);
      this.listings.push({ key, ...listing });
      return listing;
    } catch (error) {
      if (!(error instanceof DiscoveryError && error.status === 403)) throw error;
      // The cluster checks rights first, so it also refuses a kind that it does not have.
      const isServed = await this.isServed(scope.kind);
      if (!isServed) this.absent.add(scope.kind);
      this.listings.push({ key, items: [] });
      return { items: [], refusal: error, isServed };
    }
  }
}
