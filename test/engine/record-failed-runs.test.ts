// Runs in which something fails or is left out. The engine still deletes what the program no longer registers.
import { expect, test } from "vitest";
import { ingress, lb } from "../kubernetes/manifests";
import {
  cliIsAtLeast,
  createStack,
  emulate,
  failed,
  markerNames,
  scenario,
  succeeded,
  UPSTREAM_FAILURE,
  zoneLines,
} from "../support";
import { code } from "./kubernetes-programs";

const ONWARD = ["--continue-on-error"];
const record = (id, label, args, opts = "{}") =>
  `new DnsRecord("${id}", { name: "${label}.example.com", ${args} }, ${opts});`;
const fixed = (id, label) => record(id, label, `targets: ["192.0.2.1"]`);
const lines = (...labels) => labels.map((label) => `${label}.example.com A 192.0.2.1`);

const stays = (label) => new RegExp(`${label}.example.com stays in zone .*, because something has failed in this run`);
const urn = (type, name) => `urn:pulumi:dev::test::pulumi-nodejs:${type}::${name}`;
const recordUrn = (name) => urn("dynamic/route53:Record", name);

/** `up` with a program whose records take their inputs from `up.value`, which is unknown when it fails. */
const upstream = (fails) => `
  const broken = new Upstream("cluster", { value: "${fails}", fails: ${fails} });
  const up = new Upstream("lb", { value: "192.0.2.1" }, { dependsOn: broken });
  const from = (value) => pulumi.all([up.value, up.id, broken.id]).apply(() => value);`;

test("a record stays while its successor is refused or skipped, and goes with it later", () => {
  const TEXT = 'refused.example.com TXT "foreign"';
  const same =
    record("same", "same", `targets: from(["192.0.2.1"]), whenEmpty: "withdraw"`) +
    record("text", "text", `type: from("TXT"), values: [from("a")], ttl: from(300)`);
  const skipped =
    record("skipped-2", "skipped", `targets: from(["192.0.2.1"])`) +
    record("waits-2", "waits", `targets: ["192.0.2.1"]`, "{ dependsOn: up }");
  const kept = [TEXT, 'text.example.com TXT "a"', ...lines("same", "skipped", "waits")];
  return scenario({
    zones: [{ name: "example.com", records: [TEXT] }],
    steps: [
      {
        program: upstream(false) + same + ["refused", "skipped", "waits", "old"].map((id) => fixed(id, id)).join(""),
        zone: [...kept, ...lines("refused", "old")],
        settles: false,
      },
      {
        program: upstream(true) + same + skipped + record("refused-2", "refused", `targets: ["lb.example.net"]`),
        flags: ONWARD,
        fails: ["refused", "skipped", "waits", "old"].map(stays),
        zone: [...kept, ...lines("refused", "old")],
        after: ({ output }) => expect(output).not.toMatch(/Give exactly one|need a `type`/),
      },
      { title: "the refused one is dropped", program: upstream(false) + same + skipped, zone: kept },
    ],
  });
});

test("a run in which anything fails deletes no record, and the next clean one does", () => {
  const web = (host) => code(ingress(host, [`${host}.example.com`], lb("192.0.2.1")));
  const zones = `zones: ["example.com"]`;
  const program = (fails, suffix) => `
    const { value } = new Upstream("cluster", { value: "${suffix}", fails: ${fails} });
    value.apply(() => { ${fixed("inside", "inside")} });
    value.apply(() => void new KubernetesDns("inside", { ${zones}, objects: [${web("a")}] }));
    new KubernetesDns("plain${suffix}", { ${zones}, objects: value.apply(() => [${web("b")}]) });
    new KubernetesDns("aliased${suffix}", { ${zones}, objects: value.apply(() => [${web("c")}]) }, { aliases: [{ name: "aliased1" }] });
    new DnsRecord("named${suffix}", { name: value.apply(() => "named.example.com"), targets: ["192.0.2.1"] });`;
  const declared = lines("inside", "a", "b", "c", "named");
  const unreadable = code(`exports.handler = () => ({ read: async () => { throw new Error("no such thing"); } });`);
  const missing = `new pulumi.CustomResource("pulumi-nodejs:dynamic:Resource", "read", { __provider: ${unreadable} }, { id: "missing" });`;
  return scenario({
    steps: [
      { program: program(false, 1) + fixed("old", "old"), zone: [...declared, ...lines("old")], settles: false },
      { program: program(true, 2), flags: ONWARD, fails: ["inside", "a", "b", "named", "old"].map(stays) },
      { title: "a read fails", program: program(false, 2) + missing, flags: ONWARD, fails: "no such thing" },
      { program: program(false, 2), zone: declared },
    ],
  });
});

test("a failure counts in a program that makes no record at all in that run", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  const program = (fails) => `
    const provider = new pulumi.ProviderResource("pulumi-nodejs", "own", {});
    new Upstream("cluster", { value: ${fails}, fails: ${fails} }).value.apply(() => {
      ${fixed("www", "www")} ${record("apart", "apart", `targets: ["192.0.2.1"]`, "{ provider }")}
    });`;
  succeeded(await stack.up({ program: program(false) }));
  expect(failed(await stack.up({ program: program(true), flags: ONWARD })).output).toMatch(stays("www"));
  expect(zoneLines(emulator, "ZTEST1")).toEqual(lines("apart", "www"));
});

test("records that are named by position have no gap while a value is slow, or fails", () => {
  const list = (label, ...records) => records.map((args, index) => record(`${label}${index}`, label, args)).join("");
  const mx = (value = `"10 mail.example.com"`) => `type: "MX", values: [${value}]`;
  const txt = `type: "TXT", values: ["v=spf1 -all"]`;
  const slow = list("a", txt, mx(`new Promise((resolve) => setTimeout(resolve, 2000, "10 mail.example.com"))`));
  const failing = list("b", txt, mx(`new Upstream("mail", { value: 1, fails: true }).value`));
  const [MX, TXT] = ["MX 10 mail.example.com", 'TXT "v=spf1 -all"'].map(
    (rest) => (label) => `${label}.example.com ${rest}`,
  );
  return scenario({
    steps: [
      { program: list("a", mx()) + list("b", mx()), zone: [MX("a"), MX("b")], settles: false },
      { program: slow + list("b", mx()), zone: [MX("a"), TXT("a"), MX("b")], settles: false },
      { program: slow + failing, flags: ONWARD, fails: UPSTREAM_FAILURE, zone: [MX("a"), TXT("a"), MX("b"), TXT("b")] },
      { program: slow + list("b", txt, mx()) },
    ],
  });
});

test("a run that leaves a successor out keeps the record, and a destroy does not", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  const first = upstream(false) + record("a", "www", `targets: from(["192.0.2.1"])`) + fixed("c", "other");
  succeeded(await stack.up({ program: first, flags: ["--target", urn("dynamic:Resource", "cluster")] }));
  succeeded(await stack.up({ program: first + fixed("old", "old") }));

  const expectKept = async (program, successor, flags) => {
    const { output } = failed(await stack.up({ program: upstream(false) + program, flags: [...flags, ...ONWARD] }));
    expect(output).toContain(`the resource "${successor}" declares it`);
    expect(zoneLines(emulator, "ZTEST1")).toEqual(lines("other", "www"));
  };
  const renamed = fixed("b", "www") + fixed("c", "other");
  // To be left out is no failure, so a record that nothing declares goes.
  await expectKept(renamed, "b", ["--target", recordUrn("a"), "--target", recordUrn("old")]);
  await expectKept(fixed("c", "www"), "c", ["--target", recordUrn("a")]);
  if (cliIsAtLeast(160)) await expectKept(renamed, "b", ["--exclude", recordUrn("b")]);

  const unborn = `new DnsRecord("d", { name: new Upstream("new", { value: "d.example.com" }).value, targets: [] });`;
  const runProgram = cliIsAtLeast(182) ? ["--run-program"] : [];
  succeeded(await stack.destroy({ program: upstream(false) + renamed + unborn, flags: runProgram }));
  expect([zoneLines(emulator, "ZTEST1"), markerNames(emulator, "ZTEST1")]).toEqual([[], []]);
  expect((await stack.state()).deployment.resources ?? []).toEqual([]);
});

test("a replacement that deletes first has no gap, and loses nothing when its create is refused", () => {
  const FOREIGN = "taken.example.com A 198.51.100.7";
  const program = (label, ttl) =>
    record("same", "same", `targets: ["192.0.2.1"], ttl: ${ttl}`, `{ replaceOnChanges: ["ttl"], ...first }`) +
    record("moved", label, `targets: ["192.0.2.1"]`, "first");
  // With this setting the engine deletes first, whatever the resource says.
  const config = cliIsAtLeast(146) ? { "pulumi:autonaming": { mode: "verbatim" } } : undefined;
  const first = `const first = ${config ? "{}" : "{ deleteBeforeReplace: true }"};`;
  const SHORT = "same.example.com A 192.0.2.1 [ttl=60]";
  return scenario({
    zones: [{ name: "example.com", records: [FOREIGN] }],
    steps: [
      { config, program: first + program("old", 300), zone: [FOREIGN, ...lines("same", "old")], settles: false },
      {
        program: first + program("taken", 60),
        flags: ONWARD,
        fails: "nobody has marked it",
        zone: [FOREIGN, SHORT, ...lines("old")],
      },
      { program: first + program("new", 60), zone: [FOREIGN, SHORT, ...lines("new")] },
    ],
  });
});
