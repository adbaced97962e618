// The syntax of a zone file (RFC 1035, section 5.1). An entry is a line, or several that brackets hold together.
import { UserError } from "../../base/errors";

export interface Entry {
  /** The number of its first line. */
  readonly line: number;
  /** An entry that starts with a blank has no name of its own. */
  readonly indented: boolean;
  /** As written, with their quotes and escapes. */
  readonly words: readonly string[];
  readonly comment: string;
}

export interface Remark {
  readonly line: number;
  readonly text: string;
}

const MAX_ENTRY_LENGTH = 100_000;
const MAX_FAULTS = 20;
/** A comment, a word, or any other character: a bracket, or the start of a quote or escape that does not end. */
const TOKEN = /;.*|(?:"(?:[^"\\]|\\.)*"|\\.|[^\s"();\\])+|\S/gs;

/** One error for the lines that cannot be read. */
export function unreadable(faults: readonly Remark[]): UserError {
  const lines = faults.toSorted((a, b) => a.line - b.line).map(({ line, text }) => `line ${line}: ${text}`);
  const more = lines.length > MAX_FAULTS ? ["There are more."] : [];
  return new UserError([...lines.slice(0, MAX_FAULTS), ...more].join("\n"));
}

/** Visits each item, and then throws one error for all those at which `visit` threw. */
export function forEachLine<T extends { readonly line: number }>(items: Iterable<T>, visit: (item: T) => void): void {
  const faults: Remark[] = [];
  for (const item of items) {
    try {
      visit(item);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (faults.push({ line: item.line, text: error.message }) > MAX_FAULTS) break;
    }
  }
  if (faults.length > 0) throw unreadable(faults);
}

export function* entriesOf(text: string): Generator<Entry> {
  let entry = { line: 1, indented: false, words: [] as string[], comment: "" };
  let [open, length] = [0, 0];
  for (const [index, content] of text.split("\n").entries()) {
    const fault = (reason: string, line = index + 1): UserError => unreadable([{ line, text: reason }]);
    if (open === 0) [entry, length] = [{ line: index + 1, indented: /^\s/.test(content), words: [], comment: "" }, 0];
    if ((length += content.length) > MAX_ENTRY_LENGTH) {
      if (open > 0) break;
      throw fault(`It is over ${MAX_ENTRY_LENGTH.toLocaleString("en-US")} characters, which no record needs.`);
    }
    for (const [token] of content.matchAll(TOKEN)) {
      if (token === '"') throw fault("A quote is not closed. Close it on the same line.");
      if (token === "\\") throw fault("It ends in a backslash. To go on in the next line, use brackets.");
      if (token === "(") open++;
      else if (token === ")") open--;
      else if (token.startsWith(";")) entry.comment += token;
      else entry.words.push(token);
      if (open < 0) throw fault("A bracket is closed that was not opened.");
    }
    if (open === 0 && entry.words.length > 0) yield entry;
  }
  if (open > 0) throw unreadable([{ line: entry.line, text: "A bracket is not closed." }]);
}
