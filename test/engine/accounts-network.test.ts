// Which hosts the clients ask for, and by which way. The proxy leads every host to the stand-in on loopback, and so
// does the resolver for `aws.test`, the only name that it knows.
import { execFileSync } from "node:child_process";
import dns from "node:dns";
import { readFileSync } from "node:fs";
import * as http from "node:http";
import * as https from "node:https";
import { connect } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { beforeEach, expect, test, vi } from "vitest";
import { callRoute53, listen, role, ssoLogin, standIn, type Seen, type SetUp } from "../route53/aws-stand-in";
import { cleanUpLater, scratchFolder } from "../support";

const folder = scratchFolder();
const [keyFile, ca] = [join(folder, "key.pem"), join(folder, "ca.pem")];
const NAMES = [
  "aws.test",
  "*.amazonaws.com",
  "*.eu-west-1.amazonaws.com",
  "*.eu-north-1.amazonaws.com",
  "*.sso.eu-north-1.amazonaws.com",
  "*.sso-fips.eu-north-1.amazonaws.com",
  "*.us-gov.amazonaws.com",
  "*.global.api.aws",
];
const request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=stand-in".split(" ");
const names = `subjectAltName=${NAMES.map((name) => `DNS:${name}`).join(",")}`;
execFileSync("openssl", [...request, "-addext", names, "-keyout", keyFile, "-out", ca], { stdio: "pipe" });
const tls = { key: readFileSync(keyFile), cert: readFileSync(ca) };

const seen: Seen[] = [];
const proxied: string[] = [];
const port = await listen(https.createServer(tls, standIn(seen)));
const endpoint = `https://aws.test:${port}`;

function tunnelling(server: http.Server) {
  server.on("connect", ({ url, headers }, socket) => {
    const user = headers["proxy-authorization"]?.replace(/^Basic (.*)/, (_, text) => `${atob(text)}@`) ?? "";
    proxied.push(user + url.replace(/:\d+$/, ""));
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(socket, connect(port, "127.0.0.1"), socket, () => {});
    cleanUpLater(() => socket.destroy());
  });
  return server.on("request", (message, response) => (proxied.push("plain"), standIn(seen)(message, response)));
}
const proxy = `127.0.0.1:${await listen(tunnelling(http.createServer()))}`;
const secureProxy = `https://aws.test:${await listen(tunnelling(https.createServer(tls)))}`;
const unusable = "socks5://127.0.0.1:1";

vi.spyOn(dns, "lookup").mockImplementation(((host, { all }, done) => {
  if (host !== "aws.test") return process.nextTick(done, new Error(`${host} was not sent to the proxy`));
  process.nextTick(done, null, all ? [{ address: "127.0.0.1", family: 4 }] : "127.0.0.1", 4);
}) as never);
beforeEach(() => void [seen.splice(0), proxied.splice(0)]);

const SSO = "sso_account_id = 333\nsso_role_name = dns";
const START = "sso_region = eu-north-1\nsso_start_url = https://corp.example/start";
const files = {
  token: "FILETOKEN",
  ".aws/config": `
[default]\naws_access_key_id = DEFAULT\naws_secret_access_key = s
[profile sso]\nsso_session = corp\n${SSO}
[profile stale]\nsso_session = stale\n${SSO}
[profile legacy]\n${START}\n${SSO}
[profile role]\nrole_arn = ${role("dns")}\nsource_profile = sso
[profile web]\nrole_arn = ${role("dns")}\nweb_identity_token_file = ~/token
[profile own]\naws_access_key_id = OWN\naws_secret_access_key = s\nca_bundle = ${ca}\nservices = own
[services own]\nroute_53 =\n  endpoint_url = ${endpoint}
[sso-session corp]\n${START}
[sso-session stale]\n${START}`,
  ...ssoLogin("corp"),
  ...ssoLogin("stale", new Date(0)),
  ...ssoLogin("https://corp.example/start"),
};
const call = (setUp: SetUp) =>
  callRoute53({
    ...setUp,
    files,
    env: { AWS_REGION: "eu-west-1", HTTPS_PROXY: `http://${proxy}`, AWS_CA_BUNDLE: ca, ...setUp.env },
  });

const ROUTE53 = "route53.amazonaws.com";
const STS = "sts.eu-west-1.amazonaws.com";
const PORTAL = "portal.sso.eu-north-1.amazonaws.com";
const FIPS = [
  "portal.sso-fips.eu-north-1.amazonaws.com",
  "sts-fips.eu-west-1.amazonaws.com",
  "route53-fips.amazonaws.com",
];
const profile = (name) => ({ connection: { profile: name } });

test.each<[string, SetUp, string[]]>([
  ["SSO is in another region", profile("sso"), [PORTAL, ROUTE53]],
  ["SSO has no session", profile("legacy"), [PORTAL, ROUTE53]],
  ["the SSO token is due", profile("stale"), ["oidc.eu-north-1.amazonaws.com", PORTAL, ROUTE53]],
  ["a role rests on SSO", { env: { AWS_PROFILE: "role" } }, [PORTAL, STS, ROUTE53]],
  ["a profile has a web identity", profile("web"), [STS, ROUTE53]],
  ["the account is guarded", { connection: { allowedAccountIds: ["222222222222"] } }, [STS, ROUTE53]],
  ["STS has an endpoint", { connection: { profile: "role", stsEndpoint: endpoint } }, [PORTAL, "aws.test", ROUTE53]],
  [
    "SSO has an endpoint",
    { ...profile("role"), config: { endpoints: [{ sso: endpoint }] } },
    ["aws.test", STS, ROUTE53],
  ],
  ["the stack asks for FIPS", { ...profile("role"), config: { useFipsEndpoint: true } }, FIPS],
  ["the environment does", { ...profile("role"), env: { AWS_USE_FIPS_ENDPOINT: "true" } }, FIPS],
  ["the stack asks for dual stack", { config: { useDualstackEndpoint: true } }, ["route53.global.api.aws"]],
  [
    "only AWS_DEFAULT_REGION says GovCloud",
    { env: { AWS_REGION: undefined, AWS_DEFAULT_REGION: "us-gov-east-1" } },
    ["route53.us-gov.amazonaws.com"],
  ],
  ["https_proxy has no scheme", { env: { HTTPS_PROXY: undefined, https_proxy: proxy } }, [ROUTE53]],
  ["the proxy has a password", { env: { HTTPS_PROXY: `http://ci:p%40ss@${proxy}` } }, [`ci:p@ss@${ROUTE53}`]],
  ["the proxy speaks TLS", { env: { HTTPS_PROXY: secureProxy } }, [ROUTE53]],
  ["the stack names the proxy", { env: { HTTPS_PROXY: unusable }, config: { httpsProxy: proxy } }, [ROUTE53]],
  ["it has only aws:httpProxy", { env: { HTTPS_PROXY: undefined }, config: { httpProxy: proxy } }, [ROUTE53]],
  ["the endpoint is plain HTTP", { env: { HTTP_PROXY: proxy, AWS_ENDPOINT_URL: "http://aws.test" } }, ["plain"]],
  ["the stack names the CA", { env: { AWS_CA_BUNDLE: "~/none" }, config: { customCaBundle: ca } }, [ROUTE53]],
  ["NO_PROXY lists Route 53", { env: { NO_PROXY: ".test" }, connection: { profile: "role", endpoint } }, [PORTAL, STS]],
  ["aws:noProxy does", { config: { noProxy: "aws.test" }, connection: { endpoint } }, []],
  ["there is no proxy", { env: { HTTPS_PROXY: undefined, AWS_ENDPOINT_URL: endpoint }, ...profile("role") }, []],
  ["the profile has the endpoint and the CA", { env: { AWS_CA_BUNDLE: undefined }, ...profile("own") }, ["aws.test"]],
])("what the proxy is asked for where %s", async (_, setUp, hosts) => {
  await call(setUp);
  expect([proxied, seen.at(-1)?.service]).toEqual([hosts, "route53"]);
});

test.each<[string, SetUp, RegExp]>([
  ["a certificate that nothing vouches for", { env: { AWS_CA_BUNDLE: undefined } }, /certificate[^]*AWS_CA_BUNDLE/],
  ["a proxy of another kind", { env: { HTTPS_PROXY: unusable } }, /not an http:\/\/ or https:\/\/ URL/],
])("%s is an error, and nothing is sent", async (_, setUp, message) => {
  await expect(call(setUp)).rejects.toThrow(message);
  expect(seen).toEqual([]);
});
