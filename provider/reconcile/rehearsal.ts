// An account that reads the live zones, and keeps its writes in memory: for running a deployment that changes nothing.
import type { Clock } from "../base/clock";
import { messageOf } from "../base/errors";
import type { Zone } from "../dns/zone";
import { urnHashOf } from "../ownership/claim";
import type { NameView } from "../ownership/name-view";
import type { Plan, PutRequest, Refused } from "../ownership/plan";
import type { Route53Api } from "../route53/api";
import { Account } from "./account";
import { afterPlan } from "./offline";
import { ZoneRecords, type Applied, type Planner } from "./zone-records";

/** It has no calls, so nothing can be sent by mistake. */
const NO_API = {} as Route53Api;
const NO_WAITING: Clock = { now: () => 0, sleep: () => Promise.resolve(), random: Math.random };

/** A read has failed. It is no `UserError`, so that it does not pass for a record's own failure. */
export class UnreadError extends Error {}

export function unread(error: unknown): never {
  throw new UnreadError(messageOf(error), { cause: error });
}

export class RehearsedRecords extends ZoneRecords {
  /** The names that were planned, as they were found and as they are now. */
  readonly before = new Map<string, NameView>();
  readonly after = new Map<string, NameView>();
  /** By the hash of the resource's URN. */
  readonly refusals = new Map<string, { readonly plan: Refused; readonly view: NameView }>();

  constructor(private readonly live: ZoneRecords) {
    super(NO_API, live.zone, NO_WAITING, 0);
  }

  override async view(name: string, request?: PutRequest): Promise<NameView> {
    const found = await this.live.view(name, request).catch(unread);
    const { elsewhere, strays } = found;
    return { ...(this.after.get(name) ?? found), elsewhere, strays };
  }

  override async put(name: string, request: PutRequest): Promise<Applied<Plan>> {
    const view = await this.visit(name, request);
    const applied = await super.put(name, request);
    if (applied.plan.kind === "refused") this.refusals.set(urnHashOf(request), { plan: applied.plan, view });
    return applied;
  }

  override async apply<P extends Plan>(name: string, planner: Planner<P>): Promise<Applied<P>> {
    const view = this.after.get(name) ?? (await this.visit(name));
    const plan = planner.plan(view, "rehearsal", false);
    this.after.set(name, afterPlan(view, plan));
    return { plan, sent: [] };
  }

  private async visit(name: string, request?: PutRequest): Promise<NameView> {
    const view = await this.view(name, request);
    if (!this.before.has(name)) this.before.set(name, view);
    this.after.set(name, view);
    return view;
  }
}

/** `zones` is shared by all accounts of a rehearsal, since two connections may lead to one zone. */
export function rehearsing(live: Account, zones: Map<string, RehearsedRecords>): Account {
  const records = (zone: Zone): RehearsedRecords => {
    const rehearsed = zones.get(zone.id) ?? new RehearsedRecords(live.records(zone));
    zones.set(zone.id, rehearsed);
    return rehearsed;
  };
  return Object.assign(new Account(NO_API, NO_WAITING, 0), { zones: live.zones, records });
}
