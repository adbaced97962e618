// The names of a federated service, and what each cluster gives them.
import { expect, test } from "vitest";
import { UNKNOWN } from "../../provider/dns/unknown";
import { contributionsOf, memberWarning, mixtureFault } from "../../provider/kubernetes/federation";
import { LB1, LB2 } from "./manifests";

const FEDERATION = { domain: "example.com", service: "web", namespace: "shop", federation: "prod" };
const [GLOBAL, REGION, ZONE] = ["", "us.", "us-a.us."].map((place) => `web.shop.prod.svc.${place}example.com`);
const [IP, HOST] = ["192.0.2.1", "edge.example.net"];
const member = (targets, more = {}) => ({
  name: "east",
  region: "us",
  availabilityZone: "us-a",
  healthy: true,
  targets,
  ...more,
});

test.each([
  ["its addresses", member([IP]), { targets: [IP] }],
  [
    "its hostname, as a weighted set of its own",
    member([LB1]),
    { targets: [LB1], routing: { setIdentifier: "east", weight: 1 } },
  ],
  [
    "checked addresses, as a weighted set",
    member([IP], { isChecked: true }),
    { targets: [IP], routing: { setIdentifier: "east", weight: 1 } },
  ],
  [
    "an unknown routing with an unknown check",
    member([IP], { isChecked: UNKNOWN }),
    { targets: [IP], routing: UNKNOWN },
  ],
  ["no fallback while it is pending", member([]), { targets: [] }],
  ["an unknown routing with unknown targets", member(UNKNOWN), { targets: UNKNOWN, routing: UNKNOWN }],
  [
    "only unknowns while its health is unknown",
    member([IP], { healthy: UNKNOWN }),
    { targets: UNKNOWN, whenEmpty: UNKNOWN, routing: UNKNOWN },
  ],
])("a cluster gives each of the three names %s", (_, cluster, share) => {
  expect(contributionsOf(FEDERATION, cluster)).toEqual([
    { level: "global", name: GLOBAL, ...share },
    { level: "region", name: REGION, ...share },
    { level: "zone", name: ZONE, ...share },
  ]);
});

test("an unhealthy cluster withdraws, and each name falls back to the one above", () => {
  expect(contributionsOf(FEDERATION, member([IP], { healthy: false }))).toEqual([
    { level: "global", name: GLOBAL, targets: [], whenEmpty: "withdraw" },
    { level: "region", name: REGION, targets: [], whenEmpty: { cname: GLOBAL } },
    { level: "zone", name: ZONE, targets: [], whenEmpty: { cname: REGION } },
  ]);
});

test("an unknown label makes only the names that hold it unknown", () => {
  const contributions = contributionsOf(FEDERATION, member([IP], { availabilityZone: UNKNOWN }));
  expect(contributions.map(({ name }) => name)).toEqual([GLOBAL, REGION, UNKNOWN]);
});

const west = (targets, more = {}) => member(targets, { name: "west", ...more });

// prettier-ignore
test.each([
  ["addresses and a load balancer", [member([]), member([IP]), member([IP]), west([LB1])],
    /^The cluster "east" has addresses and "west" has an AWS load balancer's hostname\. .*Give all clusters the same kind/],
  ["a load balancer and another hostname", [member([LB1]), west([HOST])], /"west" has a hostname that cannot be an alias/],
])("%s cannot stand behind one name", (_, members, fault) => expect(mixtureFault(members)).toMatch(fault));

test.each([
  ["no clusters", []],
  ["two load balancers", [member([LB1]), west([LB2])]],
  ["an unhealthy one of another kind", [member([IP]), west([LB1], { healthy: false })]],
  ["one whose health is unknown", [member([IP]), west([LB1], { healthy: UNKNOWN })]],
  ["a pending one", [member([LB1]), west([])]],
  ["unknown targets", [member([IP]), west(UNKNOWN), west([UNKNOWN])]],
])("%s are no mixture", (_, members) => expect(mixtureFault(members)).toBeUndefined());

test.each([
  ["a hostname whose health is not evaluated", member([HOST]), /^The cluster "east" is published as a weighted CNAME/],
  ["hostnames that are left out", member([LB1], { surplus: true }), /several hostnames, and the first is used/],
  ["no address yet", member([]), /no address yet, so what it published before stays.*`healthy: false`/],
])("a cluster with %s gets a warning", (_, cluster, warning) => expect(memberWarning(cluster)).toMatch(warning));

test.each([
  ["addresses", member([IP])],
  ["a load balancer", member([LB1])],
  ["no address, once withdrawn", member([], { healthy: false })],
])("a cluster with %s gets no warning", (_, cluster) => expect(memberWarning(cluster)).toBeUndefined());
