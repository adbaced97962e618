// From record sets to a zone file. What the format cannot say is written as a comment.
import { printable, unlessInvalid } from "../../base/errors";
import { canonicalName } from "../name";
import { describeData, type ListedSet } from "../record-set";
import { isRecordType } from "../record-type";
import { parseValue } from "../values";
import { describeZone, type Zone } from "../zone";
import { writeName, writeValue } from "./spelling";

export interface NamedSet {
  readonly name: string;
  readonly set: Omit<ListedSet, "listed" | "wireValues">;
}

/** Starts the comment that stands for a record set. */
export const COMMENTED_SET = "; Not a plain record: ";

function soaData(value: string): string {
  return value
    .trim()
    .split(/\s+/)
    .map((word, index) => (index < 2 ? writeName(canonicalName(word.replaceAll("\\.", "\\056"))) : Number(word)))
    .join(" ");
}

/** The data of each record of a set. Undefined where plain records would mean something else. */
function dataOf({ type, values, routing, trafficPolicy }: NamedSet["set"]): string[] | undefined {
  if (!values || routing || trafficPolicy) return undefined;
  if (type === "SOA") return values.map(soaData);
  if (!isRecordType(type)) return undefined;
  // Route 53 holds some values that are not valid, such as a CNAME to an address.
  return unlessInvalid(() => values.map((value) => writeValue(type, parseValue(type, value))));
}

/** The file, and how many of the sets are only comments in it. Every name is whole, so each line stands alone. */
export function writeZoneFile(zone: Zone, sets: readonly NamedSet[]): { text: string; comments: number } {
  const lines = [`; The records of ${printable(describeZone(zone))}.`, `$ORIGIN ${writeName(zone.name)}`];
  let comments = 0;
  const soaFirst = sets.toSorted((a, b) => Number(b.set.type === "SOA") - Number(a.set.type === "SOA"));
  for (const { name, set } of soaFirst) {
    const records = dataOf(set)?.map((data) => [writeName(name), set.ttl, "IN", set.type, data].join("\t"));
    if (!records) comments++;
    lines.push(...(records ?? [printable(`${COMMENTED_SET}${writeName(name)} ${set.type} ${describeData(set)}`)]));
  }
  return { text: `${lines.join("\n")}\n`, comments };
}
