// Runs in which the provider of a record that is to go hears nothing from the program.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createStack, emulate, failed, markerNames, succeeded, zoneLines } from "../support";
import { UPSTREAM_CLASS } from "../support/upstream";
import { moved, withAws } from "./aws-programs";

const ONWARD = ["--continue-on-error"];
const lines = (...labels) => labels.map((label) => `${label}.example.com A 192.0.2.1`);

test("a revert that drops the import deletes nothing where the run or the state cannot be told", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  const record = (name, allowOverwrite) => `new aws.route53.Record("${name}", {
    zoneId: require("@pulumi/pulumi").secret("ZTEST1"),
    name: "${name}", type: "A", ttl: 300, records: ["192.0.2.1"], allowOverwrite: ${allowOverwrite},
  });`;
  const revert = (program) =>
    writeFileSync(join(stack.folder, "index.js"), `const aws = require("@pulumi/aws");\n${program}`);
  succeeded(await stack.up({ program: moved(withAws(record("www", false) + record("old", false))) }));

  revert(record("www", false));
  expect(failed(await stack.up({ flags: ONWARD })).output).toContain("once without --continue-on-error");
  expect(zoneLines(emulator, "ZTEST1")).toEqual(lines("old", "www"));

  revert(record("www", true));
  const env = { PULUMI_EXPERIMENTAL: "true", PULUMI_SKIP_CHECKPOINTS: "true" };
  expect(failed(await stack.up({ env })).output).toContain("does not show this run");
  expect(zoneLines(emulator, "ZTEST1")).toEqual(lines("old", "www"));

  succeeded(await stack.up());
  expect([zoneLines(emulator, "ZTEST1"), markerNames(emulator, "ZTEST1")]).toEqual([lines("www"), []]);
});

test("turning the default provider off or on loses no record, and a destroy needs no state", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  const record = (id, label) => `new DnsRecord("${id}", { name: "${label}.example.com", targets: ["192.0.2.1"] });`;
  const program = (id, fails) => `${record(id, "www")}
    const provider = new pulumi.ProviderResource("pulumi-nodejs", "own", {});
    new Upstream("cluster", { value: ${fails}, fails: ${fails} }, { provider }).value.apply(() => { ${record("inside", "inside")} });`;
  const off = (...names) => ({ "pulumi:disable-default-providers": names });
  succeeded(await stack.up({ program: program("first", false) }));

  failed(await stack.up({ program: program("first", true), config: off("pulumi-nodejs"), flags: ONWARD }));
  expect(zoneLines(emulator, "ZTEST1")).toEqual(lines("inside", "www"));
  succeeded(await stack.up({ program: program("second", false) }));
  expect([zoneLines(emulator, "ZTEST1"), markerNames(emulator, "ZTEST1").length]).toEqual([lines("inside", "www"), 2]);

  // Back on, it is a new provider. The old one deletes the renamed record's resource, and hears nothing of the new one.
  failed(await stack.up({ program: program("second", true), config: off(), flags: ONWARD }));
  expect(zoneLines(emulator, "ZTEST1")).toEqual(lines("inside", "www"));
  succeeded(await stack.up({ program: program("third", false) }));
  expect(zoneLines(emulator, "ZTEST1")).toEqual(lines("inside", "www"));

  const env = { PULUMI_EXPERIMENTAL: "true", PULUMI_SKIP_CHECKPOINTS: "true" };
  succeeded(await stack.destroy({ env, flags: ONWARD }));
  expect(markerNames(emulator, "ZTEST1")).toEqual([]);
});

test("a program that imports the package after a resource has failed deletes nothing", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  const deploy = (fails, labels) =>
    writeFileSync(
      join(stack.folder, "index.js"),
      `const pulumi = require("@pulumi/pulumi");
      ${UPSTREAM_CLASS}
      const record = (label) =>
        new (require("pulumi-kube-route53").DnsRecord)(label, { name: label + ".example.com", targets: ["192.0.2.1"] });
      const cluster = new Upstream("cluster", { value: ${fails}, fails: ${fails} });
      cluster.value.apply(() => void record("inside"));
      cluster.urn.apply(() => ${JSON.stringify(labels)}.forEach(record));`,
    );
  deploy(false, ["old", "www"]);
  succeeded(await stack.up());

  deploy(true, ["www"]);
  const { output } = failed(await stack.up({ flags: ONWARD }));
  expect(zoneLines(emulator, "ZTEST1")).toEqual(lines("inside", "old", "www"));
  expect(output).toContain("once without --continue-on-error");

  deploy(false, ["www"]);
  succeeded(await stack.up());
  expect(zoneLines(emulator, "ZTEST1")).toEqual(lines("inside", "www"));
  succeeded(await stack.preview({ flags: ["--expect-no-changes"] }));
});

test("a failure is heard through a copy of the SDK that is loaded late, and a resource made before the import is no gap", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  const deploy = (fails, labels) =>
    writeFileSync(
      join(stack.folder, "index.js"),
      `let pulumi = require("@pulumi/pulumi");
      const early = new pulumi.ComponentResource("test:index:Early", "early");
      const { DnsRecord } = require("pulumi-kube-route53");
      for (const label of ${JSON.stringify(labels)}) new DnsRecord(label, { name: label + ".example.com", targets: ["192.0.2.1"] });
      early.urn.apply(() => {
        for (const file in require.cache) if (/@pulumi.pulumi.(?!node_modules|proto.(?!resource_grpc))/.test(file)) delete require.cache[file];
        pulumi = require("@pulumi/pulumi");
        ${UPSTREAM_CLASS}
        new Upstream("cluster", { value: ${fails}, fails: ${fails} });
      });`,
    );
  deploy(false, ["old", "www"]);
  succeeded(await stack.up());

  deploy(true, ["www"]);
  failed(await stack.up({ flags: ONWARD }));
  expect(zoneLines(emulator, "ZTEST1")).toEqual(lines("old", "www"));

  deploy(false, ["www"]);
  succeeded(await stack.up({ flags: ONWARD }));
  expect(zoneLines(emulator, "ZTEST1")).toEqual(lines("www"));
});

test("a provider that the program makes after a failure hears of it", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  const program = (fails, labels) => `
    const { urn } = new Upstream("cluster", { value: ${fails}, fails: ${fails} });
    await urn.promise();
    await require("timers/promises").setTimeout(${fails ? 5000 : 0});
    const provider = new pulumi.ProviderResource("pulumi-nodejs", "own", {});
    for (const label of ${JSON.stringify(labels)}) new DnsRecord(label, { name: label + ".example.com", targets: ["192.0.2.1"] }, { provider });`;
  succeeded(await stack.up({ program: program(false, ["old", "www"]) }));

  failed(await stack.up({ program: program(true, ["www"]), flags: ONWARD }));
  expect(zoneLines(emulator, "ZTEST1")).toEqual(lines("old", "www"));
});

test("a record with a provider of its own is left to the AWS provider that takes it back", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  const ours = (...labels) => `const provider = new pulumi.ProviderResource("pulumi-nodejs", "own", {});
    for (const label of ${JSON.stringify(labels)}) new DnsRecord(label, { name: label + ".example.com", targets: ["192.0.2.1"] }, { provider });`;
  succeeded(await stack.up({ program: ours("api", "www") }));

  const theirs = `new aws.route53.Record("back", { zoneId: "ZTEST1", name: "www", type: "A", ttl: 300, records: ["192.0.2.1"], allowOverwrite: true });`;
  succeeded(await stack.up({ program: withAws(ours("api") + theirs) }));
  expect(zoneLines(emulator, "ZTEST1")).toEqual(lines("api", "www"));
});
