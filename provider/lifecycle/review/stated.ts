// What steps say by themselves, with no look at the zone.
import { unlessInvalid } from "../../base/errors";
import type { RecordSet } from "../../dns/record-set";
import { defined } from "../../dns/schema";
import { selectorOf, type Zone } from "../../dns/zone";
import { setsOf, type Claim, type Want } from "../../ownership/claim";
import { changesBetween, ownPart, type RecordChange } from "../../reconcile/changes";
import { nameWith } from "../../reconcile/offline";
import { hasPlaceholder, unlistedSet } from "../../reconcile/placeholders";
import { claimantOf, isPending, slotOf, wantIn, type Inputs } from "../inputs";
import { assumedZone } from "../zone-hints";
import type { Shown, Step } from "./shown";

/** As much as the preview tells of a record's zone. */
export function statedZoneOf({ inputs, outputs }: Shown): Partial<Zone> {
  if (outputs.__state) return outputs.__state.zone;
  const {
    id,
    name,
    private: isPrivate,
  } = hasPlaceholder(inputs.zone) && typeof inputs.zone === "string" ? {} : selectorOf(inputs.zone);
  const fields = Object.entries(defined({ id: outputs.zoneId ?? id, name, private: isPrivate }));
  return Object.fromEntries(fields.filter(([, value]) => !hasPlaceholder(value)));
}

function statedWant(inputs: Inputs): Want {
  const zone = assumedZone(hasPlaceholder([inputs.name, inputs.zone]) ? { name: inputs.name } : inputs);
  // Drift may show arguments that no program could give.
  const want = isPending(inputs) ? undefined : unlessInvalid(() => wantIn(inputs, zone));
  const slot = slotOf(inputs);
  return want?.sets.every((set) => set.values ?? set.alias) ? want : { ...slot, sets: [unlistedSet(slot)] };
}

export const statedSets = ({ inputs }: Shown): readonly RecordSet[] => setsOf(statedWant(inputs));

/** What a resource in state has written. That of a pending or blocked one is not in its arguments. */
function standingWant({ inputs, outputs: { status, __state: state } }: Shown): Want | undefined {
  if (status === "unmanaged" || (state && !state.written)) return undefined;
  return statedWant(status === "blocked" ? { ...inputs, __hold: slotOf(inputs) } : inputs);
}

/** The changes of some steps at one name, if the zone holds just what state says. */
export function statedChanges(name: string, steps: readonly Step[]): RecordChange[] {
  const claim = (resource: Shown | undefined, want: Want | undefined): Claim[] =>
    resource && want ? [{ ...want, ...claimantOf(resource.inputs, resource.urn) }] : [];
  const standing = ({ old }: Step): Claim[] => claim(old, old && standingWant(old));
  const isWaiting = ({ next }: Step): boolean => next !== undefined && isPending(next.inputs);
  const keeps = (step: Step): boolean =>
    step.op === "same" || isWaiting(step) || (step.op !== "update" && step.old?.retainOnDelete === true);
  const written = steps.filter((step) => !isWaiting(step));
  const after = [
    ...steps.filter(keeps).flatMap(standing),
    ...written.flatMap(({ next }) => claim(next, next && statedWant(next.inputs))),
  ];
  const place = { name, zone: assumedZone({ name }) };
  return changesBetween(nameWith(place, steps.flatMap(standing)), nameWith(place, after)).map(ownPart);
}
