// Random record sets of every type, with any bytes in their names and texts.
import fc from "fast-check";
import { canonicalName, octalEscape } from "../../provider/dns/name";
import { RECORD_TYPES, type RecordType } from "../../provider/dns/record-type";
import { parseValue, valueSet } from "../../provider/dns/values";

export const ZONE = { id: "Z1", name: "example.com", private: false };

const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('"\\;()@$. 0179a')));
const escaped = (minLength: number, maxLength: number) =>
  fc.array(byte, { minLength, maxLength }).map((bytes) => bytes.map(octalEscape).join(""));
const text = escaped(0, 12).map((inside) => `"${inside}"`);
const host = escaped(1, 5).map((label) => `${label}.example.net`);
const hostOrRoot = fc.oneof(host, fc.constant("."));
const words = (...parts: (fc.Arbitrary<unknown> | string)[]) =>
  fc.tuple(...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part))).map((all) => all.join(" "));
const u16 = fc.nat(65535);
const digest = fc.uint8Array({ minLength: 32, maxLength: 32 }).map((bytes) => Buffer.from(bytes).toString("hex"));
const strings = fc.oneof(text, words(text, text), words(`"${"k".repeat(255)}"`, text));
const service = words("1", hostOrRoot, fc.constantFrom("", "alpn=h2,h3 port=8443", "ipv6hint=2001:db8::1"));

const VALUES: Record<RecordType, fc.Arbitrary<string>> = {
  A: fc.nat(255).map((last) => `192.0.2.${last}`),
  AAAA: u16.map((last) => `2001:db8::${last.toString(16)}`),
  CAA: words("0 issue", text),
  CNAME: host,
  DS: words(u16, "13 2", digest),
  HTTPS: service,
  MX: words(u16, hostOrRoot),
  NAPTR: words(u16, u16, '"S"', text, '""', hostOrRoot),
  NS: host,
  PTR: host,
  SPF: strings,
  SRV: words(u16, u16, u16, hostOrRoot),
  SSHFP: words("4 2", digest),
  SVCB: service,
  TLSA: words("3 1 1", digest),
  TXT: strings,
};

const recordSet = fc.constantFrom(...RECORD_TYPES).chain((type) =>
  fc.record({
    label: fc.oneof(escaped(1, 8), fc.constant(["NS", "DS"].includes(type) ? "a" : "*")),
    type: fc.constant(type),
    ttl: fc.nat(),
    values: fc
      .array(VALUES[type], { minLength: 1, maxLength: type === "CNAME" ? 1 : 3 })
      .map((values) => valueSet(values.map((value) => parseValue(type, value)))),
  }),
);

/** Each set has a name of its own. */
export const recordSets = fc.array(recordSet, { minLength: 1, maxLength: 8 }).map((sets) =>
  sets.map(({ label, ...set }, index) => ({
    name: canonicalName(`${label}.n${index}.${ZONE.name}`),
    set: { ...set },
  })),
);
