// What `up` will meet at a record's name, as warnings for a person and as tags for `kube-route53 diff`.
import { isDeepStrictEqual } from "node:util";
import { describeSets, sameSet, setKey } from "../dns/record-set";
import { familyOf } from "../dns/record-type";
import { containsUnknown } from "../dns/unknown";
import { describeZone, type Zone } from "../dns/zone";
import { inTheWayOf } from "../ownership/adoption";
import type { Claim } from "../ownership/claim";
import { driftedSets } from "../ownership/drift";
import { fingerprintsOf } from "../ownership/lost-claim";
import type { NameView } from "../ownership/name-view";
import { adoptedOwner, blockedRequest, type Accepted, type Plan, type PutRequest } from "../ownership/plan";
import { canMerge, isUnion, publishedBy, publishedFor } from "../ownership/published";
import { withTextAsClaimed } from "../ownership/text-boundaries";
import { describeWarning } from "../ownership/warnings";
import { changesBetween, ownPart } from "../reconcile/changes";
import { claimsOf } from "../reconcile/holders";
import { afterPlan, nameWith, tryPut } from "../reconcile/offline";
import type { Tag } from "../reconcile/tag";
import { foundFor, isOwn } from "./found";
import { omit, requestOf, type Inputs } from "./inputs";
import { blockedNotice, unmanagedNotice } from "./notices";
import { findingFor } from "./read";
import type { Outputs } from "./state";

export interface PreviewWarning {
  readonly message: string;
  readonly tag?: Tag;
  /** It is there for its tag, and no cause for concern. */
  readonly informs?: true;
}

/** The token of a record that is yet to be created. */
const NEW = "preview";

const writesAt = (name: string, plan: Plan): boolean =>
  plan.kind === "accepted" && plan.changes.some((change) => change.name === name);

/** The request of a create, or of an update of this token. A stand-in that equals nothing takes an unknown's place. */
export function previewRequest(inputs: Inputs, zone: Zone, token = NEW): PutRequest {
  const { type, values, alias, targets, ttl, __hold: hold } = inputs;
  if (!containsUnknown([type, values, alias, targets, ttl, hold])) return requestOf(inputs, zone, token);
  const known = omit(inputs, (key) => ["alias", "targets", "ttl", "__hold"].includes(key)) as unknown as Inputs;
  const standIn = { ...known, type: type === undefined || containsUnknown(type) ? "A" : type, values: ["unknown"] };
  return requestOf(standIn, zone, token);
}

/** For a record that stays the same. */
export function driftWarnings(outputs: Outputs, view: NameView): PreviewWarning[] {
  const finding = findingFor(outputs, view);
  if (finding.kind === "same") return [];
  const what =
    finding.kind === "drift"
      ? `has drifted.${outputs.__context.secrets ? "" : ` ${finding.description}`}`
      : `is gone from ${describeZone(view.zone)}, or another resource holds it now.`;
  const found = foundFor(outputs, view, requestOf(outputs, view.zone, outputs.__state.token));
  const message = `${view.name} ${what} A plain \`pulumi up\` leaves it so; run \`pulumi up --refresh\`.`;
  return [{ message, tag: { kind: "differs", found } }];
}

function adoptionMessages(inputs: Inputs, { want }: PutRequest, view: NameView, plan: Accepted): string[] {
  const replaces = plan.changes.some(({ action, name }) => action === "DELETE" && name === view.name);
  const found = inputs.__context.secrets ? "" : `, which holds ${describeSets(plan.adopted)}`;
  const joins =
    want.shared && plan.adopted.every((set) => want.sets.some((ours) => isUnion(ours) && canMerge(ours, set)));
  const effect = replaces ? "It is overwritten" : "It stays as it is";
  const message =
    joins && replaces
      ? `\`pulumi up\` will add this resource's values to ${view.name}${found}. What is there stays.`
      : `\`pulumi up\` will adopt ${view.name}${found}. ${effect}, and this resource holds it from then on.`;
  const left = view.sets.find(
    (set) =>
      familyOf(set.type) === "A" &&
      set.routing?.setIdentifier === want.setIdentifier &&
      inTheWayOf(want, [set]).length === 0,
  );
  if (!left || !inputs.targets || containsUnknown(inputs.targets)) return [message];
  const stale = `${view.name} also has an ${left.type} record, which these targets do not replace. If it is stale, delete it.`;
  return [message, stale];
}

function acceptedWarnings(inputs: Inputs, request: PutRequest, view: NameView, plan: Accepted): PreviewWarning[] {
  const { name } = view;
  const { want, adopt } = request;
  const claims = claimsOf(view);
  const writes = writesAt(name, plan);
  const telling = (messages: readonly string[], inherits = false): PreviewWarning[] => {
    const tag: Tag = writes
      ? { kind: "differs", found: foundFor(inputs, view, request, inherits) }
      : { kind: "unchanged" };
    return messages.map((message, index) => (index === 0 ? { message, tag } : { message }));
  };
  const planned = plan.warnings.map((warning) => describeWarning(name, warning));
  if (plan.adopted.length > 0) return telling([...adoptionMessages(inputs, request, view, plan), ...planned]);

  const from = adoptedOwner(adopt);
  const isClaimed = claims.some((claim) => isOwn(claim, request));
  if (from !== undefined && !isClaimed && want.sets.length === 0 && !want.pending) {
    const going = view.sets.filter((set) => !sameSet(set, plan.outcome?.sets.get(setKey(set))));
    const held = inputs.__context.secrets ? "" : `, which holds ${describeSets(going)}`;
    if (going.length > 0)
      return telling([`\`pulumi up\` will adopt ${name}${held}, and withdraw it.`, ...planned], true);
    if (planned.length > 0) return telling(planned);
    return telling([`${name} has no record of the former owner to withdraw.`]).map((one) => ({
      ...one,
      informs: true,
    }));
  }
  const drift = `${name} is not as this stack last wrote it.`;
  return telling([...(planned.length === 0 && departsFromState(view, request, plan) ? [drift] : []), ...planned]);
}

/** Whether the plan does otherwise than it would if the name held just what this owner's claims publish. */
function departsFromState(view: NameView, request: PutRequest, plan: Plan): boolean {
  const claims = claimsOf(view);
  const ours = claims.filter((claim) => claim.owner === request.owner || isOwn(claim, request));
  const published = publishedBy(claims);
  // State does not tell which of two rival claims was written last.
  const isDisplaced = (claim: Claim): boolean => publishedFor(claim, published).length < claim.sets.length;
  if (ours.some((claim) => isOwn(claim, request) && isDisplaced(claim))) return true;
  const drifted = driftedSets(view, claims).some((set) => set.claims.some((claim) => ours.includes(claim)));
  // Beside other owners, `diff` lists only this stack's part.
  if (ours.length < claims.length) return drifted;
  if (!drifted && view.sets.every((set) => sameSet(set, published.get(setKey(set))?.set))) return false;
  const stated = nameWith(view, ours);
  const effect = (of: NameView, on: Plan): unknown => changesBetween(of, afterPlan(of, on)).map(ownPart);
  return !isDeepStrictEqual(effect(view, plan), effect(stated, tryPut(stated, request)));
}

/** The plan if the resource had written what stands there, and had only lost its marker. */
function planIfWritten(view: NameView, request: PutRequest): Plan {
  const written = fingerprintsOf({ ...request.want, sets: view.sets, fallback: undefined });
  return tryPut(view, { ...request, written });
}

function hangsOnState(view: NameView, request: PutRequest, plan: Plan): boolean {
  if (request.token === NEW || claimsOf(view).some((claim) => isOwn(claim, request))) return false;
  const other = planIfWritten(view, request);
  return other.kind === "accepted" && (plan.kind !== "accepted" || other.changes.length > plan.changes.length);
}

/** For a create or an update. Of an update the engine does not show the state, which `diff` has. */
export function planWarnings(inputs: Inputs, request: PutRequest, listed: NameView): PreviewWarning[] {
  const view = withTextAsClaimed(listed, request.want);
  const { name } = view;
  const plan = tryPut(view, request);
  const remarked = `If this resource wrote that record and only its marker is lost, \`pulumi up\` marks it again`;
  if (plan.kind === "accepted") {
    const warnings = acceptedWarnings(inputs, request, view, plan);
    if (plan.adopted.length > 0 || !hangsOnState(view, request, plan)) return warnings;
    const message = `${name} has a record that no claim lists. ${remarked}.`;
    return [{ message, tag: { kind: "differs", found: foundFor(inputs, view, request) } }, ...warnings];
  }
  if (plan.kind === "unmanaged") {
    if (request.token === NEW) return [{ message: unmanagedNotice(view), tag: { kind: "unchanged" } }];
    const message = `${name} is as declared, and nobody has marked it. ${remarked}.`;
    const tag: Tag = writesAt(name, planIfWritten(view, request))
      ? { kind: "differs", found: foundFor(inputs, view, request) }
      : { kind: "unchanged" };
    return [{ message, tag, informs: true }];
  }
  if (containsUnknown(inputs)) {
    // Whether it can join a shared set depends on what it turns out to be.
    if (request.want.shared && view.markerSets.length > 0) return [];
    const message = `The values of ${name} are not known yet, but \`pulumi up\` is likely to refuse them. ${plan.message}`;
    return [{ message, tag: { kind: "doubtful" } }];
  }
  const message = inputs.onConflict
    ? blockedNotice(name, plan.message)
    : `\`pulumi up\` will refuse this record. ${plan.message}`;
  // A blocked resource restores what it keeps.
  if (inputs.onConflict && writesAt(name, tryPut(view, blockedRequest(request))))
    return [{ message, tag: { kind: "differs" } }];
  return hangsOnState(view, request, plan)
    ? [
        {
          message: `${message}\n${remarked} and updates it instead.`,
          tag: { kind: "doubtful", found: foundFor(inputs, view, request) },
        },
      ]
    : [{ message, tag: { kind: "refused" } }];
}
