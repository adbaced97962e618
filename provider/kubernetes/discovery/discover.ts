// Reads a live cluster: the objects that a query selects, and which cluster it is.
import { DEFAULT_KINDS, KINDS } from "../kinds";
import type { Kind } from "../kinds/descriptor";
import { namespaceOf } from "../manifest";
import type { KubeObject } from "../source";
import { ClusterClient } from "./client";
import type { ClusterIdentity } from "../cluster-identity";
import { identityOf } from "./identity";
import { accessOf, type Access, type Connection } from "./kubeconfig";
import { Lister, type Listing } from "./lister";
import { scopesOf, select, type Selected, type Selection } from "./select";

export interface Query extends Connection, Partial<Selection> {
  readonly pageSize?: number;
  readonly timeoutSeconds?: number;
}

export interface Discovered extends Selected {
  /** The kinds that were asked for by name, and that the cluster does not serve. */
  readonly absent: readonly Kind[];
  /** The opt-in kinds that have objects and were not read. */
  readonly unread?: readonly Kind[];
  /** The namespaces that the query names and the cluster does not have. */
  readonly missingNamespaces: readonly string[];
}

export interface Discovery extends Discovered {
  readonly identity: ClusterIdentity;
  /** What the watcher needs to go on from here. It holds credentials. */
  readonly trail: { readonly access: Access; readonly selection: Selection; readonly listings: readonly Listing[] };
}

/** A list in a namespace that does not exist is just empty. Looking one up takes a right that is not required. */
async function missingAmong(
  namespaces: readonly string[],
  objects: readonly KubeObject[],
  client: ClusterClient,
): Promise<string[]> {
  const inUse = new Set(objects.map(({ manifest }) => namespaceOf(manifest)));
  const missing: string[] = [];
  for (const namespace of new Set(namespaces)) {
    const found = inUse.has(namespace) || (await client.get(`/api/v1/namespaces/${namespace}`).catch(() => true));
    if (!found) missing.push(namespace);
  }
  return missing;
}

async function unreadKinds(selection: Selection, lister: Lister): Promise<Kind[]> {
  const probe = async (kind: Kind): Promise<Kind[]> => {
    for (const scope of scopesOf(kind, selection)) if (await lister.hasAny(scope)) return [kind];
    return [];
  };
  const candidates = KINDS.filter((kind) => kind.optIn && !selection.kinds.includes(kind));
  return (await Promise.all(candidates.map(probe))).flat();
}

/** @param passed The objects that the program has already. What they refer to is listed too. */
export async function discover(query: Query, passed: readonly KubeObject[] = []): Promise<Discovery> {
  const { namespaces, labelSelector, settings } = query;
  const read = settings?.kinds ?? DEFAULT_KINDS;
  // The query narrows only the default kinds.
  const named = [...new Set([...(query.kinds ?? []), ...read.filter((kind) => !DEFAULT_KINDS.includes(kind))])];
  const selection = { namespaces, labelSelector, settings, kinds: query.kinds ? named : read };
  const client = new ClusterClient(accessOf(query), query.timeoutSeconds);
  const lister = await Lister.of(client, query.pageSize);
  const [selected, identity, unread] = await Promise.all([
    select(selection, passed, (scope) => lister.list(scope)),
    identityOf(client),
    query.kinds ? [] : unreadKinds(selection, lister),
  ]);
  return {
    ...selected,
    absent: named.filter((kind) => lister.absent.has(kind)),
    unread,
    missingNamespaces: await missingAmong(namespaces ?? [], selected.objects, client),
    identity,
    trail: { access: client.access, selection, listings: lister.listings },
  };
}
