import * as pulumi from "@pulumi/pulumi";
import { expect, test } from "vitest";
import { checkSettings } from "../../provider/program/kubernetes-dns/settings";
import { readSources } from "../../provider/program/kubernetes-dns/sources";
import { mockRun } from "./kubernetes-mocks";

const SITE = { apiVersion: "acme.example/v1", kind: "Site", hostnames: () => [] };

async function check(args: () => object) {
  await mockRun({ preview: true });
  return checkSettings({ zones: [], objects: [], ...args() });
}

// prettier-ignore
test.each([
  [() => ({ kinds: ["Ingres"] }), /^kinds\[0\]: "Ingres" is not a kind.*one of: Ingress\./],
  [() => ({ kinds: [] }), /^kinds: Give at least one/],
  [() => ({ kinds: ["ListenerSet"] }), /^kinds: None of these names a host/],
  [() => ({ annotationFilter: "dns/skip not in (true)" }), /^annotationFilter: .*Write a=b/],
  [() => ({ gateways: { labelSelector: "a: b" } }), /^gateways.labelSelector: .*Write a=b/],
  [() => ({ gateways: { names: ["edge/gw"] } }), /^gateways.names\[0\]: .*`namespaces`/],
  [() => ({ gateways: { name: "gw" } }), /^gateways: "name" is not known here/],
  [() => ({ defaultTargets: [] }), /^defaultTargets: Give at least one/],
  [() => ({ defaultTargets: ["192.0.2"] }), /^defaultTargets\[0\]: /],
  [() => ({ filter: "a=b" }), /^filter: It must be a function/],
  [() => ({ mapHostnames: pulumi.output(() => []) }), /^mapHostnames: It must be a function, and not an Output/],
  [() => ({ customKinds: [{ ...SITE, apiVersion: "acme.example" }] }), /^customKinds\[0\].apiVersion: .*a group and a version/],
  [() => ({ customKinds: [{ ...SITE, hostnames: "spec.host" }] }), /^customKinds\[0\].hostnames: It must be a function/],
  [() => ({ customKinds: [{ ...SITE, apiVersion: pulumi.output("acme.example/v1") }] }), /^customKinds\[0\].apiVersion: It must be a string/],
  [() => ({ customKinds: [{ ...SITE, apiVersion: "v1", kind: "Service" }] }), /^customKinds\[0\]: That kind is built in/],
  [() => ({ healthCheck: { port: 0 } }), /^healthCheck.port: It must be a whole number/],
  [() => ({ healthCheck: {}, shared: true }), /^healthCheck: .*cannot be `shared`/],
  [() => ({ maxDeletes: 1.5 }), /^maxDeletes: It must be a whole number/],
  [() => ({ maxDeletes: "5" }), /^maxDeletes: It must be a whole number/],
])("a bad argument is refused with the fix: %s", async (args, fault) => {
  const { faults } = await check(args);
  expect(faults.map(({ property, reason }) => `${property}: ${reason}`)).toEqual([expect.stringMatching(fault)]);
});

test("a custom kind is read beside those that are named, in place of an add-on's", async () => {
  const proxy = { ...SITE, apiVersion: "projectcontour.io/v1", kind: "HTTPProxy" };
  const { settings } = await check(() => ({
    kinds: ["Ingress", "ListenerSet", "HTTPProxy"],
    customKinds: [SITE, proxy],
  }));
  expect(settings.kinds.map(({ id, plural }) => [id, plural])).toEqual([
    ["Ingress", "ingresses"],
    ["Site.acme.example", ""],
    ["HTTPProxy.projectcontour.io", ""],
  ]);
});

test.each([
  [{}, true],
  [{ kinds: ["Ingress"] }, false],
  [{ kinds: ["HTTPProxy.projectcontour.io"] }, true],
])("with the discovery %j, whether an add-on's kind is read is %s", async (discover, isRead) => {
  const { settings } = await check(() => ({ discover }));
  expect(settings.kinds.some(({ name }) => name === "HTTPProxy")).toBe(isRead);
});

test("a manifest with no apiVersion is of the built-in kind, where a custom one has the same name", async () => {
  const apiVersion = "serving.knative.dev/v1";
  const { objects, faults } = await readSources({
    customKinds: [{ ...SITE, apiVersion, kind: "Service" }],
    services: [{ metadata: {} }],
    objects: [{ kind: "Service" }, { apiVersion, kind: "Service" }],
  });
  expect(faults).toEqual([]);
  expect(objects.map(({ kind }) => kind.id)).toEqual(["Service", "Service", "Service.serving.knative.dev"]);
});

test("unknown filters let nothing through, and secret default targets stay secret", async () => {
  const unknown = () => pulumi.output(pulumi.unknown);
  const defaultTargets = () => [pulumi.secret("192.0.2.1")];
  expect(
    await check(() => ({
      kinds: [unknown()],
      annotationFilter: unknown(),
      gateways: { names: unknown() },
      defaultTargets: defaultTargets(),
    })),
  ).toMatchObject({
    faults: [],
    unknown: ["kinds", "annotationFilter", "gateways"],
    settings: { kinds: [], secretValues: true },
  });
});
