// What the deployment of a preview will do to DNS, name by name.
import { isDeepStrictEqual } from "node:util";
import { previewDeadlineMs } from "../../base/deadlines";
import { reasonOf, UserError } from "../../base/errors";
import { groupBy } from "../../base/group";
import { blockedNotice, MAY_REFUSE, says, WILL_REFUSE } from "../../lifecycle/phrases";
import type { RecordedResource } from "../../lifecycle/recorded";
import { Accounts } from "../../reconcile/account";
import { KEY_SETTINGS, StackSettings } from "../../route53/stack-settings";
import { changesBetween, ownPart } from "../changes";
import { HIDDEN } from "../placeholders";
import { checkRows, withUnknownId, type CheckRow, type Rehearsed } from "./checks";
import { masked } from "./masking";
import { play, Rehearsal, type StepRefusal } from "./rehearsal";
import { hiddenContent, hiddenPlace, latestOf, placeOf, statedChanges, statedSets, type Row, type Step } from "./shown";

export interface ReviewNote {
  readonly urn?: string;
  readonly message: string;
  /** The host that it is about. Warnings that differ only in this have one cause. */
  readonly name?: string;
}

export type ReviewItem = Row | CheckRow | ReviewNote;

export interface Preview {
  readonly steps: readonly Step[];
  readonly createsZone?: boolean;
  /** What the state holds. A resource that is retained has no step, and is among these. */
  readonly recorded?: readonly RecordedResource[];
}

const uncertain = (row: Row, note: string | undefined): Row => (note ? { ...row, note, uncertain: true } : row);

function rowsOf(step: Step, action: Row["action"], zone?: Row["zone"]): Row[] {
  const place = placeOf(step.old ?? latestOf(step));
  const shared = action === "refused" ? undefined : !!latestOf(step).shared;
  return statedSets(latestOf(step)).map((after) => ({ ...place, zone: zone ?? place.zone, action, after, shared }));
}

function warningOf(step: Step, message: string): ReviewNote {
  return { urn: latestOf(step).__context.urn, name: latestOf(step).name, message };
}

/** A step that cannot be planned. */
function unplanned(step: Step, reason: string): ReviewItem[] {
  const warnings = step.refusal ? [warningOf(step, step.refusal)] : [];
  if (says(WILL_REFUSE, step.refusal)) return [...rowsOf(step, "refused"), ...warnings];
  return [...statedChanges(step, true).map((row) => uncertain(row, reason)), ...warnings];
}

function refusalFindings(refused: StepRefusal, unsettled: string | undefined): ReviewItem[] {
  const { step, zone, message, blocked, hasNoZone } = refused;
  const { old, next, refusal } = step;
  // A placeholder equals nothing, whereas the real value may be just what is there.
  const hidden = zone && next && (hiddenContent(next) ?? (old && !old.__state ? "secret state" : undefined));
  const doubt = unsettled ?? (refusal && !says(MAY_REFUSE, refusal) ? undefined : hidden);
  if (doubt && next) {
    const rows = rowsOf(step, "create", zone).map((row) => uncertain(row, `${doubt}; may be refused`));
    return [...rows, warningOf(step, `${MAY_REFUSE} ${message}`)];
  }
  if (blocked) return [warningOf(step, blockedNotice(latestOf(step).name, message))];
  const where = hasNoZone ? { ...placeOf(latestOf(step)).zone, missing: true } : zone;
  return [...rowsOf(step, "refused", where), warningOf(step, `${WILL_REFUSE} ${message}`)];
}

/** The engine writes side by side, and deletes last. These are all the orders of up to three writes, and some of more. */
function ordersOf(steps: readonly Step[]): Step[][] {
  const puts = steps.filter(({ next }) => next);
  const turns = [0, 1, 2].slice(0, puts.length || 1).map((turn) => [...puts.slice(turn), ...puts.slice(0, turn)]);
  const orders = puts.length > 2 ? [...turns, ...turns.map((order) => order.toReversed())] : turns;
  return orders.map((order) => [...order, ...steps.filter(({ next }) => !next)]);
}

/** What the steps at one name do. It adds to `rehearsed`. */
async function planned(accounts: Accounts, preview: Preview, rehearsed: Rehearsed[]): Promise<ReviewItem[]> {
  const { steps, createsZone, recorded } = preview;
  const outcomes = [];
  for (const order of ordersOf(steps)) {
    const rehearsal = new Rehearsal(accounts);
    const refusals = await play(rehearsal, order, recorded);
    const changes = [...rehearsal.zones.values()].flatMap(({ before, after }) =>
      changesBetween(before, after)
        .map((change) => ownPart({ ...change, after: withUnknownId(change.after, rehearsal) }))
        .map((change) => ({ ...masked(change, before, steps), zone: before.zone })),
    );
    const failed = refusals.flatMap(({ step, blocked }) => (blocked ? [] : step));
    outcomes.push({ rehearsal, changes, refusals, summary: new Set([...changes, ...failed]) });
  }
  // Of a race, the order that changes most is shown, and then the one in which most is refused.
  const { rehearsal, changes, refusals, summary } = outcomes.reduce((most, one) =>
    (one.changes.length - most.changes.length || one.summary.size - most.summary.size) > 0 ? one : most,
  );
  rehearsed.push(rehearsal);
  const isRace = outcomes.some((other) => !isDeepStrictEqual(other.summary, summary));
  const race = isRace ? "depends on which resource is written first" : undefined;
  const hidden = steps.map(({ next }) => next && hiddenContent(next)).find(Boolean);
  const drift = steps.some(({ old, next }) => next && old?.drift !== undefined) && { note: "repairs drift" };
  const newZone = createsZone ? "its zone may be new" : undefined;
  return [
    // A placeholder says by itself that a new record is not shown in full.
    ...changes.map((change) => uncertain({ ...change, ...drift }, race ?? (change.before && hidden))),
    ...refusals.flatMap((refusal) => refusalFindings(refusal, refusal.zone ? race : newZone)),
  ];
}

const hiddenIn = ({ old, next }: Step): string | undefined => (next && hiddenPlace(next)) ?? (old && hiddenPlace(old));

export async function review(preview: Preview, accounts: Accounts): Promise<ReviewItem[]> {
  const { steps: all } = preview;
  const rehearsed: Rehearsed[] = [];

  async function atName(steps: readonly Step[]): Promise<ReviewItem[]> {
    if (steps.every(({ stays }) => stays)) return [];
    const hidden = steps.map(hiddenIn).find(Boolean);
    if (hidden) return steps.flatMap((step) => unplanned(step, hiddenIn(step) ?? hidden));
    return planned(accounts, { ...preview, steps }, rehearsed).catch((error: unknown) => {
      const message = `The zone could not be read, so its changes are uncertain. ${reasonOf(error)}`;
      return [...steps.flatMap((step) => unplanned(step, "zone not read")), { message }];
    });
  }

  const relevant = all.filter((step) => !step.stays || !hiddenIn(step));
  const byName = groupBy(relevant, (step) => (step.old ?? latestOf(step)).name);
  const items = await Promise.all([...byName.values()].map(atName));
  const checks = await checkRows(rehearsed, all).catch((error: unknown) => [
    { message: `The changes to health checks could not be told. ${reasonOf(error)}` },
  ]);
  return [...items.flat(), ...checks];
}

/** The accounts as the stack reaches them. Where the preview hides a setting, nothing else may stand in for it. */
export function accountsOf(config: Readonly<Record<string, string>>): Accounts {
  // With the same key id, the environment holds the rest of the same credentials.
  const sameKey = config["aws:accessKey"] !== undefined && config["aws:accessKey"] === process.env.AWS_ACCESS_KEY_ID;
  const read = (key: string): string | undefined => {
    if (!config[key]?.includes(HIDDEN)) return config[key];
    const [, variable] = Object.entries(KEY_SETTINGS).find(([setting]) => `aws:${setting}` === key) ?? [];
    if (sameKey && variable) return process.env[variable];
    const fix = variable
      ? "Set aws:accessKey as plain text, and give this command the same keys in AWS_ACCESS_KEY_ID and its companions."
      : "Set it as plain text, or in the environment alone.";
    throw new UserError(`The preview hides ${key}, and other credentials could be another account's. ${fix}`);
  };
  return new Accounts(previewDeadlineMs, new StackSettings(read));
}
