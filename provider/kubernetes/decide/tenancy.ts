// What the namespaces of a cluster may publish. A namespace holds a whole name: every type and set in every zone, and
// the `_x.` names below it. What the program passes is its own wish, and is never refused here.
import { printable } from "../../base/errors";
import { groupBy } from "../../base/group";
import { isWildcard, isWithin } from "../../dns/name";
import { identityKey, placeKey, type Remembered } from "../guard/remembered";
import { preferring } from "../lists";
import type { Settings } from "../settings";
import { listed } from "../warning";
import { insiderOf, isHeld, isOwnWish, isTenants, namespacesOf, type Denial, type Placed } from "./placement";
import { agreeingNamespaces } from "./rivals";

/** Route 53 holds no more sets of one name and type. */
const MOST_SETS = 100;
/** A zone has room for 10,000 record sets, markers included, and other teams need some of it. */
const MOST_RECORDS = 1000;
const SHARE = "or list the name in `namespacesMayShare`.";
const TOO_MANY: Denial = { kind: "invalid", reason: `A name takes ${MOST_SETS} sets of a type. Give it fewer.` };

const isAddress = ({ type }: Placed): boolean => type === undefined;

/** Whether an earlier release may have published the record, and nothing tells for whom. */
function isUnattributed({ live, holder, standing }: Placed): boolean {
  return live !== undefined && holder === undefined && (standing === "earlier" || standing === "doubtful");
}

/** Whether only the program's `recordTypes` would let discovered objects publish the record. */
export function hasUnlistedType(record: Placed, { recordTypes = [] }: Settings): boolean {
  return record.type !== undefined && !recordTypes.includes(record.type) && isTenants(record);
}

function withTypeChecked(record: Placed, settings: Settings): Placed {
  const isExempt = record.standing === "earlier" && isHeld(record);
  if (!hasUnlistedType(record, settings) || isExempt) return record;
  const reason = `Discovered objects publish only A, AAAA and CNAME records. To allow ${record.type}, add it to \`recordTypes\`.`;
  return { ...record, refusal: { kind: "invalid", reason, keeps: isUnattributed(record) } };
}

/** What a record is held with. At an apex only the addresses belong together, as it has records of many teams. */
function unitOf({ hostname, type, zone }: Pick<Remembered, "hostname" | "type" | "zone">): string {
  return hostname === zone?.name && type !== undefined ? `${hostname} ${type}` : (hostname ?? "");
}

/** The names that an `_x.` name speaks for: `_acme-challenge.apps` gets a certificate for `apps` and `*.apps`. */
export function namesAbove({ hostname, zone }: Pick<Placed, "hostname" | "zone">): string[] {
  const labels = hostname.slice(0, -zone.name.length).split(".").slice(0, -1);
  const last = labels.map((label) => label.startsWith("_")).lastIndexOf(true);
  const base = [...labels.slice(last + 1), zone.name].join(".");
  return last < 0 || base === zone.name ? [] : [base, `*.${base}`];
}

/** Those who have a name live and still ask for it, or whose addresses the program passes. Undefined if nobody does. */
function holdersOf(records: readonly Placed[], live: readonly Remembered[]): string[] | undefined {
  const asking = new Set(records.flatMap(namespacesOf));
  const had = [...live, ...records.map(({ holder, type }) => ({ namespace: holder, type }))];
  // A leftover TXT record must not take a live address from those who have shared it.
  const byAddress =
    had.some(({ type, namespace }) => type === undefined && asking.has(namespace ?? "")) ||
    records.some((record) => isAddress(record) && record.holder !== undefined);
  const holders = had.flatMap(({ namespace = "", type }) =>
    asking.has(namespace) && !(byAddress && type) ? namespace : [],
  );
  const passed = records.filter(isAddress).flatMap(({ endpoints }) => endpoints.filter(isOwnWish));
  if (holders.length + passed.length === 0) return undefined;
  return [...new Set([...holders, ...passed.flatMap(({ source }) => source.namespace ?? [])])];
}

/** A new name goes to a namespace that all its addresses agree with, in each zone. With none, nobody gets it. */
function firstComers(records: readonly Placed[]): string[] {
  const asking = [...new Set(records.flatMap(namespacesOf))];
  if (asking.length < 2) return asking;
  const deciding = preferring(records, isAddress);
  const winners = [...groupBy(deciding, ({ zone }) => zone.private).values()].map((inZone) => {
    const [first = [], ...others] = inZone.map(agreeingNamespaces);
    return first.find((namespace) => others.every((agreeing) => agreeing.includes(namespace)));
  });
  return winners.includes(undefined) ? [] : winners.flatMap((winner) => winner ?? []);
}

/** What is known of one name, or of one type at an apex. */
interface Unit {
  readonly records: readonly Placed[];
  /** The namespaces that may publish there. */
  readonly tenants: readonly string[];
  /** If it is new, and several namespaces ask for different things: a list of them. */
  readonly rivals?: string;
  /** The namespaces that had it live and have changed all their sets at once. They hold the new ones while pending. */
  readonly heirs: readonly (string | undefined)[];
}

function unitFrom(records: readonly Placed[], live: readonly Remembered[] = []): Unit {
  const holders = holdersOf(records, live);
  const tenants = holders ?? firstComers(records);
  const heirs = records.some(isHeld) ? [] : live.map(({ namespace }) => namespace);
  const isContested = !holders && tenants.length === 0;
  const rivals = isContested ? listed(records.flatMap(namespacesOf).map(printable)) : undefined;
  return { records, tenants, heirs, rivals };
}

function refusalFor(record: Placed, { tenants: [first], rivals }: Unit): Denial {
  if (rivals !== undefined) {
    const reason = `The namespaces ${rivals} ask for different things at this name. Remove it from all but one, ${SHARE}`;
    return { kind: "rival", reason, keeps: record.live !== undefined && record.standing !== "none" };
  }
  const holder = first === undefined ? "The program" : `The namespace ${printable(first)}`;
  const reason = `${holder} holds this name, with every type and set and the \`_x.\` names below it. Move the object there, ${SHARE}`;
  return { kind: "newcomer", reason, keeps: isUnattributed(record) };
}

/** @param units All that the record belongs to. It takes a namespace that may publish in each. */
function withTenants(record: Placed, units: readonly Unit[]): Placed {
  const asking = namespacesOf(record);
  const tenants = units.flatMap((unit) =>
    unit.tenants.filter((one) => units.every((all) => all.tenants.includes(one))),
  );
  const placed = { ...record, tenants };
  const [first] = units;
  if (first && isTenants(record) && asking.length > 0 && !record.endpoints.some(insiderOf(placed))) {
    const closed = units.find((unit) => !asking.some((one) => unit.tenants.includes(one)));
    return { ...record, refusal: refusalFor(record, closed ?? first) };
  }
  const heir = first?.records.includes(record) ? asking.find((one) => first.heirs.includes(one)) : undefined;
  return { ...placed, holder: heir ?? record.holder };
}

export function mayShare({ hostname }: Placed, { namespacesMayShare: where = false }: Settings): boolean {
  return typeof where === "boolean" ? where : where.some((domain) => isWithin(hostname, domain));
}

function withNamesHeld(records: readonly Placed[], live: readonly Remembered[], settings: Settings): Placed[] {
  const admitted = records.filter(({ refusal }) => !refusal);
  const former = groupBy(live, unitOf);
  const units = new Map([...groupBy(admitted, unitOf)].map(([key, all]) => [key, unitFrom(all, former.get(key))]));
  const held = admitted.filter((record) => isHeld(record) || record.endpoints.some(isOwnWish));
  const hidesOthers = (record: Placed): boolean =>
    held.some(
      ({ hostname, holder = "" }) => hostname.endsWith(`.${record.hostname}`) && !namespacesOf(record).includes(holder),
    );

  return records.map((record) => {
    const isDiscovered = record.endpoints.some(({ source }) => source.discovered);
    if (!isDiscovered || record.refusal || isHeld(record) || mayShare(record, settings)) return record;
    if (record.type === "NS" && isTenants(record) && hidesOthers(record)) {
      const reason = `It would delegate names that others hold below it. Move the object to their namespace, ${SHARE}`;
      return { ...record, refusal: { kind: "newcomer", reason, keeps: isUnattributed(record) } };
    }
    const own = units.get(unitOf(record)) as Unit;
    const above = namesAbove(record).flatMap((name) => units.get(name) ?? []);
    if (above.length > 0) return withTenants(record, above);
    // A new wildcard answers for the `_x.` names below the name that it stands under.
    const isNewWildcard = isWildcard(record.hostname) && !own.records.some(isHeld) && own.heirs.length === 0;
    const base = isNewWildcard && record.hostname !== `*.${record.zone.name}` && units.get(record.hostname.slice(2));
    return withTenants(record, base && base.records.some(isHeld) ? [own, base] : [own]);
  });
}

/** Those that are live come first. */
function withSetsLimited(records: readonly Placed[]): Placed[] {
  const sets = records.filter(({ setIdentifier, refusal }) => setIdentifier !== undefined && !refusal);
  const surplus = new Set(
    [...groupBy(sets, placeKey).values()].flatMap((group) => {
      const optional = group.filter((record) => isTenants(record) && !record.live);
      return optional.slice(Math.max(0, MOST_SETS - (group.length - optional.length)));
    }),
  );
  return records.map((record) => (surplus.has(record) ? { ...record, refusal: TOO_MANY } : record));
}

/** Those that are live, and at each place whose live sets are all gone, one that takes over, as from simple to routed. */
function established(records: readonly Placed[]): Set<Placed> {
  return new Set(
    [...groupBy(records, placeKey).values()].flatMap((sets) => {
      const live = sets.filter((record) => record.live);
      return live.length > 0 ? live : sets.filter(({ standing }) => standing !== "none").slice(0, 1);
    }),
  );
}

/** What the component has already counts, and stays. A new record needs one namespace that has room for it. */
function withQuota(records: readonly Placed[], settings: Settings): Placed[] {
  const { maxRecordsPerNamespace: most = MOST_RECORDS } = settings;
  const counted = records.filter((record) => isTenants(record) && !record.refusal);
  const askers = groupBy(counted.flatMap(namespacesOf), String);
  // Most clusters are far from the limit.
  if ([...askers.values()].every(({ length }) => length <= most)) return [...records];
  const staying = established(counted);
  const had = new Map([...askers.keys()].map((namespace) => [namespace, new Set<string>()]));
  const surplus = new Set<Placed>();
  for (const record of new Set([...staying, ...counted])) {
    // A host in a public and a private zone takes room in each, and so counts once.
    const key = identityKey({ ...record, zone: undefined });
    const asking = namespacesOf(record).flatMap((namespace) => had.get(namespace) ?? []);
    const isFull = asking.length > 0 && asking.every((keys) => keys.size >= most && !keys.has(key));
    if (isFull && !staying.has(record)) surplus.add(record);
    else for (const keys of asking) keys.add(key);
  }
  const reason = `Its namespace has reached the limit of ${most} records. Remove some, or raise \`maxRecordsPerNamespace\`.`;
  return records.map((record) => (surplus.has(record) ? { ...record, refusal: { kind: "invalid", reason } } : record));
}

/** Gives each record its tenants, or a refusal. */
export function admit(records: readonly Placed[], live: readonly Remembered[], settings: Settings): readonly Placed[] {
  if (!records.some(({ endpoints }) => endpoints.some(({ source }) => source.discovered))) return records;
  const typed = records.map((record) => withTypeChecked(record, settings));
  return withQuota(withSetsLimited(withNamesHeld(typed, live, settings)), settings);
}
