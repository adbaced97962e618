// Reads a live cluster: the objects that a query selects, and which cluster it is.
import { DEFAULT_KINDS, isAddOn } from "../kinds";
import type { Kind } from "../kinds/descriptor";
import { mayRouteHosts } from "../kinds/unknown";
import { namespaceOf } from "../objects/manifest";
import type { KubeObject } from "../objects/source";
import { ClusterClient } from "./client";
import type { ClusterIdentity } from "../guard/cluster-identity";
import { doWithout } from "./errors";
import { identityOf } from "./identity";
import { accessOf, type Access, type ClusterConnection } from "./kubeconfig";
import { Lister, type ClusterList } from "./lister";
import { select, selectedBy, type Scope, type Selected, type Selection } from "./select";

export interface Query extends ClusterConnection, Partial<Selection> {
  /** The kinds that have given a host, and so must be read. */
  readonly inUse?: readonly Kind[];
  readonly pageSize?: number;
  readonly timeoutSeconds?: number;
}

export interface Discovered extends Selected {
  /** The kinds that were asked for by name, and that the cluster does not serve. */
  readonly absent: readonly Kind[];
  /** The kinds that it serves and does not let be listed, though a host may have moved to one of them. `unknown` adds some. */
  readonly forbidden: readonly Kind[];
  /** The objects of the built-in kinds that the program leaves out. They publish nothing, but a host may move to one. */
  readonly unread: readonly KubeObject[];
  /** Lists the objects of all other kinds. That takes a request for each, so it is for when a record is about to go. */
  readonly unknown: () => Promise<KubeObject[]>;
  /** The namespaces that the query names and the cluster does not have. */
  readonly missingNamespaces: readonly string[];
}

export interface Discovery extends Discovered {
  readonly identity: ClusterIdentity;
  /** What the watcher needs to go on from here. It holds credentials. */
  readonly trail: { readonly access: Access; readonly selection: Selection; readonly listings: readonly ClusterList[] };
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

const isCustom = ({ plural }: Kind): boolean => plural === "";

/** The kinds to list, and those among them that the program asks for by name. */
function kindsOf({ kinds, settings }: Query): { wanted: readonly Kind[]; named: readonly Kind[] } {
  const read = settings?.kinds ?? DEFAULT_KINDS;
  const isDefault = DEFAULT_KINDS.every(({ id }) => read.some((kind) => kind.id === id));
  const named = isDefault ? read.filter(isCustom) : read;
  if (kinds === undefined) return { wanted: read, named };
  // The query does not narrow the custom kinds, nor the add-ons that the component names.
  const wanted = [...new Set([...kinds, ...named.filter((kind) => isCustom(kind) || isAddOn(kind))])];
  return { wanted, named: wanted };
}

/** @param passed The objects that the program has already. What they refer to is listed too. */
export async function discover(query: Query, passed: readonly KubeObject[] = []): Promise<Discovery> {
  const { namespaces, labelSelector, settings, inUse = [] } = query;
  const { wanted, named } = kindsOf(query);
  const selection = { namespaces, labelSelector, settings, kinds: wanted };
  const client = new ClusterClient(accessOf(query), query.timeoutSeconds);
  const lister = await Lister.of(client, query.pageSize);
  const forbidden: Kind[] = [];

  async function list(scope: Scope): Promise<readonly unknown[]> {
    const { kind, referred, optional } = scope;
    const { items, refusal } = await lister.list(scope);
    if (refusal === undefined || optional) return items;
    const isServed = !lister.absent.has(kind);
    if (inUse.includes(kind) || (isServed && (referred || named.includes(kind)))) throw refusal;
    if (isServed) forbidden.push(kind);
    return items;
  }

  /** A kind that is not read counts as empty where it cannot be listed. If it `matters`, that is told. */
  function unread(among: readonly Kind[], matters?: (kind: Kind) => boolean): Promise<KubeObject[]> {
    const kinds = among.filter(({ id }) => !wanted.some((kind) => kind.id === id));
    return selectedBy({ ...selection, kinds }, async (scope) => {
      const listed = await lister.list(scope).catch(doWithout);
      if ((!listed || listed.refusal) && matters?.(scope.kind)) forbidden.push(scope.kind);
      return listed?.items ?? [];
    });
  }

  async function unknown(): Promise<KubeObject[]> {
    const found: KubeObject[][] = [];
    // A program that names its kinds has said that it does without the others.
    const matters = named.every(isCustom) ? mayRouteHosts : undefined;
    for await (const kinds of lister.unknownKinds()) found.push(await unread(kinds, matters));
    return found.flat();
  }

  const [selected, identity] = await Promise.all([select(selection, passed, list), identityOf(client)]);
  // The watcher follows only the lists that can change a record, which are those so far.
  const listings = [...lister.listings];
  return {
    ...selected,
    absent: named.filter((kind) => lister.absent.has(kind)),
    forbidden,
    unread: await unread(DEFAULT_KINDS),
    unknown,
    missingNamespaces: await missingAmong(namespaces ?? [], selected.objects, client),
    identity,
    trail: { access: client.access, selection, listings },
  };
}
