// Just enough of Route 53, STS, SSO and a container's endpoint to tell whose credentials a client ends up with.
// Each key that it issues spells out where it came from, as in `role-dns-from-ENVKEY`.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import type { IncomingMessage, Server, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { vi } from "vitest";
import { Accounts } from "../../provider/reconcile/account";
import type { Connection } from "../../provider/route53/connection";
import { StackSettings } from "../../provider/route53/stack-settings";
import { cleanUpLater, scratchFolder } from "../support/cleanup";

export interface Seen {
  service: string;
  host: string;
  key?: string;
  region?: string;
}

export const role = (name: string) => `arn:aws:iam::222222222222:role/${name}`;
const later = () => new Date(Date.now() + 3_600_000);

function sts(form: URLSearchParams, key?: string) {
  const action = form.get("Action");
  const issued = `role-${form.get("RoleArn")?.split("/")[1]}-from-${key ?? form.get("WebIdentityToken")}`;
  const result =
    action === "GetCallerIdentity"
      ? "<Account>222222222222</Account>"
      : `<Credentials><AccessKeyId>${issued}</AccessKeyId><SecretAccessKey>s</SecretAccessKey>
         <SessionToken>t</SessionToken><Expiration>${later().toISOString()}</Expiration></Credentials>`;
  return `<${action}Response><${action}Result>${result}</${action}Result></${action}Response>`;
}

/** It refuses a key that starts with EXPIRED. */
export function standIn(seen: Seen[]) {
  return async (request: IncomingMessage, response: ServerResponse) => {
    const { pathname, searchParams } = new URL(request.url!, "http://stand-in");
    const body = await text(request);
    const [, key, region] = /Credential=([^/]+)\/\d+\/([^/]+)/.exec(request.headers.authorization ?? "") ?? [];
    const Expiration = later();
    const sso = `sso-${searchParams.get("account_id")}-from-${request.headers["x-amz-sso_bearer_token"]}`;
    const answers: Record<string, [service: string, answer: string | object]> = {
      "/": ["sts", sts(new URLSearchParams(body), key)],
      "/token": ["oidc", { accessToken: "RENEWED", expiresIn: 3600 }],
      "/container": ["container", { AccessKeyId: "CONTAINER", SecretAccessKey: "s", Token: "t", Expiration }],
      "/federation/credentials": [
        "sso",
        { roleCredentials: { accessKeyId: sso, secretAccessKey: "s", sessionToken: "t", expiration: +Expiration } },
      ],
    };
    const zone = "<HostedZone><Id>Z1</Id><Name>example.com.</Name></HostedZone>";
    const [service, answer] = answers[pathname] ?? [
      "route53",
      `<GetHostedZoneResponse>${zone}</GetHostedZoneResponse>`,
    ];
    seen.push({ service, host: request.headers.host!, key, region });
    if (key?.startsWith("EXPIRED")) {
      const error = "<Error><Code>ExpiredToken</Code><Message>Expired</Message></Error>";
      response.writeHead(403).end(`<ErrorResponse>${error}</ErrorResponse>`);
    } else response.end(typeof answer === "string" ? answer : JSON.stringify(answer));
  };
}

/** Gives the port on loopback. */
export async function listen(server: Server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  cleanUpLater(() => (server.close(), server.closeAllConnections()));
  return (server.address() as AddressInfo).port;
}

export interface SetUp {
  env?: Record<string, string | undefined>;
  /** The stack's `aws:` keys that the provider gets from the engine. */
  config?: Record<string, unknown>;
  /** Whether those come from state, as in a refresh. */
  connection?: Connection;
  /** By path in the home folder. `~` in them, or in a variable, stands for that folder. */
  files?: Record<string, string>;
}

/** What `aws sso login` leaves for a session's name or a start URL. */
export function ssoLogin(id: string, expiresAt = later()) {
  const token = { accessToken: "LOGIN", expiresAt, clientId: "c", clientSecret: "s", refreshToken: "r" };
  return { [`.aws/sso/cache/${createHash("sha1").update(id).digest("hex")}.json`]: JSON.stringify(token) };
}

/** Makes one call to Route 53, in an environment and a home folder that hold only what is given. */
export async function callRoute53({ env, config = {}, connection = {}, files = {} }: SetUp) {
  const home = scratchFolder();
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), content.replaceAll("~", home));
  }
  for (const name of Object.keys(process.env)) if (/^AWS_|_PROXY$/i.test(name)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries({ HOME: home, ...env })) vi.stubEnv(name, value?.replace(/^~/, home));
  vi.stubEnv("AWS_EC2_METADATA_DISABLED", "true");
  const settings = new StackSettings((key) => {
    const value = config[key.replace("aws:", "")];
    return typeof value === "string" ? value : JSON.stringify(value)?.replaceAll("~", home);
  });
  try {
    await (await new Accounts(() => 60_000, settings).get(connection)).zones.find({ id: "Z1" });
  } finally {
    vi.unstubAllEnvs();
  }
}
