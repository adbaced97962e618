import type { Faults } from "./faults";
import { HealthCheckStore } from "./health-checks";
import { RateLimits } from "./rate-limits";
import type { FullSettings } from "./settings";
import type { Commit, LoggedRequest } from "./types";
import { ZoneStore } from "./zones";

export interface Caller {
  account: string;
  arn: string;
  userId: string;
}

/** Everything that one emulator remembers. */
export class EmulatorState {
  readonly zones = new ZoneStore();
  readonly healthChecks = new HealthCheckStore();
  readonly rateLimits = new RateLimits();
  /** Submitted changes, by id. */
  readonly changes = new Map<string, { submittedAt: number; comment?: string; inSync: boolean }>();
  /** Assumed roles, by the access key that was issued for each. */
  readonly sessions = new Map<string, Caller & { sessionToken: string }>();
  readonly listeners = new Set<(commit: Commit) => unknown>();
  readonly listenerErrors: unknown[] = [];
  requests: LoggedRequest[] = [];

  constructor(
    public settings: FullSettings,
    readonly faults: Faults,
  ) {}

  /** Starts every listener at once, so that each sees the zone as this commit left it. Never rejects. */
  async announce(commit: Commit): Promise<void> {
    await Promise.all(
      [...this.listeners].map(async (listener) => {
        try {
          await listener(commit);
        } catch (error) {
          this.listenerErrors.push(error);
        }
      }),
    );
  }
}
