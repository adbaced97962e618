// What a batch has to hold: nothing where the name is right, and room for every claim to leave later.
import { describe, expect, test } from "vitest";
import { byKey } from "../../provider/dns/record-set";
import { decodeMarker, encodeMarker } from "../../provider/ownership/marker";
import { planDisown } from "../../provider/ownership/plan-disown";
import { planPut } from "../../provider/ownership/plan-put";
import { planRelease } from "../../provider/ownership/plan-release";
import { publishedBy } from "../../provider/ownership/published";
import { markerToWrite, releasable } from "../../provider/ownership/size";
import { withTextAsClaimed } from "../../provider/ownership/text-boundaries";
import {
  a,
  aaaa,
  alias,
  asking,
  claim,
  cname,
  described,
  heritage,
  many,
  nameHolding,
  PENDING,
  puts,
  set,
  SHARED,
  SORRY,
  theirs,
  ttl,
  txt,
  web,
  weighted,
} from "./names";

// prettier-ignore
test.each([
  ["a new record", {}, [a(1)], false],
  ["a record that it holds", { claims: [web([a(1)])] }, [a(1)], false],
  ["a new record beside another claim's set that was never marked", { claims: [theirs([txt("x")])], foreign: [aaaa(1)] }, [a(1)], false],
  ["a foreign record that it overwrites", { foreign: [a(9)] }, [a(1)], false],
  ["an equal foreign record", { foreign: [a(1)] }, [a(1)], true],
  ["one equal set, and one that it creates", { foreign: [a(1)] }, [a(1), aaaa(1)], true],
  ["equal text, whose marker elsewhere goes", { foreign: [txt("x")], elsewhere: { "txt-www": [txt(heritage("old"))] } }, [txt("x")], true],
])("whether a claim on %s has to be checked after the write", (_, name, sets, unguarded) => {
  expect(planPut(nameHolding(name), asking(web(sets), { adopt: { from: "old", unmarked: true } }), "2")).toMatchObject({ unguarded });
});

test.each([planRelease, planDisown])("%o writes nothing for a claim that is not there", (plan) => {
  expect(plan(nameHolding({ claims: [theirs([a(2)])] }), ["web"], "2")).toMatchObject({ changes: [] });
});

const share = (who, ...more) => claim(who, ...more, SHARED);

// prettier-ignore
describe("shares", () => puts([
  ["of one alias are one set", { claims: [share("green/other", [alias("lb")])] }, share("blue/web", [alias("lb")]), { sets: [alias("lb")] }],
  ["of one CNAME are one set", { claims: [share("green/other", [ttl(60, cname("lb"))])] }, share("blue/web", [cname("lb")]), { sets: [ttl(60, cname("lb"))] }],
  ["with two weights are not", { claims: [share("green/other", [weighted("x", a(2), 2)])] }, share("blue/web", [weighted("x", a(1))]), "other-owner"],
  ["have no warning about one fallback", { claims: [share("green/other", [], SORRY)] }, share("blue/web", [], SORRY), { sets: [cname("sorry")] }],
  ["hold a place only in the set that has unlisted values", { claims: [share("green/other", [a(), aaaa(2)]), share("red/third", [{ ...aaaa(1), values: [] }])], live: [a(9), aaaa(2)] },
    web([txt("x")]), { sets: [a(9), aaaa(2), txt("x")], claims: { other: [a(), aaaa(2)], web: [txt("x")] } }],
  ["do not fall back over the values that a place was held among", { claims: [share("green/other", [], SORRY), share("red/third", [a()])], live: [txt("x")] },
    web([], PENDING), { sets: [txt("x")], claims: {} }],
]));

const CUT = '"a" "b"';

// prettier-ignore
test.each([
  ["beside plain values and other types", [web([txt("ab", "c")])], [txt(CUT, "c"), a(1)], [txt("ab", "c"), a(1)]],
  ["only for the set that claims it", [web([weighted("x", txt("ab"))])], [weighted("y", txt(CUT))], [weighted("y", txt(CUT))]],
  ["beside a claim on an alias", [web([alias("lb", "TXT")])], [txt(CUT)], [txt(CUT)]],
])("text that is cut into strings matches plain text %s", (_, claims, live, read) => {
  expect(described(withTextAsClaimed(nameHolding({ claims, live })).sets)).toEqual(described(read));
});

test.each([
  [
    "a CNAME with two targets",
    [encodeMarker({ revision: "1", claims: [web([set("CNAME", "a.example.net", "b.example.net")])] })],
  ],
  ["a second set at its name", [encodeMarker({ revision: "1", claims: [] }), alias("lb")]],
  ["the type SPF", [{ ...encodeMarker({ revision: "1", claims: [] }), type: "SPF" }]],
  ["text that only mentions a newer format", [txt("see pulumi-owner/9")]],
])("a marker with %s is damaged", (_, sets) => expect(decodeMarker(sets).kind).toBe("damaged"));

/** Text of about this many thousand characters. It compresses to almost nothing, so only the records count. */
const text = (thousands, letter = "a") =>
  txt(...Array.from({ length: thousands }, (_, n) => `${letter}${n}`.padEnd(1000, "x")));
const setsOf = (claims, ...foreign) => byKey([...[...publishedBy(claims).values()].map((one) => one.set), ...foreign]);
const group = (...sets) => sets.map((one, index) => claim(`blue/r${index}`, [weighted(`s${index}`, one)]));

// prettier-ignore
test.each([
  ["a set of 400 values", [web([a(1)], SHARED)], [many(400)], true],
  ["a large group with one TTL", group(text(7), text(7), text(7)), [], true],
  ["the same group, if one TTL is lower", group(text(7), text(7), ttl(60, text(7))), [], false],
  ["the same group, if only another type's TTL is", [...group(text(7), text(7), text(7)), web([ttl(60, weighted("x", a(1)))])], [], true],
  ["a small set that displaces a huge one", [claim("blue/old", [text(32)]), web([txt("x")])], [], false],
  ["a small share among many unlisted values", [web([txt("x")], SHARED), theirs([txt("y")], SHARED)], [text(16)], false],
])("whether every claim could leave %s", (_, claims, foreign, canLeave) => {
  expect(releasable(claims, setsOf(claims, ...foreign))).toBe(canLeave);
});

// prettier-ignore
test.each([
  ["there is room to swap it with each set", group(text(4), text(4), text(3)), [], 1],
  ["the batch at hand has no room for it", [web([text(5)])], [text(28)], 2],
  ["a claim could not leave beside it", group(text(7), text(7), text(7)), [], 2],
  ["a large share could not leave beside it", [web([text(5)], SHARED), theirs([text(5, "b")], SHARED)], [], 2],
])("the format of a marker where %s", (_, claims, batch, format) => {
  const { values } = markerToWrite({ revision: "1", claims }, setsOf(claims), batch);
  expect(values[0]).toContain(`pulumi-owner/${format} `);
});
