import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalName, isWithin, parseName, wireName } from "../../provider/dns/name";
import { parseTarget } from "../../provider/dns/address";

test.each([
  ["WWW.Example.COM.", "www.example.com"],
  ["*.Apps.example.com", "*.apps.example.com"],
  ["\\052.apps.example.com.", "*.apps.example.com"],
  ["Bücher.example", "xn--bcher-kva.example"],
  ["例え。テスト", "xn--r8jz45g.xn--zckzah"],
  ["0x7f.1.example.com", "0x7f.1.example.com"],
  ["１２３.example.com", "123.example.com"],
  ["_dmarc.example.com", "_dmarc.example.com"],
  ["0/25.2.0.192.in-addr.arpa", "0\\05725.2.0.192.in-addr.arpa"],
  ["\\101b.example.com", "ab.example.com"],
  ["a.\\052.example.com", "a.\\052.example.com"],
])("%s is the name %s", (text, name) => expect(parseName(text)).toBe(name));

test.each([
  ["", "it is empty"],
  ["@", "the zone's own name"],
  ["a..example.com", "empty label"],
  [".example.com", "empty label"],
  ["a.*.example.com", "whole first label"],
  ["*a.example.com", "whole first label"],
  ["my host.example.com", 'it contains " "'],
  ["https://example.com", 'it contains ":"'],
  ["a\u001b[31m.example.com", 'it contains "\\u{1b}"'],
  [`${"a".repeat(64)}.example.com`, "over 63 bytes"],
  [`${"\u00ad".repeat(300)}a.example.com`, "over 63 bytes"],
  [`${"a.".repeat(122)}example.com`, "over 253 bytes"],
])("%j is no name", (text, reason) => expect(() => parseName(text)).toThrow(reason));

test.each([
  "192.0.2.300",
  "192.0.2",
  "192.0.2.1O",
  "010.1.1.1",
  "192.0.2.0/24",
  "lb",
  "lb.example.com:443",
  "fe80::1%eth0",
  "",
])("the mistyped target %j does not become a CNAME", (text) =>
  expect(() => parseTarget(text)).toThrow("neither an IP address nor a full hostname"),
);

test("a domain holds names by whole labels", () => {
  const inside = ["example.com", "a.example.com", "notexample.com", "a\\056example.com"].map((name) =>
    isWithin(name, "example.com"),
  );
  expect(inside).toEqual([true, true, false, false]);
});

test("a name has one canonical form, which survives Route 53's spelling", () => {
  const piece = fc.constantFrom("a", "Z", "0", "-", "_", "ü", "ß", "日", "/", "\\052", "\\056", "\\100", "\\351");
  const label = fc.array(piece, { minLength: 1, maxLength: 5 }).map((pieces) => pieces.join(""));
  const ascii = label.filter((text) => !/\P{ASCII}/u.test(text) || !/[\\/]/.test(text));
  const property = fc.property(fc.boolean(), fc.array(ascii, { minLength: 1, maxLength: 4 }), (wildcard, labels) => {
    const text = `${wildcard ? "*." : ""}${labels.join(".")}`;
    const name = parseName(text);
    expect([
      parseName(name),
      parseName(`${text}.`),
      parseName(name.toUpperCase()),
      canonicalName(wireName(name)),
    ]).toEqual(Array(4).fill(name));
    expect(wireName(name)).toMatch(/^(([a-z0-9_-]|\\[0-3][0-7]{2})+\.)+$/);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
