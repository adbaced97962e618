// The stack's `aws:` configuration. What cannot be honoured is an error, since going on could mean another account.
import * as pulumi from "@pulumi/pulumi";
import { defined } from "../../dns/schema";
import type { AwsOptions } from "../../dns/zone";
import type { Connection, Role } from "../../route53/connection";
import { isAwsProvider, isConfigSecret } from "../runtime/sdk-internals";

interface RoleConfig extends Omit<Role, "roleArn"> {
  readonly roleArn?: string;
  readonly duration?: string;
}

const CONNECTION_KEYS = ["region", "profile", "endpoints", "assumeRole", "assumeRoles"];

/** Settings that would have to enter state to reach the provider, and the variable that can say the same. */
const KEY_SETTINGS = { accessKey: "AWS_ACCESS_KEY_ID", secretKey: "AWS_SECRET_ACCESS_KEY", token: "AWS_SESSION_TOKEN" };
const FILE_SETTINGS = {
  sharedCredentialsFile: "AWS_SHARED_CREDENTIALS_FILE",
  sharedCredentialsFiles: "AWS_SHARED_CREDENTIALS_FILE",
  sharedConfigFiles: "AWS_CONFIG_FILE",
};
const WEB_IDENTITY = { assumeRoleWithWebIdentity: "AWS_ROLE_ARN and AWS_WEB_IDENTITY_TOKEN_FILE" };

function secondsIn(duration: string): number {
  const part = (unit: string): number => Number(new RegExp(`([\\d.]+)${unit}`).exec(duration)?.[1] ?? 0);
  return Math.round(part("h") * 3600 + part("m") * 60 + part("s"));
}

function roleOf({ roleArn, duration, durationSeconds, ...role }: RoleConfig): Role[] {
  if (!roleArn) return [];
  const { externalId, sessionName, policy, policyArns, sourceIdentity, tags, transitiveTagKeys } = role;
  const session = { externalId, sessionName, policy, policyArns, sourceIdentity, tags, transitiveTagKeys };
  return [defined({ roleArn, ...session, durationSeconds: duration ? secondsIn(duration) : durationSeconds })];
}

function accountIds(config: pulumi.Config, key: string): string[] | undefined {
  // YAML makes a number of an id, and drops its leading zeros.
  const ids = config.getObject<unknown[]>(key)?.map((id) => String(id).padStart(12, "0"));
  return ids?.length ? ids : undefined;
}

export function stackConnection(): { readonly connection: Connection; readonly secret: boolean } {
  const config = new pulumi.Config("aws");
  const endpoints = [config.getObject<{ route53?: string; sts?: string }[]>("endpoints") ?? []].flat();
  const roles = [config.getObject<RoleConfig[]>("assumeRoles") ?? config.getObject<RoleConfig>("assumeRole") ?? []]
    .flat()
    .flatMap(roleOf);
  const connection = defined({
    region: config.get("region"),
    profile: config.get("profile"),
    endpoint: endpoints.find(({ route53 }) => route53)?.route53,
    stsEndpoint: endpoints.find(({ sts }) => sts)?.sts,
    roles: roles.length > 0 ? roles : undefined,
    allowedAccountIds: accountIds(config, "allowedAccountIds"),
    forbiddenAccountIds: accountIds(config, "forbiddenAccountIds"),
  });
  return { connection, secret: CONNECTION_KEYS.some((key) => isConfigSecret(`aws:${key}`)) };
}

/** Whether the options give or inherit an explicit AWS provider. */
export function hasAwsProvider({ provider, providers = [], parent }: pulumi.ComponentResourceOptions): boolean {
  return [provider, ...Object.values(providers), parent?.getProvider("aws:route53/record:Record")].some(isAwsProvider);
}

/** Why the account is in doubt, if it is. `given` holds the resource's `aws` argument and its zone's. */
export function accountFault(given: readonly (AwsOptions | undefined)[], awsProvider: boolean): string | undefined {
  if (awsProvider && given.every((aws) => aws === undefined)) {
    return (
      "It has an explicit AWS provider, whose credentials a dynamic resource cannot use. Repeat the provider's " +
      "profile or role in `aws`, or write `aws: {}` to use the stack's default account."
    );
  }
  if (given.some((aws) => aws?.assumeRole)) return undefined;
  const config = new pulumi.Config("aws");
  const settings = {
    ...FILE_SETTINGS,
    ...(given.some((aws) => aws?.profile) ? {} : { ...KEY_SETTINGS, ...WEB_IDENTITY }),
  };
  const unmet = Object.entries(settings).filter(([key, variable]) => {
    const [value, inEnvironment] = [config.get(key), process.env[variable]];
    return value !== undefined && value !== inEnvironment && value !== JSON.stringify([inEnvironment]);
  });
  if (unmet.length === 0) return undefined;
  return (
    `The stack sets ${unmet.map(([key]) => `aws:${key}`).join(" and ")}, which this resource cannot use, as no credential ` +
    `may enter state. Set ${unmet.map(([, variable]) => variable).join(" and ")} instead, or name the account with ` +
    "`aws.profile` or `aws.assumeRole`."
  );
}
