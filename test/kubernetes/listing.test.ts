// Listings that a real API server does not give on demand.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { DiscoveryError } from "../../provider/kubernetes/discovery/errors";
import { Lister } from "../../provider/kubernetes/discovery/lister";
import { readCollection } from "../../provider/kubernetes/discovery/pages";
import { KINDS } from "../../provider/kubernetes/kinds";
import { customKind } from "../../provider/kubernetes/kinds/custom";
import { checkout } from "../../scripts/toolchain";

const page = (names: string[], next?: string) => ({ kind: "ServiceList", metadata: { continue: next }, items: names });

async function read(replies: Record<string, unknown>) {
  const get = async (url: string) => {
    const reply = replies[url.replace("/services?", "")];
    if (typeof reply === "number") throw new DiscoveryError("Refused.", reply);
    return reply;
  };
  return (await readCollection({ get }, { path: "/services" }, 1))?.items;
}

test("an expired continue token starts the list again, and nothing of the first attempt is kept", async () => {
  const replies = { "limit=1": page(["gone"], "t"), "limit=1&continue=t": 410, "limit=0": page(["a", "b"]) };
  expect(await read(replies)).toEqual(["a", "b"]);
});

test.each([
  ["is refused", 403, "Refused"],
  ["is missing", undefined, "is incomplete"],
  ["is no list", { kind: "Status" }, "is incomplete"],
  ["leads to itself", page(["b"], "t"), "does not end"],
])("a second page that %s fails the list", (_, second, message) =>
  expect(read({ "limit=1": page(["a"], "t"), "limit=1&continue=t": second })).rejects.toThrow(message),
);

test("the bulk of an object is dropped as it arrives", async () => {
  const annotations = { "kubectl.kubernetes.io/last-applied-configuration": "{}", kept: "yes" };
  const node = { metadata: { managedFields: [{}], annotations }, status: { images: [{}], addresses: [] } };
  expect(await read({ "limit=1": page([node]) })).toEqual([
    { metadata: { annotations: { kept: "yes" } }, status: { addresses: [] } },
  ]);
});

test("a custom kind that has moved to another version is not taken for one with no objects", async () => {
  const replies = {
    "/apis": {
      kind: "APIGroupList",
      groups: [{ name: "acme.example", versions: [{ version: "v2" }, { version: "v1" }] }],
    },
    "/apis/acme.example/v1": { resources: [{ kind: "Page", name: "pages" }] },
    "/apis/acme.example/v2": { resources: [{ kind: "Site", name: "sites" }] },
  };
  const lister = await Lister.of({ get: async (url: string) => replies[url] });
  const list = (apiVersion: string, kind: string) =>
    lister.list({ kind: customKind({ apiVersion, kind, hostnames: () => [] }) });
  for (const apiVersion of ["acme.example/v1", "acme.example/v1beta1"]) {
    await expect(list(apiVersion, "Site")).rejects.toThrow(/serves Site as acme.example\/v2.*`customKinds`/);
  }
  expect(await list("acme.example/v1", "Blog")).toEqual({ items: [] });
});

test("the role in the manual lists every kind, and no other", () => {
  const [, role] = /```yaml\n([^]*?)```/.exec(readFileSync(join(checkout, "docs/kubernetes.md"), "utf8"));
  const granted = parse(role)
    .rules.filter(({ verbs }) => verbs.includes("list"))
    .flatMap(({ apiGroups, resources }) => apiGroups.flatMap((group) => resources.map((plural) => [group, plural])));
  expect(granted.sort()).toEqual(KINDS.map(({ group, plural }) => [group, plural]).sort());
});
