// The values of annotations and selectors, as people type them.
import { expect, test } from "vitest";
import { ENGINE_UNKNOWN, UNKNOWN } from "../../provider/dns/unknown";
import { Annotations } from "../../provider/kubernetes/annotations/annotations";
import { parseGardenerRouting, salvageSetIdentifier } from "../../provider/kubernetes/annotations/options";
import { readOptions } from "../../provider/kubernetes/annotations/options";
import { parseInteger, parseList, parseTtl } from "../../provider/kubernetes/annotations/syntax";
import { isNearMiss } from "../../provider/kubernetes/annotations/keys";
import { selectorIn, selects } from "../../provider/kubernetes/objects/selector";
import { service } from "./manifests";

test.each([
  ["a.example.com  b.example.com", ["a.example.com", "b.example.com"]],
  [" a ,, b\r\nc ", ["a", "b", "c"]],
  ["my shop.example.com", ["my shop.example.com"]],
])("the list %j", (text, items) => expect(parseList(text)).toEqual(items));

test.each(["x1", "1x", "1.5", "- 1"])("%s is not a whole number", (text) => {
  expect(() => parseInteger(text)).toThrow("Write a whole number.");
});

test.each([
  ["0s", 0],
  ["1000ms", 1],
  ["2147483647", 2147483647],
])("the TTL %s is at a limit, and allowed", (text, seconds) => expect(parseTtl(text)).toBe(seconds));

test.each([
  ...["targget", "trget", "targe", "tarxet", "tagret", "atrget"].map((text) => [text, true]),
  ...["target", "targ", "tegrat", "taxxet", "targetxx", "argetx"].map((text) => [text, false]),
])("whether %s is one slip away from target", (text, isSlip) => expect(isNearMiss(text, "target")).toBe(isSlip));

const policy = (type, parameters) => JSON.stringify({ type, setIdentifier: "x", parameters });
const COLLECTION = "0123ABCD-0123-0123-0123-0123456789ab";

// prettier-ignore
test.each([
  ["geolocation", { location: " country=US , subdivision=WA" }, { geolocation: { country: "US", subdivision: "WA" } }],
  ["geolocation", { location: "Default" }, { geolocation: { country: "*" } }],
  ["weighted", { weight: " +7 ", healthCheckID: "h1" }, { weight: 7, healthCheckId: "h1" }],
  ["weighted", { weight: ENGINE_UNKNOWN }, { weight: UNKNOWN }],
  ["latency", { region: "us-east-1", disableEvaluateTargetHealth: "True" }, { region: "us-east-1", evaluateTargetHealth: false }],
  ["ip-based", { collection: COLLECTION, location: "here" }, { cidr: { collectionId: COLLECTION, locationName: "here" } }],
])("Gardener's policy %s with %j", (type, parameters, fields) => {
  expect(parseGardenerRouting(policy(type, parameters))).toEqual({ setIdentifier: "x", ...fields });
});

test.each([
  ...["Atlantis", "my country=US", "country=US of A", "country="].map((location) => [
    policy("geolocation", { location }),
    "Write the location",
  ]),
  ...[`x${COLLECTION}`, `${COLLECTION}x`].map((collection) => [policy("ip-based", { collection }), "by its id"]),
  ["{", "Write JSON such as"],
])("Gardener's policy %s is refused", (text, fix) => expect(() => parseGardenerRouting(text)).toThrow(fix));

test("Gardener's policy may leave the identifier to another annotation", () => {
  expect(parseGardenerRouting('{"type":"weighted","parameters":{"weight":1}}')).toEqual({ weight: 1 });
});

test.each([
  ["{setIdentifier: blue one , type: weighted}", "blue one"],
  ["{'set_identifier' : 'blue'}", "blue"],
  ['{"set-dientifier":"blue"', "blue"],
  ['{"setIdentifier" "blue"}', "blue"],
  ['{"type":"weighted"', undefined],
])("the identifier in the broken policy %s is kept, so that its record is", (text, identifier) => {
  expect(salvageSetIdentifier(text)).toBe(identifier);
});

const GARDENER = "dns.gardener.cloud/";
const EAST = { routing: { setIdentifier: "east", weight: 1 } };
const proximity = (geoproximity) => ({ routing: { geoproximity } });

// prettier-ignore
test.each([
  [{ "aws-geoproximity-coordinates": "+47.6 , -122.3" }, {}, proximity({ coordinates: { latitude: 47.6, longitude: -122.3 } })],
  [{ "aws-geoproximity-region": "us-east-1", "aws-geoproximity-bias": "-10" }, {}, proximity({ region: "us-east-1", bias: -10 })],
  [{ "aws-geoproximity-local-zone-group": "us-east-1-bue-1" }, {}, proximity({ localZoneGroup: "us-east-1-bue-1" })],
  [{ "aws-multi-value-answer": "false" }, {}, { routing: undefined, annotated: undefined }],
  [{ "aws-health-check-id": "h1" }, EAST, { routing: { ...EAST.routing, healthCheckId: "h1" }, annotated: "routing" }],
  [{ "aws-weight": "2" }, { routing: UNKNOWN }, { routing: UNKNOWN, setIdentifier: UNKNOWN }],
  [{ [`${GARDENER}routing-policy`]: UNKNOWN }, {}, { setIdentifier: UNKNOWN }],
  [{ [`${GARDENER}routing-policy`]: policy("weighted", { disableEvaluateTargetHealth: "true" }) }, {}, { evaluateTargetHealth: false }],
  [{ [`${GARDENER}routing-policy`]: policy("weighted", { disableEvaluateTargetHealth: "false" }) }, {}, { evaluateTargetHealth: undefined }],
  [{ alias: UNKNOWN }, {}, { alias: UNKNOWN, preferCname: UNKNOWN, annotated: "alias options" }],
  [{ [`${GARDENER}ip-stack`]: UNKNOWN }, {}, { ipv6: UNKNOWN }],
  [{ [`${GARDENER}ip-stack`]: "dual-stack" }, { ipv6: false }, { ipv6: true, aliasOnlyIpv6: false }],
  [{ "aws-hosted-zone-id": "hostedzone/z1" }, {}, { zoneId: "Z1" }],
  [{ [`${GARDENER}ttl`]: "60", ttl: null }, { ttl: 5 }, { ttl: 60 }],
  [{ " External-DNS.alpha.kubernetes.io/TTL ": " 60 " }, {}, { ttl: 60 }],
  [{ ttl: "", "set-identifier": "" }, { ttl: 5 }, { ttl: 5, setIdentifier: undefined }],
  [{ [`${GARDENER}class`]: "garden", [`${GARDENER}ignore`]: "false" }, {}, { paused: undefined }],
  [{ [`${GARDENER}ignore`]: "reconcile" }, {}, { paused: "updates" }],
  [{ [`${GARDENER}ignore`]: "true" }, {}, { paused: "updates" }],
  [{ [`${GARDENER}ignore`]: "full" }, {}, { paused: "deletion too" }],
])("the annotations %j over the settings %j", (written, settings, expected) => {
  const annotations = Annotations.of(service("s", written));
  expect(readOptions(annotations, settings)).toMatchObject(expected);
  expect([annotations.faults, annotations.unsupported()]).toEqual([[], []]);
});

test.each([
  ...["north 47.6,-122.3", "47.6,-122.3 west", "47.6"].map((text) => [
    { "aws-geoproximity-coordinates": text },
    { isRoutingFaulty: true },
    "a latitude and a longitude",
  ]),
  [{ [`${GARDENER}ignore`]: "ful" }, { paused: "deletion too", isRoutingFaulty: false }, "Write one of"],
  [{ ttl: "60", [`${GARDENER}ttl`]: "x" }, { ttl: undefined }, "ttl is malformed"],
  [{ tll: "60" }, { ttl: undefined }, "mistyped"],
])("the annotations %j are at fault", (written, expected, reason) => {
  const annotations = Annotations.of(service("s", written));
  expect(readOptions(annotations, {})).toMatchObject(expected);
  expect(annotations.faults).toMatchObject([{ reason: expect.stringContaining(reason) }]);
});

const expression = (operator, values?) => ({ matchExpressions: [{ key: "tier", operator, values }] });

test.each([
  [{ matchLabels: { tier: "" } }, { tier: "" }, true],
  [expression("In", [""]), { tier: "" }, true],
  [expression("Exists"), { tier: UNKNOWN }, true],
  [expression("Exists"), { tier: undefined }, false],
  [expression("DoesNotExist"), undefined, true],
  [expression("In", ["web"]), { tier: UNKNOWN }, undefined],
  [expression("Exists"), UNKNOWN, undefined],
  [{}, {}, true],
])("the selector %j on the labels %j", (field, labels, verdict) => {
  expect(selects(selectorIn(field), labels)).toBe(verdict);
});
