// A resource keeps in state what it has written, so that it can mark its record again if the marker is deleted.
import { createHash } from "node:crypto";
import { sameSet, setKey, type RecordSet } from "../dns/record-set";
import { familyOf } from "../dns/record-type";
import { defined } from "../base/defined";
import { setsOf, type Claim, type Want } from "./claim";
import type { Ownership } from "./name-view";
import type { PutRequest } from "./plan";
import { isUnion } from "./published";

/** A digest, because a value may be a secret, and one that a pending resource has inherited is not known to be. */
function fingerprint(set: RecordSet, value: string): string {
  return createHash("sha256")
    .update(`${setKey(set)} ${value}`)
    .digest("hex")
    .slice(0, 12);
}

/** Unlike a fingerprint, it changes with the TTL and the routing too. */
export function digestOf(set: RecordSet): string {
  const fields = (_: string, value: unknown): unknown =>
    value?.constructor === Object ? Object.entries(defined(value as object)).sort() : value;
  return fingerprint(set, JSON.stringify([set.ttl, set.values, set.alias, set.routing], fields));
}

const dataOf = ({ values = [], alias }: RecordSet): readonly string[] => (alias ? [alias.dnsName] : values);

export function fingerprintsOf(claim: Want): string[] {
  return setsOf(claim).flatMap((set) => dataOf(set).map((value) => fingerprint(set, value)));
}

/** The claim that a resource had here, as far as the sets and values that no claim accounts for bear it out. */
export function lostClaim(
  request: PutRequest,
  { unclaimed, unlisted }: Pick<Ownership, "unclaimed" | "unlisted">,
): Claim | undefined {
  const { owner, resource, token, want, written = [], former } = request;
  if (written.length === 0 && !former) return undefined;
  const sets = [...unclaimed, ...(want.shared ? unlisted : [])].flatMap((there): RecordSet[] => {
    if (familyOf(there.type) !== want.family) return [];
    const { type, routing, ttl, alias } = there;
    const isFormer = former?.includes(digestOf(there));
    const ours = dataOf(there).filter((value) => isFormer || written.includes(fingerprint(there, value)));
    if (want.shared && isUnion(there)) return ours.length > 0 ? [defined({ type, routing, ttl, values: ours })] : [];
    const whole = ours.length === dataOf(there).length || want.sets.some((set) => sameSet(set, there));
    return whole ? [defined({ type, routing, ttl, alias, values: there.values })] : [];
  });
  return sets.length > 0
    ? defined({ owner, resource, token, family: want.family, shared: want.shared, sets })
    : undefined;
}
