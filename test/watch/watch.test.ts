// The parts of `watch` that need no cluster and no Pulumi. The engine tests have the rest.
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { Schedule } from "../../provider/watch/schedule";
import { strayTarget } from "../../provider/watch/targets";
import { digestOf, observationOf } from "../../provider/watch/report";
import { scopeKey, select } from "../../provider/kubernetes/discovery/select";
import { DEFAULT_KINDS } from "../../provider/kubernetes/kinds";
import { ingress, lb, object, service } from "../kubernetes/manifests";
import { kubeRoute53 } from "../cli/command";

const HOUR = 3_600_000;

describe("the schedule", () => {
  /** The runs until `end`, given when the cluster changes and how each run goes. */
  function play(changes: number[], { runMs = 500, results = [], end = HOUR / 2 } = {}) {
    const schedule = new Schedule(HOUR);
    const runs = [];
    const pending = [...changes].sort((a, b) => a - b);
    const deliver = (until: number) => {
      while (pending[0] <= until) schedule.changed(pending.shift());
    };
    for (let now = 0; now < end;) {
      deliver(now);
      if (schedule.dueAt() > now) now = Math.min(schedule.dueAt(), pending[0] ?? Infinity);
      else {
        const job = schedule.take(now);
        runs.push({ at: now, ...job });
        deliver(now + runMs);
        schedule.finished(job, results.shift() ?? "succeeded", now, now + runMs);
        now += runMs;
      }
    }
    return runs;
  }

  test("idle, it only refreshes: at the start and after each interval", () => {
    expect(play([], { end: 2.5 * HOUR })).toMatchObject(
      [0, HOUR + 500, 2 * HOUR + 1000].map((at) => ({ at, refresh: true, needed: true })),
    );
  });

  test("a lone change waits a tenth of a second, and does not put off the refresh", () => {
    expect(play([5000], { end: 1.5 * HOUR }).slice(1)).toMatchObject([
      { at: 5100, refresh: false, needed: false, changedAt: 5000 },
      { at: HOUR + 500, refresh: true },
    ]);
  });

  test("changes within 2 s cause at most three runs, and the last starts after them all", () => {
    const burst = fc.array(fc.integer({ min: 60_000, max: 62_000 }), { minLength: 1, maxLength: 200, size: "max" });
    const sparse = fc.array(fc.integer({ min: 60_000, max: 62_000 }), { minLength: 1, maxLength: 12 });
    const property = fc.property(fc.oneof(burst, sparse), fc.integer({ min: 1, max: 5000 }), (changes, runMs) => {
      const runs = play(changes, { runMs }).slice(1);
      expect(runs.length).toBeLessThanOrEqual(3);
      expect(runs.at(-1).at).toBeGreaterThanOrEqual(Math.max(...changes));
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test("changes that never pause do not starve the runs", () => {
    const changes = Array.from({ length: 1000 }, (_, index) => 5000 + index * 10);
    expect(play(changes)[1].at).toBe(6000);
  });

  test.each([
    ["failed", [1, 2, 4, 8, 16, 32, 60, 60]],
    ["locked", [1, 2, 4, 8, 10, 10, 10, 10]],
    ["outdated", [1, 2, 4, 8, 16, 32, 64, 128, 256, 300]],
  ])("after a run that is %s, the same job is tried again, ever later", (result, seconds) => {
    const runs = play([5000], { runMs: 0, results: ["succeeded", ...seconds.map(() => result)] }).slice(1);
    expect(runs.slice(1).map(({ at }, index) => (at - runs[index].at) / 1000)).toEqual(seconds);
    expect(runs.at(-1)).toMatchObject({ needed: true, changedAt: 5000 });
  });

  test("a refresh that fails stays due", () => {
    expect(play([], { results: ["failed"] }).map(({ refresh }) => refresh)).toEqual([true, true]);
  });
});

describe("what starts a run", () => {
  const node = (address: string, lastHeartbeatTime = "1") => {
    const status = { addresses: [{ type: "ExternalIP", address }], conditions: [{ lastHeartbeatTime }] };
    return object("v1", "Node", "n", {}, {}, status);
  };
  const GATEWAY_API = "gateway.networking.k8s.io/v1";
  const route = (namespace: string) =>
    object(GATEWAY_API, "HTTPRoute", "shop/r", {}, { parentRefs: [{ name: "gw", namespace }] });
  const web = ingress("shop/web", ["web.example.com"]);
  const CLUSTER = {
    web,
    rival: ingress("blog/web", ["web.example.com"], lb("192.0.2.21")),
    port: service("shop/port", { hostname: "port.example.com" }, {}, { type: "NodePort" }),
    node: node("192.0.2.50"),
  };
  const withMetadata = (more: object) => ({ ...web, metadata: { ...web.metadata, ...more } });

  async function differs(changes: object, settings = {}) {
    const listFrom = (objects, kind: string) => Object.values(objects).filter((one) => one?.kind === kind);
    const selection = { kinds: DEFAULT_KINDS };
    const listings = [];
    await select(selection, [], async (scope) => {
      listings.push({ key: scopeKey(scope), path: scope.kind.id, items: listFrom(CLUSTER, scope.kind.id) });
      return listings.at(-1).items;
    });
    const options = { zones: [{ id: "Z1", name: "example.com", private: false }], ...settings };
    const sent = JSON.parse(JSON.stringify(observationOf({ trail: { selection, listings } }, [], options)));
    const now = await digestOf(sent, ({ path }) => listFrom({ ...CLUSTER, ...changes }, path).reverse());
    return now !== (await digestOf(sent));
  }

  test.each([
    ["nothing but the order", {}, false, false],
    ["a resourceVersion", { web: withMetadata({ resourceVersion: "2" }) }, false, false],
    ["a Node's heartbeat", { node: node("192.0.2.50", "2") }, false, false],
    ["a label", { web: withMetadata({ labels: { team: "a" } }) }, false, true],
    ["a Service that names no host", { db: service("shop/db", {}, {}, { type: "ClusterIP" }) }, false, true],
    ["a Node's address", { node: node("192.0.2.51") }, true, true],
    ["the address of a contested host", { web: { ...web, status: lb("192.0.2.22") } }, true, true],
    ["a TTL", { web: ingress("shop/web", ["web.example.com"], undefined, { ttl: "60" }) }, true, true],
    ["a deletion", { port: undefined }, true, true],
    ["a reference to what has not been listed", { route: route("infra") }, true, true],
  ])("%s", async (_, changes, plain, withCallback) => {
    expect([await differs(changes), await differs(changes, { filter: () => true })]).toEqual([plain, withCallback]);
  });

  test("a long chain of weighted aliases", async () => {
    const link = (index: number, set: string) =>
      service(`shop/${set}${index}`, {
        hostname: `h${index}.example.com`,
        target: `h${index + 1}.example.com`,
        alias: "true",
        "set-identifier": set,
        "aws-weight": "1",
      });
    const chain = Array.from({ length: 40 }, (_, index) => [link(index, "a"), link(index, "b")]).flat();
    expect(await differs({ ...chain })).toBe(true);
  });
});

describe("the targets", () => {
  const COMPONENT = "urn:pulumi:dev::test::kube-route53:index:KubernetesDns";
  const record = (name: string, parent: string) => ({
    urn: `${COMPONENT}$pulumi-nodejs:dynamic/route53:Record::${name}`,
    parent: `${COMPONENT}::${parent}`,
  });

  test.each([
    ["edge", record("edge/a.example.com/public/set=x", "edge"), false],
    ["edge", record("edge-2/a.example.com/public", "edge-2"), false],
    ["edge", record("edge/east/a.example.com/private", "edge/east"), true],
    ["*.apps", record("web.apps/a.example.com/public", "web.apps"), true],
    ["a.b (c)", record("axb (c)/a.example.com/public", "axb (c)"), false],
  ])("of %s, beside %j, reach too far: %s", (name, resource, stray) => {
    expect(strayTarget([`${COMPONENT}::${name}`], [resource])).toBe(stray ? resource.urn : undefined);
  });
});

test.each([
  [["--interval", "60"], /such as 10m/],
  [["--interval", "0s"], /from 1s to 168h/],
  [["--interval", "1000h"], /from 1s to 168h/],
  [["--listen", "8080"], /HOST:PORT/],
  [["--listen", ":70000"], /HOST:PORT/],
  [["--once", "--listen", ":0"], /'--once' cannot be used with/],
])("watch %j is refused", async (flags, message) => {
  expect(await kubeRoute53(["watch", ...flags])).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});

test("a standing confirmation of deletions is refused", async () => {
  vi.stubEnv("KUBE_ROUTE53_ALLOW_DELETES", "edge");
  const { code, stderr } = await kubeRoute53(["watch", "--once"]);
  vi.unstubAllEnvs();
  expect([code, stderr]).toEqual([2, expect.stringContaining("Unset it, and give it to one `pulumi up`")]);
});
