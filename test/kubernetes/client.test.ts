// The client against a server that misbehaves. What a kubeconfig means is compared with kubectl in the engine tests.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { ClusterClient } from "../../provider/kubernetes/discovery/client";
import { ClusterCredentials } from "../../provider/kubernetes/discovery/credentials";
import { ClusterUnreachable } from "../../provider/kubernetes/discovery/errors";
import { sameCluster } from "../../provider/kubernetes/guard/cluster-identity";
import { identityOf, serverDigest } from "../../provider/kubernetes/discovery/identity";
import { accessOf } from "../../provider/kubernetes/discovery/kubeconfig";
import { proxyOf } from "../../provider/kubernetes/discovery/proxy";
import { cleanUpLater, scratchFolder } from "../support/cleanup";

const access = (server: string, more = {}) => ({ server, cluster: {}, user: {}, env: {}, ...more });

/** A client of a server that gives these answers in turn, and then the last one for ever. */
async function answering(...answers) {
  const server = createServer((request, response) => {
    const answer = answers.length > 1 ? answers.shift() : answers[0];
    if (answer === "hang up") return request.socket.destroy();
    const [status, headers = {}, body = '{"metadata":{"uid":"u1"}}'] = answer;
    response.writeHead(status, headers).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  cleanUpLater(() => server.close());
  const waits: number[] = [];
  const clock = { sleep: async (ms: number) => void waits.push(ms / 1000) };
  return { client: new ClusterClient(access(`http://127.0.0.1:${server.address().port}`), 100, clock), waits };
}
const after = (seconds: number) => ({ "retry-after": String(seconds) });

test.each([
  ["429 is waited out as told", [[429, after(3)], [429], [200]], [3, 1], "listed"],
  ["so is a 503 that names a wait", [[503, after(2)], [200]], [2], "listed"],
  ["a compressed reply", [[200, { "content-encoding": "gzip" }, gzipSync("{}")]], [], "listed"],
  ["endless 429 ends", [[429, after(0)]], Array(10).fill(0), "unreachable"],
  ["the waits add up to a minute at most", [[429, after(25)]], [25, 25], "unreachable"],
  ["a wait of an hour is not begun", [[429, after(3600)]], [], "unreachable"],
  ["a gateway with nothing behind it", [[502, {}, "<html>"]], [], "unreachable"],
  ["a server that hangs up", ["hang up"], [], "unreachable"],
  ["a refusal", [[403]], [], "refused"],
  ["a web page", [[200, {}, "<html>"]], [], "refused"],
])("%s", async (_, answers, expectedWaits, expected) => {
  const { client, waits } = await answering(...answers);
  const outcome = await client.get("/apis").then(
    () => "listed",
    (error) => (error instanceof ClusterUnreachable ? "unreachable" : "refused"),
  );
  expect([outcome, waits]).toEqual([expected, expectedWaits]);
});

test("a kept connection that the server has dropped is replaced", async () => {
  const { client } = await answering([200], "hang up", [200]);
  await client.get("/apis");
  expect(await client.get("/apis")).toBeDefined();
});

describe("a credential plugin", () => {
  function running(script: string) {
    const log = join(scratchFolder(), "log");
    const exec = { command: "/bin/sh", args: ["-c", `echo $$ >> "$0"; ${script}`, log] };
    const runs = () => readFileSync(log, "utf8").trim().split("\n");
    return { plugin: access("https://127.0.0.1:1", { user: { exec }, env: process.env }), runs };
  }
  const { signal } = new AbortController();

  test.each([
    ["runs once for all requests", "", 1],
    ["runs again once its token has expired", ',"expirationTimestamp":"2001-01-01T00:00:00Z"', 2],
  ])("%s", async (_, expiry, count) => {
    const { plugin, runs } = running(`echo '{"status":{"token":"t"${expiry}}}'`);
    const credentials = new ClusterCredentials(plugin);
    await Promise.all([credentials.options(signal), credentials.options(signal)]);
    expect((await credentials.options(signal)).headers).toEqual({ authorization: "Bearer t" });
    expect(runs()).toHaveLength(count);
  });

  test("that hangs is ended", async () => {
    const { plugin, runs } = running("exec sleep 600");
    await expect(new ClusterClient(plugin, 2).get("/apis")).rejects.toThrow("no answer within 2 s");
    await expect
      .poll(() =>
        Promise.resolve()
          .then(() => process.kill(Number(runs()[0]), 0))
          .catch(String),
      )
      .toMatch("ESRCH");
  });
});

test("a pod's service account serves only where no kubeconfig names a cluster", () => {
  const env = { HOME: scratchFolder(), KUBERNETES_SERVICE_HOST: "fd00::1", KUBERNETES_SERVICE_PORT: "443" };
  expect(accessOf({}, env)).toMatchObject({
    server: "https://[fd00::1]:443",
    user: { tokenFile: expect.stringMatching(/account\/token$/) },
  });
  expect(() => accessOf({ context: "prod" }, env)).toThrow('has no context "prod"');
  expect(() => accessOf({ kubeconfig: {} }, env)).toThrow("No kubeconfig names a current cluster");
  expect(() => accessOf({}, { HOME: env.HOME })).toThrow("No kubeconfig names a current cluster");
});

test.each([
  ["", "https://k8s.corp.test", true],
  ["*", "https://k8s.corp.test", false],
  ["other.test, CORP.test", "https://k8s.corp.test", false],
  ["rp.test", "https://k8s.corp.test", true],
  [".corp.test", "https://corp.test", true],
  ["*.corp.test", "https://k8s.corp.test", false],
  ["corp.test:443", "https://corp.test", false],
  ["corp.test:443", "https://corp.test:6443", true],
  ["10.96.0.0/12", "https://10.100.0.1", false],
  ["10.96.0.0/99,10.0.0.1", "https://10.100.0.1", true],
  ["[fd00::1]:6443", "https://[fd00::1]:6443", false],
])("with NO_PROXY=%s, %s is proxied: %s", (NO_PROXY, server, proxied) => {
  const env = { https_proxy: "proxy.test:3128", NO_PROXY };
  expect(proxyOf(access(server, { env }))).toBe(proxied ? "http://proxy.test:3128" : undefined);
});

describe("a cluster's identity", () => {
  const signedBy = (body: string) => ({
    cluster: { "certificate-authority-data": btoa(`-----BEGIN CERTIFICATE-----\n${body}\n-----END CERTIFICATE-----`) },
  });
  const digest = (server: string, more = {}) => serverDigest(access(server, more));

  test("follows the authority, and the URL only where there is none", () => {
    expect(digest("https://a.test", signedBy("AB\r\nCD"))).toBe(digest("https://10.96.0.1", signedBy("ABCD")));
    expect(digest("https://a.test", signedBy("ABCD"))).not.toBe(digest("https://a.test", signedBy("EFGH")));
    expect(digest("https://a.test/c1", signedBy("ABCD"))).not.toBe(digest("https://a.test/c2", signedBy("ABCD")));
    expect(digest("https://a.test")).not.toBe(digest("https://b.test"));
  });

  test("has the UID where it may be read, and that decides where both have one", async () => {
    const { client } = await answering([200], [403]);
    const [full, limited] = [await identityOf(client), await identityOf(client)];
    expect([full.uid, limited.uid]).toEqual(["u1", undefined]);
    expect(sameCluster(full, limited)).toBe(true);
    expect(sameCluster(full, { ...full, server: "moved" })).toBe(true);
    expect(sameCluster(full, { ...full, uid: "rebuilt" })).toBe(false);
  });
});
