// A TXT value is a run of bytes. Route 53 wants them as quoted strings of at most 255 bytes; people write
// plain text. Both spellings mean the same, wherever the strings are cut.
import { isUtf8 } from "node:buffer";
import { UserError } from "../base/errors";
import { octalEscape } from "./name";

const MAX_STRING_BYTES = 255;
const STRING = /"((?:[^"\\]|\\.)*)"/gs;
const QUOTED_FORM = /^"(?:[^"\\]|\\.)*"(?:\s*"(?:[^"\\]|\\.)*")*$/s;

/** The bytes that the inside of one quoted string stands for. */
export function unescapeString(inside: string): Buffer {
  const bytes = Buffer.from(inside)
    .toString("latin1")
    .replace(/\\(?:([0-3][0-7]{2})|(.))/gs, (_, octal: string | undefined, char: string) =>
      octal === undefined ? char : String.fromCharCode(parseInt(octal, 8)),
    );
  return Buffer.from(bytes, "latin1");
}

export function quoteString(bytes: Buffer): string {
  const inside = bytes
    .toString("latin1")
    .replace(/["\\]/g, "\\$&")
    .replace(/[^ -~]/g, (char) => octalEscape(char.charCodeAt(0)));
  return `"${inside}"`;
}

function bytesOf(value: string): Buffer {
  if (!QUOTED_FORM.test(value)) return Buffer.from(value);
  return Buffer.concat([...value.matchAll(STRING)].map(([, inside = ""]) => unescapeString(inside)));
}

/** The value as Route 53 takes it: quoted, escaped and split. */
export function wireTxt(value: string): string {
  const bytes = bytesOf(value);
  const strings: string[] = [];
  for (let start = 0; start === 0 || start < bytes.length; start += MAX_STRING_BYTES) {
    strings.push(quoteString(bytes.subarray(start, start + MAX_STRING_BYTES)));
  }
  return strings.join(" ");
}

/** The plain text of a value. It stays quoted where the bytes are not text, or the text would read as quoted. */
export function canonicalTxt(value: string): string {
  if (/\p{Surrogate}/u.test(value)) throw new UserError("it holds half of a Unicode surrogate pair");
  const bytes = bytesOf(value);
  const text = bytes.toString();
  return isUtf8(bytes) && !QUOTED_FORM.test(text) ? text : wireTxt(value);
}
