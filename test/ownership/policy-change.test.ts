import { describe, expect, test } from "vitest";
import { afterPlan } from "../../provider/inspect/offline";
import { compressMarker, decodeMarker, encodeMarker, isSealed } from "../../provider/ownership/marker";
import { planPut } from "../../provider/ownership/plan-put";
import { heirOf, planRelease } from "../../provider/ownership/plan-release";
import { describeWarning } from "../../provider/ownership/warnings";
import { claimsIn } from "../../provider/ownership/marker-claims";
import { a, asking, claim, cname, described, expectPlan, nameHolding, near, PENDING, puts } from "./names";
import { role, SHARED, SORRY, theirs, web, weighted, WWW } from "./names";

const checked = (healthCheckId, set) => ({ ...set, routing: { ...set.routing, healthCheckId } });
const waiting = (standing, wanted) => ({ ...standing, next: asking(wanted).want });
const third = (sets) => claim("red/third", sets);

const [PRIMARY, SECONDARY] = [role("east", "PRIMARY", a(1)), role("west", "SECONDARY", a(2))];
const [EAST, WEST] = [weighted("east", a(1)), checked("wests", weighted("west", a(2)))];
const FAILOVER = [web([PRIMARY]), theirs([SECONDARY])];
const WE_WAIT = [theirs([SECONDARY]), waiting(web([PRIMARY]), web([EAST]))];
const THEY_WAIT = [web([PRIMARY]), waiting(theirs([SECONDARY]), theirs([WEST]))];
const waits = (...sets) => ({ sets, warnings: ["policy-waits"] });

// prettier-ignore
describe("a change of policy", () => puts([
  ["the first to ask waits, and nothing moves", { claims: FAILOVER }, web([EAST]), waits(PRIMARY, SECONDARY)],
  ["the last to ask changes all sets, each with its own check", { claims: THEY_WAIT }, web([EAST]), { sets: [EAST, WEST] }],
  ["the identifier changes with the policy", { claims: THEY_WAIT }, web([weighted("new", a(1))]), { sets: [weighted("new", a(1)), WEST] }],
  ["a waiting set follows its address, with its new check", { claims: WE_WAIT }, web([checked("new", weighted("east", a(3)))]),
    waits(checked("new", role("east", "PRIMARY", a(3))), SECONDARY)],
  ["a PRIMARY keeps the check that it needs", { claims: WE_WAIT }, web([weighted("east", a(3))]), waits(role("east", "PRIMARY", a(3)), SECONDARY)],
  ["another set drops the check of its old address", { claims: FAILOVER }, theirs([weighted("west", a(3))]),
    waits(PRIMARY, { ...a(3), routing: { setIdentifier: "west", failover: "SECONDARY" } })],
  ["and keeps the check of an address that stays", { claims: FAILOVER }, theirs([weighted("west", a(2))]), waits(PRIMARY, SECONDARY)],
  ["a target that cannot stand in the old group waits too", { claims: FAILOVER }, web([weighted("east", cname("x"))]), waits(PRIMARY, SECONDARY)],
  ["and goes live with the others", { claims: [theirs([SECONDARY]), waiting(web([PRIMARY], PENDING), web([weighted("east", cname("x"))]))] },
    theirs([weighted("west", cname("y"))]), { sets: [weighted("east", cname("x")), weighted("west", cname("y"))] }],
  ["the one that is awaited can still change its address", { claims: THEY_WAIT }, web([role("east", "PRIMARY", a(3))]),
    { sets: [role("east", "PRIMARY", a(3)), SECONDARY] }],
  ["two of three are not enough", { claims: [web([EAST]), waiting(theirs([WEST]), theirs([near("west", "us-west-2", a(2))])), third([weighted("north", a(3))])] },
    web([near("east", "us-east-1", a(1))]), waits(EAST, WEST, weighted("north", a(3)))],
  ["two different wishes both wait", { claims: THEY_WAIT }, web([near("east", "us-east-1", a(1))]), waits(PRIMARY, SECONDARY)],
  ["a shared set becomes weighted ones", { claims: [web([a(1)], SHARED), waiting(theirs([a(2)], SHARED), theirs([WEST]))] }, web([EAST]), { sets: [EAST, WEST] }],
  ["weighted sets become a shared one", { claims: [web([EAST]), waiting(theirs([WEST]), theirs([a(2)], SHARED))] }, web([a(1)], SHARED), { sets: [a(1, 2)] }],
  ["a withdrawal ends the wait", { claims: THEY_WAIT }, web([]), { sets: [WEST] }],
  ["a cluster with no address can agree", { claims: THEY_WAIT }, web([], PENDING, { setIdentifier: "east" }), { sets: [EAST, WEST] }, { routing: EAST.routing }],
  ["and can be the first to ask", { claims: FAILOVER }, web([], PENDING, { setIdentifier: "east" }), waits(PRIMARY, SECONDARY), { routing: EAST.routing }],
  ["a renamed resource waits in the old one's place", { claims: FAILOVER }, claim("blue/new", [checked("new", weighted("new", a(3)))]),
    waits(checked("new", role("east", "PRIMARY", a(3))), SECONDARY)],
  ["and for the old one's delete, if the others agree", { claims: THEY_WAIT }, claim("blue/new", [EAST]),
    { sets: [PRIMARY, SECONDARY], warnings: ["policy-agreed"] }],
  ["a newcomer has nothing to wait with", { claims: WE_WAIT }, third([weighted("north", a(3))]), "other-owner"],
  ["no agreement makes room for a simple set that is not shared", { claims: FAILOVER }, web([a(1)]), "other-owner"],
  ["nor for a fallback", { claims: FAILOVER }, web([], SORRY, SHARED), "other-owner"],
  ["nor beside a set that is nobody's", { claims: [web([EAST]), theirs([WEST])], foreign: [weighted("hand", a(9))] },
    web([near("east", "us-east-1", a(1))]), "other-owner"],
]));

const put = (view, wanted, more) => afterPlan(view, planPut(view, asking(wanted, more), "2"));

test("a stack that has changed its mind is not changed by the next to ask", () => {
  const view = put(nameHolding({ claims: WE_WAIT }), web([PRIMARY]));
  expectPlan(view, planPut(view, asking(theirs([WEST])), "3"), waits(PRIMARY, checked("wests", SECONDARY)));
});

test("a change of identifier ends a pending claim that waited for the old one, in the same batch", () => {
  const heir = claim("green/heir", [], PENDING, { setIdentifier: "west" });
  const claims = [heir, web([PRIMARY]), waiting(theirs([SECONDARY]), theirs([weighted("new", a(2))]))];
  expect(planPut(put(nameHolding({ claims }), web([EAST])), asking(web([EAST])), "3").changes).toEqual([]);
});

test("a wait that goes on writes nothing", () => {
  expect(planPut(nameHolding({ claims: WE_WAIT }), asking(web([EAST])), "2")).toMatchObject({
    changes: [],
    waits: true,
  });
});

test.each([
  ["the awaited claim's carries out the change", { claims: WE_WAIT }, "other", [EAST]],
  ["the waiting claim's changes nothing else", { claims: WE_WAIT }, "web", [SECONDARY]],
  [
    "no change displaces a set that is nobody's",
    { claims: [waiting(web([EAST]), web([PRIMARY])), theirs([WEST])], foreign: [weighted("hand", a(9))] },
    "other",
    [EAST, weighted("hand", a(9))],
  ],
  [
    "nor one of the waiting stack's own",
    { claims: [waiting(web([EAST]), web([PRIMARY])), claim("blue/two", [weighted("two", a(3))]), theirs([WEST])] },
    "other",
    [EAST, weighted("two", a(3))],
  ],
])("a release: %s", (_, name, token, sets) => {
  const view = nameHolding(name);
  expectPlan(view, planRelease(view, [token], "2"), { sets });
});

test("a pending heir asks for its policy with what it inherits", () => {
  const view = nameHolding({ claims: THEY_WAIT });
  const heir = heirOf(asking(claim("blue/new", [], PENDING, { setIdentifier: "east" }), { routing: EAST.routing }));
  expectPlan(view, planRelease(view, ["web"], "2", [heir]), { sets: [EAST, WEST] });
});

test("a heir under another identifier keeps its owner in the answers", () => {
  const view = nameHolding({ claims: [web([EAST]), theirs([WEST])] });
  const heir = heirOf(asking(claim("blue/new", [], PENDING, { setIdentifier: "new" })));
  expectPlan(view, planRelease(view, ["web"], "2", [heir]), { sets: [EAST, WEST] });
});

test.each([
  [FAILOVER, EAST, 'waits for "green". It stays live. Deploy the same policy there'],
  [FAILOVER, weighted("east", cname("x")), "so it keeps the old ones"],
  [THEY_WAIT, near("east", "us-east-1", a(1)), "do not fit together"],
])("the warning says for whom it waits, and why: %#", (claims, set, text) => {
  const [warning] = planPut(nameHolding({ claims }), asking(web([set])), "2").warnings;
  expect(describeWarning(WWW, warning)).toContain(text);
});

test("secret targets that wait seal the marker, and a sealed marker's owners are not named", () => {
  const view = put(nameHolding({ claims: [web([EAST]), theirs([WEST])] }), web([a(7)], SHARED), {
    secretTargets: true,
  });
  expect(isSealed(view.markerSets)).toBe(true);
  expect(described(claimsIn(view.markerSets).at(-1).next.sets)).toEqual(described([a(7)]));
  const [warning] = planPut(view, asking(web([a(7)], SHARED)), "3").warnings;
  expect(describeWarning(WWW, warning)).not.toContain("green");
});

// Versions 0.1 and 0.2 ask for an upgrade at any format above 2. An unknown field in format 1 they would call damage.
test.each([
  [encodeMarker, 1, 4],
  [compressMarker, 2, 5],
])("only a marker that waits has a format that earlier versions refuse: %#", (encode, before, during) => {
  const [usual, later] = [FAILOVER, WE_WAIT].map((claims) => encode({ revision: "1", claims }));
  expect([usual, later].map(({ values }) => values[0].split(" ")[0])).toEqual(
    [before, during].map((n) => `pulumi-owner/${n}`),
  );
  expect(decodeMarker([later])).toEqual({ kind: "valid", marker: { revision: "1", claims: WE_WAIT } });
});
