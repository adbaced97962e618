// Lists the objects of a live cluster. A listing is complete or it throws: a missing object would delete its record.
import { containsUnknown } from "../../dns/unknown";
import { Annotations } from "../annotations/annotations";
import { APIS, HOST_KINDS, type Kind } from "../kinds/index";
import { objectKey, referenceKey } from "../cluster";
import type { KubernetesKind } from "../kind";
import { selectsNamespaces } from "../kinds/gateway-listener";
import { parentsOf } from "../kinds/gateway-route";
import { usesNodes } from "../kinds/service";
import { at, listAt, namespaceOf, textAt, textsOf } from "../manifest";
import { kubeObject, type KubeObject } from "../source";
import { connect, discoveryError, type Connection, type Get } from "./client";

export interface Query extends Connection {
  readonly namespaces?: readonly string[];
  readonly labelSelector?: string;
  readonly kinds?: readonly KubernetesKind[];
  readonly pageSize?: number;
}

export interface Discovered {
  /** The objects that the query selects. */
  readonly objects: readonly KubeObject[];
  /** The Gateways, Nodes and Namespaces that those refer to. They publish nothing themselves. */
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
    const { group } = APIS[kind];
    if (group === "") return ["/api/v1"];
    const served = this.groups.find((candidate) => at(candidate, "name") === group);
    return textsOf(listAt(served, "versions"), "groupVersion").map((version) => `/apis/${version}`);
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
      const items = await this.pages(`${root}${scope}/${APIS[kind].plural}`, labelSelector);
      if (items) return items.map((item) => ({ ...kubeObject(kind, item, "with no name"), discovered: true }));
    }
    if (APIS[kind].group === "" || kind === "Ingress") {
      throw discoveryError(`The cluster does not serve ${APIS[kind].plural}. Check the kubeconfig's server.`);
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
  const missing = objects
    .flatMap(parentsOf)
    .filter((parent) => !containsUnknown(parent) && !found.has(referenceKey(parent)));
  const wanted = new Set(missing.map(referenceKey));
  const nearby = await listIn(
    lister,
    "Gateway",
    missing.map((parent) => parent.namespace),
  );
  const gateways = nearby.filter((gateway) => wanted.has(objectKey(gateway)));
  const needsNodes =
    objects.every(({ kind }) => kind !== "Node") &&
    objects.some((object) => usesNodes({ object, annotations: Annotations.of(object.manifest) }));
  const needsNamespaces = [...objects, ...gateways].some(({ manifest }) =>
    listAt(manifest, "spec", "listeners").some(selectsNamespaces),
  );
  return [
    ...gateways,
    ...(needsNodes ? await lister.list("Node") : []),
    ...(needsNamespaces ? await lister.list("Namespace") : []),
  ];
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
  const { namespaces = [undefined], labelSelector, kinds = HOST_KINDS, pageSize = DEFAULT_PAGE_SIZE } = query;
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
