// The documents of a YAML or JSON file. No message quotes the file, which may hold credentials.
import { isMap, isScalar, Lexer, LineCounter, parseAllDocuments, visit, type Document } from "yaml";
import { UserError } from "../../../base/errors";

/** The parser searches the document for each one. */
const MAX_ALIASES = 100;
/** The parser needs up to a kilobyte for each. A line has about eight. */
const MAX_TOKENS = 250_000;
export const HOW_TO_SAVE = "Save it with: kubectl get deployment external-dns --namespace NAMESPACE -o yaml";
const PLAIN_SPACES = "Put plain spaces in place of its no-break spaces.";
const RENDER = "It has a placeholder of a template. Give the rendered file, or write the value in.";
/** ytt and Octopus write theirs where YAML sees a comment, and so no value. */
const IN_COMMENT = /^[ \t]*#@[ a-z]|(?:^[^#\n]*:|^[ \t]*-)[ \t]+#(?:@ |\{)/m;
/** What a line that was pasted or edited may have in it. */
const SLIPS = [
  [/^ *\t/, "Indent with spaces, not tabs."],
  [/\u00a0/, PLAIN_SPACES],
  [/^```/, "Remove the Markdown fence."],
  [/\{\{|[{<]%|[$%]\{|@\w+@/, RENDER],
] as const;

function assertParsable(text: string): void {
  const tokens = new Lexer().lex(text);
  for (let count = 0; !tokens.next().done; count++) {
    if (count < MAX_TOKENS) continue;
    const limit = MAX_TOKENS.toLocaleString("en-US");
    throw new UserError(`It has over ${limit} YAML tokens, which is the limit. ${HOW_TO_SAVE}`);
  }
  const hidden = text.search(IN_COMMENT);
  if (hidden !== -1) throw new UserError(`line ${text.slice(0, hidden).split("\n").length}: ${RENDER}`);
}

export function documentsOf(text: string): unknown[] {
  assertParsable(text);
  const lineCounter = new LineCounter();
  const fault = (offset = 0, reason = ""): UserError =>
    new UserError(`line ${lineCounter.linePos(offset).line}: ${reason}`);
  let aliases = 0;

  function dataOf(document: Document): unknown {
    const [error] = document.errors;
    if (error) {
      const line = text.split("\n")[lineCounter.linePos(error.pos[0]).line - 1] ?? "";
      const fix = SLIPS.find(([pattern]) => pattern.test(line))?.[1] ?? HOW_TO_SAVE;
      throw fault(error.pos[0], `It is not valid YAML or JSON (${error.code}). ${fix}`);
    }
    // Such as `!Ref` or `!ENV`, whose argument would pass for the value.
    const tag = document.warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
    if (tag) throw fault(tag.pos[0], RENDER);
    visit(document, {
      Alias(_, alias, path): void {
        if (++aliases > MAX_ALIASES) throw fault(alias.range?.[0], `The limit is ${MAX_ALIASES} YAML aliases.`);
        const anchor = alias.resolve(document);
        if (!anchor) throw fault(alias.range?.[0], "Put a value that starts with * in quotes.");
        if (path.includes(anchor)) throw fault(alias.range?.[0], "A YAML alias lies inside its own anchor.");
      },
      // With one after its colon, a key and its value are valid YAML too: a single text.
      Scalar(_, { type, source, range }): void {
        if (type === "PLAIN" && source?.includes(":\u00a0")) throw fault(range?.[0], PLAIN_SPACES);
      },
      // The parser's own check takes quadratic time.
      Map(_, { items, range }): void {
        // Outside quotes, `{{ name }}` is a map whose key is a map.
        if (items.some(({ key }) => isMap(key))) throw fault(range?.[0], RENDER);
        const seen = new Set<unknown>();
        const twice = items.find(({ key }) => isScalar(key) && seen.size === seen.add(key.value).size)?.key;
        if (isScalar(twice)) throw fault(twice.range?.[0], "A key is given twice. Put --- between joined files.");
      },
    });
    try {
      return document.toJS();
    } catch {
      throw fault(document.range?.[0], `Its YAML aliases or merges cannot be expanded. ${HOW_TO_SAVE}`);
    }
  }
  // Helm and kubectl read YAML 1.1, in which `yes` is true.
  const options = { lineCounter, version: "1.1", uniqueKeys: false, prettyErrors: false, logLevel: "error" } as const;
  return parseAllDocuments(text, options).map(dataOf);
}
