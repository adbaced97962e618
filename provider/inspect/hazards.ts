// Records that Route 53 holds as they were written, and that do not work. Whose they are makes no difference.
import { belowDelegationMessage, delegationOver } from "../dns/delegation";
import { isWithin } from "../dns/name";
import type { RecordSet } from "../dns/record-set";
import { joinedTxt } from "../dns/txt";
import { namesUpTo, wildcardOver } from "../dns/wildcard";
import type { Zone } from "../dns/zone";
import type { Listing } from "../reconcile/listing";

interface Hazard {
  readonly kind: "dangling" | "below-delegation" | "duplicate-spf";
  readonly message: string;
}

/** As much of a zone as has been read. */
export interface ZoneContent {
  readonly zone: Zone;
  setsAt(name: string): readonly RecordSet[];
  /** Whether the name, or any below it, has a set. */
  exists(name: string): boolean;
}

export function contentOf(zone: Zone, listing: Listing): ZoneContent {
  const existing = new Set([...listing.keys()].flatMap((name) => namesUpTo(name, zone.name)));
  return { zone, setsAt: (name) => listing.get(name) ?? [], exists: (name) => existing.has(name) };
}

export function delegationIn({ zone, setsAt }: ZoneContent, name: string, type: string): string | undefined {
  return delegationOver({ name, type }, zone.name, (point) => setsAt(point).find((set) => set.type === "NS")?.values);
}

/** The name in this zone that a CNAME or an alias points to. */
export function targetIn(zone: Zone, { type, values = [], alias }: RecordSet): string | undefined {
  const target = alias ? alias.hostedZoneId === zone.id && alias.dnsName : type === "CNAME" && values[0];
  return target && isWithin(target, zone.name) ? target : undefined;
}

function dangles(content: ZoneContent, name: string, set: RecordSet, target: string): boolean {
  const { zone, setsAt, exists } = content;
  const answering = exists(target) ? target : wildcardOver(target, zone.name, exists);
  // A wildcard that covers its own target is a loop.
  const sets = answering === name ? [] : setsAt(answering);
  if (set.alias) return !sets.some(({ type }) => type === set.type || type === "CNAME");
  return sets.length === 0 && delegationIn(content, target, "CNAME") === undefined;
}

export function* hazardsOf(content: ZoneContent, name: string, set: RecordSet): Generator<Hazard> {
  const { type, values = [], alias } = set;
  const delegation = delegationIn(content, name, type);
  if (delegation) yield { kind: "below-delegation", message: belowDelegationMessage(`${name} ${type}`, delegation) };
  const target = targetIn(content.zone, set);
  if (target && dangles(content, name, set, target)) {
    const lack = alias
      ? `is an alias to ${target}, which has no ${type} record`
      : `points to ${target}, which has no record`;
    yield { kind: "dangling", message: `${name} ${type} ${lack}. Publish that name, or remove this record.` };
  }
  const policies = type === "TXT" ? values.filter((value) => /^v=spf1( |$)/i.test(joinedTxt(value))).length : 0;
  if (policies > 1) {
    const message = `${name} TXT has ${policies} SPF policies, which makes every SPF check an error. Merge them into one value.`;
    yield { kind: "duplicate-spf", message };
  }
}
