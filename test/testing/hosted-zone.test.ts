import { describe, expect, test } from "vitest";
import { HostedZone } from "../../provider/testing/hosted-zone";
import { address, alias, create, remove, set, times, upsert } from "./changes";

const WWW = "www.example.com.";
const APEX = "example.com.";
const COLLECTION = "00000000-0000-0000-0000-000000000001";
const a = (values = "192.0.2.1", extra = {}) => set(WWW, "A", values, extra);
const routed = (SetIdentifier, routing) => a("192.0.2.1", { SetIdentifier, ...routing });
const cname = set(WWW, "CNAME", "example.net.");
const toWww = alias("app.example.com.", WWW, "Z1");
const [blue, green] = [routed("blue", { Weight: 0 }), routed("green", { Weight: 255 })];
const cidr = (LocationName, CollectionId = COLLECTION) => ({ CidrRoutingConfig: { CollectionId, LocationName } });
const cloudFront = alias(WWW, "d1.cloudfront.net.", "Z2FDTNDATAQYW2");

function zoneWith(sets, options = {}) {
  const zone = new HostedZone({ id: "Z1", name: "Example.com", ...options });
  for (const each of sets) zone.apply([create(each)]);
  return zone;
}

const added = (zone) => zone.recordSets().filter(({ Name, Type }) => Name !== APEX || !["NS", "SOA"].includes(Type));

function expectRefusal(zone, changes, name, message) {
  const before = zone.recordSets();
  expect(() => zone.apply(changes)).toThrow(
    expect.objectContaining({ name, message: expect.stringContaining(message) }),
  );
  expect(zone.recordSets()).toEqual(before);
}

describe("a valid batch", () => {
  // prettier-ignore
  test.each([
    ["swaps a set", [a()], [remove(a()), create(a("192.0.2.2"))], [a("192.0.2.2")]],
    ["turns A into CNAME", [a()], [remove(a()), create(cname)], [cname]],
    ["turns simple into weighted", [a()], [remove(a()), create(green), create(blue)], [blue, green]],
    ["upserts a missing set", [], [upsert(a())], [a()]],
    ["upserts over a set", [a()], [upsert(a("192.0.2.2", { TTL: 0 }))], [a("192.0.2.2", { TTL: 0 })]],
    ["deletes one set of a group", [blue, green], [remove(blue)], [green]],
    ["changes a weighted group's TTL at once", [blue, green], [upsert({ ...blue, TTL: 5 }), upsert({ ...green, TTL: 5 })], [{ ...blue, TTL: 5 }, { ...green, TTL: 5 }]],
    ["creates an alias after its target", [], [create(a()), create(toWww)], [toWww, a()]],
    ["deletes an alias's target", [a(), toWww], [remove(a())], [toWww]],
    ["stores names in lower case, escaped", [], [create(set("*.A@b.EXAMPLE.com", "A", "192.0.2.1"))], [set("\\052.a\\100b.example.com.", "A", "192.0.2.1")]],
    ["stores an alias's target likewise", [], [create(alias(WWW, "LB.example.net", "Z2"))], [alias(WWW, "lb.example.net.", "Z2")]],
    ["deletes by another spelling", [set("*.example.com", "AAAA", "2001:db8::1")], [remove(set("\\052.Example.com.", "AAAA", "2001:DB8:0::1"))], []],
    ["keeps the old text when only spelling changes", [cname], [remove(cname), create(set(WWW, "CNAME", "example.net"))], [cname]],
    ["holds 1,000 values", [], times(4, (n) => create(set(`${n}.${APEX}`, "A", times(250, address)))), times(4, (n) => set(`${n}.${APEX}`, "A", times(250, address)))],
  ])("%s", (_, before, changes, after) => {
    const zone = zoneWith(before);
    zone.apply(changes);
    expect(added(zone)).toEqual(after);
    expect(zone.recordSetCount).toBe(after.length + 2);
  });
});

describe("InvalidChangeBatch changes nothing", () => {
  const [ns, soa] = zoneWith([]).recordSets();
  const longText = (n) => set(`${n}.${APEX}`, "TXT", times(15, () => `"${"x".repeat(255)}"`).join(" "));
  const latency = { Region: "eu-west-1" };
  const europe = { GeoLocation: { ContinentCode: "EU" } };
  const near = { GeoProximityLocation: { AWSRegion: "eu-west-1" } };
  // prettier-ignore
  test.each([
    [[a()], [create(set(`ok.${APEX}`, "A", "192.0.2.9")), create(a())], "[Tried to create resource record set [name='www.example.com.', type='A'] but it already exists]"],
    [[blue], [create(blue)], "type='A', set-identifier='blue'] but it already exists"],
    [[], [remove(a())], "but it was not found"],
    [[blue], [remove(green)], "set-identifier='green'] but it was not found"],
    [[a()], [remove(a("192.0.2.1", { TTL: 60 }))], "do not match the current values"],
    [[a(["192.0.2.1", "192.0.2.2"])], [remove(a())], "do not match the current values"],
    [[set(WWW, "TXT", '"a b"')], [remove(set(WWW, "TXT", '"a" "b"'))], "do not match the current values"],
    [[set(WWW, "TXT", '"a"')], [remove(set(WWW, "TXT", '"A"'))], "do not match the current values"],
    [[alias(WWW, "lb.test", "Z2")], [remove(alias(WWW, "dualstack.lb.test", "Z2"))], "do not match the current values"],
    [[a()], [remove(a("nonsense"))], "but the rdata provided is invalid"],
    [[a()], [remove(a()), remove(a())], "invalid set of changes for a resource record set 'A www.example.com.'"],
    [[], [create(a()), remove(a())], "invalid set of changes"],
    [[], [upsert(a()), upsert(a())], "invalid set of changes"],
    [[a()], [remove(a()), upsert(a())], "invalid set of changes"],
    [[a()], [create(cname), remove(a())], "conflicts with other records with the same DNS name in zone example.com."],
    [[cname], [create(a()), remove(cname)], "because a conflicting RRSet of type CNAME"],
    [[], [create({ ...cname, Name: APEX })], "is not permitted at apex"],
    [[], [create(set(WWW, "CNAME", ["a.test", "b.test"]))], "exactly one value"],
    [[], [create({ ...a(), Name: "notexample.com" })], "notexample.com. is not permitted in zone example.com."],
    [[], [create(set(`*.${APEX}`, "NS", "ns.test"))], "as a wildcard"],
    [[], [create({ ...soa, Name: WWW })], "below the apex"],
    [[], [remove(soa)], "exactly one SOA record"],
    [[], [remove(ns)], "at least one NS record"],
    [[], [create({ ...a(), Name: `a..${APEX}` })], "DomainLabelEmpty"],
    [[], [create({ ...a(), Name: "" })], "DomainNameEmpty"],
    [[], [create({ ...a(), Name: `${"a".repeat(64)}.${APEX}` })], "DomainLabelTooLong"],
    [[], [create({ ...a(), Name: `${"a.".repeat(122)}${APEX}` })], "DomainNameTooLong"],
    [[], [create({ ...a(), Name: `bücher.${APEX}` })], "UnsupportedCharacter"],
    [[], [create(set(WWW, "AAAA", ["::1", "0::1"]))], "Duplicate Resource Record: '0::1'"],
    [[], [create(a(times(401, address)))], "more than 400 records"],
    [[], times(501, (n) => upsert(alias(`${n}.${APEX}`, "lb.test", "Z2"))), "[Number of records limit of 1000 exceeded.]"],
    [[], times(5, (n) => upsert(longText(n))), "[RDATA character limit of 32000 exceeded.]"],
    [[blue], [create(a())], "other RRSets exist with the same name and type"],
    [[a()], [create(blue)], "a non-weighted set exists"],
    [[blue], [create(routed("eu", latency))], "a non-latency set exists"],
    [[blue, green], [upsert({ ...blue, TTL: 5 })], "weighted sets must contain the same TTL"],
    [[routed("1", latency)], [create(routed("2", latency))], "a latency RRSet with the same name, type and region already exists"],
    [[routed("1", europe)], [create(routed("2", europe))], "name, type and location already exists"],
    [[routed("1", cidr("*"))], [create(routed("2", cidr("*")))], "name, type and location already exists"],
    [[routed("1", cidr("a"))], [create(routed("2", cidr("b", COLLECTION.replace("1", "2"))))], "the same collection"],
    [[routed("1", { Failover: "SECONDARY" })], [create(routed("2", { Failover: "SECONDARY" }))], "failover type already exists"],
    [[], [create(routed("1", { Failover: "PRIMARY" }))], "must have an associated health check"],
    [[], times(101, (n) => create(routed(`${n}`, { Weight: 1 }))), "limit of 100 weighted sets"],
    [[], times(31, (n) => create(routed(`${n}`, near))), "limit of 30 geoproximity sets"],
    [[], [create({ ...cname, SetIdentifier: "1", MultiValueAnswer: true })], "does not support type CNAME"],
    [[], [create(set(WWW, "NS", "ns.test", { SetIdentifier: "1", Weight: 1 }))], "does not support type NS"],
    [[], [create(alias(WWW, "lb.test", "Z2", { SetIdentifier: "1", MultiValueAnswer: true }))], "does not support aliases"],
    [[], [create(toWww), create(a())], "[Tried to create an alias that targets www.example.com., type A in zone Z1, but that target was not found]"],
    [[a()], [create(toWww), upsert(a())], "that target was not found"],
    [[a()], [create({ ...toWww, Type: "AAAA" })], "that target was not found"],
    [[], [create(alias(WWW, "lb.test", "Z1"))], "does not lie within the target zone, Tried to create"],
    [[a(), toWww], [upsert(alias(WWW, toWww.Name, "Z1"))], "would make a loop"],
    [[], [create({ ...cloudFront, AliasTarget: { ...cloudFront.AliasTarget, EvaluateTargetHealth: true } })], "cannot be evaluated"],
  ].map(([before, changes, message]) => [message, before, changes]))("%s", (message, before, changes) => {
    expectRefusal(zoneWith(before), changes, "InvalidChangeBatch", message);
  });

  test.each([routed("1", cidr("*")), cloudFront])("a private zone refuses what only public ones hold", (refused) => {
    expectRefusal(zoneWith([], { private: true }), [create(refused)], "InvalidChangeBatch", "private hosted zone");
  });

  test("a full zone takes a swap but no new set", () => {
    const zone = zoneWith([a()], { recordSetLimit: 3 });
    zone.apply([remove(a()), create(cname)]);
    const another = create({ ...a(), Name: APEX });
    expectRefusal(zone, [another], "InvalidChangeBatch", "[Exceeded limit MAX_RRSETS_BY_ZONE for zone: Z1]");
  });
});

// prettier-ignore
test.each([
  ["found none in Change with [Action=CREATE, Name=www.example.com., Type=A, SetIdentifier=null]", a("192.0.2.1", { TTL: undefined })],
  ["found more than one", { ...toWww, TTL: 60 }],
  ["'ResourceRecords' is not complete", { ...toWww, ResourceRecords: [] }],
  ["'EvaluateTargetHealth'", { ...toWww, AliasTarget: { HostedZoneId: "Z1", DNSName: WWW } }],
  ["'Type'", { ...a(), Type: "a" }],
  ["'TTL'", a("192.0.2.1", { TTL: -1 })],
  ["'TTL'", a("192.0.2.1", { TTL: 1.5 })],
  ["'Value'", set(WWW, "TXT", '"a"'.repeat(1334))],
  ["Missing field 'SetIdentifier'", a("192.0.2.1", { Weight: 1 })],
  ["found none", routed("1", {})],
  ["found more than one", routed("1", { Weight: 1, Region: "eu-west-1" })],
  ["'SetIdentifier'", routed("x".repeat(129), { Weight: 1 })],
  ["'Weight'", routed("1", { Weight: 256 })],
  ["'Region'", routed("1", { Region: "europe" })],
  ["'Failover'", routed("1", { Failover: "primary" })],
  ["found more than one", routed("1", { GeoLocation: { ContinentCode: "EU", CountryCode: "DE" } })],
  ["'CountryCode'", routed("1", { GeoLocation: { CountryCode: "DE", SubdivisionCode: "BY" } })],
  ["'Bias'", routed("1", { GeoProximityLocation: { AWSRegion: "eu-west-1", Bias: 100 } })],
  ["'Latitude'", routed("1", { GeoProximityLocation: { Coordinates: { Latitude: "1.234", Longitude: "0" } } })],
  ["'CollectionId'", routed("1", cidr("*", "nonsense"))],
  ["'LocationName'", routed("1", cidr("x".repeat(17)))],
])("InvalidInput: %s", (message, refused) => {
  expectRefusal(zoneWith([]), [create(refused)], "InvalidInput", message);
});

test.each([
  ["A", "192.0.2.1", "192.0.2.01"],
  ["AAAA", "2001:DB8:0::1", "192.0.2.1"],
  ["CAA", '0 issue "ca.test; id=1"', "0 issue ca.test"],
  ["CNAME", "Example.NET", "a..test"],
  ["DS", "12345 13 2 ABCDEF", "12345 13 2 XYZ"],
  ["HTTPS", '1 . alpn="h2,h3" port=443', "alpn=h2"],
  ["MX", "0 .", "mail.test"],
  ["NAPTR", '100 50 "u" "E2U+sip" "!^(.*)$!sip:\\\\1@x.test!" .', '100 50 "u" .'],
  ["NS", "ns.test", "ns1.test ns2.test"],
  ["PTR", "host.test.", ""],
  ["SOA", "ns.test. admin.test. 1 2 3 4 5", "ns.test. admin.test. 1"],
  ["SPF", '"v=spf1 -all"', "v=spf1 -all"],
  ["SRV", "1 10 5269 xmpp.test.", "1 10 65536 xmpp.test."],
  ["SSHFP", "1 1 09f6a0", "1 1 09f"],
  ["SVCB", "0 svc.test.", "1 svc.test. =x"],
  ["TLSA", "3 1 1 d2abde", "3 1 1"],
  ["TXT", `"${"\\351".repeat(255)}""a\\"b" ""`, `"${"x".repeat(256)}"`],
  ["TXT", '"caf\\303\\251"', '"café"'],
  ["TXT", '"a=" "b"', '"a" "b'],
])("%s keeps a good value as written and refuses a bad one", (type, good, bad) => {
  const name = type === "SOA" ? APEX : WWW;
  const zone = zoneWith([]);
  zone.apply([upsert(set(name, type, good))]);
  expect(zone.recordSets()).toContainEqual(set(name, type, good));
  expectRefusal(zone, [upsert(set(name, type, bad))], "InvalidChangeBatch", "Invalid Resource Record");
});

describe("a listing", () => {
  const ESCAPED = ["0", "\\052", "_a", "a-b", "a", "\\052.a", "_o.a", "x.a", "a0", "a_b", "aa", "b"];
  const LITERAL = ["\\052", "0", ...ESCAPED.slice(2)];
  const host = (label) => set(`${label}.${APEX}`, "A", "192.0.2.1");
  const labels = (zone) => added(zone).map(({ Name }) => Name.replace(`.${APEX}`, ""));

  test("follows the reversed labels, with a wildcard in either place", () => {
    const zone = zoneWith(ESCAPED.toReversed().map(host));
    expect(labels(zone)).toEqual(ESCAPED);
    zone.configure({ wildcardOrder: "literal" });
    expect(labels(zone)).toEqual(LITERAL);
    zone.apply([remove(host("*")), remove(host("a"))]);
    expect(labels(zone)).toEqual(LITERAL.filter((label) => label !== "\\052" && label !== "a"));
  });

  const text = set(WWW, "TXT", '"x"');
  const zone = zoneWith([text, green, blue, host("a"), host("z")]);

  test.each([
    [{ name: "m.example.com" }, blue],
    [{ name: "m.example.com", type: "TXT" }, blue],
    [{ name: "WWW.example.com", type: "MX" }, text],
    [{ name: WWW, type: "A", identifier: "c" }, green],
    [{ name: "zz.example.com" }, undefined],
  ])("starts at or after %j", (query, first) => {
    expect(zone.list(query).sets[0]).toEqual(first);
  });

  test.each([1, 2, 3, 7])("gives every set once in pages of %i", (maxItems) => {
    let page = zone.list({ maxItems });
    const sets = [...page.sets];
    while (page.next) {
      expect(page.sets).toHaveLength(maxItems);
      page = zone.list({ ...page.next, maxItems });
      sets.push(...page.sets);
    }
    expect(sets).toEqual(zone.recordSets());
  });

  test.each([{ type: "A" }, { name: WWW, identifier: "blue" }, { name: "a..com" }, { maxItems: 0 }])(
    "refuses %j",
    (query) => {
      expect(() => zone.list(query)).toThrow(expect.objectContaining({ name: "InvalidInput" }));
    },
  );

  test("shares no object with its callers", () => {
    const written = a();
    const own = zoneWith([written]);
    written.ResourceRecords.pop();
    own.list({ name: WWW }).sets[0].ResourceRecords.pop();
    added(own)[0].ResourceRecords.pop();
    expect(added(own)).toEqual([a()]);
  });
});
