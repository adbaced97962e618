// Which account a resource means: that of its explicit AWS provider, or of the stack's `aws:` configuration. What
// cannot be honoured is an error, since going on could mean another account.
import * as pulumi from "@pulumi/pulumi";
import { defined } from "../../base/defined";
import type { AwsOptions } from "../../dns/zone";
import { omit, type Context } from "../../lifecycle/inputs";
import { Accounts } from "../../reconcile/account";
import type { Connection, Role } from "../../route53/connection";
import {
  CONNECTION_KEYS,
  CREDENTIAL_SETTINGS,
  describeKeys,
  FILE_SETTINGS,
  NETWORK_SETTINGS,
  secondsIn,
  StackSettings,
  type RoleSetting,
} from "../../route53/stack-settings";
import { isDefaultProviderDisabled } from "../sdk/default-providers";
import { isConfigSecret, peek } from "../sdk/internals";
import { awsProviderOf, hasSecretAmong, providerKeys, settingsOf } from "./aws-provider";
import { zoneArgument } from "./zone-input";

type RoleConfig = Role & RoleSetting;
type GivenOptions = readonly (AwsOptions | undefined)[];

const stackSettings = (): StackSettings => new StackSettings(pulumi.runtime.getConfig, providerKeys());

/** The accounts as the program reaches them, with the same settings that the provider gets. */
export const stackAccounts = (deadlineMs?: () => number): Accounts => new Accounts(deadlineMs, stackSettings());

function roleOf({ roleArn, duration, durationSeconds, ...role }: RoleConfig): Role {
  const { externalId, sessionName, policy, policyArns, sourceIdentity, tags, transitiveTagKeys } = role;
  const session = { externalId, sessionName, policy, policyArns, sourceIdentity, tags, transitiveTagKeys };
  return defined({ roleArn, ...session, durationSeconds: duration ? secondsIn(duration) : durationSeconds });
}

function accountIds(settings: StackSettings, key: "allowedAccountIds" | "forbiddenAccountIds"): string[] | undefined {
  // YAML makes a number of an id, and drops its leading zeros.
  const ids = settings.list<number | string>(key).map((id) => String(id).padStart(12, "0"));
  return ids.length > 0 ? ids : undefined;
}

function connectionIn(settings: StackSettings): Connection {
  const roles = settings.roles<RoleConfig>().map(roleOf);
  return defined({
    region: settings.get("region"),
    profile: settings.get("profile"),
    endpoint: settings.endpoint("route53"),
    stsEndpoint: settings.endpoint("sts"),
    roles: roles.length > 0 ? roles : undefined,
    allowedAccountIds: accountIds(settings, "allowedAccountIds"),
    forbiddenAccountIds: accountIds(settings, "forbiddenAccountIds"),
  });
}

export function stackConnection(): { readonly connection: Connection; readonly secret: boolean } {
  const secret = CONNECTION_KEYS.some((key) => !key.endsWith("AccountIds") && isConfigSecret(`aws:${key}`));
  return { connection: connectionIn(stackSettings()), secret };
}

/** A region is no account, whereas an empty `aws` asks for the default one. */
const isUnnamed = (given: GivenOptions): boolean =>
  given.every((aws) => !aws || Object.keys(defined(aws)).join() === "region");

async function providerConnection(provider: pulumi.ProviderResource): Promise<pulumi.Output<unknown>> {
  const settings = await settingsOf(provider);
  if (!settings) return pulumi.output(pulumi.unknown);
  const { values, keysOf } = settings;
  const connection = defined({
    ...connectionIn(new StackSettings().for({ provider: values })),
    provider: omit(values, (key) => CONNECTION_KEYS.some((one) => one === key)),
    keysOf,
  });
  const secret = await hasSecretAmong(provider, values);
  // It depends on the provider, so that a record goes before whatever the provider's role or keys come from.
  return provider.urn.apply(() => (secret ? pulumi.secret(connection) : connection));
}

/** The connection that a resource's `aws` options are laid over: an explicit provider's, or else the stack's. */
export function accountInput(args: { aws?: unknown; zone?: unknown }, opts: pulumi.ComponentResourceOptions): unknown {
  const { connection, secret } = stackConnection();
  const configured = Object.keys(connection).length > 0 ? connection : undefined;
  const ofStack = secret ? pulumi.secret(configured) : configured;
  const provider = awsProviderOf(opts);
  if (!provider) return ofStack;
  const chosen = peek([args.aws, zoneArgument(args.zone)]).then(({ value }): unknown => {
    const [aws, zone] = value as [AwsOptions?, { aws?: AwsOptions }?];
    return isUnnamed([aws, zone?.aws]) ? providerConnection(provider) : ofStack;
  });
  return pulumi.output(chosen);
}

/** Why the account is in doubt, if it is. `given` holds the resource's `aws` argument and its zone's. */
function accountFault(given: GivenOptions): string | undefined {
  if (isUnnamed(given) && isDefaultProviderDisabled("aws")) {
    return (
      "It names no account, and pulumi:disable-default-providers rules out the default. Pass an AWS provider, give " +
      "`aws` a profile or a role, or write `aws: {}` to use the stack's default account all the same."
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
export function accountContext(
  given: GivenOptions,
  opts: pulumi.ComponentResourceOptions,
): Pick<Context, "accountFault" | "stackKeys"> {
  if (awsProviderOf(opts) && isUnnamed(given)) return {};
  const [role, profile] = [given.some((aws) => aws?.assumeRole), given.some((aws) => aws?.profile)];
  const stackKeys = stackSettings().unrepeatedKeys({
    ...(role || profile ? {} : CREDENTIAL_SETTINGS),
    ...(role ? {} : FILE_SETTINGS),
    ...NETWORK_SETTINGS,
  });
  return { accountFault: accountFault(given), stackKeys: stackKeys.length > 0 ? stackKeys : undefined };
}
