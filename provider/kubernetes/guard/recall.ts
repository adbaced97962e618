// A component's records, as its memory and the zones' claims tell them. A claim holds a hash of its resource's URN, and
// a child's name follows from what it publishes, so each claim can be tried against the names that it could have.
import { groupBy } from "../../base/group";
import { isRecordType } from "../../dns/record-type";
import { defined } from "../../base/defined";
import { isKnown } from "../../dns/unknown";
import type { Zone } from "../../dns/zone";
import type { Claim } from "../../ownership/claim";
import { namesAbove } from "../decide/tenancy";
import { allAlike } from "../lists";
import type { Endpoint } from "../read/endpoint";
import { childName } from "./child-name";
import { identityKey, type ClaimHolder, type Remembered } from "./remembered";

/** One of this stack's claims. */
export interface FoundClaim {
  readonly hostname: string;
  readonly zone: Zone;
  readonly claim: Claim;
}

/** Whether the component has no child that holds the record, and so has to take it over to keep it. */
export const isInherited = ({ heldBy }: Remembered): boolean => heldBy === "nobody" || heldBy === "component";

/**
 * @param holderOf Is given the name that a child would have, less its component's, if it held the claim.
 * @param salts Those of the components that may hold one, the asking component's first.
 */
export function claimedRecords(
  claims: readonly FoundClaim[],
  holderOf: (claim: Claim, child: string) => ClaimHolder,
  salts: readonly (string | undefined)[] = [],
): Remembered[] {
  return claims.flatMap(({ hostname, zone, claim }) => {
    const { family, setIdentifier, contributor, sets, shared } = claim;
    const type = family !== "A" && isRecordType(family) ? family : undefined;
    const named = (secret?: true, salt?: string): Remembered => {
      const child = childName("", { hostname, private: zone.private, type, setIdentifier, secret, salt }).slice(1);
      return defined({ child, hostname, zone, type, setIdentifier, secret, sets, heldBy: holderOf(claim, child) });
    };
    // Only a child's name tells that its hostname is no secret.
    const guesses = [named(), ...[...salts, undefined].map((salt) => named(true, salt))];
    const record = guesses.find(({ heldBy }) => heldBy === "own" || heldBy === "component") ?? named(true, salts[0]);
    // The others' shares of a set are beside the component's, not in its place.
    const isBeside = shared && (record.heldBy === "component" || record.heldBy === "resource");
    return contributor !== undefined || isBeside ? [] : [record];
  });
}

/** The remembered records with the sets that are live, and the claimed ones that the memory lacks. */
function merged(remembered: readonly Remembered[], claimed: readonly Remembered[], inherits: boolean): Remembered[] {
  // Of those that may be the component's, the last written is the live one.
  const rank = ({ heldBy, sets }: Remembered): number =>
    sets?.length ? 1 + Number(heldBy === "own" || heldBy === "nobody") : 0;
  const byKey = new Map(claimed.toSorted((a, b) => rank(a) - rank(b)).map((record) => [identityKey(record), record]));
  const known = remembered.map((record): Remembered => {
    const { sets, heldBy } = byKey.get(identityKey(record)) ?? {};
    // While another component has the record too, its claim says nothing about ours.
    return heldBy === "own" || heldBy === "nobody" ? { ...record, sets, heldBy } : record;
  });
  for (const record of remembered) byKey.delete(identityKey(record));
  const counts = ({ heldBy }: Remembered): boolean => heldBy !== "resource" && (heldBy !== "nobody" || inherits);
  return [...known, ...[...byKey.values()].filter(counts)];
}

/**
 * The memory is written before the zone is, so it may name a namespace for a record that was then refused. Where the
 * claims show that the name is another namespace's, such a record holds nothing.
 */
function withoutEmptyHolds(records: readonly Remembered[], claimed: readonly Remembered[]): Remembered[] {
  const liveAt = groupBy(
    claimed.filter(({ sets }) => sets?.length),
    ({ hostname }) => hostname,
  );
  if (liveAt.size === 0) return [...records];
  const namespaces = new Map(records.map((record) => [identityKey(record), record.namespace]));
  const holdersAt = (hostname: string): (string | undefined)[] =>
    (liveAt.get(hostname) ?? []).map((live) => namespaces.get(identityKey(live)));
  return records.map((record) => {
    const { namespace, published, ...unheld } = record;
    const { hostname, zone } = record;
    if (namespace === undefined || hostname === undefined || zone === undefined) return record;
    const holders = [hostname, ...namesAbove({ hostname, zone })].flatMap(holdersAt);
    return holders.length > 0 && holders.every((holder) => holder !== undefined && holder !== namespace)
      ? unheld
      : record;
  });
}

/**
 * The memory, corrected by all of the stack's claims, or by none.
 *
 * @param inherits Whether the component may be new only in name. It then answers for the records that nobody holds.
 */
export function recall(
  remembered: readonly Remembered[],
  claimed: readonly Remembered[],
  inherits: boolean,
): Remembered[] {
  return withoutEmptyHolds(merged(remembered, claimed, inherits), claimed);
}

/** The memory, with what a watcher has published since. A record that is known only by its claim says less. */
export function withUnrecorded(memory: readonly Remembered[], unrecorded: readonly Remembered[]): Remembered[] {
  const [claimed, derived] = [unrecorded.filter(({ heldBy }) => heldBy), unrecorded.filter(({ heldBy }) => !heldBy)];
  const byKey = new Map([...claimed, ...memory, ...derived].map((record) => [identityKey(record), record]));
  return unrecorded.length > 0 ? [...byKey.values()] : [...memory];
}

/** The hosts that several namespaces ask for, unless the memory says that just one of those has them. */
function contestedHosts(endpoints: readonly Endpoint[], recalled: readonly Remembered[]): Set<string | undefined> {
  const asked = endpoints.flatMap(({ hostname, source }) =>
    isKnown(hostname) ? { hostname, namespace: source.namespace } : [],
  );
  // An `_x.` name is contested together with the name above it.
  const names = groupBy(asked, ({ hostname }) => hostname.replace(/^(\*\.|(.*\.)?_[^.]*\.)/, ""));
  const contested = [...names.values()].filter((all) => !allAlike(all, ({ namespace }) => namespace));
  if (contested.length === 0) return new Set();
  const held = new Set(recalled.map(({ hostname, namespace }) => `${hostname} ${namespace}`));
  const unsettled = contested.flatMap((all) => {
    const holding = all.filter(({ hostname, namespace }) => held.has(`${hostname} ${namespace}`));
    if (!allAlike(holding, ({ namespace }) => namespace)) return all;
    const settled = new Set(holding.map(({ hostname }) => hostname));
    return all.filter(({ hostname }) => !settled.has(hostname));
  });
  return new Set(unsettled.map(({ hostname }) => hostname));
}

/**
 * Adds the claims at contested hosts. A run that was cut short may have published one without remembering it, and the
 * namespace that has it live must not lose it.
 */
export async function withContested(
  recalled: readonly Remembered[],
  endpoints: readonly Endpoint[],
  search: () => Promise<readonly Remembered[] | undefined>,
): Promise<readonly Remembered[]> {
  const hosts = contestedHosts(endpoints, recalled);
  const claimed = hosts.size > 0 ? ((await search()) ?? []) : [];
  const contested = claimed.filter(({ hostname }) => hosts.has(hostname));
  return contested.length > 0 ? withoutEmptyHolds(merged(recalled, contested, true), claimed) : recalled;
}
