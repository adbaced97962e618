// Between a zone file's spelling of names, TTLs and values and Route 53's. In a zone file an escape is decimal, and a
// name without a final dot is relative. In Route 53 an escape is octal, and every name is whole.
import { quoted, UserError } from "../../base/errors";
import { hasPlaceholderMark } from "../../base/template";
import { MAX_TTL } from "../declaration";
import { octalEscape, parseName } from "../name";
import type { RecordType } from "../record-type";
import { quoteString, unescapeString } from "../txt";
import { parseValue, wireValue } from "../values";

/** A fault that puts the meaning of other lines in doubt. Any other fault costs only its own line. */
export class FileFault extends UserError {}

/** Which word of a value is a name. */
const NAME_AT: Record<string, number> = { CNAME: 0, NS: 0, PTR: 0, MX: 1, HTTPS: 1, SVCB: 1, SRV: 3, NAPTR: 5 };
const SECONDS: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86400, w: 604800 };
const STRING = /"(?:[^"\\]|\\.)*"|(?:\\.|[^"\\])+/gs;

/** Nobody escapes a letter or a digit. An escape that gives one, and punctuation in octal, was copied from Route 53. */
function octalDoubt(word: string): string | undefined {
  for (const [escape, digits] of word.matchAll(/\\(?:([0-7]{3})|.)/gs)) {
    if (digits === undefined) continue;
    const [decimal = "", octal = ""] = [10, 8].map((base) => String.fromCharCode(parseInt(digits, base)));
    if (!/[a-z0-9]/i.test(decimal) || /[a-z0-9]/i.test(octal)) continue;
    const meaning = `A zone file's escapes are decimal, so ${escape} is ${quoted(decimal)}.`;
    return `${meaning} Was ${quoted(octal)} meant, as in Route 53's octal ones? Write the character itself.`;
  }
  return undefined;
}

/** `other` rewrites the escapes that are no number, such as `\.`. */
function toOctal(word: string, other = (escape: string): string => escape): string {
  return word.replace(/\\(?:(\d{1,3})|.)/gsu, (escape, digits: string | undefined) => {
    if (digits === undefined) return other(escape);
    if (digits.length === 3 && Number(digits) < 256) return octalEscape(Number(digits));
    throw new UserError(`${escape} is not an escape. In a zone file it has three decimal digits, from \\000 to \\255.`);
  });
}

function toDecimal(text: string): string {
  return text.replace(/\\(?:([0-3][0-7]{2})|.)/gs, (escape, octal: string | undefined) =>
    octal === undefined ? escape : `\\${String(parseInt(octal, 8)).padStart(3, "0")}`,
  );
}

const nameInOctal = (word: string): string =>
  toOctal(word, (escape) => [...Buffer.from(escape.slice(1))].map(octalEscape).join(""));

/** GoDaddy ends the name of an SRV record in `.@`. */
export const isRelative = (word: string): boolean => !/\.$|(^|\.)@$/.test(nameInOctal(word));

/** The canonical name that a word stands for. The root, as an origin, is the empty name. */
export function readName(word: string, origin: string): string {
  if (word === ".") return "";
  // Then all the file's escapes may be octal, and most of them would not show it.
  const doubt = octalDoubt(word);
  if (doubt) throw new FileFault(doubt);
  const name = nameInOctal(word);
  const isWhole = !isRelative(word);
  if (/\{\{|\}\}/.test(name) || hasPlaceholderMark(name)) {
    throw new UserError(`${quoted(word)} has a placeholder. Write the name in.`);
  }
  // BIND and `dig` write whole names, with punctuation as it is. In a relative name, most of it is more likely a slip.
  const punctuation = isWhole ? /(?!^\*\.)[!#%&'*+,:<=>?[\]^`{|}~]/g : /[!&+=^~]/g;
  const escaped = name.replace(punctuation, (char) => octalEscape(char.charCodeAt(0)));
  return parseName(isWhole ? escaped.replace(/@$/, origin) : `${escaped}.${origin}`);
}

/** The text between two quotes. */
export const readString = (inside: string): string => unescapeString(toOctal(inside)).toString();

export const writeString = (text: string): string => toDecimal(quoteString(Buffer.from(text)));

export const writeName = (name: string): string => `${toDecimal(name)}.`;

export const targetWord = (type: RecordType, words: readonly string[]): string | undefined =>
  words[NAME_AT[type] ?? -1];

export function readTtl(word: string): number {
  const parts = [...word.toLowerCase().matchAll(/(\d+)(\D?)/g)];
  const seconds = parts.reduce((sum, [, count, unit]) => sum + Number(count) * (SECONDS[unit || "s"] ?? NaN), 0);
  if (/^(\d+|(\d+[a-z])+)$/i.test(word) && seconds <= MAX_TTL) return seconds;
  throw new UserError(`${quoted(word)} is not a TTL. Write seconds, up to ${MAX_TTL}, or units, as in 1h30m.`);
}

/** Each word of a text is a string of its own, with quotes or without. */
function readStrings(words: readonly string[]): string {
  const strings = words.flatMap((word) => toOctal(word).match(STRING) ?? []);
  if (strings.length === 0) throw new UserError('The text is missing. For an empty one, write "".');
  const bare = strings.filter((string) => !string.startsWith('"'));
  if (bare.some((string) => /^['‘’“”„«]/.test(string))) throw new UserError('Put the text in plain double quotes: ".');
  if (bare.length > 0 && strings.length > 1) {
    throw new UserError(
      "The text has words outside quotes, and DNS drops the spaces between those. Put the whole text in quotes, " +
        "or each word if they are strings of their own.",
    );
  }
  return strings.map((string) => (string.startsWith('"') ? string : `"${string}"`)).join(" ");
}

/** The canonical value of a record's data. */
export function readValue(type: RecordType, words: readonly string[], origin: string): string {
  if (words[0] === "\\#") throw new UserError(`The data is in hexadecimal. Write it in the usual form for ${type}.`);
  const doubt = octalDoubt(words.filter((_, index) => index !== NAME_AT[type]).join(" "));
  if (doubt) throw new UserError(doubt);
  if (type === "TXT" || type === "SPF") return parseValue(type, readStrings(words));
  const fields = words.map((word, index) => (index === NAME_AT[type] ? `${readName(word, origin)}.` : toOctal(word)));
  return parseValue(type, fields.join(" "));
}

/** A canonical value as the data of a record. */
export function writeValue(type: RecordType, value: string): string {
  const data = toDecimal(wireValue(type, value));
  const at = NAME_AT[type];
  if (at === undefined) return data;
  // The strings before a NAPTR's name may have spaces in them, but it is the last word.
  const words = data.split(" ");
  const index = type === "NAPTR" ? words.length - 1 : at;
  return words.with(index, `${words[index]}.`.replace("..", ".")).join(" ");
}
