// From record sets to a zone file. Aliases, routed sets and markers are comments, which only this library reads.
import { printable, UserError } from "../../base/errors";
import { RESERVED_LABEL } from "../argument-schemas";
import { canonicalName } from "../name";
import { describeData, type ListedSet } from "../record-set";
import { isRecordType } from "../record-type";
import { parseValue } from "../values";
import { describeZone, type Zone } from "../zone";
import { NOT_WRITTEN, ROUTE53_ONLY } from "./entries";
import { writeAlias, writeRouting } from "./route53";
import { writeName, writeValue } from "./spelling";

export interface NamedSet {
  readonly name: string;
  readonly set: Omit<ListedSet, "listed" | "wireValues">;
}

export interface WrittenFile {
  readonly text: string;
  /** Names each set that the file does not hold, and why. */
  readonly losses: readonly string[];
}

/** An alias has no TTL. This is the one that cli53 writes in its place. */
const ALIAS_TTL = 86400;
const EXPORT_HEAD = /^[^\S\n]*;\s*The\s+records\s+of\s+(private\s+)?zone\s+\S+\s+\(([A-Z0-9]{1,32})\)/m;

function soaData(value: string): string {
  return value
    .trim()
    .split(/\s+/)
    .map((word, index) => (index < 2 ? writeName(canonicalName(word.replaceAll("\\.", "\\056"))) : Number(word)))
    .join(" ");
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

/** Every name is whole, so each line stands alone. */
export function writeZoneFile(zone: Zone, sets: readonly NamedSet[]): WrittenFile {
  const lines = [`; The records of ${printable(describeZone(zone))}.`, `$ORIGIN ${writeName(zone.name)}`];
  const losses: string[] = [];
  const soaFirst = sets.toSorted((a, b) => Number(b.set.type === "SOA") - Number(a.set.type === "SOA"));
  for (const { name, set } of soaFirst) {
    try {
      lines.push(...linesOf({ name, set }, zone));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      lines.push(printable(`${NOT_WRITTEN}${writeName(name)} ${set.type} ${describeData(set)}`));
      losses.push(`Skipped ${name} ${set.type}: ${error.message}`);
    }
  }
  return { text: `${lines.join("\n")}\n`, losses };
}

/** What an export says of its hosted zone. Undefined for any other zone file. */
export function exportedZone(text: string): Omit<Zone, "name"> | undefined {
  const [, kind, id] = EXPORT_HEAD.exec(text) ?? [];
  return id === undefined ? undefined : { id, private: kind !== undefined };
}
