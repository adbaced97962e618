import { isDeepStrictEqual } from "node:util";
import { printable, quoted } from "../base/errors";
import { policyOf, routingsCoexist, type Routing } from "./routing";
import { describeTxt, isText } from "./txt";
import { wireValue } from "./values";

export interface Alias {
  readonly dnsName: string;
  readonly hostedZoneId: string;
  readonly evaluateTargetHealth: boolean;
}

/** A record set in canonical form, less its name. It has an alias, or else a TTL and values. */
export interface RecordSet {
  readonly type: string;
  readonly routing?: Routing;
  readonly ttl?: number;
  readonly values?: readonly string[];
  readonly alias?: Alias;
}

/** A record set that Route 53 listed. */
export interface ListedSet extends RecordSet {
  /** The listing's own form, which a DELETE must repeat. Only the Route 53 layer looks inside. */
  readonly listed: unknown;
  /** The listed text of the values, which can be longer than their canonical form. */
  readonly wireValues: readonly string[];
  /** Whether a traffic policy made it; Route 53 then manages it. */
  readonly trafficPolicy?: boolean;
  /** The names of its fields that are newer than this library. */
  readonly unknownFields?: readonly string[];
}

export type Change =
  | { readonly action: "DELETE"; readonly name: string; readonly set: ListedSet }
  | { readonly action: "CREATE"; readonly name: string; readonly set: RecordSet; readonly replaces?: ListedSet };

/** What identifies a set among those of one name. */
export function setKey(set: RecordSet): string {
  return set.routing ? `${set.type} ${set.routing.setIdentifier}` : set.type;
}

export function byKey<T extends RecordSet>(sets: readonly T[]): Map<string, T> {
  return new Map(sets.map((set) => [setKey(set), set]));
}

export function sameSet(a: RecordSet | undefined, b: RecordSet | undefined): boolean {
  if (!a || !b) return a === b;
  return (
    a.type === b.type &&
    a.ttl === b.ttl &&
    isDeepStrictEqual(a.values, b.values) &&
    isDeepStrictEqual(a.alias, b.alias) &&
    isDeepStrictEqual(a.routing, b.routing)
  );
}

/** Whether Route 53 would refuse to hold both sets at one name. A set collides with any other of its key. */
export function setsCollide(a: RecordSet, b: RecordSet): boolean {
  if (a.type !== b.type) return a.type === "CNAME" || b.type === "CNAME";
  return !routingsCoexist(a.routing, b.routing);
}

/** Route 53's limits on one batch of changes, and on one set. */
export const LIMITS = { elements: 1000, characters: 32000, valuesPerSet: 400 } as const;

export interface Size {
  readonly elements: number;
  readonly characters: number;
}

/** What these sets count towards the limits of a batch. */
export function sizeOf(sets: readonly (RecordSet | ListedSet)[]): Size {
  let elements = 0;
  let characters = 0;
  for (const set of sets) {
    const values = "wireValues" in set ? set.wireValues : (set.values ?? []).map((value) => wireValue(set.type, value));
    elements += Math.max(values.length, 1);
    for (const value of values) characters += value.length;
  }
  return { elements, characters };
}

export function fitsOneBatch(size: Size): boolean {
  return size.elements <= LIMITS.elements && size.characters <= LIMITS.characters;
}

export function describeRouting(routing: Routing): string {
  const policy = policyOf(routing);
  const setting = policy && routing[policy];
  const detail = typeof setting === "object" ? JSON.stringify(setting).replaceAll('"', "") : setting;
  const parts = [`set ${quoted(routing.setIdentifier)}`];
  if (policy) parts.push(detail === true ? policy : `${policy} ${printable(String(detail))}`);
  if (routing.healthCheckId) parts.push(`health check ${printable(routing.healthCheckId)}`);
  return parts.join(", ");
}

/** What a set answers with, for a person: `192.0.2.10 (TTL 300)`. */
export function describeData({ type, values = [], alias, ttl, routing }: RecordSet): string {
  const show = isText(type) ? describeTxt : printable;
  const data = alias ? `alias ${alias.dnsName}` : values.map(show).join(", ");
  const health = alias?.evaluateTargetHealth ? "evaluating health" : "not evaluating health";
  return `${data} (${alias ? health : `TTL ${ttl}`}${routing ? `, ${describeRouting(routing)}` : ""})`;
}

export function describeSets(sets: readonly RecordSet[]): string {
  return sets.map((set) => `${set.type} ${describeData(set)}`).join("; ") || "nothing";
}
