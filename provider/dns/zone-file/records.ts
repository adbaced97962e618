// The syntax of a zone file (RFC 1035, section 5.1), as far as its records. What a record leaves out is filled in.
import { quoted, reasonOf, UserError } from "../../base/errors";
import { DEFAULT_TTL, type Declaration } from "../declaration";
import { isWithin } from "../name";
import { isRecordType } from "../record-type";
import { readAlias } from "./route53";
import { FileFault, isRelative, readName, readTtl } from "./spelling";
import { NOT_WRITTEN, ROUTE53_ONLY } from "./write";

/** A line, or several that brackets hold together. */
interface Entry {
  readonly line: number;
  /** An entry that starts with a blank has no name of its own. */
  readonly indented: boolean;
  /** As written, with their quotes and escapes. */
  readonly words: string[];
  comment: string;
  /** Why its words cannot be trusted. */
  fault?: string;
}

export interface FileRecord extends Pick<Entry, "line" | "comment"> {
  readonly name: string;
  readonly ttl: number;
  /** Any word in that place. */
  readonly type: string;
  readonly alias?: Declaration["alias"];
  /** The words after the type. Of an alias, only its target. */
  readonly data: readonly string[];
  /** What the relative names in its data are relative to. */
  readonly origin: string;
}

export interface Remark {
  readonly line: number;
  readonly text: string;
}

const MAX_ENTRY_LENGTH = 100_000;
const MAX_UNREAD = 10_000;
const MAX_SHOWN = 20;
/** A comment, a word, or any other character: a bracket, or the start of a quote or escape that does not end. */
const TOKEN = /;.*|(?:"(?:[^"\\]|\\.)*"|\\.|[^\s"();\\])+|\S/gs;
const UNENDED = new Map([
  ['"', "A quote is not closed. Close it on the same line."],
  ["\\", "It ends in a backslash. To go on in the next line, use brackets."],
]);
/** The data of these may start with a type, or with a name such as `ns`. */
const TYPE_IN_DATA = ["SOA", "RRSIG", "SIG", "NSEC", "CSYNC"];

const startingWith = (prefix: string): RegExp => new RegExp(`^\\s*${prefix.replaceAll(" ", "\\s*")}`, "i");
const [HIDDEN, MISSING] = [startingWith(ROUTE53_ONLY), startingWith(NOT_WRITTEN)];

export function describeRemarks(remarks: readonly Remark[]): string[] {
  return remarks.toSorted((a, b) => a.line - b.line).map(({ line, text }) => `line ${line}: ${text}`);
}

export const faultAt = (line: number, text: string): UserError => new UserError(`line ${line}: ${text}`);

/** One error for the lines that keep a file from being read. */
export function unreadable(faults: readonly Remark[], verdict: string): UserError {
  const rest = faults.length > MAX_SHOWN ? ["There are more."] : [];
  return new UserError([...describeRemarks(faults).slice(0, MAX_SHOWN), ...rest, verdict].join("\n"));
}

/** Visits each item, and gives a remark for each at which `visit` threw. */
export function unreadLines<T extends Pick<Entry, "line">>(items: Iterable<T>, visit: (item: T) => void): Remark[] {
  const unread: Remark[] = [];
  for (const item of items) {
    try {
      visit(item);
    } catch (error) {
      if (error instanceof FileFault) throw faultAt(item.line, error.message);
      if (unread.push({ line: item.line, text: `Skipped. ${reasonOf(error)}` }) <= MAX_UNREAD) continue;
      throw unreadable(unread, `Over ${MAX_UNREAD.toLocaleString("en-US")} lines cannot be read. Give a zone file.`);
    }
  }
  return unread;
}

function* entriesOf(text: string): Generator<Entry> {
  const start = (line: number, text = ""): Entry => ({ line, indented: /^\s/.test(text), words: [], comment: "" });
  let entry = start(1);
  let [open, length] = [0, 0];
  for (const [index, written] of text.split("\n").entries()) {
    const content = written.replace(HIDDEN, "");
    if (open === 0) [entry, length] = [start(index + 1, content), 0];
    if ((length += content.length) > MAX_ENTRY_LENGTH) {
      if (open > 0) break;
      const limit = MAX_ENTRY_LENGTH.toLocaleString("en-US");
      throw faultAt(entry.line, `It is over ${limit} characters, which no record needs.`);
    }
    if (MISSING.test(content)) entry.fault = `It is only a comment: ${content.replace(MISSING, "")}`;
    for (const [token] of content.matchAll(TOKEN)) {
      entry.fault ??= UNENDED.get(token);
      if (token === "(") open++;
      else if (token === ")" && open > 0) open--;
      else if (token === ")") entry.fault ??= "A bracket is closed that was not opened.";
      else if (token.startsWith(";")) entry.comment += token;
      else entry.words.push(token);
    }
    if (open === 0 && (entry.words.length > 0 || entry.fault)) yield entry;
  }
  if (open > 0) throw faultAt(entry.line, entry.fault ?? "A bracket is not closed.");
}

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

/** The TTL, the class and the age that Windows adds come in any order. */
const isBeforeType = (word: string): boolean => /^(\d|(IN|ANY|\[AGE:\d+\])$)/i.test(word);

function isNameBeforeType(word = "", rest: readonly string[]): boolean {
  const next = rest.find((one) => !isBeforeType(one)) ?? "";
  return !isRecordType(word) && !TYPE_IN_DATA.includes(word) && isRecordType(next.toUpperCase());
}

export function recordsOf(text: string, zone: string): { records: FileRecord[]; remarks: Remark[] } {
  const records: FileRecord[] = [];
  const guesses: Remark[] = [];
  let origin = zone;
  // It is undefined after a name that could not be read, so that the lines below it do not go to the one before.
  let name: string | undefined;
  // From `$TTL`. Without one, a record has the TTL of the one before.
  let defaultTtl: number | undefined;

  function ownName(word: string): string {
    const whole = readName(word, origin);
    if (!isRelative(word) || !isWithin(whole, `${zone}.${origin}`)) return whole;
    throw new UserError(`${quoted(word)} has no final dot, so it means ${whole}. Add the dot.`);
  }

  function follow({ line, words: [written = "", value, extra], fault }: Entry): void {
    const directive = written.toUpperCase();
    if (!/^\$(ORIGIN|TTL)$/.test(directive)) {
      throw new UserError(`${quoted(written)} is not a directive. Use $ORIGIN or $TTL.`);
    }
    if (fault || value === undefined || extra !== undefined) throw new UserError(`${directive} takes one value.`);
    if (directive === "$TTL") defaultTtl = readTtl(value);
    else if (value.toLowerCase() !== zone || origin === "") origin = ownName(value);
    else {
      origin = zone;
      guesses.push({ line, text: `The origin has no final dot, and is taken for ${value}. Add the dot.` });
    }
  }

  function add({ line, indented, words, comment, fault }: Entry): void {
    const [first = ""] = words;
    const rest = words.slice(indented ? 0 : 1);
    const typeAt = rest.findIndex((word) => !isBeforeType(word));
    const type = rest[typeAt]?.toUpperCase();
    const data = rest.slice(typeAt + 1);
    // `dig` prints the signature of a transfer, which is no part of the zone.
    if (type === "TSIG") return;
    const [stated, another] = rest.slice(0, typeAt).filter((word) => /^\d/.test(word));
    const isStrayName = indented && (another !== undefined || isNameBeforeType(type, data));
    if (!indented || isStrayName) name = undefined;

    if (fault) throw new UserError(fault);
    if (isStrayName) throw new UserError("It seems to start with a name. If so, remove the indent.");
    if (/^(#|\/\/)/.test(first) && isRelative(first)) throw new UserError("A comment starts with a semicolon.");
    if (!indented && first === "IN") throw new UserError("It has no name. To repeat the one before, indent the line.");
    if (type === undefined || another !== undefined) throw new UserError("Write it as: NAME [TTL] [IN] TYPE DATA.");
    // Cloudflare leaves the final dot off the name of the SOA, and its old exports have `@` below the root.
    const isOwnSoa = type === "SOA" && (first.toLowerCase() === zone || (first === "@" && !origin));
    if (!indented) name = isOwnSoa ? zone : ownName(first);
    if (type === "SOA") name ??= origin;
    if (name === undefined) throw new UserError("It has no name, and none was read before it. Write its name.");

    const known = stated === undefined ? (defaultTtl ?? records.at(-1)?.ttl) : readTtl(stated);
    // Before there was `$TTL`, the last field of the SOA did its work.
    if (known === undefined && type === "SOA") defaultTtl = readTtl(data.at(-1) ?? "");
    // cli53's class, `AWS`, stands in the place of the type.
    const content = type === "AWS" ? readAlias(data, origin) : { type, data, origin };
    records.push({ line, name, ttl: known ?? defaultTtl ?? DEFAULT_TTL, comment, ...content });
  }

  const unread = unreadLines(entriesOf(text), (entry) => {
    const first = entry.words[0]?.toUpperCase();
    if (!first?.startsWith("$")) return add(entry);
    if (first === "$INCLUDE") throw new UserError("$INCLUDE is not followed. Put the other file's lines in its place.");
    if (first === "$GENERATE") throw new UserError("$GENERATE is not read. Expand it with named-compilezone.");
    try {
      follow(entry);
    } catch (error) {
      throw new FileFault(reasonOf(error));
    }
  });
  return { records, remarks: [...unread, ...guesses] };
}
