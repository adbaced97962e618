// The AWS SDK's client, set up with our credentials, retries, pace and deadline.
import {
  Route53Client,
  type $Command,
  type ChangeResourceRecordSetsRequest,
  type Route53ClientConfig,
  type Route53ClientResolvedConfig as Config,
  type ServiceInputTypes as Inputs,
  type ServiceOutputTypes as Outputs,
} from "@aws-sdk/client-route-53";
import { backOff, systemClock } from "../base/clock";
import { UserError } from "../base/errors";
import type { Connection } from "./connection";
import { credentialsOf } from "./credentials";
import { attempt, reachOf, type Route53Error } from "./errors";
import type { Pace } from "./pace";
import { loadProfile } from "./profile";
import { servicesOf } from "./services";
import type { StackSettings } from "./stack-settings";

type RetryStrategy = Extract<Route53ClientConfig["retryStrategy"], { acquireInitialRetryToken: unknown }>;
type RetryToken = Awaited<ReturnType<RetryStrategy["acquireInitialRetryToken"]>> & { readonly until: number };

/** Makes one call, which fails only with a `Route53Error`. */
type Send = <In extends Inputs, Out extends Outputs>(
  command: $Command<In, Out, Config, Inputs, Outputs>,
) => Promise<Out>;

const TRANSIENT_RETRIES = 7;

/**
 * The SDK's own strategy gives up after three attempts, and for good once a client has been throttled a hundred
 * times. Ours retries throttling until the call's deadline.
 */
function retryStrategy(deadlineMs: number): RetryStrategy {
  const token = (count: number, delay: number, until: number): RetryToken => ({
    until,
    getRetryCount: () => count,
    getRetryDelay: () => delay,
  });
  return {
    acquireInitialRetryToken: async () => token(0, 0, systemClock.now() + deadlineMs),
    refreshRetryTokenForRetry: async (last: RetryToken, { errorType }) => {
      const count = last.getRetryCount();
      const delay = backOff(systemClock, count, 100, 4000);
      const worthIt = errorType === "THROTTLING" || (errorType !== "CLIENT_ERROR" && count < TRANSIENT_RETRIES);
      // Stopping short of the deadline lets the last error be the one that is reported.
      if (!worthIt || systemClock.now() + delay + deadlineMs / 10 > last.until) throw new Error("No retry is left.");
      return token(count + 1, delay, last.until);
    },
    recordSuccess: () => undefined,
  };
}

/** How to reach Route 53. Throws if `aws:allowedAccountIds` or `aws:forbiddenAccountIds` rule the account out. */
export async function clientConfig(
  connection: Connection,
  settings: StackSettings,
  deadlineMs: number,
): Promise<Route53ClientConfig> {
  // On Node 20 the SDK would print its support schedule into every run's diagnostics.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";
  const profile = await loadProfile(connection, settings);
  const services = await servicesOf(connection, settings, profile, deadlineMs);
  const credentials = credentialsOf({ connection, settings, profile, services });
  const { allowedAccountIds: allowed, forbiddenAccountIds: forbidden } = connection;
  if (allowed ?? forbidden) {
    const { GetCallerIdentityCommand, STSClient } = await import("@aws-sdk/client-sts");
    const sts = new STSClient({ ...services.sts, credentials });
    const { Account: id = "" } = await attempt("GetCallerIdentity", deadlineMs, (abortSignal) =>
      sts.send(new GetCallerIdentityCommand(), { abortSignal }),
    );
    const ruledOut = (key: string): UserError =>
      new UserError(
        `These credentials are for the account ${id}, which aws:${key} rules out. Use the stack's own credentials.`,
      );
    if (forbidden?.includes(id)) throw ruledOut("forbiddenAccountIds");
    if (allowed && !allowed.includes(id)) throw ruledOut("allowedAccountIds");
  }
  return { ...services.route53, credentials };
}

/** The call and what IAM judges it by: its zone, change or health check. */
function topicOf(action: string, input: object): string {
  const { HostedZoneId, Id, HealthCheckId, ResourceIds } = input as Record<string, unknown>;
  return `${action} ${String(HostedZoneId ?? Id ?? HealthCheckId ?? ResourceIds)}`;
}

export function sender(config: Route53ClientConfig, pace: Pace, deadlineMs: number): Send {
  const client = new Route53Client({ ...config, retryStrategy: retryStrategy(deadlineMs) });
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

  // Resources come in waves, and each wave would otherwise ask again, or wait out the deadline again.
  const failures = new Map<string, { readonly error: Route53Error; readonly until: number }>();
  return async (command) => {
    const action = command.constructor.name.replace(/Command$/, "");
    const topic = topicOf(action, command.input);
    const start = systemClock.now();
    for (const known of [failures.get("all"), failures.get(topic)]) if (known && start < known.until) throw known.error;
    return attempt(action, deadlineMs, (abortSignal) => client.send(command, { abortSignal })).catch(
      (error: Route53Error) => {
        const reach = reachOf(error, systemClock.now() - start);
        if (reach) failures.set(reach.allCalls ? "all" : topic, { error, until: systemClock.now() + reach.ms });
        throw error;
      },
    );
  };
}
