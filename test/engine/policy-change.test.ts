import { expect, test } from "vitest";
import { createStack, emulate, markerNames, succeeded } from "../support";

const SECRET = "192.0.2.77";
const [PRIMARY, SECONDARY] = ['failover: "PRIMARY", healthCheckId: "easts"', 'failover: "SECONDARY"'];

const record = (id, target, routing) =>
  `exports.status = new DnsRecord("api", { name: "api.example.com", targets: [${target}], ${
    routing ? `routing: { setIdentifier: "${id}", ${routing} }` : "shared: true"
  } }).status;`;

test("two stacks go from failover to weights in one batch, and a destroy ends a wait", async () => {
  const emulator = await emulate();
  const [east, west] = ["east", "west"].map((name) => createStack(emulator, { name }));
  const setsOf = (type) => emulator.recordSets("ZTEST1").filter(({ Type }) => Type === type);
  const live = () =>
    setsOf("A")
      .map((set) => [set.SetIdentifier, set.Failover ?? set.Weight, set.HealthCheckId, set.ResourceRecords[0].Value])
      .map((parts) => parts.filter(Boolean).join(" "))
      .join(", ");
  succeeded(await east.up({ program: record("east", '"192.0.2.1"', PRIMARY) }));
  succeeded(await west.up({ program: record("west", '"192.0.2.2"', SECONDARY) }));
  const states = [];
  emulator.onCommit(() => states.push(live()));

  const asked = await east.up({ program: record("east", '"192.0.2.3"', 'weight: 3, healthCheckId: "easts"') });
  expect(succeeded(asked).output).toContain(`keeps its old routing policy, and waits for "${west.owner}"`);
  expect(await east.outputs()).toEqual({ status: "blocked" });
  succeeded(await west.up({ program: record("west", '"192.0.2.2"', "weight: 1") }));
  expect(states).toEqual([
    "east PRIMARY easts 192.0.2.3, west SECONDARY 192.0.2.2",
    "east 3 easts 192.0.2.3, west 1 192.0.2.2",
  ]);
  expect(succeeded(await east.up()).output).not.toContain("waits for");
  expect(await east.outputs()).toEqual({ status: "published" });

  const secretly = await west.up({ program: record("west", `pulumi.secret("${SECRET}")`) });
  expect(succeeded(secretly).output + JSON.stringify(setsOf("TXT"))).not.toContain(SECRET);
  succeeded(await east.destroy());
  expect(states.slice(2)).toEqual([`east 3 easts 192.0.2.3, west 1 ${SECRET}`, SECRET]);
  succeeded(await west.destroy());
  expect([live(), markerNames(emulator, "ZTEST1")]).toEqual(["", []]);
});
