// Reads one collection, page by page. The result is complete or it throws: a missing object would delete its record.
import { at, isMap, listAt, textAt } from "../objects/manifest";
import type { ClusterClient } from "./client";
import { DiscoveryError } from "./errors";

export interface Collection {
  readonly path: string;
  readonly labelSelector?: string;
}

export interface Items {
  readonly items: readonly unknown[];
  /** Where a watch goes on from. */
  readonly resourceVersion?: string;
}

const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

/** Drops the bulky parts that nothing reads, often two thirds of an object. */
export function slim<T>(manifest: T): T {
  const drop = (holder: unknown, key: string): void => {
    if (isMap(holder) && key in holder) holder[key] = undefined;
  };
  drop(at(manifest, "metadata"), "managedFields");
  drop(at(manifest, "metadata", "annotations"), LAST_APPLIED);
  drop(at(manifest, "status"), "images");
  return manifest;
}

function pageUrl({ path, labelSelector }: Collection, limit: number, next?: string): string {
  const parameters = { limit: String(limit), ...(labelSelector && { labelSelector }), ...(next && { continue: next }) };
  return `${path}?${new URLSearchParams(parameters)}`;
}

async function readPages(client: ClusterClient, collection: Collection, limit: number): Promise<Items | undefined> {
  const pages: unknown[][] = [];
  const failure = (what: string): Error => new DiscoveryError(`The list ${collection.path} ${what}. Try again.`);
  for (let token: string | undefined; ;) {
    const page = await client.get(pageUrl(collection, limit, token));
    if (page === undefined && pages.length === 0) return undefined;
    if (!textAt(page, "kind")?.endsWith("List")) throw failure("is incomplete");
    pages.push(listAt(page, "items").map(slim));
    const next = textAt(page, "metadata", "continue");
    if (next === undefined)
      return { items: pages.flat(), resourceVersion: textAt(page, "metadata", "resourceVersion") };
    if (next === token) throw failure("does not end");
    token = next;
  }
}

/** Undefined if the cluster does not serve the collection. */
export async function readCollection(
  client: ClusterClient,
  collection: Collection,
  pageSize = 500,
): Promise<Items | undefined> {
  try {
    return await readPages(client, collection, pageSize);
  } catch (error) {
    if (!(error instanceof DiscoveryError && error.status === 410)) throw error;
    // The snapshot behind the pages has expired. A list with no limit is one request, so it cannot.
    return readPages(client, collection, 0);
  }
}
