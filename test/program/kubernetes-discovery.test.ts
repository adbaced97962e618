// Discovery from canned replies. The engine tests have a real API server.
import * as pulumi from "@pulumi/pulumi";
import { expect, test, vi } from "vitest";
import { ClusterClient } from "../../provider/kubernetes/discovery/client";
import { deriveRecords } from "../../provider/program/kubernetes-dns/endpoints";
import { service } from "../kubernetes/manifests";
import { kubeconfigFor } from "../support/api-server";
import { mockRun } from "./kubernetes-mocks";

const list = (...items: object[]) => ({ kind: "ServiceList", items });
const REPLIES = {
  "/apis": { kind: "APIGroupList", groups: [] },
  "/api/v1/namespaces/shop/services": list(service("shop/api", { hostname: "api.example.com" })),
  "/api/v1/namespaces/empty": { kind: "Namespace" },
};

async function hostsIn(namespace: string, options = {}, more = {}) {
  await mockRun();
  vi.spyOn(ClusterClient.prototype, "get").mockImplementation(async (url) => {
    const path = url.replace(/\?.*/, "");
    if (path.endsWith("/forbidden")) throw new Error("403");
    return REPLIES[path] ?? (path.endsWith("/services") ? list() : undefined);
  });
  const discover = {
    kubeconfig: kubeconfigFor("https://127.0.0.1:1", "token"),
    kinds: ["Service"],
    namespaces: ["shop", namespace],
    ...options,
  };
  const args = { zones: [{ id: "Z1", name: "example.com" }], discover, ...more };
  const component = new pulumi.ComponentResource("test:index:Test", "edge");
  const { wanted: records, failure } = await deriveRecords({ component, name: "edge", args, opts: {} });
  if (failure) throw new Error(failure);
  return records.map(({ hostname }) => hostname);
}

test("a mistyped namespace among others fails, or its records would be deleted", () =>
  expect(hostsIn("blgo")).rejects.toThrow(/no namespace blgo.*no record was changed.*discover.allowEmpty/));

test("a custom kind that the cluster does not serve fails, as it may be mistyped", () => {
  const customKinds = [{ apiVersion: "serving.knative.dev/v1", kind: "DomainMaping", hostnames: () => [] }];
  return expect(hostsIn("empty", {}, { customKinds })).rejects.toThrow(/DomainMaping.*does not serve.*`customKinds`/);
});

test.each(["kinds", "annotationFilter", "gateways"])("an Output of undefined as %s is no absent filter", (key) =>
  expect(hostsIn("empty", {}, { [key]: pulumi.output(undefined) })).rejects.toThrow(
    `${key}: It turned out to be undefined`,
  ),
);

test.each([
  ["is empty", "empty", {}],
  ["may not be looked up", "forbidden", {}],
  ["is missing, under allowEmpty,", "blgo", { allowEmpty: true }],
])("a namespace that %s is no error", async (_, namespace, options) =>
  expect(await hostsIn(namespace, options)).toEqual(["api.example.com"]),
);
