// The AWS SDK's client, set up with our credentials, retries and pace.
import {
  Route53Client,
  type ChangeResourceRecordSetsRequest,
  type Route53ClientConfig,
} from "@aws-sdk/client-route-53";
import { UserError } from "../base/errors";
import { backOff, systemClock } from "../base/clock";
import type { Connection } from "./connection";
import { explain } from "./errors";
import type { Pace } from "./pace";

type Credentials = Route53ClientConfig["credentials"];
type Common = Pick<Route53ClientConfig, "region" | "requestHandler">;
type RetryStrategy = Extract<Route53ClientConfig["retryStrategy"], { acquireInitialRetryToken: unknown }>;
type RetryToken = Awaited<ReturnType<RetryStrategy["acquireInitialRetryToken"]>>;

const TRANSIENT_RETRIES = 7;

/**
 * The SDK's own strategy gives up after three attempts, and for good once a client has been throttled a hundred
 * times. Ours retries throttling until the call's deadline.
 */
function retryStrategy(deadlineMs: number): RetryStrategy {
  const token = (count: number, delay: number, until: number): RetryToken & { until: number } => ({
    until,
    getRetryCount: () => count,
    getRetryDelay: () => delay,
  });
  return {
    acquireInitialRetryToken: async () => token(0, 0, systemClock.now() + deadlineMs),
    refreshRetryTokenForRetry: async (last, { errorType }) => {
      const { until } = last as ReturnType<typeof token>;
      const count = last.getRetryCount();
      const delay = backOff(systemClock, count, 100, 4000);
      const worthIt = errorType === "THROTTLING" || (errorType !== "CLIENT_ERROR" && count < TRANSIENT_RETRIES);
      // Stopping short of the deadline lets the last error be the one that is reported.
      if (!worthIt || systemClock.now() + delay + deadlineMs / 10 > until) throw new Error("No retry is left.");
      return token(count + 1, delay, until);
    },
    recordSuccess: () => undefined,
  };
}

async function regionOf({ region, profile }: Connection): Promise<string> {
  return region ?? new Route53Client({ profile }).config.region().catch(() => "us-east-1");
}

async function credentialsOf(connection: Connection, common: Common): Promise<Credentials> {
  const { profile, roles = [], stsEndpoint } = connection;
  if (profile === undefined && roles.length === 0) return undefined;
  const { fromIni, fromNodeProviderChain, fromTemporaryCredentials } = await import("@aws-sdk/credential-providers");
  const clientConfig = { ...common, profile, endpoint: stsEndpoint };
  // The SDK's chain would go on to other credentials where the profile is missing, and so perhaps to another account.
  const source = profile === undefined ? fromNodeProviderChain({ clientConfig }) : fromIni({ profile, clientConfig });
  return roles.reduce(
    (masterCredentials, role) =>
      fromTemporaryCredentials({
        masterCredentials,
        clientConfig,
        params: {
          RoleArn: role.roleArn,
          ExternalId: role.externalId,
          RoleSessionName: role.sessionName ?? "pulumi-kube-route53",
          DurationSeconds: role.durationSeconds,
          Policy: role.policy,
          PolicyArns: role.policyArns?.map((arn) => ({ arn })),
          SourceIdentity: role.sourceIdentity,
          Tags: role.tags && Object.entries(role.tags).map(([Key, Value]) => ({ Key, Value })),
          TransitiveTagKeys: role.transitiveTagKeys?.slice(),
        },
      }),
    source as ReturnType<typeof fromTemporaryCredentials>,
  );
}

/** Throws if the stack's `aws:allowedAccountIds` or `aws:forbiddenAccountIds` rule these credentials out. */
async function guardAccount(connection: Connection, config: Common & { credentials: Credentials }): Promise<void> {
  const { allowedAccountIds: allowed, forbiddenAccountIds: forbidden, profile, stsEndpoint } = connection;
  if (!allowed && !forbidden) return;
  const { GetCallerIdentityCommand, STSClient } = await import("@aws-sdk/client-sts");
  const { Account: id = "" } = await new STSClient({ ...config, profile, endpoint: stsEndpoint })
    .send(new GetCallerIdentityCommand())
    .catch((error: unknown) => Promise.reject(explain("GetCallerIdentity", error)));
  const rule = forbidden?.includes(id)
    ? "aws:forbiddenAccountIds"
    : allowed && !allowed.includes(id) && "aws:allowedAccountIds";
  if (rule)
    throw new UserError(
      `These credentials are for the account ${id}, which ${rule} rules out. Use the stack's own credentials.`,
    );
}

export async function createClient(connection: Connection, pace: Pace, deadlineMs: number): Promise<Route53Client> {
  // On Node 20 the SDK would print its support schedule into every run's diagnostics.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";
  const requestTimeout = Math.min(30_000, deadlineMs / 2);
  const common = {
    region: await regionOf(connection),
    requestHandler: {
      requestTimeout,
      throwOnRequestTimeout: true,
      connectionTimeout: Math.min(10_000, requestTimeout),
    },
  };
  const credentials = await credentialsOf(connection, common);
  await guardAccount(connection, { ...common, credentials });
  const client = new Route53Client({
    ...common,
    profile: connection.profile,
    endpoint: connection.endpoint,
    credentials,
    retryStrategy: retryStrategy(deadlineMs),
  });
  // This step lies inside the SDK's retries, so each attempt takes its turn.
  client.middlewareStack.add(
    (next) => async (args) => {
      const changes = (args.input as Partial<ChangeResourceRecordSetsRequest>).ChangeBatch?.Changes?.length ?? 0;
      await pace.turn(changes);
      try {
        const result = await next(args);
        pace.succeeded(changes);
        return result;
      } catch (error) {
        if (error instanceof Error && error.name.startsWith("Throttling")) pace.throttled(changes);
        throw error;
      }
    },
    { step: "deserialize", priority: "high", name: "pace" },
  );
  return client;
}
