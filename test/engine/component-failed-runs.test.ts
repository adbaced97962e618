// A component whose inputs are missing, because a resource has failed or was not targeted, deletes nothing.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ingress, lb } from "../kubernetes/manifests";
import { cliIsAtLeast, createStack, emulate, failed, succeeded, UPSTREAM_FAILURE, zoneLines } from "../support";
import { isMarker } from "../support/zones";
import { review } from "./component-programs";
import { code } from "./kubernetes-programs";

const GO_ON = ["--continue-on-error"];
const REFUSED = "because something has failed in this run";
const web = (host: string) => code(ingress(host, [`${host}.example.com`]));
const writes = (emulator) => emulator.requests.filter(({ changes }) => changes);

/** A component for each way in which an upstream can decide which children there are. */
const program = (upstream: string) => `
  new Upstream("network", { value: 1 });
  const given = new Upstream("cluster", { ${upstream} }).value;
  const later = (value) => given.apply(() => value);
  const zones = ["example.com"];
  const options = { protect: process.env.PROTECT !== undefined };
  new KubernetesDns("objects", { zones, objects: later([${web("a")}]), waitForSync: true }, options);
  new KubernetesDns("zones", { zones: later(zones), objects: [${web("b")}] }, options);
  new KubernetesDns("filter", { zones, objects: [${web("c")}], domains: later({ include: zones }), strict: true }, options);
  new KubernetesDns("names", { zones, services: [{ source: { status: ${code(lb("192.0.2.4"))} }, hostnames: later(["d.example.com"]) }] }, options);
  new KubernetesDns("secret", { zones, objects: pulumi.secret(later([${web("hidden")}])) }, options);
  new FederatedDns("federated", {
    zone: "example.com", domain: "example.com", service: "web", namespace: "shop", federation: "prod",
    clusters: later([{ name: "east", region: "east", availabilityZone: "a", targets: ["192.0.2.5"] }]),
  }, options);`;

test("records outlast a targeted first run, a failed upstream and an incomplete preview", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  const target = ["--target", "**::network"];
  succeeded(await stack.up({ program: program("value: 1"), flags: target }));
  expect(zoneLines(emulator, "example.com")).toEqual([]);

  succeeded(await stack.up({ env: { PROTECT: "yes" } }));
  const published = zoneLines(emulator, "example.com");
  expect(published).toHaveLength(8);
  emulator.clearRequests();

  const {
    steps,
    code: status,
    stdout,
  } = await review(stack, { program: program("value: 2"), env: { PROTECT: "yes" } });
  expect(steps).toEqual(["update cluster"]);
  expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringContaining("incomplete") });
  expect(stdout).not.toContain("No DNS changes");

  const { output } = failed(await stack.up({ program: program("value: 2, fails: true"), flags: GO_ON }));
  expect(output).toContain(UPSTREAM_FAILURE);
  expect(output).toContain("as a resource has failed or was not targeted, so no record is deleted");
  expect(output).not.toMatch(/Give exactly one of|hidden\.example/);
  // The memory of that run must serve the next.
  failed(await stack.up({ flags: GO_ON }));
  // The inputs now come from a resource that does not exist.
  const renamed = program("value: 1").replace('"cluster"', '"another"');
  succeeded(await stack.up({ program: renamed, flags: target }));
  expect(writes(emulator)).toEqual([]);
  expect(JSON.stringify(await stack.state())).not.toContain("hidden.example");

  succeeded(await stack.up({ program: program("value: 1") }));
  expect(writes(emulator)).toEqual([]);
  succeeded(await stack.destroy());
  expect(zoneLines(emulator, "example.com")).toEqual([]);
});

test("nothing is deleted behind a resource that was skipped, nor under a failed dependency", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  const chain = (fails: boolean) => `
    const cluster = new Upstream("cluster", { value: 1, fails: ${fails} });
    const chart = ${fails} && new Upstream("chart", { value: [${web("a")}] }, { dependsOn: cluster });
    const listed = chart ? chart.value.apply((list) => list ?? []) : [${web("a")}];
    new KubernetesDns("fallback", { zones: ["example.com"], objects: listed });
    const objects = cluster.value.apply(() => [${web("b")}]);
    new KubernetesDns("waiting", { zones: ["example.com"], objects }, { dependsOn: cluster });`;
  succeeded(await stack.up({ program: chain(false) }));
  emulator.clearRequests();
  failed(await stack.up({ program: chain(true), flags: GO_ON }));
  expect(writes(emulator)).toEqual([]);

  // With neither its memory nor its zones, it cannot even name its children.
  emulator.addFault({ kind: "denied", action: "ListResourceRecordSets", times: Infinity });
  // CLI 3.125 never gets to a delete: it ends the run when a component that it has skipped registers its outputs.
  const ending = cliIsAtLeast(126) ? REFUSED : "whose registration isn't pending";
  expect(failed(await stack.up({ flags: GO_ON })).output).toContain(ending);
  expect(writes(emulator)).toEqual([]);
  expect(zoneLines(emulator, "example.com")).toHaveLength(2);
});

test("the first run after an upgrade loses nothing", async () => {
  const folder = join(__dirname, "../fixtures/format-1");
  const emulator = await emulate({ zones: JSON.parse(readFileSync(join(folder, "zones.json"), "utf8")) });
  const stack = createStack(emulator);
  succeeded(await stack.run(["stack", "import", "--file", join(folder, "state.json")]));
  // A marker gets the stack's id, so it has to keep its name and its claims' tokens, not its text.
  const tokensIn = ({ ResourceRecords }) =>
    ResourceRecords.map(({ Value }) => Value.replaceAll('" "', ""))
      .join()
      .match(/'token':'\w+'/g)
      .sort();
  const standing = () =>
    ["ZPUBLIC", "ZPRIVATE"]
      .flatMap((zone) => emulator.recordSets(zone))
      .map((set) => (isMarker(set) ? [set.Name, tokensIn(set)] : set));
  const before = standing();
  const upgraded = `const { value } = new Upstream("cluster", { value: [], fails: true });
    ${readFileSync(join(folder, "program.txt"), "utf8").replace(/(objects|clusters): \[\n[^]*?\n {2}\],/g, "$1: value,")}`;
  expect(upgraded.match(/: value,/g)).toHaveLength(2);

  const { steps } = await review(stack, { program: upgraded });
  expect(steps.filter((step) => /edge|shop/.test(step))).toEqual([]);
  // Under another name, they cannot find their claims.
  const renamed = upgraded.replace(
    /Dns\("(edge|shop)", (\{\n[^]*?\n\})\)/g,
    'Dns("$1-2", $2, { aliases: [{ name: "$1" }] })',
  );
  const { output } = failed(await stack.up({ program: renamed, flags: GO_ON }));
  expect(output).toContain(REFUSED);
  expect(standing()).toEqual(before);

  succeeded(await stack.run(["stack", "import", "--file", join(folder, "state.json")], { program: upgraded }));
  expect(failed(await stack.up({ flags: GO_ON })).output).toContain(UPSTREAM_FAILURE);
  expect(standing()).toEqual(before);
});

test("Pulumi's markup in a foreign value stays text", async () => {
  const emulator = await emulate({ zones: [{ name: "example.com", records: ['example.com TXT "<{%x%}>"'] }] });
  const stack = createStack(emulator);
  const { output } = await stack.up({
    program: `new DnsRecord("txt", { name: "example.com", type: "TXT", values: ["ours"], onConflict: "warn" });`,
    flags: ["--color", "always"],
  });
  expect(output).toContain("<\\u{7b}%x%}>");
});
