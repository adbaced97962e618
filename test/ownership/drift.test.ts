// What a refresh finds at a name, and what it says of it.
import { expect, test } from "vitest";
import { inspect, writtenBy } from "../../provider/ownership/drift";
import { fingerprintsOf } from "../../provider/ownership/lost-claim";
import { asListed } from "../../provider/inspect/offline";
import {
  a,
  aaaa,
  alias,
  asking,
  claim,
  cname,
  described,
  nameHolding,
  PENDING,
  SHARED,
  SORRY,
  txt,
  weighted,
} from "./names";

const ours = claim("blue/web", [a(1)]);
const share = claim("blue/web", [a(1, 2)], SHARED);
const theirShare = claim("green/other", [a(9)], SHARED);
const waiting = claim("blue/web", [], PENDING);
const UNREADABLE = { markerSets: [asListed(txt("not a marker"))], live: [a(7)] };

// prettier-ignore
test.each([
  ["another value, and not a neighbour of another type", { claims: [ours], live: [a(7), txt("x")] }, asking(ours),
    "www.example.com holds A 192.0.2.7 (TTL 300).", [a(7)]],
  ["a foreign set in its place", { claims: [ours], live: [cname("lb")] }, asking(ours), "holds CNAME lb.example.net (TTL 300).", [cname("lb")]],
  ["an alias in its place", { claims: [ours], live: [alias("lb")] }, asking(ours), "holds A alias lb.example.net", [alias("lb")]],
  ["that nothing is left", { claims: [ours], live: [] }, asking(ours), "holds nothing.", []],
  ["what a pending record retains", { claims: [ours], live: [a(7)] }, asking(waiting), "holds A 192.0.2.7", [a(7)]],
  ["what another resource has left for a pending record", { claims: [waiting, { ...ours, ...PENDING, token: "other-for-web" }] },
    asking(waiting), "holds other arguments", [a(1)]],
  ["only a contributor's own values", { claims: [share, theirShare], live: [a(1, 9)] }, asking(share),
    "holds A 192.0.2.1 (TTL 300) of this resource's.", [a(1)]],
  ["that none of a contributor's values is left", { claims: [share, theirShare], live: [a(9)] }, asking(share),
    "holds nothing of this resource's.", [a()]],
  ["the values that a pending contributor retains", { claims: [share, theirShare], live: [a(2, 9)] },
    asking({ ...waiting, ...SHARED }), "holds A 192.0.2.2 (TTL 300) of", [a(2)]],
  ["an alias in the place of a shared set", { claims: [share], live: [alias("lb")] }, asking(share), "holds A alias", [alias("lb")]],
  ["a marker that is gone", { live: [a(1)] }, asking(ours, { written: fingerprintsOf(ours) }),
    "The marker of www.example.com no longer names this resource.", [a(1)]],
  ["an equal record that it has not written", { live: [a(1)] }, asking(ours), "no longer names this resource", [a(1)]],
  ["a marker with other arguments", { claims: [{ ...ours, ...SHARED }] }, asking(ours),
    "The marker of www.example.com holds other arguments.", [a(1)]],
  ["a marker that cannot be read", UNREADABLE, asking(ours), "cannot be read", [a(7)]],
  ["a claim of the resource that it replaced", { claims: [{ ...ours, token: "former" }, claim("green/text", [txt("x")])] },
    asking(waiting), "no longer names this resource", []],
])("drift names %s", (_, name, request, description, live) => {
  const finding = inspect(nameHolding(name), request, false);
  expect(finding).toMatchObject({ kind: "drift", description: expect.stringContaining(description) });
  expect(described(finding.live)).toEqual(described(live));
});

// prettier-ignore
test.each([
  ["as it was written", { claims: [ours], foreign: [aaaa(1)] }, ours, "same"],
  ["pending beside another resource's record", { claims: [claim("blue/other", [a(2)])] }, waiting, "same"],
  ["a fallback that is published", { claims: [claim("blue/web", [], SORRY)] }, claim("blue/web", [], SORRY), "same"],
  ["deleted with its marker", { foreign: [txt("x")] }, ours, "gone"],
  ["taken by another owner", { claims: [claim("green/other", [a(1)])] }, ours, "gone"],
  ["deleted from a weighted group", { claims: [claim("green/other", [weighted("y", a(2))])] }, claim("blue/web", [weighted("x", a(1))]), "gone"],
])("a record that is %s has no drift to report", (_, name, own, kind) => {
  expect(inspect(nameHolding(name), asking(own), false)).toEqual({ kind });
});

test("a refresh learns what the resource's claim has inherited, and nothing of other claims", () => {
  const view = nameHolding({ claims: [theirShare, share] });
  expect(writtenBy(view, "web")).toEqual(fingerprintsOf(share));
  expect([writtenBy(view, "absent"), writtenBy(nameHolding(UNREADABLE), "web")]).toEqual([undefined, undefined]);
});
