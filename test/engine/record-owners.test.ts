import { expect, test } from "vitest";
import { createStack, emulate, failed, markerNames, scenario, succeeded, zoneLines } from "../support";

const HERITAGE = '"heritage=external-dns,external-dns/owner=cluster-1"';

/** Deploys stacks whose programs wait for each other, against a slow server, so that their writes really race. */
async function racing(emulator, stacks, program) {
  const meeting = `${stacks[0].folder}/ready`;
  const together = `const fs = require("node:fs");
    fs.appendFileSync(${JSON.stringify(meeting)}, ".");
    while (fs.statSync(${JSON.stringify(meeting)}).size < ${stacks.length}) await new Promise((wake) => setTimeout(wake, 20));`;
  emulator.configure({ latencyMs: 1000 });
  const outcomes = await Promise.all(stacks.map((stack, index) => stack.up({ program: together + program(index) })));
  emulator.configure({ latencyMs: 0 });
  return outcomes;
}

test("what exists already: the preview says what `up` will meet, and one conflict fails alone", () => {
  const existing = [
    "equal.example.com A 192.0.2.10",
    "shop.example.com A 198.51.100.7",
    "demo.example.com CNAME theirs.example.net",
    "old.example.com A 198.51.100.8",
    "edns.example.com A 192.0.2.10",
    `a-edns.example.com TXT ${HERITAGE}`,
  ];
  const hosts = Array.from({ length: 20 }, (_, index) => `h${index}.example.com A 192.0.2.10`);
  const program = (demo) => `
    const record = (label, args) => new DnsRecord(label, { name: label + ".example.com", targets: ["192.0.2.10"], ...args });
    for (let index = 0; index < 20; index++) record("h" + index);
    exports.equal = record("equal").status;
    exports.shop = record("shop", { onConflict: "warn" }).status;
    record("old", { adopt: true });
    record("edns", { adopt: { from: "cluster-1" } });
    ${demo}`;
  const landed = [...hosts, existing[0], existing[2], "old.example.com A 192.0.2.10", existing[4]];
  return scenario({
    zones: [{ name: "example.com", records: existing }],
    steps: [
      {
        program: program('record("demo");'),
        preview: [
          "`pulumi up` will refuse this record. demo.example.com CNAME already exists in zone example.com (ZTEST1) with theirs.example.net",
          "will adopt old.example.com, which holds A 198.51.100.8 (TTL 300). It is overwritten",
          "will adopt edns.example.com, which holds A 192.0.2.10 (TTL 300). It stays as it is",
          "equal.example.com A already exists in zone example.com (ZTEST1) as declared",
          "shop.example.com is blocked",
        ],
        command: "refresh",
      },
      {
        flags: ["--continue-on-error"],
        fails: /demo.example.com CNAME already exists/,
        zone: [...landed, existing[1]],
      },
      {
        program: program(""),
        output: ["shop.example.com is blocked", "keep that resource's name and parent"],
        settles: false,
        after: async ({ stack }) => expect(await stack.outputs()).toEqual({ equal: "unmanaged", shop: "blocked" }),
      },
      { edit: ["delete shop.example.com A"], zone: [...landed, "shop.example.com A 192.0.2.10"] },
    ],
    afterDestroy: [existing[0], existing[2]],
  });
});

test("a marker that may have a prefix stops an adoption, until the program says that there is none", () => {
  const [record, marker] = ["www.example.com A 192.0.2.10", `old-a-www.example.com TXT ${HERITAGE}`];
  const program = (adopt) =>
    `new DnsRecord("www", { name: "www.example.com", targets: ["192.0.2.10"], adopt: ${adopt} });`;
  const doubt = 'external-dns may hold it for the owner "cluster-1"';
  return scenario({
    zones: [{ name: "example.com", records: [record, marker] }],
    steps: [
      { program: program("true"), preview: doubt, fails: doubt, markers: [] },
      { program: program("{ externalDns: {} }"), markers: ["_pulumi-owner.www.example.com"] },
    ],
    afterDestroy: [marker],
  });
});

test("a record moves from a resource that deletes blindly, with no gap", () => {
  const line = "www.example.com A 192.0.2.10";
  const blind = (opts) => `
    const provider = {
      create: async () => ({ id: "www", outs: {} }),
      async delete() {
        const { Route53 } = require("@aws-sdk/client-route-53");
        const ResourceRecordSet = { Name: "www.example.com", Type: "A", TTL: 300, ResourceRecords: [{ Value: "192.0.2.10" }] };
        await new Route53().changeResourceRecordSets({ HostedZoneId: "ZTEST1", ChangeBatch: { Changes: [{ Action: "DELETE", ResourceRecordSet }] } });
      },
    };
    new (class extends pulumi.dynamic.Resource {})(provider, "blind", {}, ${opts});`;
  const ours = `new DnsRecord("www", { name: "www.example.com", targets: ["192.0.2.10"], adopt: true });`;
  return scenario({
    zones: [{ name: "example.com", records: [line] }],
    steps: [
      { program: blind("{ retainOnDelete: true }"), settles: false },
      { program: ours, output: /1 deleted/, markers: ["_pulumi-owner.www.example.com"] },
      { title: "without the recipe", program: blind("{}") + ours, settles: false },
      {
        title: "no marker can stop that delete, and the next run repairs it",
        before: async ({ emulator, stack }) => {
          succeeded(await stack.up({ program: ours }));
          expect(zoneLines(emulator, "ZTEST1")).toEqual([]);
        },
      },
    ],
    afterDestroy: [],
  });
});

test("eight stacks that add to one shared set at once lose no value", async () => {
  const emulator = await emulate({ zoneLockMs: 50 });
  const stacks = Array.from({ length: 8 }, (_, index) => createStack(emulator, { name: `s${index}` }));
  const program = (index) =>
    `new DnsRecord("a", { name: "api.example.com", zone: { id: "ZTEST1", name: "example.com" }, shared: true, targets: ["192.0.2.${index}"] });`;
  const addresses = stacks.map((_, index) => `192.0.2.${index}`);
  (await racing(emulator, stacks, program)).forEach(succeeded);
  expect(zoneLines(emulator, "ZTEST1")).toEqual([`api.example.com A ${addresses.join(", ")}`]);
  expect(emulator.requests.some(({ error }) => error === "InvalidChangeBatch")).toBe(true);
  (await Promise.all(stacks.slice(0, 2).map((stack) => stack.destroy()))).forEach(succeeded);
  expect(zoneLines(emulator, "ZTEST1")).toEqual([`api.example.com A ${addresses.slice(2).join(", ")}`]);
});

test("of two stacks that race for a wildcard one wins, and the other can take it over by name", async () => {
  const emulator = await emulate();
  const stacks = ["blue", "green"].map((name) => createStack(emulator, { name }));
  const program = (index, adopt = "") =>
    `new DnsRecord("a", { name: "*.apps.example.com", targets: ["192.0.2.${index}"], ${adopt} });`;
  const outcomes = await racing(emulator, stacks, program);
  const winner = outcomes.findIndex(({ exitCode }) => exitCode === 0);
  const loser = 1 - winner;
  expect(failed(outcomes[loser]).output).toContain(`its owner is "${stacks[winner].owner}"`);
  expect(zoneLines(emulator, "ZTEST1")).toEqual([`*.apps.example.com A 192.0.2.${winner}`]);

  succeeded(await stacks[loser].up({ program: program(loser, `adopt: { from: "${stacks[winner].owner}" }`) }));
  succeeded(await stacks[winner].destroy());
  expect(zoneLines(emulator, "ZTEST1")).toEqual([`*.apps.example.com A 192.0.2.${loser}`]);
  succeeded(await stacks[loser].destroy());
  expect([zoneLines(emulator, "ZTEST1"), markerNames(emulator, "ZTEST1")]).toEqual([[], []]);
});

test("an address that was retained in a rename does not come back when its successor is removed", () => {
  const www = (id, host, opts = "{}") =>
    `new DnsRecord("${id}", { name: "www.example.com", targets: ["192.0.2.${host}"] }, ${opts});`;
  const other = `new DnsRecord("api", { name: "api.example.com", targets: ["192.0.2.9"] });`;
  const api = "api.example.com A 192.0.2.9";
  return scenario({
    steps: [
      { program: other + www("old", 1, "{ retainOnDelete: true }"), zone: [api, "www.example.com A 192.0.2.1"] },
      { program: other + www("new", 2), zone: [api, "www.example.com A 192.0.2.2"] },
      { program: other, zone: [api], markers: ["_pulumi-owner.api.example.com"] },
    ],
  });
});
