// What the deployment of a preview will do to DNS, name by name.
import { isDeepStrictEqual } from "node:util";
import { UserError } from "../../base/errors";
import { changesBetween, ownPart, type RecordChange } from "../../reconcile/changes";
import { hasPlaceholder } from "../../reconcile/placeholders";
import { UnreadError } from "../../reconcile/rehearsal";
import { blockedNotice } from "../notices";
import { WILL_REFUSE } from "../phrases";
import { awsDeletion } from "./aws-records";
import { together, type Findings, type Placed, type Warning } from "./findings";
import { masked } from "./masking";
import { lacksZone, play, type LiveAccounts, type Played, type Refusal } from "./play";
import { hiddenContent, hiddenPlace, shownSteps, type Shown, type Step, type StoredResource } from "./shown";
import { statedChanges, statedSets, statedZoneOf } from "./stated";

export interface Preview {
  readonly steps: readonly Step<StoredResource>[];
  /** The `aws.route53.Record`s whose records it deletes. */
  readonly awsDeletes?: readonly StoredResource[];
  /** It leaves out resources that stay the same. */
  readonly hidesSames?: boolean;
  readonly createsZone?: boolean;
}

const resourcesOf = ({ old, next }: Step): Shown[] => [old ?? [], next ?? []].flat();
const latestOf = ({ old, next }: Step): Shown => (next ?? old) as Shown;
const uncertain = <T>(change: T, note: string | undefined): T => (note ? { ...change, note, uncertain: true } : change);

function groupedBy(steps: readonly Step[], keyOf: (resource: Shown) => string): Step[][] {
  const groups = new Map<string, Step[]>();
  for (const step of steps) {
    const key = keyOf(step.old ?? latestOf(step));
    groups.set(key, [...(groups.get(key) ?? []), step]);
  }
  return [...groups.values()].filter((group) => group.some(({ op }) => op !== "same"));
}

/** A replacement that moves to another name or zone is a create there, and a delete here. */
function withMovesApart(steps: readonly Step[], key: "name" | "zone"): Step[] {
  return steps.flatMap((step): Step[] => {
    const { op, old, next, refused } = step;
    if (op !== "replace" || isDeepStrictEqual(old?.inputs[key], next?.inputs[key])) return [step];
    return [
      { op: "create", next, refused },
      { op: "delete", old },
    ];
  });
}

/** The steps at each name that changes. Names that are not shown have placeholders that differ. */
const byName = (steps: readonly Step[]): Step[][] =>
  groupedBy(withMovesApart(steps, "name"), ({ inputs }) => inputs.name);

/** The steps at one name, zone by zone as far as their arguments tell. */
function byZone(steps: readonly Step[]): { place: Placed; steps: Step[] }[] {
  return groupedBy(withMovesApart(steps, "zone"), ({ inputs }) => JSON.stringify([inputs.zone, inputs.aws])).map(
    (group) => {
      const resources = group.flatMap(resourcesOf);
      const known = resources.find(({ id }) => id) ?? (resources[0] as Shown);
      const { name } = known.inputs;
      return {
        place: { zone: statedZoneOf(known), name, urn: hasPlaceholder(name) ? known.urn : undefined },
        steps: group,
      };
    },
  );
}

/** The changes that steps state, with no look at the zone: for a run that is over. */
export function changesIn(steps: Preview["steps"]): (Placed & RecordChange)[] {
  return byName(shownSteps(steps))
    .flatMap(byZone)
    .flatMap(({ place, steps: group }) => statedChanges(place.name, group).map((change) => ({ ...place, ...change })));
}

/** Steps that cannot be planned: each record is listed, even where its arguments look the same. */
function unplanned(all: readonly Step[], reason: string): Findings[] {
  return byZone(all).map(({ place, steps }) => {
    const refused = steps.filter((step) => step.refused && !step.next?.inputs.onConflict);
    if (refused.length > 0) {
      return { refused: refused.flatMap((step) => statedSets(latestOf(step)).map((after) => ({ ...place, after }))) };
    }
    const stated = statedChanges(place.name, steps);
    const rewritten = steps
      .flatMap(({ next }) => (next ? statedSets(next) : []))
      .map((set): RecordChange => ({ ...place, action: "update", before: set, after: set, shared: false }));
    return { changes: (stated.length > 0 ? stated : rewritten).map((one) => uncertain({ ...place, ...one }, reason)) };
  });
}

function refusalFindings({ step, zone, sets, message, blocked }: Refusal, race: string | undefined): Findings {
  const { urn, inputs } = latestOf(step);
  const { name } = inputs;
  // A placeholder equals nothing, whereas the real value may be just what is there.
  const hidden = hiddenContent(inputs) ?? (step.old && !step.old.outputs.__state ? "secret state" : undefined);
  const doubt = race ?? (step.refused ? undefined : hidden);
  if (doubt && sets.length > 0) {
    const creates = sets.map((after) => ({ zone, name, action: "create" as const, after, shared: !!inputs.shared }));
    const warnings = [{ urn, name, message: `${name} may be refused. ${message}` }];
    return { changes: creates.map((change) => uncertain(change, `${doubt}; may be refused`)), warnings };
  }
  const warnings = [{ urn, name, message: blocked ? blockedNotice(name, message) : `${WILL_REFUSE} ${message}` }];
  return {
    refused: blocked ? [] : (sets.length > 0 ? sets : [undefined]).map((after) => ({ zone, name, after })),
    warnings,
  };
}

/** The engine writes side by side. These are all the orders of up to three writes, and some of more. */
function ordersOf(steps: readonly Step[]): Step[][] {
  const [puts, rest] = [steps.filter(({ next }) => next), steps.filter(({ next }) => !next)];
  const turns = puts.slice(0, puts.length > 2 ? 3 : 1).map((_, turn) => [...puts.slice(turn), ...puts.slice(0, turn)]);
  const orders = puts.length > 1 ? [...turns, ...turns.map((order) => order.toReversed())] : [puts];
  return orders.map((order) => [...order, ...rest]);
}

function outcomeOf({ views, refusals }: Played): unknown {
  const changes = views.flatMap(([before, after]) => changesBetween(before, after));
  return [new Set(changes), new Set(refusals.filter(({ blocked }) => !blocked).map(({ step }) => latestOf(step).urn))];
}

async function planned(accounts: LiveAccounts, steps: readonly Step[], mask: typeof masked): Promise<Findings[]> {
  const [played, ...others] = (await Promise.all(ordersOf(steps).map((order) => play(accounts, order)))) as [Played];
  const differing = (others as Played[]).filter((other) => !isDeepStrictEqual(outcomeOf(other), outcomeOf(played)));
  const race = differing.length > 0 ? "depends on which resource is written first" : undefined;
  // Of a race, the order that changes most is shown.
  const size = ({ views, refusals }: Played): number =>
    views.flatMap((pair) => changesBetween(...pair)).length + refusals.length;
  const { views, refusals } = differing.reduce((most, other) => (size(other) > size(most) ? other : most), played);
  const hidden = steps.map(({ next }) => next && hiddenContent(next.inputs)).find(Boolean);
  const drifted = steps.some(({ op, old }) => op === "update" && old?.outputs.drift !== undefined);
  const changes = views.flatMap(([before, after]) =>
    changesBetween(before, after).map((change) => {
      const shown = {
        ...mask(ownPart(change), before, steps),
        zone: before.zone,
        ...(drifted && { note: "repairs drift" }),
      };
      // A placeholder says by itself that a new record is not shown in full.
      return uncertain(shown, race ?? (change.before && hidden));
    }),
  );
  return [
    { changes, planned: steps.map((step) => latestOf(step).urn) },
    ...refusals.map((refusal) => refusalFindings(refusal, race)),
  ];
}

function unreadFindings(steps: readonly Step[], error: UnreadError, createsZone: boolean): Findings[] {
  if (!(error.cause instanceof UserError)) throw error.cause;
  if (lacksZone(error) && createsZone) return unplanned(steps, "its zone may be new");
  if (!lacksZone(error) || steps.some(({ old }) => old)) {
    const message = `The zone could not be read, so its changes are uncertain. ${error.message}`;
    return [...unplanned(steps, "zone not read"), { warnings: [{ message }] }];
  }
  const warnings = steps
    .map(latestOf)
    .map(({ urn, inputs: { name } }): Warning => ({ urn, name, message: `${WILL_REFUSE} ${error.message}` }));
  const failing = steps.map((step) => ({
    ...step,
    refused: true,
    next: { ...latestOf(step), inputs: { ...latestOf(step).inputs, onConflict: undefined } },
  }));
  return [...unplanned(failing, ""), { warnings }];
}

/** `mask` decides which live values are shown. */
export async function reviewPreview(
  preview: Preview,
  accounts: LiveAccounts,
  mask = masked,
): Promise<Required<Findings>> {
  const { awsDeletes = [], hidesSames = false, createsZone = false } = preview;
  const all = shownSteps(preview.steps);
  const hiddenIn = (step: Step): string | undefined =>
    resourcesOf(step)
      .map(({ inputs }) => hiddenPlace(inputs))
      .find(Boolean);

  async function review(group: readonly Step[]): Promise<Findings[]> {
    const steps = group.filter((step) => step.op !== "same" || !hiddenIn(step));
    const hidden = steps.map(hiddenIn).find(Boolean);
    if (hidden) return unplanned(steps, hidden);
    return planned(accounts, steps, mask).catch((error: unknown) => {
      if (!(error instanceof UnreadError)) throw error;
      return unreadFindings(steps, error, createsZone);
    });
  }

  const found = await Promise.all(byName(all).map(review));
  return together([...found.flat(), ...awsDeletes.map((resource) => awsDeletion(resource, all, hidesSames))]);
}
