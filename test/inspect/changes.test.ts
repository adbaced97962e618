// How the difference between two states of a name reads, placeholders included.
import { expect, test } from "vitest";
import { changesBetween, ownPart } from "../../provider/inspect/changes";
import {
  asTargets,
  describeLabelled,
  hasPlaceholder,
  labelledSet,
  LATER,
  LATER_TTL,
  SECRET,
  SECRET_TTL,
} from "../../provider/inspect/placeholders";
import {
  a,
  aaaa,
  alias,
  cname,
  nameHolding,
  set,
  SHARED,
  SORRY,
  ttl,
  txt,
  web,
  weighted,
  WWW,
} from "../ownership/names";

const ours = (sets, ...more) => ({ claims: [web(sets, ...more)] });
const ANY = set("A", asTargets(LATER));
const [X, Y] = [weighted("x", a(1)), weighted("y", a(2))];
const change = (action, before, after, more = {}) => ({ action, name: WWW, before, after, shared: false, ...more });
const viewOf = ({ claims = [], ...rest }) => ({ ...nameHolding({ claims, ...rest }), claims });

// prettier-ignore
test.each([
  ["an address that becomes a CNAME is one change", ours([a(1)]), ours([cname("lb")]), [change("update", a(1), cname("lb"))]],
  ["another address family is not", ours([a(1)]), ours([aaaa(1)]), [change("delete", a(1), undefined), change("create", undefined, aaaa(1))]],
  ["nor is text that becomes a CNAME", ours([txt("x")]), ours([cname("lb")]), [change("delete", txt("x"), undefined), change("create", undefined, cname("lb"))]],
  ["nor another set identifier", ours([X]), ours([Y]), [change("delete", X, undefined), change("create", undefined, Y)]],
  ["an unknown identifier may be the same", ours([X]), ours([weighted(LATER, a(1))]), [change("update", X, weighted(LATER, a(1)))]],
  ["an unknown type may be the same", ours([txt("x")]), ours([set(LATER, "x")]), [change("update", txt("x"), set(LATER, "x"))]],
  ["unknown targets follow either family", ours([aaaa(1)]), ours([ANY]), [change("update", aaaa(1), ANY)]],
  ["they follow a routed set", ours([X]), ours([ANY]), [change("update", X, ANY)]],
  ["routed, they follow a simple set", ours([a(1)]), ours([weighted("x", ANY)]), [change("update", a(1), weighted("x", ANY))]],
  ["routed, they follow their own set", ours([X]), ours([weighted("x", ANY)]), [change("update", X, weighted("x", ANY))]],
  ["but no other", ours([Y]), ours([weighted("x", ANY)]), [change("delete", Y, undefined), change("create", undefined, weighted("x", ANY))]],
  ["a fallback is a record of its own", ours([a(1)]), ours([], SORRY), [change("delete", a(1), undefined), change("create", undefined, cname("sorry"))]],
  ["a shared fallback is shared", {}, ours([], SORRY, SHARED),
    [change("create", undefined, cname("sorry"), { shared: true })]],
  ["a foreign set that returns is no fallback", ours([a(1)]), { foreign: [cname("lb")] }, [change("update", a(1), cname("lb"))]],
  ["a foreign set is not shared", { foreign: [a(1)] }, {}, [change("delete", a(1), undefined)]],
  ["one that is joined is", { foreign: [a(9)] }, { ...ours([a(1)], SHARED), live: [a(1, 9)] }, [change("update", a(9), a(1, 9), { shared: true })]],
  ["one that stops being shared is not", ours([a(1)], SHARED), ours([a(2)]), [change("update", a(1), a(2))]],
])("%s", (_, earlier, later, changes) => expect(changesBetween(viewOf(earlier), viewOf(later))).toEqual(changes));

test.each([
  ["values that come", a(9), a(1, 9), ["create", undefined, a(1)]],
  ["values that go", a(1, 9), a(9), ["delete", a(1), undefined]],
  ["both", a(1, 9), a(2, 9), ["update", a(1), a(2)]],
  ["everything, if the TTL changes too", a(9), ttl(60, a(1, 9)), ["update", a(9), ttl(60, a(1, 9))]],
  ["everything of an alias", alias("one"), alias("two"), ["update", alias("one"), alias("two")]],
])("a contributor is shown %s", (_, old, next, expected) => {
  const { action, before, after } = ownPart(change("update", old, next, { shared: true }));
  expect([action, before, after]).toEqual(expected);
});

// prettier-ignore
test.each([
  [ttl(LATER_TTL, a(1)), "A", "192.0.2.1 (TTL (known after apply))"],
  [ttl(SECRET_TTL, a(1)), "A", "192.0.2.1 (TTL [secret])"],
  [ttl(0, txt(SECRET, "plain")), "TXT", '[secret], "plain" (TTL 0)'],
  [weighted("x", ANY), "A/AAAA/CNAME", '(known after apply) (TTL 300, set "x", weight 1)'],
  [set("A", LATER, "192.0.2.1"), "A", "(known after apply), 192.0.2.1 (TTL 300)"],
  [alias("lb"), "A", "alias lb.example.net (evaluating health)"],
])("the set %j reads as %s %s", (one, type, text) => {
  expect([labelledSet(one).type, describeLabelled(one)]).toEqual([type, text]);
});

test("no real value passes for a placeholder", () => {
  const real = [{ geoproximity: { bias: -99, coordinates: { longitude: -180 } } }, `see ${SECRET}`, null, true];
  expect(real.filter(hasPlaceholder)).toEqual([]);
});
