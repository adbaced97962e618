// Which of a component's hosts get its `healthCheck`.
import { expect, test } from "vitest";
import { UNKNOWN } from "../../provider/dns/unknown";
import { derive } from "./derive";
import { endpoints, lb, LB2, service } from "./manifests";

const TCP = { protocol: "TCP", port: 443, interval: 30, threshold: 3 };
const routing = { setIdentifier: "east", weight: 1 };
const www = (annotations = {}, status = lb("1.2.3.1")) =>
  service("www", { hostname: "www.example.com", ...annotations }, status);
const weighted = { "set-identifier": "west", "aws-weight": "1" };
const INTERNAL = { "service.beta.kubernetes.io/aws-load-balancer-scheme": "internal" };
const unreachable = /Nothing new is published.*cannot reach this target/;

// prettier-ignore
test.each([
  ["a routed host", www(), { routing }, TCP, []],
  ["a primary, which needs it", www(), { routing: { setIdentifier: "east", failover: "PRIMARY" } }, TCP, []],
  ["a host that its annotations route", www(weighted), {}, TCP, []],
  ["a pending host", www({}, lb()), { routing }, TCP, [/no address yet/]],
  ["a host whose weight is not known yet", www(), { routing: { ...routing, weight: UNKNOWN } }, TCP, []],
  ["a check that is not known yet", www(), { routing, healthCheck: UNKNOWN }, UNKNOWN, []],
  ["a host with a check of its own", www({ ...weighted, "aws-health-check-id": "abc" }), {}, undefined, []],
  ["a TXT record", endpoints("txt", { dnsName: "www.example.com", recordType: "TXT", targets: ["a"] }), { routing }, undefined, []],
  ["a simple host", www(), {}, undefined, [/simple record takes no health check/]],
  ["a private address", www({}, lb("10.0.0.1")), { routing, allowPrivateTargets: true }, "held", [unreachable]],
  ["an internal load balancer", www(INTERNAL, lb(LB2)), { routing, allowPrivateTargets: true }, "held", [unreachable]],
])("%s", (_, object, options, expected, patterns) => {
  const { children, warnings } = derive([object], { healthCheck: TCP, ...options });
  expect(children.map(({ draft }) => (draft ? draft.args.healthCheck : "held"))).toEqual([expected]);
  expect(warnings).toEqual(patterns.map((pattern) => expect.stringMatching(pattern)));
});
