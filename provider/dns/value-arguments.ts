// Some values are valid, but mean something else in a zone file or in Terraform, where they were most likely copied
// from. An argument has to spell such a value in a way that leaves no doubt. Zones and markers hold it plainly.
import { quoted, UserError } from "../base/errors";
import { looksRelative, parseName } from "./name";
import type { RecordType } from "./record-type";
import { canonicalTxt, isQuotedForm, isText, wireTxt, withoutTerraformCuts } from "./txt";
import { parseValue, withHostname } from "./values";

const STRAY_QUOTES =
  "Its quotes, brackets or comment would be published as text. Give only the text, or only quoted strings. " +
  'To publish a quote, write it as \\" inside a quoted string.';
const strayPart = (what: string): string =>
  `It has ${what}, which would be published. Remove that or, if it is meant, give the value as a quoted string.`;

/** What copying, or reading a file, leaves in a text. */
const LEFTOVERS: readonly (readonly [RegExp, string])[] = [
  // Brackets, a comment or space around quoted strings, and a word processor's quotes.
  [/^\s*\(\s*".*"\s*\)\s*(;.*)?$|^".*"\s+(;[^"]*)?$|^\s+".*"\s*$|^“.*”$/s, STRAY_QUOTES],
  // Terraform's `""` in a long text.
  [/^(?=.{256})[^"]+(" ?"[^"]+)+$/s, STRAY_QUOTES],
  [/[\r\n]$|^v=\w+[; ].*\n/, strayPart("a line end")],
  [/^\ufeff/, strayPart("a byte order mark")],
  [/^v=\w+\\;/, strayPart("a backslash before `;`")],
];

const leftoverIn = (text: string): string | undefined => LEFTOVERS.find(([shape]) => shape.test(text))?.[1];

/** A zone file's `\195` is decimal, and would be read here as the digits themselves. */
const hasDecimalEscape = (value: string): boolean => /\\\d/.test(value.replace(/\\([0-3][0-7]{2}|\D)/g, ""));

/** A canonical value as an argument spells it. */
export function asArgument(type: string, value: string): string {
  if (isText(type)) return leftoverIn(value) ? wireTxt(value) : value;
  return withHostname(type, value, (name) => (looksRelative(name) && !name.endsWith(".") ? `${name}.` : name));
}

/** The canonical value that an argument stands for. */
export function fromArgument(type: string, argument: string): string {
  if (isText(type)) return argument.startsWith('"') ? canonicalTxt(argument) : argument;
  return withHostname(type, argument, (name) => name.replace(/\.$/, ""));
}

/** Throws where a valid name, as it was written, lacks its domain. */
export function assertAbsolute(written: string): string {
  if (written.endsWith(".") || !looksRelative(parseName(written))) return written;
  throw new UserError(
    `${quoted(written)} looks relative, and Route 53 never adds the zone's name. Write the full name. ` +
      "If this is the full name, end it with a dot.",
  );
}

/** Validates a value that a person wrote, and gives its one spelling as an argument. */
export function parseValueArgument(type: RecordType, written: string): string {
  const text = isText(type) ? withoutTerraformCuts(written) : written;
  const value = parseValue(type, text);
  withHostname(type, text, assertAbsolute);
  const leftover = isText(type) && leftoverIn(text);
  if (leftover) throw new UserError(leftover);
  if ((!isText(type) || isQuotedForm(text)) && hasDecimalEscape(text)) {
    throw new UserError(
      "Route 53 reads an escape as three octal digits, such as \\303. Write the character itself, or \\\\ for a backslash.",
    );
  }
  return asArgument(type, value);
}
