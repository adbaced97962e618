import { expect, test } from "vitest";
import { aliasZoneOf, isUnlistedAwsHost } from "../../provider/dns/aws-hosts";
import { declaredSets } from "../../provider/dns/declared-sets";
import { describeFaults, parseDeclaration } from "../../provider/dns/parse-declaration";
import { describeSets } from "../../provider/dns/record-set";
import { UNKNOWN } from "../../provider/dns/unknown";

const name = "www.example.com";
const targets = ["192.0.2.1"];
const LB = "lb-1.us-east-1.elb.amazonaws.com";
const BEANSTALK = "shop.eu-west-1.elasticbeanstalk.com";
const API = "d-1.execute-api.eu-central-2.amazonaws.com";
const S3 = "s3-website-us-east-1.amazonaws.com";
const zone = { id: "Z1", name: "example.com", private: false };
const routed = (routing) => ({ targets, routing: { setIdentifier: "a", ...routing } });

test("arguments at their defaults are dropped, and the rest are canonical", () => {
  const defaults = {
    shared: false,
    adopt: false,
    ipv6: true,
    whenEmpty: "keep",
    onConflict: "fail",
    waitForSync: false,
  };
  const given = {
    name: "WWW.example.com.",
    zone: "/hostedzone/Z1",
    targets: ["192.0.2.2", null, "192.0.2.1", "192.0.2.2"],
  };
  expect(parseDeclaration({ ...given, ...defaults }).declaration).toEqual({
    name,
    zone: "Z1",
    targets: ["192.0.2.1", "192.0.2.2"],
    ttl: 300,
  });
  expect(parseDeclaration({ name, targets: [LB], ttl: 5 }).declaration).toEqual({ name, targets: [LB] });
  expect(parseDeclaration({ name, ...routed({ weight: 0 }), ttl: 0 }).declaration).toMatchObject({
    ttl: 0,
    routing: { weight: 0 },
  });
});

test("a nested null is a field left out", () => {
  expect(parseDeclaration({ name, targets, aws: { profile: null } }).declaration.aws).toEqual({});
});

test("all faults are found together", () => {
  const { faults } = parseDeclaration({
    name: "a..b",
    type: "MX",
    values: ["x", "10 a.b", "y"],
    ttl: -1,
    records: [],
    zone: { nme: "x" },
  });
  expect(faults.map(({ property }) => property)).toEqual(["records", "name", "zone", "values[0]", "values[2]", "ttl"]);
});

test.each([
  [{}, "exactly one of `values`, `alias` and `targets`"],
  [{ targets, values: targets, type: "A" }, "exactly one of"],
  [{ values: targets }, "need a `type`"],
  [{ targets, type: "A" }, "types follow from `targets`"],
  [{ type: "SOA", values: ["x"] }, "not one of A, AAAA"],
  [{ type: "A", values: [] }, "at least one value"],
  [{ type: "A", values: targets, whenEmpty: "withdraw" }, "only to `targets`"],
  [{ type: "CNAME", values: ["a.example.net", "b.example.net"] }, "one value"],
  [{ targets: [LB, "192.0.2.1"] }, "`routing.weight`"],
  [{ targets: [name] }, "points to itself"],
  [{ targets: ["2001:db8::1"], ipv6: false }, "nothing would be published"],
  [{ targets, zoneId: "Z1" }, "Use `zone`"],
  [{ targets, ttl: "300" }, "whole number"],
  [{ targets, ttl: 1.5 }, "whole number"],
  [{ targets, whenEmpty: "drop" }, '"keep", "withdraw" or { cname }'],
  [{ targets, adopt: { owner: "x" } }, '"owner" is not known here. Use: from, unmarked, hosts, externalDns'],
  [{ targets, adopt: { unmarked: false } }, "adopts nothing without `from`"],
  [{ targets, adopt: { unmarked: false, externalDns: {} } }, "adopts nothing without `from`"],
  [{ targets, adopt: { unmarked: true } }, "Give `from` or `hosts`, or write `adopt: true`"],
  [{ targets, adopt: { hosts: "www.example.com" } }, "It must be a list of names"],
  [{ targets, adopt: { from: "x", externalDns: { txtPrefix: "a", txtSuffix: "b" } } }, "txtPrefix or txtSuffix"],
  [{ targets, aws: { accessKey: "x" } }, '"accessKey" is not known here'],
  [{ targets, aws: { endpoint: "https://user:word@localhost" } }, "no password"],
  [{ targets, name: "_pulumi-owner.example.com" }, "hold ownership markers"],
  [{ type: "NS", values: ["ns.example.net"], name: "*.example.com" }, "cannot be a wildcard"],
  [routed({}), "exactly one of weight"],
  [routed({ weight: 1, region: "us-east-1" }), "exactly one of weight"],
  [routed({ weight: 256 }), "routing.weight: It must be a whole number from 0 to 255"],
  [routed({ geolocation: { continent: "EU", country: "DE" } }), "a continent, or a country"],
  [routed({ geoproximity: { bias: 1 } }), "exactly one of region"],
  [{ ...routed({ multivalue: true }), targets: [LB] }, "cannot be aliases or CNAMEs"],
  [{ targets: [], whenEmpty: { cname: "sorry" } }, "looks relative"],
  [{ targets: ["s1._domainkey"] }, "nor a full hostname"],
  [{ targets: [UNKNOWN, "192.0.2.300"] }, "targets[1]"],
  [{ targets: UNKNOWN, routing: { setIdentifier: "a", weight: UNKNOWN, wieght: 1 } }, '"wieght"'],
])("%j is at fault", (args, reason) =>
  expect(describeFaults(parseDeclaration({ name, ...args }).faults)).toContain(reason),
);

test.each([
  {
    name: UNKNOWN,
    targets: UNKNOWN,
    zone: UNKNOWN,
    ttl: UNKNOWN,
    routing: UNKNOWN,
    adopt: UNKNOWN,
    whenEmpty: UNKNOWN,
  },
  { name, targets: ["192.0.2.1", UNKNOWN], zone: { id: UNKNOWN, name: "example.com" } },
  { name, type: UNKNOWN, values: ["anything"] },
  { name, ...routed({ weight: UNKNOWN }) },
])("an unknown is no fault: case %#", (args) => {
  expect(parseDeclaration(args)).toMatchObject({ faults: [], inputs: args, declaration: undefined });
});

const setsOf = (args, where = zone) => declaredSets(parseDeclaration({ name, ...args }).declaration, where);

test.each([
  [{ targets: ["2001:db8::1", "192.0.2.1"] }, "A 192.0.2.1 (TTL 300); AAAA 2001:db8::1 (TTL 300)"],
  [{ targets: ["2001:db8::1", "192.0.2.1"], ipv6: false }, "A 192.0.2.1 (TTL 300)"],
  [{ targets: [LB] }, `A alias ${LB} (evaluating health); AAAA alias ${LB} (evaluating health)`],
  [{ targets: [LB], preferCname: true, ttl: 60 }, `CNAME ${LB} (TTL 60)`],
  [{ targets: [LB], preferCname: true, ipv6: false, name: "example.com" }, `A alias ${LB} (evaluating health)`],
  [{ targets: ["d1.cloudfront.net"], ipv6: false }, "A alias d1.cloudfront.net (not evaluating health)"],
  [{ targets: ["lb.xx-moon-1.elb.amazonaws.com"] }, "CNAME lb.xx-moon-1.elb.amazonaws.com (TTL 300)"],
  [{ targets: [] }, "nothing"],
  [
    { type: "A", alias: { dnsName: "d1.cloudfront.net", evaluateTargetHealth: true } },
    "A alias d1.cloudfront.net (not evaluating health)",
  ],
  [{ targets: [BEANSTALK] }, `A alias ${BEANSTALK} (evaluating health)`],
  [{ targets: ["shop.elasticbeanstalk.com"] }, "CNAME shop.elasticbeanstalk.com (TTL 300)"],
  [{ targets: [BEANSTALK], shared: true }, `A alias ${BEANSTALK} (evaluating health)`],
  [
    { ...routed({ weight: 1 }), targets: [BEANSTALK], ttl: 60 },
    `A alias ${BEANSTALK} (evaluating health, set "a", weight 1)`,
  ],
  [{ targets: [BEANSTALK], shared: true, name: "example.com" }, `A alias ${BEANSTALK} (evaluating health)`],
  [{ ...routed({ weight: 1 }), targets: [API], ipv6: false }, `A alias ${API} (evaluating health, set "a", weight 1)`],
  [{ targets: [S3] }, `A alias ${S3} (evaluating health)`],
  [{ targets: [`${name}.${S3}`] }, `A alias ${S3} (evaluating health)`],
  [{ targets: [`${name}.s3-website.us-east-1.amazonaws.com`] }, `A alias ${S3} (evaluating health)`],
  [{ targets: [`other.${S3}`] }, `CNAME other.${S3} (TTL 300)`],
  [{ targets: [S3], name: "*.example.com" }, `CNAME ${S3} (TTL 300)`],
  [{ type: "TXT", values: ['a", "b', '"a" "b"'] }, 'TXT "a" "b", "a\\", \\"b" (TTL 300)'],
  [{ type: "TXT", values: ['v=DKIM1; k=rsa; p=ab""cd" "ef'] }, 'TXT "v=DKIM1; k=rsa; p=abcdef" (TTL 300)'],
  [{ type: "TXT", values: ['{"a":""}'] }, 'TXT "{\\"a\\":\\"\\"}" (TTL 300)'],
])("%j publishes %s", (args, sets) => expect(describeSets(setsOf(args))).toBe(sets));

test.each([
  [BEANSTALK, "Z2NYPWQ7DFZAZH", 1],
  ["s3-website.eu-central-1.amazonaws.com", "Z21DNDUVLTQW6Q", 1],
  ["s3-website.cn-north-1.amazonaws.com.cn", "Z5CN8UMXT92WN", 1],
  ["abc123.us-east-1.awsapprunner.com", "Z01915732ZBZKC8D32TPT", 2],
  [API, "Z09222482MK253X48U76H", 2],
])("`targets` and `alias` both find the zone of %s", (dnsName, hostedZoneId, count) => {
  const sets = [...setsOf({ targets: [dnsName] }), ...setsOf({ type: "A", alias: { dnsName } })];
  expect(sets).toMatchObject(Array(count + 1).fill({ alias: { dnsName, hostedZoneId } }));
});

test("`unmarked` is kept as it is given", () => {
  const adoptOf = (unmarked) => parseDeclaration({ name, targets, adopt: { from: "old", unmarked } }).declaration.adopt;
  expect([true, false].map(adoptOf)).toStrictEqual([
    { from: "old", unmarked: true },
    { from: "old", unmarked: false },
  ]);
});

test("a private zone gets a CNAME to CloudFront, and an alias within the zone gets the zone's id", () => {
  expect(setsOf({ targets: ["d1.cloudfront.net"] }, { ...zone, private: true })).toMatchObject([{ type: "CNAME" }]);
  expect(setsOf({ type: "TXT", alias: { dnsName: "a.example.com" } })).toMatchObject([
    { alias: { hostedZoneId: "Z1" } },
  ]);
});

test.each([
  [{ name: "example.com", targets: ["lb.xx-moon-1.elb.amazonaws.com"] }, "`alias.hostedZoneId`"],
  [{ name: "example.com", targets: [], whenEmpty: { cname: "a.example.net" } }, "apex"],
  [{ name: "notexample.com", targets }, "outside the zone example.com"],
  [{ type: "A", alias: { dnsName: "a.example.net" } }, "Set `alias.hostedZoneId`"],
  [routed({ failover: "PRIMARY" }), "`routing.healthCheckId`"],
])("the zone cannot hold %j", (args, reason) => expect(() => setsOf(args)).toThrow(reason));

test.each([
  ["dualstack.my-alb-1.us-east-1.elb.amazonaws.com", "Z35SXDOTRQ7X7K"],
  ["my-nlb-1.elb.us-east-1.amazonaws.com", "Z26RNL4JYFTOTI"],
  ["my-nlb-1.elb.cn-north-1.amazonaws.com.cn", "Z3QFB96KMJ7ED6"],
  ["vpce-1.vpce-svc-2.eu-west-1.vpce.amazonaws.com", "Z38GZ743OKFT7T"],
  ["d-1.execute-api.us-west-2.amazonaws.com", "Z2OJLYMUO9EFXC"],
  ["a1.awsglobalaccelerator.com", "Z2BJ6XQ5FK7U4H"],
  ["d1.cloudfront.net", "Z2FDTNDATAQYW2"],
  ["d1.notcloudfront.net", undefined],
])("an alias to %s needs the zone %s", (host, id) =>
  expect([aliasZoneOf(host), isUnlistedAwsHost(host)]).toEqual([id, false]),
);
