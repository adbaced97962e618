import { brotliCompressSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseValue, wireValue } from "../../provider/dns/values";
import { compressMarker, decodeMarker, encodeMarker, markerName } from "../../provider/ownership/marker";

const claim = {
  owner: "acme/dns/prod",
  resource: "r1",
  token: "t1",
  family: "A",
  sets: [{ type: "A", values: ["192.0.2.1"], ttl: 300 }],
};
const TEXT =
  "pulumi-owner/1 1/1 {'revision':'v1','claims':[{'owner':'acme/dns/prod','resource':'r1','token':'t1','family':'A'," +
  "'sets':[{'type':'A','values':['192.0.2.1'],'ttl':300}]}]}";
const txt = (...values) => [{ type: "TXT", ttl: 300, values }];

test("the format is fixed", () => {
  expect([encodeMarker({ revision: "v1", claims: [claim] })]).toEqual(txt(TEXT));
  expect(decodeMarker(txt(TEXT))).toEqual({ kind: "valid", marker: { revision: "v1", claims: [claim] } });
});

const compressed = (text) => `pulumi-owner/2 1/1 ${brotliCompressSync(text).toString("base64")}`;
const BODY = TEXT.slice("pulumi-owner/1 1/1 ".length);
/** As it was first written. It must open for ever, whatever a later compressor would make of it. */
const RECORDED =
  "pulumi-owner/2 1/1 G5YAwI3TFfOihHUfIcksD5+7Fl+bfZK4kpccawi2U5zWYenqq5MjPpB+AUctSNOsHKLmhQA8YSEpFb5+/YAbeENWJvXD5sK2X2067v603gVowxNCIDAkkUCx3oYBb1pRpP9CFeuccnqEZYyTJed/3wE=";

test("a recorded marker of format 2 opens", () => {
  expect(decodeMarker(txt(RECORDED))).toEqual({ kind: "valid", marker: { revision: "v1", claims: [claim] } });
});

test("a marker opens wherever its strings are cut", () => {
  expect(decodeMarker(txt(`"${TEXT.slice(0, 9)}" "${TEXT.slice(9)}"`))).toEqual(decodeMarker(txt(TEXT)));
});

test("no compressed marker expands past 512 KiB, and none that would is written", () => {
  const padded = (length) => txt(compressed(BODY.padEnd(length)));
  expect([512 * 1024, 512 * 1024 + 1].map((length) => decodeMarker(padded(length)).kind)).toEqual(["valid", "damaged"]);
  expect(compressMarker({ revision: "v1", claims: Array(5000).fill(claim) })).toBeUndefined();
});

test("each name has a marker of its own inside the zone", () => {
  const long = `${"a.".repeat(120)}example.com`;
  const names = ["example.com", "*.apps.example.com", "apps.example.com", "wildcard.apps.example.com", long];
  expect(names.map((name) => markerName(name, "example.com"))).toEqual([
    "_pulumi-owner.example.com",
    "_pulumi-owner-wildcard.apps.example.com",
    "_pulumi-owner.apps.example.com",
    "_pulumi-owner.wildcard.apps.example.com",
    "_pulumi-owner-59bb58f29f9eeb69b0e5885fcaabc868.example.com",
  ]);
});

test.each([encodeMarker, compressMarker])(
  "%o gives plain ASCII, from which any owner and any text come back",
  (encode) => {
    const tricky = fc.constantFrom(
      '"',
      "'",
      ",",
      "%",
      "%27",
      "\\",
      " ",
      "','owner':'x",
      "ü",
      "😀",
      "\n",
      "pulumi-owner/3 ",
    );
    const text = (most) =>
      fc
        .array(fc.oneof(tricky, fc.string({ unit: "binary", minLength: 1, maxLength: 1 })), {
          minLength: 1,
          maxLength: most,
          size: "max",
        })
        .map((parts) => parts.join(""));
    const property = fc.property(fc.array(fc.tuple(text(12), text(150)), { minLength: 1, maxLength: 8 }), (drawn) => {
      const claims = drawn.map(([owner, value], index) => ({
        ...claim,
        owner,
        token: `t${index}`,
        sets: [{ type: "TXT", ttl: 0, values: [parseValue("TXT", value)] }],
      }));
      const set = encode({ revision: "v1", claims });
      for (const value of set.values) expect(value).toMatch(/^[ !#-[\]-~]+$/);
      const listed = set.values.map((value) => parseValue("TXT", wireValue("TXT", value))).reverse();
      expect(decodeMarker(txt(...listed))).toEqual({ kind: "valid", marker: { revision: "v1", claims } });
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  },
);

test.each([
  ["another tool's text", txt("v=spf1 -all")],
  ["a stray value", txt(TEXT, "hello")],
  ["a missing part", txt(TEXT.replace("1/1", "1/2"))],
  ["a part twice", txt(TEXT.replace("1/1", "1/2"), `${TEXT.replace("1/1", "1/2")} `)],
  ["cut short", txt(TEXT.slice(0, -5))],
  ["a broken escape", txt(TEXT.replace("acme", "%zz"))],
  ["an invalid value", txt(TEXT.replace("192.0.2.1", "nonsense"))],
  ["a claim on the SOA", txt(TEXT.replace("'type':'A'", "'type':'SOA'"))],
  ["an unknown field", txt(TEXT.replace("'family'", "'__proto__':{'shared':true},'extra':1,'family'"))],
  ["one token twice", [encodeMarker({ revision: "v1", claims: [claim, claim] })]],
  ["not an object", txt("pulumi-owner/1 1/1 null")],
  ["compressed, and cut short", txt(RECORDED.slice(0, -8))],
  ["compressed, with an invalid value", txt(compressed(BODY.replace("192.0.2.1", "nonsense")))],
  ["not compressed as it says", txt(TEXT.replace("owner/1", "owner/2"))],
  ["parts of two formats", txt(TEXT.replace("1/1", "1/2"), "pulumi-owner/2 2/2 ")],
  ["a CNAME", [{ type: "CNAME", ttl: 300, values: ["a.example.net"] }]],
  ["routed", [{ ...txt(TEXT)[0], routing: { setIdentifier: "a", weight: 1 } }]],
])("a marker is damaged: %s", (_, sets) => expect(decodeMarker(sets).kind).toBe("damaged"));

test("any value of another version makes the marker a newer one", () => {
  expect(decodeMarker(txt(TEXT, "pulumi-owner/9 anything")).kind).toBe("newer");
});

test.each([TEXT, RECORDED])("no edit makes the reader throw, and what it accepts it can write again: %#", (value) => {
  const insert = fc.constantFrom("", "'", "%", "}", "[", "0", "-1", ",", "null", "1e999", "é");
  const property = fc.property(fc.nat(value.length), fc.nat(6), insert, (at, cut, text) => {
    const reading = decodeMarker(txt(value.slice(0, at) + text + value.slice(at + cut)));
    if (reading.kind === "valid") expect(decodeMarker([encodeMarker(reading.marker)])).toEqual(reading);
    else expect(["damaged", "newer"]).toContain(reading.kind);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
