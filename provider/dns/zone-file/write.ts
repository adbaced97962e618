// From record sets to a zone file. Aliases, routed sets and markers are comments, which only this library reads.
import { printable, reasonOf, UserError } from "../../base/errors";
import { RESERVED_LABEL } from "../argument-schemas";
import { canonicalName } from "../name";
import { describeData, type ListedSet } from "../record-set";
import { isRecordType } from "../record-type";
import { parseValue } from "../values";
import { describeZone, type Zone } from "../zone";
import { writeAlias, writeRouting } from "./route53";
import { writeName, writeValue } from "./spelling";

interface NamedSet {
  readonly name: string;
  readonly set: Omit<ListedSet, "listed" | "wireValues">;
}

/** Starts a comment that holds an alias, a routed record or a marker, none of which is for other DNS servers. */
export const ROUTE53_ONLY = "; Route 53 only: ";
/** Starts a comment that stands for a set which no zone file can hold. */
export const NOT_WRITTEN = "; Not a plain record: ";
/** An alias has no TTL. This is the one that cli53 writes in its place. */
const ALIAS_TTL = 86400;
const EXPORT_HEAD = /^[^\S\n]*;\s*The\s+records\s+of\s+(private\s+)?zone\s+\S+\s+\(([A-Z0-9]{1,32})\)/m;

function soaData(value: string): string {
  const [server = "", mailbox = "", ...times] = value.trim().split(/\s+/);
  const names = [server, mailbox].map((name) => writeName(canonicalName(name.replaceAll("\\.", "\\056"))));
  return [...names, ...times.map(Number)].join(" ");
}

/** The lines of a set. It throws the reason if there are none. */
function linesOf({ name, set }: NamedSet, zone: Zone): string[] {
  const { type, ttl = ALIAS_TTL, values = [], alias, routing } = set;
  if (set.trafficPolicy) throw new UserError("A traffic policy makes it.");
  if (set.unknownFields) {
    throw new UserError(`It has settings that are newer than this library: ${set.unknownFields.join(", ")}.`);
  }
  if (type !== "SOA" && !isRecordType(type)) throw new UserError("Its type is newer than this library.");
  // Route 53 holds some values that are not valid, such as a CNAME to an address.
  const dataOf = (value: string): string =>
    type === "SOA" ? soaData(value) : writeValue(type, parseValue(type, value));
  const records = alias ? [writeAlias(type, alias, zone)] : values.map((value) => `IN\t${type}\t${dataOf(value)}`);
  const before = alias || routing || name.startsWith(RESERVED_LABEL) ? ROUTE53_ONLY : "";
  const after = routing ? ` ${writeRouting(routing)}` : "";
  return records.map((record) => `${before}${writeName(name)}\t${ttl}\t${record}${after}`);
}

/** Every name is whole, so each line stands alone. `losses` name each set that the file does not hold, and why. */
export function writeZoneFile(zone: Zone, sets: readonly NamedSet[]): { text: string; losses: string[] } {
  const lines = [`; The records of ${printable(describeZone(zone))}.`, `$ORIGIN ${writeName(zone.name)}`];
  const losses: string[] = [];
  const soaFirst = sets.toSorted((a, b) => Number(b.set.type === "SOA") - Number(a.set.type === "SOA"));
  for (const { name, set } of soaFirst) {
    try {
      lines.push(...linesOf({ name, set }, zone));
    } catch (error) {
      losses.push(`Skipped ${name} ${set.type}: ${reasonOf(error)}`);
      lines.push(printable(`${NOT_WRITTEN}${writeName(name)} ${set.type} ${describeData(set)}`));
    }
  }
  return { text: `${lines.join("\n")}\n`, losses };
}

/** What an export says of its hosted zone. Undefined for any other zone file. */
export function exportedZone(text: string): Omit<Zone, "name"> | undefined {
  const [, kind, id] = EXPORT_HEAD.exec(text) ?? [];
  return id === undefined ? undefined : { id, private: kind !== undefined };
}
