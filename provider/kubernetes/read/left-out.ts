// Hosts that a default or an annotation leaves out. They deserve no warning, but whoever misses one must find it listed.
import { unlessInvalid } from "../../base/errors";
import type { Zone } from "../../dns/zone";
import { Annotations } from "../annotations/annotations";
import { place, type Placed } from "../decide/placement";
import type { Kind } from "../kinds/descriptor";
import { INGRESS, ingressNames } from "../kinds/ingress";
import { Cluster } from "../objects/cluster";
import type { KubeObject } from "../objects/source";
import type { Settings } from "../settings";
import type { Warning } from "../warning";
import { sourcesOf } from "./endpoint";
import { readObject } from "./read";

function hasTlsOnlyHost({ kind, manifest }: KubeObject): boolean {
  if (kind.id !== INGRESS.id) return false;
  const { rules, tls } = ingressNames(manifest);
  return new Set([...rules, ...tls]).size > new Set(rules).size;
}

const CAUSES = [
  {
    concerns: hasTlsOnlyHost,
    without: { tlsHosts: true },
    reason: "Only `spec.tls` names it. Add a rule for it, or set `tlsHosts`.",
  },
  {
    concerns: ({ manifest }: KubeObject) => Annotations.of(manifest).has("controller"),
    without: { anyController: true },
    reason: "Its `controller` annotation names another controller. Remove that to publish it here.",
  },
];

/** The hosts that each object would give without one of those causes, and that no other object gives. */
export function leftOut(
  reads: readonly { readonly object: KubeObject; readonly kind: Kind }[],
  cluster: Cluster,
  placed: readonly Placed[],
  settings: Settings & { readonly zones: readonly Zone[] },
): Warning[] {
  const served = new Set(placed.map(({ hostname }) => hostname));
  return CAUSES.flatMap(({ concerns, without, reason }) => {
    const endpoints = reads
      .filter(({ object }) => concerns(object))
      // The program's functions need not cope with what is left out.
      .flatMap(
        ({ object, kind }) => unlessInvalid(() => readObject(object, kind, cluster, { ...settings, ...without })) ?? [],
      )
      .flatMap((read) => read.endpoints);
    const missed = place(endpoints, settings.zones, settings).placed.filter(({ hostname }) => !served.has(hostname));
    const quietly = { kind: "ignored", reason, skipped: true, quiet: true } as const;
    return missed.map((record) => ({
      ...quietly,
      hostname: record.hostname,
      sources: record.endpoints.flatMap(sourcesOf),
    }));
  });
}
