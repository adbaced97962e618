import fc from "fast-check";
import { expect, test } from "vitest";
import { quoteString, unescapeString } from "../../provider/dns/txt";
import { asArgument, fromArgument, parseValueArgument } from "../../provider/dns/value-arguments";
import { parseValue, wireValue } from "../../provider/dns/values";

test.each([
  ["A", " 192.0.2.1 ", "192.0.2.1"],
  ["AAAA", "2001:0DB8:0:0:0:0:0:0001", "2001:db8::1"],
  ["CNAME", "LB.Example.com.", "lb.example.com"],
  ["CNAME", "1.0/25.2.0.192.in-addr.arpa.", "1.0\\05725.2.0.192.in-addr.arpa"],
  ["NS", "NS1.example.net.", "ns1.example.net"],
  ["PTR", "Host.example.com.", "host.example.com"],
  ["MX", "010   Mail.example.com.", "10 mail.example.com"],
  ["MX", "0 .", "0 ."],
  ["SRV", "0 5 443 Host.example.com.", "0 5 443 host.example.com"],
  ["CAA", "0 ISSUE letsencrypt.org", '0 issue "letsencrypt.org"'],
  ["CAA", '128 issue "ca.example.net; account=A b"', '128 issue "ca.example.net; account=A b"'],
  ["DS", "12345 13 2 ab12 cd34", "12345 13 2 AB12CD34"],
  ["SSHFP", "4 2 ab12", "4 2 AB12"],
  ["TLSA", "3 1 1 ab12", "3 1 1 AB12"],
  ["NAPTR", '100 10 "s" "SIP+D2U" "" _sip._udp.Example.com.', '100 10 "S" "SIP+D2U" "" _sip._udp.example.com'],
  [
    "NAPTR",
    '1 1 "u" "E2U+sip" "!^(.*)$!sip:\\\\1@example.com!" .',
    '1 1 "U" "E2U+sip" "!^(.*)$!sip:\\\\1@example.com!" .',
  ],
  ["HTTPS", "1 . ipv6hint=2001:DB8:0::1 PORT=0443 alpn=h3,h2", '1 . alpn="h3,h2" port="443" ipv6hint="2001:db8::1"'],
  ["SVCB", "0 Svc.example.com.", "0 svc.example.com"],
  ["SPF", '"v=spf1 -all"', "v=spf1 -all"],
  ["TXT", '"a" "b""c"', '"a" "b" "c"'],
  ["TXT", '"a" ""', '"a" ""'],
  ["TXT", `"${"x".repeat(255)}" "y"`, `${"x".repeat(255)}y`],
  ["TXT", `"${"x".repeat(256)}" "y"`, `"${"x".repeat(255)}" "x" "y"`],
  ["TXT", 'v=DKIM1; p=ab""cd', '"v=DKIM1; p=ab\\"\\"cd"'],
  ["TXT", '"caf\\303\\251 \\"x\\" \\\\"', 'café "x" \\'],
  ["TXT", 'say "hi" and "bye"', 'say "hi" and "bye"'],
  ["TXT", '"\\"quoted\\""', '"\\"quoted\\""'],
  ["TXT", '"\\351"', '"\\351"'],
  ["TXT", '""', ""],
])("%s %s is %s", (type, text, canonical) => {
  expect(parseValue(type, text)).toBe(canonical);
  expect(parseValue(type, wireValue(type, canonical))).toBe(canonical);
});

test.each([
  ["A", "2001:db8::1", "not an IPv4 address"],
  ["A", "010.1.1.1", "not an IPv4 address"],
  ["AAAA", "192.0.2.1", "not an IPv6 address"],
  ["CNAME", "192.0.2.1", "not a hostname"],
  ["MX", "mail.example.com", "Write it like this: 10 mail.example.com"],
  ["MX", "70000 mail.example.com", "from 0 to 65535"],
  ["MX", "( 10 mail.example.com )", "leave out a zone file's brackets"],
  ["CNAME", "a.example.com ; the shop", "brackets and comments"],
  ["SRV", "0 5 host.example.com", "3 parts, not 4"],
  ["CAA", '0 issue "open', "a quote is not closed"],
  ["DS", "1 13 2 abc", "even number of hexadecimal digits"],
  ["HTTPS", "1 . alpn=h2 alpn=h3", "given twice"],
  ["HTTPS", "1 . speed=9", "not one of the parameters"],
  ["TXT", "x".repeat(4000), "Route 53 takes 4000 characters"],
  ["TXT", "\ud800", "surrogate"],
])("%s refuses case %#", (type, text, reason) => expect(() => parseValue(type, text)).toThrow(reason));

test.each([
  ["MX", "10 mail", "looks relative"],
  ["SRV", "0 5 443 sip", "looks relative"],
  ["CNAME", "s1._domainkey", "looks relative"],
  ["NS", "ns1", "looks relative"],
  ["HTTPS", "1 svc alpn=h2", "looks relative"],
  ["NAPTR", '1 1 "S" "a b" "" _sip._udp', "looks relative"],
  ["TXT", '( "v=DKIM1; " "p=ab" ) ; key', "published as text"],
  ["TXT", '"v=spf1 -all" ; mail', "published as text"],
  ["TXT", `${"x".repeat(255)}""y`, "published as text"],
  ["TXT", '"v=spf1 -all"\n', "published as text"],
  ["TXT", ' "v=DKIM1; " "p=ab"', "published as text"],
  ["TXT", "“v=spf1 -all”", "published as text"],
  ["TXT", "v=DKIM1; p=ab\r\n", "line end"],
  ["TXT", "v=DKIM1; p=ab\ncd", "line end"],
  ["TXT", "token=abc\n", "line end"],
  ["TXT", "\ufefftoken=abc", "byte order mark"],
  ["TXT", "v=DMARC1\\; p=none", "backslash"],
  ["PTR", "localhost", "looks relative"],
  ["SVCB", "0 bücher", "looks relative"],
])("the argument %s %s is refused", (type, text, reason) => {
  expect(() => parseValueArgument(type, text)).toThrow(reason);
  const value = parseValue(type, text);
  const spelled = asArgument(type, value);
  expect([parseValueArgument(type, spelled), fromArgument(type, spelled)]).toEqual([spelled, value]);
});

test.each([
  ["MX", "0 .", "0 ."],
  ["MX", "10 Mail.", "10 mail."],
  ["MX", "10 mail.example.com.", "10 mail.example.com"],
  ["HTTPS", "1 svc. alpn=h2", '1 svc. alpn="h2"'],
  ["CNAME", "_a._b.acm-validations.aws", "_a._b.acm-validations.aws"],
  ["CAA", "0 issue ca", '0 issue "ca"'],
  ["TXT", "(beta); soon", "(beta); soon"],
  ["TXT", 'say ""', 'say ""'],
  ["TXT", "C:\\1\\;", "C:\\1\\;"],
  ["TXT", '"a\\\\195"', "a\\195"],
  ["TXT", "two\nlines", "two\nlines"],
  ["TXT", '"v=DKIM1\\; "\n"p=ab"', '"v=DKIM1; " "p=ab"'],
  ["TXT", '"a ;" "b"', '"a ;" "b"'],
])("the argument %s %s is stored as %s", (type, text, stored) => {
  expect(parseValueArgument(type, text)).toBe(stored);
  expect(fromArgument(type, stored)).toBe(parseValue(type, text));
});

test.each([
  ["TXT", '"caf\\195\\169"'],
  ["CAA", '0 iodef "mailto:j\\195\\182rg@example.com"'],
  ["NAPTR", '1 1 "U" "E2U+sip" "!^(.*)$!sip:\\1@example.com!" .'],
])("the argument %s %s has an escape that is not octal", (type, text) => {
  expect(() => parseValueArgument(type, text)).toThrow("three octal digits");
});

test("quoted strings keep their boundaries", () => {
  const string = fc.uint8Array({ maxLength: 255, size: "max" }).map((bytes) => quoteString(Buffer.from(bytes)));
  const short = fc.constantFrom('""', '"a"', '"\\""', '"p=MI"', `"${"x".repeat(255)}"`);
  const property = fc.property(fc.array(fc.oneof(string, short), { minLength: 1, maxLength: 3 }), (strings) => {
    const canonical = parseValue("TXT", strings.join(""));
    expect(wireValue("TXT", canonical)).toBe(strings.join(" "));
    expect(parseValue("TXT", canonical)).toBe(canonical);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("any text survives the trip through Route 53's strings, which are cut by bytes", () => {
  const unit = fc.oneof(
    fc.constantFrom('"', "\\", " ", ";", "\n", "é", "😀", "\\351"),
    fc.string({ unit: "binary", maxLength: 3 }),
  );
  const property = fc.property(fc.array(unit, { maxLength: 80, size: "max" }), fc.boolean(), (units, inQuotedForm) => {
    const text = `-${units.join("")}`;
    const wire = wireValue("TXT", parseValue("TXT", inQuotedForm ? quoteString(Buffer.from(text)) : text));
    const strings = wire.match(/"(\\.|[^"\\])*"/g).map((string) => unescapeString(string.slice(1, -1)));
    expect(wire).toMatch(/^[ -~]*$/);
    expect(strings.slice(0, -1).every(({ length }) => length === 255) && strings.at(-1).length <= 255).toBe(true);
    expect(Buffer.concat(strings).toString()).toBe(text);
    expect(parseValue("TXT", wire)).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
