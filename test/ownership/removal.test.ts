// What the end of a claim leaves at a name: in a delete, and in a release that keeps the records.
import { describe, test } from "vitest";
import { fingerprintsOf } from "../../provider/ownership/lost-claim";
import { planDisown } from "../../provider/ownership/plan-disown";
import { planRemove } from "../../provider/ownership/plan-remove";
import { asListed } from "../../provider/inspect/offline";
import {
  a,
  aaaa,
  asking,
  claim,
  cname,
  expectPlan,
  nameHolding,
  PENDING,
  set,
  SHARED,
  sibling,
  SORRY,
  ttl,
  txt,
  web,
  weighted,
} from "./names";

const theirs = (sets, ...more) => claim("green/theirs", sets, ...more);
const [X, Y] = [weighted("x", a(1)), weighted("y", a(2))];
const waiting = (...more) => ({ waiting: [{ claim: sibling([], PENDING, ...more) }] });
const unwritten = (slot) => ({ unwritten: [{ label: "new", ...slot }] });
const UNREADABLE = { foreign: [a(1)], markerSets: [asListed(txt("x"))] };

function deletes(rows) {
  test.each(rows)("%s", (_, name, expected, more = {}) => {
    const view = nameHolding(name);
    const own = name.claims?.find(({ token }) => token === "web") ?? web([a(1)]);
    expectPlan(view, planRemove(view, asking(own, more), "2"), expected);
  });
}

// prettier-ignore
describe("a delete", () => deletes([
  ["removes an NS set below the apex", { claims: [web([set("NS", "ns.example.net")])] }, { sets: [], claims: {} }],
  ["does not write a shared set over a CNAME that took its place", { claims: [theirs([a(2)], SHARED), web([a(1)], SHARED)], live: [cname("lb")] }, { sets: [cname("lb")] }],
  ["restores another claim's record, so that the marker is not alone", { claims: [theirs([txt("x")]), web([a(1)])], live: [a(1)] },
    { sets: [txt("x")], claims: { theirs: [txt("x")] } }],
  ["does not bring back a displaced set over a foreign one", { claims: [sibling([a(2), aaaa(2)]), web([cname("lb")])], live: [aaaa(9), txt("x")] },
    { sets: [a(2), aaaa(9), txt("x")], claims: { other: [a(2)] }, warnings: ["left-to-claim"] }],
  ["ends a set that it left for another resource", { claims: [sibling([txt("x")], PENDING, { token: "web-for-other" }), web([a(1)])] }, { sets: [] }],
  ["ends a set that was left for it", { claims: [web([txt("x")], PENDING, { token: "other-for-web" }), web([a(1)])] }, { sets: [] }],
  ["leaves a set that waits between two others", { claims: [sibling([txt("x")], PENDING, { token: "third-for-other" }), web([a(1)])] }, { sets: [txt("x")] }],
  ["leaves its replacement's claim", { claims: [web([a(1)]), web([a(2)], { token: "next" })] }, { sets: [a(2)], claims: { next: [a(2)] } }],
  ["leaves a claim with its token that another resource holds", { claims: [web([a(1)])] }, { sets: [a(1)], warnings: ["left-to-stack"] }, { resource: "copy" }],
  ["of a copied state has nothing to say where its claim is gone", { claims: [theirs([a(2)])] }, { sets: [a(2)] }, { copied: true }],
  ["says what stays unmarked beside another claim", { claims: [theirs([txt("x")])], foreign: [a(1)] },
    { sets: [a(1), txt("x")], warnings: ["left-unmarked"] }, { written: fingerprintsOf(web([a(1)])) }],
  ["says nothing where another owner's set returns", { claims: [theirs([a(2)]), web([a(1)])] }, { sets: [a(2)] }],
  ["says nothing where a declared resource's set returns", { claims: [sibling([a(2)]), web([a(1)])] }, { sets: [a(2)] }, waiting()],
  ["says nothing where an equal set returns", { claims: [sibling([a(1)]), web([a(1)])] }, { sets: [a(1)] }],
  ["says nothing where only a sibling's TTL rises", { claims: [sibling([Y]), web([ttl(60, X)])] }, { sets: [Y] }],
  ["says nothing where a shared name falls back", { claims: [sibling([], SORRY, SHARED), web([a(1)], SHARED)] }, { sets: [cname("sorry")] }],
  ["does not touch a marker that it cannot read", UNREADABLE, "unreadable-marker"],
]));

// prettier-ignore
describe("a pending resource", () => deletes([
  ["inherits by its claim alone", { claims: [sibling([], PENDING), web([a(1)])] }, { sets: [a(1)], claims: { other: [a(1)] } }],
  ["of another owner does not inherit", { claims: [theirs([], PENDING), web([a(1)])] }, { sets: [] }],
  ["of another type does not inherit", { claims: [web([a(1)])] }, { sets: [] }, waiting({ family: "TXT" })],
  ["of another contributor does not inherit", { claims: [web([a(1)], SHARED, { contributor: "east" })] }, { sets: [] }, waiting({ contributor: "west" })],
  ["inherits the last address set beside other types", { claims: [theirs([txt("x")]), web([X])] }, { sets: [X, txt("x")] }, waiting({ setIdentifier: "z" })],
  ["inherits no other identifier while its owner answers", { claims: [theirs([txt("x")]), claim("blue/third", [Y]), web([X])] },
    { sets: [Y, txt("x")] }, waiting({ setIdentifier: "z" })],
  ["inherits a fallback", { claims: [web([], SORRY)] }, { sets: [cname("sorry")], claims: { other: [] } }, waiting()],
  ["inherits nothing that was displaced", { claims: [web([], SORRY), theirs([a(2)])] }, { sets: [a(2)], claims: { theirs: [a(2)] } }, waiting()],
  ["does not inherit a second set of a type", { claims: [sibling([Y, weighted("y", aaaa(2))], PENDING, { setIdentifier: undefined }), web([X])] },
    { sets: [Y, weighted("y", aaaa(2))] }],
  ["does not mix a shared set with what it retains", { claims: [sibling([aaaa(2)], PENDING), web([a(1)], SHARED)] }, { sets: [aaaa(2)] }],
  ["does not take the routing of another", { claims: [web([X])] }, { sets: [X] },
    { waiting: [{ claim: claim("blue/text", [], PENDING, { family: "TXT" }), routing: { setIdentifier: "x", weight: 0 } }, ...waiting().waiting] }],
  ["is not one whose claim has an address by now", { claims: [sibling([aaaa(2)]), web([a(1)])] }, { sets: [aaaa(2)] }, waiting()],
  ["is not the resource that is deleted", { claims: [web([a(1)])] }, { sets: [] }, waiting({ token: "web" })],
]));

// prettier-ignore
describe("beside a resource that is declared and not written, a record", () => deletes([
  ["stays as the last of its type, whatever else the name has", { claims: [theirs([txt("x")]), web([X])] }, "still-declared", unwritten({ family: "A", setIdentifier: "z" })],
  ["stays where only the owner's text is left", { claims: [sibling([txt("x")]), web([a(1)])] }, "still-declared", unwritten({ family: "A" })],
  ["stays where a set of two owners would return", { claims: [theirs([a(3)], SHARED), sibling([a(2)], SHARED), web([a(1)])] }, "still-declared", unwritten({ family: "A" })],
  ["stays where the owner's other share is all that is left", { claims: [sibling([a(2)], SHARED), web([a(1)], SHARED)] }, "still-declared", unwritten({ family: "A" })],
  ["goes where the owner's earlier set returns", { claims: [theirs([txt("x")]), sibling([a(2)]), web([a(1)])] },
    { sets: [a(2), txt("x")], warnings: ["left-to-claim"] }, unwritten({ family: "A" })],
  ["goes where another share has the same values", { claims: [theirs([a(1)], SHARED), web([a(1)], SHARED)] }, { sets: [a(1)], claims: { theirs: [a(1)] } }, unwritten({ family: "A" })],
  ["goes despite another contributor", { claims: [theirs([txt("x")]), sibling([a(2)], SHARED), web([a(1)], SHARED, { contributor: "east" })] },
    { sets: [a(2), txt("x")] }, unwritten({ family: "A", contributor: "west" })],
]));

// prettier-ignore
test.each([
  ["ends the claim and no record", { claims: [theirs([txt("x")]), web([a(1)])] }, { sets: [a(1), txt("x")], claims: { theirs: [txt("x")] } }],
  ["leaves the other shares of a set", { claims: [theirs([a(2)], SHARED), web([a(1)], SHARED)] }, { sets: [a(1, 2)], claims: { theirs: [a(2)] } }],
  ["drops a displaced set that would overwrite one of two", { claims: [theirs([a(2)]), web([a(1), aaaa(1)])] }, { sets: [a(1), aaaa(1)], claims: {} }],
  ["leaves another owner's equal set", { claims: [theirs([a(1)]), web([a(1)])] }, { sets: [a(1)], claims: { theirs: [a(1)] } }],
  ["leaves the owner's displaced set, for its next refresh to publish", { claims: [sibling([a(2)]), web([a(1)])] }, { sets: [a(1)], claims: { other: [a(2)] } }],
  ["leaves a set that a third claim displaces", { claims: [theirs([txt("x")]), claim("red/third", [txt("y")]), web([a(1)])] },
    { sets: [a(1), txt("y")], claims: { theirs: [txt("x")], third: [txt("y")] } }],
  ["drops a fallback that would replace the record", { claims: [theirs([], SORRY, SHARED), web([a(1)], SHARED)] }, { sets: [a(1)], claims: {} }],
  ["leaves a fallback that is published", { claims: [theirs([], SORRY, SHARED), web([], SORRY, SHARED)] }, { sets: [cname("sorry")], claims: { theirs: [] } }],
  ["leaves a fallback where the record is missing", { claims: [theirs([], SORRY, SHARED), web([a(1)], SHARED)], live: [cname("sorry")] }, { sets: [cname("sorry")] }],
  ["removes a marker that would stand alone", { claims: [theirs([txt("x")]), web([a(1)])], live: [] }, { sets: [], claims: {} }],
  ["does not touch a marker that it cannot read", UNREADABLE, "unreadable-marker"],
])("a release that keeps the records %s", (_, name, expected) => {
  const view = nameHolding(name);
  expectPlan(view, planDisown(view, ["web"], "2"), expected);
});
