// A TXT value is a list of strings of at most 255 bytes each. People write plain text, which is cut every 255 bytes,
// or the quoted strings themselves. Most protocols join the strings, but for some, such as DNS-SD, each is an item.
import { isUtf8 } from "node:buffer";
import { printable, UserError } from "../base/errors";
import { octalEscape } from "./name";

const MAX_STRING_BYTES = 255;
const STRING = /"((?:[^"\\]|\\.)*)"/gs;
const QUOTED_FORM = /^"(?:[^"\\]|\\.)*"(?:\s*"(?:[^"\\]|\\.)*")*$/s;
/** DKIM, SPF or DMARC text, which has no quotes of its own, with `""` where Terraform is to cut it. */
const TERRAFORM_FORM = /^(?:v=(?:DKIM1|spf1|DMARC1)|k=rsa|p=MI)[^"]*(?:" ?"[^"]*)+$/i;

export function isText(type: string | undefined): type is "TXT" | "SPF" {
  return type === "TXT" || type === "SPF";
}

export const isQuotedForm = (value: string): boolean => QUOTED_FORM.test(value);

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

function stringsOf(value: string): Buffer[] {
  if (!QUOTED_FORM.test(value)) return [Buffer.from(value)];
  return [...value.matchAll(STRING)].map(([, inside = ""]) => unescapeString(inside));
}

function cutAndQuote(bytes: Buffer): string {
  const strings: string[] = [];
  for (let start = 0; start === 0 || start < bytes.length; start += MAX_STRING_BYTES) {
    strings.push(quoteString(bytes.subarray(start, start + MAX_STRING_BYTES)));
  }
  return strings.join(" ");
}

/** The value as Route 53 takes it: quoted, escaped and cut. */
export function wireTxt(value: string): string {
  return stringsOf(value).map(cutAndQuote).join(" ");
}

/** The text of a value, without its boundaries. It stays quoted where it is no text, or would be read as another. */
export function joinedTxt(value: string): string {
  const bytes = Buffer.concat(stringsOf(value));
  const text = bytes.toString();
  return isUtf8(bytes) && !QUOTED_FORM.test(text) && !TERRAFORM_FORM.test(text) ? text : cutAndQuote(bytes);
}

/** Plain text where that gives the same strings, and otherwise the quoted strings. */
export function canonicalTxt(value: string): string {
  if (/\p{Surrogate}/u.test(value)) throw new UserError("it holds half of a Unicode surrogate pair");
  const [joined, wire] = [joinedTxt(value), wireTxt(value)];
  return wireTxt(joined) === wire ? joined : wire;
}

/** A canonical value for a person, in quotes. No two values look alike. */
export function describeTxt(value: string): string {
  return printable(QUOTED_FORM.test(value) ? value : `"${value.replace(/["\\]/g, "\\$&")}"`);
}

/** What a person means by a value. Only arguments go through this: in a zone or a marker, a quote is a quote. */
export function withoutTerraformCuts(value: string): string {
  return TERRAFORM_FORM.test(value) ? value.replace(/" ?"/g, "") : value;
}
