// From the steps of a preview to the work at each name, for `review`.
import { containsUnknown, UNKNOWN } from "../../dns/unknown";
import { setsOf, type Want } from "../../ownership/claim";
import { adoptedOwner } from "../../ownership/plan";
import { isWithdrawn, keepsUnlisted, type Deployment } from "../../reconcile/deployment";
import { hasPlaceholder, SECRET, unlistedSet } from "../../reconcile/placeholders";
import { MAY_BE_REFUSED, MAY_BE_UNCHANGED, SEE_WARNING } from "../../reconcile/uncertainty";
import type { Tag } from "../../reconcile/tag";
import { sameZoneArguments } from "../diff";
import { claimantOf, isPending, type Inputs } from "../inputs";
import type { Outputs } from "../state";
import { shownInputs, shownWant, standingWant, type ShownResource } from "./shown";
import { rulesOut, shownSelector, standIn, type KnownZone, type Zones } from "./zones";

/** One record resource's part in a deployment. A replacement is one step, whatever Pulumi showed of it. */
export interface Step {
  /** After `refresh` alone, the resource either stays the same or was found gone. */
  readonly op: "same" | "refresh" | "create" | "update" | "replace" | "delete";
  readonly old?: ShownResource;
  readonly next?: ShownResource;
  readonly leavesZone?: boolean;
  /** One for each of its warnings, undefined for those that have none. The stack's count for every record. */
  readonly tags: readonly (Tag | undefined)[];
}

export interface Work extends Deployment {
  readonly knownZone: KnownZone;
  /** The resource's URN, where its name is not shown. */
  readonly urn?: string;
}

// These arguments decide where a record is, and which sets it has, yet leave no placeholder in a set.
const PLACE = ["zone", "aws"] as const;
const SHAPE = ["ipv6", "preferCname"] as const;

/** The tag that says what `up` meets at the name. A warning without one may say anything, or that it is pending. */
function findingOf({ tags }: Step, { pending }: Want): Tag | undefined {
  const finding = tags.find((tag) => tag && tag.kind !== "note" && tag.kind !== "unread");
  return finding ?? (tags.includes(undefined) && !pending ? { kind: "differs" } : undefined);
}

/** Why a create or an update may do otherwise than its sets suggest. */
function uncertaintyAbout(inputs: Inputs, want: Want, step: Step, tag: Tag | undefined): string | undefined {
  const { op, old } = step;
  const open = [...(op === "update" ? (["name", ...PLACE] as const) : []), ...(hasPlaceholder(want.sets) ? [] : SHAPE)];
  const unknown = open.find((key) => containsUnknown(inputs[key]));
  if (unknown) return `its ${unknown} is known after apply`;
  const earlier = old && shownInputs(old);
  const unread = step.tags.some((one) => !one || one.kind === "unread");
  // The provider asks for a replacement only if it could look the new zone up.
  const rezoned =
    op === "update" && !sameZoneArguments({ __state: {}, ...old?.outputs, ...earlier } as Outputs, inputs);
  if (rezoned && unread && shownSelector(inputs).id === undefined) return "may move to another zone";
  if (tag?.kind === "doubtful" && !tag.found) return MAY_BE_REFUSED;
  if (tag?.kind === "differs" && (!tag.found || want.pending)) return SEE_WARNING;
  if (!tag && old?.outputs.drift !== undefined) return "repairs drift";
  const hasClaim = op === "update" && old?.outputs.status === "published";
  if (!tag && !hasClaim && isWithdrawn(want) && adoptedOwner(inputs.adopt)) return "if the former owner has it";
  const unseen =
    unread || containsUnknown([inputs.owner, inputs.adopt, inputs.shared, inputs.routing, inputs.name, inputs.zone]);
  if (!tag && !hasClaim && unseen && inputs.adopt && !want.pending) return "may replace what is there";
  return [...PLACE, ...SHAPE].some((key) => inputs[key] === SECRET || earlier?.[key] === SECRET)
    ? MAY_BE_UNCHANGED
    : undefined;
}

/** The id is the token, unless the stack has been renamed or copied since. */
const tokenOf = ({ id, urn, outputs }: ShownResource): string =>
  (outputs as Partial<Outputs>).__state?.token ?? id ?? urn;

class Names {
  readonly all = new Map<KnownZone, Map<string, Work>>();
  private serial = 0;

  constructor(private readonly zones: Zones) {}

  addOld(step: Step, old: ShownResource, zone: KnownZone): Work {
    const [inputs, outputs] = [shownInputs(old), old.outputs as Partial<Outputs>];
    const at = this.at(zone, inputs, old.urn, `old ${old.id}`);
    const want = standingWant(inputs, outputs, at.zone, ++this.serial);
    const claim = { ...want, ...claimantOf(inputs, tokenOf(old)) };
    const stays = step.op === "same" || step.op === "refresh";
    // The order of writing is not shown. What is on its way out, or may hold nothing, displaces nothing.
    const isEarly = step.op === "delete" || step.op === "replace" || keepsUnlisted(want);
    if (outputs.status === "unmanaged") at.foreign.push(...setsOf(want));
    else if (setsOf(want).length > 0) at.claims[isEarly ? "unshift" : "push"](claim);
    const routing = outputs.status === "pending" && typeof inputs.routing === "object" ? inputs.routing : undefined;
    if (stays && outputs.status !== "unmanaged") at.staying.push({ ...claim, routing });
    if (step.op === "refresh") at.uncertainties.push(MAY_BE_UNCHANGED);
    const tag = stays ? findingOf(step, want) : undefined;
    if (tag?.kind === "differs" && tag.found) at.found.push({ by: claim, found: tag.found });
    else if (tag) at.uncertainties.push(SEE_WARNING);
    if (stays || step.op === "update" || old.retainOnDelete) return at;
    if (outputs.drift === undefined) at.going.push(claim);
    else {
      // Its inputs may show nothing, although the delete takes whatever stands in its place.
      at.going.push(setsOf(claim).length > 0 ? claim : { ...claim, sets: [unlistedSet(claim, undefined, 0)] });
      at.uncertainties.push("has drifted, and stays if its marker is lost");
    }
    return at;
  }

  addNew(step: Step, next: ShownResource, oldAt: Work | undefined): void {
    const inPlace = step.op === "update" ? oldAt : undefined;
    const given = shownInputs(next);
    const inputs = inPlace && given.name === UNKNOWN ? { ...given, name: inPlace.name } : given;
    const left = step.leavesZone ? oldAt?.knownZone : undefined;
    const at = inPlace ?? this.at(this.zones.ofNew(inputs, left), inputs, next.urn, `new ${next.urn}`);
    const want = shownWant(inputs, at.zone, ++this.serial);
    const { status, drift, __state: state } = (inPlace ? step.old?.outputs : {}) as Partial<Outputs>;
    const claim = { ...want, ...claimantOf(inputs, inPlace && step.old ? tokenOf(step.old) : `new${this.serial}`) };
    let tag = findingOf(step, want);
    if (tag?.kind === "doubtful" && inPlace && !hasPlaceholder(want.sets)) {
      // Its fate hangs on what it has written before.
      const wroteNothing = status === "blocked" && typeof state === "object" && !state.written?.length;
      if (wroteNothing || status === "unmanaged") tag = { kind: "refused" };
      else if (typeof state !== "object") tag = { kind: "doubtful" };
    }
    if (tag && "found" in tag && tag.found) at.found.push({ by: claim, found: tag.found });
    // Only the live zone can tell whose record an adoption meets, and the tag has told.
    const adopt = inputs.adopt && { from: adoptedOwner(inputs.adopt) };
    const { owner, resource, token } = claim;
    const routing = want.pending && inputs.routing?.setIdentifier === want.setIdentifier ? inputs.routing : undefined;
    const request = {
      owner,
      resource,
      token,
      want,
      adopt,
      routing,
      written: state?.written,
      retained: next.retainOnDelete,
    };
    at.puts.push({ request, blocks: inputs.onConflict !== undefined, tag });
    if (drift !== undefined) at.note = "repairs drift";
    const uncertainty = uncertaintyAbout(given, want, step, tag);
    if (uncertainty) at.uncertainties.push(uncertainty);
  }

  /** Names, and routings, that are not shown cannot be compared, so each is taken to be a name of its own. */
  private at(knownZone: KnownZone, { name, routing }: Inputs, urn: string, identity: string): Work {
    const names = this.all.get(knownZone) ?? new Map<string, Work>();
    const key = hasPlaceholder(name) || typeof routing === "string" ? identity : name;
    const at = names.get(key) ?? {
      ...{ claims: [], foreign: [], found: [], puts: [], going: [], staying: [], uncertainties: [] },
      ...{ knownZone, zone: standIn(knownZone, name), name, urn: hasPlaceholder(name) ? urn : undefined },
    };
    this.all.set(knownZone, names.set(key, at));
    return at;
  }
}

/** How much a record says of its zone. Those that say more go first, so that the others can join their zones. */
function vagueness(next: ShownResource): number {
  const { id, name } = shownSelector(shownInputs(next));
  return id ? 0 : name ? 1 : 2;
}

/** A move to a zone that the provider could not look up is an update to Pulumi, but a replacement in DNS. */
function withMove(step: Step, zone: KnownZone): Step {
  const inputs = step.op === "update" && step.next && shownInputs(step.next);
  // With no address, a record stays where it is, unless it moves between a public and a private zone.
  const waits = inputs && isPending(inputs) && (shownSelector(inputs).private ?? false) === (zone.private ?? false);
  const moves = inputs && !waits && rulesOut(inputs, zone);
  // `retainOnDelete` does not reach a delete that an update makes.
  return moves
    ? { ...step, op: "replace", leavesZone: true, old: step.old && { ...step.old, retainOnDelete: false } }
    : step;
}

export function workOf(steps: readonly Step[], zones: Zones): Work[] {
  const names = new Names(zones);
  const located = steps.map((step) => ({
    step,
    zone: step.old && zones.ofOld(shownInputs(step.old), step.old.outputs),
  }));
  const puts = located.flatMap(({ step: shown, zone }) => {
    const step = zone ? withMove(shown, zone) : shown;
    const oldAt = step.old && zone && names.addOld(step, step.old, zone);
    return step.next ? { step, next: step.next, oldAt, rank: vagueness(step.next) } : [];
  });
  for (const { step, next, oldAt } of puts.sort((a, b) => a.rank - b.rank)) names.addNew(step, next, oldAt);
  return [...names.all.values()].flatMap((byName) => [...byName.values()]);
}
