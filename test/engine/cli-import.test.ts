import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkCodeBlocks } from "../../scripts/checks/code-blocks";
import { diffOf, kubeRoute53, marked } from "../cli/command";
import { pointAt } from "../cli/zone";
import { createStack, emulate, markerNames, succeeded } from "../support";
import { isMarker } from "../support/zones";

const heritage = (owner: string) => `"heritage=external-dns,external-dns/owner=${owner}"`;
const placed = (SetIdentifier: string, routing: object) => ({
  Name: `${SetIdentifier}.example.com`,
  Type: "A",
  TTL: 30,
  ResourceRecords: [{ Value: "192.0.2.1" }],
  SetIdentifier,
  ...routing,
});

const RECORDS = [
  "example.com MX 10 Mail.Example.com., 20 backup.example.net [ttl=86400]",
  'example.com TXT "v=spf1 -all", "split " "here", "caf\\303\\251 \\"q\\" \\\\ ${x}", "\\377", ""',
  'example.com CAA 0 issue "amazon.com"',
  "*.example.com AAAA 2001:DB8:0:0::1 [ttl=0]",
  "sub.example.com NS ns1.example.net",
  "www.example.com CNAME web-1.us-east-1.elb.amazonaws.com.",
  "lb.example.com A alias dualstack.web-1.us-east-1.elb.amazonaws.com [zone=Z35SXDOTRQ7X7K]",
  "origin.example.com A 192.0.2.1",
  "near.example.com A alias origin.example.com [health=true]",
  "api.example.com A 192.0.2.1 [ttl=60 id=blue weight=0]",
  "api.example.com A 192.0.2.2 [ttl=60 id=green weight=9]",
  "db.example.com A 192.0.2.1 [id=main failover=PRIMARY check=abc-123]",
  placed("geo", { GeoLocation: { CountryCode: "US", SubdivisionCode: "WA" } }),
  placed("proximity", { GeoProximityLocation: { Coordinates: { Latitude: "1.50", Longitude: "-2.25" }, Bias: 5 } }),
  "shop.example.com A alias origin.example.com",
  `edns-cname-shop.example.com TXT ${heritage("old")}, "mine"`,
  "cart.example.com A 192.0.2.3",
  `edns-a-cart.example.com TXT ${heritage("old")}`,
];
const THEIRS = ["theirs.example.com A 192.0.2.4", `edns-a-theirs.example.com TXT ${heritage("other")}`];

test("the first up of an import changes no record, and a release is the way out again", async () => {
  const emulator = await emulate({ zones: [{ name: "example.com", records: [...RECORDS, ...THEIRS] }] });
  pointAt(emulator);
  const zone = ["--zone", "example.com"];
  const naming = ["--txt-prefix", "edns-"];
  const { stdout: code } = await kubeRoute53(["import", ...zone, ...naming, "--from", "old"]);
  expect(checkCodeBlocks(new Map([["records.md", `\`\`\`ts\n${code}\`\`\`\n`]]))).toEqual([]);
  expect([...code.matchAll(/^\/\/ Skipped (\S+ \w+)/gm)].map(([, set]) => set)).toEqual([
    "example.com NS",
    "example.com SOA",
    "edns-a-cart.example.com TXT",
    "edns-a-theirs.example.com TXT",
    "theirs.example.com A",
  ]);

  const records = () => emulator.recordSets("ZTEST1").filter((set) => !isMarker(set));
  const expected = records()
    .map((set) => ({ ...set, ResourceRecords: set.ResourceRecords?.filter(({ Value }) => Value !== heritage("old")) }))
    .filter((set) => set.ResourceRecords?.length !== 0);
  const stack = createStack(emulator);
  writeFileSync(join(stack.folder, "records.mjs"), code);
  const preview = await stack.previewJson({ program: `await import("./records.mjs");` });
  // Only the set that loses external-dns's marker.
  expect(marked((await diffOf(stack, preview)).stdout)).toEqual([expect.stringContaining("~ edns-cname-shop")]);
  succeeded(await stack.up());
  expect(records()).toEqual(expected);

  const state = await stack.state();
  const audit = await kubeRoute53(["audit", ...zone, ...naming, "--state", "-", "--format=json"], state);
  expect(audit.code, audit.stdout).toBe(0);
  const { recordSets, findings } = JSON.parse(audit.stdout);
  expect(recordSets.filter(({ owners }) => owners[0]?.owner === stack.owner)).toHaveLength(RECORDS.length - 1);
  // The emulator has no check abc-123.
  expect(findings.filter(({ owners }) => owners.includes(stack.owner)).map(({ kind }) => kind)).toEqual([
    "missing-health-check",
  ]);
  const release = ["release", ...zone, "--owner", stack.owner, "--yes"];
  expect((await kubeRoute53([...release, "--state", "-", "--delete-records"], state)).stdout).toContain(
    "no left-over records",
  );
  expect((await kubeRoute53(release)).code).toBe(0);
  succeeded(await stack.destroy());
  expect(records()).toEqual(expected);
  expect(markerNames(emulator, "ZTEST1")).toEqual([]);
});
