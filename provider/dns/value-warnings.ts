// Values that Route 53 takes, but that look pasted from a zone file, where they mean something else.
import { quoted } from "../base/errors";
import type { Declaration } from "./declaration";
import { isText } from "./txt";
import { hostnameIn } from "./values";

/** No top-level domain has an underscore, so `s1._domainkey` is as relative as `mail`. */
function looksRelative(hostname: string): boolean {
  return hostname !== "localhost" && (!hostname.includes(".") || /_[^.]*$/.test(hostname));
}

/** Brackets around quoted strings, or a comment after them. */
const ZONE_FILE_TEXT = /^\s*\(\s*".*"\s*\)\s*(;.*)?$|^".*"\s+;[^"]*$/s;

function valueWarning(name: string, type: string, value: string): string[] {
  const subject = `${name} has the ${type} value ${quoted(value)}`;
  if (isText(type)) {
    if (!ZONE_FILE_TEXT.test(value)) return [];
    return [`${subject}, whose quotes, brackets and comment are published as text. Give only the quoted strings.`];
  }
  const hostname = hostnameIn(type, value);
  if (hostname === undefined || !looksRelative(hostname)) return [];
  return [`${subject}, whose name looks relative. Route 53 never adds the zone's name: write the full name.`];
}

/** Warnings, not errors: such records can be deployed, and a few are meant. */
export function valueWarnings({ name, type, values = [], whenEmpty }: Declaration): string[] {
  if (typeof whenEmpty === "object") return valueWarning(name, "CNAME", whenEmpty.cname);
  return type === undefined ? [] : values.flatMap((value) => valueWarning(name, type, value));
}
