// The records of a zone file, one for each entry, with what the directives and the entries before it imply filled in.
import { quoted, UserError } from "../../base/errors";
import { DEFAULT_TTL } from "../declaration";
import { isWithin } from "../name";
import { isRecordType } from "../record-type";
import { entriesOf, FileFault, unreadLines, type FileEntry, type Remark } from "./entries";
import { isRelative, readName, readTtl } from "./spelling";

export interface FileRecord {
  readonly line: number;
  readonly name: string;
  readonly ttl: number;
  /** Any word in that place. cli53's class, `AWS`, counts as one. */
  readonly type: string;
  readonly data: readonly string[];
  /** What the relative names in its data are relative to. */
  readonly origin: string;
  readonly comment: string;
}

/** The TTL, the class and the age that Windows adds come in any order. */
const isBeforeType = (word: string): boolean => /^(\d|(IN|ANY|\[AGE:\d+\])$)/i.test(word);
/** The data of these may start with a type, or with a name such as `ns`. */
const TYPE_IN_DATA = ["SOA", "RRSIG", "SIG", "NSEC", "CSYNC"];
const UNREAD_DIRECTIVES = new Map([
  ["$INCLUDE", "$INCLUDE is not followed. Put the other file's lines in its place."],
  ["$GENERATE", "$GENERATE is not read. Expand it with named-compilezone."],
]);

/** The name of the zone, where a file says it whole: in its first `$ORIGIN`, or in its SOA. */
export function zoneNameIn(text: string): string | undefined {
  let origin: string | undefined;
  for (const { indented, words } of entriesOf(text)) {
    const [first = "", second = "."] = words;
    if (first.toUpperCase() === "$ORIGIN") origin ||= readName(second, "");
    else if (first.startsWith("$")) continue;
    else if (!words.slice(0, 4).some((word) => word.toUpperCase() === "SOA")) break;
    else if (!indented && first !== "@") return readName(first, origin ?? "");
  }
  return origin || undefined;
}

function isNameBeforeType(word = "", rest: readonly string[]): boolean {
  const next = rest.find((one) => !isBeforeType(one)) ?? "";
  return !isRecordType(word) && !TYPE_IN_DATA.includes(word) && isRecordType(next.toUpperCase());
}

class RecordReader {
  readonly guesses: Remark[] = [];
  private origin: string;
  /** Undefined after a name that could not be read, so that the lines below it do not go to the one before. */
  private name?: string;
  /** From `$TTL`. Without one, a record has the TTL of the one before. */
  private defaultTtl?: number;
  private lastTtl?: number;

  constructor(private readonly zoneName: string) {
    this.origin = zoneName;
  }

  directive({ line, words: [written = "", value, extra], fault }: FileEntry): void {
    const directive = written.toUpperCase();
    const unread = UNREAD_DIRECTIVES.get(directive);
    if (unread) throw new UserError(unread);
    if (directive !== "$ORIGIN" && directive !== "$TTL") {
      throw new FileFault(`${quoted(written)} is not a directive. Use $ORIGIN or $TTL.`);
    }
    if (fault || value === undefined || extra !== undefined) throw new FileFault(`${directive} takes one value.`);
    try {
      if (directive === "$TTL") this.defaultTtl = readTtl(value);
      else if (value.toLowerCase() !== this.zoneName || this.origin === "") this.origin = this.ownName(value);
      else {
        this.origin = this.zoneName;
        this.guesses.push({ line, text: `The origin has no final dot, and is taken for ${value}. Add the dot.` });
      }
    } catch (error) {
      throw error instanceof UserError ? new FileFault(error.message) : error;
    }
  }

  record({ line, indented, words, comment, fault }: FileEntry): FileRecord | undefined {
    const [first = ""] = words;
    const rest = words.slice(indented ? 0 : 1);
    const typeAt = rest.findIndex((word) => !isBeforeType(word));
    const type = rest[typeAt]?.toUpperCase();
    const data = rest.slice(typeAt + 1);
    // `dig` prints the signature of a transfer, which is no part of the zone.
    if (type === "TSIG") return undefined;
    const [stated, another] = rest.slice(0, typeAt).filter((word) => /^\d/.test(word));
    const isStrayName = indented && (another !== undefined || isNameBeforeType(type, data));
    if (!indented || isStrayName) this.name = undefined;

    if (fault) throw new UserError(fault);
    if (isStrayName) throw new UserError("It seems to start with a name. If so, remove the indent.");
    if (/^(#|\/\/)/.test(first) && isRelative(first)) throw new UserError("A comment starts with a semicolon.");
    if (!indented && first === "IN") throw new UserError("It has no name. To repeat the one before, indent the line.");
    if (type === undefined || another !== undefined) throw new UserError("Write it as: NAME [TTL] [IN] TYPE DATA.");
    // Cloudflare leaves the final dot off the name of the SOA, and its old exports have `@` below the root.
    const isOwnSoa = type === "SOA" && (first.toLowerCase() === this.zoneName || (first === "@" && !this.origin));
    if (!indented) this.name = isOwnSoa ? this.zoneName : this.ownName(first);
    if (type === "SOA") this.name ??= this.origin;
    if (this.name === undefined) throw new UserError("It has no name, and none was read before it. Write its name.");

    const known = stated === undefined ? (this.defaultTtl ?? this.lastTtl) : readTtl(stated);
    // Before there was `$TTL`, the last field of the SOA did its work.
    if (known === undefined && type === "SOA") this.defaultTtl = readTtl(data.at(-1) ?? "");
    const ttl = known ?? this.defaultTtl ?? DEFAULT_TTL;
    this.lastTtl = ttl;
    return { line, name: this.name, ttl, type, data, origin: this.origin, comment };
  }

  private ownName(word: string): string {
    const name = readName(word, this.origin);
    if (!isRelative(word) || !isWithin(name, `${this.zoneName}.${this.origin}`)) return name;
    throw new UserError(`${quoted(word)} has no final dot, so it means ${name}. Add the dot.`);
  }
}

export function recordsOf(text: string, zoneName: string): { records: FileRecord[]; remarks: Remark[] } {
  const reader = new RecordReader(zoneName);
  const records: FileRecord[] = [];
  const unread = unreadLines(entriesOf(text), (entry) => {
    if (entry.words[0]?.startsWith("$")) return reader.directive(entry);
    const record = reader.record(entry);
    if (record) records.push(record);
  });
  return { records, remarks: [...unread, ...reader.guesses] };
}
