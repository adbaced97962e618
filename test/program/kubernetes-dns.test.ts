// Under `pulumi.runtime.setMocks`, with no network.
import { CustomResource } from "@pulumi/kubernetes/apiextensions";
import { Service, ServicePatch } from "@pulumi/kubernetes/core/v1";
import { Release } from "@pulumi/kubernetes/helm/v3";
import * as pulumi from "@pulumi/pulumi";
import { describe, expect, test, vi } from "vitest";
import { KubernetesDns } from "../../provider";
import { ENGINE_UNKNOWN, UNKNOWN } from "../../provider/dns/unknown";
import { deriveRecords } from "../../provider/program/kubernetes-dns/endpoints";
import { endpoints, ingress, lb, LB1, service } from "../kubernetes/manifests";
import { mockRun, valueOf } from "./kubernetes-mocks";

vi.mock("pulumi-kube-route53", () => import("../../provider"));

const zones = [{ id: "Z1", name: "example.com" }];
const named = (name: string, annotations = {}, status?) =>
  service(name, { hostname: `${name}.example.com`, ...annotations }, status);
const withStatus = ({ type }) => (type.includes(":Service") ? { status: lb("192.0.2.10") } : undefined);
const unknown = () => pulumi.output(pulumi.unknown);

describe("sources", () => {
  test("resources, manifests, lists and maps", async () => {
    const { records, resources, warnings } = await mockRun({ outputs: withStatus });
    const { metadata, spec } = named("b");
    const dns = new KubernetesDns("edge", {
      zones: pulumi.output([...zones, ...zones, { id: "Z2", name: "dev.example.com", private: true }]),
      services: [new Service("a", named("a")), Promise.resolve({ metadata, spec, status: pulumi.output(lb(LB1)) })],
      ingresses: pulumi.output([ingress("c", ["c.dev.example.com"])]),
      objects: {
        chart: pulumi.output({
          "v1/Service::d": new ServicePatch("d", named("d")),
          "v1/Secret::x": { kind: "Secret" },
        }),
        list: { apiVersion: "v1", kind: "ServiceList", items: [{ ...named("e"), kind: "Service" }] },
        crd: new CustomResource("f", endpoints("f", { dnsName: "a.example.com", recordType: "TXT", targets: ["x"] })),
      },
      ttl: 60,
      shared: true,
      owner: "blue",
    });
    const inputs = await records(dns);
    expect(Object.keys(inputs)).toEqual([
      "edge/a.example.com/public",
      "edge/a.example.com/public/type=TXT",
      "edge/b.example.com/public",
      "edge/c.dev.example.com/public",
      "edge/c.dev.example.com/private",
      "edge/d.example.com/public",
      "edge/e.example.com/public",
    ]);
    expect(inputs["edge/a.example.com/public"]).toMatchObject({
      targets: ["192.0.2.10"],
      ttl: 60,
      shared: true,
      owner: "blue",
      onConflict: "warn",
    });
    expect(inputs["edge/c.dev.example.com/private"].zone).toEqual({ id: "Z2", name: "dev.example.com", private: true });
    expect(await valueOf(dns.hostnames)).toEqual(["a", "b", "c.dev", "d", "e"].map((name) => `${name}.example.com`));
    expect(resources.get("edge")).toMatchObject({ type: "kube-route53:index:KubernetesDns" });
    expect(resources.get("edge")!.inputs).toEqual({});
    expect(warnings).toEqual([]);
  });

  test.each(["status", "spec", "metadata", "kind", "source", "hostnames"])("a map may have the key %s", async (key) => {
    const { records } = await mockRun({ outputs: withStatus });
    const objects = [
      { [key]: new Service("a", named("a")), web: named("b") },
      { [key]: named("c"), web: new Service("d", named("d")) },
    ];
    expect(Object.keys(await records(new KubernetesDns("edge", { zones, objects })))).toEqual(
      ["a", "b", "c", "d"].map((name) => `edge/${name}.example.com/public`),
    );
  });

  test("stated hostnames do not wait for their source, which may even need them", async () => {
    const { records, warnings } = await mockRun({ outputs: withStatus });
    let provide;
    const source = new Promise<Service>((resolve) => (provide = resolve));
    const routing = { setIdentifier: "east", weight: 1 };
    const dns = new KubernetesDns("edge", { zones, routing, services: [{ source, hostnames: ["a.example.com"] }] });
    expect(await valueOf(dns.hostnames)).toEqual(["a.example.com"]);
    provide(new Service("s", named("unused", { ttl: "1m", "aws-weight": "5", "set-identifier": "west" })));
    expect(await records(dns)).toMatchObject({
      "edge/a.example.com/public/set=east": {
        targets: ["192.0.2.10"],
        ttl: 60,
        routing: { setIdentifier: "east", weight: 5 },
      },
    });
    expect(warnings).toEqual([expect.stringContaining("the set identifier comes only from `routing`")]);
  });

  test("a stated hostname meets its rivals", async () => {
    const { records } = await mockRun();
    const stated = { source: service("s", {}, lb("192.0.2.1")), hostnames: ["a.example.com", "b.example.com"] };
    const dns = new KubernetesDns("edge", { zones, objects: [stated, named("a"), ingress("i", ["b.example.com"])] });
    expect(await records(dns)).toMatchObject({
      "edge/a.example.com/public": { __hold: {} },
      "edge/b.example.com/public": { targets: ["192.0.2.1"] },
    });
    expect(await valueOf(dns.skipped)).toMatchObject([
      { source: "Service default/a, Service default/s" },
      { source: "Ingress default/i" },
    ]);
  });

  test("a host with no address yet is among the skipped", async () => {
    await mockRun();
    const dns = new KubernetesDns("edge", { zones, objects: [named("a"), ingress("i", ["b.example.com"], {})] });
    expect(await valueOf(dns.skipped)).toEqual([
      { hostname: "b.example.com", source: "Ingress default/i", reason: expect.stringContaining("no address yet") },
    ]);
  });

  test("the ids that a Helm v4 chart gives for custom resources get a warning", async () => {
    const { records, warnings } = await mockRun();
    const dns = new KubernetesDns("edge", { zones, objects: pulumi.output([named("a"), "shop/route"]) });
    expect(Object.keys(await records(dns))).toHaveLength(1);
    expect(warnings).toEqual([expect.stringMatching(/only the ids .*shop\/route.*discover/)]);
  });

  test("objects that name no host at all get a warning", async () => {
    const { records, warnings } = await mockRun();
    expect(await records(new KubernetesDns("edge", { zones, services: [service("s", {})] }))).toEqual({});
    expect(warnings).toEqual([expect.stringContaining("None of its objects names a host")]);
  });

  test("the Helm example publishes its wildcard", async () => {
    const chart = ({ type, inputs }) => {
      if (type !== "kubernetes:helm.sh/v4:Chart") return undefined;
      return { resources: [{ kind: "Deployment" }, service("traefik", inputs.values.service.annotations, lb(LB1))] };
    };
    await mockRun({ outputs: chart });
    pulumi.runtime.setConfig("project:domain", "example.com");
    const example = await import("../../examples/helm-ingress");
    expect(await valueOf(example.hostnames)).toEqual(["*.apps.example.com"]);
  });
});

describe("in a preview", () => {
  test.each([
    ["objects", { objects: unknown() }],
    ["services[1]", { services: [named("a"), unknown()] }],
    ["services[0]", { services: [{ source: named("a"), hostnames: unknown() }] }],
    ["zones", { services: [named("a")], zones: [unknown()] }],
    ["domains", { services: [named("a")], domains: { include: [unknown()] } }],
  ])("unknown %s make it incomplete", async (label, args) => {
    const { warnings } = await mockRun({ preview: true });
    const dns = new KubernetesDns("edge", { zones, ...args });
    expect(await valueOf(dns.hostnames)).toBe(UNKNOWN);
    expect(warnings.join()).toContain(label);
    expect(warnings.at(-1)).toContain("this preview is incomplete");
  });

  test("a zone that is being created, an unknown source and unknown options hide no record", async () => {
    const { records, warnings } = await mockRun({ preview: true });
    const dns = new KubernetesDns("edge", {
      zones: [{ id: unknown(), name: "example.com" }],
      services: [named("a"), { source: unknown(), hostnames: ["b.example.com"] }],
      ttl: unknown(),
      routing: { setIdentifier: "east", weight: unknown() },
    });
    expect(Object.keys(await records(dns))).toEqual([
      "edge/a.example.com/public/set=east",
      "edge/b.example.com/public/set=east",
    ]);
    expect(warnings).toEqual([]);
  });

  test("the empty status of a Service that is yet to be created does not count as pending", async () => {
    const { records } = await mockRun({
      preview: true,
      creating: true,
      outputs: () => ({ status: { loadBalancer: {} } }),
    });
    const dns = new KubernetesDns("edge", { zones, services: [new Service("a", named("a"))], strict: true });
    expect(await records(dns)).toHaveProperty(["edge/a.example.com/public"]);
  });

  test("a CustomResource whose outputs are unknown is read from its arguments", async () => {
    const { records } = await mockRun({
      preview: true,
      outputs: () => ({ metadata: ENGINE_UNKNOWN, spec: ENGINE_UNKNOWN }),
    });
    const crd = new CustomResource(
      "e",
      endpoints("e", { dnsName: "a.example.com", recordType: "A", targets: ["192.0.2.1"] }),
    );
    expect(await records(new KubernetesDns("edge", { zones, objects: [crd] }))).toHaveProperty([
      "edge/a.example.com/public",
    ]);
  });
});

test("each secret stays secret, and makes nothing else so", async () => {
  const { records, warnings } = await mockRun();
  const dns = new KubernetesDns("edge", {
    zones,
    services: [
      named("plain", { "example.com/password": pulumi.secret("hush") }),
      named("address", {}, pulumi.secret(lb("192.0.2.99"))),
      named("typo", { ttl: pulumi.secret("hush") }),
      service("name", { hostname: pulumi.secret("hush.example.com,hush.example.org") }),
      { source: service("pending", {}, {}), hostnames: [pulumi.secret("hush2.example.com")] },
    ],
  });
  const inputs = await records(dns);
  const isSecret = (value) => Boolean(pulumi.runtime.isRpcSecret(value));
  expect(
    Object.entries(inputs).map(([name, { name: hostname, targets }]) => [name, isSecret(hostname), isSecret(targets)]),
  ).toEqual([
    ["edge/address.example.com/public", false, true],
    [expect.stringMatching(/^edge\/secret=\w{16}\/public$/), true, true],
    [expect.stringMatching(/^edge\/secret=\w{16}\/public$/), true, true],
    ["edge/plain.example.com/public", false, false],
    ["edge/typo.example.com/public", false, false],
  ]);
  expect(await pulumi.isSecret(dns.hostnames)).toBe(true);
  expect(warnings).toHaveLength(3);
  expect(JSON.stringify([warnings, await valueOf(dns.skipped)])).not.toContain("hush");
});

test("a hostname from a secret status, or under a mistyped key, stays secret", async () => {
  const { records, warnings } = await mockRun();
  const status = pulumi.secret({ ingress: [{ host: "hush.example.com" }] });
  const route = { kind: "Route", metadata: { name: "r" }, spec: { subdomain: "x" }, status };
  const objects = [route, service("s", { hostnames: pulumi.secret("hush2.example.com") })];
  const names = Object.keys(await records(new KubernetesDns("edge", { zones, objects })));
  expect(names).toHaveLength(2);
  expect(JSON.stringify([names, warnings])).not.toContain("hush");
});

// A component that fails takes the whole process with it, so these stop short of making one.
describe("bad arguments", () => {
  const faultsOf = async (makeArgs: () => object, makeOpts = () => ({})) => {
    await mockRun();
    const component = new pulumi.ComponentResource("test:index:Test", "edge", {}, makeOpts());
    const error = await deriveRecords({ component, name: "edge", args: makeArgs(), opts: {} }).catch(
      (thrown) => thrown,
    );
    return (error.failure ?? error.message).split("\n  - ").slice(1);
  };

  test("are all reported together", async () => {
    const faults = await faultsOf(() => ({
      zones: [...zones, { id: "Z2", name: "example.com" }, undefined, "not a zone"],
      ingress: [],
      ttl: -1,
      maxDeletes: "101%",
      ingressHosts: "some",
      domains: { include: [], exclude: ["*.example.com"] },
      routing: { weight: 1 },
      services: [ingress("i", []), "web", { source: named("a"), hostname: "a.example.com" }],
      objects: {
        missing: undefined,
        release: new Release("r", { chart: "c" }),
        chart: new pulumi.ComponentResource("a:b:C", "c"),
        bare: { metadata: {} },
      },
      discover: { kinds: ["Pod"], namespace: "x" },
    }));
    expect(faults).toEqual(
      [
        /^ingress: "ingress" is not an argument of KubernetesDns/,
        /^ttl: It must be a whole number/,
        /^maxDeletes: It must be a whole number of hosts/,
        /^ingressHosts: It must be "all"/,
        /^domains.include: Give at least one/,
        /^domains.exclude\[0\]: .* is a wildcard/,
        /^routing.setIdentifier: /,
        /^zones\[1\]: A host could go to either zone example.com \(Z1\) or/,
        /^zones\[2\]: It is undefined/,
        /^zones\[3\]: .*is not a DNS name/,
        /^services\[0\]: It is of the kind networking.k8s.io\/v1 Ingress, not Service/,
        /^services\[1\]: It is a string/,
        /^services\[2\]: "hostname" is not known here.*`hostnames` must be a list/,
        /^objects\["missing"\]: It is undefined.*Pass a resource/,
        /^objects\["release"\]: A Helm Release .*`discover`/,
        /^objects\["chart"\]: .*chart.resources/,
        /^objects\["bare"\]: It has no `kind`/,
        /^discover.kinds\[0\]: It must be one of Service/,
        /^discover: "namespace" is not known here/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
  });

  test("quote no secret", async () => {
    const faults = await faultsOf(() => ({
      zones: [pulumi.secret("hush hush")],
      objects: [],
      discover: { namespaces: [pulumi.secret("Hush!")] },
      defaultTargets: pulumi.secret(["hush..example.net"]),
      aws: { assumeRole: { roleArn: pulumi.secret("hush") } },
      ingressHosts: "some",
    }));
    expect(faults).toHaveLength(5);
    expect(faults.join()).not.toMatch(/hush/i);
    expect(faults).toContainEqual(expect.stringContaining('It must be "all"'));
  });

  test("include having no zones or no sources", async () => {
    expect(await faultsOf(() => ({ objects: undefined }))).toEqual([
      expect.stringMatching(/^objects: Give at least one of/),
      expect.stringMatching(/^zones: Give a list/),
    ]);
  });

  test("include an Output of undefined, which must not read as no objects", async () => {
    expect(await faultsOf(() => ({ zones, objects: pulumi.output(undefined) }))).toEqual([
      expect.stringMatching(/^objects: It is undefined/),
    ]);
  });

  test.each([
    ["discover", () => pulumi.output(undefined)],
    ["discover.kubeconfig", () => ({ kubeconfig: pulumi.output(undefined) })],
    ["discover.context", () => ({ kubeconfig: "config", context: Promise.resolve(undefined) })],
  ])("include an Output of undefined as %s, which must not read as the default", async (property, discover) => {
    expect(await faultsOf(() => ({ zones, discover: discover() }))).toEqual([
      expect.stringContaining(`${property}: It turned out to be undefined`),
    ]);
  });
});
