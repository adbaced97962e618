// A canonical name is in lower case and Punycode, with no final dot. A wildcard starts with a plain `*`;
// every other byte outside `a-z 0-9 - _` is an octal escape, as in Route 53's listings.
import { domainToASCII } from "node:url";
import { quoted, UserError } from "../base/errors";

export const MAX_NAME_LENGTH = 253;
const MAX_LABEL_LENGTH = 63;
const PLAIN_NAME = /^(\*\.)?[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*$/;
const ESCAPE = /\\([0-3][0-7]{2})/g;

export function octalEscape(byte: number): string {
  return `\\${byte.toString(8).padStart(3, "0")}`;
}

/** The name with each escape replaced by the byte that it stands for. */
export function unescapeName(name: string): string {
  return name.replace(ESCAPE, (_, octal: string) => String.fromCharCode(parseInt(octal, 8)));
}

/** The canonical form of a name that is known to be valid, such as one that Route 53 listed. */
export function canonicalName(text: string): string {
  const name = text.replace(/\.$/, "");
  if (PLAIN_NAME.test(name)) return name;
  return name
    .split(".")
    .map((label) =>
      unescapeName(label)
        .replace(/[A-Z]/g, (letter) => letter.toLowerCase())
        .replace(/[^a-z0-9_-]/g, (char) => octalEscape(char.charCodeAt(0))),
    )
    .join(".")
    .replace(/^\\052(?=\.|$)/, "*");
}

/** The name as Route 53 spells it. */
export function wireName(name: string): string {
  return `${name.replace(/^\*/, "\\052")}.`;
}

/** Validates a name as a person wrote it, and gives its canonical form. */
export function parseName(text: string): string {
  // Most names are canonical already, and a large cluster has tens of thousands.
  if (text.length <= MAX_NAME_LENGTH && PLAIN_NAME.test(text)) return text;
  const invalid = (reason: string): UserError => new UserError(`${quoted(text)} is not a DNS name: ${reason}.`);
  if (text === "") throw invalid("it is empty");
  if (text === "@") throw invalid("write the zone's own name for the apex");
  const labels = text
    .replace(/[\u3002\uff0e\uff61]/g, ".")
    .replace(/\.$/, "")
    .split(".")
    .map((written, index) => {
      if (written === "") throw invalid("it has an empty label; remove the extra dot");
      if (written === "*" && index === 0) return written;
      if (written.includes("*")) throw invalid("`*` is a wildcard only as the whole first label");
      // Punycode takes quadratic time. No spelling of a label, with escapes or accents, is this long.
      if (written.length > 4 * MAX_LABEL_LENGTH) throw invalid(`a label is over ${MAX_LABEL_LENGTH} bytes`);
      // Only these labels: domainToASCII reads ASCII ones such as `0x7f` as IPv4 addresses.
      const label = /\P{ASCII}/u.test(written) ? domainToASCII(`${written}.a`).slice(0, -2) : written;
      if (label === "" || label.includes(".")) throw invalid(`${quoted(written)} has no Punycode form`);
      // The slash is for classless reverse zones (RFC 2317).
      const stray = /[^\w/-]/.exec(label.replace(ESCAPE, ""));
      if (stray) throw invalid(`it contains ${quoted(stray[0])}; use letters, digits, hyphens and underscores`);
      if (unescapeName(label).length > MAX_LABEL_LENGTH) throw invalid(`a label is over ${MAX_LABEL_LENGTH} bytes`);
      return label;
    });
  const name = canonicalName(labels.join("."));
  if (unescapeName(name).length > MAX_NAME_LENGTH) throw invalid(`it is over ${MAX_NAME_LENGTH} bytes`);
  return name;
}

/** Like `parseName`, for a name that a record points to. It refuses what is more likely a mistyped address. */
export function parseHostname(text: string): string {
  const name = parseName(text);
  // No top-level domain starts with a digit.
  if (/(^|\.)\d[^.]*$/.test(name) || text.includes("/")) {
    throw new UserError(`${quoted(text)} is not a hostname: write a name such as "lb.example.com".`);
  }
  return name;
}

/** No top-level domain has an underscore, so `s1._domainkey` is as relative as `mail`. */
export function looksRelative(name: string): boolean {
  return !name.includes(".") || /_[^.]*$/.test(name);
}

export function isWildcard(name: string): boolean {
  return name.startsWith("*.");
}

/** Whether `name` is `domain` or lies below it, by whole labels. */
export function isWithin(name: string, domain: string): boolean {
  return name === domain || name.endsWith(`.${domain}`);
}
