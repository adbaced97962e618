// Gardener's DNSAnnotation, which adds annotations to an object that its author cannot edit.
import { groupBy } from "../../base/group";
import { containsUnknown, toEngine, UNKNOWN, type Written } from "../../dns/unknown";
import { referenceKey } from "../objects/cluster";
import { at, isMap, nameOf, namespaceOf, writtenAt } from "../objects/manifest";
import type { KubeObject } from "../objects/source";
import { groupOf, qualified, UNKNOWN_HOST } from "./common";
import type { Host, Kind, Reading } from "./descriptor";

const NAMES = "dns.gardener.cloud/dnsnames";

function keyOf({ kind, manifest }: KubeObject): string {
  return referenceKey({ kind: `${kind.name}.${kind.group}`, namespace: namespaceOf(manifest), name: nameOf(manifest) });
}

function referredKey({ manifest }: KubeObject): string {
  const field = (name: string): Written | undefined => writtenAt(manifest, "spec", "resourceRef", name);
  const group = groupOf(String(field("apiVersion") ?? ""));
  const namespace = field("namespace") ?? namespaceOf(manifest);
  return referenceKey({ kind: `${String(field("kind"))}.${group}`, namespace, name: field("name") });
}

/** In a cluster, the right to write in one namespace must not move the hosts of another. */
function overreaches({ manifest, discovered }: KubeObject): boolean {
  const namespace = writtenAt(manifest, "spec", "resourceRef", "namespace");
  return discovered === true && namespace !== undefined && namespace !== namespaceOf(manifest);
}

/** An object's own annotations win, but the names add up. */
function merged(own: unknown, added: unknown): unknown {
  if (own === UNKNOWN || added === UNKNOWN) return UNKNOWN;
  const names = [own, added].flatMap((map) => writtenAt(map, NAMES) ?? []);
  return {
    ...(isMap(added) && added),
    ...(isMap(own) && own),
    ...(names.length > 1 && { [NAMES]: toEngine(names).join(",") }),
  };
}

function annotated(object: KubeObject, { manifest, secretValues }: KubeObject): KubeObject {
  const metadata = at(object.manifest, "metadata");
  const annotations = merged(at(metadata, "annotations"), at(manifest, "spec", "annotations"));
  const secrets = [...object.secrets, ["metadata", "annotations"]];
  return {
    ...object,
    ...(secretValues && { secretNames: true, secretValues, secrets }),
    manifest: { ...(object.manifest as object), metadata: { ...(metadata as object), annotations } },
  };
}

function amend(own: readonly KubeObject[]): (object: KubeObject) => KubeObject {
  // Sorted, so that the order of a listing decides nothing.
  const sorted = own.filter((one) => !overreaches(one)).sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
  const byKey = groupBy(sorted, referredKey);
  return (object) => byKey.get(keyOf(object))?.reduce(annotated, object) ?? object;
}

/** It has no hosts of its own, but says where it has no effect. */
function hosts({ object, cluster, warn }: Reading): Host[] {
  const keys = cluster.once("keys with groups", () => new Set(cluster.all.map(keyOf)));
  if (overreaches(object)) {
    warn({ kind: "ignored", reason: "It names an object in another namespace, so it has no effect. Move it there." });
  } else if (!keys.has(referredKey(object))) {
    if (containsUnknown(at(object.manifest, "spec", "resourceRef")) || cluster.incomplete) return [UNKNOWN_HOST];
    const reason = "The object that it names was not found. Check `resourceRef`, and that the object is read.";
    warn({ kind: "ignored", reason, detail: `It names ${referredKey(object)}.` });
  }
  return [];
}

export const DNS_ANNOTATION: Kind = {
  ...qualified("DNSAnnotation", "dns.gardener.cloud", "annotations"),
  isRecord: true,
  amend,
  hosts,
};
