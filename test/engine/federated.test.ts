import { describe, expect, test } from "vitest";
import { createStack, emulate, failed, markerNames, scenario, succeeded, zoneLines } from "../support";

const P = "web.shop.prod.svc";
const [GLOBAL, REGION] = [`${P}.example.com`, `${P}.east.example.com`];
const inZone = (zone) => `${P}.${zone}.east.example.com`;
const LB = { a: "a-1.elb.us-east-1.amazonaws.com", f: "f-1.elb.us-east-1.amazonaws.com" };
const IP = { a: "192.0.2.1", f: "192.0.2.6" };

const program = (...clusters) => `exports.hostnames = new FederatedDns("web", {
  zone: "example.com", domain: "example.com", service: "web", namespace: "shop", federation: "prod",
  clusters: [${clusters.join(", ")}],
}).hostnames;`;
const cluster = (zone, more) => `{ name: "${zone}", region: "east", availabilityZone: "${zone}", ${more} }`;
const cname = (name, target) => `${name} CNAME ${target} [ttl=180]`;

describe.each([
  ["addresses", IP, (name, zones) => [`${name} A ${zones.map((zone) => IP[zone]).join(", ")} [ttl=180]`]],
  [
    "load balancer hostnames",
    LB,
    (name, zones) =>
      zones.flatMap((zone) => ["A", "AAAA"].map((type) => `${name} ${type} alias ${LB[zone]} [id=${zone} weight=1]`)),
  ],
])("with %s, a cluster that loses its backend withdraws only its own", (_, targets, lines) => {
  const member = (zone, healthy) => cluster(zone, `targets: ["${targets[zone]}"], healthy: ${healthy}`);
  const both = [GLOBAL, REGION]
    .flatMap((name) => lines(name, ["a", "f"]))
    .concat(lines(inZone("a"), ["a"]), lines(inZone("f"), ["f"]));
  const onlyA = [GLOBAL, REGION, inZone("a")].flatMap((name) => lines(name, ["a"])).concat(cname(inZone("f"), REGION));
  const none = [cname(REGION, GLOBAL), cname(inZone("a"), REGION), cname(inZone("f"), REGION)];

  test("in one stack", () =>
    scenario({
      steps: [
        {
          program: program(member("a", true), member("f", true)),
          zone: both,
          settles: false,
          after: ({ emulator }) =>
            expect(
              emulator.recordSets("ZTEST1").every(({ AliasTarget }) => AliasTarget?.EvaluateTargetHealth ?? true),
            ).toBe(true),
        },
        { program: program(member("a", true), member("f", false)), zone: onlyA },
        { program: program(member("a", false), member("f", false)), zone: none, settles: false },
        { program: program(member("f", true), member("a", true)), flags: ["--refresh"], zone: both, settles: false },
      ],
    }));

  test("in a stack per cluster", async () => {
    const emulator = await emulate();
    const stacks = { a: createStack(emulator, { name: "a" }), f: createStack(emulator, { name: "f" }) };
    const deploy = async (zone, healthy) =>
      succeeded(await stacks[zone].up({ program: program(member(zone, healthy)) }));
    await Promise.all([deploy("a", true), deploy("f", true)]);
    expect(zoneLines(emulator, "ZTEST1")).toEqual(both.toSorted());
    await deploy("f", false);
    expect(zoneLines(emulator, "ZTEST1")).toEqual(onlyA.toSorted());
    await deploy("a", false);
    expect(zoneLines(emulator, "ZTEST1")).toEqual(none.toSorted());
    succeeded(await stacks.f.preview({ flags: ["--refresh", "--expect-no-changes"] }));
    (await Promise.all([stacks.a.destroy(), stacks.f.destroy()])).forEach(succeeded);
    expect([zoneLines(emulator, "ZTEST1"), markerNames(emulator, "ZTEST1")]).toEqual([[], []]);
  });
});

test("a source with no address is pending: it keeps its own addresses, and inherits no other cluster's", () => {
  const service = (ingress) => `source: new k8s.core.v1.Service("a", {
    metadata: { annotations: { "stand-in/status": JSON.stringify({ loadBalancer: { ingress: ${ingress} } }) } },
    spec: { type: "LoadBalancer" },
  })`;
  const waiting = cluster("w", "source: { status: { loadBalancer: {} } }");
  const lines = (addresses) =>
    [GLOBAL, REGION].map((name) => `${name} A ${addresses} [ttl=180]`).concat(`${inZone("a")} A ${IP.a} [ttl=180]`);
  return scenario({
    steps: [
      {
        program: program(cluster("a", service(`[{ ip: "${IP.a}" }]`)), cluster("f", `targets: ["${IP.f}"]`), waiting),
        preview: inZone("a"),
        output: 'The cluster "w" has no address yet',
        zone: [...lines(`${IP.a}, ${IP.f}`), `${inZone("f")} A ${IP.f} [ttl=180]`],
        settles: false,
        after: async ({ stack }) =>
          expect((await stack.outputs()).hostnames).toEqual([GLOBAL, REGION, ...["a", "f", "w"].map(inZone)].sort()),
      },
      {
        program: program(cluster("a", service("[]")), waiting),
        output: 'The cluster "a" has no address yet',
        zone: lines(IP.a),
      },
    ],
  });
});

test("mixed targets and other faults fail the preview together", async () => {
  const clusters = [
    cluster("a", `targets: ["${IP.a}"]`),
    cluster("f", `targets: ["${LB.f}"]`),
    '{ name: "a", region: "us.east", zone: "x" }',
  ];
  const { output } = failed(await createStack(await emulate()).preview({ program: program(...clusters) }));
  const reasons = [
    "never resolved to addresses",
    'Two are called "a"',
    "not one DNS label",
    '"zone" is not known',
    "clusters[2].availabilityZone",
    "exactly one of `targets` and `source`",
  ];
  for (const reason of reasons) expect(output).toContain(reason);
});
