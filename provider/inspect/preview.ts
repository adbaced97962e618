// What `up` will meet at a record's name, as warnings in `pulumi preview`.
import { describeData, describeSets, sameSet, setKey } from "../dns/record-set";
import { familyOf } from "../dns/record-type";
import { containsUnknown } from "../dns/unknown";
import { describeZone } from "../dns/zone";
import type { Inputs } from "../lifecycle/inputs";
import { blockedNotice, MAY_REFUSE, WILL_REFUSE } from "../lifecycle/phrases";
import { findingFor } from "../lifecycle/read";
import type { Outputs } from "../lifecycle/state";
import { inTheWayOf } from "../ownership/adoption";
import { isSameOwner, isSameResource } from "../ownership/claim";
import { driftedSets } from "../ownership/drift";
import { fingerprintsOf } from "../ownership/lost-claim";
import { isSealed } from "../ownership/marker";
import { claimsOf } from "../ownership/marker-claims";
import type { NameView } from "../ownership/name-view";
import { adoptedOwner, type Accepted, type PutRequest, type Refused } from "../ownership/plan";
import { planPut } from "../ownership/plan-put";
import { canMerge, isUnion } from "../ownership/published";
import { describeWarning } from "../ownership/warnings";

/** The token of a record that is yet to be created. */
export const NEW = "preview";

/** A warning may end up in a pull request, which gets no secret's live values, and no other contributor's. */
const isDiscreet = ({ shared, __context: { secrets } }: Inputs, view: NameView): boolean =>
  Boolean(secrets ?? shared) || isSealed(view.markerSets) || claimsOf(view).some((claim) => claim.shared);

/** A refusal's cause and fix, with nothing of what the name holds. */
export function withoutValues({ message, cause }: Refused, view: NameView): string {
  return [...view.sets, ...("set" in cause ? [cause.set] : [])]
    .map(describeData)
    .sort((a, b) => b.length - a.length)
    .reduce((text, data) => text.replaceAll(` with ${data}`, "").replaceAll(data, "other values"), message);
}

/** A warning that fallbacks differ, without the other contributors'. State keeps it as `up` has said it. */
export function withoutFallbacks(message: string): string {
  const listed = /is a CNAME to \S+, but its contributors fall back to .*\. (?=Give them)/g;
  return message.replace(listed, "has contributors that fall back to different CNAMEs. ");
}

/** For a record that stays the same. */
export function driftWarnings(outputs: Outputs, view: NameView): string[] {
  const finding = findingFor(outputs, view);
  if (finding.kind === "same") return [];
  const what =
    finding.kind === "drift"
      ? `has drifted.${isDiscreet(outputs, view) ? "" : ` ${finding.description}`}`
      : `is gone from ${describeZone(view.zone)}, or another resource owns it now.`;
  return [`${view.name} ${what} A plain \`pulumi up\` leaves it so; run \`pulumi up --refresh\`.`];
}

function adoptionMessages(inputs: Inputs, { want }: PutRequest, view: NameView, plan: Accepted): string[] {
  const replaces = plan.changes.some(({ action, name }) => action === "DELETE" && name === view.name);
  const found = isDiscreet(inputs, view) ? "" : `, which holds ${describeSets(plan.adopted)}`;
  const joins =
    want.shared && plan.adopted.every((set) => want.sets.some((ours) => isUnion(ours) && canMerge(ours, set)));
  const effect = replaces ? "It is overwritten" : "It stays as it is";
  const message =
    joins && replaces
      ? `\`pulumi up\` will add this resource's values to ${view.name}${found}. What is there stays.`
      : `\`pulumi up\` will adopt ${view.name}${found}. ${effect}, and this resource owns it from then on.`;
  const ofSameSet = view.sets.filter(({ routing }) => routing?.setIdentifier === want.setIdentifier);
  const left = ofSameSet.find((set) => familyOf(set.type) === "A" && inTheWayOf(want, [set]).length === 0);
  if (!left || !inputs.targets || containsUnknown(inputs.targets)) return [message];
  const stale = `${view.name} also has an ${left.type} record, which these targets do not replace. If it is stale, delete it.`;
  return [message, stale];
}

function acceptedWarnings(inputs: Inputs, request: PutRequest, view: NameView, plan: Accepted): string[] {
  const { name } = view;
  const { want, adopt } = request;
  const planned = plan.warnings.map((warning) => describeWarning(name, warning));
  if (plan.adopted.length > 0) return [...adoptionMessages(inputs, request, view, plan), ...planned];
  const going = view.sets.filter((set) => !sameSet(set, plan.outcome?.sets.get(setKey(set))));
  const withdraws = want.sets.length === 0 && !want.pending && going.length > 0;
  if (withdraws && adoptedOwner(adopt) !== undefined && !isClaimed(view, request)) {
    const held = isDiscreet(inputs, view) ? "" : `, which holds ${describeSets(going)}`;
    return [`\`pulumi up\` will adopt ${name}${held}, and withdraw it.`, ...planned];
  }
  const drifted = driftedSets(view, claimsOf(view)).flatMap(({ claims }) => claims);
  if (!drifted.some((claim) => isSameOwner(claim, request))) return planned;
  return [
    `${name} is not as this stack last wrote it. To see how it differs, run \`kube-route53 explain\`.`,
    ...planned,
  ];
}

const isClaimed = (view: NameView, request: PutRequest): boolean =>
  claimsOf(view).some((claim) => claim.token === request.token || isSameResource(claim, request));

/** Whether the resource may have written what stands there, and have lost only its marker. */
function mayBeItsOwn(view: NameView, request: PutRequest): boolean {
  if (request.token === NEW || request.former || isClaimed(view, request)) return false;
  const written = fingerprintsOf({ ...request.want, sets: view.sets, fallback: undefined });
  return planPut(view, { ...request, written }, NEW).kind === "accepted";
}

/** For a create or an update. Of an update the engine does not show the state. */
export function planWarnings(inputs: Inputs, request: PutRequest, view: NameView): string[] {
  const plan = planPut(view, request, NEW);
  if (plan.kind === "accepted") return acceptedWarnings(inputs, request, view, plan);
  if (plan.kind === "unmanaged") return request.token === NEW ? [plan.message] : [];
  const refusal = isDiscreet(inputs, view) ? withoutValues(plan, view) : plan.message;
  // Whether it can join a shared set depends on what it turns out to be.
  if (containsUnknown(inputs) && request.want.shared && view.markerSets.length > 0) return [];
  if (containsUnknown(inputs)) return [`${MAY_REFUSE} The values of ${view.name} are not known yet. ${refusal}`];
  if (mayBeItsOwn(view, request)) {
    const otherwise = "If this stack did publish that record, and someone deleted its marker, `pulumi up` repairs it.";
    // `kube-route53 diff` cannot see a secret record's state, and learns of the doubt from the first words.
    const blocks = inputs.onConflict && !inputs.__context.secrets;
    return [`${blocks ? blockedNotice(view.name, refusal) : `${MAY_REFUSE} ${refusal}`}\n${otherwise}`];
  }
  return [(inputs.onConflict ?? request.former) ? blockedNotice(view.name, refusal) : `${WILL_REFUSE} ${refusal}`];
}
