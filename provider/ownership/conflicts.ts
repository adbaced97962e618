// Whether a claim may be written beside what others hold at its name.
import { sameSet, setKey, setsCollide, type Change, type RecordSet } from "../dns/record-set";
import { familyOf } from "../dns/record-type";
import { holderOf } from "./adoption";
import { isSameOwner, setsOf, slotsMeet, type Claim, type Want } from "./claim";
import { cnameGroupConflict } from "./cname-group";
import type { Ownership, NameView } from "./name-view";
import type { ToolMarker } from "./other-tools";
import { adoptedOwner, adoptsUnmarked, type PutRequest, type Refused, type Unmanaged } from "./plan";
import { canJoin, canMerge, type Published } from "./published";
import * as refusals from "./refusals";

/** Whether two wants cannot both be published in full. `set` is the second one's set at stake, if one is. */
export function clash(ours: Want, theirs: Want): { readonly set?: RecordSet } | undefined {
  const shared = ours.shared && theirs.shared;
  const set = theirs.sets.find((there) =>
    ours.sets.some((wanted) => setsCollide(wanted, there) && !(shared && canMerge(wanted, there))),
  );
  if (set) return { set };
  // A resource that has withdrawn to a fallback still holds its slot.
  const reserved = (ours.fallback ?? theirs.fallback) && setsOf(ours).length > 0 && setsOf(theirs).length > 0;
  return reserved && !shared && slotsMeet(ours, theirs) ? {} : undefined;
}

function standsAsWanted(want: Want, sets: readonly RecordSet[]): boolean {
  return setsOf(want).length > 0 && setsOf(want).every((set) => sets.some((there) => sameSet(set, there)));
}

/** The refusal, if any, that the other claims at the name give cause for. `earlier` is the claim being replaced. */
export function claimConflict(
  view: NameView,
  before: Ownership,
  request: PutRequest,
  earlier?: Claim,
): Refused | Unmanaged | undefined {
  const { want, owner, declared = [] } = request;
  const others = before.claims.filter((claim) => claim !== earlier);
  const group = cnameGroupConflict(view, want, others);
  if (group) return group;
  const fallback = [...before.published.values()].find(({ claims }) => claims.some((c) => c.fallback && c !== earlier));
  // Its own set has to stay too, while another resource waits for an address to put in that place.
  const awaited = (earlier?.sets ?? []).filter(({ type }) =>
    declared.some(({ pending, family }) => pending && family === familyOf(type)),
  );
  for (const there of [...others.flatMap((claim) => claim.sets), ...awaited, ...(fallback ? [fallback.set] : [])]) {
    const wanted = want.sets.find((set) => setsCollide(set, there));
    if (wanted && familyOf(there.type) !== want.family) return refusals.otherType(view, there, wanted);
  }
  // While a stack changes its owner, its identical twins have two. A shared claim may be another stack's, though.
  const isOurs = (other: Claim): boolean =>
    isSameOwner(other, request) || (!!earlier && isSameOwner(other, earlier) && !other.shared);
  // Whoever was there first keeps its standing too, for as long as both want the same.
  const isTwin = ({ sets }: Claim): boolean =>
    standsAsWanted(want, sets) && (request.twin ?? (!!earlier && standsAsWanted(want, earlier.sets)));
  for (const claim of others.filter((other) => !isOurs(other))) {
    const found = clash(want, claim);
    if (!found || isTwin(claim)) continue;
    // A stack of the same name may be this one before it lost its state. A claim beside its own would block it if not.
    const isOwnStacks = others.some((other) => isOurs(other) && standsAsWanted(want, other.sets));
    const repeats = claim.owner === owner && !earlier && !isOwnStacks && standsAsWanted(want, view.sets);
    return repeats ? refusals.equalToNamesakes(view, request) : refusals.heldByOwner(view, claim, found.set, request);
  }
  return undefined;
}

/** The refusal of a batch that would replace a set without its unknown fields. Deleting one loses nothing that stays. */
export function unknownFieldConflict(view: NameView, changes: readonly Change[]): Refused | undefined {
  const created = changes.filter(({ action, name }) => action === "CREATE" && name === view.name);
  // We wrote the marker, so a field that it has too is one that Route 53 lists with every set.
  const everywhere = view.markerSets.flatMap(({ unknownFields = [] }) => unknownFields);
  for (const set of view.sets) {
    const fields = set.unknownFields?.filter((field) => !everywhere.includes(field)) ?? [];
    if (fields.length > 0 && created.some((change) => setsCollide(change.set, set)))
      return refusals.unknownFields(view, set, fields);
  }
  return undefined;
}

export interface Obstacles {
  readonly kind: "clear";
  /** The foreign sets and values that the claim replaces. */
  readonly overwritten: readonly RecordSet[];
  /** Those, and the unclaimed sets that it joins. */
  readonly adopted: readonly RecordSet[];
}

/** What becomes of the foreign sets and values that stand where a claim would publish `wanted`. */
export function foreignConflict(
  view: NameView,
  found: Ownership,
  before: Ownership,
  request: PutRequest,
  wanted: readonly Published[],
  markers: readonly ToolMarker[],
): Obstacles | Refused | Unmanaged {
  const { want, adopt } = request;
  const collider = (set: RecordSet): Published | undefined => wanted.find((ours) => setsCollide(ours.set, set));
  const joined = (set: RecordSet): boolean => wanted.some((ours) => canJoin(ours, set));
  const unclaimed = before.unclaimed.filter(collider);
  const unlisted = before.unlisted.filter((set) => collider(set) && !joined(set));
  for (const set of [...unclaimed, ...unlisted]) {
    // Joining a TXT set leaves a marker in it alone.
    const rivals = markers.filter(
      ({ owner, set: home }) => owner !== adoptedOwner(adopt) && !(home === set && joined(set)),
    );
    const holder = holderOf(set, rivals);
    if (holder) return refusals.heldByTool(view, set, holder, request);
    if (familyOf(set.type) !== want.family) return refusals.otherType(view, set, collider(set)?.set ?? set);
    if (view.sets.some((listed) => listed.trafficPolicy && setKey(listed) === setKey(set))) {
      return refusals.heldByTrafficPolicy(view, set);
    }
  }
  // What is marked by now is the adopted owner's: by a tool's marker, or by a claim that it has surrendered.
  const isMarked = (set: RecordSet): boolean =>
    !!holderOf(set, markers) || ![...found.unclaimed, ...found.unlisted].some((there) => setKey(there) === setKey(set));
  const offLimits = (set: RecordSet): boolean => !adoptsUnmarked(adopt) && !(adopt && isMarked(set));
  const [first, ...more] = unclaimed.filter(offLimits);
  if (first) {
    const holdsClaim = before.claims.some((claim) => claim.token === request.token);
    return standsAsWanted(want, unclaimed) && !holdsClaim
      ? refusals.equalToUnmarked(view, request)
      : refusals.unmarked(view, [first, ...more], request);
  }
  const values = unlisted.find(offLimits);
  if (values) return refusals.unlistedValues(view, values, request);
  const adopted = [...unclaimed, ...unlisted];
  return { kind: "clear", adopted, overwritten: adopted.filter((set) => !joined(set)) };
}
