// The shapes are those that the real provider gives: see engine/kubernetes-provider.test.ts.
import { expect, test } from "vitest";
import { UNKNOWN } from "../../provider/dns/unknown";
import { beforeCreation, beforeUpdate } from "../../provider/program/kubernetes-dns/dry-run";
import { lb } from "../kubernetes/manifests";

const START = Date.parse("2026-03-01T12:00:00.700Z");
const [EARLIER, NOW] = ["2026-03-01T11:59:59Z", "2026-03-01T12:00:00Z"];
const EMPTY = { loadBalancer: {} };
const ONE = lb("192.0.2.1");

function served(time: string, { spec = {}, status, annotations, manager = "pulumi-kubernetes-6a383a3f" }) {
  const managedFields = [
    { manager, time },
    { manager: "cloud", time: NOW, subresource: "status" },
  ];
  return { metadata: { uid: "d88ec14c", annotations, managedFields }, spec, status };
}

const waitFor = { "pulumi.com/waitFor": "condition=Programmed" };
const skipAwait = { "pulumi.com/skipAwait": "true" };

test.each([
  ["a new load balancer", served(NOW, { status: EMPTY }), UNKNOWN],
  ["one under a field manager of the user's", served(NOW, { status: EMPTY, manager: "mine" }), UNKNOWN],
  ["one that has lost its address", served(EARLIER, { status: EMPTY }), UNKNOWN],
  ["one that has an address", served(NOW, { status: ONE }), ONE],
  ["one that is not waited for", served(NOW, { status: EMPTY, annotations: { ...skipAwait, ...waitFor } }), EMPTY],
  ["one that is only read", served(EARLIER, { status: EMPTY, manager: "helm" }), EMPTY],
  ["a change that is waited for", served(NOW, { status: ONE, annotations: waitFor }), UNKNOWN],
  ["no change, with waitFor", served(EARLIER, { status: ONE, annotations: waitFor }), ONE],
  ["a Gateway that nothing has served", served(NOW, { status: UNKNOWN }), undefined],
  ["an echo of the inputs", { metadata: { name: "a" } }, UNKNOWN],
  ["an object whose cluster is unknown", { metadata: UNKNOWN, status: UNKNOWN }, UNKNOWN],
])("the status of %s", (_, manifest, expected) => {
  expect(beforeUpdate(manifest, START).status).toEqual(expected);
});

test.each([
  ["10.96.0.0", NOW, UNKNOWN, UNKNOWN],
  ["fd00:10::", NOW, UNKNOWN, UNKNOWN],
  ["10.96.3.122", NOW, UNKNOWN, "10.96.3.122"],
  ["10.96.3.0", EARLIER, UNKNOWN, "10.96.3.0"],
  ["None", NOW, "None", "None"],
  [undefined, NOW, undefined, undefined],
])("the cluster address %s, written at %s", (clusterIP, time, created, updated) => {
  const manifest = served(time, { spec: { clusterIP } });
  expect(beforeCreation(manifest).spec.clusterIP).toBe(created);
  expect(beforeUpdate(manifest, START).spec.clusterIP).toBe(updated);
});
