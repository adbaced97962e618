// Whose credentials to use. The order is that of `@pulumi/aws`, whose SDK is Go's: the stack's keys or web identity,
// a named profile, keys and then a web identity in the environment, the default profile, the container or instance.
// JavaScript's SDK has another order, and goes on to the next source when one fails. Either could mean another account.
import type { Route53ClientConfig } from "@aws-sdk/client-route-53";
import type * as Sdk from "@aws-sdk/credential-providers";
import { readFile } from "node:fs/promises";
import type { Connection, Role } from "./connection";
import { profileVariable, sourceChain, type Profile, type Section } from "./profile";
import { isTrue, type ServiceConfig, type Services } from "./services";
import { KEY_SETTINGS, secondsIn, type RoleSetting, type StackSettings } from "./stack-settings";

type Credentials = Extract<Route53ClientConfig["credentials"], () => unknown>;
type AssumeRoleRequest = Parameters<typeof Sdk.fromTemporaryCredentials>[0]["params"];

interface Sources {
  readonly connection: Connection;
  readonly settings: StackSettings;
  readonly profile: Profile;
  readonly services: Services;
}

interface WebIdentity extends RoleSetting, Pick<Role, "sessionName" | "policy" | "policyArns"> {
  readonly webIdentityToken?: string;
  readonly webIdentityTokenFile?: string;
}

const SESSION_NAME = "pulumi-kube-route53";
const CREDENTIAL_FIELD = /^(aws_access_key_id|role_arn|sso_|credential_|web_identity_token_file|login_session)/;

/** One of the SDK's providers, which keeps its credentials until they expire. Plain keys need not load them. */
function lazily(make: (sdk: typeof Sdk) => Credentials): Credentials {
  let provider: Promise<Credentials> | undefined;
  return async () => (await (provider ??= import("@aws-sdk/credential-providers").then(make)))();
}

function refusal(message: string): () => Promise<never> {
  return () => Promise.reject(Object.assign(new Error(message), { name: "CredentialsProviderError" }));
}

function fromKeys(accessKeyId?: string, secretAccessKey?: string, sessionToken?: string): Credentials | undefined {
  return accessKeyId && secretAccessKey ? async () => ({ accessKeyId, secretAccessKey, sessionToken }) : undefined;
}

function environmentKeys(): Credentials | undefined {
  const { env } = process;
  const [id, secret] = [env.AWS_ACCESS_KEY_ID || env.AWS_ACCESS_KEY, env.AWS_SECRET_ACCESS_KEY || env.AWS_SECRET_KEY];
  return fromKeys(id, secret, env.AWS_SESSION_TOKEN || undefined);
}

function fromWebIdentity(given: WebIdentity, clientConfig: ServiceConfig): Credentials {
  const roleArn = given.roleArn || process.env.AWS_ROLE_ARN;
  const file = given.webIdentityTokenFile || process.env.AWS_WEB_IDENTITY_TOKEN_FILE || "";
  if (!roleArn || !(given.webIdentityToken || file)) {
    return refusal("A web identity needs a role's ARN, and a token or the file that holds it.");
  }
  return async () => {
    const unreadable = refusal(`The web identity token ${file} cannot be read.`);
    // The file is read for each session, since its token is renewed.
    const webIdentityToken = given.webIdentityToken || (await readFile(file, "utf8").catch(unreadable));
    return lazily(({ fromWebToken }) =>
      fromWebToken({
        roleArn,
        webIdentityToken,
        roleSessionName: given.sessionName || process.env.AWS_ROLE_SESSION_NAME || SESSION_NAME,
        durationSeconds: given.duration ? secondsIn(given.duration) : undefined,
        policy: given.policy,
        policyArns: given.policyArns?.map((arn) => ({ arn })),
        clientConfig,
      }),
    )();
  };
}

function assuming(masterCredentials: Credentials, params: AssumeRoleRequest, clientConfig: ServiceConfig): Credentials {
  return lazily(({ fromTemporaryCredentials }) =>
    fromTemporaryCredentials({ masterCredentials, params, clientConfig }),
  );
}

/** Where the two SDKs would read a profile differently. */
function profileFault(profile: Profile): string | undefined {
  const chain = sourceChain(profile);
  const root = chain.at(-1) ?? {};
  const hasSource = root.source_profile ?? root.credential_source ?? root.web_identity_token_file;
  if (root.role_arn && !hasSource && !(chain.length > 1 && root.aws_access_key_id)) {
    return `The profile ${profile.name} leads to a role_arn with no source_profile. Add one.`;
  }
  const { configFilepath } = profile.files;
  if (isSso(root) && configFilepath && configFilepath !== process.env.AWS_CONFIG_FILE) {
    return `The profile ${profile.name} uses SSO, which cannot follow aws:sharedConfigFiles. Set AWS_CONFIG_FILE too.`;
  }
  return undefined;
}

const isSso = (section: Section): boolean => !section.aws_access_key_id && section.sso_account_id !== undefined;

function fromProfile({ profile, services: { sts, sso } }: Sources): Credentials {
  const fault = profileFault(profile);
  if (fault) return refusal(fault);
  const { name, section = {}, files } = profile;
  return lazily(({ fromIni, fromSSO }) => {
    const common = { profile: name, ...files, clientConfig: sso };
    // `fromIni` would put a `credential_process` beside it first.
    if (isSso(section) && !section.role_arn) return fromSSO(common);
    return fromIni({
      ...common,
      roleAssumer: (source, params) => assuming(async () => source, params, sts)(),
      roleAssumerWithWebIdentity: ({ RoleArn, RoleSessionName, WebIdentityToken }) =>
        fromWebIdentity({ roleArn: RoleArn, sessionName: RoleSessionName, webIdentityToken: WebIdentityToken }, sts)(),
    });
  });
}

function fromMachine({ settings, profile }: Sources): Credentials {
  const { env } = process;
  if (!env.AWS_CONTAINER_CREDENTIALS_RELATIVE_URI && !env.AWS_CONTAINER_CREDENTIALS_FULL_URI) {
    if (isTrue(settings.get("skipMetadataApiCheck") ?? env.AWS_SKIP_METADATA_API_CHECK)) {
      return refusal("There are none, and aws:skipMetadataApiCheck rules out the instance's role.");
    }
    const endpoint = settings.get("ec2MetadataServiceEndpoint");
    if (endpoint && endpoint !== env.AWS_EC2_METADATA_SERVICE_ENDPOINT) {
      return refusal("aws:ec2MetadataServiceEndpoint cannot be followed. Set AWS_EC2_METADATA_SERVICE_ENDPOINT too.");
    }
  }
  // Every earlier link of this chain is known to be empty.
  return lazily(({ fromNodeProviderChain }) => fromNodeProviderChain({ profile: profile.name, ...profile.files }));
}

/** What the stack's configuration holds. A connection with a profile has no use for it. */
function stackCredentials({ connection, settings, services }: Sources): Credentials | undefined {
  if (connection.profile) return undefined;
  if (settings.setKeys(KEY_SETTINGS).length > 0) {
    const repeated = settings.unrepeatedKeys(KEY_SETTINGS).length === 0 ? environmentKeys() : undefined;
    const keys = repeated ?? fromKeys(settings.get("accessKey"), settings.get("secretKey"), settings.get("token"));
    return keys ?? refusal("The stack must set both aws:accessKey and aws:secretKey, or neither.");
  }
  const [identity] = settings.list<WebIdentity>("assumeRoleWithWebIdentity");
  return identity && fromWebIdentity(identity, services.sts);
}

/** What the environment and the AWS configuration files hold. */
function ambientCredentials(sources: Sources): Credentials {
  const { connection, profile, services } = sources;
  if (!connection.profile) {
    const keys = environmentKeys();
    if (keys) return keys;
    // A job that lacks the secret would go on to its machine's role.
    if (process.env.AWS_ACCESS_KEY_ID) {
      return refusal("AWS_ACCESS_KEY_ID is set, and AWS_SECRET_ACCESS_KEY is not. Set both, or neither.");
    }
    if (process.env.AWS_WEB_IDENTITY_TOKEN_FILE) return fromWebIdentity({}, services.sts);
  }
  if (profile.partial) return refusal("The stack lists several AWS files of one kind. List only one of each.");
  const hasCredentials = Object.keys(profile.section ?? {}).some((field) => CREDENTIAL_FIELD.test(field));
  const isMissing = profileVariable() !== undefined && profile.section === undefined;
  return connection.profile || hasCredentials || isMissing ? fromProfile(sources) : fromMachine(sources);
}

function requestFor(role: Role): AssumeRoleRequest {
  return {
    RoleArn: role.roleArn,
    ExternalId: role.externalId,
    RoleSessionName: role.sessionName ?? SESSION_NAME,
    DurationSeconds: role.durationSeconds,
    Policy: role.policy,
    PolicyArns: role.policyArns?.map((arn) => ({ arn })),
    SourceIdentity: role.sourceIdentity,
    Tags: role.tags && Object.entries(role.tags).map(([Key, Value]) => ({ Key, Value })),
    TransitiveTagKeys: role.transitiveTagKeys?.slice(),
  };
}

/** The credentials of the connection's last role, or with no role those of the source itself. */
export function credentialsOf(sources: Sources): Credentials {
  const { connection, services } = sources;
  const source = stackCredentials(sources) ?? ambientCredentials(sources);
  return (connection.roles ?? []).reduce((master, role) => assuming(master, requestFor(role), services.sts), source);
}
