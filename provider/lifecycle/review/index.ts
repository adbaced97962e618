// What the deployment of a preview will do to DNS, name by name.
import { isDeepStrictEqual } from "node:util";
import { UserError } from "../../base/errors";
import { changesBetween, ownPart } from "../../reconcile/changes";
import { hasPlaceholder } from "../../reconcile/placeholders";
import { blockedNotice } from "../notices";
import { MAY_REFUSE, says, WILL_REFUSE } from "../phrases";
import { masked } from "./masking";
import { play, type LiveAccounts, type Refusal } from "./play";
import { hiddenContent, hiddenPlace, latestOf, type Step } from "./shown";
import { placeOf, statedChanges, statedSets, type Row } from "./stated";

export interface Warning {
  readonly urn?: string;
  readonly message: string;
  /** The host that it is about. Warnings that differ only in this have one cause. */
  readonly name?: string;
}

export type Finding = Row | Warning;

export interface Preview {
  readonly steps: readonly Step[];
  readonly createsZone?: boolean;
}

const uncertain = (row: Row, note: string | undefined): Row => (note ? { ...row, note, uncertain: true } : row);

function rowsOf(step: Step, action: Row["action"], zone?: Row["zone"]): Row[] {
  const resource = latestOf(step);
  const place = placeOf(step.old ?? resource);
  return statedSets(resource).map((after) => ({
    ...place,
    ...(zone && { zone }),
    action,
    after,
    ...(action !== "refused" && { shared: !!resource.shared }),
  }));
}

const warningOf = (step: Step, message: string): Warning => ({
  urn: latestOf(step).__context.urn,
  name: latestOf(step).name,
  message,
});

/** A step that cannot be planned. An update is listed even where its arguments look the same. */
function unplanned(step: Step, reason: string): Finding[] {
  const warnings = step.refusal ? [warningOf(step, step.refusal)] : [];
  if (says(WILL_REFUSE, step.refusal)) return [...rowsOf(step, "refused"), ...warnings];
  const stated = statedChanges(step);
  const rewritten = step.old && step.next ? rowsOf(step, "update").map((row) => ({ ...row, before: row.after })) : [];
  return [...(stated.length > 0 ? stated : rewritten).map((row) => uncertain(row, reason)), ...warnings];
}

function refusalFindings({ step, zone, message, blocked }: Refusal, unsettled: string | undefined): Finding[] {
  const { old, next, refusal } = step;
  // A placeholder equals nothing, whereas the real value may be just what is there.
  const hidden = zone && next && (hiddenContent(next) ?? (old && !old.__state ? "secret state" : undefined));
  const doubt = unsettled ?? (refusal && !says(MAY_REFUSE, refusal) ? undefined : hidden);
  if (doubt && next) {
    const rows = rowsOf(step, "create", zone).map((row) => uncertain(row, `${doubt}; may be refused`));
    return [...rows, warningOf(step, `${MAY_REFUSE} ${message}`)];
  }
  if (blocked) return [warningOf(step, blockedNotice(latestOf(step).name, message))];
  return [...rowsOf(step, "refused", zone), warningOf(step, `${WILL_REFUSE} ${message}`)];
}

/** The engine writes side by side, and deletes last. These are all the orders of up to three writes, and some of more. */
function ordersOf(steps: readonly Step[]): Step[][] {
  const puts = steps.filter(({ next }) => next);
  const turns = [0, 1, 2].slice(0, puts.length || 1).map((turn) => [...puts.slice(turn), ...puts.slice(0, turn)]);
  const orders = puts.length > 2 ? [...turns, ...turns.map((order) => order.toReversed())] : turns;
  return orders.map((order) => [...order, ...steps.filter(({ next }) => !next)]);
}

async function planned(
  accounts: LiveAccounts,
  { steps, createsZone }: Preview,
  mask: typeof masked,
): Promise<Finding[]> {
  const outcomes = [];
  for (const order of ordersOf(steps)) {
    const { rehearsal, refusals } = await play(accounts, order);
    const changes = [...rehearsal.zones.values()].flatMap(({ before, after }) =>
      changesBetween(before, after).map((change) => ({ ...mask(ownPart(change), before, steps), zone: before.zone })),
    );
    const failed = refusals.flatMap(({ step, blocked }) => (blocked ? [] : step));
    outcomes.push({ changes, refusals, summary: new Set([...changes, ...failed]) });
  }
  // Of a race, the order that changes most is shown.
  const { changes, refusals, summary } = outcomes.reduce((most, one) =>
    one.changes.length > most.changes.length ? one : most,
  );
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

/** `mask` decides which live values are shown. */
export async function review(
  { steps: all, createsZone }: Preview,
  accounts: LiveAccounts,
  mask = masked,
): Promise<Finding[]> {
  const hiddenIn = ({ old, next }: Step): string | undefined =>
    (next && hiddenPlace(next)) ?? (old && hiddenPlace(old));
  const names = new Map<unknown, Step[]>();
  for (const step of all.filter((one) => !one.stays || !hiddenIn(one))) {
    const { name } = step.old ?? latestOf(step);
    const key = hasPlaceholder(name) ? step : name;
    names.set(key, [...(names.get(key) ?? []), step]);
  }

  async function atName(steps: readonly Step[]): Promise<Finding[]> {
    if (steps.every(({ stays }) => stays)) return [];
    const hidden = steps.map(hiddenIn).find(Boolean);
    if (hidden) return steps.flatMap((step) => unplanned(step, hidden));
    return planned(accounts, { steps, createsZone }, mask).catch((error: unknown) => {
      if (!(error instanceof UserError)) throw error;
      const message = `The zone could not be read, so its changes are uncertain. ${error.message}`;
      return [...steps.flatMap((step) => unplanned(step, "zone not read")), { message }];
    });
  }

  return (await Promise.all([...names.values()].map(atName))).flat();
}
