// What an audit and an import make of one name.
import { expect, test } from "vitest";
import { findingsAt, hazardsAt, heldSets, isHazard } from "../../provider/inspect/audit";
import { contentOf } from "../../provider/inspect/hazards";
import { importAt } from "../../provider/inspect/import";
import { asListed } from "../../provider/inspect/offline";
import {
  a,
  aaaa,
  alias,
  claim,
  cname,
  heritage,
  nameHolding,
  set,
  SHARED,
  SORRY,
  theirs,
  txt,
  web,
  WWW,
  ZONE,
} from "../ownership/names";

const OLD = heritage("old");
const GARDENER = txt("owner=old", "prefix=comment-");

// prettier-ignore
test.each([
  ["a missing set", { claims: [web([a(1), aaaa(1)])], live: [a(1)] }, "drift", ["blue"],
    /^www.example.com AAAA is missing, but "blue" wrote 2001:db8::1 \(TTL 300\). To restore that, run `pulumi up --refresh`/],
  ["a value missing from a shared set", { claims: [web([a(1)], SHARED), theirs([a(2)], SHARED)], live: [a(1)] }, "drift", ["blue", "green"], /but "blue", "green" wrote/],
  ["a marker alone", { claims: [web([a(1)])], live: [] }, "lone-marker", ["blue"], /^The marker _pulumi-owner.www.example.com of "blue" stands without a record.*`kube-route53 release`/],
  ["a marker that cannot be read", { markerSets: [asListed(txt("x"))] }, "unreadable-marker", [], /cannot be read: [^\n]*Restore it/],
  ["an orphaned claim", { claims: [claim("gone/old", [a(1), aaaa(1)])] }, "orphaned-claim", ["gone"], /^www.example.com A, AAAA is owned by "gone", but that stack has no resource.*--state/],
  ["an orphaned fallback", { claims: [claim("gone/old", [], SORRY)] }, "orphaned-claim", ["gone"], /^www.example.com A is owned/],
])("an audit finds %s", (_, name, kind, owners, message) => {
  const findings = findingsAt(nameHolding(name), ({ owner }) => owner === "gone");
  expect(findings).toEqual([{ kind, name: WWW, owners, message: expect.stringMatching(message) }]);
  expect(findings.some(isHazard)).toBe(false);
});

test.each([
  ["an empty name", {}],
  ["a claim that only holds a place", { claims: [web([a()], SHARED)], live: [a(9)] }],
  ["plain text that is cut into strings", { claims: [web([txt("ab")])], live: [txt('"a" "b"')] }],
])("an audit finds nothing at %s", (_, name) => expect(findingsAt(nameHolding(name), () => false)).toEqual([]));

test.each([
  ["a pending claim with a set", { claims: [web([a(1)], { pending: true })] }, ["kept"]],
  ["a pending claim with none", { claims: [web([], { pending: true }), theirs([txt("x")])] }, []],
  ["a pending claim that is displaced", { claims: [web([a(1)], { pending: true }), claim("blue/new", [a(2)])] }, []],
  ["a claim that publishes", { claims: [web([a(1)])] }, []],
])("of %s, an audit lists %j", (_, name, kinds) => {
  const findings = hazardsAt(contentOf(ZONE, new Map()), nameHolding(name));
  expect(findings.map(({ kind }) => kind)).toEqual(kinds);
  for (const finding of findings) {
    expect(finding.message).toMatch(/^www.example.com is only being kept by "blue".*A 192.0.2.1 /);
    expect(isHazard(finding)).toBe(true);
  }
});

const inZone = (type, label, hostedZoneId = ZONE.id) => ({
  type,
  alias: { ...alias("").alias, dnsName: `${label}.example.com`, hostedZoneId },
});

// prettier-ignore
test.each([
  ["an alias to a name with other types", inZone("AAAA", "lb"), [/^www.example.com AAAA is an alias to lb.example.com, which has no AAAA record. Publish/]],
  ["an alias to a name with its type", inZone("A", "lb"), []],
  ["an alias to a CNAME", inZone("A", "other"), []],
  ["an alias into another zone", inZone("A", "gone", "Z2"), []],
  ["a CNAME to nothing", set("CNAME", "gone.example.com"), [/CNAME points to gone.example.com, which has no record/]],
  ["text that reads like a name", txt("gone.example.com"), []],
  ["two SPF policies, one of them empty", txt("v=spf1", '"v=spf1 " "-all"'), [/TXT has 2 SPF policies/]],
  ["the same in the old type", set("SPF", "v=spf1", "v=spf1 -all"), []],
])("the hazards of %s", (_, one, messages) => {
  const view = nameHolding({ claims: [web([one])], elsewhere: { lb: [a(1), txt("x")], other: [cname("lb")] } });
  const findings = hazardsAt(contentOf(ZONE, view.elsewhere), view);
  expect(findings).toMatchObject(messages.map((message) => ({ owners: ["blue"], message: expect.stringMatching(message) })));
  expect(findings.every(isHazard)).toBe(true);
});

// prettier-ignore
test.each([
  ["a traffic policy", { foreign: [{ ...a(1), trafficPolicy: true }] }, [["traffic policy undefined"]]],
  ["each owner of a shared set once", { claims: [web([a(1)], SHARED), theirs([a(2)], SHARED), claim("blue/more", [a(3)], SHARED)] },
    [["pulumi-kube-route53 blue", "pulumi-kube-route53 green"]]],
  ["a claim and a tool that both mark it", { claims: [web([a(1)])], elsewhere: { "a-www": [txt(OLD)] } }, [["pulumi-kube-route53 blue", "external-dns old"]]],
  ["nobody, for what a marker does not speak for", { foreign: [a(1), aaaa(1)], elsewhere: { "a-www": [txt(OLD)] } }, [["external-dns old"], []]],
  ["Gardener, for the marker of a wildcard", { name: "*.comment-apps.example.com", foreign: [GARDENER] }, [["Gardener old"]]],
  ["Gardener, under a prefix of its own", { name: "dns-www.example.com", foreign: [txt("owner=old", "prefix=dns-")] }, [["Gardener old"]]],
  ["Gardener, with no prefix stated", { name: "comment-www.example.com", foreign: [txt("owner=old")] }, [["Gardener old"]]],
  ["nobody, for the same text at another name", { foreign: [GARDENER] }, [[]]],
])("a set is held by %s", (_, name, holders) => {
  expect(heldSets(nameHolding(name)).map(({ owners }) => owners.map(({ tool, owner }) => `${tool} ${owner}`))).toEqual(holders);
});

const NAMING = { txtPrefix: "p-" };
const skipped = (reason) => ({ skipped: expect.stringMatching(reason) });
const taken = (args) => ({ args: expect.objectContaining(args) });

// prettier-ignore
test.each([
  ["the zone's own sets, but not its other ones", { name: ZONE.name, foreign: [set("NS", "ns.example.net"), set("SOA", "x"), a(1)] }, {},
    [skipped(/belongs to the zone/), skipped(/belongs to the zone/), taken({ adopt: true })]],
  ["a delegation", { foreign: [set("NS", "ns.example.net")] }, {}, [taken({ type: "NS" })]],
  ["an alias", { foreign: [alias("lb")] }, {}, [taken({ alias: alias("lb").alias })]],
  ["an unmarked set, with no owner to name", { foreign: [a(1)] }, { from: "old" }, [taken({ adopt: true })]],
  ["an unmarked set, with the naming that was stated", { foreign: [a(1)] }, { naming: NAMING }, [taken({ adopt: { unmarked: true, externalDns: NAMING } })]],
  ["a set under a prefixed marker", { foreign: [a(1)], elsewhere: { "p-a-www": [txt(OLD)] } }, { from: "old", naming: NAMING }, [taken({ adopt: { from: "old", unmarked: true, externalDns: NAMING } })]],
  ["the user's text beside a marker that goes", { foreign: [a(1), txt(OLD, "mine")] }, { from: "old" },
    [taken({ adopt: { from: "old", unmarked: true } }), { args: expect.not.objectContaining({ shared: true }) }]],
  ["a marker alone", { foreign: [txt(OLD)] }, {}, [skipped(/It is a marker of external-dns/)]],
  ["text that another owner's marker holds", { foreign: [txt(OLD, "mine")], elsewhere: { "txt-www": [txt(heritage("else"))] } }, {}, [skipped(/owner is "else"/)]],
  ["text that a stack of the marker's owner's name holds", { claims: [claim("old/text", [txt("mine")], SHARED)], live: [txt(OLD, "mine")] }, {}, [skipped(/\(pulumi-kube-route53\)/)]],
  ["another stack's whole record", { claims: [theirs([a(1)])] }, { from: "green" }, [{ args: expect.not.objectContaining({ shared: true }) }]],
  ["a stack's share of each family", { claims: [theirs([a(1), aaaa(1)], SHARED), web([a(2)], SHARED)] }, { from: "green" },
    [taken({ values: a(1).values, shared: true }), taken({ values: aaaa(1).values, shared: true })]],
  ["a stack's share of an alias", { claims: [theirs([alias("lb")], SHARED)] }, { from: "green" }, [taken({ alias: alias("lb").alias, shared: true })]],
  ["a traffic policy's set", { foreign: [{ ...a(1), trafficPolicy: true }] }, {}, [skipped(/a traffic policy manages it. Delete/)]],
  ["a share that would restore another's missing value", { claims: [theirs([a(1)], SHARED), web([a(2)], SHARED)], live: [a(1), txt("x")] }, { from: "green" },
    [skipped(/would change a record/), taken({ type: "TXT" })]],
])("an import of %s", (_, name, adoption, results) => expect(importAt(nameHolding(name), adoption)).toMatchObject(results));
