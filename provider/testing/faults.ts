// What can stop a request that is in order: a fault that a test has injected, and AWS's rate limits.
import { accessDenied, AwsError, invalidChangeBatch, priorRequestNotComplete } from "./aws-error";
import type { Fault, LoggedRequest } from "./types";
import { storedName } from "./zone/names";

type Kind = Fault["kind"];

const throttling = (): AwsError => new AwsError("Throttling", "Rate exceeded");

/** The error that each kind answers with. A hang and a lost reply have none. */
const ERRORS: Record<Kind, ((fault: Fault, ...denied: Parameters<typeof accessDenied>) => AwsError) | undefined> = {
  "lost-reply": undefined,
  "server-error": () => new AwsError("InternalFailure", "The request failed because of an internal error.", 500),
  denied: (_, ...denied) => accessDenied(...denied),
  throttled: throttling,
  "prior-request": priorRequestNotComplete,
  hang: undefined,
  rejected: ({ message }) =>
    invalidChangeBatch([message ?? "The change was rejected by a guardrail of this hosted zone."]),
};
const KINDS = Object.keys(ERRORS);
const BATCH_KINDS: readonly Kind[] = ["lost-reply", "prior-request", "rejected"];

function hasName(text: unknown, name: string): boolean {
  try {
    return storedName(String(text)) === name;
  } catch {
    // A malformed name is for the zone to report.
    return false;
  }
}

function matches({ action, name }: Fault, request: LoggedRequest, service: string): boolean {
  if (action === undefined ? service !== "route53" : action !== request.action) return false;
  return name === undefined || (request.changes ?? []).some((change) => hasName(change.ResourceRecordSet?.Name, name));
}

/** The faults that wait for a request to hit. */
export class Faults {
  readonly waiting: (Fault & { times: number })[] = [];

  constructor(private readonly actions: readonly string[]) {}

  add({ kind, action, name, times = 1, message }: Fault): void {
    if (!KINDS.includes(kind)) throw new Error(`There is no fault "${kind}". Use one of: ${KINDS.join(", ")}.`);
    if (action !== undefined && !this.actions.includes(action)) {
      throw new Error(`A fault cannot hit the action "${action}". Use one of: ${this.actions.join(", ")}.`);
    }
    action ??= BATCH_KINDS.includes(kind) ? "ChangeResourceRecordSets" : undefined;
    this.waiting.push({ kind, action, name: name === undefined ? undefined : storedName(name), times, message });
  }

  /** Before a request takes effect: throws the error of a fault that hits it, and says whether it is to hang. */
  stop(request: LoggedRequest, service: string, callerArn: string, resource: string): boolean {
    const fault = this.hit((kind) => kind !== "lost-reply", request, service);
    const error = fault && ERRORS[fault.kind]?.(fault, callerArn, `${service}:${request.action}`, resource);
    if (error) throw error;
    return fault !== undefined;
  }

  losesReply(request: LoggedRequest, service: string): boolean {
    return this.hit((kind) => kind === "lost-reply", request, service) !== undefined;
  }

  /** Uses up one hit of the first fault that matches, and notes it in the request's log entry. */
  private hit(isDue: (kind: Kind) => boolean, request: LoggedRequest, service: string): Fault | undefined {
    const fault = this.waiting.find((it) => it.times > 0 && isDue(it.kind) && matches(it, request, service));
    if (fault) {
      fault.times -= 1;
      request.fault = fault.kind;
    }
    return fault;
  }
}

/** Never negative: the clock can step back, as it does when a test stops faking it. */
export const msSince = (time: number): number => Math.max(0, Date.now() - time);

const LIMITS: Readonly<Record<string, { burst: number; perSecond: number }>> = {
  requests: { burst: 50, perSecond: 10 },
  changes: { burst: 1500, perSecond: 100 },
  // Every other action has the account's own limit, so its bucket is never the first to run dry.
  CreateHealthCheck: { burst: 50, perSecond: 0.5 },
  CreateHostedZone: { burst: 40, perSecond: 2 },
  DeleteHostedZone: { burst: 40, perSecond: 5 },
};

/** AWS's token buckets, for each account. */
export class RateLimits {
  private readonly buckets = new Map<string, { tokens: number; at: number }>();

  /** Pays for a request or throws `Throttling`. A throttled request is free; an invalid batch is not. */
  charge(account: string, { action, changes = [] }: LoggedRequest): void {
    const batchCost = changes.reduce((sum, change) => sum + (change.Action === "UPSERT" ? 2 : 1), 0);
    const costs = { requests: 1, changes: /^(Create|Delete)HostedZone$/.test(action) ? 2 : batchCost, [action]: 1 };
    const balances = Object.entries(LIMITS).map(([name, { burst, perSecond }]) => {
      const key = `${account} ${name}`;
      const { tokens = burst, at = Date.now() } = this.buckets.get(key) ?? {};
      // Capped, so that an oversized batch meets its size error instead of being throttled for ever.
      const cost = Math.min(costs[name] ?? 0, burst);
      return { key, tokens: Math.min(burst, tokens + (msSince(at) * perSecond) / 1000) - cost };
    });
    if (balances.some(({ tokens }) => tokens < 0)) throw throttling();
    for (const { key, tokens } of balances) this.buckets.set(key, { tokens, at: Date.now() });
  }
}
