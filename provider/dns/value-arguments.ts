// Some values are valid, but mean something else in a zone file or in Terraform, where they were most likely copied
// from. An argument has to spell such a value in a way that leaves no doubt. Zones and markers hold it plainly.
import { quoted, UserError } from "../base/errors";
import { looksRelative, parseName } from "./name";
import type { RecordType } from "./record-type";
import { canonicalTxt, isText, wireTxt, withoutTerraformCuts } from "./txt";
import { parseValue, withHostname } from "./values";

/** Brackets around quoted strings, a comment after them, or a long text with Terraform's `""` in it. */
const PASTED_TEXT = /^\s*\(\s*".*"\s*\)\s*(;.*)?$|^".*"\s+;[^"]*$|^(?=.{256})[^"]+(" ?"[^"]+)+$/s;

/** A canonical value as an argument spells it. */
export function asArgument(type: string, value: string): string {
  if (isText(type)) return PASTED_TEXT.test(value) ? wireTxt(value) : value;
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
  if (isText(type) && PASTED_TEXT.test(text)) {
    throw new UserError(
      "Its quotes, brackets or comment would be published as text. Give only the text, or only quoted strings. " +
        'To publish a quote, write it as \\" inside a quoted string.',
    );
  }
  return asArgument(type, value);
}
