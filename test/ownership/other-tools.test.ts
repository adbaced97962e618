// Which record a marker of external-dns or Gardener speaks for, and which markers an adoption removes.
import { describe, expect, test } from "vitest";
import { fingerprintsOf } from "../../provider/ownership/lost-claim";
import { toolMarkerNames } from "../../provider/ownership/other-tools";
import { namesToConsult, needsStrays } from "../../provider/ownership/plan-put";
import { likeliestMarker, strayMarkers } from "../../provider/ownership/stray-markers";
import { asListed } from "../../provider/inspect/offline";
import {
  a,
  aaaa,
  alias,
  asking,
  claim,
  cname,
  heritage,
  MAIL,
  nameHolding,
  PENDING,
  puts,
  set,
  SHARED,
  SORRY,
  txt,
  web,
  weighted,
  WWW,
  ZONE,
} from "./names";

const OLD = txt(heritage("old"));
const [ADOPT, FROM_OLD] = [{ adopt: true }, { adopt: { from: "old" } }];

// prettier-ignore
describe("a marker holds", () => puts([
  ["the type in its name", { foreign: [MAIL], elsewhere: { "mx-www": [OLD] } }, web([MAIL]), "other-tool", ADOPT],
  ["no other address family", { foreign: [a(1), aaaa(1)], elsewhere: { "aaaa-www": [OLD] } }, web([a(2)]), { sets: [a(2), aaaa(1)] }, ADOPT],
  ["an A alias, if it is named for a CNAME", { foreign: [alias("lb")], elsewhere: { "cname-www": [OLD] } }, web([a(2)]), "other-tool", ADOPT],
  ["no A alias, if it is named for AAAA", { foreign: [alias("lb")], elsewhere: { "aaaa-www": [OLD] } }, web([a(2)]), { sets: [a(2)] }, ADOPT],
  ["no addresses, if it is named for a CNAME", { foreign: [a(1)], elsewhere: { "cname-www": [OLD] } }, web([a(2)]), { sets: [a(2)] }, ADOPT],
  ["any type, if it names none and the host has no address", { foreign: [MAIL, OLD] }, web([MAIL]), "other-tool", ADOPT],
  ["only the addresses, if it names none and there are some", { foreign: [a(1), MAIL, OLD] }, web([MAIL]), { sets: [a(1), MAIL, OLD] }, ADOPT],
  ["text that another record wants to join", { foreign: [txt("x")], elsewhere: { "txt-www": [OLD] } }, web([txt("y")], SHARED), "other-tool", ADOPT],
  ["its record with no owner named", { foreign: [a(1), txt("heritage=external-dns")] }, web([a(2)]), "other-tool", ADOPT],
  ["nothing with another heritage", { foreign: [a(1), txt("heritage=external-dns-fork")] }, web([a(2)]), { sets: [a(2), txt("heritage=external-dns-fork")] }, ADOPT],
  ["nothing unless it is TXT", { foreign: [a(1), set("SPF", heritage("old"))] }, web([a(2)]), { sets: [a(2), set("SPF", heritage("old"))] }, ADOPT],
  ["text, if it is Gardener's", { foreign: [txt("x")], elsewhere: { "comment-www": [txt("owner=old")] } }, web([txt("y")]), "other-tool", ADOPT],
  ["nothing, if it is a comment with no owner", { foreign: [a(1)], elsewhere: { "comment-www": [txt("the owner=me")] } }, web([a(2)]), { sets: [a(2)] }, ADOPT],
]));

const X = (base) => weighted("x", base);

// prettier-ignore
describe("an adoption", () => puts([
  ["leaves a leftover marker of another owner", { elsewhere: { "a-www": [txt(heritage("else"))] } }, web([a(1)]), { sets: [a(1)], elsewhere: [] }, FROM_OLD],
  ["leaves a leftover marker while it is pending", { elsewhere: { "a-www": [OLD] } }, web([], PENDING), { sets: [], elsewhere: [] }, FROM_OLD],
  ["removes a leftover marker at the name itself", { foreign: [OLD] }, web([a(1)]), { sets: [a(1)] }, FROM_OLD],
  ["removes a leftover marker with no identifier", { elsewhere: { "a-www": [OLD] } }, web([X(a(1))]), { sets: [X(a(1))], elsewhere: ["DELETE a-www"] }, FROM_OLD],
  ["removes a leftover marker with its identifier", { elsewhere: { "a-www": [X(OLD)] } }, web([X(a(1))]), { sets: [X(a(1))], elsewhere: ["DELETE a-www"] }, FROM_OLD],
  ["leaves a leftover marker with another identifier", { elsewhere: { "a-www": [weighted("y", OLD)] } }, web([X(a(1))]), { sets: [X(a(1))], elsewhere: [] }, FROM_OLD],
  ["removes the marker of the CNAME that a fallback replaces", { foreign: [cname("lb")], elsewhere: { "cname-www": [OLD] } }, web([], SORRY),
    { sets: [cname("sorry")], elsewhere: ["DELETE cname-www"] }, FROM_OLD],
  ["keeps what else stands in Gardener's marker", { foreign: [a(1)], elsewhere: { "comment-www": [txt("my prefix=1", "owner=old", "prefix=comment-")] } }, web([a(1)]),
    { sets: [a(1)], elsewhere: ["DELETE comment-www", "CREATE comment-www"] }, FROM_OLD],
  ["with `unmarked: false` takes a marked set beside an unmarked one", { claims: [claim("old/theirs", [a(1), aaaa(1)], SHARED)], live: [a(1, 9), aaaa(1), MAIL] },
    web([aaaa(2)]), { sets: [a(1, 9), aaaa(2), MAIL] }, { adopt: { from: "old", unmarked: false } }],
]));

const label = (length) => "x".repeat(length);

// prettier-ignore
test.each([
  ["addresses", WWW, "A", undefined, ["a-www", "aaaa-www", "cname-www", "comment-www"]],
  ["text", WWW, "TXT", undefined, ["txt-www", "comment-www"]],
  ["mail", WWW, "MX", undefined, ["mx-www"]],
  ["the apex, inside the zone", "example.com", "A", undefined, ["comment--base"]],
  ["a host, with no wildcard replacement", WWW, "MX", { txtWildcardReplacement: "any" }, ["mx-www"]],
  ["a label that leaves just room for the type", `${label(60)}.example.com`, "MX", undefined, [`mx-${label(60)}`]],
  ["a label that leaves none", `${label(61)}.example.com`, "MX", undefined, []],
  ["a name that leaves none", `${`${label(59)}.`.repeat(4)}example.com`, "MX", undefined, []],
  ["a prefix that would give an empty label", WWW, "MX", { txtPrefix: "%{record_type}." }, ["mx.www", "mx-www"]],
])("the names that are read for markers of %s", (_, name, family, naming, labels) => {
  expect(toolMarkerNames({ zone: ZONE, name }, family, naming)).toEqual(labels.map((one) => `${one}.example.com`));
});

const UNREADABLE = { foreign: [a(9)], markerSets: [asListed(txt("x"))] };

// prettier-ignore
test.each([
  ["an empty name", {}, ADOPT, [false, false]],
  ["a foreign record", { foreign: [a(9)] }, {}, [true, false]],
  ["a foreign record of another type", { foreign: [MAIL] }, ADOPT, [false, false]],
  ["an unmarked record to adopt", { foreign: [a(9)] }, ADOPT, [true, true]],
  ["a marked record to adopt", { foreign: [a(9), OLD] }, FROM_OLD, [true, false]],
  ["a first adoption from an owner", { claims: [claim("old/theirs", [a(9)])] }, FROM_OLD, [true, false]],
  ["an adoption that is done", { claims: [claim("old/theirs", [MAIL]), web([a(1)])] }, FROM_OLD, [false, false]],
  ["a set that it wrote before its marker was lost", { foreign: [aaaa(9)] }, { written: fingerprintsOf(web([aaaa(9)])) }, [true, false]],
  ["a marker that cannot be read", UNREADABLE, ADOPT, [false, false]],
])("other names, and the whole zone, are read only where needed: %s", (_, name, more, needed) => {
  const [view, request] = [nameHolding({ ...name, elsewhere: {} }), asking(web([a(1)]), more)];
  expect([namesToConsult(view, request).length > 0, needsStrays(view, request)]).toEqual(needed);
});

// prettier-ignore
test.each([
  ["the shortest of several", { "long-prefix-www": [OLD], "p-www": [OLD], "longer-prefix-www": [OLD] }, "www", "A", "p-www"],
  ["one with a suffix", { "www-s": [OLD] }, "www", "A", "www-s"],
  ["one for AAAA with a suffix", { "aaaa-www-s": [OLD] }, "www", "A", "aaaa-www-s"],
  ["one for a CNAME with a suffix", { "cname-www-s": [OLD] }, "www", "A", "cname-www-s"],
  ["one of the type with a suffix", { "mx-www-s": [OLD] }, "www", "MX", "mx-www-s"],
  ["one with the type in its suffix", { "www-mx": [OLD] }, "www", "MX", "www-mx"],
  ["none with no type, for mail", { "p-www": [OLD] }, "www", "MX", undefined],
  ["none with the name in its middle", { "p-www-s": [OLD] }, "www", "A", undefined],
  ["one whose owner's only other marker stands alone", { "p-www": [OLD], lone: [OLD] }, "www", "A", "p-www"],
  ["one whose owner is Gardener's too", { "p-www": [OLD], api: [a(1)], "comment-api": [txt("owner=old")] }, "www", "A", "p-www"],
  ["none whose owner has no affix", { "p-www": [OLD], api: [a(1), OLD] }, "www", "A", undefined],
  ["for a wildcard, one with a dotted prefix", { "p.any": [OLD] }, "*", "A", "p.any"],
  ["for a wildcard, none that deep whose owner has no affix", { "p.any": [OLD], api: [a(1), OLD] }, "*", "A", undefined],
])("of markers that match no record, a name may have %s", (_, names, host, family, marker) => {
  const { elsewhere } = nameHolding({ elsewhere: names });
  const found = likeliestMarker(strayMarkers(ZONE, elsewhere), `${host}.example.com`, family);
  expect(found?.name).toBe(marker && `${marker}.example.com`);
});
