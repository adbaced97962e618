import { expect, test } from "vitest";
import { absoluteName, aliasOf, pathsFor, routingOf, valuesOf } from "../../provider/dns/aws-record";
import { parseDeclaration } from "../../provider/dns/parse-declaration";
import { fromArgument } from "../../provider/dns/value-arguments";
import { wireValue } from "../../provider/dns/values";

test.each([
  ["", "example.com"],
  ["www", "www.example.com"],
  ["www.", "www.example.com"],
  ["WWW.Example.COM.", "www.example.com"],
  ["example.com", "example.com"],
  ["*", "*.example.com"],
  ["\\052.apps", "*.apps.example.com"],
  ["s1._domainkey", "s1._domainkey.example.com"],
  ["www.example.org", "www.example.org.example.com"],
  // Both are refused later, where a guess would publish a name that nobody meant.
  ["myexample.com", "myexample.com"],
  ["@", "@"],
])("the name %j is %s", (name, full) => expect(absoluteName(name, "example.com")).toBe(full));

test.each([
  ["v=spf1 -all", '"v=spf1 -all"'],
  ["", '""'],
  ['v=DKIM1; p=ab""cd', '"v=DKIM1; p=ab" "cd"'],
  ['a=1" "b=2', '"a=1" "b=2"'],
  ['say \\"hi\\"', '"say \\"hi\\""'],
  ["a\\\\b \\344", '"a\\\\b \\344"'],
  ['( \\"a\\" )', '"( \\"a\\" )"'],
  ["x".repeat(256), `"${"x".repeat(255)}" "x"`],
])("the text %j reaches Route 53 as %s", (text, wire) => {
  const values = valuesOf({ type: "TXT", records: [text] });
  const { declaration } = parseDeclaration({ name: "example.com", type: "TXT", values });
  expect(wireValue("TXT", fromArgument("TXT", declaration.values[0]))).toBe(wire);
});

test.each(['"quoted"', 'a"b', "a\\"])("the text %j is refused", (text) =>
  expect(() => valuesOf({ type: "TXT", records: [text] })).toThrow("stray quote"),
);

test.each([
  [
    { weightedRoutingPolicies: [{ weight: 0 }], healthCheckId: "h" },
    { weight: 0, healthCheckId: "h" },
  ],
  [{ latencyRoutingPolicies: [{ region: "eu-west-1" }], healthCheckId: "" }, { region: "eu-west-1" }],
  [{ failoverRoutingPolicies: [{ type: "SECONDARY" }], weightedRoutingPolicies: [] }, { failover: "SECONDARY" }],
  [
    { geolocationRoutingPolicies: [{ continent: "", country: "*", subdivision: "" }] },
    { geolocation: { country: "*" } },
  ],
  [
    { geoproximityRoutingPolicy: { awsRegion: "us-east-1", bias: 0, coordinates: [], localZoneGroup: "" } },
    { geoproximity: { region: "us-east-1" } },
  ],
  [
    { geoproximityRoutingPolicy: { bias: -5, coordinates: [{ latitude: "49.22", longitude: "-74.01" }] } },
    { geoproximity: { bias: -5, coordinates: { latitude: 49.22, longitude: -74.01 } } },
  ],
  [{ multivalueAnswerRoutingPolicy: true, cidrRoutingPolicy: null }, { multivalue: true }],
  [{ cidrRoutingPolicy: { collectionId: "c", locationName: "*" } }, { cidr: { collectionId: "c", locationName: "*" } }],
])("the policy %j", (args, policy) => {
  const routing = routingOf({ setIdentifier: "a", multivalueAnswerRoutingPolicy: false, ...args });
  const { declaration } = parseDeclaration({ name: "example.com", targets: ["192.0.2.1"], routing });
  expect(declaration.routing).toEqual({ setIdentifier: "a", ...policy });
});

test("what state holds for a simple record is no routing and no alias", () => {
  const state = { setIdentifier: "", healthCheckId: "h", multivalueAnswerRoutingPolicy: false, aliases: [] };
  expect([routingOf(state), aliasOf(state), valuesOf({ records: null })]).toEqual([undefined, undefined, undefined]);
});

test("a second alias is refused", () => {
  expect(() => aliasOf({ aliases: [{ name: "a" }, { name: "b" }] })).toThrow("`aliases` takes one entry");
});

test.each([
  ["records", ["values"]],
  ["records[0]", ["values"]],
  ["aliases[0].name", ["alias.dnsName"]],
  ['aliases[*]["evaluateTargetHealth"]', ["alias.evaluateTargetHealth"]],
  ["weightedRoutingPolicies[0].weight", ["routing.weight"]],
  ["geoproximityRoutingPolicy.bias", ["routing.geoproximity.bias"]],
  ["tags", []],
])("the path %s", (path, paths) => expect(pathsFor(path)).toEqual(paths));
