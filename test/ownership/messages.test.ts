// Each refusal and warning says what is there, and what to do about it.
import { expect, test } from "vitest";
import { planPut } from "../../provider/ownership/plan-put";
import { planRemove } from "../../provider/ownership/plan-remove";
import { adviceOf } from "../../provider/ownership/refusals";
import { describeWarning } from "../../provider/ownership/warnings";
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
  many,
  nameHolding,
  PENDING,
  role,
  SHARED,
  SORRY,
  theirs,
  ttl,
  txt,
  web,
  weighted,
  WWW,
} from "./names";

const marker = (text) => ({ foreign: [a(9)], markerSets: [asListed(txt(text))] });
const inOrder = (parts) => new RegExp(parts.map((part) => part.replace(/[^\w ]/g, "\\$&")).join("[^]*"));

// prettier-ignore
test.each([
  ["an unmarked record", { foreign: [a(9)] }, web([a(1)]), {}, "unmarked",
    ["www.example.com A already exists in zone example.com (Z1) with 192.0.2.9 (TTL 300), and nobody has marked it.", "To take it over, set `adopt: true`."]],
  ["two unmarked sets", { foreign: [a(9), aaaa(9)] }, web([cname("lb")]), {}, "unmarked", ["192.0.2.9 (TTL 300), as does AAAA 2001:db8::9"]],
  ["an unmarked set to share", { foreign: [a(9)] }, web([a(1)], SHARED), {}, "unmarked", ["To add to it, keeping its values, set"]],
  ["an unmarked alias, which cannot be shared", { foreign: [alias("lb")] }, web([a(1)], SHARED), {}, "unmarked", ["To take it over"]],
  ["an unmarked record that `adopt` rules out", { foreign: [a(9)] }, web([a(1)]), { adopt: { from: "green" } }, "unmarked", ["add `unmarked: true`"]],
  ["an unmarked record at a component's host", { foreign: [a(9)] }, web([a(1)]), { inComponent: true }, "unmarked", ['set `adopt: { hosts: ["www.example.com"] }`.']],
  ["another owner's record at a component's host", { claims: [theirs([a(9)])] }, web([a(1)]), { inComponent: true }, "other-owner", ['`adopt: { from: "green", hosts: ["www.example.com"] }`']],
  ["values that no claim lists", { claims: [web([a(1)], SHARED)], live: [a(1, 9)] }, web([a(1)]), {}, "unlisted-values", ["also holds 192.0.2.9", "`adopt: true` to remove those"]],
  ["another type", { foreign: [MAIL] }, web([cname("lb")]), {}, "other-type", ["MX already exists", "so the CNAME record cannot be added", "Remove the MX record first"]],
  ["another owner's record", { claims: [theirs([txt("x")], { token: "text" }), theirs([a(8)])], live: [txt("x"), a(9)] }, web([a(1)]), {}, "other-owner",
    ["A already exists", "192.0.2.9", 'its owner is "green"', "both must set `shared: true`", '`adopt: { from: "green" }`']],
  ["the very set that is at stake", { claims: [theirs([a(9), aaaa(9)])] }, web([aaaa(1)]), {}, "other-owner", ["AAAA already exists"]],
  ["another owner's fallback", { claims: [theirs([], SORRY)] }, web([a(1)]), {}, "other-owner", ["CNAME already exists", "sorry.example.net"]],
  ["a claim whose record is missing", { claims: [theirs([a(9)])], live: [] }, web([a(1)]), {}, "other-owner", ["www.example.com A is reserved by a marker in zone example.com"]],
  ["a set that others share", { claims: [theirs([a(9)], SHARED)] }, web([a(1)]), {}, "other-owner", ["To contribute to it, set `shared: true`."]],
  ["a CNAME that others share", { claims: [theirs([cname("lb")], SHARED)] }, web([a(1)]), {}, "other-owner", ["To contribute to it"]],
  ["a CNAME that its owner does not share", { claims: [theirs([cname("lb")])] }, web([a(1)], SHARED), {}, "other-owner", ["both must set"]],
  ["shares that cannot be one set", { claims: [theirs([cname("lb")], SHARED)] }, web([cname("other")], SHARED), {}, "other-owner", ["need the same routing", "`routing.weight`"]],
  ["another stack's failover role", { claims: [theirs([role("y", "PRIMARY", a(9))])] }, web([role("x", "PRIMARY", a(1))]), {}, "other-owner",
    ["first deploy the stack that becomes PRIMARY", '`adopt: { from: "green" }`', "remove `adopt`"]],
  ["another stack's failover set", { claims: [theirs([role("x", "PRIMARY", a(9))])] }, web([role("x", "PRIMARY", a(1))]), {}, "other-owner", ["both must set"]],
  ["a failover set in a simple record's way", { claims: [theirs([role("y", "PRIMARY", a(9))])] }, web([a(1)]), {}, "other-owner", ["both must set"]],
  ["a simple record in a failover set's way", { claims: [theirs([a(9)])] }, web([role("x", "PRIMARY", a(1))]), {}, "other-owner", ["both must set"]],
  ["another tool's record", { foreign: [a(9)], elsewhere: { "a-www": [txt(heritage("prod"))] } }, web([a(1)]), {}, "other-tool",
    ['external-dns holds it for the owner "prod"', "a-www.example.com", "stop external-dns", '`adopt: { from: "prod" }`']],
  ["a record that may be external-dns's", { foreign: [a(9)], strays: [{ name: "p-www.example.com", owner: "prod" }] }, web([a(1)]), { adopt: true }, "perhaps-other-tool",
    ['may hold it for the owner "prod"', "p-www.example.com", "a prefix", "`adopt.externalDns`"]],
  ["a traffic policy's record", { foreign: [{ ...a(9), trafficPolicy: true }] }, web([a(1)]), {}, "traffic-policy", ["a traffic policy manages it", "Delete that policy record"]],
  ["a damaged marker", marker("pulumi-owner/1 1/1 {"), web([a(1)]), {}, "unreadable-marker", ["_pulumi-owner.www.example.com", "cannot be read: its text is garbled", "Restore it"]],
  ["a marker with a part missing", marker("pulumi-owner/1 1/2 {"), web([a(1)]), {}, "unreadable-marker", ["a value is missing"]],
  ["a marker with no claims in it", marker("pulumi-owner/1 1/1 {}"), web([a(1)]), {}, "unreadable-marker", ["its contents are not valid"]],
  ["a CNAME in a marker's place", { markerSets: [asListed(cname("lb"))] }, web([a(1)]), {}, "unreadable-marker", ["not one plain TXT set"]],
  ["a newer marker", marker("pulumi-owner/10 1/1 x"), web([a(1)]), {}, "unreadable-marker", ["a format that this version does not know", "Upgrade"]],
  ["one value too many", { foreign: [many(400)] }, web([a(1)], SHARED), { adopt: true }, "too-large", ["400 values in a set", "7,000 characters", "Shorten the values", "100 sets"]],
])("a refusal explains %s", (_, name, wanted, more, kind, parts) => {
  const plan = planPut(nameHolding(name), asking(wanted, more), "2");
  expect(plan).toMatchObject({ cause: { kind }, message: expect.stringMatching(inOrder(parts)) });
  // A report sets out to change nothing, so it leaves that sentence out.
  expect(plan.message).toContain("\nNothing was changed. ");
  expect(adviceOf(plan)).not.toContain("Nothing was changed");
});

const put = (name, wanted, more?) => () => planPut(nameHolding(name), asking(wanted, more), "2");
const remove = (name, more?) => () => planRemove(nameHolding(name), asking(web([]), more), "2");
const OTHER = { fallback: { cname: "all.example.net", ttl: 300 } };

// prettier-ignore
test.each([
  ["a fallback with no room", put({ foreign: [MAIL, txt("x")] }, web([], SORRY)), ["has no CNAME to sorry.example.net", "MX and TXT record", "Remove that"]],
  ["fallbacks that differ", put({ claims: [theirs([], SORRY, SHARED)] }, web([], OTHER, SHARED)),
    ["is a CNAME to all.example.net", "fall back to all.example.net and sorry.example.net", "the same `whenEmpty.cname`"]],
  ["a TTL that a foreign set decides", put({ foreign: [ttl(60, weighted("y", a(9)))] }, web([weighted("x", a(1))])), ["A has TTL 60, not 300", "Set `ttl: 60`"]],
  ["a value that was there before", put({ claims: [theirs([a(2)], SHARED)], live: [a(1, 2)] }, web([a(1)], SHARED)), ["A already had a value", "destroy leaves that value", "`adopt: true`"]],
  ["a routing that does not fit", put({ claims: [web([weighted("x", cname("lb"))])] }, web([], PENDING), { routing: { setIdentifier: "x", multivalue: true } }),
    ['old routing of its set "x"', "`pulumi up --refresh`"]],
  ["a claim that is another stack's", remove({ claims: [web([a(1)])] }, { copied: true }), ["stays in the zone", 'owner "blue"', "`kube-route53 release`"]],
  ["sets that go back to an earlier claim", remove({ claims: [claim("blue/other", [a(2), aaaa(2)]), web([cname("lb")])] }), ["A, AAAA goes back", "`retainOnDelete`"]],
])("a warning explains %s", (_, plan, parts) => {
  const warnings = plan().warnings.map((warning) => describeWarning(WWW, warning));
  expect(warnings).toEqual([expect.stringMatching(inOrder([WWW, ...parts]))]);
});

// prettier-ignore
test.each([
  ["a fallback beside another contributor's addresses and text", { claims: [theirs([a(2)], SHARED)], foreign: [txt("x")] }, web([], SORRY, SHARED)],
  ["fallbacks that differ while a contributor's CNAME answers", { claims: [theirs([], OTHER, SHARED), claim("red/third", [cname("lb")], SHARED)] }, web([], SORRY, SHARED)],
  ["a lower TTL in a shared set", { claims: [theirs([ttl(60, a(2))], SHARED)] }, web([a(1)], SHARED)],
])("there is no warning about %s", (_, name, wanted) => {
  expect(put(name, wanted)().warnings).toEqual([]);
});
