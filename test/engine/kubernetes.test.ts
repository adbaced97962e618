import { expect, test } from "vitest";
import { endpoints, ingress, lb, LB1, LB2, service } from "../kubernetes/manifests";
import { createStack, emulate, failed, scenario, succeeded, UNKNOWN_SHOWN, zoneLines } from "../support";
import { aliasLines, code, resource } from "./kubernetes-programs";

const named = (name: string, status, annotations = {}) =>
  service(name, { hostname: `${name}.example.com`, ...annotations }, status);
const ONE = lb("192.0.2.10");

test("records follow real Services and Ingresses through every change of status", () => {
  const edge = (objects: { kind: string }[], rest = "") => {
    const ofKind = (kind: string) => objects.filter((object) => object.kind === kind).map((object) => resource(object));
    return `const dns = new KubernetesDns("edge", {
      zones: ["example.com"], services: [${ofKind("Service")}], ingresses: [${ofKind("Ingress")}], ${rest}
    });
    exports.hostnames = dns.hostnames;`;
  };
  const apps = (status) => ingress("apps", ["*.apps.example.com"], status);
  const blue = (weight: string, ttl: string, status) =>
    named("blue", status, { "set-identifier": "blue", "aws-weight": weight, ttl });
  const text = (recordTTL) =>
    `objects: [${code(endpoints("e", { dnsName: "dual.example.com", recordType: "TXT", targets: ["hello"], recordTTL }))}]`;
  const health = named("health", lb(LB1), { "aws-evaluate-target-health": "false" });
  const steady = [
    ...aliasLines("*.apps.example.com", LB1),
    ...aliasLines("health.example.com", LB1),
    "api.example.com A 192.0.2.10",
    "blue.example.com A 192.0.2.10 [ttl=90 id=blue weight=0]",
    'dual.example.com TXT "hello" [ttl=60]',
    "dual.example.com A 192.0.2.10",
  ];
  const unchanging = [named("api", ONE), health];

  return scenario({
    steps: [
      {
        title: "the first preview lists each record, while no address is known",
        program: edge(
          [
            ...unchanging,
            named("app", ONE),
            named("dual", ONE),
            named("late", {}),
            apps(lb(LB1)),
            blue("0", "1m30s", ONE),
          ],
          text(60),
        ),
        preview: [
          "edge/*.apps.example.com/public",
          "edge/late.example.com/public",
          "edge/blue.example.com/public/set=blue",
          new RegExp(`targets *: ${UNKNOWN_SHOWN}`),
        ],
        output: /late.example.com of Service default\/late: It has no address yet.*--refresh/,
        zone: [...steady, "app.example.com A 192.0.2.10"],
        settles: false,
        async after({ stack, emulator }) {
          const { resources } = (await stack.state()).deployment;
          const byName = (name: string) => resources.find(({ urn }) => urn.endsWith(`::${name}`));
          expect(byName("edge/api.example.com/public").dependencies).toEqual([byName("api").urn]);
          expect(byName("edge").inputs ?? {}).toEqual({});
          const aliases = emulator.recordSets("example.com").filter(({ Name }) => Name === "health.example.com.");
          expect(aliases.map((set) => set.AliasTarget?.EvaluateTargetHealth)).toEqual([false, false]);
        },
      },
      {
        title: "a lost address, typos and a rival change nothing; other changes go through",
        program: edge(
          [
            ...unchanging,
            service("copy", { hostname: "api.example.com" }, lb("192.0.2.11")),
            named("app", lb("edge.example.net")),
            named("dual", lb("192.0.2.10", "2001:db8::10")),
            named("late", lb(), { "pulumi.com/skipAwait": "true" }),
            apps({ loadBalancer: {} }),
            blue("1O", "1m3O", lb("192.0.2.99")),
          ],
          text("soon"),
        ),
        preview: /^(?![^]*delete)/,
        flags: ["--refresh"],
        output: [
          "Ingress default/apps: It has no address yet",
          "Service default/api, Service default/copy",
          "aws-weight is malformed",
          "recordTTL is malformed",
        ],
        zone: [...steady, "app.example.com CNAME edge.example.net", "dual.example.com AAAA 2001:db8::10"],
      },
      {
        title: "CNAME to alias; a mistyped annotation key; the address arrives",
        program: edge(
          [
            ...unchanging,
            named("app", lb(LB2)),
            named("dual", ONE),
            named("late", ONE),
            apps(lb(LB1)),
            named("blue", ONE, { "set-identifer": "blue", "aws-weight": "0" }),
          ],
          text(60),
        ),
        output: "Its record stays as it is. external-dns.alpha.kubernetes.io/set-identifer looks like a mistyped",
        zone: [...steady, ...aliasLines("app.example.com", LB2), "late.example.com A 192.0.2.10"],
        settles: false,
      },
      {
        title: "alias to A; weighted to simple; only a host that is removed is deleted",
        program: edge([named("app", ONE), named("blue", ONE)]),
        zone: ["app.example.com A 192.0.2.10", "blue.example.com A 192.0.2.10"],
        settles: false,
      },
    ],
  });
});

test("a preview says when it cannot know the hostnames, and hides none that it can", async () => {
  const stack = createStack(await emulate());
  const program = `
    const { Service } = require("@pulumi/kubernetes/core/v1/service");
    const { CustomResource } = require("@pulumi/kubernetes/apiextensions/customResource");
    const later = ${resource(service("first", {}))}.status.apply(() => "later.example.com");
    const make = (name, annotations) => new Service(name, { metadata: { name, annotations }, spec: { type: "LoadBalancer" } });
    const key = "external-dns.kubernetes.io/hostname";
    const gatewayApi = (kind, spec) =>
      new CustomResource(kind, { apiVersion: "gateway.networking.k8s.io/v1", kind, metadata: { name: "x" }, spec, status: undefined });
    new KubernetesDns("edge", {
      zones: [{ id: later.apply(() => "ZTEST1"), name: "example.com" }],
      services: [
        make("known", { [key]: "known.example.com", other: later }),
        make("hidden", { [key]: later }),
        { source: make("stated", { [key]: later }), hostnames: ["stated.example.com"] },
      ],
      objects: [
        gatewayApi("Gateway", { listeners: [{ protocol: "HTTPS", hostname: "*.gw.example.com" }] }),
        gatewayApi("HTTPRoute", { parentRefs: [{ name: "x" }] }),
      ],
    });`;
  const { output } = succeeded(await stack.preview({ program }));
  const listed = [...output.matchAll(/urn=.*::edge\/(.*)\/public/g)].map(([, hostname]) => hostname);
  expect(listed.sort()).toEqual(["*.gw.example.com", "known.example.com", "stated.example.com"]);
  expect(output.match(/warning: .*/g)).toEqual([
    expect.stringMatching(/Service default\/hidden: .*not known yet.*source, hostnames/),
    expect.stringContaining("this preview is incomplete"),
  ]);
});

test("teardown ends although a wildcard was never made, is gone, or has no load balancer yet", async () => {
  const tags = { Name: "infra-int", "kubernetes.io/cluster/infra": "owned" };
  const router = (name: string, status) =>
    `{ source: ${code(service(name, {}, status))}, hostnames: ["*.${name}.example.com"] }`;
  const program = `new KubernetesDns("routers", {
    zones: [{ name: "example.com", private: false }, { tags: ${code(tags)} }],
    services: [${router("apps", lb(LB1))}, ${router("shard", {})}],
  });`;
  const wildcard = aliasLines("*.apps.example.com", LB1);
  await scenario({
    zones: [
      { name: "example.com" },
      { name: "example.com", private: true, tags },
      { name: "example.com", private: true },
    ],
    steps: [
      {
        program,
        output: "*.shard.example.com of Service default/shard: It has no address yet",
        zone: { ZTEST1: wildcard, ZTEST2: wildcard },
        settles: false,
        after({ emulator }) {
          const ours = emulator.recordSets("ZTEST2").filter(({ Type }) => Type !== "NS" && Type !== "SOA");
          emulator.change(
            "ZTEST2",
            ours.map((set) => ({ Action: "DELETE", ResourceRecordSet: set })),
          );
        },
      },
    ],
  });
});

test("a foreign host, a fight, a private address and an old record each stay contained", () => {
  const objects = [
    ingress(
      "shop",
      ["shop.example.com", "shop.example.org", "not a host", "api.example.com", "old.example.com"],
      lb("192.0.2.20"),
    ),
    ingress("inner", ["inner.apps.example.com"], lb("10.0.0.5")),
    named("api", ONE),
    service("router", { hostname: "*.apps.example.com,example.com" }, lb("edge.example.net")),
  ];
  const program = (rest = "") =>
    `exports.skipped = new KubernetesDns("kops", { zones: ["example.com"], objects: ${code(objects)}, ${rest} }).skipped;`;
  const published = [
    "shop.example.com A 192.0.2.20",
    "api.example.com A 192.0.2.10",
    "*.apps.example.com CNAME edge.example.net",
  ];
  return scenario({
    zones: [{ name: "example.com", records: ["old.example.com A 198.51.100.7"] }],
    steps: [
      {
        title: "strict writes nothing, and reports all at once",
        program: program("strict: true"),
        fails: [
          "is strict",
          "outside every zone",
          "malformed",
          "beats a rule",
          "no private address",
          "CNAME at the apex",
        ],
      },
      {
        program: program(),
        output: /warning: .*old.example.com.*198.51.100.7/,
        zone: [...published, "old.example.com A 198.51.100.7"],
        markers: [
          "_pulumi-owner.shop.example.com",
          "_pulumi-owner.api.example.com",
          "_pulumi-owner-wildcard.apps.example.com",
        ],
        settles: false,
        async after({ stack }) {
          const { skipped } = await stack.outputs();
          expect(skipped.map(({ hostname }) => hostname)).toEqual([
            "api.example.com",
            "example.com",
            "inner.apps.example.com",
            "not a host",
            "old.example.com",
            "shop.example.org",
          ]);
        },
      },
      { program: program("adopt: true"), zone: [...published, "old.example.com A 192.0.2.20"], settles: false },
    ],
    afterDestroy: [],
  });
});

test("a failure deletes nothing", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  const component = (name: string, services: unknown[], rest = "") =>
    `new KubernetesDns("${name}", { zones: ["example.com"], services: ${code(services)}, ${rest} });`;
  const first = component("one", [named("api", ONE)]);
  succeeded(await stack.up({ program: first + component("twin", [named("api", ONE)]) }));

  const rivals = failed(await stack.preview({ program: first + component("two", [named("api", lb("192.0.2.11"))]) }));
  expect(rivals.output).toContain('"one/api.example.com/public"');
  expect(rivals.output).toContain('"two/api.example.com/public"');

  const bad = failed(await stack.up({ program: component("one", [], 'zone: "x", ttl: "60"') }));
  expect(bad.output.match(/cannot use its arguments:\s+- zone: .*\s+- ttl: /g)).toHaveLength(1);

  const late = [{ source: service("s", {}, {}), hostnames: ["late.example.com"] }];
  expect(failed(await stack.up({ program: component("one", late, "strict: true") })).output).toContain(
    "It has no address yet",
  );
  expect(zoneLines(emulator, "example.com")).toEqual(["api.example.com A 192.0.2.10"]);
});
