// The records of a zone file, one for each entry, with what the directives and the entries before it imply filled in.
import { quoted, UserError } from "../../base/errors";
import { DEFAULT_TTL } from "../declaration";
import { isWithin } from "../name";
import { isRecordType } from "../record-type";
import { entriesOf, forEachLine, type Entry } from "./entries";
import { isRelative, readName, readTtl } from "./spelling";

export interface FileRecord {
  readonly line: number;
  readonly name: string;
  readonly ttl: number;
  readonly type: string;
  readonly data: readonly string[];
  /** What the relative names in its data are relative to. */
  readonly origin: string;
  readonly comment: string;
}

/** The types that are met in zone files and that Route 53 lacks. Any other word is more likely a typo. */
const OTHER_TYPES = new RegExp(
  "^(SOA|AFSDB|ALIAS|ANAME|APL|CDNSKEY|CDS|CERT|CSYNC|DHCID|DLV|DNAME|DNSKEY|EUI48|EUI64|HINFO|HIP|IPSECKEY|KEY|KX|LOC|" +
    "MINFO|NSEC|NSEC3|NSEC3PARAM|OPENPGPKEY|RESINFO|RP|RRSIG|SIG|SMIMEA|URI|WKS|ZONEMD|TYPE\\d+)$",
);

/** The name of the zone, where a file says it whole: in its first `$ORIGIN`, or in its SOA. */
export function zoneNameIn(text: string): string | undefined {
  let origin: string | undefined;
  for (const { indented, words } of entriesOf(text)) {
    const [first = "", second = "."] = words;
    if (first.toUpperCase() === "$ORIGIN") origin ||= readName(second, "");
    else if (!words.slice(0, 4).some((word) => word.toUpperCase() === "SOA")) break;
    else if (!indented && first !== "@") return readName(first, origin ?? "");
  }
  return origin || undefined;
}

class RecordReader {
  private origin: string;
  private name?: string;
  /** From `$TTL`. Without one, a record has the TTL of the one before. */
  private defaultTtl?: number;
  private lastTtl?: number;

  constructor(private readonly zoneName: string) {
    this.origin = zoneName;
  }

  directive([written = "", ...rest]: readonly string[]): void {
    const directive = written.toUpperCase();
    if (directive === "$INCLUDE") throw new UserError("$INCLUDE is refused. Put the other file's lines in its place.");
    if (directive === "$GENERATE") throw new UserError("$GENERATE is not read. Expand it with named-compilezone.");
    if (directive !== "$ORIGIN" && directive !== "$TTL") {
      throw new UserError(`${quoted(written)} is not a directive. Use $ORIGIN or $TTL.`);
    }
    const [value] = rest;
    if (value === undefined || rest.length > 1) throw new UserError(`${directive} takes one value.`);
    if (directive === "$TTL") this.defaultTtl = readTtl(value);
    else this.origin = this.ownName(value);
  }

  record({ line, indented, words, comment }: Entry): FileRecord | undefined {
    const [first = ""] = words;
    if (/^(#|\/\/)/.test(first) && isRelative(first)) throw new UserError("A comment starts with a semicolon.");
    if (!indented && first === "IN") throw new UserError("It has no name. To repeat the one before, indent the line.");
    const rest = words.slice(indented ? 0 : 1);
    // The TTL and the class come in either order.
    const typeAt = rest.findIndex((word) => !/^(\d|(IN|ANY)$)/i.test(word));
    const type = rest[typeAt]?.toUpperCase();
    const data = rest.slice(typeAt + 1);
    // `dig` prints the signature of a transfer, which is no part of the zone.
    if (type === "TSIG") return undefined;
    // Cloudflare leaves the final dot off the name of the SOA.
    const undotted = type === "SOA" && first.toLowerCase() === this.zoneName;
    if (!indented) this.name = undotted ? this.zoneName : this.ownName(first);

    if (type === undefined) throw new UserError("It has no type. Write a record as: NAME [TTL] [IN] TYPE DATA.");
    if (!isRecordType(type) && !OTHER_TYPES.test(type)) {
      const hint = indented ? "If it is a name, remove the indent." : "Write a record as: NAME [TTL] [IN] TYPE DATA.";
      throw new UserError(`${quoted(rest[typeAt] ?? "")} is not a record type. ${hint}`);
    }
    if (this.name === undefined && type !== "SOA") throw new UserError("It has no name. Write @ for the zone's own.");
    const [stated, another] = rest.slice(0, typeAt).filter((word) => /^\d/.test(word));
    if (another !== undefined) throw new UserError("It has two TTLs. If the first is a name, remove the indent.");
    const known = stated === undefined ? (this.defaultTtl ?? this.lastTtl) : readTtl(stated);
    // Before there was `$TTL`, the last field of the SOA did its work.
    if (known === undefined && type === "SOA") this.defaultTtl = readTtl(data.at(-1) ?? "");
    this.lastTtl = known ?? this.defaultTtl ?? DEFAULT_TTL;
    this.name ??= this.origin;
    return { line, name: this.name, ttl: this.lastTtl, type, data, origin: this.origin, comment };
  }

  private ownName(word: string): string {
    const name = readName(word, this.origin);
    if (!isRelative(word) || !isWithin(name, `${this.zoneName}.${this.origin}`)) return name;
    throw new UserError(`${quoted(word)} has no final dot, so it means ${name}. Add the dot.`);
  }
}

export function recordsOf(text: string, zoneName: string): FileRecord[] {
  const reader = new RecordReader(zoneName);
  const records: FileRecord[] = [];
  forEachLine(entriesOf(text), (entry) => {
    if (entry.words[0]?.startsWith("$")) return reader.directive(entry.words);
    const record = reader.record(entry);
    if (record) records.push(record);
  });
  return records;
}
