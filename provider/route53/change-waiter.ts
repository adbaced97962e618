import { messageOf, UserError } from "../base/errors";
import type { Route53Api } from "./api";
import type { Clock } from "../base/clock";
import { syncDeadlineMs } from "../base/deadlines";
import { hasCode } from "./errors";

const FIRST_POLL_MS = 250;
const SLOWEST_POLL_MS = 3000;
/** How long Route 53 may deny knowing a change that it has just accepted. */
const UNKNOWN_CHANGE_MS = 5000;

/** Waits for changes to be INSYNC. The records of one batch share its polls. */
export class ChangeWaiter {
  private readonly waits = new Map<string, Promise<void>>();

  constructor(
    private readonly api: Route53Api,
    private readonly clock: Clock,
  ) {}

  wait(changeId: string): Promise<void> {
    const wait = this.waits.get(changeId) ?? this.poll(changeId);
    this.waits.set(changeId, wait);
    return wait;
  }

  private async poll(changeId: string): Promise<void> {
    const deadlineMs = syncDeadlineMs();
    const start = this.clock.now();
    const knownBy = start + Math.min(UNKNOWN_CHANGE_MS, deadlineMs);
    for (let pause = FIRST_POLL_MS; !(await this.isInSync(changeId, knownBy)); pause *= 2) {
      const left = start + deadlineMs - this.clock.now();
      if (left <= 0) {
        throw new UserError(
          `Route 53 accepted the change ${changeId}, but it is still PENDING after ${deadlineMs / 1000} s. ` +
            "Run `pulumi up` to wait again, or raise KUBE_ROUTE53_SYNC_TIMEOUT.",
        );
      }
      await this.clock.sleep(Math.min(pause, SLOWEST_POLL_MS, left));
    }
  }

  private async isInSync(changeId: string, knownBy: number): Promise<boolean> {
    try {
      return await this.api.isInSync(changeId);
    } catch (error) {
      if (hasCode(error, "NoSuchChange") && this.clock.now() < knownBy) return false;
      throw new UserError(`Route 53 accepted the change ${changeId}, but its status is unknown. ${messageOf(error)}`);
    }
  }
}
