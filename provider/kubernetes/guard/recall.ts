// A component's records, as its memory and the zones' claims tell them. A claim holds a hash of its resource's URN, and
// a child's name follows from what it publishes, so each claim can be tried against the names that it could have.
import { isRecordType } from "../../dns/record-type";
import { defined } from "../../dns/schema";
import type { Zone } from "../../dns/zone";
import type { Claim } from "../../ownership/claim";
import { childName } from "./child-name";
import type { Endpoint } from "../read/endpoint";
import { groupBy } from "../../base/group";
import { isKnown } from "../../dns/unknown";
import { identityKey, type ClaimHolder, type Remembered } from "./remembered";

/** One of this stack's claims. */
export interface FoundClaim {
  readonly hostname: string;
  readonly zone: Zone;
  readonly claim: Claim;
}

/** Whether the component has no child that holds the record, and so has to take it over to keep it. */
export const isInherited = ({ heldBy }: Remembered): boolean => heldBy === "nobody" || heldBy === "component";

/** @param holderOf Is given the name that a child would have, less its component's, if it held the claim. */
export function claimedRecords(
  claims: readonly FoundClaim[],
  holderOf: (claim: Claim, child: string) => ClaimHolder,
): Remembered[] {
  return claims.flatMap(({ hostname, zone, claim }) => {
    const { family, setIdentifier, contributor, sets, shared } = claim;
    const type = family !== "A" && isRecordType(family) ? family : undefined;
    // Only a child's name tells that its hostname is no secret.
    const [plain, secret] = [undefined, true].map((isSecret) => {
      const child = childName("", { hostname, private: zone.private, type, setIdentifier, secret: isSecret }).slice(1);
      return defined({
        child,
        hostname,
        zone,
        type,
        setIdentifier,
        secret: isSecret,
        sets,
        heldBy: holderOf(claim, child),
      });
    }) as [Remembered, Remembered];
    const record = plain.heldBy === "own" || plain.heldBy === "component" ? plain : secret;
    // The others' shares of a set are beside the component's, not in its place.
    const isBeside = shared && (record.heldBy === "component" || record.heldBy === "resource");
    return contributor !== undefined || isBeside ? [] : [record];
  });
}

/**
 * The remembered records with the sets that are live, and the claimed ones that the memory lacks.
 *
 * @param inherits Whether the component may be new only in name. It then answers for the records that nobody holds.
 */
export function recall(
  remembered: readonly Remembered[],
  claimed: readonly Remembered[],
  inherits: boolean,
): Remembered[] {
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

/** The memory, with what a watcher has published since. A record that is known only by its claim says less. */
export function withUnrecorded(memory: readonly Remembered[], unrecorded: readonly Remembered[]): Remembered[] {
  const [claimed, derived] = [unrecorded.filter(({ heldBy }) => heldBy), unrecorded.filter(({ heldBy }) => !heldBy)];
  const byKey = new Map([...claimed, ...memory, ...derived].map((record) => [identityKey(record), record]));
  return unrecorded.length > 0 ? [...byKey.values()] : [...memory];
}

/** The hosts that several namespaces ask for, and that none of them is remembered to have. */
function contestedHosts(endpoints: readonly Endpoint[], recalled: readonly Remembered[]): Set<string | undefined> {
  const asked = endpoints.flatMap(({ hostname, source }) =>
    isKnown(hostname) ? { hostname, namespace: source.namespace } : [],
  );
  // An `_x.` name is contested together with the name above it.
  const names = groupBy(asked, ({ hostname }) => hostname.replace(/^(\*\.|(.*\.)?_[^.]*\.)/, ""));
  const contested = [...names.values()]
    .filter((all) => all.some(({ namespace }) => namespace !== all[0]?.namespace))
    .flat();
  const hosts = new Set(contested.map(({ hostname }) => hostname));
  const held = new Set(recalled.map(({ hostname, namespace }) => `${hostname} ${namespace}`));
  for (const { hostname, namespace } of contested) if (held.has(`${hostname} ${namespace}`)) hosts.delete(hostname);
  return hosts;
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
  return contested.length > 0 ? recall(recalled, contested, true) : recalled;
}
