import { DEFAULT_TTL, type Declaration } from "../dns/declaration";
import { declaredSets } from "../dns/declared-sets";
import type { RecordSet } from "../dns/record-set";
import { familyOf } from "../dns/record-type";
import { defined } from "../base/defined";
import type { Zone } from "../dns/zone";

/** Which part of a name a resource is about. It is known even while the resource has nothing to publish. */
export interface Slot {
  /** See `familyOf`. */
  readonly family: string;
  readonly setIdentifier?: string;
  /** Tells apart one owner's contributions to a shared set, such as a cluster each. */
  readonly contributor?: string;
}

/** What one resource wants at a name. */
export interface Want extends Slot {
  /** A shared set with no values holds the resource's place among values that no claim lists. */
  readonly sets: readonly RecordSet[];
  readonly shared?: true;
  /** It has no address yet. In a claim, `sets` and `fallback` are then what it retains from earlier. */
  readonly pending?: true;
  /** It has withdrawn, and wants this CNAME while nothing else stands at the name. */
  readonly fallback?: { readonly cname: string; readonly ttl: number };
  /** What it is to become under a new routing policy, once the others agree. See policy-change.ts. */
  readonly next?: Want;
}

export interface Claimant {
  readonly owner: string;
  /**
   * A hash of the resource's URN, which its replacements share. Under a default owner, `_` and the stack's id follow.
   * The id stands here because older versions refuse a field that they do not know.
   */
  readonly resource: string;
  /** Made at create and kept in state, so it tells a resource from its replacement. */
  readonly token: string;
}

export interface Claim extends Claimant, Want {}

/** Another resource of the same program, and what it wants at the name. It may not have written that yet. */
export interface Declared extends Omit<Claim, "token"> {
  /** It counts as pending only because its values have yet to come in this run. */
  readonly late?: true;
}

export function wantOf(declaration: Declaration, zone: Zone, contributor?: string): Want {
  const { type = "A", routing, shared, whenEmpty, ttl = DEFAULT_TTL } = declaration;
  const sets = declaredSets(declaration, zone);
  const empty = sets.length === 0;
  return defined({
    family: familyOf(type),
    setIdentifier: routing?.setIdentifier,
    contributor,
    sets,
    shared,
    pending: empty && whenEmpty === undefined ? true : undefined,
    fallback: empty && typeof whenEmpty === "object" ? { cname: whenEmpty.cname, ttl } : undefined,
  });
}

/** The want that leaves a slot as it is. */
export function keeping({ family, setIdentifier, contributor }: Slot): Want {
  return defined({ family, setIdentifier, contributor, sets: [], pending: true });
}

/** Whether one slot could be the other under another routing. */
export function slotsMeet(a: Slot, b: Slot): boolean {
  const agree = (x?: string, y?: string): boolean => x === undefined || y === undefined || x === y;
  return a.family === b.family && agree(a.setIdentifier, b.setIdentifier) && agree(a.contributor, b.contributor);
}

/** Who a claim is of. */
export type Author = Omit<Claimant, "token">;

export function inStack(urnHash: string, stackId: string | undefined): string {
  return stackId === undefined ? urnHash : `${urnHash}_${stackId}`;
}

export const urnHashOf = ({ resource }: Author): string => resource.replace(/_.*/, "");

export const stackIdIn = ({ resource }: Author): string | undefined => resource.split("_")[1];

/** Only an id tells apart stacks of one name, so one with none could be any of them. */
export function isSameStack(a: string | undefined, b: string | undefined): boolean {
  return a === undefined || b === undefined || a === b;
}

export function isSameOwner(a: Author, b: Author): boolean {
  return a.owner === b.owner && isSameStack(stackIdIn(a), stackIdIn(b));
}

export function isSameResource(a: Author, b: Author): boolean {
  return isSameOwner(a, b) && urnHashOf(a) === urnHashOf(b);
}

export function fallbackSet({ fallback }: Want): RecordSet | undefined {
  return fallback && { type: "CNAME", ttl: fallback.ttl, values: [fallback.cname] };
}

/** Every set that a want could publish. */
export function setsOf(want: Want): readonly RecordSet[] {
  const fallback = fallbackSet(want);
  return fallback ? [...want.sets, fallback] : want.sets;
}

/** Under another set identifier it is another record set, which inherits only an owner's last one, to keep it answering. */
export function maySucceed(heir: Claim, claim: Claim, isLast: boolean): boolean {
  return heir.token !== claim.token && slotsMeet(isLast ? { ...heir, setIdentifier: undefined } : heir, claim);
}

/** Whether `heir` is waiting for an address, and takes over what `claim` publishes if that is released. */
export function isHeirOf(heir: Claim, claim: Claim, isLast: boolean): boolean {
  return heir.pending === true && isSameOwner(heir, claim) && maySucceed(heir, claim, isLast);
}

/** The claims that a marker has reason to hold. */
export function worthKeeping(claims: readonly Claim[]): Claim[] {
  const publishing = claims.filter((claim) => setsOf(claim).length > 0);
  return claims.filter((claim) => publishing.some((other) => other === claim || isHeirOf(claim, other, true)));
}
