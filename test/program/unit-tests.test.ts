// A user's unit test: mocks that echo their inputs, and nothing else.
import { setImmediate } from "node:timers/promises";
import * as pulumi from "@pulumi/pulumi";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { CertificateDns, DnsRecord, FederatedDns, KubernetesDns, route53 } from "../../provider";
import { ClusterClient } from "../../provider/kubernetes/discovery/client";
import { Accounts } from "../../provider/reconcile/account";
import { ingress, lb } from "../kubernetes/manifests";
import { kubeconfigFor } from "../support/api-server";
import { valueOf } from "./kubernetes-mocks";

const MOCKS = { newResource: ({ name, inputs }) => ({ id: name, state: inputs }), call: () => ({}) };
const objects = [ingress("shop/web", ["shop.example.com", "shop.example.org"], lb("192.0.2.1"))];
const fqdnsOf = ({ records }) => valueOf(records.apply((list) => list.map(({ fqdn }) => fqdn)));

let calls;
beforeEach(async () => {
  const refuse = () => Promise.reject(new Error("A unit test has left its process."));
  calls = [vi.spyOn(Accounts.prototype, "get"), vi.spyOn(ClusterClient.prototype, "get")];
  for (const call of calls) call.mockImplementation(refuse);
  vi.spyOn(pulumi.log, "warn").mockResolvedValue();
  await pulumi.runtime.setMocks(MOCKS);
});
afterEach(async () => {
  await pulumi.runtime.waitForRPCs();
  for (const call of calls) expect(call).not.toHaveBeenCalled();
});

test.each([
  ["a zone's name", () => [{ zones: ["example.com"] }]],
  ["a zone's name and tags", () => [{ zones: [{ name: "example.com", tags: { team: "dns" } }], waitForSync: true }]],
  ["a zone that has no id", () => [{ zones: [{ zoneId: pulumi.output(undefined), name: "example.com" }] }]],
  ["an AWS provider", () => [{ zones: ["example.com"] }, { providers: [new pulumi.ProviderResource("aws", "dns")] }]],
  [
    "discovery",
    () => [{ zones: ["example.com"], discover: { kubeconfig: kubeconfigFor("https://127.0.0.1:1", "token") } }],
  ],
  [
    "discovery through a provider",
    () => [{ zones: ["example.com"], discover: {} }, { providers: [new pulumi.ProviderResource("kubernetes", "k")] }],
  ],
])("a component resolves from its objects, given %s", async (_, given) => {
  const [args, opts] = given();
  const dns = new KubernetesDns("edge", { objects, ...args }, opts);
  expect([await valueOf(dns.hostnames), await fqdnsOf(dns)]).toEqual([["shop.example.com"], ["shop.example.com"]]);
});

test("a federation resolves too", async () => {
  const clusters = [{ name: "east", region: "us-east-1", availabilityZone: "us-east-1a", targets: ["192.0.2.1"] }];
  const labels = { domain: "example.com", service: "web", namespace: "shop", federation: "prod" };
  const dns = new FederatedDns("shop", { zone: "example.com", ...labels, clusters });
  expect(await valueOf(dns.hostnames)).toContain("web.shop.prod.svc.example.com");
  expect((await fqdnsOf(dns)).sort()).toEqual(await valueOf(dns.hostnames));
});

test("a record has its outputs", async () => {
  const { fqdn, zoneId, status } = new DnsRecord("www", {
    name: "WWW.example.com.",
    zone: "Z1",
    targets: ["192.0.2.1"],
  });
  expect(await valueOf([fqdn, zoneId, status])).toEqual(["www.example.com", "Z1", "published"]);
});

test.each([
  [{ type: "A", values: ["192.0.2"] }, '"192.0.2" is not a valid A value'],
  [{ zone: "example.org", targets: ["192.0.2.1"] }, "www.example.com is outside the zone example.org"],
  [{ type: "A", values: [pulumi.secret("hunter2")] }, /^(?!.*hunter2).*is not a valid A value/],
])("a bad record fails with its usual message: %#", async (args, message) => {
  // The SDK rejects every promise of a resource that fails, and nothing awaits most of them.
  const listeners = process.listeners("unhandledRejection");
  process.removeAllListeners("unhandledRejection").on("unhandledRejection", () => {});
  onTestFinished(async () => {
    await setImmediate();
    process.removeAllListeners("unhandledRejection");
    for (const listener of listeners) process.on("unhandledRejection", listener);
  });
  await expect(valueOf(new DnsRecord("www", { name: "www.example.com", ...args }).fqdn)).rejects.toThrow(message);
});

test.each(["www", "", "www.example.com"])("a route53.Record named %j needs no look-up of its zone", async (name) => {
  const record = new route53.Record("www", { zoneId: "Z1", name, type: "A", ttl: 60, records: ["192.0.2.1"] });
  expect(await valueOf(record.fqdn)).toMatch(new RegExp(`^${name}`));
});

test("a certificate has one record for a domain and its wildcard", async () => {
  const certificate = {
    domainName: "*.example.com",
    subjectAlternativeNames: ["Example.com", "example.org"],
    domainValidationOptions: pulumi.output(undefined),
  };
  const { fqdns } = new CertificateDns("shop", { certificate });
  expect(await valueOf(fqdns)).toEqual(["_mock.example.com", "_mock.example.org"]);
});
