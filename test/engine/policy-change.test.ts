import { expect, test } from "vitest";
import { diffOf, marked } from "../cli/command";
import { createStack, emulate, markerNames, succeeded, zoneLines } from "../support";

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
  const review = await diffOf(east, succeeded(await east.run(["destroy", "--preview-only", "--json"])).stdout);
  expect(marked(review.stdout).length).toBeGreaterThan(0);
  expect(review.stdout).not.toMatch(/192.0.2.77|"west"/);
  succeeded(await east.destroy());
  expect(states.slice(2)).toEqual([`east 3 easts 192.0.2.3, west 1 ${SECRET}`, SECRET]);
  succeeded(await west.destroy());
  expect([live(), markerNames(emulator, "ZTEST1")]).toEqual(["", []]);
});

test("two components change their policy and their set identifiers, as diff says", async () => {
  const emulator = await emulate();
  const [east, west] = ["east", "west"].map((name) => createStack(emulator, { name }));
  const cluster = (host, routing) => ({
    program: `new KubernetesDns("edge", { zones: ["example.com"], routing: { ${routing} }, services: [{
      apiVersion: "v1", kind: "Service", spec: { type: "LoadBalancer" }, status: { loadBalancer: { ingress: [{ ip: "192.0.2.${host}" }] } },
      metadata: { name: "web", annotations: { "external-dns.alpha.kubernetes.io/hostname": "api.example.com" } },
    }] });`,
  });
  succeeded(await east.up(cluster(1, 'setIdentifier: "east", weight: 1')));
  succeeded(await west.up(cluster(2, 'setIdentifier: "west", weight: 1')));
  const sizes = new Set();
  emulator.onCommit(() => sizes.add(zoneLines(emulator, "ZTEST1").length));

  const first = cluster(3, 'setIdentifier: "one", azAffinity: { availabilityZone: "use1-az1" }');
  const early = await diffOf(east, await east.previewJson(first));
  expect(early.stdout).toContain(`waits for "${west.owner}". It stays live.`);
  succeeded(await east.up(first));
  const last = cluster(2, 'setIdentifier: "rest", azAffinity: { global: true }');
  const late = await diffOf(west, await west.previewJson(last));
  expect(marked(late.stdout)).toEqual([
    "~ api.example.com A (other values) (TTL 300, set (other values)) -> (other values) (TTL 300, set (other values))",
    '~ api.example.com A 192.0.2.2 (TTL 300, set "west", weight 1) -> 192.0.2.2 (TTL 300, set "rest", azAffinity {global:true})',
  ]);
  expect(succeeded(await west.up(last)).output).toContain("The other stacks agree.");
  expect(zoneLines(emulator, "ZTEST1")).toEqual([
    "api.example.com A 192.0.2.2 [id=rest]",
    "api.example.com A 192.0.2.3 [id=one]",
  ]);
  expect(sizes).toEqual(new Set([2]));
});
