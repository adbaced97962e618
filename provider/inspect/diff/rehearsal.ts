// Accounts that read the live zones, and keep their writes in memory: for a run at one name that changes nothing.
import type { Clock } from "../../base/clock";
import type { ListedSet } from "../../dns/record-set";
import type { Zone } from "../../dns/zone";
import { urnHashOf } from "../../ownership/claim";
import type { NameView } from "../../ownership/name-view";
import type { Plan, PutRequest, Refused } from "../../ownership/plan";
import type { Route53Api } from "../../route53/api";
import type { Connection } from "../../route53/connection";
import { NoSuchZoneError, ZoneChoiceError, type ZoneDirectory } from "../../route53/zone-directory";
import { Account, type Accounts } from "../../reconcile/account";
import { afterPlan } from "../offline";
import { ZoneRecords, type Applied, type Planner, type RestOfRun } from "../../reconcile/zone-records";
import { rehearsedChecks, type Rehearsed } from "./checks";

/** It has no calls, so nothing can be sent by mistake. */
const NO_API = {} as Route53Api;
const NO_WAITING: Clock = { now: () => 0, sleep: () => Promise.resolve(), random: Math.random };

class RehearsedRecords extends ZoneRecords {
  constructor(
    private readonly live: ZoneRecords,
    private readonly rehearsal: Rehearsal,
  ) {
    super(NO_API, live.zone, NO_WAITING, 0);
  }

  override view(name: string, request?: PutRequest): Promise<NameView> {
    return this.live.view(name, request).catch(this.rehearsal.fail);
  }

  override setsAt(name: string): Promise<readonly ListedSet[]> {
    return this.live.setsAt(name).catch(this.rehearsal.fail);
  }

  override async put(name: string, request: PutRequest, run?: RestOfRun): Promise<Applied<Plan>> {
    const found = await this.view(name, request);
    const { before = found, after = found } = this.rehearsal.zones.get(this.zone.id) ?? {};
    const view = { ...after, elsewhere: found.elsewhere, strays: found.strays };
    this.rehearsal.zones.set(this.zone.id, { before, after: view });
    const applied = await super.put(name, request, run);
    if (applied.plan.kind === "refused") this.rehearsal.refusals.set(urnHashOf(request), { plan: applied.plan, view });
    return applied;
  }

  override async apply<P extends Plan>(name: string, planner: Planner<P>): Promise<Applied<P>> {
    const { before = await this.view(name), after = before } = this.rehearsal.zones.get(this.zone.id) ?? {};
    const plan = planner.plan({ ...after, recorded: await planner.recorded?.() }, "rehearsal", false);
    this.rehearsal.zones.set(this.zone.id, { before, after: afterPlan(after, plan) });
    return { plan, sent: [] };
  }
}

export class Rehearsal implements Rehearsed {
  /** The name in each zone where it was planned, by the zone's id. */
  readonly zones = new Map<string, { readonly before: NameView; readonly after: NameView }>();
  readonly made: Rehearsed["made"] = [];
  readonly sweeps: Rehearsed["sweeps"] = [];
  /** By the hash of the resource's URN. */
  readonly refusals = new Map<string, { readonly plan: Refused; readonly view: NameView }>();
  /** What was said of each zone that the account lacks. The provider passes on only the words of an error. */
  readonly missingZones: string[] = [];
  /** Why a read has failed. The provider would report that as the record's own failure. */
  failure?: Error;

  constructor(private readonly live: Pick<Accounts, "get">) {}

  readonly fail = (error: Error): never => {
    // That there is no one zone for a name is an answer.
    if (!(error instanceof ZoneChoiceError)) this.failure = error;
    if (error instanceof NoSuchZoneError) this.missingZones.push(error.problem);
    throw error;
  };

  async get(connection: Connection): Promise<Account> {
    const live = await this.live.get(connection).catch(this.fail);
    // No run has made a zone since the last listing.
    const find: ZoneDirectory["find"] = (selector, record) => live.zones.find(selector, record, false).catch(this.fail);
    const records = (zone: Zone): ZoneRecords => new RehearsedRecords(live.records(zone), this);
    const checks = rehearsedChecks(live, this, this.fail);
    return Object.assign(new Account(NO_API, NO_WAITING, 0), { zones: { find }, records, checks });
  }
}
