import { expect, test } from "vitest";
import { parseDeclaration } from "../../provider/dns/parse-declaration";
import { containsUnknown, ENGINE_UNKNOWN, fromEngine, toEngine, UNKNOWN } from "../../provider/dns/unknown";
import { derive, EVERY_KIND } from "../kubernetes/derive";
import * as manifests from "../kubernetes/manifests";

/** The value, once for each of its parts, with that part unknown. */
function withEachUnknown(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, part]) =>
    [UNKNOWN, ...withEachUnknown(part)].map((changed) =>
      Object.assign(Array.isArray(value) ? [] : {}, value, { [key]: changed }),
    ),
  );
}

test("an unknown survives JSON at any depth, by way of the engine's spelling", () => {
  const value = { targets: ["192.0.2.1", UNKNOWN], zone: { id: UNKNOWN }, ttl: 60 };
  const sent = JSON.parse(JSON.stringify(toEngine(value)));
  expect(sent).toEqual({ targets: ["192.0.2.1", ENGINE_UNKNOWN], zone: { id: ENGINE_UNKNOWN }, ttl: 60 });
  expect(fromEngine(sent)).toEqual(value);
  expect([sent, value, { ttl: 60 }].map(containsUnknown)).toEqual([true, true, false]);
});

test.each([
  { targets: ["lb.example.net"], whenEmpty: { cname: "b.example.com" }, ipv6: false, preferCname: true },
  { type: "A", alias: { dnsName: "b.example.com", hostedZoneId: "Z1", evaluateTargetHealth: true } },
  { type: "TXT", values: ["a"], ttl: 60, owner: "me", adopt: { from: "you", hosts: ["a.example.com"] } },
  { targets: [], zone: { name: "example.com", tags: { a: "b" } }, aws: { endpoint: "http://a", profile: "p" } },
  { targets: [], routing: { setIdentifier: "a", geolocation: { country: "US", subdivision: "WA" } } },
  { targets: [], routing: { setIdentifier: "a", geoproximity: { coordinates: { latitude: 1, longitude: 2 } } } },
])("no unknown part of the arguments %j is a fault", (args) => {
  for (const given of withEachUnknown({ name: "a.example.com", ...args })) {
    expect(parseDeclaration(given)).toMatchObject({ faults: [], declaration: undefined });
  }
});

test("whichever part of an object is unknown, another object's record stays as it is", () => {
  const { service, ingress, gateway, route, istioService, istioGateway, virtualService, traefikRoute } = manifests;
  const hosts = ["www.example.com"];
  const routed = { hostname: hosts[0], "set-identifier": "a", "aws-weight": "1", ttl: "60", alias: "true" };
  const clusters = [
    [service("a", routed), service("b", routed), ingress("i", hosts)],
    [gateway([{ hostname: "*.example.com" }]), route(hosts)],
    [istioService(), istioGateway("gw", hosts), virtualService("v", hosts, { exportTo: ["*"] })],
    [traefikRoute("t", "Host(`www.example.com`)", { target: "192.0.2.1" })],
  ];
  const bystander = service("other", { hostname: "other.example.com" });
  // An object whose kind is unknown never reaches derivation.
  const hasKind = ({ kind, apiVersion }) => typeof kind === "string" && typeof apiVersion === "string";
  for (const objects of clusters.flatMap(withEachUnknown).filter((all) => all.every(hasKind))) {
    expect(derive([...objects, bystander], EVERY_KIND).records).toContain("other A 192.0.2.10 (TTL 300)");
  }
});
