// Kinds that the cluster does not announce, or does not let us list.
import { afterEach, expect, test, vi } from "vitest";
import { ClusterClient } from "../../provider/kubernetes/discovery/client";
import { discover } from "../../provider/kubernetes/discovery/discover";
import { DiscoveryError } from "../../provider/kubernetes/discovery/errors";
import { KINDS, kindWithId } from "../../provider/kubernetes/kinds";
import { kubeconfigFor } from "../support/api-server";

afterEach(() => void vi.restoreAllMocks());

const [PROXY, PROXIES] = ["HTTPProxy.projectcontour.io", "/apis/projectcontour.io/v1/httpproxies"];
const ONE = { kind: "List", items: [{ metadata: { name: "web" } }] };
const CONTOUR = { "/apis/projectcontour.io/v1": { resources: [{ kind: "HTTPProxy", name: "httpproxies" }] } };
const ALL = KINDS.filter((kind) => kind.hosts);
const kinds = (...ids: string[]) => ids.map(kindWithId);

/** A reply that is a number is a refusal. */
async function read(replies, query = {}, announced = ["projectcontour.io"]) {
  const groups = ["networking.k8s.io", ...announced].map((name) => ({ name, versions: [{ version: "v1" }] }));
  vi.spyOn(ClusterClient.prototype, "get").mockImplementation(async (url) => {
    const path = url.replace(/\?.*/, "");
    const reply =
      { ...CONTOUR, ...replies }[path] ?? (/services$|ingresses$/.test(path) ? { kind: "List" } : undefined);
    if (typeof reply === "number") throw new DiscoveryError(`It answered ${reply}.`, reply);
    return path === "/apis" ? { kind: "APIGroupList", groups } : reply;
  });
  const found = await discover({
    kubeconfig: kubeconfigFor("https://127.0.0.1:1", ""),
    settings: { kinds: ALL },
    ...query,
  });
  await found.unknown();
  const ids = (list) => list.map(({ id }) => id);
  return {
    listed: ids(found.objects.map(({ kind }) => kind)),
    absent: ids(found.absent),
    forbidden: ids(found.forbidden ?? []),
  };
}

const NOTHING = { listed: [], absent: [], forbidden: [] };

test.each([
  ["DNSEndpoint", "externaldns.k8s.io/v1alpha1/dnsendpoints", []],
  ["TCPRoute", "gateway.networking.k8s.io/v1alpha2/tcproutes", ["gateway.networking.k8s.io"]],
])("a starting server that has not announced %s is asked for it all the same", async (id, path, announced) => {
  expect(await read({ [`/apis/${path}`]: ONE }, {}, announced)).toEqual({ ...NOTHING, listed: [id] });
  await expect(read({ [`/apis/${path}`]: 503 }, {}, announced)).rejects.toThrow("503");
});

test("a kind that may not be listed is reported, unless the program names it or it has given a host", async () => {
  expect(await read({ [PROXIES]: 403 })).toEqual({ ...NOTHING, forbidden: [PROXY] });
  for (const query of [{ kinds: kinds(PROXY) }, { settings: { kinds: kinds(PROXY) } }, { inUse: kinds(PROXY) }]) {
    await expect(read({ [PROXIES]: 403 }, query)).rejects.toThrow("403");
  }
});

test("so is an unknown kind whose name says that it routes hosts, unless the program names its kinds", async () => {
  const root = "/apis/acme.example/v1";
  const resources = ["VirtualServer", "Certificate"].map((kind) => ({ kind, name: `${kind}s`, verbs: ["list"] }));
  const replies = { [root]: { resources }, [`${root}/VirtualServers`]: 403, [`${root}/Certificates`]: 403 };
  expect(await read(replies, {}, ["acme.example"])).toEqual({ ...NOTHING, forbidden: ["VirtualServer.acme.example"] });
  expect(await read(replies, { settings: { kinds: kinds("Ingress") } }, ["acme.example"])).toEqual(NOTHING);
});

test("a role need not cover a kind that is not installed, unless it has given a host", async () => {
  expect(await read({ [PROXIES]: 403 }, {}, [])).toEqual(NOTHING);
  expect(await read({ [PROXIES]: 403 }, { kinds: kinds(PROXY) }, [])).toEqual({ ...NOTHING, absent: [PROXY] });
  await expect(read({ [PROXIES]: 403 }, { inUse: kinds(PROXY) }, [])).rejects.toThrow("403");
});

test("nor one that is not installed though others of its group are", async () => {
  const root = "/apis/gateway.networking.k8s.io/v1";
  const replies = { [root]: { resources: [{ kind: "Gateway", name: "gateways" }] }, [`${root}/tcproutes`]: 403 };
  expect(await read(replies, {}, ["gateway.networking.k8s.io"])).toEqual(NOTHING);
});

test.each([
  ["neither", {}, ["Service", PROXY]],
  ["`kinds`", { settings: { kinds: kinds("Service") } }, ["Service"]],
  ["`discover.kinds`", { kinds: kinds("Service") }, ["Service"]],
  ["both", { kinds: kinds("Ingress"), settings: { kinds: kinds("Service", "Ingress", PROXY) } }, [PROXY]],
])("what is listed under %s", async (_, query, listed) =>
  expect((await read({ [PROXIES]: ONE, "/api/v1/services": ONE }, query)).listed).toEqual(listed),
);
