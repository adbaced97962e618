import type { RecordSet } from "../../dns/record-set";
import type { RecordType } from "../../dns/record-type";
import { valueSet } from "../../dns/values";
import type { Zone } from "../../dns/zone";

/**
 * Who holds a claim: the component itself, another one, any other resource of the program, or nobody. In the last
 * case its resource is about to be deleted, and may be a child of this component under its former name.
 */
export type ClaimHolder = "own" | "component" | "resource" | "nobody";

/**
 * One of a component's records, from its memory or from a claim in the zone, which has `sets` but no sources. It is
 * stored in state, less `sets` and `heldBy`, so fields may only be added.
 */
export interface Remembered {
  /** The child's resource name, less the component's name and a slash. */
  readonly child: string;
  readonly hostname?: string;
  readonly zone?: Zone;
  readonly type?: RecordType;
  readonly setIdentifier?: string;
  /** That of the source which has the host. */
  readonly namespace?: string;
  /** All that ask for it, such as `Ingress shop/web`. */
  readonly sources?: readonly string[];
  /** The hostname or the set identifier is a secret. */
  readonly secret?: boolean;
  /** The source asked that the record outlive it. */
  readonly retain?: boolean;
  /**
   * Whether it has been published. Left out for a record of an earlier release, whose defaults let more through, until
   * it is published under today's.
   */
  readonly published?: boolean;
  /** Whether it has had the addresses of Nodes, or others of the cluster's own. */
  readonly fromCluster?: boolean;
  readonly sets?: readonly RecordSet[];
  /** Left out for a record that only the memory has. */
  readonly heldBy?: ClaimHolder;
}

/** The addresses and hostnames that sets point to. */
export function targetsIn(sets: readonly RecordSet[] = []): string[] {
  return valueSet(sets.flatMap(({ values, alias }) => values ?? alias?.dnsName ?? []));
}

type Identity = Pick<Remembered, "hostname" | "zone" | "type" | "setIdentifier">;

/** The same for all the sets of one name and type in a zone. */
export function placeKey({ hostname, zone, type }: Identity): string {
  return `${hostname} ${zone?.private ?? false} ${type}`;
}

/** Whether two records at one place are the same set, or cannot both exist because one is simple. */
export function takesPlaceOf({ setIdentifier: a }: Identity, { setIdentifier: b }: Identity): boolean {
  return a === b || a === undefined || b === undefined;
}

export function identityKey(identity: Identity): string {
  return JSON.stringify([placeKey(identity), identity.setIdentifier]);
}
