// Which records exist, and what each was in the last run. This looks at names alone, never at an address, so that a
// preview can list records whose addresses are still unknown.
import { unlessInvalid } from "../../base/errors";
import { isWithin } from "../../dns/name";
import type { RecordType } from "../../dns/record-type";
import { parseTarget } from "../../dns/address";
import { allKnown, containsUnknown, UNKNOWN } from "../../dns/unknown";
import { closestZones, type Zone } from "../../dns/zone";
import { identityKey, placeKey, targetsIn, type Remembered } from "../guard/remembered";
import { preferring } from "../lists";
import type { Source } from "../objects/source";
import { isReleased, sourcesOf, type Endpoint } from "../read/endpoint";
import { isOutsideDomains, recordName } from "../read/filters";
import type { Settings } from "../settings";
import type { Warning } from "../warning";

/** What may be in DNS for a record. An earlier release remembered held children too, so of some it is in doubt. */
type Standing = "none" | "published" | "earlier" | "doubtful";

/** One record to be, and the endpoints that ask for it. */
export interface Placed {
  /** Canonical. */
  readonly hostname: string;
  readonly zone: Zone;
  /** Left out for addresses, CNAMEs and aliases. */
  readonly type?: RecordType;
  readonly setIdentifier?: string;
  readonly endpoints: readonly Endpoint[];
  /** Whether the hostname lies in both a public and a private zone. */
  readonly isSplit: boolean;
  /** The namespace that has it live. */
  readonly holder?: string;
  /** The namespaces that hold its name, if discovered objects of others are kept out. */
  readonly tenants?: readonly string[];
  /** The same record in the last run. */
  readonly live?: Remembered;
  /** Its own, or for a new set that of the one whose place it takes. */
  readonly standing: Standing;
  /** Why its sources may not have it. */
  readonly refusal?: Denial;
}

export interface Denial extends Pick<Warning, "kind" | "reason"> {
  /** Whether what is live stays all the same. */
  readonly keeps?: boolean;
}

export interface Placement {
  /** The records that sources ask for, including those that they may not have. */
  readonly placed: readonly Placed[];
  readonly warnings: readonly Warning[];
  /** The sources some of whose names cannot be told. A record that one of them had is not known to be unwanted. */
  readonly unnamed: readonly Source[];
  /** Whether there may be more records than a preview can know. */
  readonly incomplete: boolean;
}

const UNKNOWN_HOSTS = "Some of its hostnames are not known yet. To state them outright, pass `{ source, hostnames }`.";

const OUTSIDE =
  "It is outside every zone, so it is not published. Add its zone to `zones`, or leave it out with `domains`.";

/** A pin to none of the host's zones may be a typo, so it narrows nothing; the records are then left as they are. */
function pinnedZone({ options: { zoneId } }: Endpoint, hostname: string, zones: readonly Zone[]): Zone | undefined {
  return zones.find((zone) => zone.id === zoneId && isWithin(hostname, zone.name));
}

/** A record that is pinned to a zone further up goes there, unless only another namespace than its own pins it. */
export function withPin(record: Placed, zones: readonly Zone[]): Placed {
  const pins = new Set(
    preferring(record.endpoints, insiderOf(record)).map((one) => pinnedZone(one, record.hostname, zones)),
  );
  return pins.has(record.zone) ? record : { ...record, zone: zones.find((zone) => pins.has(zone)) ?? record.zone };
}

/** Whether the program itself gives the endpoint, and it can have an address. */
export function isOwnWish({ source, origin, wouldBe }: Endpoint): boolean {
  return !source.discovered && origin !== "none" && wouldBe === undefined;
}

/** Whether only discovered objects ask for the record. */
export function isTenants({ endpoints }: Placed): boolean {
  return endpoints.every(({ source, isStandIn }) => source.discovered && !isStandIn);
}

/** The namespaces that ask for a record. One whose address is released has nothing to hold it with. */
export function namespacesOf({ endpoints }: Placed): string[] {
  return endpoints.flatMap((endpoint) => (isReleased(endpoint) ? [] : (endpoint.source.namespace ?? [])));
}

export function isHeld(record: Placed): boolean {
  return record.holder !== undefined && namespacesOf(record).includes(record.holder);
}

/** Gives a test for the endpoints that come first: those of the record's holder, or else of its name's. */
export function insiderOf(record: Placed): (endpoint: Endpoint) => boolean {
  const { holder, tenants } = record;
  if (isHeld(record)) return ({ source }) => source.namespace === holder;
  return (endpoint) =>
    tenants !== undefined && (isOwnWish(endpoint) || tenants.includes(endpoint.source.namespace ?? ""));
}

/** Tells each record what it was in the last run. */
export function withPast(records: readonly Placed[], all: readonly Remembered[]): Placed[] {
  const byIdentity = new Map(all.map((live) => [identityKey(live), live]));
  const byPlace = new Map(all.filter(({ published }) => published !== false).map((live) => [placeKey(live), live]));
  return records.map((record) => {
    const live = byIdentity.get(identityKey(record));
    const standing = standingOf(live ?? byPlace.get(placeKey(record)), record.endpoints);
    return { ...record, live, standing, holder: live && holderOf(live, record.endpoints) };
  });
}

/** @param zones No two have the same name and privacy. */
export function place(endpoints: readonly Endpoint[], zones: readonly Zone[], settings: Settings): Placement {
  const known = zones.filter((zone) => !containsUnknown([zone.name, zone.private]));
  const groups = [false, true].map((isPrivate) => known.filter((zone) => zone.private === isPrivate));
  const records = new Map<string, Placed & { endpoints: Endpoint[] }>();
  const warnings: Warning[] = [];
  const unnamed: Source[] = [];

  function add(endpoint: Endpoint, hostname: string, setIdentifier?: string): void {
    const { type } = endpoint;
    const closest = groups.flatMap((group) => closestZones(hostname, group, type));
    if (closest.length === 0 && known.length === zones.length) {
      warnings.push({ kind: "outside", sources: sourcesOf(endpoint), hostname, reason: OUTSIDE, skipped: true });
    }
    const pinned = pinnedZone(endpoint, hostname, known);
    for (const zone of closest.filter((one) => one.private === (pinned ?? one).private)) {
      const identity = { hostname, zone, type, setIdentifier };
      const key = identityKey(identity);
      const record = records.get(key) ?? { endpoints: [], isSplit: closest.length > 1, standing: "none", ...identity };
      record.endpoints.push(endpoint);
      records.set(key, record);
    }
  }

  for (const endpoint of endpoints) {
    const { setIdentifier } = endpoint.options;
    if (endpoint.hostname === UNKNOWN || setIdentifier === UNKNOWN) {
      warnings.push({ kind: "unknown", sources: [endpoint.source], reason: UNKNOWN_HOSTS, note: true });
      continue;
    }
    const { hostname, problem } = recordName(endpoint.hostname, setIdentifier);
    if (problem) {
      const about = { sources: sourcesOf(endpoint), hostname: endpoint.hostname };
      unnamed.push(endpoint.source);
      warnings.push({ ...problem, ...about, kind: "invalid", skipped: true });
    } else if (!isOutsideDomains(hostname, settings)) {
      add(endpoint, hostname, setIdentifier);
    }
  }
  const incomplete = known.length < zones.length || warnings.some(({ kind }) => kind === "unknown");
  return { placed: [...records.values()], warnings, unnamed, incomplete };
}

function standingOf(live: Remembered | undefined, endpoints: readonly Endpoint[]): Standing {
  if (live === undefined || live.published === false) return "none";
  if (live.published) return "published";
  // A namespace was remembered once it had published, but none for stated hostnames, and no secret one.
  const hasNoNamespace = endpoints.some(({ source }) => source.namespace === undefined);
  return live.namespace !== undefined || live.sets?.length || hasNoNamespace ? "earlier" : "doubtful";
}

/** The first namespace that asks only for targets that the record has live. */
export function servingNamespace({ sets }: Remembered, endpoints: readonly Endpoint[]): string | undefined {
  const values = new Set(targetsIn(sets));
  const isLive = (target: string): boolean => values.has(unlessInvalid(() => parseTarget(target.trim())) ?? target);
  const serving = endpoints.filter(({ targets }) => targets.length > 0 && allKnown(targets) && targets.every(isLive));
  return serving.map(({ source }) => source.namespace).sort()[0];
}

/** The namespace that has a record live. A claim does not name it, so there it is one whose targets are live. */
function holderOf(live: Remembered, endpoints: readonly Endpoint[]): string | undefined {
  if (live.namespace !== undefined || !live.sets?.length) return live.namespace;
  const [only, ...others] = new Set(endpoints.map(({ source }) => source.namespace));
  return others.length === 0 ? only : servingNamespace(live, endpoints);
}
