import { isIPv4, isIPv6 } from "node:net";
import { decodeOctal, fatalProblem, storedName } from "./names";

/** Checks one field of a value and returns a spelling that is the same for all equivalent ones. */
type Field = (token: string) => string;

interface Format {
  fields: readonly Field[];
  /** Takes whatever follows the fixed fields. */
  rest?: (tokens: string[], value: string) => string;
}

const QUOTED = /^"(?:[^"\\]|\\.)*"$/;
// Quoted strings may touch ("a""b"), and a service parameter may end in one (alpn="h2").
const TOKEN = /"(?:[^"\\]|\\.)*"|[^\s"]+="(?:[^"\\]|\\.)*"|\S+/g;
const MAX_STRING_BYTES = 255;

function ipv4(token: string): string {
  if (!isIPv4(token)) throw fatalProblem("ARRDATAIllegalIPv4Address", "Value is not a valid IPv4 address", token);
  return token;
}

function ipv6(token: string): string {
  if (!isIPv6(token) || token.includes("%")) {
    throw fatalProblem("AAAARRDATAIllegalIPv6Address", "Value is not a valid IPv6 address", token);
  }
  return new URL(`http://[${token}]`).hostname;
}

function nameOrRoot(token: string): string {
  return token === "." ? token : storedName(token);
}

function unsigned(bits: number): Field {
  return (token) => {
    if (!/^\d+$/.test(token) || Number(token) >= 2 ** bits) {
      throw fatalProblem("InvalidInteger", `Value is not an unsigned ${bits}-bit integer`, token);
    }
    return String(Number(token));
  };
}

function quotedText(token: string): string {
  if (!QUOTED.test(token)) {
    throw fatalProblem("InvalidCharacterString", "Value should be enclosed in quotation marks", token);
  }
  if (/[^ -~]/.test(token)) throw fatalProblem("UnsupportedCharacter", "Value contains unsupported characters", token);
  return decodeOctal(token.slice(1, -1));
}

function characterString(token: string): string {
  const bytes = quotedText(token);
  if (bytes.length > MAX_STRING_BYTES) throw fatalProblem("CharacterStringTooLong", "Value is too long", token);
  // The length keeps "a b" apart from "a" "b".
  return `${bytes.length}:${bytes}`;
}

function caaTag(token: string): string {
  if (!/^[a-z0-9]+$/i.test(token)) throw fatalProblem("InvalidCaaTag", "Tag should be letters and digits", token);
  return token.toLowerCase();
}

function hexadecimal(tokens: string[], value: string): string {
  const digits = tokens.join("").toLowerCase();
  if (!/^(?:[0-9a-f]{2})+$/.test(digits)) throw fatalProblem("InvalidHex", "Value is not hexadecimal bytes", value);
  return digits;
}

function serviceParameters(tokens: string[], value: string): string {
  if (!tokens.every((token) => /^[a-z][a-z0-9-]*(?:=.+)?$/.test(token))) {
    throw fatalProblem("InvalidSvcParam", "Parameter should be key or key=value", value);
  }
  return tokens
    .map((token) => token.replace(/="(.*)"$/, "=$1"))
    .sort()
    .join(" ");
}

const [u8, u16, u32] = [unsigned(8), unsigned(16), unsigned(32)];
const text: Format = { fields: [characterString], rest: (tokens) => tokens.map(characterString).join(" ") };
const serviceBinding: Format = { fields: [u16, nameOrRoot], rest: serviceParameters };

const FORMATS: Readonly<Record<string, Format>> = {
  A: { fields: [ipv4] },
  AAAA: { fields: [ipv6] },
  CAA: { fields: [u8, caaTag, quotedText] },
  CNAME: { fields: [nameOrRoot] },
  DS: { fields: [u16, u8, u8], rest: hexadecimal },
  HTTPS: serviceBinding,
  MX: { fields: [u16, nameOrRoot] },
  NAPTR: { fields: [u16, u16, characterString, characterString, characterString, nameOrRoot] },
  NS: { fields: [storedName] },
  PTR: { fields: [nameOrRoot] },
  SOA: { fields: [storedName, storedName, u32, u32, u32, u32, u32] },
  SPF: text,
  SRV: { fields: [u16, u16, u16, nameOrRoot] },
  SSHFP: { fields: [u8, u8], rest: hexadecimal },
  SVCB: serviceBinding,
  TLSA: { fields: [u8, u8, u8], rest: hexadecimal },
  TXT: text,
};

export const RECORD_TYPES: readonly string[] = Object.keys(FORMATS);

/** What a value means, whatever its spelling: Route 53 compares this, and returns the text. Throws on a bad value. */
export function valueMeaning(type: string, value: string): string {
  // The schema has checked the type.
  const { fields, rest } = FORMATS[type] as Format;
  const tokens: string[] = value.match(TOKEN) ?? [];
  if (tokens.length < fields.length || (tokens.length > fields.length && !rest)) {
    throw fatalProblem(`${type}RRDATAWrongFieldCount`, `${type} record doesn't have ${fields.length} fields`, value);
  }
  const parts = fields.map((field, index) => field(tokens[index] ?? ""));
  if (rest) parts.push(rest(tokens.slice(fields.length), value));
  return parts.join(" ");
}
