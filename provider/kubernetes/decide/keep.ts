// Live records that no source is seen to ask for, although one may. Each gets an endpoint that holds it as it is.
import { isOutsideDomains } from "../read/filters";
import type { Zone } from "../../dns/zone";
import type { Endpoint } from "../read/endpoint";
import { groupBy } from "../../base/group";
import { identityKey, placeKey, type Remembered } from "../guard/remembered";
import type { Placed } from "./placement";
import type { Settings } from "../settings";
import type { Source } from "../objects/source";

export interface Doubts {
  /** The sources some of whose names cannot be told. */
  readonly unnamed: readonly Source[];
  /** The records that objects of unread kinds would give. Only called where a record would go. */
  readonly unread: () => readonly Placed[];
}

const UNNAMED = "Not all of the object's names can be read, and this may be one of them.";
const UNREAD =
  "An object of a kind that is not read names it. Add that kind to `kinds`, `discover.kinds` or `customKinds`, or let the record go with `domains.exclude`.";

export function standIn(
  { hostname = "", type, setIdentifier, secret, retain }: Remembered,
  source: Source,
  reason: string,
): Endpoint {
  const secrecy = secret && { secretNames: true, secretValues: true };
  const options = { setIdentifier, paused: retain ? ("deletion too" as const) : undefined };
  const faults = [{ reason }];
  return {
    source: { ...source, ...secrecy },
    hostname,
    type,
    stated: true,
    targets: [],
    options,
    faults,
    isStandIn: true,
  };
}

/** The records, with those that have to be kept. */
export function withKept(
  placed: readonly Placed[],
  doubts: Doubts,
  options: Settings & { readonly zones: readonly Zone[]; readonly live?: readonly Remembered[] },
): Placed[] {
  const records = new Map(placed.map((record) => [identityKey(record), record]));
  const places = groupBy(placed, placeKey);
  const unnamed = new Map(doubts.unnamed.map((source) => [source.label, source]));
  let unread: Map<string, Placed[]> | undefined;

  function keepersOf(live: Remembered): Endpoint[] {
    const { sources = [], namespace } = live;
    const asking = new Set(
      places.get(placeKey(live))?.flatMap(({ endpoints }) => endpoints.map(({ source }) => source.label)),
    );
    const silent = sources.flatMap((label) => (asking.has(label) ? [] : (unnamed.get(label) ?? [])));
    if (silent.length > 0 || asking.size > 0) return silent.map((source) => standIn(live, source, UNNAMED));
    unread ??= groupBy(doubts.unread(), placeKey);
    // Where the object was a source, the program has taken its kind out, and means the record to go.
    const naming = unread.get(placeKey(live))?.flatMap(({ endpoints }) => endpoints.map(({ source }) => source));
    const other = naming?.find(({ label }) => !sources.includes(label));
    return other
      ? [
          standIn(
            live,
            { ...other, namespace: namespace ?? other.namespace, label: `${other.label} (not read)` },
            UNREAD,
          ),
        ]
      : [];
  }

  for (const live of options.live ?? []) {
    const { hostname, type, setIdentifier } = live;
    const zone = options.zones.find(({ id }) => id === live.zone?.id);
    if (hostname === undefined || zone === undefined || isOutsideDomains(hostname, options)) continue;
    const keepers = live.heldBy === "component" ? [] : keepersOf(live);
    if (keepers.length === 0) continue;
    const record = records.get(identityKey(live)) ?? {
      hostname,
      zone,
      type,
      setIdentifier,
      endpoints: [],
      isSplit: false,
    };
    records.set(identityKey(live), { ...record, endpoints: [...record.endpoints, ...keepers] });
  }
  return [...records.values()];
}
