import { ACTIONS } from "./api/routes";
import type { Caller } from "./api/call";
import { Faults } from "./faults";
import { RateLimits } from "./rate-limits";
import type { Settings } from "./settings";
import type { Commit, LoggedRequest } from "./types";
import { Zones } from "./zones";

/** Everything that one emulator remembers. */
export class State {
  readonly zones = new Zones();
  readonly faults = new Faults(ACTIONS);
  readonly rateLimits = new RateLimits();
  /** Submitted changes, by id. */
  readonly changes = new Map<string, { submittedAt: number; comment?: string; inSync: boolean }>();
  /** Assumed roles, by the access key that was issued for each. */
  readonly sessions = new Map<string, Caller & { sessionToken: string }>();
  readonly listeners = new Set<(commit: Commit) => unknown>();
  readonly listenerErrors: unknown[] = [];
  requests: LoggedRequest[] = [];

  constructor(public settings: Settings) {}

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
