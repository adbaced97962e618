// What the component has published before. It decides who holds a name, and what stays where a default has changed.
import { unlessInvalid } from "../../base/errors";
import { parseTarget } from "../../dns/targets";
import { allKnown } from "../../dns/unknown";
import type { Remembered } from "./remembered";
import type { Endpoint } from "../read/endpoint";

/** What may be in DNS for a record. An earlier release remembered held children too, so of some it is in doubt. */
export type Standing = "none" | "published" | "earlier" | "doubtful";

export function standingOf(live: Remembered | undefined, endpoints: readonly Endpoint[]): Standing {
  if (live === undefined || live.published === false) return "none";
  if (live.published) return "published";
  // A namespace was remembered once it had published, but none for stated hostnames, and no secret one.
  const hasNoNamespace = endpoints.some(({ source }) => source.namespace === undefined);
  return live.namespace !== undefined || live.sets?.length || hasNoNamespace ? "earlier" : "doubtful";
}

/** The first namespace that asks only for targets that the record has live. */
export function servingNamespace({ sets = [] }: Remembered, endpoints: readonly Endpoint[]): string | undefined {
  const values = new Set(sets.flatMap((set) => set.values ?? set.alias?.dnsName ?? []));
  const isLive = (target: string): boolean => values.has(unlessInvalid(() => parseTarget(target.trim())) ?? target);
  const serving = endpoints.filter(({ targets }) => targets.length > 0 && allKnown(targets) && targets.every(isLive));
  return serving.map(({ source }) => source.namespace).sort()[0];
}

/** The namespace that has a record live. A claim does not name it, so there it is one whose targets are live. */
export function holderOf(live: Remembered, endpoints: readonly Endpoint[]): string | undefined {
  if (live.namespace !== undefined || !live.sets?.length) return live.namespace;
  const [only, ...others] = new Set(endpoints.map(({ source }) => source.namespace));
  return others.length === 0 ? only : servingNamespace(live, endpoints);
}
