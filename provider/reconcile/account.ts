// One client, pace, zone listing and set of pages per account, for the whole process.
import type { Zone } from "../dns/zone";
import type { Route53Api } from "../route53/api";
import { ChangeWaiter } from "../route53/change-waiter";
import { systemClock, type Clock } from "../base/clock";
import { callDeadlineMs } from "../base/deadlines";
import { accountKey, connectionKey, type Connection } from "../route53/connection";
import { Pace } from "../route53/pace";
import { StackSettings } from "../route53/stack-settings";
import { ZoneDirectory } from "../route53/zone-directory";
import { CheckUsage } from "./check-usage";
import { HealthChecks, type Postpone } from "./health-checks";
import { ZoneRecords, type Veto } from "./zone-records";

export class Account {
  readonly zones: ZoneDirectory;
  readonly changes: ChangeWaiter;
  readonly checks: HealthChecks;
  private readonly recordsByZone = new Map<string, ZoneRecords>();

  constructor(
    private readonly api: Route53Api,
    readonly clock: Clock,
    private readonly deadlineMs: number,
    private readonly veto?: Veto,
    postpone?: Postpone,
  ) {
    this.zones = new ZoneDirectory(api, clock);
    this.changes = new ChangeWaiter(api, clock);
    const usage = new CheckUsage((zone) => this.records(zone), this.listZones);
    this.checks = new HealthChecks(api, clock, usage, () => this.untilInSync(), postpone);
  }

  /** Waits until the name servers have what this process has written so far. */
  private async untilInSync(): Promise<void> {
    const changeIds = await Promise.all([...this.recordsByZone.values()].map((records) => records.lastChange()));
    for (const changeId of changeIds) if (changeId) await this.changes.wait(changeId);
  }

  readonly listZones = (): Promise<Zone[]> => this.api.listZones();

  records(zone: Zone): ZoneRecords {
    const key = `${zone.id} ${zone.name}`;
    const records =
      this.recordsByZone.get(key) ?? new ZoneRecords(this.api, zone, this.clock, this.deadlineMs, this.veto);
    this.recordsByZone.set(key, records);
    return records;
  }

  /** The account with the same client, and with nothing read yet. */
  afresh(veto?: Veto, postpone?: Postpone): Account {
    return new Account(this.api, this.clock, this.deadlineMs, veto, postpone);
  }
}

const paces = new Map<string, Pace>();

/** The accounts of one run. What they have read must not outlive it. */
export class Accounts {
  private readonly accounts = new Map<string, Promise<Account>>();

  constructor(
    private readonly deadlineMs: () => number = callDeadlineMs,
    private readonly settings = new StackSettings(),
  ) {}

  get(connection: Connection): Promise<Account> {
    const key = connectionKey(connection);
    const account = this.accounts.get(key) ?? this.open(connection);
    this.accounts.set(key, account);
    return account;
  }

  private async open(connection: Connection): Promise<Account> {
    const pace = paces.get(accountKey(connection)) ?? new Pace(systemClock);
    paces.set(accountKey(connection), pace);
    // The AWS SDK is slow to load, and many runs never need it.
    const { connect } = await import("../route53/sdk-api.js");
    const api = await connect(connection, this.settings.for(connection), pace, this.deadlineMs());
    return new Account(api, systemClock, this.deadlineMs());
  }
}
