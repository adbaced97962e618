import { expect, test } from "vitest";
import { createStack, emulate, failed, markerNames, scenario, succeeded, zoneLines } from "../support";

const db = (more = "") => `new DnsRecord("db", { name: "db.example.com", targets: ["192.0.2.30"], ${more} });`;
const LINE = "db.example.com A 192.0.2.30";
const HASTY = { KUBE_ROUTE53_TIMEOUT: "2", KUBE_ROUTE53_SYNC_TIMEOUT: "1" };

test("throttling, a busy zone, server errors and a lost reply all end in success", () =>
  scenario({
    steps: [
      {
        program: db(),
        before: ({ emulator }) => {
          emulator.addFault({ kind: "throttled", action: "ListResourceRecordSets", times: 4 });
          emulator.addFault({ kind: "prior-request", times: 2 });
          emulator.addFault({ kind: "server-error", action: "ChangeResourceRecordSets", times: 2 });
          emulator.addFault({ kind: "lost-reply" });
        },
        zone: [LINE],
        after: ({ emulator, output }) => {
          expect(new Set(emulator.requests.flatMap(({ fault }) => fault ?? [])).size).toBe(4);
          expect(output).not.toContain("Diagnostics");
        },
      },
    ],
  }));

test("a run that is killed after its commit recovers in the next", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  const run = stack.up({ program: db() });
  const stop = emulator.onCommit(() => run.kill());
  failed(await run);
  stop();
  expect(zoneLines(emulator, "ZTEST1")).toEqual([LINE]);
  succeeded(await stack.run(["cancel", "--yes"]));
  expect(succeeded(await stack.up({ flags: ["--refresh"] })).output).not.toContain("unmanaged");
  succeeded(await stack.destroy());
  expect([zoneLines(emulator, "ZTEST1"), markerNames(emulator, "ZTEST1")]).toEqual([[], []]);
});

test("a failure to look is an error within the deadline, and never counts as gone", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  succeeded(await stack.up({ program: db() + db().replaceAll("db", "db2") }));
  const withFault = async (kind, command) => {
    emulator.clearFaults();
    emulator.addFault({ kind, times: Infinity });
    return command({ env: kind === "denied" ? {} : HASTY });
  };

  expect(failed(await withFault("denied", stack.refresh)).output).toMatch(
    /db.example.com: .*AccessDenied[^]*Allow route53:ListResourceRecordSets/,
  );
  const { output } = succeeded(await withFault("denied", stack.preview));
  expect(output.match(/could not read the live zone/g)).toHaveLength(1);
  expect(output).toContain("3 unchanged");
  expect(failed(await withFault("hang", stack.destroy)).output).toMatch(/TimeoutError[^]*Check the network/);
  expect(failed(await withFault("throttled", stack.destroy)).output).toMatch(/Rate exceeded|no answer within 2 s/);

  emulator.clearFaults();
  emulator.deleteZone("ZTEST1");
  const changed = db("ttl: 60") + db().replaceAll("db", "db2");
  expect(failed(await stack.up({ program: changed })).output).toContain("NoSuchHostedZone");
  succeeded(await stack.up({ program: db() }));
  expect(succeeded(await stack.refresh()).output).toContain("1 deleted");
});

test("of 40 records, the two that are refused fail alone, and a guardrail is not taken for a race", async () => {
  const emulator = await emulate({ zones: [{ name: "example.com", records: ["h3.example.com A 198.51.100.7"] }] });
  emulator.addFault({
    kind: "rejected",
    name: "h7.example.com",
    times: Infinity,
    message: "A change guardrail refuses this.",
  });
  const program = `for (let i = 0; i < 40; i++) new DnsRecord("r" + i, { name: "h" + i + ".example.com", targets: ["192.0.2.1"] });`;
  const { output } = failed(await createStack(emulator).up({ program, flags: ["--continue-on-error"] }));
  expect(markerNames(emulator, "ZTEST1")).toHaveLength(38);
  expect(output).toMatch(/\(r3\):\s+error: h3.example.com A already exists/);
  expect(output).toMatch(/\(r7\):\s+error: h7.example.com: .*A change guardrail refuses this/);
  expect(emulator.requests.filter(({ fault, changes }) => fault && changes.length === 2)).toHaveLength(1);
});

test("waitForSync ends at its deadline with the change's id, and the next run waits again", () => {
  const polls = (emulator) => emulator.requests.filter(({ action }) => action === "GetChange").length;
  return scenario({
    syncDelayMs: Infinity,
    steps: [
      {
        program: db("waitForSync: true"),
        env: { KUBE_ROUTE53_SYNC_TIMEOUT: "1" },
        fails: /change C\w+, but it is still PENDING after 1 s/,
        zone: [LINE],
      },
      {
        before: ({ emulator }) => emulator.addFault({ kind: "denied", action: "GetChange" }),
        fails: /change C\w+, but its status is unknown[^]*Allow route53:GetChange/,
      },
      {
        before: ({ emulator }) => (emulator.configure({ syncDelayMs: 1500 }), emulator.clearRequests()),
        after: ({ emulator }) => expect(polls(emulator)).toBeGreaterThan(1),
      },
    ],
  });
});
