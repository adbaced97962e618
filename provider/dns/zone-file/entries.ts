// The syntax of a zone file (RFC 1035, section 5.1). An entry is a line, or several that brackets hold together.
import { UserError } from "../../base/errors";

export interface FileEntry {
  /** The number of its first line. */
  readonly line: number;
  /** An entry that starts with a blank has no name of its own. */
  readonly indented: boolean;
  /** As written, with their quotes and escapes. */
  readonly words: readonly string[];
  readonly comment: string;
  /** Why its words cannot be trusted. */
  readonly fault?: string;
}

export interface Remark {
  readonly line: number;
  readonly text: string;
}

/** A fault that puts the meaning of other lines in doubt. Any other fault costs only its own line. */
export class FileFault extends UserError {}

/** Starts a comment that holds an alias, a routed record or a marker, none of which is for other DNS servers. */
export const ROUTE53_ONLY = "; Route 53 only: ";
/** Starts a comment that stands for a set which no zone file can hold. */
export const NOT_WRITTEN = "; Not a plain record: ";

const MAX_ENTRY_LENGTH = 100_000;
const MAX_UNREAD = 10_000;
const MAX_SHOWN = 20;
/** A comment, a word, or any other character: a bracket, or the start of a quote or escape that does not end. */
const TOKEN = /;.*|(?:"(?:[^"\\]|\\.)*"|\\.|[^\s"();\\])+|\S/gs;
const UNENDED = new Map([
  ['"', "A quote is not closed. Close it on the same line."],
  ["\\", "It ends in a backslash. To go on in the next line, use brackets."],
]);

const startingWith = (prefix: string): RegExp => new RegExp(`^\\s*${prefix.replaceAll(" ", "\\s*")}`, "i");
const [HIDDEN, MISSING] = [startingWith(ROUTE53_ONLY), startingWith(NOT_WRITTEN)];

export function describeRemarks(remarks: readonly Remark[]): string[] {
  return remarks.toSorted((a, b) => a.line - b.line).map(({ line, text }) => `line ${line}: ${text}`);
}

/** One error for the lines that keep a file from being read. */
export function unreadable(faults: readonly Remark[], ...more: string[]): UserError {
  const rest = faults.length > MAX_SHOWN ? ["There are more."] : [];
  return new UserError([...describeRemarks(faults).slice(0, MAX_SHOWN), ...rest, ...more].join("\n"));
}

/** Visits each item, and gives a remark for each at which `visit` threw. */
export function unreadLines<T extends { readonly line: number }>(
  items: Iterable<T>,
  visit: (item: T) => void,
): Remark[] {
  const unread: Remark[] = [];
  for (const item of items) {
    try {
      visit(item);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (error instanceof FileFault) throw unreadable([{ line: item.line, text: error.message }]);
      if (unread.push({ line: item.line, text: `Skipped. ${error.message}` }) > MAX_UNREAD) {
        throw unreadable(unread, `Over ${MAX_UNREAD.toLocaleString("en-US")} lines cannot be read. Give a zone file.`);
      }
    }
  }
  return unread;
}

type Draft = FileEntry & { words: string[]; comment: string; fault?: string };

export function* entriesOf(text: string): Generator<FileEntry> {
  const start = (line: number, text = ""): Draft => ({ line, indented: /^\s/.test(text), words: [], comment: "" });
  let entry = start(1);
  let [open, length] = [0, 0];
  for (const [index, written] of text.split("\n").entries()) {
    const content = written.replace(HIDDEN, "");
    if (open === 0) [entry, length] = [start(index + 1, content), 0];
    if ((length += content.length) > MAX_ENTRY_LENGTH) {
      if (open > 0) break;
      const reason = `It is over ${MAX_ENTRY_LENGTH.toLocaleString("en-US")} characters, which no record needs.`;
      throw unreadable([{ line: entry.line, text: reason }]);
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
  if (open > 0) throw unreadable([{ line: entry.line, text: entry.fault ?? "A bracket is not closed." }]);
}
