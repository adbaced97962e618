// The AWS SDK's client, set up with our credentials, retries and pace.
import {
  Route53Client,
  type ChangeResourceRecordSetsRequest,
  type Route53ClientConfig,
} from "@aws-sdk/client-route-53";
import { UserError } from "../base/errors";
import { backOff, systemClock } from "../base/clock";
import type { Connection } from "./connection";
import { ambientCredentials, stackCredentials, throughRoles, type Credentials, type Sources } from "./credentials";
import { attempt } from "./errors";
import type { Pace } from "./pace";
import { loadProfile } from "./profile";
import { servicesOf } from "./services";
import type { StackSettings } from "./stack-settings";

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

/** The id of the account that the credentials are for. */
async function accountOf(credentials: Credentials, { services }: Sources, deadlineMs: number): Promise<string> {
  const { GetCallerIdentityCommand, STSClient } = await import("@aws-sdk/client-sts");
  const client = new STSClient({ ...services.sts, credentials });
  const command = new GetCallerIdentityCommand();
  return (await attempt("GetCallerIdentity", deadlineMs, (options) => client.send(command, options))).Account ?? "";
}

/** Throws if the stack's `aws:allowedAccountIds` or `aws:forbiddenAccountIds` rule these credentials out. */
async function guardAccount(credentials: Credentials, sources: Sources, deadlineMs: number): Promise<void> {
  const { allowedAccountIds: allowed, forbiddenAccountIds: forbidden } = sources.connection;
  if (!allowed && !forbidden) return;
  const id = await accountOf(credentials, sources, deadlineMs);
  const rule = forbidden?.includes(id)
    ? "aws:forbiddenAccountIds"
    : allowed && !allowed.includes(id) && "aws:allowedAccountIds";
  if (rule)
    throw new UserError(
      `These credentials are for the account ${id}, which ${rule} rules out. Use the stack's own credentials.`,
    );
}

export async function createClient(
  connection: Connection,
  settings: StackSettings,
  pace: Pace,
  deadlineMs: number,
): Promise<Route53Client> {
  // On Node 20 the SDK would print its support schedule into every run's diagnostics.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";
  const profile = await loadProfile(connection, settings);
  const services = await servicesOf(connection, settings, profile, deadlineMs);
  const sources = { connection, settings, profile, services };
  const credentials = throughRoles(stackCredentials(sources) ?? ambientCredentials(sources), sources);
  await guardAccount(credentials, sources, deadlineMs);
  const client = new Route53Client({ ...services.route53, credentials, retryStrategy: retryStrategy(deadlineMs) });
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
