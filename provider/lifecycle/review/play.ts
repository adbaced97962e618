// The steps at one name, taken by the provider that `up` uses, on a copy in memory of what the zone holds.
import { UserError } from "../../base/errors";
import { selectorOf, statedZone, type Zone } from "../../dns/zone";
import { isSameResource, setsOf } from "../../ownership/claim";
import { fingerprintsOf } from "../../ownership/lost-claim";
import type { NameView } from "../../ownership/name-view";
import type { Accounts } from "../../reconcile/account";
import { claimsOf } from "../../reconcile/holders";
import { rehearsing, unread, type RehearsedRecords } from "../../reconcile/rehearsal";
import type { RecordSet } from "../../dns/record-set";
import { NoSuchZoneError } from "../../route53/zone-directory";
import { sameZoneArguments } from "../diff";
import { claimantOf, connectionOf, resourceHash, wantIn, type Inputs, type Props } from "../inputs";
import { withoutValues } from "../preview";
import { createRecordProvider } from "../record-provider";
import { STATE_VERSION, type Outputs, type State } from "../state";
import type { Shown, Step } from "./shown";

export type LiveAccounts = Pick<Accounts, "get">;

/** A step that does not go through. */
export interface Refusal {
  readonly step: Step;
  readonly zone: Zone;
  /** What it was to publish. */
  readonly sets: readonly RecordSet[];
  readonly message: string;
  /** The run goes on. */
  readonly blocked: boolean;
}

export interface Played {
  /** The name in each zone, before and after. */
  readonly views: readonly (readonly [NameView, NameView])[];
  readonly refusals: readonly Refusal[];
}

/** What a secret `__state` holds, as far as the other outputs and the marker tell. */
async function hiddenState(accounts: LiveAccounts, { id = "", outputs, stackId }: Shown): Promise<State> {
  const connection = connectionOf(outputs);
  const account = await accounts.get(connection);
  const stated = statedZone({ ...selectorOf(outputs.zone), id: outputs.zoneId });
  const zone = stated ?? (await account.zones.find({ id: outputs.zoneId }, undefined, false));
  const claims = claimsOf(await account.records(zone).view(outputs.name));
  const claimant = claimantOf(outputs, id, stackId);
  // The id is the token, unless the stack has been renamed since.
  const claim = claims.find(({ token }) => token === id) ?? claims.find((one) => isSameResource(one, claimant));
  const written = claim && fingerprintsOf(claim);
  return { version: STATE_VERSION, token: claim?.token ?? id, stackId, zone, connection, written };
}

interface Located {
  readonly step: Step;
  readonly olds?: Outputs;
  readonly zone: Zone;
}

/** A step with its state and its zone. It opens the account first, so that a failure to do so is no refusal. */
async function locate(accounts: LiveAccounts, step: Step): Promise<Located> {
  const { old, next } = step;
  const olds =
    old && ({ ...old.outputs, __state: old.outputs.__state ?? (await hiddenState(accounts, old)) } as Outputs);
  const inputs = (next ?? old)?.inputs as Inputs;
  const { zones } = await accounts.get(olds && !next ? olds.__state.connection : connectionOf(inputs));
  if (olds && (!next || sameZoneArguments(olds, inputs))) return { step, olds, zone: olds.__state.zone };
  return { step, olds, zone: await zones.find(selectorOf(inputs.zone), inputs, false) };
}

export const lacksZone = (error: unknown): boolean => error instanceof Error && error.cause instanceof NoSuchZoneError;

const props = (inputs: object): Props => inputs as Props;

/** Takes the creates and updates in this order, and then the deletes. It throws an `UnreadError` if it cannot read. */
export async function play(live: LiveAccounts, steps: readonly Step[]): Promise<Played> {
  const located = await Promise.all(steps.map((step) => locate(live, step))).catch(unread);
  const zones = new Map<string, RehearsedRecords>();
  const accounts: LiveAccounts = { get: async (to) => rehearsing(await live.get(to).catch(unread), zones) };
  const provider = createRecordProvider(accounts, () => undefined);
  const refusals: Refusal[] = [];

  async function take({ step, zone }: Located, operation: Promise<unknown>): Promise<void> {
    const error = await operation.then(
      () => undefined,
      (thrown: unknown) => (thrown instanceof UserError ? thrown : Promise.reject(thrown as Error)),
    );
    const { inputs } = (step.next ?? step.old) as Shown;
    const refusal = step.next && zones.get(zone.id)?.refusals.get(resourceHash(inputs.__context.urn));
    const message = refusal ? withoutValues(refusal.plan, refusal.view) : error?.message;
    if (message === undefined) return;
    const sets = step.next && refusal ? setsOf(wantIn(inputs, zone)) : [];
    refusals.push({ step, zone, sets, message, blocked: !error });
  }

  for (const { step, olds } of located) {
    const { op, old, next } = step;
    const { inputs, retainOnDelete, stackId } = (next ?? old) as Shown;
    if (op === "delete") continue;
    const __context = { ...inputs.__context, run: { retainOnDelete, stackId } };
    // Whatever has kept a resource the same, it is declared and not written.
    const news = props({ ...inputs, __context, ...(op === "same" && { __keep: true }) });
    await provider.check(props(old?.inputs ?? {}), news);
    if (olds) await provider.diff(old?.id ?? "", props(olds), props(inputs));
  }
  for (const each of located) {
    const { op, old, next } = each.step;
    if (!next) continue;
    const news = props(next.inputs);
    await take(
      each,
      op === "update" ? provider.update(old?.id ?? "", props(each.olds ?? {}), news) : provider.create(news),
    );
  }
  const failed = refusals.filter(({ blocked }) => !blocked);
  for (const { step, olds } of located) {
    const goes = step.op === "delete" || (step.op === "replace" && !failed.some((one) => one.step === step));
    if (!goes || !olds || step.old?.retainOnDelete) continue;
    const deleting = provider.delete(step.old?.id ?? "", props(olds));
    await take({ step: { op: "delete", old: step.old }, zone: olds.__state.zone }, deleting);
  }

  const views = [...zones.values()].flatMap(({ before, after }) =>
    [...before].map(([name, view]) => [view, after.get(name) ?? view] as const),
  );
  // A delete that waits for a record which has failed says nothing new.
  return { views, refusals: refusals.filter(({ step }) => step.next ?? failed.length === 0) };
}
