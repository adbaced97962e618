// Live records that stay as they are, because it cannot be told who asks for them. Each gets an endpoint that holds it.
import { groupBy } from "../../base/group";
import { toEngine } from "../../dns/unknown";
import type { Zone } from "../../dns/zone";
import { identityKey, placeKey, takesPlaceOf, type Remembered } from "../guard/remembered";
import { allAlike } from "../lists";
import type { Source } from "../objects/source";
import { faulty, type Endpoint } from "../read/endpoint";
import { isOutsideDomains } from "../read/filters";
import type { Settings } from "../settings";
import { servingNamespace, type Placed, type Placement } from "./placement";
import { mayShare, namesAbove } from "./tenancy";

const UNNAMED = "Not all of the object's names can be read, and this may be one of them.";
const UNREAD =
  "An object of a kind that is not read names it. Add that kind to `kinds`, `discover.kinds` or `customKinds`, or let the record go with `domains.exclude`.";

function standIn(
  { hostname = "", type, setIdentifier, secret, retain }: Remembered,
  of: Source,
  reason: string,
): Endpoint {
  const source = secret ? { ...of, secretNames: true, secretValues: true } : of;
  const options = { setIdentifier, paused: retain ? ("deletion too" as const) : undefined };
  return { source, hostname, type, stated: true, ...faulty(reason), options, isStandIn: true };
}

const sourcesIn = (records: readonly Placed[] = []): Source[] =>
  records.flatMap(({ endpoints }) => endpoints.map(({ source }) => source));

/**
 * Whether a live record's own namespace no longer asks for it, so that it may have moved to another kind.
 *
 * @param places The records that are asked for, by `placeKey`.
 */
export function isAbandoned(live: Remembered, places: ReadonlyMap<string, readonly Placed[]>): boolean {
  const asking = sourcesIn(places.get(placeKey(live))?.filter((record) => takesPlaceOf(record, live)));
  const isOwn = ({ namespace }: Source): boolean => !namespace || !live.namespace || namespace === live.namespace;
  return live.heldBy !== "component" && !asking.some(isOwn);
}

/**
 * The records, with the live ones that no source is seen to ask for, although one may.
 *
 * @param readUnread Gives the records that objects of unread kinds would. It is only called where a record would go.
 */
export function withKept(
  { placed, unnamed: doubtful }: Placement,
  readUnread: () => readonly Placed[],
  options: Settings & { readonly zones: readonly Zone[]; readonly live?: readonly Remembered[] },
): Placed[] {
  const records = new Map(placed.map((record) => [identityKey(record), record]));
  const places = groupBy(placed, placeKey);
  const unnamed = new Map(doubtful.map((source) => [source.label, source]));
  let unread: Map<string, Placed[]> | undefined;

  function keepersOf(live: Remembered): Endpoint[] {
    const { sources = [], namespace } = live;
    const asking = new Set(sourcesIn(places.get(placeKey(live))).map(({ label }) => label));
    const silent = sources.flatMap((label) => (asking.has(label) ? [] : (unnamed.get(label) ?? [])));
    if (silent.length > 0 || !isAbandoned(live, places)) return silent.map((source) => standIn(live, source, UNNAMED));
    unread ??= groupBy(readUnread(), placeKey);
    // Beside others that ask for the name, only an object that has this very set speaks for it.
    const naming = unread
      .get(placeKey(live))
      ?.filter((one) => asking.size === 0 || one.setIdentifier === live.setIdentifier);
    // Where the object was a source, the program has taken its kind out, and means the record to go.
    const other = sourcesIn(naming).find(
      (one) => !sources.includes(one.label) && (asking.size === 0 || one.namespace === namespace),
    );
    if (other === undefined) return [];
    const source = { ...other, namespace: namespace ?? other.namespace, label: `${other.label} (not read)` };
    return [standIn(live, source, UNREAD)];
  }

  for (const live of options.live ?? []) {
    const { hostname, type, setIdentifier } = live;
    const zone = options.zones.find(({ id }) => id === live.zone?.id);
    if (hostname === undefined || zone === undefined || isOutsideDomains(hostname, options)) continue;
    const keepers = live.heldBy === "component" ? [] : keepersOf(live);
    if (keepers.length === 0) continue;
    const unasked: Placed = { hostname, zone, type, setIdentifier, endpoints: [], isSplit: false, standing: "none" };
    const record = records.get(identityKey(live)) ?? unasked;
    records.set(identityKey(live), { ...record, endpoints: [...record.endpoints, ...keepers] });
  }
  return [...records.values()];
}

const UNTOLD =
  "Several namespaces ask for it, none for the targets that are live, and the component does not remember whose it is. Remove it from all but one.";

const nameKey = ({ hostname, zone }: Pick<Remembered, "hostname" | "zone">): string => `${hostname} ${zone?.id}`;

function areRivals(endpoints: readonly Endpoint[]): boolean {
  const areTenants = endpoints.every(({ source }) => source.discovered);
  const agree = endpoints[0]?.targets.length !== 0 && allAlike(endpoints, ({ targets }) => String(toEngine(targets)));
  return areTenants && !agree && !allAlike(endpoints, ({ source }) => source.namespace);
}

/**
 * A claim does not say which namespace it was published for. Where several ask for a name that is known only by its
 * claims, as after a rename, each record goes to the one that asks for its live targets. If none does, the name stays.
 */
export function withClaimants(
  placed: readonly Placed[],
  live: readonly Remembered[],
  settings: Settings,
): { placed: Placed[]; live: Remembered[] } {
  const [asking, known] = [groupBy(placed, nameKey), groupBy(live, nameKey)];
  for (const [key, records] of known) {
    const asked = asking.get(key) ?? [];
    const endpoints = asked.flatMap((record) => record.endpoints);
    const askersOf = (one: Remembered): readonly Endpoint[] =>
      asked.find((record) => identityKey(record) === identityKey(one))?.endpoints ?? [];
    // One that was kept so in the last run is remembered without its sets.
    const wasKept = (one: Remembered): boolean => one.published === undefined && askersOf(one).length === 0;
    const isClaimed = records.some((one) => one.namespace === undefined && (one.sets?.length ?? wasKept(one)));
    const [first] = asked;
    if (!isClaimed || !first) continue;
    const above = namesAbove(first).flatMap((hostname) => asking.get(nameKey({ ...first, hostname })) ?? []);
    if (!areRivals([...endpoints, ...above.flatMap((record) => record.endpoints)])) continue;
    const told = records.map((one) => {
      const namespace = one.namespace ?? servingNamespace(one, askersOf(one)) ?? servingNamespace(one, endpoints);
      return { ...one, namespace };
    });
    known.set(key, told);
    if (mayShare(first, settings)) continue;
    const tenants = told.flatMap(({ namespace }) => namespace ?? []);
    // Being the only one to ask for a record does not make it a stranger's, beside those who have the name.
    const isStrangers = (one: Remembered): boolean => {
      const [only = "", ...others] = new Set(askersOf(one).map(({ source }) => source.namespace));
      return !!one.sets?.length && only !== "" && others.length === 0 && !tenants.includes(only);
    };
    const inDoubt = told.filter((one) => one.namespace === undefined && (tenants.length === 0 || isStrangers(one)));
    const kept = inDoubt.map((one) => {
      const [{ source }] = [...askersOf(one), ...endpoints] as [Endpoint];
      const keeper = standIn(one, { ...source, namespace: undefined }, UNTOLD);
      return { ...first, type: one.type, setIdentifier: one.setIdentifier, endpoints: [keeper] };
    });
    const isFree = (record: Placed): boolean => !kept.some((one) => identityKey(one) === identityKey(record));
    asking.set(key, [...(tenants.length > 0 ? asked.filter(isFree) : []), ...kept]);
  }
  return { placed: [...asking.values()].flat(), live: [...known.values()].flat() };
}
