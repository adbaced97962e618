import { type AwsError, invalidInput } from "../aws-error";
import type { EmulatorSettings } from "../types";

const ALREADY_STORED = /^(?:[a-z0-9_-]{1,63}\.)+$/;
const MAX_LABEL_BYTES = 63;
// DNS allows 255 bytes, one of which is the root's length byte.
const MAX_NAME_BYTES = 254;

export function fatalProblem(code: string, explanation: string, text: string): AwsError {
  return invalidInput(`FATAL problem: ${code} (${explanation}) encountered with '${text}'`);
}

export function decodeOctal(text: string): string {
  return text.replace(/\\([0-3][0-7]{2}|.)/gs, (_, escaped: string) =>
    escaped.length === 3 ? String.fromCharCode(parseInt(escaped, 8)) : escaped,
  );
}

function encodeLabel(label: string): string {
  return label
    .replace(/[A-Z]/g, (letter) => letter.toLowerCase())
    .replace(/[^a-z0-9_-]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`);
}

/** A name as Route 53 stores it: lower case, octal escapes and a final dot. Throws on a malformed one. */
export function storedName(text: string): string {
  const dotted = text.endsWith(".") ? text : `${text}.`;
  if (dotted.length <= MAX_NAME_BYTES && ALREADY_STORED.test(dotted)) return dotted;
  if (text === "") throw fatalProblem("DomainNameEmpty", "Domain name is empty", text);
  if (/[^!-~]/.test(text)) throw fatalProblem("UnsupportedCharacter", "Value contains unsupported characters", text);

  const labels = dotted.slice(0, -1).split(".").map(decodeOctal);
  if (labels.includes("")) throw fatalProblem("DomainLabelEmpty", "Domain label is empty", text);
  if (labels.some((label) => label.length > MAX_LABEL_BYTES)) {
    throw fatalProblem("DomainLabelTooLong", "Domain label is too long", text);
  }
  if (labels.join(".").length + 1 > MAX_NAME_BYTES) {
    throw fatalProblem("DomainNameTooLong", "Domain name is too long", text);
  }
  return `${labels.map(encodeLabel).join(".")}.`;
}

export function isWithin(name: string, zoneName: string): boolean {
  return name === zoneName || name.endsWith(`.${zoneName}`);
}

/** Listings follow the byte order of this key. Its final dot is what puts `a-b` before `a`. */
export function listingKey(name: string, wildcardOrder?: EmulatorSettings["wildcardOrder"]): string {
  const key = `${name.slice(0, -1).split(".").reverse().join(".")}.`;
  return wildcardOrder === "literal" ? key.replaceAll("\\052", "*") : key;
}

export function compareBytes(left: string, right: string): number {
  return left < right ? -1 : Number(left > right);
}
