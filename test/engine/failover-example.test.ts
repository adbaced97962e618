import { expect, test } from "vitest";
import { diffOf, kubeRoute53, marked } from "../cli/command";
import { pointAt } from "../cli/zone";
import { createStack, emulate, markerNames, succeeded } from "../support";
import { checkedLines, probes } from "../support/health-checks";
import { example } from "./kubernetes-programs";

/** The stand-in provider takes a Service's status from an annotation. */
const program = (ip) => `pulumi.runtime.registerStackTransformation(({ type, props, opts }) => {
    if (type !== "kubernetes:core/v1:Service") return undefined;
    const status = JSON.stringify({ loadBalancer: { ingress: [{ ip: "${ip}" }] } });
    return { props: { ...props, metadata: { annotations: { "stand-in/status": status } } }, opts };
  });
  ${example("failover")}`;

const [EAST, MOVED, WEST] = ["1.2.3.1", "1.2.3.9", "1.2.3.2"];
const set = (id, address, policy) => `${address} [ttl=60 id=${id} ${policy} check=${address}]`;

test("two clusters: both live, one failing, a new address, failover to weights, and destroy", async () => {
  const emulator = await emulate();
  pointAt(emulator);
  const [east, west] = ["east", "west"].map((name) => createStack(emulator, { name }));
  const explained = async () =>
    JSON.parse((await kubeRoute53(["explain", "api.example.com", "--format", "json"])).stdout);
  const health = async () => (await explained()).healthChecks.map(({ status }) => status);

  // Every state that each name passes through, commit by commit.
  const histories = { api: [], www: [] };
  emulator.onCommit(() => {
    for (const [host, history] of Object.entries(histories)) {
      const sets = checkedLines(emulator, "example.com").flatMap((line) =>
        line.split(`${host}.example.com A `).slice(1),
      );
      if (String(sets) !== String(history.at(-1) ?? [])) history.push(sets);
    }
  });

  const config = (role) => ({ "test:domain": "example.com", "test:role": role });
  succeeded(await east.up({ program: program(EAST), config: config("PRIMARY") }));
  succeeded(await west.up({ program: program(WEST), config: config("SECONDARY") }));
  expect([probes(emulator), await health()]).toEqual([
    [EAST, WEST],
    ["healthy", "healthy"],
  ]);

  emulator.setHealthy(EAST, false);
  expect(await health()).toEqual(["unhealthy", "healthy"]);

  const { stdout } = await diffOf(east, await east.previewJson({ program: program(MOVED) }));
  expect(marked(stdout.split(/^health checks/m)[1]), stdout).toEqual([
    expect.stringContaining(`- HTTPS ${EAST}:443/healthz`),
    "+ (known after apply)  [uncertain]",
  ]);
  succeeded(await east.up());
  expect([probes(emulator), await health()]).toEqual([
    [WEST, MOVED],
    ["healthy", "healthy"],
  ]);

  const checks = emulator.healthChecks();
  expect(succeeded(await east.up({ config: { "test:weight": 70 } })).output).toContain(west.owner);
  succeeded(await west.up({ config: { "test:weight": 30 } }));
  expect(emulator.healthChecks()).toEqual(checks);
  succeeded(await west.preview({ flags: ["--refresh", "--expect-no-changes"] }));

  succeeded(await east.destroy());
  expect(probes(emulator)).toEqual([WEST]);
  succeeded(await west.destroy());
  expect([emulator.healthChecks(), markerNames(emulator, "example.com")]).toEqual([[], []]);

  const history = [
    [set("east", EAST, "failover=PRIMARY")],
    [set("east", EAST, "failover=PRIMARY"), set("west", WEST, "failover=SECONDARY")],
    [set("west", WEST, "failover=SECONDARY"), set("east", MOVED, "failover=PRIMARY")],
    [set("west", WEST, "weight=30"), set("east", MOVED, "weight=70")],
    [set("west", WEST, "weight=30")],
    [],
  ];
  expect(histories).toEqual({ api: history, www: history });
});
