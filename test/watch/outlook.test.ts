import { describe, expect, test } from "vitest";
import { hostOf } from "../../provider/watch/hosts";
import { outlookOf } from "../../provider/watch/outlook";
import { ingress, lb, object, service } from "../kubernetes/manifests";
import { briefingFor, listsOf } from "./briefing";

const node = (address: string, lastHeartbeatTime = "1") => {
  const status = { addresses: [{ type: "ExternalIP", address }], conditions: [{ lastHeartbeatTime }] };
  return object("v1", "Node", "n", {}, {}, status);
};
const web = ingress("shop/web", ["web.example.com"]);
const CLUSTER = {
  web,
  port: service("shop/port", { hostname: "port.example.com" }, {}, { type: "NodePort" }),
  node: node("192.0.2.50"),
};

async function outlookAfter(changes: object, briefed = {}) {
  const briefing = await briefingFor(Object.values(CLUSTER), briefed);
  const current = listsOf(Object.values({ ...CLUSTER, ...changes }).reverse());
  return outlookOf(briefing, { ...briefing.before, claimed: [] }, current);
}

describe("what makes a difference", () => {
  const route = object("gateway.networking.k8s.io/v1", "HTTPRoute", "shop/r", {}, { parentRefs: [{ name: "gw" }] });
  const withMetadata = (more: object) => ({ ...web, metadata: { ...web.metadata, ...more } });
  const CALLBACKS = [
    { callbacks: JSON.stringify({ filter: { code: "exports.handler = () => true" } }) },
    { opaque: { onlyFilters: true } },
    { opaque: { onlyFilters: false } },
  ];

  async function differs(changes: object, recipe: object) {
    const [before, after] = await Promise.all(
      [{}, changes].map(async (edit) => {
        const { wishes, rest, lacksLists } = await outlookAfter(edit, { recipe });
        return JSON.stringify([[...wishes.values()].map(({ signature }) => signature), rest, lacksLists]);
      }),
    );
    return before !== after;
  }

  // With a filter that the watcher has, with one that it lacks, and with another function that it lacks.
  test.each([
    ["nothing but the order", {}, [false, false, false]],
    ["a resourceVersion", { web: withMetadata({ resourceVersion: "2" }) }, [false, false, false]],
    ["a Node's heartbeat", { node: node("192.0.2.50", "2") }, [false, false, false]],
    ["a Service that names no host", { db: service("shop/db", {}, {}, { type: "ClusterIP" }) }, [false, false, true]],
    ["a label", { web: withMetadata({ labels: { team: "a" } }) }, [false, true, true]],
    ["a Node's address", { node: node("192.0.2.51") }, [true, true, true]],
    ["a rival", { rival: ingress("blog/web", ["web.example.com"], lb("192.0.2.21")) }, [true, true, true]],
    ["a TTL", { web: ingress("shop/web", ["web.example.com"], undefined, { ttl: "60" }) }, [true, true, true]],
    ["a deletion", { port: undefined }, [true, true, true]],
    ["a reference to what has not been listed", { route }, [true, true, true]],
  ])("%s", async (_, changes, expected) => {
    expect(await Promise.all(CALLBACKS.map((recipe) => differs(changes, recipe)))).toEqual(expected);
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
    expect(await differs({ ...chain }, {})).toBe(true);
  });
});

test.each([
  ["nothing is wrong", {}, {}, false],
  ["it is strict, and a host is at fault", { bad: ingress("shop/bad", ["a.example.net"]) }, { strict: true }, true],
  ["no host is left", { web: undefined, port: undefined }, {}, true],
])("where %s, it tells whether a run would fail", async (_, changes, options, fails) => {
  expect((await outlookAfter(changes, { options })).fails).toBe(fails);
});

test("another cluster than the records came from moves none of them", async () => {
  const { wishes } = await outlookAfter({});
  const records = [...wishes.values()].map(({ record }) => record.remembered);
  const frozen = await outlookAfter({}, { before: { records, cluster: { uid: "former", server: "" } } });
  expect([wishes.size, frozen.wishes.size]).toEqual([2, 0]);
});

test("each host has its status and its object, and no reason shows another namespace's", async () => {
  const { wishes } = await outlookAfter({});
  const before = { records: [...wishes.values()].map(({ record }) => record.remembered), cluster: { uid: "cluster" } };
  const changes = {
    rival: ingress("blog/web", ["web.example.com"], lb("192.0.2.21")),
    late: ingress("blog/late", ["late.example.com", "late.example.net"], {}),
  };
  const outlook = await outlookAfter(changes, { before });
  const hosts = outlook
    .requests()
    .map((one) => hostOf(one, (child) => (/^port/.test(child) ? "blocked" : "published")));
  expect(hosts.map(({ hostname, source, status }) => `${hostname} ${source} ${status}`).sort()).toEqual([
    "late.example.com Ingress blog/late pending",
    "late.example.net Ingress blog/late skipped",
    "port.example.com Service shop/port blocked",
    "web.example.com Ingress blog/web skipped",
    "web.example.com Ingress shop/web published",
  ]);
  expect(hosts.find(({ status }) => status === "pending").reason).toMatch(
    /no address.* the watcher .* publishes it\.$/,
  );
  expect(hosts.filter(({ status, reason }) => status !== "published" && !reason)).toEqual([]);
  expect(JSON.stringify(hosts.filter(({ source }) => source.includes("blog")))).not.toContain("shop");
  expect(["Ingress blog/web", "Service shop/port"].map((label) => outlook.references().get(label))).toMatchObject([
    { apiVersion: "networking.k8s.io/v1", kind: "Ingress", namespace: "blog", name: "web" },
    { apiVersion: "v1", kind: "Service", namespace: "shop", name: "port" },
  ]);
});

test("a custom kind is read with the program's functions", async () => {
  const site = object("example.com/v1", "Site", "shop/site", {}, { host: "site.example.com", to: "192.0.2.9" });
  const [hostnames, targets] = ["host", "to"].map((field) => ({
    code: `exports.handler = ({ spec }) => [spec.${field}]`,
  }));
  const kinds = ["Site.example.com"];
  const briefing = await briefingFor([], {
    listings: [{ key: JSON.stringify([...kinds, null, null]), path: "/apis/example.com/v1/sites", items: [site] }],
    options: { kinds },
    recipe: {
      selection: { kinds },
      callbacks: JSON.stringify({ customKinds: [{ apiVersion: "example.com/v1", kind: "Site", hostnames, targets }] }),
    },
  });
  const { wishes } = await outlookOf(briefing, { ...briefing.before, claimed: [] });
  expect([...wishes.values()].map(({ inputs }) => inputs.values)).toMatchObject([
    { name: "site.example.com", targets: ["192.0.2.9"] },
  ]);
});
