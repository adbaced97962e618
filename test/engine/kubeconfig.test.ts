// Each row is given to the real kubectl and to discovery's client. The servers say what reached them.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer as createPlainServer } from "node:http";
import { createServer } from "node:https";
import { once } from "node:events";
import { connect, createServer as createTcpServer } from "node:net";
import { delimiter, dirname, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { ClusterClient } from "../../provider/kubernetes/discovery/client";
import { accessOf } from "../../provider/kubernetes/discovery/kubeconfig";
import { launch } from "../../scripts/toolchain";
import { cleanUpLater, condaPrograms, kubectlProgram, scratchFolder } from "../support";

const kubectl = await kubectlProgram();
const openssl = await condaPrograms("openssl", ["openssl"]);

/** It puts all that it was given into its token. */
const PLUGIN = `#!/bin/sh
token=$(printf '%s|%s|%s' "$*" "$GREETING" "$KUBERNETES_EXEC_INFO" | base64 | tr -d '\\n')
echo '{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":{"token":"plugin.'$token'"}}'`;
const EXEC = { apiVersion: "client.authentication.k8s.io/v1", interactiveMode: "Never" };
const EXEC_INFO = { apiVersion: EXEC.apiVersion, kind: "ExecCredential", spec: { interactive: false } };

describe.skipIf(!kubectl || !openssl)("a kubeconfig means what it means to kubectl", () => {
  const urls: Record<string, string> = {};
  const seen: object[] = [];
  let [cert, key, tunnels] = ["", "", 0];
  const base64 = (text: string) => Buffer.from(text).toString("base64");

  function loginOf(authorization?: string) {
    if (!authorization?.startsWith("Bearer plugin.")) return authorization;
    const [args, greeting, info] = Buffer.from(authorization.split(".")[1], "base64").toString().split("|");
    return { args, greeting, info: JSON.parse(info) };
  }

  async function serve(name: string, server, scheme: string) {
    server.on("request", ({ url, headers, headersDistinct, socket }, response) => {
      const as = Object.entries(headersDistinct).filter(([header]) => header.startsWith("impersonate-"));
      seen.push({
        at: name + url.replace(/\/version.*/, ""),
        login: loginOf(headers.authorization),
        certificate: socket.getPeerCertificate?.().subject?.CN,
        as: as.length > 0 ? Object.fromEntries(as) : undefined,
        tunnelled: tunnels > 0 || undefined,
      });
      response.writeHead(200, { "content-type": "application/json", connection: "close" });
      response.end('{"major":"1","minor":"34","gitVersion":"v1.34.0"}');
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    cleanUpLater(() => server.close());
    urls[name] = `${scheme}://127.0.0.1:${server.address().port}`;
  }

  beforeAll(async () => {
    const cwd = scratchFolder();
    const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=self";
    const names = ["-addext", "subjectAltName=IP:127.0.0.1,DNS:cluster.test"];
    await launch(join(openssl!, "openssl"), [...request.split(" "), ...names], { cwd, env: {} });
    [cert, key] = ["cert", "key"].map((file) => readFileSync(join(cwd, file), "utf8"));
    const tls = { cert, key, ca: cert, requestCert: true, rejectUnauthorized: false };
    // Whatever host is asked for, it leads to "prod".
    const tunnel = (socket) => {
      tunnels++;
      const onward = connect(Number(new URL(urls.prod).port), "127.0.0.1");
      for (const end of [socket, onward]) end.on("error", () => {});
      socket.pipe(onward).pipe(socket);
    };
    const proxy = createPlainServer().on("connect", (_, socket) => {
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      tunnel(socket);
    });
    // The same for SOCKS 5: a greeting, a request, and then the tunnel.
    const socks = createTcpServer(async (socket) => {
      for (const reply of [
        [5, 0],
        [5, 0, 0, 1, 0, 0, 0, 0, 0, 0],
      ]) {
        await once(socket, "data");
        socket.write(Buffer.from(reply));
      }
      tunnel(socket);
    });
    await serve("socks", socks, "socks5");
    await serve("prod", createServer(tls), "https");
    await serve("staging", createServer(tls), "https");
    await serve("plain", createPlainServer(), "http");
    await serve("proxy", proxy, "http");
  });

  /** A kubeconfig whose context is called like its server, and whose cluster and user are too unless `as` says. */
  const config = (server: string, user: object = { token: server }, cluster = {}, as = server) => ({
    apiVersion: "v1",
    kind: "Config",
    "current-context": server,
    contexts: [{ name: server, context: { cluster: as, user: as } }],
    clusters: [{ name: as, cluster: { server: urls[server], "certificate-authority-data": base64(cert), ...cluster } }],
    users: [{ name: as, user }],
  });
  const only = (user?: object, cluster = {}, files = {}) => ({
    files: { "a/config": config("prod", user, cluster), ...files },
    list: ["a/config"],
  });
  const both = (list: string[], more = {}) => ({
    files: { prod: config("prod"), staging: config("staging"), ...more },
    list,
  });
  const noAuthority = { "certificate-authority-data": undefined };
  const PROD = { at: "prod", login: "Bearer prod" };
  const STAGING = { at: "staging", login: "Bearer staging" };
  const plugin = (more = {}) => ({ at: "prod", login: { args: "", greeting: "", info: EXEC_INFO, ...more } });

  // A pattern in place of what is seen: both fail, and discovery says this.
  const ROWS: Record<string, () => [object, object | RegExp]> = {
    "the first file's context wins": () => [both(["prod", "staging"]), PROD],
    "a context may come from a later file": () => [{ ...both(["prod", "staging"]), context: "staging" }, STAGING],
    "an empty current-context does not count": () => [
      both(["prod", "staging"], { prod: { ...config("prod"), "current-context": "" } }),
      STAGING,
    ],
    "one file may only choose the context": () => [
      both(["choice", "prod", "staging"], { choice: "current-context: staging\nusers: null\n" }),
      STAGING,
    ],
    "missing, empty and repeated files are passed over": () => [
      both(["gone", "", "empty", "staging", "staging"], { empty: "" }),
      STAGING,
    ],
    "the first user or cluster of a name wins whole": () => [
      {
        ...both(["prod", "staging"], {
          prod: config("prod", { token: "prod" }, {}, "same"),
          staging: config("staging", { token: "staging", as: "root" }, {}, "same"),
        }),
        context: "staging",
      },
      PROD,
    ],
    "without KUBECONFIG, it is in the home folder": () => [{ files: { ".kube/config": config("prod") } }, PROD],
    "a path that is given is not merged": () => [{ ...both(["prod"]), path: "staging" }, STAGING],
    "a broken entry that is not used does no harm": () => [
      both(["prod", "half"], { half: { clusters: [{ name: "old", cluster: {} }], contexts: [{ name: "old" }] } }),
      PROD,
    ],
    "a byte order mark, CRLF and a second document": () => [
      both(["prod"], { prod: `\ufeff${stringify(config("prod"))}---\nkind: Config\n`.replaceAll("\n", "\r\n") }),
      PROD,
    ],
    "a malformed file among good ones": () => [both(["prod", "bad"], { bad: "a: [\n" }), /bad" is malformed at line/],
    "one name twice in one file": () => [
      both(["prod"], { prod: { ...config("prod"), users: [...config("prod").users, ...config("prod").users] } }),
      /two users with the name that is in use/,
    ],
    "a context that is nowhere": () => [{ ...both(["prod"]), context: "gone" }, /has no context "gone"/],
    "a given path that is missing": () => [{ ...both(["prod"]), path: "gone" }, /cannot be read \(ENOENT\)/],

    "paths are relative to the file that has the entry": () => [
      both(["choice", "a/config"], {
        choice: { "current-context": "prod" },
        "a/config": config(
          "prod",
          { "client-certificate": "../b/cert", "client-key": "./key" },
          { ...noAuthority, "certificate-authority": "../b/cert" },
        ),
        "b/cert": cert,
        "a/key": key,
      }),
      { at: "prod", certificate: "self" },
    ],
    "a certificate as data": () => [
      only({ "client-certificate-data": base64(cert), "client-key-data": base64(key) }),
      { at: "prod", certificate: "self" },
    ],
    "tokenFile, less its line break": () => [only({ tokenFile: "token" }, {}, { "a/token": "prod\n" }), PROD],
    "tokenFile beats token": () => [only({ token: "old", tokenFile: "token" }, {}, { "a/token": "prod" }), PROD],
    "token stands in for a missing tokenFile": () => [only({ token: "prod", tokenFile: "gone" }), PROD],
    "a missing tokenFile": () => [only({ tokenFile: "gone" }), /tokenFile cannot be read \(ENOENT\)/],
    "a name and a password": () => [
      only({ username: "ann", password: "pw" }),
      { at: "prod", login: `Basic ${base64("ann:pw")}` },
    ],
    impersonation: () => [
      only({ token: "prod", as: "ann", "as-uid": "7", "as-groups": ["a", "b"], "as-user-extra": { "x/y": ["z"] } }),
      {
        ...PROD,
        as: {
          "impersonate-user": ["ann"],
          "impersonate-uid": ["7"],
          "impersonate-group": ["a", "b"],
          "impersonate-extra-x%2fy": ["z"],
        },
      },
    ],
    "an OIDC token that has not expired": () => {
      const token = ["{}", '{"exp":32503680000}', "signed"].map((part) => Buffer.from(part).toString("base64url"));
      const oidc = { "id-token": token.join("."), "client-id": "id", "idp-issuer-url": urls.staging };
      return [
        only({ "auth-provider": { name: "oidc", config: oidc } }),
        { ...PROD, login: `Bearer ${oidc["id-token"]}` },
      ];
    },

    "a plugin beside the file, with arguments and variables": () => [
      only(
        { exec: { ...EXEC, command: "./login", args: ["get", "token"], env: [{ name: "GREETING", value: "hi" }] } },
        {},
        { "a/login": PLUGIN },
      ),
      plugin({ args: "get token", greeting: "hi" }),
    ],
    "a plugin on PATH": () => [
      only({ exec: { ...EXEC, command: "login", args: null, env: null } }, {}, { "bin/login": PLUGIN }),
      plugin(),
    ],
    provideClusterInfo: () => {
      const extensions = [{ name: "client.authentication.k8s.io/exec", extension: { audience: "dns" } }];
      const user = { exec: { ...EXEC, command: "login", provideClusterInfo: true } };
      const cluster = { server: urls.prod, "certificate-authority-data": base64(cert), config: { audience: "dns" } };
      return [
        only(user, { extensions }, { "bin/login": PLUGIN }),
        plugin({ info: { ...EXEC_INFO, spec: { interactive: false, cluster } } }),
      ];
    },
    "a plugin that gives a certificate": () => {
      const credential = { ...EXEC_INFO, status: { clientCertificateData: cert, clientKeyData: key } };
      const files = { "bin/login": `#!/bin/sh\ncat <<'END'\n${JSON.stringify(credential)}\nEND` };
      return [only({ exec: { ...EXEC, command: "login" } }, {}, files), { at: "prod", certificate: "self" }];
    },
    "a token keeps the plugin from running": () => [only({ token: "prod", exec: { ...EXEC, command: "gone" } }), PROD],
    "a missing plugin": () => [
      only({ exec: { ...EXEC, command: "gone", installHint: "Get it from\nthe shelf." } }),
      /plugin is missing/,
    ],
    "a plugin that fails": () => [
      only({ exec: { ...EXEC, command: "login" } }, {}, { "bin/login": "#!/bin/sh\necho Log in first. >&2; exit 3" }),
      /plugin failed \(3\)/,
    ],
    "a plugin that prints a bare token": () => [
      only({ exec: { ...EXEC, command: "login" } }, {}, { "bin/login": "#!/bin/sh\necho hush" }),
      /^(?!.*hush).*printed no ExecCredential/,
    ],

    "a server with a path": () => [
      only(undefined, { server: `${urls.prod}/k8s/c-1/` }),
      { ...PROD, at: "prod/k8s/c-1" },
    ],
    "no credentials over plain HTTP": () => [only(undefined, { server: urls.plain }), { at: "plain" }],
    "a server with no scheme": () => [
      only(undefined, { ...noAuthority, server: urls.plain.slice(7) }),
      { at: "plain" },
    ],
    "an authority that is not trusted": () => [only(undefined, noAuthority), /could not be reached.*SELF_SIGNED/],
    "insecure-skip-tls-verify": () => [only(undefined, { ...noAuthority, "insecure-skip-tls-verify": true }), PROD],
    "the right tls-server-name": () => [only(undefined, { "tls-server-name": "cluster.test" }), PROD],
    "a wrong tls-server-name": () => [only(undefined, { "tls-server-name": "other.test" }), /CERT_ALTNAME_INVALID/],
    "proxy-url": () => [only(undefined, { "proxy-url": urls.proxy }), { ...PROD, tunnelled: true }],
    "a SOCKS proxy": () => [only(undefined, { "proxy-url": urls.socks }), { ...PROD, tunnelled: true }],
    HTTPS_PROXY: () => [
      { ...only(undefined, { server: "https://cluster.test" }), env: { HTTPS_PROXY: urls.proxy } },
      { ...PROD, tunnelled: true },
    ],
    "HTTPS_PROXY is not for loopback": () => [{ ...only(), env: { HTTPS_PROXY: urls.proxy } }, PROD],
  };

  test.each(Object.keys(ROWS))("%s", async (title) => {
    const [{ files, list, path, context, env: variables }, expected] = ROWS[title]();
    const home = scratchFolder();
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(home, name)), { recursive: true });
      writeFileSync(join(home, name), typeof content === "string" ? content : stringify(content), { mode: 0o700 });
    }
    const kubeconfig = path && join(home, path);
    const env = {
      HOME: home,
      PATH: [join(home, "bin"), process.env.PATH].join(delimiter),
      // Where kubectl goes when no kubeconfig names a server.
      KUBERNETES_MASTER: urls.plain,
      ...(list && { KUBECONFIG: list.map((name) => name && join(home, name)).join(delimiter) }),
      ...variables,
    };
    const taken = () => ((tunnels = 0), seen.splice(0));

    const flags = [...(path ? ["--kubeconfig", kubeconfig] : []), ...(context ? ["--context", context] : [])];
    const { exitCode, output } = await launch(kubectl!, ["version", ...flags], { cwd: home, env });
    const byKubectl = taken();
    const ours = async () => new ClusterClient(accessOf({ kubeconfig, context }, env)).get("/version");
    const failure = await ours().then(() => undefined, String);

    const wanted = expected instanceof RegExp ? [] : [expected];
    expect({ byKubectl, byUs: taken() }, `${output}\n${failure}`).toEqual({ byKubectl: wanted, byUs: wanted });
    expect(exitCode === 0, output).toBe(failure === undefined);
    if (expected instanceof RegExp) expect(failure).toMatch(expected);
  });
});
