// Finds where a cluster serves each kind, lists it, and keeps a note of every list.
import { printable } from "../../base/errors";
import type { Kind } from "../kinds/descriptor";
import { at, listAt, textAt, textsOf } from "../manifest";
import type { ClusterClient } from "./client";
import { DiscoveryError } from "./errors";
import { pageUrl, readCollection } from "./pages";
import { scopeKey, type Scope } from "./select";

export interface Listing {
  /** Its `scopeKey`. */
  readonly key: string;
  /** Undefined if the cluster does not serve the kind, or does not let an optional one be read. */
  readonly path?: string;
  readonly labelSelector?: string;
  readonly items: readonly unknown[];
}

export class Lister {
  readonly listings: Listing[] = [];
  readonly absent = new Set<Kind>();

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

  private roots({ group, versions }: Kind): string[] {
    if (group === "") return ["/api/v1"];
    const served = this.groups.find((candidate) => at(candidate, "name") === group);
    return textsOf(listAt(served, "versions"), "version")
      .filter((version) => versions?.includes(version) ?? true)
      .map((version) => `/apis/${group}/${version}`);
  }

  /** A custom kind may come without its plural, and does not say whether it has namespaces. */
  private async resourceOf(kind: Kind, root: string): Promise<Pick<Kind, "plural" | "clusterWide"> | undefined> {
    if (kind.plural !== "") return kind;
    const resource = listAt(await this.client.get(root), "resources").find(
      (candidate) => at(candidate, "kind") === kind.name && !textAt(candidate, "name")?.includes("/"),
    );
    const plural = textAt(resource, "name");
    return plural === undefined ? undefined : { plural, clusterWide: at(resource, "namespaced") === false };
  }

  /** A group's kinds are not all served at the same version, so each is a candidate, the preferred one first. */
  private async *paths({ kind, namespace }: Scope): AsyncGenerator<string> {
    for (const root of this.roots(kind)) {
      const resource = await this.resourceOf(kind, root);
      if (resource === undefined) continue;
      const everywhere = namespace === undefined || resource.clusterWide;
      yield `${root}${everywhere ? "" : `/namespaces/${encodeURIComponent(namespace)}`}/${resource.plural}`;
    }
  }

  /** A CRD that has dropped a version still has its objects, and their records must not go. */
  private async refuseOtherVersion(kind: Kind): Promise<void> {
    for (const root of kind.versions ? this.roots({ ...kind, versions: undefined }) : []) {
      if ((await this.resourceOf(kind, root)) === undefined) continue;
      const served = printable(root.replace(/^\/apis?\//, ""));
      throw new DiscoveryError(
        `The cluster serves ${kind.name} as ${served}. Give that apiVersion in \`customKinds\`.`,
      );
    }
  }

  private async read(scope: Scope): Promise<Omit<Listing, "key">> {
    const { kind, labelSelector } = scope;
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

  async list(scope: Scope): Promise<readonly unknown[]> {
    const listing = await this.read(scope).catch((error: unknown) => {
      if (scope.optional && error instanceof DiscoveryError && error.status === 403) return { items: [] };
      throw error;
    });
    this.listings.push({ key: scopeKey(scope), ...listing });
    return listing.items;
  }

  /** Whether there is an object to be seen. Nothing depends on the answer but a note, so a failure is a no. */
  async hasAny(scope: Scope): Promise<boolean> {
    try {
      for await (const path of this.paths(scope)) {
        const page = await this.client.get(pageUrl({ path, labelSelector: scope.labelSelector }, 1));
        if (page !== undefined) return listAt(page, "items").length > 0;
      }
    } catch (error) {
      if (!(error instanceof DiscoveryError)) throw error;
    }
    return false;
  }
}
