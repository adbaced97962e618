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
import { identityKey, type Holder, type Live } from "./live";

/** One of this stack's claims. */
export interface FoundClaim {
  readonly hostname: string;
  readonly zone: Zone;
  readonly claim: Claim;
}

export type { Holder };
export type Recalled = Live;

/** Whether the component has no child that holds the record, and so has to take it over to keep it. */
export const isInherited = ({ heldBy }: Recalled): boolean => heldBy === "nobody" || heldBy === "component";

export const keyOf = identityKey;

/** @param holderOf Is given the name that a child would have, less its component's, if it held the claim. */
export function claimedRecords(
  claims: readonly FoundClaim[],
  holderOf: (claim: Claim, child: string) => Holder,
): Recalled[] {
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
    }) as [Recalled, Recalled];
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
export function recall(remembered: readonly Live[], claimed: readonly Recalled[], inherits: boolean): Recalled[] {
  // Of those that may be the component's, the last written is the live one.
  const rank = ({ heldBy, sets }: Recalled): number =>
    sets?.length ? 1 + Number(heldBy === "own" || heldBy === "nobody") : 0;
  const byKey = new Map(claimed.toSorted((a, b) => rank(a) - rank(b)).map((record) => [keyOf(record), record]));
  const known = remembered.map((record): Recalled => {
    const { sets, heldBy } = byKey.get(keyOf(record)) ?? {};
    // While another component has the record too, its claim says nothing about ours.
    return heldBy === "own" || heldBy === "nobody" ? { ...record, sets, heldBy } : record;
  });
  for (const record of remembered) byKey.delete(keyOf(record));
  const counts = ({ heldBy }: Recalled): boolean => heldBy !== "resource" && (heldBy !== "nobody" || inherits);
  return [...known, ...[...byKey.values()].filter(counts)];
}

/**
 * The claims at the hosts that several namespaces ask for, and that none of them is remembered to have. A run that was
 * cut short may have published one without remembering it, and the namespace that has it live must not lose it.
 */
export async function contestedClaims(
  all: readonly Endpoint[],
  recalled: readonly Recalled[],
  search: () => Promise<readonly Recalled[] | undefined>,
): Promise<Recalled[]> {
  const endpoints = all.flatMap(({ hostname, source }) => (isKnown(hostname) ? { hostname, source } : []));
  const held = new Set(recalled.map(({ hostname, namespace }) => `${hostname} ${namespace}`));
  const isHeld = ({ hostname, source }: (typeof endpoints)[number]): boolean =>
    held.has(`${hostname} ${source.namespace}`);
  // An `_x.` name is contested together with the name above it.
  const names = groupBy(endpoints, ({ hostname }) => hostname.replace(/^(\*\.|(.*\.)?_[^.]*\.)/, ""));
  const contested = [...names.values()]
    .filter((asking) => asking.some(({ source }) => source.namespace !== asking[0]?.source.namespace))
    .flat();
  const hosts = new Set<string | undefined>(contested.map(({ hostname }) => hostname));
  for (const { hostname } of contested.filter(isHeld)) hosts.delete(hostname);
  return hosts.size > 0 ? ((await search()) ?? []).filter(({ hostname }) => hosts.has(hostname)) : [];
}
