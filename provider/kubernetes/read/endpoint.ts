import type { RecordType } from "../../dns/record-type";
import type { OrUnknown, Written } from "../../dns/unknown";
import type { Source } from "../objects/source";
import type { Settings } from "../settings";
import type { Problem } from "../warning";

/** How to publish a host: the component's defaults under an object's annotations. */
export interface RecordOptions extends Pick<Settings, "ttl" | "ipv6" | "preferCname"> {
  readonly setIdentifier?: Written;
  /** Not yet validated. */
  readonly routing?: unknown;
  /** Whether the annotations that give the routing are at fault, so that it may not be what was meant. */
  readonly isRoutingFaulty?: boolean;
  /** Which of these the annotations give, rather than the defaults. */
  readonly annotated?: "routing" | "alias options";
  /** The one zone to write to. */
  readonly zoneId?: Written;
  readonly alias?: OrUnknown<boolean>;
  readonly aliasZoneId?: Written;
  readonly aliasOnlyIpv6?: boolean;
  /** Whether an alias to a name of its own zone has the types of that name. */
  readonly aliasAsTarget?: boolean;
  /** Whether an alias is stated as A and as AAAA. */
  readonly aliasBothTypes?: boolean;
  readonly evaluateTargetHealth?: OrUnknown<boolean>;
  /** The object asks that its record be left alone: while it exists, or for ever. */
  readonly paused?: "updates" | "deletion too";
}

/** Where a host points. With no targets and no fault, it is pending. */
export interface Targets {
  /** As written: addresses and hostnames, or the values of another type. */
  readonly targets: readonly Written[];
  /**
   * Left out for a load balancer's. Otherwise a `target` annotation gives them, or they are the cluster's own, or the
   * source can have none, and any are the default ones.
   */
  readonly origin?: "annotation" | "cluster" | "none";
  /** Set where the source speaks for one address family alone. */
  readonly family?: "A" | "AAAA";
  /** The AWS load balancers that addresses among the targets beat. A zone that the addresses do not suit gets these. */
  readonly outranked?: readonly string[];
  /** Whether they are Nodes of which only some may answer. */
  readonly isPartial?: boolean;
  /** Why the record must stay as it is. */
  readonly faults?: readonly Problem[];
  /** Why there are no targets, where waiting for an address is not the fix. */
  readonly pending?: Problem;
  /**
   * For a source with no targets: those that it would have if it were accepted, or none if it can never have any.
   * It holds back no other source that has just these.
   */
  readonly wouldBe?: readonly Written[];
  /** The other objects that they came from, such as a route's Gateway. */
  readonly via?: readonly Source[];
}

/** One name that a source asks for, with its targets and options. */
export interface Endpoint extends Targets {
  readonly source: Source;
  /** As written. */
  readonly hostname: Written;
  /** Whether someone wrote it down as a DNS name, rather than as a rule for traffic. */
  readonly stated: boolean;
  /** Left out for A, AAAA, CNAME and aliases, which are one record whose type follows its targets. */
  readonly type?: RecordType;
  readonly options: RecordOptions;
  /** Whether the internet can reach its targets. Left out where that cannot be told yet. */
  readonly scheme?: "internal" | "internet-facing";
  /** Those of its targets, outranked ones too, that the internet cannot reach. */
  readonly internal?: readonly Written[];
  /** Whether a spec or an annotation says that it is internal, and not just a status, which may flap. */
  readonly isMeantInternal?: boolean;
  /** Why its network load balancer may be internal, although nothing says so. */
  readonly doubt?: "internal by default" | "no Service seen";
  /** Whether it only keeps a live record that its source may still want. */
  readonly isStandIn?: boolean;
  /** What its annotations say of where it points. Left out for one that neither yields to a sibling nor beats one. */
  readonly says?: "target or routing" | "alias options" | "nothing";
}

export function sourcesOf({ source, via = [] }: Endpoint): Source[] {
  return [source, ...via];
}

export function faulty(reason: string, detail?: string): Targets {
  return { targets: [], faults: [{ reason, detail }] };
}

/** For a source whose spec says that it has no address outside the cluster, whatever it had before. */
export function released(reason: string): Targets {
  return { targets: [], wouldBe: [], faults: [{ reason, released: true }] };
}

/** Whether nothing says that its record must stay as it is. */
export function isSound({ faults, options }: Endpoint): boolean {
  return !faults?.length && !options.paused;
}

export function isReleased({ wouldBe, faults = [], options }: Endpoint): boolean {
  return wouldBe !== undefined && faults.length > 0 && faults.every((fault) => fault.released) && !options.paused;
}

/** For a route that is not being served by what has these `targets`. */
export function unaccepted(found: Targets, targets: readonly Written[]): Targets {
  return targets.length > 0 ? { ...found, wouldBe: targets } : found;
}
