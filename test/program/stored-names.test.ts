// These are in users' state. A change here breaks every stack that exists.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import * as entry from "../../provider/dynamic-provider";
import { searchingLoader } from "../../provider/program/sdk/loader";

const { resources } = JSON.parse(readFileSync(join(__dirname, "../fixtures/format-1/state.json"), "utf8")).deployment;

test.each([
  ["record", "pulumi-nodejs:dynamic/route53:Record"],
  ["sync", "pulumi-nodejs:dynamic/route53:Sync"],
])("the %s loader is the released text, is small, and finds its provider", (provider, type) => {
  expect(searchingLoader(provider)).toBe(resources.find((resource) => resource.type === type).inputs.__provider);
  expect(searchingLoader(provider).length).toBeLessThan(4096);
  expect(entry[provider].create).toBeTypeOf("function");
});

// The upgrade test shows that today's code gives the fixture's URNs, so pinning those pins the code.
test("type tokens and child names", () => {
  const urns = resources
    .map(({ urn }) => urn.replace("urn:pulumi:dev::test::", ""))
    .filter((urn) => urn.startsWith("kube-route53:"));
  const under = (parent, type, names) =>
    names.map((name) => `kube-route53:index:${parent}$pulumi-nodejs:dynamic/route53:${type}::${name}`);
  const hosts = [
    "web.example.com/ZONE/set=blue%2F1",
    "options.example.com/ZONE",
    "held.example.com/ZONE",
    "text.example.com/ZONE/type=TXT",
  ];
  expect(urns.sort()).toEqual(
    [
      "kube-route53:index:KubernetesDns::edge",
      ...under(
        "KubernetesDns",
        "Record",
        hosts.flatMap((host) => ["public", "private"].map((zone) => `edge/${host.replace("ZONE", zone)}`)),
      ),
      ...under("KubernetesDns", "Sync", ["edge-sync"]),
      "kube-route53:index:FederatedDns::shop",
      ...under(
        "FederatedDns",
        "Record",
        ["up", "down"].flatMap((cluster) => ["global", "region", "zone"].map((level) => `shop/${cluster}/${level}`)),
      ),
    ].sort(),
  );
});
