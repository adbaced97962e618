// What the component has published before. It decides who holds a name, and what stays where a default has changed.
import { unlessInvalid } from "../../base/errors";
import type { RecordSet } from "../../dns/record-set";
import { parseTarget } from "../../dns/targets";
import { allKnown } from "../../dns/unknown";
import type { Remembered } from "./deletions";
import type { Endpoint } from "../read/endpoint";

/**
 * Who holds a claim: the component itself, another one, any other resource of the program, or nobody. In the last
 * case its resource is about to be deleted, and may be a child of this component under its former name.
 */
export type Holder = "own" | "component" | "resource" | "nobody";

/** A record from the component's memory, or one found in the zone's claims, which has `sets` but no sources. */
export interface Live extends Remembered {
  readonly sets?: readonly RecordSet[];
  /** Left out for a record that only the memory has. */
  readonly heldBy?: Holder;
  /**
   * Whether it has been published. Left out for a record of an earlier release, whose defaults let more through, until
   * it is published under today's.
   */
  readonly published?: boolean;
  /** Whether it has had the addresses of Nodes, or others of the cluster's own. */
  readonly fromCluster?: boolean;
}

/** What may be in DNS for a record. An earlier release remembered held children too, so of some it is in doubt. */
export type Standing = "none" | "published" | "earlier" | "doubtful";

type Identity = Pick<Live, "hostname" | "zone" | "type" | "setIdentifier">;

/** The same for all the sets of one name and type in a zone. */
export function placeKey({ hostname, zone, type }: Identity): string {
  return `${hostname} ${zone?.private ?? false} ${type}`;
}

export function identityKey(identity: Identity): string {
  return JSON.stringify([placeKey(identity), identity.setIdentifier]);
}

export function standingOf(live: Live | undefined, endpoints: readonly Endpoint[]): Standing {
  if (live === undefined || live.published === false) return "none";
  if (live.published) return "published";
  // A namespace was remembered once it had published, but none for stated hostnames, and no secret one.
  const hasNoNamespace = endpoints.some(({ source }) => source.namespace === undefined);
  return live.namespace !== undefined || live.sets?.length || hasNoNamespace ? "earlier" : "doubtful";
}

/** The first namespace that asks only for targets that the record has live. */
export function servingNamespace({ sets = [] }: Live, endpoints: readonly Endpoint[]): string | undefined {
  const values = new Set(sets.flatMap((set) => set.values ?? set.alias?.dnsName ?? []));
  const isLive = (target: string): boolean => values.has(unlessInvalid(() => parseTarget(target.trim())) ?? target);
  const serving = endpoints.filter(({ targets }) => targets.length > 0 && allKnown(targets) && targets.every(isLive));
  return serving.map(({ source }) => source.namespace).sort()[0];
}

/** The namespace that has a record live. A claim does not name it, so there it is one whose targets are live. */
export function holderOf(live: Live, endpoints: readonly Endpoint[]): string | undefined {
  if (live.namespace !== undefined || !live.sets?.length) return live.namespace;
  const [only, ...others] = new Set(endpoints.map(({ source }) => source.namespace));
  return others.length === 0 ? only : servingNamespace(live, endpoints);
}
