// Finds where a cluster serves each kind, lists it, and keeps a note of every list.
import { printable } from "../../base/errors";
import type { Kind } from "../kinds/descriptor";
import { isUnknownGroup, unknownKind } from "../kinds/unknown";
import { at, listAt, textAt, textsOf } from "../objects/manifest";
import type { ClusterClient } from "./client";
import { DiscoveryError, doWithout } from "./errors";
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
  /** Set if the list is forbidden. */
  readonly refusal?: DiscoveryError;
}

type Resource = Pick<Kind, "name" | "plural" | "clusterWide"> & { readonly isListable: boolean };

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

const rootOf = (group: string, version: string): string =>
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

  /** Those that the cluster announces, the preferred one first. */
  private versionsOf(group: string): string[] {
    const served = this.groups.find((candidate) => at(candidate, "name") === group);
    return group === "" ? ["v1"] : textsOf(listAt(served, "versions"), "version");
  }

  private async resources(group: string, version: string): Promise<Resource[]> {
    const all = listAt(await this.client.get(rootOf(group, version)), "resources").map((one) => ({
      name: textAt(one, "kind") ?? "",
      plural: textAt(one, "name") ?? "",
      clusterWide: at(one, "namespaced") === false,
      isListable: listAt(one, "verbs").includes("list"),
    }));
    return all.filter(({ plural }) => !plural.includes("/"));
  }

  private async resourceOf({ group, name }: Kind, version: string): Promise<Resource | undefined> {
    return (await this.resources(group, version)).find((one) => one.name === name);
  }

  /** The first version at which the cluster announces the kind. */
  private async announcedAt(kind: Kind): Promise<string | undefined> {
    for (const version of this.versionsOf(kind.group)) if (await this.resourceOf(kind, version)) return version;
    return undefined;
  }

  /** The custom resources that nothing here can read, a group at a time. */
  async *unknownKinds(): AsyncGenerator<Kind[]> {
    for (const group of textsOf(this.groups, "name").filter(isUnknownGroup)) {
      const kinds = new Map<string, Kind>();
      for (const version of this.versionsOf(group)) {
        // An extension server that is down must not stop every deletion.
        const resources = (await this.resources(group, version).catch(doWithout)) ?? [];
        for (const { name, plural, clusterWide, isListable } of resources) {
          const kind = isListable && !kinds.has(name) && unknownKind(name, group);
          if (kind) kinds.set(name, { ...kind, plural, clusterWide, versions: [version] });
        }
      }
      yield [...kinds.values()];
    }
  }

  /** A group's kinds are not all served at the same version, so each is a candidate, the preferred one first. */
  private async *paths({ kind, namespace }: Scope): AsyncGenerator<string> {
    // A server that is starting announces only some of what it has, so only the kind's own paths can tell.
    const known = kind.plural === "" ? [] : (KNOWN_VERSIONS[kind.group] ?? ["v1"]);
    const announced = this.versionsOf(kind.group).filter((version) => kind.versions?.includes(version) ?? true);
    for (const version of new Set([...announced, ...known])) {
      // A custom kind comes without its plural, and does not say whether it has namespaces.
      const resource = kind.plural === "" ? await this.resourceOf(kind, version) : kind;
      if (resource === undefined) continue;
      const place =
        namespace === undefined || resource.clusterWide ? "" : `/namespaces/${encodeURIComponent(namespace)}`;
      yield `${rootOf(kind.group, version)}${place}/${resource.plural}`;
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
    // A CRD that has dropped a version still has its objects, and their records must not go.
    const other = kind.versions && (await this.announcedAt(kind));
    if (other) {
      const served = printable(rootOf(kind.group, other).replace(/^\/apis?\//, ""));
      throw new DiscoveryError(
        `The cluster serves ${kind.name} as ${served}. Give that apiVersion in \`customKinds\`.`,
      );
    }
    this.absent.add(kind);
    return { items: [] };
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
      const { kind } = scope;
      if (kind.group !== "" && kind.id !== "Ingress" && !(await this.announcedAt(kind))) this.absent.add(kind);
      this.listings.push({ key, items: [] });
      return { items: [], refusal: error };
    }
  }
}
