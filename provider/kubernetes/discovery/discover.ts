// Lists the objects of a live cluster. A listing is complete or it throws: a missing object would delete its record.
import { containsUnknown } from "../../dns/unknown";
import { objectKey, referenceKey, type Reference } from "../cluster";
import { DEFAULT_KINDS, kindWithId } from "../kinds";
import type { Kind } from "../kinds/descriptor";
import { at, listAt, namespaceOf, textAt, textsOf } from "../manifest";
import { kubeObject, type KubeObject } from "../source";
import { connect, discoveryError, type Connection, type Get } from "./client";

export interface Query extends Connection {
  readonly namespaces?: readonly string[];
  readonly labelSelector?: string;
  readonly kinds?: readonly Kind[];
  readonly pageSize?: number;
}

export interface Discovered {
  /** The objects that the query selects. */
  readonly objects: readonly KubeObject[];
  /** What those refer to, such as Gateways and Nodes. They publish nothing themselves. */
  readonly referred: readonly KubeObject[];
  /** The kinds that the query names and the cluster does not serve. */
  readonly absent: readonly Kind[];
  /** The namespaces that the query names and the cluster does not have. */
  readonly missingNamespaces: readonly string[];
}

const DEFAULT_PAGE_SIZE = 500;

class Lister {
  readonly absent = new Set<Kind>();

  constructor(
    private readonly get: Get,
    private readonly groups: readonly unknown[],
    private readonly pageSize: number,
  ) {}

  /** A group's kinds are not all served at the same version, so each is tried, the preferred one first. */
  private roots(kind: Kind): string[] {
    const { group, versions } = kind;
    if (group === "") return ["/api/v1"];
    const served = this.groups.find((candidate) => at(candidate, "name") === group);
    return textsOf(listAt(served, "versions"), "version")
      .filter((version) => versions?.includes(version) ?? true)
      .map((version) => `/apis/${group}/${version}`);
  }

  private async pages(path: string, labelSelector: string | undefined): Promise<unknown[] | undefined> {
    const pages: unknown[][] = [];
    const parameters = new URLSearchParams({ limit: String(this.pageSize), ...(labelSelector && { labelSelector }) });
    for (;;) {
      const page = await this.get(`${path}?${parameters}`);
      if (page === undefined && pages.length === 0) return undefined;
      if (!textAt(page, "kind")?.endsWith("List")) throw discoveryError(`The list ${path} is incomplete. Try again.`);
      pages.push(listAt(page, "items"));
      const next = textAt(page, "metadata", "continue");
      if (next === undefined) return pages.flat();
      if (next === parameters.get("continue")) throw discoveryError(`The list ${path} does not end. Try again.`);
      parameters.set("continue", next);
    }
  }

  async list(kind: Kind, namespace?: string, labelSelector?: string): Promise<KubeObject[]> {
    const scope = namespace === undefined ? "" : `/namespaces/${encodeURIComponent(namespace)}`;
    for (const root of this.roots(kind)) {
      const items = await this.pages(`${root}${scope}/${kind.plural}`, labelSelector);
      if (items) return items.map((item) => ({ ...kubeObject(kind, item, "with no name"), discovered: true }));
    }
    if (kind.group === "" || kind.id === "Ingress") {
      throw discoveryError(`The cluster does not serve ${kind.plural}. Check the kubeconfig's server.`);
    }
    this.absent.add(kind);
    return [];
  }
}

/** One list at a time for each kind, so that many namespaces do not flood the server. */
async function listIn(
  lister: Lister,
  kind: Kind,
  namespaces: Iterable<string | undefined>,
  labelSelector?: string,
): Promise<KubeObject[]> {
  const lists: KubeObject[][] = [];
  for (const namespace of new Set(namespaces)) lists.push(await lister.list(kind, namespace, labelSelector));
  return lists.flat();
}

/** What the objects refer to need not match the query: a route's Gateway is often another team's. */
async function referredBy(objects: readonly KubeObject[], lister: Lister): Promise<KubeObject[]> {
  const found = new Set(objects.map(objectKey));
  const lists = new Map<string, Map<string, KubeObject>>();
  // Nodes that the program passes take the place of the cluster's.
  if (objects.some(({ kind }) => kind.id === "Node"))
    lists.set(referenceKey({ kind: "Node", namespace: "" }), new Map());
  const listFor = async ({ kind: id, namespace }: Reference): Promise<Map<string, KubeObject>> => {
    const [kind, key] = [kindWithId(id), referenceKey({ kind: id, namespace: namespace ?? "" })];
    const objects = lists.has(key) || !kind ? [] : await lister.list(kind, namespace);
    const list = lists.get(key) ?? new Map(objects.map((object) => [objectKey(object), object]));
    lists.set(key, list);
    return list;
  };
  const referred: KubeObject[] = [];
  for (let fresh = objects; fresh.length > 0;) {
    const needs = fresh.flatMap((object) => object.kind.needs?.(object) ?? []).filter((need) => !containsUnknown(need));
    const wanted = new Map(needs.map((need) => [referenceKey(need), need]));
    const start = referred.length;
    for (const [key, need] of wanted) {
      if (found.has(key)) continue;
      const list = await listFor(need);
      for (const object of need.name === undefined ? list.values() : [list.get(key)]) {
        if (object === undefined || found.has(objectKey(object))) continue;
        found.add(objectKey(object));
        referred.push(object);
      }
    }
    fresh = referred.slice(start);
  }
  return referred;
}

/** A list in a namespace that does not exist is just empty. Looking one up takes a right that is not required. */
async function missingAmong(
  namespaces: readonly string[],
  objects: readonly KubeObject[],
  get: Get,
): Promise<string[]> {
  const inUse = new Set(objects.map(({ manifest }) => namespaceOf(manifest)));
  const missing: string[] = [];
  for (const namespace of new Set(namespaces)) {
    const found = inUse.has(namespace) || (await get(`/api/v1/namespaces/${namespace}`).catch(() => true));
    if (!found) missing.push(namespace);
  }
  return missing;
}

/** @param passed The objects that the program has already. What they refer to is listed too. */
export async function discover(query: Query, passed: readonly KubeObject[] = []): Promise<Discovered> {
  const { namespaces = [undefined], labelSelector, kinds = DEFAULT_KINDS, pageSize = DEFAULT_PAGE_SIZE } = query;
  const get = await connect(query);
  const groups = await get("/apis");
  if (at(groups, "kind") !== "APIGroupList")
    throw discoveryError("The kubeconfig's server is not a Kubernetes API. Check it.");
  const lister = new Lister(get, listAt(groups, "groups"), pageSize);
  const lists = await Promise.all([...new Set(kinds)].map((kind) => listIn(lister, kind, namespaces, labelSelector)));
  const objects = lists.flat();
  const referred = await referredBy([...passed, ...objects], lister);
  const absent = (query.kinds ?? []).filter((kind) => lister.absent.has(kind));
  return { objects, referred, absent, missingNamespaces: await missingAmong(query.namespaces ?? [], objects, get) };
}
