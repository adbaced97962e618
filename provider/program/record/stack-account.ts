// The stack's `aws:` configuration. What cannot be honoured is an error, since going on could mean another account.
import * as pulumi from "@pulumi/pulumi";
import { defined } from "../../dns/schema";
import type { AwsOptions } from "../../dns/zone";
import type { AccountContext } from "../../lifecycle/stack-accounts";
import { Accounts } from "../../reconcile/account";
import type { Connection, Role } from "../../route53/connection";
import {
  CREDENTIAL_SETTINGS,
  describeKeys,
  FILE_SETTINGS,
  NETWORK_SETTINGS,
  secondsIn,
  StackSettings,
  type RoleSetting,
} from "../../route53/stack-settings";
import { isDefaultProviderDisabled } from "../sdk/default-providers";
import { isAwsProvider, isConfigSecret } from "../sdk/internals";

type RoleConfig = Role & RoleSetting;
type GivenOptions = readonly (AwsOptions | undefined)[];

const CONNECTION_KEYS = ["region", "profile", "endpoints", "assumeRole", "assumeRoles"];

const stackSettings = (): StackSettings => new StackSettings(pulumi.runtime.getConfig);

/** The accounts as the program reaches them, with the same settings that the provider gets. */
export const stackAccounts = (deadlineMs?: () => number): Accounts => new Accounts(deadlineMs, stackSettings());

function roleOf({ roleArn, duration, durationSeconds, ...role }: RoleConfig): Role {
  const { externalId, sessionName, policy, policyArns, sourceIdentity, tags, transitiveTagKeys } = role;
  const session = { externalId, sessionName, policy, policyArns, sourceIdentity, tags, transitiveTagKeys };
  return defined({ roleArn, ...session, durationSeconds: duration ? secondsIn(duration) : durationSeconds });
}

function accountIds(config: pulumi.Config, key: string): string[] | undefined {
  // YAML makes a number of an id, and drops its leading zeros.
  const ids = config.getObject<unknown[]>(key)?.map((id) => String(id).padStart(12, "0"));
  return ids?.length ? ids : undefined;
}

export function stackConnection(): { readonly connection: Connection; readonly secret: boolean } {
  const config = new pulumi.Config("aws");
  const settings = stackSettings();
  const roles = settings.roles<RoleConfig>().map(roleOf);
  const connection = defined({
    region: config.get("region"),
    profile: config.get("profile"),
    endpoint: settings.endpoint("route53"),
    stsEndpoint: settings.endpoint("sts"),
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
export function accountFault(given: GivenOptions, awsProvider: boolean): string | undefined {
  // A region is no account, whereas an empty `aws` asks for the default one.
  const isUnnamed = given.every((aws) => !aws || Object.keys(defined(aws)).join() === "region");
  if (isUnnamed && awsProvider) {
    return (
      "It has an explicit AWS provider, whose credentials a dynamic resource cannot use. Repeat the provider's " +
      "profile or role in `aws`, or write `aws: {}` to use the stack's default account."
    );
  }
  if (isUnnamed && isDefaultProviderDisabled("aws")) {
    return (
      "It names no account, and pulumi:disable-default-providers rules out the default. Give `aws` a profile or a " +
      "role, or write `aws: {}` to use the stack's default account all the same."
    );
  }
  const credentials = stackSettings().setKeys(CREDENTIAL_SETTINGS);
  // A stored connection does not say whose its profile is, and the record's own must win over these.
  const rivals = credentials.length > 0 && new pulumi.Config("aws").get("profile");
  if (!rivals || given.some((aws) => aws?.assumeRole ?? aws?.profile)) return undefined;
  return (
    `The stack sets both aws:profile and ${describeKeys(credentials)}, which may be two accounts. The AWS provider ` +
    "passes over the profile: remove it, or name the account with `aws.profile` or `aws.assumeRole`."
  );
}

/** What a record's `check` must know of the account. Neither part enters state. */
export function accountContext(given: GivenOptions, opts: pulumi.ComponentResourceOptions): AccountContext {
  const [role, profile] = [given.some((aws) => aws?.assumeRole), given.some((aws) => aws?.profile)];
  const stackKeys = stackSettings().unrepeatedKeys({
    ...(role || profile ? {} : CREDENTIAL_SETTINGS),
    ...(role ? {} : FILE_SETTINGS),
    ...NETWORK_SETTINGS,
  });
  return {
    accountFault: accountFault(given, hasAwsProvider(opts)),
    stackKeys: stackKeys.length > 0 ? stackKeys : undefined,
  };
}
