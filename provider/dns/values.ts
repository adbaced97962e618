// One spelling for each value of each type, so that equal meaning is equal text.
import { addressType, canonicalAddress } from "./address";
import { quoted, reasonOf, UserError } from "../base/errors";
import { parseHostname, parseName } from "./name";
import { isRecordType, type RecordType } from "./record-type";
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
    if (addressType(word) === type) return canonicalAddress(word);
    throw new UserError(`${quoted(word)} is not an ${type === "A" ? "IPv4" : "IPv6"} address`);
  };

const hostOrRoot: Field = (word) => (word === "." ? word : parseHostname(word));
// A classless reverse delegation points to a name with a slash in it.
const cnameTarget: Field = (word) => (/\.arpa\.?$/i.test(word) ? parseName(word) : parseHostname(word));
const unquoted: Field = (word) => word.replace(/^"(.*)"$/s, "$1");
const text: Field = (word) => quoteString(unescapeString(unquoted(word)));

const caaTag: Field = (word) => {
  if (!/^[a-z0-9]+$/i.test(word)) throw new UserError(`the tag ${quoted(word)} must be letters and digits`);
  return word.toLowerCase();
};

function hex(words: readonly string[]): string {
  const digits = words.join("");
  if (!/^([0-9a-f]{2})+$/i.test(digits)) throw new UserError("it must end in an even number of hexadecimal digits");
  return digits.toUpperCase();
}

function paramKey(written: string): string {
  const key = written.toLowerCase();
  if (PARAM_KEYS.includes(key)) return key;
  throw new UserError(`${quoted(key)} is not one of the parameters ${PARAM_KEYS.join(", ")}`);
}

const byNumber = (a: string, b: string): number => PARAM_KEYS.indexOf(a) - PARAM_KEYS.indexOf(b);

/** The parameters of SVCB and HTTPS records (RFC 9460), in the order of their numbers. A flag has no value to read. */
const PARAMS: Readonly<Record<string, Field | undefined>> = {
  mandatory: (keys) => keys.split(",").map(paramKey).sort(byNumber).join(),
  alpn: String,
  "no-default-alpn": undefined,
  port: u16,
  ipv4hint: (hints) => hints.split(",").map(address("A")).sort().join(),
  ech: String,
  ipv6hint: (hints) => hints.split(",").map(address("AAAA")).sort().join(),
  dohpath: String,
  ohttp: undefined,
};
const PARAM_KEYS = Object.keys(PARAMS);

function serviceParams(words: readonly string[]): string {
  const params = new Map<string, string>();
  for (const word of words) {
    const [written = "", given = ""] = word.split(/=(.*)/s);
    const [key, value] = [paramKey(written), unquoted(given)];
    const read = PARAMS[key];
    if (params.has(key)) throw new UserError(`${key} is given twice`);
    if (!read !== !value) throw new UserError(`${key} ${value ? "takes no" : "needs a"} value`);
    params.set(key, read ? `${key}="${read(value)}"` : key);
  }
  return PARAM_KEYS.flatMap((key) => params.get(key) ?? []).join(" ");
}

const service: Format = { example: '1 . alpn="h2,h3"', fields: [u16, hostOrRoot], rest: serviceParams };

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
    const fault = reasonOf(error).replace(/\.$/, "");
    const shown = value.length > 300 ? "This" : quoted(value);
    const example = isText(type) ? "" : ` Write it like this: ${FORMATS[type].example}`;
    const pasted = !isText(type) && /[();]/.test(value.replace(/"(?:[^"\\]|\\.)*"/gs, ""));
    const reason = pasted ? "leave out a zone file's brackets and comments" : fault;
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
