// The steps at one name, taken by the provider that `up` uses. It reads the live zones, and writes only to memory.
import type { Clock } from "../../base/clock";
import { reasonOf } from "../../base/errors";
import type { ListedSet } from "../../dns/record-set";
import { selectorOf, statedZone, type Zone } from "../../dns/zone";
import { claimantOf, connectionOf, resourceHash, type Props } from "../../lifecycle/inputs";
import { createRecordProvider } from "../../lifecycle/record-provider";
import type { RecordedResource } from "../../lifecycle/recorded";
import { stackHash, STATE_VERSION, type State } from "../../lifecycle/state";
import { isSameResource, urnHashOf } from "../../ownership/claim";
import { fingerprintsOf } from "../../ownership/lost-claim";
import { claimsOf } from "../../ownership/marker-claims";
import type { NameView } from "../../ownership/name-view";
import type { Plan, PutRequest, Refused } from "../../ownership/plan";
import { Account, type Accounts } from "../../reconcile/account";
import { ZoneRecords, type Applied, type Planner, type RestOfRun } from "../../reconcile/zone-records";
import type { Route53Api } from "../../route53/api";
import type { Connection } from "../../route53/connection";
import { NoSuchZoneError, ZoneChoiceError, type ZoneDirectory } from "../../route53/zone-directory";
import { afterPlan } from "../offline";
import { rehearsedChecks, type Rehearsed } from "./checks";
import { maskedRefusal } from "./masking";
import type { Shown, Step } from "./shown";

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

/** A step that does not go through. If it is only `blocked`, the run goes on. */
export interface StepRefusal {
  readonly step: Step;
  readonly zone?: Zone;
  readonly message: string;
  readonly blocked: boolean;
  readonly hasNoZone: boolean;
}

/** What a secret `__state` holds, as far as the other outputs and the marker tell. */
async function hiddenState(accounts: Rehearsal, old: Shown, id: string): Promise<State> {
  const connection = connectionOf(old);
  const account = await accounts.get(connection);
  const zone =
    statedZone({ ...selectorOf(old.zone), id: old.zoneId }) ?? (await account.zones.find({ id: old.zoneId }));
  const claims = claimsOf(await account.records(zone).view(old.name));
  const stackId = old.__context.run?.stackId;
  // The id is the token, unless the stack has been renamed since.
  const claim =
    claims.find(({ token }) => token === id) ?? claims.find((one) => isSameResource(one, claimantOf(old, id, stackId)));
  const identity = { version: STATE_VERSION, stack: stackHash(old), token: claim?.token ?? id, stackId } as const;
  return { ...identity, zone, connection, written: claim && fingerprintsOf(claim), checks: old.healthCheck && {} };
}

/** Takes the steps in their order. It throws where it cannot read a zone. */
export async function play(
  rehearsal: Rehearsal,
  steps: readonly Step[],
  recorded?: readonly RecordedResource[],
): Promise<StepRefusal[]> {
  const provider = createRecordProvider(rehearsal, () => undefined, { recorded: async () => recorded });
  const operations = [];
  for (const step of steps) {
    const { id = "", old, next, stays } = step;
    const olds = (old ? { ...old, __state: old.__state ?? (await hiddenState(rehearsal, old, id)) } : {}) as Props;
    // Whatever has kept a resource the same, it is declared and not written.
    const news = (stays ? { ...old, __keep: true } : next) as Props | undefined;
    if (news) await provider.check(olds, news);
    if (news && old) await provider.diff(id, olds, news);
    const write = (props: Props): Promise<unknown> => (old ? provider.update(id, olds, props) : provider.create(props));
    if (!stays) operations.push({ step, run: () => (news ? write(news) : provider.delete(id, olds)) });
  }
  const refusals: StepRefusal[] = [];
  for (const { step, run } of operations) {
    let error: unknown;
    await run().catch((thrown: unknown) => (error = thrown));
    // The provider takes a zone that is gone for a record that is gone. Here it may only be the wrong credentials.
    if (rehearsal.failure) throw rehearsal.failure;
    const reason = error === undefined ? undefined : reasonOf(error);
    const refusal = step.next && rehearsal.refusals.get(resourceHash(step.next.__context.urn));
    const message = refusal ? maskedRefusal(refusal.plan, refusal.view, steps) : reason;
    // A delete that waits for a record which has failed says nothing new.
    const isNews = step.next ?? refusals.every(({ blocked }) => blocked);
    if (message === undefined || !isNews) continue;
    const hasNoZone = rehearsal.missingZones.some((problem) => message.includes(problem));
    refusals.push({ step, zone: refusal?.view.zone, message, blocked: !error, hasNoZone });
  }
  return refusals;
}
