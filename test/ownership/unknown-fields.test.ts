import { expect, test } from "vitest";
import { planPut } from "../../provider/ownership/plan-put";
import { planRelease } from "../../provider/ownership/plan-release";
import { fromWire } from "../../provider/route53/wire";
import { a, asking, cname, expectPlan, nameHolding, SHARED, theirs, ttl, txt, web, weighted } from "./names";

const newer = (set) => ({ ...set, unknownFields: ["Newer"] });
const put = (wanted, more) => (view) => planPut(view, asking(wanted, more), "2");
const release = (view) => planRelease(view, ["web"], "2");
const OURS = { claims: [web([a(1)])], live: [newer(a(1))] };
const [X, Y] = [weighted("x", a(1)), weighted("y", a(2))];

// prettier-ignore
test.each([
  ["is not given new values", OURS, put(web([a(2)])), "unknown-fields"],
  ["nor another type", OURS, put(web([cname("lb")])), "unknown-fields"],
  ["nor overwritten by an adoption", { live: [newer(a(1))] }, put(web([a(2)]), { adopt: true }), "unknown-fields"],
  ["nor given its group's TTL", { claims: [web([X]), theirs([Y])], live: [X, newer(Y)] }, put(web([ttl(60, X)])), "unknown-fields"],
  ["nor relieved of a share", { claims: [web([a(1)], SHARED), theirs([a(2)], SHARED)], live: [newer(a(1, 2))] }, release, "unknown-fields"],
  ["can stay as it is", OURS, put(web([a(1)])), { sets: [a(1)] }],
  ["can get a neighbour", OURS, put(theirs([txt("x")])), { sets: [a(1), txt("x")] }],
  ["can be deleted", OURS, release, { sets: [] }],
])("a set with unknown fields %s", (_, name, plan, expected) => {
  const view = nameHolding(name);
  expectPlan(view, plan(view), expected);
});

test("a field that Route 53 lists with our marker too stops nothing", () => {
  const found = nameHolding(OURS);
  const view = { ...found, markerSets: found.markerSets.map(newer) };
  expectPlan(view, put(web([a(2)]))(view), { sets: [a(2)] });
});

test("a new type of location is an unknown field", () => {
  const AZAffinity = { LocationType: "Rack", LocationId: "r1" };
  expect(fromWire({ Type: "A", SetIdentifier: "x", AZAffinity }).unknownFields).toEqual(["AZAffinity"]);
});
