// For any environment and configuration: the account that `@pulumi/aws` would use, or a refusal.
import { createServer } from "node:http";
import { beforeEach, expect, test } from "vitest";
import { callRoute53, listen, role, ssoLogin, standIn, type Seen, type SetUp } from "./aws-stand-in";

const seen: Seen[] = [];
const url = `http://127.0.0.1:${await listen(createServer(standIn(seen)))}`;
beforeEach(() => void seen.splice(0));

const keysOf = (id) => `aws_access_key_id = ${id}\naws_secret_access_key = s`;
const SSO = "sso_account_id = 333\nsso_role_name = dns";
const FILES = {
  token: "FILETOKEN",
  "other-credentials": `[default]\n${keysOf("OTHERFILE")}`,
  "other-config": `[default]\n${keysOf("OTHERCONFIG")}\n[profile sso]\nsso_session = corp\n${SSO}`,
  ".aws/credentials": `[default]\n${keysOf("DEFAULT")}\n[work]\n${keysOf("WORK")}`,
  ".aws/config": `
[profile role]\nrole_arn = ${role("dns")}\nsource_profile = work
[profile sso]\nsso_session = corp\n${SSO}
[profile sso-and-process]\nsso_session = corp\n${SSO}\ncredential_process = exit 1
[profile role-over-sso]\nrole_arn = ${role("dns")}\nsource_profile = sso
[profile web]\nrole_arn = ${role("dns")}\nweb_identity_token_file = ~/token
[profile role-beside-keys]\nrole_arn = ${role("dns")}\n${keysOf("BESIDE")}
[profile broken]\ncredential_process = exit 1
[profile gov]\nregion = us-gov-east-1
[sso-session corp]\nsso_region = eu-north-1\nsso_start_url = https://corp.example/start`,
  ...ssoLogin("corp"),
};
const ENV_KEYS = { AWS_ACCESS_KEY_ID: "ENV", AWS_SECRET_ACCESS_KEY: "s" };
const WEB = { AWS_ROLE_ARN: role("web"), AWS_WEB_IDENTITY_TOKEN_FILE: "~/token" };
const CONTAINER = { AWS_CONTAINER_CREDENTIALS_FULL_URI: `${url}/container` };
const NO_FILES = { AWS_SHARED_CREDENTIALS_FILE: "~/none" };
const STACK_KEYS = { accessKey: "STACK", secretKey: "s", token: "t" };
const EXPIRED_KEYS = { ...STACK_KEYS, accessKey: "EXPIRED" };
const roles = (...names) => names.map((name) => ({ roleArn: role(name) }));

const call = (setUp: SetUp) =>
  callRoute53({ ...setUp, files: { ...FILES, ...setUp.files }, env: { AWS_ENDPOINT_URL: url, ...setUp.env } });
const toRoute53 = () => seen.filter(({ service }) => service === "route53");

test.each<[string, SetUp, string]>([
  ["nothing is set", {}, "DEFAULT"],
  ["keys beat AWS_PROFILE", { env: { ...ENV_KEYS, AWS_PROFILE: "work" } }, "ENV"],
  ["keys have older names", { env: { AWS_ACCESS_KEY: "ENV", AWS_SECRET_KEY: "s" } }, "ENV"],
  ["keys beat a web identity", { env: { ...ENV_KEYS, ...WEB } }, "ENV"],
  ["a web identity beats AWS_PROFILE", { env: { ...WEB, AWS_PROFILE: "work" } }, "role-web-from-FILETOKEN"],
  ["AWS_PROFILE beats its older name", { env: { AWS_PROFILE: "work", AWS_DEFAULT_PROFILE: "role" } }, "WORK"],
  ["only AWS_DEFAULT_PROFILE is set", { env: { AWS_DEFAULT_PROFILE: "work" } }, "WORK"],
  ["variables are empty", { env: { AWS_PROFILE: "", AWS_ACCESS_KEY_ID: "" }, connection: { profile: "" } }, "DEFAULT"],
  ["a named profile beats keys", { env: ENV_KEYS, connection: { profile: "work" } }, "WORK"],
  ["the default profile beats a container", { env: CONTAINER }, "DEFAULT"],
  ["AWS_PROFILE has only a region", { env: { ...CONTAINER, AWS_PROFILE: "gov" } }, "CONTAINER"],
  ["a profile has a role", { connection: { profile: "role" } }, "role-dns-from-WORK"],
  ["a profile has a web identity", { connection: { profile: "web" } }, "role-dns-from-FILETOKEN"],
  ["a profile has SSO", { env: { AWS_PROFILE: "sso" } }, "sso-333-from-LOGIN"],
  ["SSO beats a process", { env: { AWS_PROFILE: "sso-and-process" } }, "sso-333-from-LOGIN"],
  ["a role rests on SSO", { connection: { profile: "role-over-sso" } }, "role-dns-from-sso-333-from-LOGIN"],
  ["the stack's keys beat the environment's", { env: ENV_KEYS, config: STACK_KEYS }, "STACK"],
  ["the stack repeats half of the keys", { env: ENV_KEYS, config: { accessKey: "ENV" } }, "ENV"],
  ["the record's profile beats the stack's keys", { config: STACK_KEYS, connection: { profile: "work" } }, "WORK"],
  [
    "the stack has keys and roles",
    { config: { ...STACK_KEYS, assumeRoles: roles("a", "b") }, connection: { roles: roles("a", "b") } },
    "role-b-from-role-a-from-STACK",
  ],
  [
    "the stack's web identity beats keys",
    { env: ENV_KEYS, config: { assumeRoleWithWebIdentity: { roleArn: role("ci"), webIdentityToken: "OIDC" } } },
    "role-ci-from-OIDC",
  ],
  [
    "the stack's web identity takes its file from the environment",
    { env: WEB, config: { assumeRoleWithWebIdentity: { roleArn: role("ci") } } },
    "role-ci-from-FILETOKEN",
  ],
  ["the stack names a credentials file", { config: { sharedCredentialsFiles: ["~/other-credentials"] } }, "OTHERFILE"],
  ["it does so by the older key", { config: { sharedCredentialsFile: "~/other-credentials" } }, "OTHERFILE"],
  ["it names a config file", { env: NO_FILES, config: { sharedConfigFiles: ["~/other-config"] } }, "OTHERCONFIG"],
  ["the record has a role", { config: STACK_KEYS, connection: { roles: roles("own") } }, "role-own-from-STACK"],
])("the account where %s", async (_, setUp, key) => {
  await call(setUp);
  expect(toRoute53().map((request) => request.key)).toEqual([key]);
});

test.each<[string, SetUp, string]>([
  ["AWS_PROFILE is missing", { env: { ...CONTAINER, AWS_PROFILE: "typo" } }, "profile: [typo]"],
  ["a named profile is missing", { env: ENV_KEYS, connection: { profile: "typo" } }, "profile: [typo]"],
  ["a profile's process fails", { env: { ...CONTAINER, AWS_PROFILE: "broken" } }, "exit 1"],
  ["a role has no source", { env: { AWS_PROFILE: "role-beside-keys" } }, "no source_profile"],
  ["a web identity has no role", { env: { AWS_WEB_IDENTITY_TOKEN_FILE: "~/token" } }, "needs a role's ARN"],
  ["its file is missing", { env: { ...WEB, AWS_WEB_IDENTITY_TOKEN_FILE: "~/none" } }, "cannot be read"],
  ["the environment has a key with no secret", { env: { ...ENV_KEYS, AWS_SECRET_ACCESS_KEY: "" } }, "Set both"],
  ["the stack has half of its keys", { env: ENV_KEYS, config: { accessKey: "STACK" } }, "both aws:accessKey and"],
  ["the stack's keys have expired", { env: ENV_KEYS, config: EXPIRED_KEYS }, "--run-program"],
  [
    "the record's role refuses the stack's keys",
    { env: ENV_KEYS, config: EXPIRED_KEYS, connection: { roles: roles("own") } },
    "ExpiredToken",
  ],
  [
    "the stack's role refuses the stack's keys",
    { env: ENV_KEYS, config: { ...EXPIRED_KEYS, assumeRoles: roles("a") }, connection: { roles: roles("a") } },
    "ExpiredToken",
  ],
  ["the stack lists two files", { config: { sharedCredentialsFiles: ["~/a", "~/other-credentials"] } }, "only one"],
  [
    "SSO is in the stack's config file",
    { env: { AWS_PROFILE: "sso" }, config: { sharedConfigFiles: ["~/other-config"] } },
    "Set AWS_CONFIG_FILE",
  ],
  ["the instance's role is ruled out", { env: NO_FILES, config: { skipMetadataApiCheck: true } }, "rules out"],
  ["the metadata is elsewhere", { env: NO_FILES, config: { ec2MetadataServiceEndpoint: url } }, "cannot be followed"],
  ["a setting is not JSON", { config: { assumeRoleWithWebIdentity: "{token" } }, "is not a list or an object"],
  ["the CA bundle is missing", { env: { AWS_CA_BUNDLE: "~/none" } }, "The CA bundle cannot be read"],
  ["the CA bundle is something else", { config: { customCaBundle: "~/token" } }, "holds no certificate"],
])("a refusal where %s", async (_, setUp, message) => {
  await expect(call(setUp)).rejects.toThrow(message);
  expect(toRoute53().filter(({ key }) => key !== "EXPIRED")).toEqual([]);
});

test.each<[SetUp, string, string]>([
  [{}, "us-east-1", "us-east-1"],
  [{ connection: { region: "eu-west-1" }, env: { AWS_REGION: "cn-north-1" } }, "eu-west-1", "us-east-1"],
  [{ env: { AWS_DEFAULT_REGION: "us-gov-east-1" } }, "us-gov-east-1", "us-gov-west-1"],
  [{ env: { AWS_DEFAULT_REGION: "cn-north-1", AWS_PROFILE: "gov" } }, "cn-north-1", "cn-northwest-1"],
  [{ env: { AWS_REGION: "eusc-de-east-1", AWS_DEFAULT_REGION: "cn-north-1" } }, "eusc-de-east-1", "eusc-de-east-1"],
  [{ env: { AWS_PROFILE: "gov" } }, "us-gov-east-1", "us-gov-west-1"],
  [{ config: { stsRegion: "eu-west-2", useFipsEndpoint: true } }, "eu-west-2", "us-east-1"],
])("with %j, a custom endpoint is signed for %s at STS and for %s at Route 53", async (setUp, ...regions) => {
  await call({ ...setUp, env: { ...ENV_KEYS, ...setUp.env }, connection: { ...setUp.connection, roles: roles("a") } });
  expect(seen.map(({ region }) => region)).toEqual(regions);
});
