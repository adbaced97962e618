// Lists the custom resources that nothing here can read. That takes a request for each kind, so it is done only when a
// record is about to go.
import type { Kind } from "../kinds/descriptor";
import { isUnknownGroup, unknownKind } from "../kinds/unknown";
import { at, listAt, textAt, textsOf } from "../objects/manifest";
import type { KubeObject } from "../objects/source";
import type { ClusterClient } from "./client";
import { DiscoveryError } from "./errors";

async function kindsIn(group: string, versions: readonly string[], client: ClusterClient): Promise<Kind[]> {
  const kinds = new Map<string, Kind>();
  for (const version of versions) {
    // An extension server that is down must not stop every deletion.
    const served = await client
      .get(`/apis/${group}/${version}`)
      .catch((error: unknown) => (error instanceof DiscoveryError ? undefined : Promise.reject(error)));
    for (const resource of listAt(served, "resources").filter((one) => listAt(one, "verbs").includes("list"))) {
      const [name = "", plural = ""] = [textAt(resource, "kind"), textAt(resource, "name")];
      const clusterWide = at(resource, "namespaced") === false;
      const kind = kinds.has(name) ? undefined : unknownKind(name, group);
      if (kind) kinds.set(name, { ...kind, plural, clusterWide, versions: [version] });
    }
  }
  return [...kinds.values()];
}

export async function unknownObjects(
  client: ClusterClient,
  list: (kinds: readonly Kind[]) => Promise<KubeObject[]>,
): Promise<KubeObject[]> {
  const found: KubeObject[][] = [];
  for (const served of listAt(await client.get("/apis"), "groups")) {
    const group = textAt(served, "name") ?? "";
    if (!isUnknownGroup(group)) continue;
    const kinds = await kindsIn(group, textsOf(listAt(served, "versions"), "version"), client);
    found.push(await list(kinds));
  }
  return found.flat();
}
