import { expect, test } from "vitest";
import { cliIsAtLeast, createStack, emulate, failed, markerNames, succeeded, zoneLines } from "../support";
import { changedRecords, moved, withAws } from "./aws-programs";

test("a move that fails, or leaves records out, loses none and ends in the next run", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  const program = (fails: boolean) =>
    withAws(`const lb = new Upstream("lb", { value: "192.0.2.1", fails: ${fails} });
      const record = (name, ip) => new aws.route53.Record(name, { zoneId: "ZTEST1", name, type: "A", ttl: 300, records: [ip] });
      new aws.s3.Bucket("site");
      record("dependent", lb.value);
      for (const name of ["denied", "targeted", "untargeted"]) record(name, "192.0.2.1");`);
  succeeded(await stack.up({ program: program(false) }));
  const changed = changedRecords(emulator);

  const target = "urn:pulumi:dev::test::pulumi-nodejs:dynamic/route53:Record::targeted";
  emulator.addFault({ kind: "denied", action: "ListResourceRecordSets", times: Infinity });
  failed(await stack.up({ program: moved(program(true)), flags: ["--continue-on-error"] }));
  emulator.clearFaults();
  // Whether Pulumi gets through these depends on its version. What matters is what they leave.
  if (cliIsAtLeast(200)) await stack.up({ program: moved(program(false)), flags: ["--refresh", "--run-program"] });
  await stack.up({ program: moved(program(false)), flags: ["--target", target] });
  succeeded(await stack.up());
  expect([changed, markerNames(emulator, "ZTEST1").length]).toEqual([[], 4]);

  succeeded(await stack.destroy());
  expect(zoneLines(emulator, "ZTEST1")).toEqual([]);
});
