import { throttling } from "./aws-error";
import { msSince } from "./clock";
import type { LoggedRequest } from "./types";

interface Limit {
  burst: number;
  perSecond: number;
}

const REQUESTS: Limit = { burst: 50, perSecond: 10 };
const CHANGES: Limit = { burst: 1500, perSecond: 100 };
const NEW_HEALTH_CHECKS: Limit = { burst: 50, perSecond: 0.5 };
// Every other action has the account's own limit, so its bucket is never the first to run dry.
const ZONE_ACTIONS: Readonly<Record<string, Limit>> = {
  CreateHostedZone: { burst: 40, perSecond: 2 },
  DeleteHostedZone: { burst: 40, perSecond: 5 },
};

/** AWS's token buckets, for each account. */
export class RateLimits {
  private readonly buckets = new Map<string, { tokens: number; at: number }>();

  /** Pays for a request or throws `Throttling`. A throttled request is free; an invalid batch is not. */
  charge(account: string, { action, changes = [] }: LoggedRequest): void {
    const actionLimit = action === "CreateHealthCheck" ? NEW_HEALTH_CHECKS : ZONE_ACTIONS[action];
    const changeCost = changes.reduce((sum, change) => sum + (change.Action === "UPSERT" ? 2 : 1), 0);
    const bills = [
      { bucket: this.refilled(`${account} requests`, REQUESTS), cost: 1 },
      // Capped, so that an oversized batch meets its size error instead of being throttled for ever.
      {
        bucket: this.refilled(`${account} changes`, CHANGES),
        cost: action in ZONE_ACTIONS ? 2 : Math.min(changeCost, CHANGES.burst),
      },
    ];
    if (actionLimit) bills.push({ bucket: this.refilled(`${account} ${action}`, actionLimit), cost: 1 });
    if (bills.some(({ bucket, cost }) => bucket.tokens < cost)) throw throttling();
    for (const { bucket, cost } of bills) bucket.tokens -= cost;
  }

  private refilled(key: string, { burst, perSecond }: Limit): { tokens: number } {
    const now = Date.now();
    const last = this.buckets.get(key) ?? { tokens: burst, at: now };
    const bucket = { tokens: Math.min(burst, last.tokens + (msSince(last.at) * perSecond) / 1000), at: now };
    this.buckets.set(key, bucket);
    return bucket;
  }
}
