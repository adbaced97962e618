// One spelling for each value of each type, so that equal meaning is equal text.
import { addressType, canonicalAddress } from "./address";
import { quoted, UserError } from "../base/errors";
import { parseHostname, parseName } from "./name";
import { isRecordType, type RecordType } from "./record-type";
import { canonicalServiceParams } from "./service-params";
import { canonicalTxt, isText, quoteString, unescapeString, wireTxt } from "./txt";

const MAX_VALUE_LENGTH = 4000;
const WORD = /(?:"(?:[^"\\]|\\.)*"|[^\s"])+/gs;

type Field = (word: string) => string;

interface Format {
  readonly example: string;
  readonly fields: readonly Field[];
  /** Reads the words after the fields, where the type allows any. */
  readonly rest?: (words: readonly string[]) => string;
}

const upTo =
  (max: number): Field =>
  (word) => {
    if (!/^\d+$/.test(word) || Number(word) > max)
      throw new UserError(`${quoted(word)} is not a number from 0 to ${max}`);
    return String(Number(word));
  };
const u8 = upTo(255);
const u16 = upTo(65535);

const address =
  (type: "A" | "AAAA"): Field =>
  (word) => {
    if (addressType(word) !== type) throw new UserError(`it is not an ${type === "A" ? "IPv4" : "IPv6"} address`);
    return canonicalAddress(word);
  };

const hostOrRoot: Field = (word) => (word === "." ? word : parseHostname(word));
// A classless reverse delegation points to a name with a slash in it.
const cnameTarget: Field = (word) => (/\.arpa\.?$/i.test(word) ? parseName(word) : parseHostname(word));
const text: Field = (word) => quoteString(unescapeString(word.replace(/^"(.*)"$/s, "$1")));

const caaTag: Field = (word) => {
  if (!/^[a-z0-9]+$/i.test(word)) throw new UserError(`the tag ${quoted(word)} must be letters and digits`);
  return word.toLowerCase();
};

function hex(words: readonly string[]): string {
  const digits = words.join("");
  if (!/^([0-9a-f]{2})+$/i.test(digits)) throw new UserError("it must end in an even number of hexadecimal digits");
  return digits.toUpperCase();
}

const service: Format = { example: '1 . alpn="h2,h3"', fields: [u16, hostOrRoot], rest: canonicalServiceParams };

const FORMATS: Record<Exclude<RecordType, "TXT" | "SPF">, Format> = {
  A: { example: "192.0.2.10", fields: [address("A")] },
  AAAA: { example: "2001:db8::10", fields: [address("AAAA")] },
  CAA: { example: '0 issue "amazon.com"', fields: [u8, caaTag, text] },
  CNAME: { example: "lb.example.com", fields: [cnameTarget] },
  DS: { example: "12345 13 2 1F987CC6...", fields: [u16, u8, u8], rest: hex },
  HTTPS: service,
  MX: { example: "10 mail.example.com", fields: [u16, hostOrRoot] },
  NAPTR: {
    example: '100 10 "S" "SIP+D2U" "" _sip._udp.example.com',
    fields: [u16, u16, (word): string => text(word).toUpperCase(), text, text, hostOrRoot],
  },
  NS: { example: "ns1.example.com", fields: [parseHostname] },
  PTR: { example: "host.example.com", fields: [parseHostname] },
  SRV: { example: "10 5 443 host.example.com", fields: [u16, u16, u16, hostOrRoot] },
  SSHFP: { example: "4 2 09F6A01D...", fields: [u8, u8], rest: hex },
  SVCB: service,
  TLSA: { example: "3 1 1 D2ABDE24...", fields: [u8, u8, u8], rest: hex },
};

/** The value with `change` made to the name that it points to, if it has one. */
export function withHostname(type: string, value: string, change: (hostname: string) => string): string {
  if (!isRecordType(type) || isText(type)) return value;
  const place = FORMATS[type].fields.findIndex((field) => [parseHostname, hostOrRoot, cnameTarget].includes(field));
  let index = 0;
  return place < 0 ? value : value.replace(WORD, (word) => (index++ === place && word !== "." ? change(word) : word));
}

function canonicalFields({ fields, rest }: Format, value: string): string {
  const words = value.match(WORD) ?? [];
  if (value.replace(WORD, "").trim() !== "") throw new UserError("a quote is not closed");
  if (words.length < fields.length || (words.length > fields.length && !rest)) {
    throw new UserError(`it has ${words.length} parts, not ${fields.length}`);
  }
  const parts = fields.map((field, index) => field(words[index] ?? ""));
  return [...parts, rest?.(words.slice(fields.length)) ?? ""].join(" ").trimEnd();
}

/** Validates a value and gives its canonical form. */
export function parseValue(type: RecordType, value: string): string {
  try {
    const canonical = isText(type) ? canonicalTxt(value) : canonicalFields(FORMATS[type], value);
    const { length } = wireValue(type, canonical);
    if (length > MAX_VALUE_LENGTH) {
      throw new UserError(`Route 53 takes ${MAX_VALUE_LENGTH} characters, and it needs ${length}; shorten it`);
    }
    return canonical;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const shown = value.length > 300 ? "This" : quoted(value);
    const example = isText(type) ? "" : ` Write it like this: ${FORMATS[type].example}`;
    const pasted = !isText(type) && /[();]/.test(value.replace(/"(?:[^"\\]|\\.)*"/gs, ""));
    const reason = pasted ? "leave out a zone file's brackets and comments" : error.message.replace(/\.$/, "");
    throw new UserError(`${shown} is not a valid ${type} value: ${reason}.${example}`);
  }
}

/** A canonical value as Route 53 takes it. */
export function wireValue(type: string, value: string): string {
  return isText(type) ? wireTxt(value) : value;
}

/** Values are a set: sorted, with no repeats. */
export function valueSet(values: Iterable<string>): string[] {
  return [...new Set(values)].sort();
}
