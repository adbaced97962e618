// What a review lists where several resources meet at a name, and when it says that `up` may do otherwise.
import { expect, test } from "vitest";
import { describeLabelled, unlistedSet } from "../../provider/reconcile/placeholders";
import { review } from "../../provider/reconcile/review";
import { tagged, untagged } from "../../provider/reconcile/tag";
import {
  a,
  aaaa,
  alias,
  asking,
  claim,
  cname,
  MAIL,
  PENDING,
  SHARED,
  sibling,
  SORRY,
  txt,
  web,
  weighted,
  WWW,
  ZONE,
} from "../ownership/names";

const put = (wanted, tag?, more = {}, blocks = false) => ({ request: asking(wanted, more), tag, blocks });
const found = (by, sets, tokens, inherits = false) => [{ by, found: { sets, tokens, inherits } }];
const [ONE, TWO, TEXT] = [web([a(1)]), sibling([a(2)]), sibling([txt("x")])];
const KEEPING = sibling([unlistedSet({ family: "A" }, undefined, 1)], PENDING);
const [FALLBACK, ADOPT] = [sibling([], SORRY), { adopt: { from: "green" } }];
const REFUSED = { kind: "refused" };

function lines(deployment) {
  const empty = { claims: [], foreign: [], found: [], puts: [], going: [], staying: [], uncertainties: [] };
  const { changes, refused } = review({ zone: ZONE, name: WWW, ...empty, ...deployment });
  const data = (one) => one && describeLabelled(one).replace(" (TTL 300)", "").replace("192.0.2", "");
  const line = ({ action, before, after, note }) => [action, data(before), data(after), note && `[${note}]`];
  return [...changes.map(line), ...refused.map((one) => ["refuse", data(one)])].map((words) =>
    words.filter(Boolean).join(" "),
  );
}

const [ORDER, SEVERAL] = ["[depends on which resource is written first]", "[several resources in state are about it]"];
const YIELDS = "[a fallback yields to any other record]";

// prettier-ignore
test.each([
  ["two resources that exchange their types", { claims: [web([MAIL]), TEXT], puts: [put(web([txt("x")])), put(sibling([MAIL]))] }, []],
  ["a set that another new resource takes, if that is refused", { claims: [web([MAIL])], puts: [put(web([txt("x")])), put(sibling([MAIL]), REFUSED)] },
    ['create "x"', "refuse 10 mail.example.net"]],
  ["two resources with different addresses", { puts: [put(ONE), put(TWO)] }, [`create .2 ${ORDER}`]],
  ["a refusal that another resource's update clears", { claims: [TEXT], puts: [put(sibling([a(2)])), put(web([cname("lb")]), REFUSED)] },
    [`delete "x" ${ORDER}`, `create lb.example.net ${ORDER}`]],
  ["a refusal that only the zone shows, beside another write", { puts: [put(TEXT), put(ONE, REFUSED)] }, ['create "x"', "refuse .1"]],
  ["an unmanaged record, which inherits nothing", { claims: [sibling([aaaa(2)])], foreign: [a(1)], puts: [put(ONE)], going: [sibling([aaaa(2)])] }, ["delete 2001:db8::2"]],
  ["the delete that a failed rename has left", { claims: [ONE, TWO], going: [ONE], staying: [TWO] }, []],
  ["two rivals that both go", { claims: [ONE, TWO], going: [ONE, TWO] }, [`delete .2 ${SEVERAL}`]],
  ["two rivals, of which one is written", { claims: [ONE, TWO], going: [ONE], puts: [put(sibling([a(3)]))] }, [`update .2 .3 ${SEVERAL}`]],
  ["three rivals", { claims: [ONE, claim("blue/third", [a(3)]), TWO], going: [ONE], staying: [TWO] }, [`delete .1 ${SEVERAL}`]],
  ["a pending resource beside the one that it would inherit from", { claims: [KEEPING, ONE], going: [ONE], staying: [KEEPING] }, [`delete .1 ${SEVERAL}`]],
  ["the delete of what a pending resource may have kept", { claims: [KEEPING], going: [KEEPING] }, ["delete (what is there now) [if it has kept anything]"]],
  ["text beside it", { claims: [KEEPING], staying: [KEEPING], puts: [put(web([txt("x")]))] }, ['create "x" [beside what a pending record keeps]']],
  ["what it kept, once the preview has found that", { claims: [KEEPING], found: found(KEEPING, [a(9)], ["other"]), puts: [put(TWO)] }, ["update .9 .2"]],
  ["a claim that the preview did not find", { claims: [ONE], found: found(TWO, [], []), going: [ONE] }, []],
  ["another type, which the preview did not look at", { claims: [TEXT, ONE], found: found(ONE, [a(9)], ["web"]), puts: [put(ONE)], going: [TEXT] }, ['delete "x"', "update .9 .1"]],
  ["a claim that state does not have", { claims: [ONE], found: found(ONE, [a(9)], ["web", "lost"]), puts: [put(ONE)] }, ["update .9 .1 [see its warning]"]],
  ["a fallback that takes over from a delete", { claims: [sibling([], SORRY, SHARED), web([a(1)], SHARED)], going: [ONE], staying: [FALLBACK] },
    [`delete .1 ${YIELDS}`, `create sorry.example.net ${YIELDS}`]],
  ["a new fallback in the place of a delete", { claims: [web([txt("x")])], going: [web([txt("x")])], puts: [put(FALLBACK)] }, [`delete "x" ${YIELDS}`, `create sorry.example.net ${YIELDS}`]],
  ["a fallback at an empty name", { puts: [put(FALLBACK), put(web([], PENDING))] }, ["create sorry.example.net"]],
  ["a fallback that stays as it is", { claims: [FALLBACK], staying: [FALLBACK], puts: [put(FALLBACK)] }, []],
  ["a pending record that repairs drift", { puts: [put(web([], PENDING))], uncertainties: ["repairs drift"], note: "repairs drift" },
    ["update (what is there now) (what is there now) [repairs drift]"]],
  ["an adoption that may be refused", { puts: [put(ONE, { kind: "doubtful" }, ADOPT)] }, ["update (what is there now) .1 [may be unchanged]"]],
  ["an adoption beside another claim", { claims: [TEXT], puts: [put(ONE, { kind: "differs" }, ADOPT)] }, ["update (what is there now) .1 [may be unchanged]"]],
  ["an adoption that is done", { claims: [ONE], puts: [put(web([a(2)]), { kind: "differs" }, ADOPT)] }, ["update .1 .2"]],
  ["an adoption of an empty name", { puts: [put(ONE, undefined, ADOPT)] }, ["create .1"]],
  ["a withdrawal that adopts from nobody", { puts: [put(web([]), undefined, { adopt: {} })] }, []],
])("%s", (_, deployment, expected) => expect(lines(deployment)).toEqual(expected));

const FOUND = { sets: [weighted("x", a(1)), alias("lb", "AAAA")], tokens: ["web"], inherits: true };

test.each([
  ["comes back as it was written", FOUND, FOUND],
  ["is left out if it is long", { ...FOUND, sets: [txt("x".repeat(1000))] }, undefined],
  ["is left out if the engine has blanked out a part", { ...FOUND, sets: [txt("[secret]")] }, undefined],
])("what a preview found %s", (_, written, read) => {
  const { tag } = untagged(tagged("Any words.", { kind: "differs", found: written }));
  expect(tag).toEqual({ kind: "differs", found: read });
});
