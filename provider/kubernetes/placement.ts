// Which records exist. This looks at names alone, never at an address, so that a preview can list records whose
// addresses are still unknown.
import { ARGUMENT_SCHEMAS } from "../dns/argument-schemas";
import { parseArgument } from "../dns/parse-declaration";
import type { RecordType } from "../dns/record-type";
import { containsUnknown, UNKNOWN } from "../dns/unknown";
import { closestZones, type Zone } from "../dns/zone";
import { sourcesOf, type Endpoint } from "./endpoint";
import { isOutsideDomains } from "./filters";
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
}

export interface Placement {
  /** The records of each hostname in each zone, which can collide with each other. Sorted by hostname. */
  readonly names: Placed[][];
  readonly warnings: Warning[];
  /** Whether there may be more records than a preview can know. */
  readonly incomplete: boolean;
}

const UNKNOWN_HOSTS = "Some of its hostnames are not known yet. To state them outright, pass `{ source, hostnames }`.";

const OUTSIDE = "It is outside every zone. Add its zone to `zones`, or leave it out with `domains`.";

/** A pin to none of the host's zones may be a typo, so it narrows nothing; the records are then left as they are. */
function zonesFor(hostname: string, pin: string | undefined, groups: readonly (readonly Zone[])[]): Zone[] {
  const closest = groups.flatMap((zones) => closestZones(hostname, zones));
  const pinned = closest.filter((zone) => zone.id === pin && pin !== UNKNOWN);
  return pinned.length > 0 ? pinned : closest;
}

/** @param zones No two have the same name and privacy. */
export function place(endpoints: readonly Endpoint[], zones: readonly Zone[], settings: Settings): Placement {
  const known = zones.filter((zone) => !containsUnknown([zone.name, zone.private]));
  const groups = [false, true].map((isPrivate) => known.filter((zone) => zone.private === isPrivate));
  const names = new Map<string, Map<string, Placed & { endpoints: Endpoint[] }>>();
  const warnings: Warning[] = [];

  function add(endpoint: Endpoint, hostname: string, zone: Zone): void {
    const { type, options } = endpoint;
    const { setIdentifier } = options;
    const [nameKey, key] = [`${hostname} ${zone.private}`, JSON.stringify([type, setIdentifier])];
    const records = names.get(nameKey) ?? new Map();
    const record = records.get(key) ?? { hostname, zone, type, setIdentifier, endpoints: [] };
    record.endpoints.push(endpoint);
    names.set(nameKey, records.set(key, record));
  }

  for (const endpoint of endpoints) {
    if (endpoint.hostname === UNKNOWN || endpoint.options.setIdentifier === UNKNOWN) {
      warnings.push({ kind: "unknown", sources: [endpoint.source], reason: UNKNOWN_HOSTS, note: true });
      continue;
    }
    const skip = { sources: sourcesOf(endpoint), skipped: true };
    const { value: hostname, faults } = parseArgument("name", ARGUMENT_SCHEMAS.name, endpoint.hostname.trim());
    if (hostname === undefined) {
      const reason = "The hostname is malformed. Correct it.";
      warnings.push({ ...skip, kind: "invalid", hostname: endpoint.hostname, reason, detail: faults[0]?.reason });
    } else if (!isOutsideDomains(hostname, settings)) {
      const holding = zonesFor(hostname, endpoint.options.zoneId, groups);
      if (holding.length === 0 && known.length === zones.length) {
        warnings.push({ ...skip, kind: "outside", hostname, reason: OUTSIDE });
      }
      for (const zone of holding) add(endpoint, hostname, zone);
    }
  }
  return {
    names: [...names].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, records]) => [...records.values()]),
    warnings,
    incomplete: known.length < zones.length || warnings.some(({ kind }) => kind === "unknown"),
  };
}
