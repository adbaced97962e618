// Derivation has two steps, so that a preview can list records whose addresses are still unknown.
// Names come first: the *mentions* of hosts decide which records exist. Then each record's *content* is settled.
import type { RecordType } from "../dns/record-type";
import type { Routing } from "../dns/routing";
import type { Problem } from "./warning";
import type { Source } from "./source";

/** In a preview, any value that is not known yet is the string UNKNOWN. */
export type OrUnknown<T> = T | string;

/** What the component's arguments say, in canonical form. */
export interface Settings {
  readonly domains?: { readonly include?: readonly string[]; readonly exclude?: readonly string[] };
  readonly ingressHosts?: "all" | "wildcards" | "annotated";
  readonly ingressClasses?: readonly string[];
  readonly tlsHosts?: boolean;
  readonly allowPrivateTargets?: boolean;
  readonly shared?: boolean;
  readonly owner?: string;
  readonly ttl?: OrUnknown<number>;
  readonly routing?: OrUnknown<Routing>;
  readonly ipv6?: OrUnknown<boolean>;
  readonly preferCname?: OrUnknown<boolean>;
}

/** How to publish a host: the component's defaults under an object's annotations. */
export interface Options extends Pick<Settings, "ttl" | "ipv6" | "preferCname"> {
  readonly setIdentifier?: string;
  /** Not yet validated. */
  readonly routing?: unknown;
  /** The one zone to write to. */
  readonly zoneId?: string;
  readonly alias?: OrUnknown<boolean>;
  readonly aliasZoneId?: string;
  readonly aliasOnlyIpv6?: boolean;
  readonly evaluateTargetHealth?: OrUnknown<boolean>;
  /** The object asks that its record be left alone: while it exists, or for ever. */
  readonly paused?: "updates" | "deletion too";
}

/** Where a host points. With no targets and no fault, it is pending. */
export interface Answer {
  /** As written: addresses and hostnames, or the values of another type. */
  readonly targets: readonly string[];
  /** Set where the source speaks for one address family alone. */
  readonly family?: "A" | "AAAA";
  /** Why the record must stay as it is. */
  readonly faults?: readonly Problem[];
  /** Why there are no targets, where waiting for an address is not the fix. */
  readonly pending?: Problem;
  /**
   * For a source with no targets: those that it would have if it were accepted, or none if it can never have any.
   * It holds back no other source that has just these.
   */
  readonly wouldBe?: readonly string[];
  /** The other objects that the answer came from, such as a route's Gateway. */
  readonly via?: readonly Source[];
}

export interface Content extends Answer {
  readonly source: Source;
  readonly options: Options;
}

export interface Mention extends Pick<Options, "setIdentifier" | "zoneId" | "paused"> {
  readonly source: Source;
  readonly via?: readonly Source[];
  /** As written. */
  readonly hostname: string;
  /** Whether someone wrote it down as a DNS name, rather than as a rule for traffic. */
  readonly stated: boolean;
  /** Left out for A, AAAA, CNAME and aliases, which are one record whose type follows its targets. */
  readonly type?: RecordType;
}

/** What one source wants at one hostname. */
export interface Wish extends Mention {
  readonly content: Content;
}

export function faulty(reason: string, detail?: string): Answer {
  return { targets: [], faults: [{ reason, detail }] };
}

/** The answer of a route that is not being served by what has these `targets`. */
export function unaccepted(answer: Answer, targets: readonly string[]): Answer {
  return targets.length > 0 ? { ...answer, wouldBe: targets } : answer;
}
