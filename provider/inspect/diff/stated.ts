// What a step says by itself, with no look at the zone.
import { unlessInvalid } from "../../base/errors";
import type { RecordSet } from "../../dns/record-set";
import { defined } from "../../dns/schema";
import { selectorOf, type Zone } from "../../dns/zone";
import { setsOf } from "../../ownership/claim";
import type { NameView } from "../../ownership/name-view";
import { changesBetween, ownPart, type RecordChange } from "../changes";
import { asListed } from "../offline";
import { hasPlaceholder, LATER_TTL, UNLISTED } from "../placeholders";
import { isPending, slotOf, wantIn } from "../../lifecycle/inputs";
import type { Withheld } from "../../lifecycle/phrases";
import { assumedZone } from "../../lifecycle/zone-hints";
import { latestOf, type Shown, type Step } from "./shown";

/** A line of a report. */
export interface Row extends Omit<Partial<RecordChange>, "action">, Partial<Pick<Withheld, "type" | "withheld">> {
  readonly action: RecordChange["action"] | "refused" | "withheld";
  /** It is `missing` if the account has no such zone. */
  readonly zone: Partial<Zone> & { readonly missing?: boolean };
  readonly name: string;
  /** The resource, where the name is not shown. */
  readonly urn?: string;
}

/** As much as the preview tells of where a record is. */
export function placeOf({ name, zone, zoneId, __state: state, __context }: Shown): Omit<Row, "action"> {
  const { id = zoneId, name: zoneName, private: isPrivate } = state?.zone ?? selectorOf(zone);
  const known = Object.entries({ id, name: zoneName, private: isPrivate }).filter(
    ([, value]) => !hasPlaceholder(value),
  );
  return { zone: defined(Object.fromEntries(known)), name, urn: hasPlaceholder(name) ? __context.urn : undefined };
}

/** The sets that a resource asks for. What a pending or blocked one keeps is not in its arguments. */
export function statedSets(resource: Shown): readonly RecordSet[] {
  const { name, zone, status } = resource;
  const assumed = assumedZone(hasPlaceholder([name, zone]) ? { name } : resource);
  const want =
    isPending(resource) || status === "blocked"
      ? undefined
      : unlessInvalid(() => wantIn({ ...resource, __state: undefined }, assumed));
  const { family: type, setIdentifier } = slotOf(resource);
  const routing = setIdentifier === undefined ? undefined : { setIdentifier };
  return want ? setsOf(want) : [defined({ type, routing, ttl: LATER_TTL, values: [UNLISTED] })];
}

/** The changes of a step, if the zone holds just what state says. `always` lists an update that looks like none too. */
export function statedChanges(step: Step, always = hasPlaceholder(step.next)): Row[] {
  const { old, next, stays } = step;
  if (stays || (next && isPending(next))) return [];
  const hasWritten = old && old.status !== "unmanaged" && (!old.__state || old.__state.written);
  const [before, after] = [hasWritten ? statedSets(old) : [], next ? statedSets(next) : []];
  const place = placeOf(old ?? latestOf(step));
  const { name } = place;
  const holding = (sets: readonly RecordSet[]): NameView => ({
    name,
    zone: assumedZone({ name }),
    sets: sets.map(asListed),
    markerSets: [],
  });
  const shared = !!latestOf(step).shared;
  const changes = changesBetween(holding(before), holding(after)).map((change) => ownPart({ ...change, shared }));
  const rewritten = after.map((set) => ({ action: "update" as const, before: set, after: set, shared }));
  return (changes.length === 0 && always ? rewritten : changes).map((change) => ({ ...place, ...change }));
}
