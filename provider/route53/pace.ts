// Route 53 limits an account, not a client: 10 requests a second, and 100 record changes a second after a burst
// of 1,500. Keeping within both avoids the longer waits of being throttled.
import type { Clock } from "../base/clock";

const REQUESTS = { perSecond: 9, burst: 5, slowest: 1 };
const CHANGES = { perSecond: 100, burst: 1500 };

class Bucket {
  private tokens: number;
  private filledAt: number;

  constructor(
    private readonly clock: Clock,
    private readonly burst: number,
    public perSecond: number,
  ) {
    this.tokens = burst;
    this.filledAt = clock.now();
  }

  /** Takes tokens, on credit if need be, and gives the wait until they are paid for. */
  take(count: number): number {
    const now = this.clock.now();
    this.tokens = Math.min(this.burst, this.tokens + ((now - this.filledAt) / 1000) * this.perSecond) - count;
    this.filledAt = now;
    return count > 0 && this.tokens < 0 ? (-this.tokens / this.perSecond) * 1000 : 0;
  }

  /** Replaces the count with what has been learnt of it. */
  correct(correction: (tokens: number) => number): void {
    this.take(0);
    this.tokens = correction(this.tokens);
  }
}

export class Pace {
  private readonly requests: Bucket;
  private readonly changes: Bucket;

  constructor(private readonly clock: Clock) {
    this.requests = new Bucket(clock, REQUESTS.burst, REQUESTS.perSecond);
    this.changes = new Bucket(clock, CHANGES.burst, CHANGES.perSecond);
  }

  /** Waits until a request with this many record changes may go. */
  async turn(changes: number): Promise<void> {
    const wait = Math.max(this.requests.take(1), this.changes.take(changes));
    if (wait > 0) await this.clock.sleep(wait);
  }

  /** Route 53 does not say which limit was hit, so a throttled write counts against both. */
  throttled(changes: number): void {
    this.requests.correct(() => 0);
    this.requests.perSecond = Math.max(REQUESTS.slowest, this.requests.perSecond / 2);
    // There was less than it needed, and half is the best guess.
    if (changes > 0) this.changes.correct(() => changes / 2);
  }

  succeeded(changes: number): void {
    // Route 53 may have counted them only now, and a full bucket gained nothing in the meantime.
    this.changes.correct((tokens) => Math.min(tokens, CHANGES.burst - changes));
    this.requests.perSecond = Math.min(REQUESTS.perSecond, this.requests.perSecond + 0.25);
  }
}
