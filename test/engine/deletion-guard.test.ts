// Discovery that can be left alone: `maxDeletes`, another cluster, namespaces, and a cluster that is down.
import { beforeAll, describe, expect, test } from "vitest";
import { ingress, lb, service } from "../kubernetes/manifests";
import {
  apiServerPrograms,
  cliIsAtLeast,
  createStack,
  emulate,
  failed,
  startApiServer,
  succeeded,
  zoneLines,
  type ApiServer,
} from "../support";
import { forgetMemory, review } from "./component-programs";
import { code } from "./kubernetes-programs";

const bin = await apiServerPrograms();

const namespace = (name: string) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name } });
function web(path: string, address = "192.0.2.1", annotations = {}, host = path.split("/")[1]) {
  const manifest = ingress(path, [`${host}.example.com`], lb(address), annotations);
  return { ...manifest, metadata: { ...manifest.metadata, labels: { host } } };
}
const HOSTS = Array.from({ length: 8 }, (_, index) => `h${index}`);
const line = (host: string, address = "192.0.2.1") => `${host}.example.com A ${address}`;
const ALLOW = { KUBE_ROUTE53_ALLOW_DELETES: "other, edge" };

test("a host goes although its list comes from another process, and a pending secret stays one", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  const pending = code(ingress("pending", ["hidden.example.com"], null));
  // This is what the SDK gives the outputs of a remote component, such as an EKS cluster, as their dependencies.
  const remote = (hosts: string[], secret: string) => `
    const { DependencyResource } = require("@pulumi/pulumi/resource");
    const behind = new DependencyResource(await new Upstream("cluster", { value: 1 }).urn.promise());
    new KubernetesDns("edge", { zones: ["example.com"], objects: behind.urn.apply(() => [${hosts.map((host) => code(web(`shop/${host}`)))}]) });
    new KubernetesDns("secret", { zones: ["example.com"], objects: pulumi.secret([${secret}]), maxDeletes: 0 });`;
  succeeded(await stack.up({ program: remote(["a", "b"], pending) }));
  await forgetMemory(stack);
  const { output } = succeeded(await stack.up({ program: remote(["a"], "") }));
  expect(output).not.toContain("hidden.example");
  expect(zoneLines(emulator, "example.com")).toEqual([line("a")]);
});

test("the claims of a stack with the same name and another owner are not taken for children", async () => {
  const emulator = await emulate();
  const edge = (host: string) =>
    `new KubernetesDns("edge", { zones: ["example.com"], objects: [${code(web(`shop/${host}`))}], owner: "${host}", maxDeletes: 0, strict: true });`;
  for (const host of ["a", "b"]) succeeded(await createStack(emulator).up({ program: edge(host) }));
  expect(zoneLines(emulator, "example.com")).toHaveLength(2);
});

describe.skipIf(bin === undefined)("with two real API servers", () => {
  let [prod, staging]: ApiServer[] = [];
  beforeAll(async () => {
    [prod, staging] = await Promise.all([startApiServer(bin!), startApiServer(bin!)]);
    await prod.create(
      ...["many", "shop", "intruder", "chart"].map(namespace),
      ...HOSTS.map((host) => web(`many/${host}`)),
    );
    await staging.create(namespace("many"), web("many/h0", "192.0.2.2"), web("many/new", "192.0.2.2"));
  });

  const edge = (cluster: ApiServer, discover: object, more = "", opts = "{}") =>
    `new KubernetesDns("edge", { zones: ["example.com"], discover: ${code({ kubeconfig: cluster.kubeconfig(), ...discover })}, ${more} }, ${opts});`;

  async function start(program: string) {
    const emulator = await emulate();
    const stack = createStack(emulator);
    succeeded(await stack.up({ program }));
    return { emulator, stack, zone: () => zoneLines(emulator, "example.com") };
  }

  test("a mistyped selector and another cluster delete nothing until that is confirmed", async () => {
    const many = { namespaces: ["many"] };
    const { emulator, stack, zone } = await start(edge(prod, many));
    const all = HOSTS.map((host) => line(host));
    const typo = { ...many, labelSelector: "host=h0" };

    const { steps, code: status, stdout } = await review(stack, { program: edge(prod, typo) });
    expect({ steps, status }).toEqual({ steps: ["update edge-deployment"], status: 1 });
    expect(stdout).toContain("= h7.example.com A  [deletion withheld]");
    const warning =
      /7 of 8 hosts, and `maxDeletes` allows 4.*h1\.example\.com.*h7\.example\.com.*KUBE_ROUTE53_ALLOW_DELETES=edge/;
    expect(succeeded(await stack.up()).output).toMatch(warning);
    emulator.clearRequests();
    expect(failed(await stack.up({ program: edge(prod, typo, "strict: true") })).output).toMatch(warning);
    expect(emulator.requests.map(({ action }) => action)).toEqual(["ListHostedZones", "ListResourceRecordSets"]);
    const replace = ["--replace", "**KubernetesDns::edge"];
    const forgotten = /did not publish in its last run.*h1\.example\.com.*h7\.example\.com/;
    expect(succeeded(await stack.up({ program: edge(prod, typo), flags: replace })).output).toMatch(forgotten);
    expect(zone()).toEqual(all);
    await forgetMemory(stack);
    expect(succeeded(await stack.up({ program: edge(prod, many) })).output).not.toContain("withheld");

    // What is new is published, and each run withholds the rest again.
    const mixed = [...all, line("new", "192.0.2.2")];
    for (let run = 0; run < 2; run++) {
      const { output } = succeeded(await stack.up({ program: edge(staging, many, "maxDeletes: 50") }));
      expect(output).toContain("came from another cluster");
      expect(zone()).toEqual(mixed);
    }

    expect(succeeded(await stack.up({ program: edge(prod, many, "maxDeletes: 0") })).output).toContain("allows 0");
    expect(zone()).toEqual([...all, line("new", "192.0.2.2")]);
    succeeded(await stack.up({ program: edge(prod, many) }));
    expect(zone()).toEqual(all);
    succeeded(await stack.up({ program: edge(prod, typo), env: ALLOW }));
    expect(zone()).toEqual([line("h0")]);
    succeeded(await stack.up({ program: "" }));
    expect(zone()).toEqual([]);
  });

  test("a component under a new name is guarded too, and one that is split loses no host", async () => {
    const many = { namespaces: ["many"] };
    const { stack, zone } = await start(edge(prod, many));
    const all = HOSTS.map((host) => line(host));
    const called = (name: string, ...args: Parameters<typeof edge>) => edge(...args).replace('"edge"', `"${name}"`);

    for (let run = 0; run < 2; run++) {
      const { output } = succeeded(await stack.up({ program: called("second", staging, many, `owner: "team"`) }));
      expect(output).toMatch(/another cluster.*KUBE_ROUTE53_ALLOW_DELETES=second/);
      expect(zone()).toEqual([...all, line("new", "192.0.2.2")]);
    }
    succeeded(
      await stack.up({
        program: called("second", prod, many, `owner: "team"`),
        env: { KUBE_ROUTE53_ALLOW_DELETES: "second" },
      }),
    );
    expect(zone()).toEqual(all);

    const part = (name: string, labelSelector: string) =>
      called(name, prod, { ...many, labelSelector }, `owner: "team"`);
    expect(succeeded(await stack.up({ program: part("third", "host") })).output).not.toContain("withheld");
    const { output } = succeeded(await stack.up({ program: part("third", "host=h0") + part("fourth", "host!=h0") }));
    expect(output).not.toContain("withheld");
    expect(zone()).toEqual(all);
    succeeded(await stack.destroy());
    expect(zone()).toEqual([]);
  });

  test("addresses follow a cluster that the stack has rebuilt, and no other", async () => {
    const unmanaged = code(`exports.handler = () => ({ read: async (id, props) => ({ id, props }) });`);
    const program = (cluster: ApiServer) => `
      const kubeconfig = ${code(JSON.stringify(cluster.kubeconfig()))};
      const made = new Upstream("cluster", { value: kubeconfig }).value;
      const read = new pulumi.CustomResource("pulumi-nodejs:dynamic:Resource", "read", { kubeconfig, __provider: ${unmanaged} }, { id: "x" }).kubeconfig;
      const provider = (name, kubeconfig) => ({ providers: [new pulumi.ProviderResource("kubernetes", name, { kubeconfig })] });
      const edge = (name, discover, opts) => new KubernetesDns(name, {
        zones: ["example.com"], discover: { ...discover, namespaces: ["many"] }, domains: { exclude: ["new." + name + ".example.com"] },
        mapHostnames: (_, found) => found.filter((host) => !/h[2-7]/.test(host)).map((host) => host.replace(".", "." + name + ".")),
      }, opts);
      edge("made", { kubeconfig: made });
      edge("provided", {}, provider("made", made));
      edge("read", { kubeconfig: read });
      edge("fixed", {}, provider("fixed", kubeconfig));
      edge("token", { kubeconfig: new Upstream("role", { value: "arn" }).value.apply(() => kubeconfig) });`;
    const { stack, zone } = await start(program(prod));
    succeeded(await stack.up({ program: program(staging) }));
    const hosts = (name: string, address: string) => [line(`h0.${name}`, address), line(`h1.${name}`)];
    const moved = ["made", "provided"].flatMap((name) => hosts(name, "192.0.2.2"));
    expect(zone()).toEqual(
      [...moved, ...["read", "fixed", "token"].flatMap((name) => hosts(name, "192.0.2.1"))].sort(),
    );
  });

  test("a discovered object takes nothing from the stack's other resources, and stops no run", async () => {
    const weighted = { "set-identifier": "mine", "aws-weight": "255" };
    const challenge = { hostname: "_acme-challenge.api.example.com", target: "other.example.net" };
    await prod.create(namespace("tenant"), web("tenant/own"));
    const record = (label: string, more = "") =>
      `new DnsRecord("${label}", { name: "${label}.example.com", targets: ["192.0.2.9"], ${more} });`;
    const others = (delay: number) => `
      ${record("pay", `routing: { setIdentifier: "blue", weight: 1 }`)} ${record("api")}
      new KubernetesDns("passed", { zones: ["example.com"], objects: [${code(web("shop/passed", "192.0.2.9"))}] });
      new FederatedDns("federated", {
        zone: "example.com", domain: "example.com", service: "s", namespace: "n", federation: "f",
        clusters: [{ name: "e", region: "r", availabilityZone: "z", targets: ["192.0.2.9"] }],
      });
      new Upstream("lb", { value: 1 }).value.apply(async () => {
        await new Promise((resolve) => setTimeout(resolve, ${delay}));
        ${record("late")}
      });`;
    const { stack, zone } = await start(others(0));
    const discovering = edge(prod, { namespaces: ["tenant"] });
    expect(succeeded(await stack.up({ program: others(0) + discovering })).output).not.toContain("withheld");
    const before = zone();

    const THIEF = "192.0.2.66";
    await prod.create(
      web("tenant/pay", THIEF, weighted),
      web("tenant/passed", THIEF, weighted),
      service("tenant/own-challenge", challenge, lb(THIEF), { ports: [{ port: 80 }] }),
      web("tenant/federated", THIEF, {}, "s.n.f.svc"),
      web("tenant/late", THIEF),
    );
    for (const delay of [3000, 0]) {
      const { output } = succeeded(await stack.up({ program: others(delay) + discovering }));
      for (const source of ["pay", "passed", "own-challenge", "federated", "late"]) {
        expect(output).toContain(`tenant/${source}: Another resource of this stack has that name`);
      }
      expect(zone()).toEqual(before);
    }
  });

  test("a live host stays with its namespace, and follows its address", async () => {
    const holder = web("shop/www");
    await prod.create(holder);
    const { stack, zone } = await start(edge(prod, { namespaces: ["shop", "intruder"] }));
    await prod.create(web("intruder/thief", "192.0.2.66", { hostname: "www.example.com" }, "www"));

    await forgetMemory(stack);
    expect(succeeded(await stack.up()).output).toMatch(/Ingress intruder\/thief.*Ingress shop\/www/);
    expect(zone()).toEqual([line("www")]);
    await prod.setStatus(holder, lb("192.0.2.3"));
    succeeded(await stack.up());
    expect(zone()).toEqual([line("www", "192.0.2.3")]);
    await prod.remove(holder);
    succeeded(await stack.up());
    expect(zone()).toEqual([line("www", "192.0.2.66")]);
  });

  test("a preview is incomplete while something in dependsOn is about to change, and only then", async () => {
    await prod.create(web("chart/a"), web("chart/b"));
    const program = (release: string) =>
      edge(prod, { namespaces: ["chart"] }, "", `{ dependsOn: new Upstream("release", { ${release} }) }`);
    const { stack, zone } = await start(program("value: 1"));
    expect((await review(stack)).stdout).toBe("No DNS changes.\n");

    await prod.remove(web("chart/b"));
    const { steps, stdout } = await review(stack, { program: program("value: 2") });
    expect(steps).toEqual(["update release"]);
    expect(stdout).toContain("incomplete");
    expect(stdout).not.toContain("No DNS changes");
    // A chart that failed half-way is no evidence.
    failed(await stack.up({ program: program("value: 2, fails: true"), flags: ["--continue-on-error"] }));
    expect(zone()).toEqual([line("a"), line("b")]);
    succeeded(await stack.up({ program: program("value: 2") }));
    expect(zone()).toEqual([line("a")]);
  });

  test("a cluster that is down can be drained and destroyed", async () => {
    const api = service("default/api", { hostname: "api.example.com" }, lb("192.0.2.7"), { ports: [{ port: 80 }] });
    await staging.create(api);
    const routed = (weight: number, paused?: boolean) =>
      edge(staging, { namespaces: ["default"], paused }, `routing: { setIdentifier: "east", weight: ${weight} }`);
    const weighted = (weight: number) => [`${line("api", "192.0.2.7")} [id=east weight=${weight}]`];
    const { stack, zone } = await start(routed(50));
    await staging.stop();

    const { output } = failed(await stack.up({ flags: ["--continue-on-error"] }));
    expect(output).toContain("could not be reached");
    expect(output).not.toContain("registerResourceOutputs");
    expect(succeeded(await stack.up({ flags: ["--target", "**Record::**"] })).output).toContain("could not be reached");
    expect(zone()).toEqual(weighted(50));
    expect(succeeded(await stack.up({ program: routed(0, true) })).output).toContain("Discovery is paused");
    expect(zone()).toEqual(weighted(0));
    succeeded(await stack.destroy({ program: routed(0), flags: cliIsAtLeast(160) ? ["--run-program"] : [] }));
    expect(zone()).toEqual([]);
  });
});
