// Which records exist. This looks at names alone, never at an address, so that a preview can list records whose
// addresses are still unknown.
import { ARGUMENT_SCHEMAS } from "../dns/argument-schemas";
import { isWithin } from "../dns/name";
import { parseArgument } from "../dns/parse-declaration";
import type { RecordType } from "../dns/record-type";
import { containsUnknown, UNKNOWN } from "../dns/unknown";
import { closestZones, type Zone } from "../dns/zone";
import { sourcesOf, type Endpoint } from "./endpoint";
import { isOutsideDomains } from "./filters";
import { holderOf, identityKey, liveByIdentity, type Live } from "./live";
import type { Settings } from "./settings";
import type { Warning } from "./warning";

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
}

export interface Placement {
  /** The records of each hostname among the public zones, and among the private ones. Sorted by hostname. */
  readonly names: Placed[][];
  readonly warnings: Warning[];
  /** Whether there may be more records than a preview can know. */
  readonly incomplete: boolean;
}

const UNKNOWN_HOSTS = "Some of its hostnames are not known yet. To state them outright, pass `{ source, hostnames }`.";

const OUTSIDE = "It is outside every zone. Add its zone to `zones`, or leave it out with `domains`.";

/** A pin to none of the host's zones may be a typo, so it narrows nothing; the records are then left as they are. */
function pinnedZone({ options: { zoneId } }: Endpoint, hostname: string, zones: readonly Zone[]): Zone | undefined {
  return zoneId === UNKNOWN ? undefined : zones.find((zone) => zone.id === zoneId && isWithin(hostname, zone.name));
}

/** A record that is pinned to a zone further up goes there, unless another namespace has it live. */
function withPin(record: Placed, zones: readonly Zone[]): Placed {
  const { hostname, endpoints, holder } = record;
  const holding = endpoints.filter(({ source }) => holder !== undefined && source.namespace === holder);
  const pins = new Set((holding.length > 0 ? holding : endpoints).map((one) => pinnedZone(one, hostname, zones)));
  return pins.has(record.zone) ? record : { ...record, zone: zones.find((zone) => pins.has(zone)) ?? record.zone };
}

/** @param zones No two have the same name and privacy. */
export function place(
  endpoints: readonly Endpoint[],
  zones: readonly Zone[],
  settings: Settings,
  live?: readonly Live[],
): Placement {
  const known = zones.filter((zone) => !containsUnknown([zone.name, zone.private]));
  const groups = [false, true].map((isPrivate) => known.filter((zone) => zone.private === isPrivate));
  const names = new Map<string, Map<string, Placed & { endpoints: Endpoint[] }>>();
  const warnings: Warning[] = [];

  function add(endpoint: Endpoint, hostname: string): void {
    const {
      type,
      options: { setIdentifier },
    } = endpoint;
    const closest = groups.flatMap((group) => closestZones(hostname, group, type));
    if (closest.length === 0 && known.length === zones.length) {
      warnings.push({ kind: "outside", sources: sourcesOf(endpoint), hostname, reason: OUTSIDE, skipped: true });
    }
    const pinned = pinnedZone(endpoint, hostname, known);
    for (const zone of closest.filter((one) => one.private === (pinned ?? one).private)) {
      const [nameKey, key] = [`${hostname} ${zone.private}`, JSON.stringify([type, setIdentifier])];
      const records = names.get(nameKey) ?? new Map();
      const record = records.get(key) ?? {
        hostname,
        zone,
        type,
        setIdentifier,
        endpoints: [],
        isSplit: closest.length > 1,
      };
      record.endpoints.push(endpoint);
      names.set(nameKey, records.set(key, record));
    }
  }

  for (const endpoint of endpoints) {
    if (endpoint.hostname === UNKNOWN || endpoint.options.setIdentifier === UNKNOWN) {
      warnings.push({ kind: "unknown", sources: [endpoint.source], reason: UNKNOWN_HOSTS, note: true });
      continue;
    }
    const { value: hostname, faults } = parseArgument("name", ARGUMENT_SCHEMAS.name, endpoint.hostname.trim());
    if (hostname === undefined) {
      const problem = { reason: "The hostname is malformed. Correct it.", detail: faults[0]?.reason };
      warnings.push({
        ...problem,
        kind: "invalid",
        sources: sourcesOf(endpoint),
        hostname: endpoint.hostname,
        skipped: true,
      });
    } else if (!isOutsideDomains(hostname, settings)) {
      add(endpoint, hostname);
    }
  }
  const former = liveByIdentity(live);
  const withHolder = (record: Placed): Placed => {
    const found = former.get(identityKey({ ...record, private: record.zone.private }));
    return { ...record, holder: found && holderOf(found, record.endpoints) };
  };
  const sorted = [...names].sort(([a], [b]) => (a < b ? -1 : 1));
  return {
    names: sorted.map(([, records]) => [...records.values()].map((record) => withPin(withHolder(record), known))),
    warnings,
    incomplete: known.length < zones.length || warnings.some(({ kind }) => kind === "unknown"),
  };
}
